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
    assert_has(&project("- {target: $.nothing, remove: true}").run(&check), &["o.yaml:4", "matches nothing"]);
    assert_has(&project("- {target: '$.[', remove: true}").refused(&check), &["o.yaml:4", "JSONPath"]);
}
