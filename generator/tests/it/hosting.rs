//! Streamable HTTP, and its guards.

use std::io::{Read, Write};

use serde_json::{Value, json};
use specbake_bench::http::Server;
use specbake_bench::request;

use crate::privacy::MIXED;
use crate::support::{Project, assert_has, eventually, refusal};

fn host(arguments: &[&str], token: Option<&str>) -> Server {
    let project = Project::with_spec(MIXED);
    Server::start(
        project.command(&["serve", "api.yaml"]).args(arguments).envs(token.map(|token| ("SPECBAKE_HTTP_TOKEN", token))),
    )
    .unwrap()
}

fn post(server: &Server, headers: &str, method: &str, params: Value) -> (u16, String) {
    let mut connection = server.connect().unwrap();
    let (status, body) = connection.exchange(&connection.post_bytes(headers, &request(1, method, &params))).unwrap();
    (status, String::from_utf8(body).unwrap())
}

fn ping(server: &Server, headers: &str) -> u16 {
    post(server, headers, "ping", json!({})).0
}

#[test]
fn callers_need_no_session_and_get_the_public_view_with_no_reload() {
    let server = host(&[], None);
    assert!(server.address.starts_with("127.0.0.1:"));
    assert_has(
        &post(&server, "", "tools/call", json!({ "name": "get_api", "arguments": { "id": "POST /pets" } })).1,
        &["needed_field", "!SECRET"],
    );
    assert_has(&post(&server, "", "tools/list", json!({})).1, &["get_api", "!reload"]);
    assert_has(&post(&server, "", "tools/call", json!({ "name": "reload_document" })).1, &["no such tool"]);
}

#[test]
fn a_foreign_host_or_origin_is_refused_unless_named() {
    let server = host(&["--http-allow-host", "docs.example", "--http-allow-origin", "https://app.example"], None);
    assert_eq!(
        [ping(&server, "origin: https://evil.example\r\n"), ping(&server, "origin: https://app.example\r\n")],
        [403, 200]
    );
    for (name, status) in [("evil.example", 403), ("docs.example", 200)] {
        let mut connection = server.connect().unwrap();
        connection.host = name.into();
        assert_eq!(connection.exchange(&connection.post_bytes("", &request(1, "ping", &json!({})))).unwrap().0, status);
    }
}

#[test]
fn a_token_guards_all_but_the_health_check() {
    let server = host(&[], Some("open"));
    assert_eq!(
        ["", "authorization: Bearer shut\r\n", "authorization: bearer open\r\n"].map(|header| ping(&server, header)),
        [401, 401, 200]
    );
    assert_eq!(server.connect().unwrap().exchange("GET /health HTTP/1.1\r\nhost: any\r\n\r\n").unwrap().0, 200);
    assert_has(
        &refusal(Project::with_spec("").command(&["serve", "api.yaml", "--http", "0"]).env("SPECBAKE_HTTP_TOKEN", "")),
        &["set but empty"],
    );
}

#[test]
fn oversized_and_stalled_requests_are_refused() {
    let server = host(&["--http-idle-timeout", "1"], None);
    let head = |length: usize| format!("POST /mcp HTTP/1.1\r\nhost: localhost\r\ncontent-length: {length}\r\n\r\n{{");
    assert_eq!(server.connect().unwrap().exchange(&head(5 << 20)).unwrap().0, 413);
    assert_eq!(server.connect().unwrap().exchange(&head(100)).unwrap().0, 408);
    let mut stalled = server.connect().unwrap();
    stalled.stream.get_mut().write_all(b"POST /mcp HTT").unwrap();
    assert!(stalled.stream.read_to_end(&mut Vec::new()).is_ok(), "the server should have closed it");
}

#[test]
fn connections_past_the_limit_are_turned_away_until_one_closes() {
    let server = host(&["--http-max-connections", "1"], None);
    let held = server.connect().unwrap();
    assert_eq!(ping(&server, ""), 503);
    drop(held);
    eventually(|| ping(&server, "") == 200);
}

#[test]
#[cfg(unix)]
fn sigterm_lets_a_request_under_way_finish() {
    let mut server = host(&[], None);
    let mut connection = server.connect().unwrap();
    let bytes = connection.post_bytes("expect: 100-continue\r\n", &request(1, "ping", &json!({})));
    let (head, body) = bytes.split_at(bytes.find('{').unwrap());
    assert_eq!(connection.exchange(head).unwrap().0, 100);
    std::process::Command::new("sh").args(["-c", &format!("kill -TERM {}", server.child.id())]).status().unwrap();
    eventually(|| server.connect().is_err());
    assert_eq!(connection.exchange(body).unwrap().0, 200);
    assert!(server.child.wait().unwrap().success());
}

#[test]
fn a_message_of_too_many_values_is_refused_and_a_long_one_is_not() {
    let server = host(&[], None);
    let with = |unused: Value| {
        post(&server, "", "tools/call", json!({ "name": "list_groups", "arguments": { "unused": unused } }))
    };
    let (status, text) = with(json!(vec![0; 200_000]));
    assert_eq!((status, text.contains("100000 JSON values")), (413, true));
    assert_eq!(with("[,\"".repeat(500_000).into()).0, 200);
}
