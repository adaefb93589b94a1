//! Where a `$ref` may stand, and where it may lead.

use serde_json::json;

use crate::support::{HEAD, Origin, Project, assert_has, serve};

fn schema_at(target: &str) -> String {
    format!("components: {{schemas: {{A: {{properties: {{it: {{$ref: '{target}'}}}}}}}}}}")
}

#[test]
fn refs_work_where_the_standard_allows_none() {
    let project = Project::with_spec(
        "tags: {$ref: tags.yaml}\npaths: {/a: {get: {$ref: ops/get.yaml, summary: Beside}}, /b: {$ref: '#/paths/~1a'}}",
    )
    .with("tags.yaml", "- {name: T, description: Of tags}")
    .with(
        "ops/get.yaml",
        "summary: Own\ntags: [T]\ndescription: {$ref: about.md}\nx-codeSamples: [{lang: PHP, source: {$ref: a.php}}]",
    )
    .with("ops/about.md", "# About: it")
    .with("ops/a.php", "<?php go();");
    let mut client = project.serve(&["api.yaml"]);
    assert_has(&client.api("GET /b"), &["Beside", "# About: it", "PHP"]);
    assert_has(&client.ask("get_api", json!({ "id": "GET /a", "part": "examples" })), &["<?php go();"]);
    assert_has(&client.ask("list_groups", json!({})), &["T (2) — Of tags"]);
}

#[test]
fn ids_anchors_and_defs_are_followed() {
    let mut client = serve(
        "components: {schemas: {
           A: {$id: 'https://example.com/s/a', properties: {b: {$ref: b}, c: {$ref: '#/$defs/c'}, d: {$ref: 'b#deep'}}, $defs: {c: {const: sea}}},
           B: {$id: 'https://example.com/s/b', type: integer, $defs: {x: {$anchor: deep, const: anchored}}}}}",
    );
    assert_has(&client.schema("A"), &["b?: integer", "c?: \"sea\"", "d?: \"anchored\"", "!unresolved"]);
}

#[test]
fn a_dirty_ref_is_repaired_only_by_its_exact_name_and_kind() {
    let refs = [
        "用户",
        "#/definitions/用户",
        "#/components/schemas/%E7%94%A8%E6%88%B7",
        "#/components/schemas/a/b",
        "#/components/schemas/100%",
        "Body",
        "pet",
    ];
    let properties: serde_json::Map<_, _> =
        refs.iter().enumerate().map(|(at, target)| (format!("p{at}"), json!({ "$ref": target }))).collect();
    let schemas = json!({ "A": { "properties": properties }, "用户": { "const": 1 }, "a/b": { "const": 2 }, "100%": { "const": 3 }, "Pet": {} });
    let answer =
        serve(&format!("components: {}", json!({ "schemas": schemas, "requestBodies": { "Body": {} } }))).schema("A");
    assert_has(
        &answer,
        &["p0?: 1", "p1?: 1", "p2?: 1", "p3?: 2", "p4?: 3", "(unresolved $ref Body)", "(unresolved $ref pet)"],
    );
}

#[test]
fn a_ref_in_data_is_neither_followed_nor_rewritten() {
    let data = "{$ref: '#/components/schemas/A'}";
    let project = Project::with_spec(&format!(
        "components: {{schemas: {{A: {{default: {data}, example: {{$ref: ../../etc/passwd}}, enum: [{data}]}}}}}}"
    ));
    assert_has(&project.run(&["check", "api.yaml"]), &["0 warnings"]);
    assert_has(&project.serve(&["api.yaml"]).read_text("openapi://components/schemas/A"), &["!openapi://"]);
}

#[test]
fn files_outside_the_spec_and_hidden_ones_are_refused() {
    let project = Project::new()
        .with("outside.yaml", "const: SECRET")
        .with("api/.env", "const: SECRET")
        .with("api/.git/x.yaml", "const: SECRET");
    let mut cases = vec![
        ("../outside.yaml", "--allow-dir"),
        (".env", "hidden"),
        (".git/x.yaml", "hidden"),
        ("./gone.yaml", "cannot read"),
    ];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("../outside.yaml", project.path("api/link.yaml")).unwrap();
        cases.push(("link.yaml", "--allow-dir"));
    }
    for (target, reason) in cases {
        project.write("api/api.yaml", format!("{HEAD}{}", schema_at(target)));
        assert_has(&project.refused(&["check", "api/api.yaml"]), &[reason, "--allow-unresolved", "api.yaml:3"]);
        assert_has(&project.shipped(&["api/api.yaml", "--allow-unresolved"]).0, &["!SECRET"]);
        assert_has(&project.serve(&["api/api.yaml"]).schema("A"), &["unresolved", "!SECRET"]);
    }
}

#[test]
fn a_git_work_tree_or_allow_dir_widens_the_reach() {
    let project = Project::new()
        .with("shared/b.yaml", "const: reached")
        .with(".specs/api.yaml", format!("{HEAD}{}", schema_at("../shared/b.yaml")));
    project.refused(&["check", ".specs/api.yaml"]);
    assert_has(&project.run(&["check", ".specs/api.yaml", "--allow-dir", "shared", "--list-documents"]), &["b.yaml"]);
    project.write(".git/HEAD", "");
    assert_has(&project.serve(&[".specs/api.yaml"]).schema("A"), &["reached"]);
}

#[test]
fn remote_documents_are_fetched_once_each_with_credentials_for_their_own_origin_only() {
    let (own, other) = (Origin::new(), Origin::new());
    let refs = format!(
        "b: {{$ref: b.yaml}}, again: {{$ref: './b.yaml#'}}, far: {{$ref: '{}/c.yaml'}}, moved: {{$ref: moved.yaml}}",
        other.url
    );
    own.reply("/api", "302 Found\r\nlocation: /v1/api.yaml", "");
    own.reply("/v1/api.yaml", "200 OK", &format!("{HEAD}components: {{schemas: {{A: {{properties: {{{refs}}}}}}}}}"));
    own.reply("/v1/b.yaml", "200 OK", "properties: {back: {$ref: 'api.yaml#/components/schemas/A'}}");
    own.reply("/v1/moved.yaml", &format!("302 Found\r\nlocation: {}/d.yaml", other.url), "");
    other.reply("/c.yaml", "200 OK", "const: far");
    other.reply("/d.yaml", "200 OK", "const: moved");
    let url = format!("{}/api", own.url);

    assert_has(&Project::new().refused(&["check", &url]), &["--allow-host 127.0.0.1"]);
    assert!(other.requests().is_empty());
    let before = own.requests().len();
    let answer = Project::new().serve(&["-s", &url, "--allow-host", "127.0.0.1", "--header", "X-Key=a=b"]).schema("A");
    assert_has(&answer, &["back?: A", "\"far\"", "\"moved\""]);
    assert_eq!(own.requests()[before..].iter().filter(|request| request.contains("x-key: a=b")).count(), 4);
    assert_eq!(other.requests().iter().filter(|request| !request.contains("x-key")).count(), 2);
}

#[test]
fn a_remote_spec_reads_no_local_file() {
    let (origin, project) = (Origin::new(), Project::new().with("b.yaml", "{}"));
    origin.reply(
        "/api",
        "200 OK",
        &format!("{HEAD}{}", schema_at(url::Url::from_file_path(project.path("b.yaml")).unwrap().as_str())),
    );
    assert_has(
        &project.refused(&["check", &format!("{}/api", origin.url), "--allow-dir", "."]),
        &["may not read a local file"],
    );
}

#[test]
fn a_failed_download_says_what_to_do() {
    let origin = Origin::new();
    origin.reply("/locked", "401 Unauthorized", "");
    origin.reply("/loop", "302 Found\r\nlocation: /loop", "");
    for (path, words) in
        [("/locked", ["401", "--header"]), ("/gone", ["404", "check the URL"]), ("/loop", ["redirects", "10"])]
    {
        assert_has(&Project::new().refused(&["check", &format!("{}{path}", origin.url)]), &words);
    }
    let silent = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}/?token=SECRET", silent.local_addr().unwrap());
    assert_has(&Project::new().refused(&["check", &url, "--timeout", "50"]), &["within 50 ms", "--timeout", "!SECRET"]);
}
