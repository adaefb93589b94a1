//! `--tool-format json`: the shapes of openapi-docs-mcp, without its faults.

use serde_json::{Value, json};

use crate::support::{Client, Project, assert_has, example, repository};

fn serve(spec: &str) -> Client {
    Project::new().serve(&["--source", spec, "--tool-format", "json"])
}

#[track_caller]
fn structured(client: &mut Client, tool: &str, arguments: Value) -> Value {
    let result = client.0.call(tool, &arguments).unwrap()["result"].clone();
    if result.get("isError").is_none() {
        assert_eq!(
            serde_json::from_str::<Value>(result["content"][0]["text"].as_str().unwrap()).unwrap(),
            result["structuredContent"]
        );
    }
    result["structuredContent"].clone()
}

fn keys(value: &Value) -> String {
    value.as_object().unwrap().keys().cloned().collect::<Vec<_>>().join(" ")
}

#[test]
fn each_tool_has_its_shape() {
    let mut client = serve(&example("library.yaml"));
    let found = structured(&mut client, "search_api", json!({ "query": "lend a book", "limit": 1 }));
    assert_eq!(keys(&found), "results totalOperations");
    assert_eq!(keys(&found["results"][0]), "id method path tags score queryCoverage matchedFields summary description");
    // The tag and the path say `loans`, which is a synonym.
    assert_eq!(found["results"][0]["matchedFields"], json!(["summary", "tags", "path", "description", "operationId"]));
    let by_member = structured(&mut client, "search_api", json!({ "query": "member", "limit": 1 }));
    assert_eq!(by_member["results"][0]["matchedFields"], json!(["summary", "description"]));
    let groups =
        json!({ "groups": [{ "name": "Books", "operationCount": 5 }, { "name": "Loans", "operationCount": 3 }] });
    assert_eq!(structured(&mut client, "list_groups", json!({})), groups);
    assert_eq!(
        keys(&structured(&mut client, "reload_document", json!({}))),
        "source version previousOperationCount operationCount validationWarnings"
    );
    assert_eq!(
        keys(&structured(&mut client, "get_schema", json!({ "name": "constructor" }))),
        "error availableSchemas"
    );
    assert_eq!(keys(&structured(&mut client, "get_api", json!({ "path": "/books" }))), "error");
    insta::assert_snapshot!(client.ask("get_api", json!({ "id": "getBook", "maxDepth": 2 })));
}

#[test]
fn expansion_marks_cycles_gaps_and_cuts_and_keeps_every_key() {
    let many: String = (0..103).map(|number| format!("p{number}: true, ")).collect();
    let project = Project::with_spec(&format!(
        "components: {{schemas: {{Many: {{properties: {{{many}}}}},
           A: {{minItems: 1, properties: {{a: {{$ref: '#/components/schemas/A', description: beside}}, gone: {{$ref: '#/x'}}, any: {{items: {{items: {{items: {{}}}}}}}}}}}}}}}}"
    ));
    let mut client = serve(project.path("api.yaml").to_str().unwrap());
    let schema = structured(&mut client, "get_schema", json!({ "name": "A", "maxDepth": 4 }))["schema"].clone();
    assert_eq!(
        (keys(&schema), keys(&schema["properties"]["a"])),
        ("properties minItems".into(), "$ref name description schema".into())
    );
    assert_eq!(schema["properties"]["a"]["schema"]["properties"]["a"]["circular"], true);
    assert_eq!(schema["properties"]["gone"], json!({ "$ref": "#/x", "name": "x", "unresolved": true }));
    assert_eq!(schema["properties"]["any"]["items"]["items"]["items"], json!({ "truncated": "maxDepth" }));
    assert_eq!(structured(&mut client, "get_schema", json!({ "name": "Many" }))["schema"]["truncatedProperties"], 3);
}

#[test]
fn a_dense_graph_is_cut_by_size() {
    let spec = repository().join("generator/tests/cases/dense-ref-graph/openapi.yaml");
    let answer = serve(spec.to_str().unwrap()).ask("get_api", json!({ "id": "GET /maze", "maxDepth": 12 }));
    assert_has(&answer, &["\"truncated\": \"size\""]);
    assert!(answer.len() < 1 << 20, "{}", answer.len());
}

#[test]
fn an_overridden_parameter_appears_once() {
    let project = Project::with_spec(
        "paths: {/a: {parameters: [{name: q, in: query}], get: {parameters: [{name: q, in: query, example: 1}]}}}",
    );
    let operation =
        structured(&mut serve(project.path("api.yaml").to_str().unwrap()), "get_api", json!({ "path": "/a" }));
    assert_eq!(operation["parameters"], json!([{ "name": "q", "in": "query", "example": 1 }]));
}
