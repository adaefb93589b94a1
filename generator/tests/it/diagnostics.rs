//! What is said of a bad spec.

use serde_json::Value;

use crate::support::{HEAD, Project, assert_has, example};

const DANGLING: &str =
    "components:\n  schemas:\n    Pet: {}\n    Pets:\n      items:\n        $ref: '#/components/schemas/Pett'\n";

#[test]
fn a_dangling_ref_reports_its_line_and_the_nearest_name() {
    insta::assert_snapshot!(
        Project::with_spec(&format!("paths: {{/a: {{get: {{}}}}}}\n{DANGLING}")).run(&["check", "api.yaml"])
    );
}

#[test]
fn the_json_report_is_grouped_and_bounded() {
    let refs: String = (0..500).map(|number| format!("    S{number}: {{$ref: '#/gone/{number}'}}\n")).collect();
    let project = Project::with_spec(&format!("paths: {{/a: {{get: {{}}}}}}\ncomponents:\n  schemas:\n{refs}"));
    let report: Value = serde_json::from_str(&project.run(&["check", "api.yaml", "--format", "json"])).unwrap();
    let kind = &report["diagnostics"][0];
    assert_eq!((&report["ok"], &kind["code"], &kind["count"]), (&true.into(), &"ref_unresolved".into(), &500.into()));
    assert_eq!((kind["occurrences"].as_array().unwrap().len(), &kind["occurrences"][0]["line"]), (20, &6.into()));
    assert!(project.run(&["check", "api.yaml"]).lines().count() < 60);
}

#[test]
fn what_is_no_spec_is_named_for_what_it_is() {
    let files: [(&[u8], &str); 15] = [
        (b"```yaml\nopenapi: 3.0.0\n```", "Markdown fence"),
        (b"// note\n{\"openapi\": \"3.0.0\",\n\"info\": {}}", "comment"),
        (b"info:\n\ttitle: a", "tab"),
        (b"a: b\nopenapi:\xc2\xa03.0.0\ninfo: {}", "no-break space"),
        (b" \n", "is empty"),
        (b"<!DOCTYPE html><form><input type=password></form>", "login page"),
        (b"<html><div id=swagger-ui>", "Swagger UI"),
        (br#"{"info": {"_postman_id": "1"}, "item": []}"#, "Postman collection"),
        (b"asyncapi: 3.0.0", "AsyncAPI"),
        (br#"{"swaggerVersion": "1.2"}"#, "Swagger 1.2"),
        (b"openapi: 4.0.0", "does not read"),
        (b"{\"openapi\": \"3.0.0\",\n \"info\": }", "file:2:10"),
        (b"openapi: 3.0.0\ninfo: a: b", "file:2:"),
        (b"openapi: 3.0.0\ninfo: caf\xe9", "file:2: this is not UTF-8"),
        (b"openapi: 3.0.0\n---\nopenapi: 3.0.0", "second YAML document"),
    ];
    for (bytes, name) in files {
        assert_has(&Project::new().with("file", bytes).refused(&["check", "file"]), &[name, "help"]);
    }
    assert_has(&Project::new().refused(&["check", "gone.yaml"]), &["cannot read gone.yaml"]);
}

#[test]
fn input_past_a_limit_is_refused_by_name() {
    let laughs: String =
        (1..30).map(|level| format!("x-{level}: &a{level} [{}]\n", format!("*a{}, ", level - 1).repeat(9))).collect();
    let inlined: String = (1..30)
        .map(|level| format!("x-{level}: [{}]\n", format!("{{$ref: '#/x-{}'}}, ", level - 1).repeat(9)))
        .collect();
    let chain: String =
        (0..2000).map(|link| format!("S{link}: {{$ref: '#/components/schemas/S{}'}},", link + 1)).collect();
    let fields: String = (0..1500).map(|number| format!("f{number}: {{}},")).collect();
    let children: String = (0..1500)
        .map(|number| format!("C{number}: {{allOf: [$ref: '#/components/schemas/B', required: [c{number}]]}},"))
        .collect();
    let files = [
        (format!("{HEAD}components: {{schemas: {{{children} B: {{properties: {{{fields}}}}}}}}}"), "inherited fields"),
        (format!("{{\"x\": {}", "[".repeat(100_000)), "256 levels"),
        (format!("{HEAD}x: {}", "[".repeat(100_000)), "256 levels"),
        (format!("{HEAD}x-0: &a0 x\n{laughs}"), "aliases expand"),
        (format!("{HEAD}x-0: x\n{inlined}tags: {{$ref: '#/x-29'}}"), "100 times"),
        (format!("{HEAD}components: {{schemas: {{{chain} S2000: {{}}}}}}"), "in a row"),
    ];
    for (text, limit) in files {
        assert_has(&Project::new().with("file", text).refused(&["check", "file"]), &["error[limit]", limit]);
    }
    let project = Project::new();
    std::fs::File::create(project.path("huge")).unwrap().set_len(3 << 30).unwrap();
    assert_has(&project.refused(&["check", "huge"]), &["512 MiB"]);
}

#[test]
fn strict_validation_names_the_key_at_fault() {
    for name in ["library.yaml", "weather.json", "sdk-release/openapi.yaml"] {
        Project::new().run(&["check", &example(name), "--strict-validation"]);
    }
    let faults = [
        ("paths: {/a: {get: {parameters: [{name: a, in: qery, schema: {}}]}}}", "query or header"),
        ("paths: {/a: {get: {sumary: x}}}", "nearest field is `summary`"),
        ("paths: {/a: {get: {deprecated: 'no'}}}", "true or false"),
        ("paths: {/a: {parameters: [{name: a, in: path, schema: {}}]}}", "required: true"),
        ("paths: {/a: {get: {responses: {ok: {description: x}}}}}", "status code"),
        ("components: {schemas: {A: {$ref: B}, B: {}}}", "ref_"),
        ("", "`paths` or `components` or `webhooks`"),
    ];
    for (body, help) in faults {
        let project = Project::with_spec(body);
        project.run(&["check", "api.yaml"]);
        assert_has(&project.refused(&["check", "api.yaml", "--strict-validation"]), &["api.yaml:", help]);
    }
}
