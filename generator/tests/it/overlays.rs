//! `--overlay`

use serde_json::json;

use crate::support::{Project, assert_has};

fn project(actions: &str) -> Project {
    let spec = "x-list: [{n: 1}, {n: 2}, {n: 3}]\nx-map: {keep: 1.10, deep: {a: [1]}}\npaths: {/a: {get: {}}}";
    Project::with_spec(spec)
        .with("o.yaml", format!("overlay: 1.1.0\ninfo: {{title: o, version: 1}}\nactions:\n{actions}"))
}

#[test]
fn actions_apply_in_order_and_see_each_others_work() {
    let project = project(
        "- {target: \"$['x-list'][?@.n != 2]\", remove: true}
- {target: \"$['x-list']\", update: {n: 4}}
- {target: \"$['x-list'][?@.n == 4]\", copy: \"$['x-map'].deep\"}
- {target: \"$['x-map']\", update: {deep: {a: [2], b: x}}}
- {target: $.info.title, update: Renamed}",
    );
    let mut client = project.serve(&["api.yaml", "--overlay", "o.yaml"]);
    assert_eq!(client.read_json("openapi://x-list"), json!([{ "n": 2 }, { "n": 4, "a": [1] }]));
    assert_eq!(client.read_json("openapi://x-map")["deep"], json!({ "a": [1, 2], "b": "x" }));
    assert_has(&client.read_text("openapi://x-map"), &["1.10"]);
    assert_eq!(client.read_json("openapi://info")["title"], "Renamed");
}

#[test]
fn a_faulty_action_is_placed_in_the_overlay() {
    let check = ["check", "api.yaml", "--overlay", "o.yaml"];
    assert_has(&project("- {target: $.nothing, update: {}}").run(&check), &["o.yaml:4", "matches nothing"]);
    let missed_removal = project("- {target: $.nothing, remove: true}");
    assert_has(&missed_removal.refused(&check), &["o.yaml:4", "matches nothing"]);
    missed_removal.serve(&check[1..]);
    assert_has(&project("- {target: '$.[', remove: true}").refused(&check), &["o.yaml:4", "JSONPath"]);
}

#[test]
fn actions_reach_into_every_document() {
    let actions = "overlay: 1.0.0
actions:
- {target: \"$.paths['/a'].delete\", remove: true}
- {target: \"$.paths['/local'].put\", remove: true}
- {target: \"$.paths['/SECRET']\", remove: true}
- {target: \"$.paths.*.*.parameters[?@.name == 'SECRET_debug']\", remove: true}
- {target: '$..properties.SECRET_field', remove: true}
- {target: \"$.paths['/a'].get\", update: {summary: Overlaid, parameters: [{name: added, in: query}]}}
- {target: '$..properties.owner.required', update: [twice]}
- {target: $.paths, update: {/new: {$ref: new.yaml}}}
- {target: \"$.paths['/new'].put\", remove: true}";
    let body = "{content: {a/b: {schema: {$ref: pet.yaml}}}}";
    let project = Project::with_spec(
        "paths: {/a: {$ref: a.yaml}, /b: {get: {$ref: get.yaml}}, /local: {$ref: '#/components/pathItems/L'}, /SECRET: {$ref: none.yaml}}
components: {pathItems: {L: {get: {}, put: {summary: SECRET}}}, schemas: {SECRET_purge: {}}}",
    )
    .with("a.yaml", "get: {parameters: [$ref: debug.yaml]}\ndelete: {requestBody: {content: {a/b: {schema: {$ref: 'api.yaml#/components/schemas/SECRET_purge'}}}}}")
    .with("get.yaml", format!("parameters: [$ref: debug.yaml]\nresponses: {{200: {body}, 201: {body}}}"))
    .with("debug.yaml", "{name: SECRET_debug, in: query}")
    .with("pet.yaml", "properties: {owner: {$ref: owner.yaml}}")
    .with("owner.yaml", "required: []\nproperties: {SECRET_field: {}, shown: {}, pet: {$ref: pet.yaml}}")
    .with("new.yaml", "get: {}\nput: {summary: SECRET}")
    .with("o.yaml", actions);
    let flags = ["api.yaml", "--overlay", "o.yaml"];
    assert_has(&project.shipped(&flags).0, &["!SECRET", "shown", "/local", "/new"]);
    let mut client = project.serve(&flags);
    assert_has(&client.api("GET /a"), &["Overlaid", "added"]);
    assert_eq!(client.read_json("openapi://components/schemas/owner")["required"], json!(["twice"]));
}
