//! How `oneOf` and `anyOf` read in answers.

use serde_json::json;

use crate::support::{Client, assert_has, serve};

/// A server on which `POST /a` takes `schema`.
fn taking(schema: &str, components: &str) -> Client {
    serve(&format!(
        "paths: {{/a: {{post: {{requestBody: {{content: {{application/json: {{schema: {schema}}}}}}}}}}}}}
components: {{schemas: {{{components}}}}}"
    ))
}

fn part(client: &mut Client, part: &str) -> String {
    client.ask("get_api", json!({ "id": "POST /a", "part": part }))
}

#[test]
fn what_all_variants_share_stands_once_above_them() {
    let mut client = taking(
        "{oneOf: [{allOf: [$ref: '#/components/schemas/Base'], required: [ttl], properties: {ip: {type: string}}},
                  {allOf: [$ref: '#/components/schemas/Base'], properties: {note: {maxLength: 5}}}]}",
        "Base: {required: [name], properties: {name: {type: string}, ttl: {type: integer}, on: {}, note: {type: string}}}",
    );
    let lines = "
  name: string
  ttl?: integer
  on?: any
  oneOf 1: object
    ttl, required
    note?: string
    ip?: string
  oneOf 2: object
    note?: string, ≤5 chars
";
    assert_has(&client.api("POST /a"), &[lines, r#"--json '{"name":"string","ttl":1}'"#]);
    assert_has(&part(&mut client, "body.1"), &["name: string", "ttl: integer", "ip?"]);
}

#[test]
fn a_field_that_only_variants_describe_keeps_to_their_direction() {
    let mut client = taking(
        "{required: [id, size], oneOf: [{properties: {id: {type: string, readOnly: true}, size: {type: integer}}},
                                        {properties: {id: {type: integer, readOnly: true}, size: {type: integer}}}]}",
        "",
    );
    assert_has(&client.api("POST /a"), &["!id", "\n  size: integer\n", r#"--json '{"size":1}'"#]);
}

#[test]
fn a_required_field_stays_unless_every_variant_rules_it_out() {
    let mut client = taking("{required: [id], oneOf: [properties: {id: {readOnly: true}}, properties: {b: {}}]}", "");
    assert_has(&client.api("POST /a"), &["\n  id, required\n"]);
    let secret = |kind| format!("properties: {{pin: {{type: {kind}, writeOnly: true}}}}");
    let mut client = taking(&format!("{{required: [pin], oneOf: [{}, {}]}}", secret("string"), secret("integer")), "");
    assert_has(&client.api("POST /a"), &["\n  pin: string | integer\n"]);
}

#[test]
fn a_union_in_a_union_has_no_value_of_its_own() {
    let mut client = taking(
        "{discriminator: {propertyName: type}, oneOf: [$ref: '#/components/schemas/Pet', $ref: '#/components/schemas/Car']}",
        "Pet: {discriminator: {propertyName: type}, oneOf: [properties: {type: {const: cat}}, properties: {type: {const: dog}}]},
         Car: {properties: {vin: {}, plate: {}}, oneOf: [required: [vin], required: [plate]]}",
    );
    assert_has(&client.api("POST /a"), &["oneOf 1: Pet", "oneOf 2 (type=\"Car\")", r#"--json '{"type":"cat"}'"#]);
}

#[test]
fn a_child_says_which_value_selects_it_and_the_curl_command_sends_that() {
    let family = "Pet: {required: [kind], properties: {kind: {type: string}}, discriminator: {propertyName: kind, mapping: {dog: Dog}}},
        Dog: {allOf: [$ref: '#/components/schemas/Pet'], properties: {bark: {}}}";
    let mut client = taking("{$ref: '#/components/schemas/Dog'}", family);
    assert_has(&client.api("POST /a"), &["kind: string, \"dog\" for this type", r#"--json '{"kind":"dog"}'"#]);
    let mut client = taking("{required: [pet], properties: {pet: {$ref: '#/components/schemas/Pet'}}}", family);
    assert_has(&client.api("POST /a"), &[r#"--json '{"pet":{"kind":"dog"}}'"#]);
}

#[test]
fn the_value_that_selects_a_variant_is_a_step_of_a_part_unless_a_field_has_that_name() {
    let mut client = taking(
        "{discriminator: {propertyName: type}, oneOf: [
            properties: {type: {const: text}, text: {type: string}, font: {}},
            properties: {type: {const: image}, url: {type: string}}]}",
        "",
    );
    assert_has(&part(&mut client, "body.image"), &["url?: string", "!font"]);
    assert_has(&part(&mut client, "body.image.url"), &["body.image.url?: string"]);
    assert_has(&part(&mut client, "body.text"), &["body.text?: string", "!font"]);
}

#[test]
fn the_curl_command_takes_the_first_variant_that_says_something() {
    let mut client = taking("{required: [a], properties: {a: {anyOf: [{}, type: 'null', type: integer]}}}", "");
    assert_has(&client.api("POST /a"), &[r#"--json '{"a":1}'"#]);
}
