//! MCP on stdio, with clients of every habit.

use std::io::Write;

use serde_json::{Value, json};
use specbake_bench::stdio::Server;
use specbake_bench::{is_failure, request};

use crate::support::{Project, assert_has, example, serve_example};

fn spawn() -> Server {
    let project = Project::new();
    Server::spawn(
        project
            .command(&["serve", &example("library.yaml")])
            .current_dir(std::env::temp_dir())
            .stderr(std::process::Stdio::null()),
    )
    .unwrap()
}

pub fn stateless(mut params: Value) -> Value {
    params["_meta"] = json!({ "io.modelcontextprotocol/protocolVersion": "2026-07-28", "io.modelcontextprotocol/clientCapabilities": {} });
    params
}

#[test]
fn each_revision_with_a_handshake_is_spoken() {
    for revision in ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"] {
        let mut server = spawn();
        assert!(!is_failure(&server.request("ping", &json!({})).unwrap()));
        server.request("logging/setLevel", &json!({ "level": "info" })).unwrap();
        let result = server.initialize(revision).unwrap()["result"].clone();
        assert_eq!(result["protocolVersion"], revision);
        assert_eq!(result["serverInfo"], json!({ "name": "Lending Library docs", "version": "1.4.0" }));
        assert_eq!(result["capabilities"], json!({ "completions": {}, "resources": {}, "tools": {} }));
        let answer = server.call("list_groups", &json!({})).unwrap()["result"].clone();
        assert_eq!(answer.as_object().unwrap().keys().collect::<Vec<_>>(), ["content"]);
    }
}

#[test]
fn the_stateless_revision_needs_no_handshake_and_gets_cache_hints() {
    let mut server = spawn();
    let discovered = server.request("server/discover", &stateless(json!({}))).unwrap()["result"].clone();
    assert_eq!(discovered["supportedVersions"].as_array().unwrap().len(), 5);
    assert_eq!(
        server.request("resources/read", &stateless(json!({ "uri": "openapi://info" }))).unwrap()["result"]["ttlMs"],
        0
    );
    assert_eq!(
        server.request("tools/call", &stateless(json!({ "name": "list_groups" }))).unwrap()["result"]["resultType"],
        "complete"
    );
}

#[test]
fn tool_schemas_are_flat_and_their_annotations_true() {
    let listed = serve_example("library.yaml").0.request("tools/list", &json!({})).unwrap();
    let tools = listed["result"]["tools"].as_array().unwrap();
    assert_eq!(
        tools.iter().map(|tool| tool["name"].as_str().unwrap()).collect::<Vec<_>>(),
        ["search_api", "get_api", "get_schema", "check_request", "list_groups", "get_overview", "reload_document"]
    );
    for tool in tools {
        assert!(
            tool["inputSchema"]["properties"]
                .as_object()
                .unwrap()
                .values()
                .all(|property| property["type"].is_string())
        );
        assert_eq!(tool["annotations"]["readOnlyHint"], tool["name"] != "reload_document");
    }
}

#[test]
fn nothing_that_a_client_sends_ends_the_server() {
    let mut client = serve_example("library.yaml");
    let too_long = "x".repeat(5 << 20);
    let lines = [
        ("not json", -32700),
        ("[]", -32600),
        ("7", -32600),
        (&too_long, -32600),
        (r#"{"jsonrpc":"2.0","id":"a","method":"tools/call","params":{"name":5}}"#, -32602),
    ];
    for (line, code) in lines {
        client.0.send(line).unwrap();
        assert_eq!(client.0.receive().unwrap()["error"]["code"], code);
    }
    client.0.input.write_all(b"\n\xff\xfe\r\n{\"jsonrpc\":\"2.0\",\"id\":9,\"result\":{}}\n").unwrap();
    assert_eq!(client.0.request("no/such", &json!({})).unwrap()["error"]["code"], -32601);
    assert_eq!(client.0.call("no_such_tool", &json!({})).unwrap()["error"]["code"], -32602);
    assert_has(&client.refused("search_api", json!({ "query": "a ".repeat(500_000) })), &["4096 bytes"]);
    assert_has(&client.refused("search_api", json!({ "query": ["a"] })), &["one value"]);
    client.api("getBook");
}

#[test]
fn a_batch_gets_one_array_of_replies() {
    let mut server = spawn();
    server.initialize("2025-03-26").unwrap();
    server
        .send(&format!(
            r#"[{},{{"jsonrpc":"2.0","method":"notifications/x"}},{}]"#,
            request(7, "ping", &json!({})),
            request(8, "tools/list", &json!({}))
        ))
        .unwrap();
    let replies = server.receive().unwrap();
    assert_eq!(replies.as_array().unwrap().iter().map(|reply| &reply["id"]).collect::<Vec<_>>(), [7, 8]);
}

#[test]
fn a_burst_is_answered_whole_and_in_order_before_a_quiet_exit() {
    let mut server = serve_example("library.yaml").0;
    let mut input = server.take_input();
    let call = json!({ "name": "get_api", "arguments": { "id": "getBook" } });
    let sender = std::thread::spawn(move || {
        (0..3000).for_each(|id| writeln!(input, "{}", request(id, "tools/call", &call)).unwrap())
    });
    (0..3000).for_each(|id| assert_eq!(server.receive().unwrap()["id"], id));
    sender.join().unwrap();
    assert!(server.receive().is_err() && server.child.wait().unwrap().success());
}

#[test]
fn a_client_that_leaves_early_is_a_clean_exit() {
    let mut server = spawn();
    server.request("server/discover", &stateless(json!({}))).unwrap();
    drop(server.take_input());
    assert!(server.child.wait().unwrap().success());

    let mut server = serve_example("library.yaml").0;
    server.close_output();
    // Another test's child may hold the pipe for a moment, so the first write need not fail.
    crate::support::eventually(|| server.send(&request(1, "ping", &json!({}))).is_err());
    assert!(server.child.wait().unwrap().success());
}
