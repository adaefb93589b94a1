//! Files as people write and save them.

use serde_json::json;

use crate::support::{HEAD, Project, assert_has, example, serve};

#[test]
fn the_way_a_file_is_saved_makes_no_difference() {
    for (name, id) in [("library.yaml", "addBook"), ("weather.json", "reportReading")] {
        let text = std::fs::read_to_string(example(name)).unwrap();
        let answers = |bytes: Vec<u8>| {
            let mut client = Project::new().with("spec", bytes).serve(&["spec"]);
            (client.api(id), client.ask("get_overview", json!({})))
        };
        let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        let saved = [
            marked.clone().into(),
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        ];
        let clean = answers(text.into());
        saved.into_iter().for_each(|bytes| assert_eq!(answers(bytes), clean));
    }
}

#[test]
fn slips_with_one_meaning_are_repaired_and_reported() {
    let spec = "openapi: 3.0\ninfo: {title: T}\npaths:\n  pets: {GET: {summary: Old, summary: New}, put: 7, parameters: [{name: a, in: qery}]}\n  /pets: {post: {responses: {}}}\n  /broken: []\n";
    let project = Project::new().with("api.yaml", spec);
    let mut client = project.serve(&["api.yaml"]);
    assert_eq!(client.search(""), "GET /pets — New\nPOST /pets — no summary");
    assert_eq!(client.read_json("openapi://openapi"), "3.0.0");
    let codes = [
        "path_repaired",
        "method_repaired",
        "duplicate_key",
        "operation_skipped",
        "path_skipped",
        "responses_added",
        "unknown_location",
    ];
    assert_has(&project.run(&["check", "api.yaml"]), &codes);
    project.refused(&["check", "api.yaml", "--strict-validation"]);
}

#[test]
fn yaml_scalars_keep_their_spelling() {
    let mut client = serve(
        "x-a: [on, NO, 0108, 1.10, 2031-04-09, 99999999999999999999999, ~, True, !!str 5, 1_000, \"\\ud83d\\ude00\"]\nx-b: |\n  a\n  \tb\n",
    );
    let listed = client.read_text("openapi://x-a").replace([' ', '\n'], "");
    assert_eq!(listed, r#"["on","NO","0108",1.10,"2031-04-09",99999999999999999999999,null,true,"5","1_000","😀"]"#);
    assert_eq!(client.read_json("openapi://x-b"), "a\n\tb\n");
}

#[test]
fn flow_yaml_and_standard_input_are_read() {
    let project = Project::new().with("api", "{openapi: 3.1.0, info: {title: Flow}, paths: {/a: {get: {}}}}");
    let output =
        project.command(&["check", "-"]).stdin(std::fs::File::open(project.path("api")).unwrap()).output().unwrap();
    assert_has(&String::from_utf8_lossy(&output.stdout), &["Flow (OpenAPI 3.1): 1 operation"]);
}

#[test]
fn webhooks_under_their_old_name_are_read() {
    let project = Project::new().with(
        "api.yaml",
        HEAD.replace("3.1.0", "3.0.3") + "paths: {}\nx-webhooks: {ping: {post: {summary: Pinged, responses: {}}}}",
    );
    assert_has(&project.serve(&["api.yaml"]).api("ping"), &["WEBHOOK ping — Pinged"]);
}
