//! Text, JSON and resources say the same of one operation.

use serde_json::{Value, json};

use crate::support::{Project, assert_has, serve};

const INHERITING: &str = "
servers: [url: 'https://root.example']
paths:
  /a:
    parameters: [{name: X-Id, in: header, description: old}, {name: kept, in: query}, {name: X-Id, in: query}]
    get:
      operationId: it
      servers: []
      parameters:
        - {name: x-id, in: header, required: 'True', description: new}
        - $ref: '#/components/parameters/Outer'
components:
  parameters:
    Outer: {$ref: '#/components/parameters/Inner', description: outermost}
    Inner: {name: chained, in: query, description: innermost}
";

fn names(parameters: &Value) -> Vec<&str> {
    let all = parameters.as_array().unwrap().iter();
    all.map(|one| one.get("parameter").unwrap_or(one)["name"].as_str().unwrap_or("chained")).collect()
}

#[test]
fn each_view_inherits_the_same_parameters_and_servers() {
    let project = Project::with_spec(INHERITING);
    let mut client = project.serve(&["api.yaml"]);
    let lines = ["server: https://root.example", "\n  x-id — new", "\n  kept?", "\n  X-Id?\n", "chained? — outermost"];
    assert_has(&client.api("it"), &[&lines[..], &["!old"]].concat());

    let resource = client.read_json("openapi://paths/a/get");
    let answer = project.serve(&["api.yaml", "--tool-format", "json"]).api("it");
    let answer: Value = serde_json::from_str(&answer).unwrap();
    for view in [&resource, &answer] {
        assert_eq!(names(&view["parameters"]), ["x-id", "kept", "X-Id", "chained"]);
        assert_eq!(view["servers"], json!([{ "url": "https://root.example" }]));
    }
    assert_eq!(answer["parameters"][3]["parameter"]["description"], "outermost");
}

#[test]
fn what_an_answer_shows_can_be_searched() {
    let mut client = serve("paths: {/a: {get: {description: Send <sessionkey> first.}}, /b: {get: {}}}");
    assert_has(&client.api("GET /a"), &["<sessionkey>"]);
    assert_has(&client.search("sessionkey"), &["GET /a"]);
}

#[test]
fn an_unknown_argument_is_named_and_the_answer_still_given() {
    let project = Project::with_spec(INHERITING);
    let arguments = json!({ "id": "it", "max_depth": 1 });
    let note = "Ignored: `max_depth` (nearest: `maxDepth`)";
    let mut client = project.serve(&["api.yaml"]);
    assert_has(&client.ask("get_api", arguments.clone()), &["GET /a", note]);
    assert_has(
        &client.refused("get_schema", json!({ "names": "A" })),
        &["`name` is required", "`names` (nearest: `name`)"],
    );
    let answer = project.serve(&["api.yaml", "--tool-format", "json"]).ask("get_api", arguments);
    assert_eq!(serde_json::from_str::<Value>(&answer).unwrap()["note"], note);
}
