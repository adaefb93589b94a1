//! The curl commands, run by bash and by a plain POSIX shell against a mock.
#![cfg(unix)]

use std::process::Command;

use serde_json::json;

use crate::support::{Client, Origin, Project, assert_has, serve, serve_example};

/// The request that an operation's command sends, which must be the same from either shell.
fn sent(client: &mut Client, id: &str) -> String {
    // On Debian and Ubuntu this is dash, which has nothing but what POSIX asks for.
    let [posix, bash] = ["sh", "bash"].map(|shell| sent_by(shell, &client.api(id)));
    assert_eq!(posix, bash);
    bash
}

fn sent_by(shell: &str, answer: &str) -> String {
    let (origin, folder) = (Origin::new(), Project::new().with("FILE", "file bytes"));
    let command = answer.lines().find(|line| line.starts_with("curl ")).unwrap();
    let host = command.split("https://").nth(1).and_then(|rest| rest.split('/').next()).unwrap();
    let script = command
        .replacen(&format!("https://{host}"), &origin.url, 1)
        .replace("{bookId}", "7")
        .replace("{stationId}", "7");
    let mut shell = Command::new(shell);
    shell.args(["-c", &script]).current_dir(folder.path(""));
    shell.env("API_KEY", "key 1").env("API_TOUCH_IFS_RAN", "key 1").env("TOKEN", "token1").env("no_proxy", "127.0.0.1");
    assert!(shell.output().unwrap().status.success(), "{script}");
    assert!(!folder.path("ran").exists(), "spec text was run: {script}");
    // The port and curl's boundary differ from run to run.
    let request = origin.requests().concat().replace(&origin.url["http://".len()..], "HOST");
    match request.split_once("boundary=---").and_then(|(_, rest)| rest.lines().next()) {
        Some(boundary) => request.replace(boundary, "BOUNDARY"),
        None => request,
    }
}

#[test]
fn the_examples_arrive_as_their_specs_say() {
    let (mut library, mut weather) = (serve_example("library.yaml"), serve_example("weather.json"));
    assert_has(
        &sent(&mut library, "addBook"),
        &[
            "POST /v1/books ",
            "X-Library-Key: key 1",
            "Content-Type: application/json",
            r#"{"title":"The Tide Tables","format":"hardback"}"#,
        ],
    );
    assert_has(&sent(&mut library, "withdrawBook"), &["DELETE /v1/books/7 "]);
    assert_has(
        &sent(&mut library, "uploadCover"),
        &["PUT /v1/books/7/cover ", "multipart/form-data", "file bytes", "A lighthouse at dusk"],
    );
    assert_has(
        &sent(&mut weather, "findStations"),
        &["GET /stations?near[lat]=57.7&near[lon]=11.9 ", "!Authorization"],
    );
    assert_has(
        &sent(&mut weather, "reportReading"),
        &["POST /stations/7/readings ", "Authorization: Bearer token1", "urlencoded", "\r\n\r\ncelsius=14.5"],
    );
}

#[test]
fn an_upload_sends_the_file_whatever_its_example_says() {
    let spec = "servers: [{url: 'https://a.example'}]\npaths: {/f: {put: {requestBody: {content: {application/zip: {schema: {format: binary}, example: '@a.zip'}}}}}}";
    assert_has(&sent(&mut serve(spec), "PUT /f"), &["Content-Type: application/zip", "\r\n\r\nfile bytes"]);
}

#[test]
fn a_body_arrives_in_the_form_that_its_media_type_asks_for() {
    let nested = "{properties: {inner: {properties: {leaf: {type: integer}}}}}";
    let two = "{properties: {x: {type: boolean}, y: {}}}";
    let deep = "{style: deepObject, explode: true}";
    let bodies = [
        (r#"application/json: {schema: {type: object}, example: "{\"a\":\n  1.10}"}"#.to_owned(), r#"{"a":1.10}"#),
        (
            "application/json: {schema: {required: [a], properties: {a: {type: boolean, example: 'false'}}}}".into(),
            r#"{"a":false}"#,
        ),
        (
            "application/json: {schema: {required: [a], properties: {a: {type: integer}}}, example: 'see docs'}".into(),
            r#"{"a":1}"#,
        ),
        ("application/json: {schema: {type: string}, example: '[1]'}".into(), r#""[1]""#),
        ("multipart/form-data: {schema: {format: binary}}".into(), "boundary="),
        ("'multipart/form-data; boundary=B': {example: '--B--'}".into(), "\r\n\r\n--B--"),
        (format!("multipart/form-data: {{schema: {{required: [a], properties: {{a: {two}}}}}}}"), "\r\n\r\n{}\r\n"),
        (
            format!("application/x-www-form-urlencoded: {{schema: {{oneOf: [{two}]}}, encoding: {{z: {deep}}}}}"),
            "\r\n\r\nx=true",
        ),
        (
            "application/json-patch+json: &a {schema: {type: object}}, application/merge-patch+json: *a".into(),
            "merge-patch+json",
        ),
        (
            format!(
                "application/x-www-form-urlencoded: {{schema: {{required: [a], properties: {{a: {nested}}}}}, encoding: {{a: {deep}}}}}"
            ),
            "a[inner][leaf]=1",
        ),
    ];
    for (content, expected) in bodies {
        let spec = format!(
            "servers: [url: 'https://a.example']\npaths: {{/a: {{post: {{requestBody: {{content: {{{content}}}}}}}}}}}"
        );
        assert_has(&sent(&mut serve(&spec), "POST /a"), &[expected]);
    }
}

#[test]
fn parameters_and_parts_arrive_in_their_styles_and_once() {
    let mut client = serve(
        "servers: [url: 'https://a.example']
x-list: &list {type: array, example: [a, b]}
paths:
  /a/{dot}/{pair}/{blank}?comp=list:
    post:
      operationId: it
      parameters:
        - {name: dot, in: path, style: label}
        - {name: pair, in: path, style: matrix}
        - {name: blank, in: path, schema: {default: ''}}
        - {name: comp, in: query, required: true}
        - {name: X-List, in: header, required: true, style: pipeDelimited, schema: *list}
        - {name: Content-Type, in: header, required: true, schema: {type: string}}
        - {name: Accept, in: header, required: true, schema: {type: string}}
      requestBody:
        content:
          multipart/related:
            schema:
              required: [csv, meta, image]
              properties: {csv: *list, image: {}, meta: {required: [at], properties: {at: {prefixItems: [type: integer, type: string]}}}}
            encoding: {csv: {explode: false}, image: {contentType: image/png}}",
    );
    assert_has(
        &sent(&mut client, "it"),
        &[
            "POST /a/.{dot}/;pair={pair}/{blank}?comp=list ",
            "X-List: a|b",
            "Accept: */*",
            "Content-Type: multipart/related; boundary=",
            "\r\n\r\na,b\r\n",
            "application/json\r\n\r\n{\"at\":[1,\"string\"]}",
            "file bytes",
        ],
    );
}

#[test]
fn hostile_spec_text_arrives_as_text() {
    let text = "@it's \"$(touch ran)\" `touch ran` \\ !x\nnext";
    let parameter = |location| json!({ "name": "p", "in": location, "required": true, "example": text });
    let body =
        |media: &str| json!({ "post": { "requestBody": { "content": { media: { "example": { "note": text } } } } } });
    let paths = json!({
        "/it's/$(touch ran)": { "get": { "operationId": "plain", "security": [{ "key": [] }], "parameters": [parameter("query"), parameter("header")] } },
        "/json": body("application/json"),
        "/form": body("application/x-www-form-urlencoded"),
        "/parts": body("multipart/form-data"),
    });
    let schemes =
        json!({ "securitySchemes": { "key": { "type": "apiKey", "in": "header", "name": "X-`touch${IFS}ran`" } } });
    let mut client = serve(&format!("servers: [{{url: 'https://a.example'}}]\npaths: {paths}\ncomponents: {schemes}"));
    let plain = sent(&mut client, "plain");
    assert_has(
        &plain,
        &[
            "GET /it's/$(touch%20ran)?p=@it%27s%20%22$%28touch",
            &format!("p: {}", text.replace('\n', " ")),
            "X-`touch${IFS}ran`: key 1",
        ],
    );
    assert!(sent(&mut client, "POST /json").ends_with(&json!({ "note": text }).to_string()));
    assert_has(&sent(&mut client, "POST /form").to_lowercase(), &["note=%40it%27s", "%0anext"]);
    assert_has(&sent(&mut client, "POST /parts"), &[text]);
}

#[test]
fn line_breaks_and_control_characters_arrive_as_they_are() {
    for text in ["a\n'; touch ran; #", "-n 100% \\n\r\n\u{1b}1\u{9b}é!\n\n", "\n"] {
        let body = json!({ "content": { "text/plain": { "example": text } } });
        let spec = json!({ "/a": { "post": { "requestBody": body } } }).to_string().replace('\u{9b}', "\\x9b");
        let request = sent(&mut serve(&format!("servers: [url: 'https://a.example']\npaths: {spec}")), "POST /a");
        assert_eq!(request.split_once("\r\n\r\n").unwrap().1, text);
    }
}
