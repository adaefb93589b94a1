//! `reload_document` and `--watch`.

use serde_json::json;
use specbake_bench::{is_failure, request, text_of};

use crate::support::{HEAD, Origin, Project, assert_has, eventually};

fn spec(word: &str) -> String {
    format!("{HEAD}paths: {{/a: {{get: {{summary: {word}, parameters: [{{name: {word}, in: query}}]}}}}}}")
}

#[test]
fn a_failed_reload_keeps_the_old_docs() {
    let project = Project::new().with("api.yaml", spec("first"));
    let mut client = project.serve(&["api.yaml"]);
    project.write("api.yaml", "openapi: [");
    assert_has(&client.refused("reload_document", json!({})), &["stay in use", "api.yaml:"]);
    assert_has(&client.api("GET /a"), &["first"]);
    project.write("api.yaml", spec("second"));
    client.ask("reload_document", json!({}));
    assert_has(&client.api("GET /a"), &["second"]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_thousand_reloads_under_calls_mix_nothing_and_leak_nothing() {
    let project = Project::new().with("api.yaml", spec("v0v"));
    let mut server = project.serve(&["api.yaml"]).0;
    let read = json!({ "name": "get_api", "arguments": { "id": "GET /a" } });
    let mut resident = Vec::new();
    for round in 1..=1000 {
        project.write("api.yaml", if round % 2 == 0 { spec(&format!("v{round}v")) } else { "openapi: [".into() });
        server.send(&request(0, "tools/call", &json!({ "name": "reload_document" }))).unwrap();
        (1..4).for_each(|id| server.send(&request(id, "tools/call", &read)).unwrap());
        for reply in (0..4).map(|_| server.receive().unwrap()) {
            let text = text_of(&reply);
            let is_whole = |round: i32| text.matches(&format!("v{round}v")).count() == 2;
            assert!(
                if reply["id"] == 0 {
                    is_failure(&reply) == (round % 2 == 1)
                } else {
                    (round - 2..=round).any(is_whole)
                },
                "{reply}"
            );
        }
        resident.push(specbake_bench::memory_mb(server.child.id(), "RssAnon").unwrap());
    }
    assert!(resident[999] < resident[199] + 3.0, "{} MB grew to {}", resident[199], resident[999]);
}

#[test]
#[cfg(unix)]
fn calls_are_answered_during_a_bake_and_overlapping_reloads_share_one() {
    use std::sync::Arc;
    use std::sync::atomic::{AtomicUsize, Ordering};

    let project = Project::new().with("api.yaml", spec("first"));
    let mut client = project.serve(&["api.yaml"]);
    // Reading a pipe holds each bake up until this test feeds it.
    std::fs::remove_file(project.path("api.yaml")).unwrap();
    assert!(std::process::Command::new("mkfifo").arg(project.path("api.yaml")).status().unwrap().success());
    let reload = |id| request(id, "tools/call", &json!({ "name": "reload_document" }));
    client.0.send(&reload(100)).unwrap();
    let mut pipe = std::fs::File::options().write(true).open(project.path("api.yaml")).unwrap();
    (101..110).for_each(|id| client.0.send(&reload(id)).unwrap());
    assert_has(&client.api("GET /a"), &["first"]);
    let new_pipe = project.path("next.yaml");
    assert!(std::process::Command::new("mkfifo").arg(&new_pipe).status().unwrap().success());
    std::fs::rename(new_pipe, project.path("api.yaml")).unwrap();
    std::io::Write::write_all(&mut pipe, spec("second").as_bytes()).unwrap();
    drop(pipe);
    let (path, bakes) = (project.path("api.yaml"), Arc::new(AtomicUsize::new(1)));
    let counter = bakes.clone();
    std::thread::spawn(move || {
        // Opening the pipe waits for a bake to open it too. Each bake gets a pipe of its own.
        while let Ok(mut pipe) = std::fs::File::options().write(true).open(&path) {
            counter.fetch_add(1, Ordering::SeqCst);
            let next = path.with_file_name("next.yaml");
            _ = std::process::Command::new("mkfifo").arg(&next).status();
            _ = std::fs::rename(next, &path);
            _ = std::io::Write::write_all(&mut pipe, spec("third").as_bytes());
        }
    });
    for _ in 100..110 {
        assert!(!is_failure(&client.0.receive().unwrap()));
    }
    assert_has(&client.api("GET /a"), &["third"]);
    assert_eq!(bakes.load(Ordering::SeqCst), 2, "the nine that waited should share one bake");
}

#[test]
fn watch_follows_referenced_files_overlays_guides_and_saves_by_rename() {
    let overlay = |title: &str| format!("overlay: 1.0.0\nactions: [{{target: $.info, update: {{title: {title}}}}}]");
    let project = Project::with_spec("paths: {/a: {$ref: parts/a.yaml}}")
        .with("parts/a.yaml", "get: {}")
        .with("o.yaml", overlay("Old"))
        .with("docs/one.md", "One");
    let mut client = project.serve(&["api.yaml", "--watch", "--overlay", "o.yaml", "--guides", "docs"]);
    for summary in ["renamed", "again"] {
        project.write("parts/a.tmp", format!("get: {{summary: {summary}}}"));
        std::fs::rename(project.path("parts/a.tmp"), project.path("parts/a.yaml")).unwrap();
        eventually(|| client.api("GET /a").contains(summary));
    }
    project.write("o.yaml", overlay("Overlaid"));
    eventually(|| client.ask("get_overview", json!({})).contains("Overlaid"));
    project.write("docs/new/two.md", "Two");
    eventually(|| client.ask("get_overview", json!({})).contains("new/two"));
}

#[test]
fn watch_polls_a_url_with_conditional_requests() {
    let origin = Origin::new();
    origin.reply("/api", "200 OK\r\netag: \"1\"", &spec("first"));
    let mut client = Project::new().serve(&[&format!("{}/api", origin.url), "--watch"]);
    eventually(|| origin.requests().len() > 1);
    assert_has(&origin.requests()[1], &["if-none-match: \"1\""]);
    origin.reply("/api", "200 OK\r\netag: \"2\"", &spec("second"));
    eventually(|| client.api("GET /a").contains("second"));
}
