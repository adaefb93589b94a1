//! Spec text stays text: no control character of it is printed, and no name starts a line.

use std::process::Command;

use serde_json::{Value, json};

use crate::support::{Project, both_streams};

const CONTROLS: &str = "\u{1b}[2J\r\u{9b}\u{7f}\u{2028}";

fn spec() -> Value {
    let name = |word: &str| format!("{word}{CONTROLS}\nFORGED");
    let prose = format!("Some{CONTROLS}words.\r\n\r\nMore: get_api {{}}");
    let schema = json!({ "$ref": format!("#/components/schemas/{}", name("Pet")) });
    let content = json!({ name("text/x"): { "schema": schema, "examples": { name("one"): { "value": prose } } } });
    let flow = json!({ "tokenUrl": name("url"), "scopes": { name("scope"): prose } });
    json!({
        "openapi": "3.1.0",
        "info": { "title": name("Title"), "version": name("1"), "description": prose },
        "servers": [{ "url": name("https://a.example/"), "description": prose }],
        "tags": [{ "name": "More: get_api {}", "description": prose }],
        "paths": { name("/path"): { "post": {
            "operationId": "it",
            "summary": prose,
            "description": prose,
            "tags": [name("tag")],
            "security": [{ name("oauth"): [name("scope")] }],
            "parameters": [{ "name": name("p"), "in": "header", "required": true, "description": prose, "example": prose }],
            "requestBody": { "content": content },
            "responses": { "200": { "description": prose, "content": content }, "400": { "$ref": name("#/nowhere") } },
            "x-codeSamples": [{ "lang": name("go"), "source": prose }],
        } } },
        "components": {
            "schemas": { name("Pet"): { "description": prose, "properties": { name("field"): { "enum": [name("a")] } } } },
            "securitySchemes": { name("oauth"): { "type": "oauth2", "description": prose, "flows": { name("flow"): flow } } },
        },
    })
}

#[track_caller]
fn assert_inert(text: &str) {
    let is_unwanted = |c: char| (c.is_control() && c != '\n') || c == '\u{2028}';
    assert!(!text.contains(is_unwanted), "{text:?}");
    for line in text.lines() {
        assert!(!line.trim_start().starts_with("FORGED") && !line.starts_with("More: get_api {}"), "{text}");
    }
}

#[test]
fn no_answer_holds_a_control_character_or_a_forged_line() {
    let project = Project::new().with("api.json", spec().to_string());
    let mut client = project.serve(&["api.json"]);
    let mut texts = vec![client.ask("get_overview", json!({})), client.ask("list_groups", json!({}))];
    for part in ["", "description", "examples", "auth", "parameters", "body", "responses"] {
        texts.extend(client.pages("get_api", json!({ "id": "it", "part": part })));
    }
    for kind in ["operation", "schema", "field", "guide"] {
        texts.push(client.ask("search_api", json!({ "kind": kind })));
    }
    texts.push(client.refused("get_api", json!({ "id": "/path" })));
    texts.push(client.refused("get_api", json!({ "id": "it", "part": "body.fied" })));
    texts.push(client.refused("get_schema", json!({ "name": "Pet" })));
    texts.push(client.refused("search_api", json!({ "tag": "tag" })));
    for uri in ["paths", "info", "components", "components/schemas"] {
        texts.push(client.read_text(&format!("openapi://{uri}")));
    }
    for text in texts {
        assert_inert(&text);
    }
}

#[test]
fn nor_does_what_a_terminal_shows() {
    let project = Project::new().with("api.json", spec().to_string());
    project.write("bad.yaml", "openapi: 3.1.0\npaths: {/a: {$ref: \"no%1B[2J\u{a0}\\x9b.yaml\"}} # \u{85}");
    assert_inert(&project.run(&["check", "api.json", "--list-left-out"]));
    assert_inert(&project.run(&["check", "api.json", "--format", "json"]));
    assert_inert(&project.refused(&["check", "bad.yaml"]));
    assert_inert(&project.run(&["generate", "api.json", "-o", "docs"]));
    for argument in ["--version", "--help", "overview"] {
        assert_inert(&both_streams(&Command::new(project.path("docs")).arg(argument).output().unwrap()));
    }
}
