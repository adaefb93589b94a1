//! The `openapi://` resources and their completions.

use serde_json::{Value, json};

use crate::support::{Client, Project, assert_has, example, serve, serve_example};

const ODD: &str = "
x-extra: {big: 9223372036854775807999}
webhooks: {pet.made: {post: {summary: Made}}}
paths:
  /: {query: {operationId: root}}
  /a,b/{c}: {parameters: [{name: c, in: path}, {name: q, in: query}], get: {parameters: [{name: q, in: query, description: own}]}}
  /empty: {}
components:
  pathItems: {Shared: {}}
  schemas:
    茶 叶: {properties: {a: {$ref: '#/components/schemas/a~1b,c', description: beside}, b: {$ref: other.yaml}, gone: {$ref: '#/components/schemas/Gone'}}}
    a/b,c: {}
";

fn odd() -> Client {
    Project::with_spec(ODD).with("other.yaml", "const: far").serve(&["api.yaml"])
}

#[test]
fn the_five_templates_are_listed_in_order() {
    let mut client = serve_example("library.yaml");
    let listed =
        client.0.request("resources/templates/list", &json!({})).unwrap()["result"]["resourceTemplates"].clone();
    let brief = |template: &Value| {
        format!("{} {} {}", template["name"], template["uriTemplate"], template["mimeType"]).replace('"', "")
    };
    let expected = [
        "openapi-field openapi://{field} null",
        "openapi-path-methods openapi://paths/{path} text/plain",
        "openapi-operation-detail openapi://paths/{path}/{method*} application/json",
        "openapi-component-list openapi://components/{type} text/plain",
        "openapi-component-detail openapi://components/{type}/{name*} application/json",
    ];
    assert_eq!(listed.as_array().unwrap().iter().map(brief).collect::<Vec<_>>(), expected);
    assert_eq!(client.0.request("resources/list", &json!({})).unwrap()["result"]["resources"], json!([]));
}

#[test]
fn lists_read_as_reviewed() {
    let mut client = odd();
    let uris = ["paths", "paths/%2F", "paths/empty", "components", "components/schemas", "webhooks/pet.made"];
    insta::assert_snapshot!(uris.map(|uri| client.read_text(&format!("openapi://{uri}"))).join("\n========\n"));
}

#[test]
fn every_uri_that_is_printed_can_be_read() {
    let mut client = odd();
    let mut uris: Vec<String> = [
        "paths/%2F",
        "paths/a%2cb%2f{c}",
        "components",
        "components/schemas",
        "components/schemas/茶%20叶",
        "webhooks",
        "x-extra",
    ]
    .map(|uri| format!("openapi://{uri}"))
    .into();
    let mut next = 0;
    while let Some(uri) = uris.get(next).cloned() {
        let text = client.read_text(&uri);
        let printed = text.split([' ', '\n', '"']).filter(|word| word.starts_with("openapi://") && !word.contains('{'));
        uris.extend(
            printed.filter(|word| !uris.iter().any(|known| known == word)).map(str::to_owned).collect::<Vec<_>>(),
        );
        next += 1;
    }
    assert_has(&uris.join(" "), &["%2F/query", "a%2Fb%2Cc", "schemas/other", "pathItems", "!Gone"]);
}

#[test]
fn details_lose_nothing() {
    let mut client = odd();
    let parameters = json!([{ "name": "c", "in": "path" }, { "name": "q", "in": "query", "description": "own" }]);
    assert_eq!(client.read_json("openapi://paths/%2Fa%2Cb%2F%7Bc%7D/GET")["parameters"], parameters);
    assert_eq!(
        client.read_json("openapi://components/schemas/%E8%8C%B6%20%E5%8F%B6")["properties"]["a"]["description"],
        "beside"
    );
    assert_has(&client.read_text("openapi://x-extra"), &["9223372036854775807999"]);
}

#[test]
fn a_read_of_several_values_says_which_are_unknown() {
    let mut client = serve_example("library.yaml");
    let items = client.read("openapi://paths/books/POST,put,get")["result"]["contents"].clone();
    let brief = |item: &Value| format!("{} {}", item["uri"], item["mimeType"]).replace('"', "");
    let expected = [
        "openapi://paths/books/post application/json",
        "openapi://paths/books/put text/plain",
        "openapi://paths/books/get application/json",
    ];
    assert_eq!(items.as_array().unwrap().iter().map(brief).collect::<Vec<_>>(), expected);
    let error = client.read("openapi://components/schemas/Bok,Lon")["error"].clone();
    assert_eq!(error["code"], -32002);
    assert_has(&error.to_string(), &["Nearest: Book"]);
    assert_eq!(client.read("openapi://paths/a/b/c")["error"]["code"], -32602);
}

#[test]
fn each_format_holds_the_same_document() {
    let read = |format| {
        Project::new().serve(&[&example("library.yaml"), "--output-format", format]).read_text("openapi://info")
    };
    let (pretty, minified, yaml) = (read("json"), read("json-minified"), read("yaml"));
    let value: Value = serde_json::from_str(&minified).unwrap();
    assert_eq!((pretty, minified), (format!("{value:#}"), value.to_string()));
    assert!(
        yaml.starts_with("title: Lending Library\nversion: \"1.4.0\"\nlicense:\n  name: MIT\n")
            && yaml.ends_with("header.\n"),
        "{yaml}"
    );
}

#[test]
fn awkward_strings_survive_yaml() {
    let values = json!(["", "no", "1.0", "a: b", " x", "a #b", "two\nlines", "end\n\n", " lead\nx", "\u{85}\u{0}", "- x", [], {}, [[1]], { "200": { "a": [null] } }]);
    let yaml = Project::with_spec(&format!("x-a: {}", values.to_string().replace('\u{85}', "\\u0085")))
        .serve(&["api.yaml", "--output-format=yaml"])
        .read_text("openapi://x-a");
    assert_eq!(serve(&format!("x-a:\n{yaml}")).read_json("openapi://x-a"), values);
}

#[test]
fn completions_ignore_case_keep_the_specs_order_and_count_all() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut word =
        |length| (0..length).map(|_| rng.choice(['a', 'A', 'b', 'B', '_', 'é']).unwrap()).collect::<String>();
    for count in [5, 900] {
        let schemas: serde_json::Map<_, _> = (0..count).map(|at| (word(1 + at % 6), json!({}))).collect();
        let mut client = serve(&format!("components: {}", json!({ "schemas": schemas })));
        for typed in (0..60).map(|at| word(at % 5)) {
            let starts_so = |name: &&String| name.to_lowercase().starts_with(&typed.to_lowercase());
            let all: Vec<_> = schemas.keys().filter(starts_so).collect();
            let template = json!({ "type": "ref/resource", "uri": "openapi://components/{type}/{name*}" });
            let params = json!({ "ref": template, "argument": { "name": "name", "value": typed } });
            assert_eq!(
                client.0.request("completion/complete", &params).unwrap()["result"]["completion"],
                json!({ "values": all[..all.len().min(100)], "total": all.len(), "hasMore": all.len() > 100 }),
            );
        }
    }
}

#[test]
fn completions_use_the_prefix_and_the_arguments_already_chosen() {
    let mut client = serve_example("library.yaml");
    let mut complete = |template: &str, name: &str, value: &str, chosen: Value| {
        let params = json!({ "ref": { "type": "ref/resource", "uri": format!("openapi://{template}") }, "argument": { "name": name, "value": value }, "context": { "arguments": chosen } });
        let reply = client.0.request("completion/complete", &params).unwrap();
        reply["result"]["completion"].get("values").unwrap_or(&reply["error"]["code"]).clone()
    };
    assert_eq!(complete("{field}", "field", "se", json!({})), json!(["servers", "security"]));
    assert_eq!(complete("paths/{path}", "path", "loans%2F%7", json!({})), json!(["loans%2F%7BloanId%7D%2Factions"]));
    assert_eq!(complete("paths/{path}/{method*}", "method", "", json!({ "path": "books" })), json!(["GET", "POST"]));
    assert_eq!(
        complete("components/{type}/{name*}", "name", "Book,lo", json!({ "type": "schemas" })),
        json!(["Book,Loan"])
    );
    assert_eq!(complete("components/{type}", "other", "", json!({})), json!([]));
    assert_eq!(complete("nothing/{x}", "x", "", json!({})), json!(-32602));
}
