//! `check_request`. Real specs, vendors' commands and the JSON Schema suite are tried in `.ci/outside`.

use serde_json::json;

use crate::support::{Client, Project, assert_has, serve};

const SPEC: &str = r"
servers: [{url: 'https://pets.example/v1'}]
security: [{key: []}]
paths:
  /pets:
    get:
      operationId: listPets
      parameters:
        - {name: per_page, in: query, schema: {type: integer, maximum: 100}}
        - {name: ids, in: query, explode: false, schema: {type: array, items: {type: integer}}}
        - {name: where, in: query, style: deepObject, schema: {properties: {size: {enum: [small, large]}}}}
    post:
      operationId: addPet
      parameters: [{name: dry_run, in: query, schema: {type: boolean}}]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              required: [id, pet_name]
              properties:
                id: {type: integer, readOnly: true}
                pet_name: {type: string, minLength: 3}
                owner: {properties: {email: {type: string}}}
                kind:
                  oneOf:
                    - {required: [type, lives], properties: {type: {const: cat}, lives: {type: integer}}}
                    - {required: [type, breed], properties: {type: {const: dog}, breed: {type: string}}}
                    - {required: [type], properties: {type: {enum: [carp, koi]}}}
                tree: {$ref: '#/components/schemas/Tree'}
  /files/{path}:
    put:
      operationId: putFile
      parameters: [{name: path, in: path, required: true, schema: {type: string}}]
      requestBody:
        content:
          multipart/form-data:
            schema:
              required: [file, code]
              properties: {file: {type: array, items: {}}, code: {type: string, pattern: '^[A-Z]{2}-\d+$'}}
  /#X-Target=Start: {post: {operationId: start}}
  /#X-Target=Stop: {post: {operationId: stop}}
components:
  securitySchemes: {key: {type: apiKey, in: header, name: Authorization, description: 'Send `Authorization: Token token=KEY`.'}}
  schemas:
    Tree:
      anyOf:
        - {type: array, items: {$ref: '#/components/schemas/Tree'}, maxItems: 1}
        - {type: array, items: {$ref: '#/components/schemas/Tree'}}
";

fn check(client: &mut Client, arguments: &str) -> String {
    client.ask("check_request", json!({ "curl": format!("curl -H 'Authorization: SECRET' {arguments}") }))
}

#[test]
fn right_requests_pass_with_no_finding() {
    let mut client = serve(SPEC);
    let cases = [
        ("'https://pets.example/v1/pets?ids=1,2&where[size]=small'", "GET /pets [listPets]"),
        ("-sSG \"$BASE/pets\" \\\n  -d per_page=5 | jq .", "GET /pets [listPets]"),
        (r#"/v1/pets --json '{"pet_name":"Rex","kind":{"type":"dog","breed":"x"}}'"#, "POST /pets [addPet]"),
        ("-XPUT /files/a/b.txt -F file=@b.txt -F code=AB-1", "PUT /files/{path} [putFile]"),
        ("-X POST / -H 'x-target: Stop'", "POST /#X-Target=Stop [stop]"),
    ];
    for (arguments, operation) in cases {
        assert_eq!(check(&mut client, arguments), format!("valid: {operation}"));
    }
}

#[test]
fn each_fault_comes_with_its_place_and_its_fix() {
    let mut client = serve(SPEC);
    let cases: [(&str, &[&str]); 10] = [
        (
            "'/pets?perPage=5&ids=1,x&where[size]=LARGE'",
            &["use `per_page`", "error query.ids[1]: must be integer", "use `large`"],
        ),
        ("'/v1/pet?per_page=500'", &["invalid: GET /pets", "nearest: GET /pets", "500 is over the maximum, 100"]),
        ("https://pets.example/pets", &["must start with https://pets.example/v1"]),
        ("-X DELETE /pets", &["error method: /pets takes GET or POST"]),
        ("-X POST /pets", &["error body.pet_name: required, string", "!body.id"]),
        (
            r#"/pets -d '{"petName":"Rex","id":1,"email":"x","dry_run":true}'"#,
            &[
                "must be application/json",
                "you sent `petName`",
                "read-only",
                "move it to body.owner.email",
                "goes in the query",
            ],
        ),
        (r#"/pets --json '{"pet_name":"Rex","kind":{"type":"dog"}}'"#, &["error body.kind.breed: required", "!lives"]),
        (r#"/pets --json '{"pet_name":"Rex","kind":{"type":"Cat","lives":1}}'"#, &["use `cat`", "!breed"]),
        ("-X PUT /files/a -F file=@a -F code=SECRET", &["error body.code: must match"]),
        ("/pets --json '{", &["error curl: a quote is never closed"]),
    ];
    for (arguments, words) in cases {
        assert_has(&check(&mut client, arguments), &[words, &["invalid", "!SECRET"]].concat());
    }
    let bare = client.ask("check_request", json!({ "url": "/pets", "body": { "pet_name": "$NAME" } }));
    assert_has(
        &bare,
        &["!invalid", "note body.pet_name: not checked", "note auth: none sent; add the header Authorization"],
    );
}

#[test]
fn our_own_commands_pass() {
    let mut client = serve(SPEC);
    for (id, word) in [("listPets", "Token token=$TOKEN"), ("addPet", "pet_name"), ("putFile", "-F 'file=@FILE'")] {
        let answer = client.api(id);
        let command = answer.lines().find(|line| line.starts_with("curl ")).unwrap();
        assert_has(command, &[word]);
        assert_has(&client.ask("check_request", json!({ "curl": command })), &["valid", "!invalid", "!\n"]);
    }
}

#[test]
fn a_body_that_would_take_exponential_time_is_checked_whole_and_a_huge_one_refused() {
    let mut client = serve(SPEC);
    let body = format!(r#"{{"pet_name":"Rex","tree":{}1{}}}"#, "[".repeat(80), "]".repeat(80));
    assert_has(&client.ask("check_request", json!({ "url": "/pets", "body": body })), &["invalid", "!not checked"]);
    let huge = json!({ "url": "/pets", "body": " ".repeat((1 << 20) + 1) });
    assert_has(&client.refused("check_request", huge), &["over the limit"]);
}

#[test]
fn no_damaged_command_goes_unanswered_or_shows_a_credential() {
    let mut client = serve(SPEC);
    let whole =
        r#"-XPOST "/v1/pets?where[size][]=é&ids=1" -F a="b;type=c" --json $'{"pet_name":"\101"}' $(printf '\n') #"#;
    let places: Vec<usize> = whole.char_indices().map(|(at, _)| at).collect();
    for (step, &start) in places.iter().enumerate() {
        for &end in places[step..].iter().step_by(7) {
            let answer = check(&mut client, &[&whole[..start], &whole[end..]].concat());
            assert_has(&answer, &["valid", "!SECRET"]);
        }
    }
}

#[test]
fn a_swagger_list_is_split_at_its_own_separator() {
    let list = |name, location, format| json!({ "name": name, "in": location, "type": "array", "collectionFormat": format, "items": { "type": "integer" } });
    let parameters = [list("t", "query", "tsv"), list("P", "header", "pipes"), list("S", "header", "ssv")];
    let paths = json!({ "/a": { "get": { "parameters": parameters } } });
    let spec = json!({ "swagger": "2.0", "info": { "title": "T", "version": "1" }, "paths": paths });
    let project = Project::new().with("api.json", spec.to_string());
    let request = json!({ "url": "/a?t=1%092", "headers": { "P": "1|2", "S": "1 2" } });
    assert_eq!(project.serve(&["api.json"]).ask("check_request", request), "valid: GET /a");
}
