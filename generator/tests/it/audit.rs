//! What an owner can see of a release before it is published, and the flags that change it.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use serde_json::{Value, json};
use specbake_bench::stdio::Server;

use crate::support::{Client, HEAD, Project, assert_has, repository};

/// The text of every file under `folder`.
fn all_text(folder: &Path) -> String {
    let files = walkdir::WalkDir::new(folder).into_iter().flatten().filter(|entry| entry.file_type().is_file());
    files.map(|entry| fs::read_to_string(entry.path()).unwrap()).collect()
}

fn canaries<'t>(text: &'t str, prefix: &str) -> BTreeSet<&'t str> {
    let words = text.split(|c: char| !c.is_alphanumeric() && c != '_');
    words.filter(|word| word.starts_with(prefix) && word.len() > prefix.len()).collect()
}

#[test]
fn no_hidden_canary_is_in_the_export_the_archive_or_an_answer() {
    let (project, leaks) = (Project::new(), repository().join("generator/tests/leaks"));
    let (spec, guides) = (leaks.join("openapi.yaml"), leaks.join("guides"));
    let input = [spec.to_str().unwrap(), "--guides", guides.to_str().unwrap()];
    project.run(&[&["export", "--out-dir", "export"], &input[..]].concat());
    let (source, export) = (all_text(&leaks), all_text(&project.path("export")));
    assert!(canaries(&source, "HIDDEN_").len() > 30);
    assert_eq!(canaries(&export, "SHOWN_"), canaries(&source, "SHOWN_"));
    assert_has(&export, &["!HIDDEN"]);
    assert_has(&project.shipped(&input).0.to_lowercase(), &["!hidden_"]);

    project.run(&[&["generate", "-o", "docs"], &input[..]].concat());
    let mut client = Client(Server::start(&mut std::process::Command::new(project.path("docs"))).unwrap());
    let mut answers = client.pages("get_overview", json!({})).concat() + &client.read_text("openapi://paths");
    answers += &client.pages("get_api", json!({ "id": "createOrder" })).concat();
    answers += &client.ask("get_guide", json!({ "name": "start" }));
    assert_has(&answers, &["SHOWN_guide", "SHOWN_field", "!HIDDEN"]);

    let mut owner = project.serve(&input);
    let whole = owner.read_text("openapi://paths/orders/post") + &owner.ask("get_guide", json!({ "name": "launch" }));
    assert_has(&whole, &["HIDDEN_role", "HIDDEN_comment", "HIDDEN_fern_parameter", "HIDDEN_draft"]);
}

#[test]
fn check_names_each_part_that_is_left_out_and_each_guide_that_is_read() {
    let project = Project::with_spec("paths:\n  /a:\n    get: {x-hidden: yes}\n    put: {x-backend: b}")
        .with("docs/start.md", "Start")
        .with("docs/next.md", "---\ndraft: true\n---\n");
    let flags = ["check", "api.yaml", "--guides", "docs", "--list-left-out"];
    let lines = [
        "api.yaml:5: operation `GET /a`: marked `x-hidden: yes`",
        "api.yaml:6: extension `x-backend`",
        "next.md`: marked `draft: true`",
        "start.md",
    ];
    assert_has(&project.run(&[&flags[..], &["--list-documents"]].concat()), &lines);
    let report: Value = serde_json::from_str(&project.run(&[&flags[..], &["--format", "json"]].concat())).unwrap();
    let operation = json!({ "kind": "operation", "name": "GET /a", "file": "api.yaml", "line": 5, "reason": "marked `x-hidden: yes`" });
    assert_eq!(report["leftOut"][1], operation);
}

#[test]
fn an_export_loses_what_no_longer_ships_and_touches_nothing_else() {
    let project = Project::with_spec("").with("docs/a.md", "A").with("docs/b.md", "B");
    let export = ["export", "api.yaml", "--guides", "docs", "--out-dir"];
    project.run(&[&export[..], &["out"]].concat());
    project.write("out/mine.txt", "mine");
    project.run(&[&export[..], &["out", "--skip-guide", "b"]].concat());
    let exists = ["guides/a.md", "guides/b.md", "mine.txt"].map(|name| project.path("out").join(name).exists());
    assert_eq!(exists, [true, false, true]);
    assert_has(&project.refused(&[&export[..], &["docs"]].concat()), &["holds other files"]);
}

#[test]
fn an_owner_adds_markers_turns_them_off_and_keeps_extensions() {
    let project = Project::with_spec(
        "paths: {/SECRET: {get: {x-acme-beta: true}}, /shown: {get: {x-hidden: true, x-Rate: 5, x-role: SECRET}}}",
    );
    project.write("specbake.toml", "internal-marker = 'x-acme-beta'\nignore-marker = 'x-hidden'");
    assert_has(&project.shipped(&["api.yaml", "--keep-extension", "x-rate*"]).0, &["/shown", "x-Rate", "!SECRET"]);
}

#[test]
fn what_only_looks_internal_draws_a_warning_until_it_is_confirmed() {
    let project =
        Project::with_spec("paths: {/a: {get: {tags: [Internal], x-acme-private: true, x-audience: friends}}}")
            .with("docs/staff-only/a.md", "A");
    let check = ["check", "api.yaml", "--guides", "docs"];
    assert_has(&project.run(&check), &["`Internal`", "`x-acme-private`", "friends", "`staff-only`", "4 warnings"]);
    project.write("specbake.toml", "ignore-marker = ['internal', 'x-acme-private', 'x-audience', 'staff-only']");
    assert_has(&project.run(&check), &["0 warnings"]);
}

#[test]
fn a_spec_that_is_marked_as_a_whole_is_refused() {
    let project = Project::new().with("api.yaml", "openapi: 3.1.0\ninfo: {title: T, x-audience: company-internal}");
    assert_has(&project.refused(&["check", "api.yaml"]), &["api.yaml:2", "--include-internal"]);
    project.run(&["check", "api.yaml", "--include-internal"]);
    project.serve(&["api.yaml"]);
}

#[test]
fn components_of_a_marked_document_and_files_that_only_an_extension_names_stay_out() {
    let project = Project::with_spec(
        "x-gateway: {$ref: 'ops.yaml#/components/schemas/SECRET_backend'}
components: {schemas: {SECRET_staff: {$ref: 'staff.yaml#/components/schemas/A'}, Shown: {}}}",
    )
    .with("ops.yaml", "components: {schemas: {SECRET_backend: {}}}")
    .with("staff.yaml", "x-internal: true\ncomponents: {schemas: {A: {title: SECRET}}}");
    assert_has(&project.shipped(&["api.yaml"]).0, &["Shown", "!SECRET"]);
}

#[test]
fn guides_leave_out_what_git_ignores_inside_their_folder() {
    let project = Project::with_spec("")
        .with(".git/HEAD", "")
        .with(".gitignore", "*.local.md\n/build/**\n")
        .with("docs/.gitignore", "scratch/\n")
        .with("docs/index.md", "FIRST")
        .with("docs/notes.local.md", "SECRET")
        .with("docs/scratch/a.md", "SECRET")
        .with("docs/ops/runbook.md", "SECRET")
        .with("docs/node_modules/a/README.md", "SECRET")
        .with("docs/hugo.md", "+++\ndraft = true\n+++\nSECRET")
        .with("build/site/index.md", "SECOND");
    let flags = ["api.yaml", "--guides", "docs", "--guides", "build/site", "--skip-guide"];
    assert_has(&project.shipped(&[&flags[..], &["ops"]].concat()).0, &["FIRST", "SECOND", "site/index", "!SECRET"]);
    assert_has(&project.refused(&[&["check"], &flags[..], &["opps/*"]].concat()), &["matches no guide"]);
}

#[test]
fn a_settings_file_with_filters_is_not_passed_over_for_another_spec() {
    let spec = format!("{HEAD}paths: {{/a: {{get: {{}}}}, /SECRET: {{get: {{tags: [Beta]}}}}}}");
    let project =
        Project::new().with("build/api.yaml", spec).with("specbake.toml", "spec = 'api.yaml'\nskip-tag = 'Beta'");
    assert_has(
        &project.refused(&["package", "build/api.yaml"]),
        &["skip-tag", "--config specbake.toml", "--no-config"],
    );
    assert_has(&project.shipped(&["build/api.yaml", "--config", "specbake.toml"]).0, &["!SECRET"]);
    assert_has(&project.shipped(&["build/api.yaml", "--no-config"]).0, &["SECRET"]);
}

#[test]
fn a_referenced_login_page_or_empty_file_is_an_error() {
    let cases = [
        ("<html><title>a: Log in</title></html>", "login page"),
        ("\n", "empty"),
        ("# a", "empty"),
        ("Denied", "plain text"),
    ];
    for (text, cause) in cases {
        for reference in ["components: {schemas: {A: {$ref: part}}}", "paths: {/a: {$ref: 'part#/a'}}"] {
            let project = Project::with_spec(reference).with("part", text);
            assert_has(&project.refused(&["check", "api.yaml"]), &[cause, "api.yaml:3"]);
        }
    }
}
