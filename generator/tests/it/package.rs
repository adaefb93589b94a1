//! `specbake package`. Installing what it makes needs outside tools, and is tested in `.ci/outside`.

use std::collections::BTreeMap;
use std::fs;
use std::io::Read;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::support::{Project, assert_has, both_streams, example};

/// Every file in every package in `folder`, as `PACKAGE:PATH`.
fn contents(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let mut files = BTreeMap::new();
    for entry in folder.read_dir().unwrap().flatten() {
        let (name, file) = (entry.file_name().into_string().unwrap(), fs::File::open(entry.path()).unwrap());
        let mut add = |path: String, reader: &mut dyn Read| {
            _ = reader.read_to_end(files.entry(format!("{name}:{path}")).or_default()).unwrap()
        };
        if name.ends_with("gz") {
            let mut tar = tar::Archive::new(flate2::read::GzDecoder::new(file));
            tar.entries()
                .unwrap()
                .flatten()
                .for_each(|mut member| add(member.path().unwrap().display().to_string(), &mut member));
        } else if let Ok(mut zip) = zip::ZipArchive::new(&file) {
            for at in 0..zip.len() {
                let mut member = zip.by_index(at).unwrap();
                add(member.enclosed_name().unwrap().display().to_string(), &mut member);
            }
        } else {
            add(String::new(), &mut fs::File::open(entry.path()).unwrap());
        }
    }
    files
}

fn find<'f>(files: &'f BTreeMap<String, Vec<u8>>, ending: &str) -> &'f str {
    let (_, bytes) = files
        .iter()
        .find(|(name, _)| name.ends_with(ending))
        .unwrap_or_else(|| panic!("no {ending} in {:?}", files.keys()));
    str::from_utf8(bytes).unwrap()
}

#[test]
fn a_release_is_just_specbake_package_and_is_reproducible() {
    let project = Project::new();
    let host = both_ways(&project);
    let files = contents(&project.path("one"));
    assert!(files == contents(&project.path("two")));
    assert_eq!(fs::read(project.path("one/SHA256SUMS")).unwrap(), fs::read(project.path("two/SHA256SUMS")).unwrap());
    let launcher: Value = serde_json::from_str(find(&files, "parcels-docs-4.2.0.tgz:package/package.json")).unwrap();
    assert_eq!(
        (&launcher["name"], &launcher["mcpName"], launcher.get("scripts")),
        (&json!("@acme/parcels-docs"), &json!("io.github.acme/parcels-docs"), None)
    );
    assert_has(
        find(&files, "METADATA"),
        &["Name: acme-parcels-docs\n", "mcp-name: io.github.acme/parcels-docs", "npx -y @acme/parcels-docs@4.2.0"],
    );
    assert_has(find(&files, ".mcpb:LICENSE"), &["MIT"]);
    let notices: Vec<_> = files.keys().filter(|name| name.ends_with("THIRD-PARTY-NOTICES")).collect();
    assert_eq!(notices.len(), 5, "{notices:?}");
    assert_has(find(&files, "THIRD-PARTY-NOTICES"), &["rmcp", "lz4_flex", "Permission is hereby granted"]);
    assert_has(find(&files, "server.json:"), &["\"npm\"", "\"pypi\"", "releases/download/v4.2.0/", &host]);
    let servers: Vec<_> = files.iter().filter(|(name, _)| name.ends_with("/acme-parcels-docs")).collect();
    assert_eq!(servers.len(), 4);
    for (_, server) in servers {
        assert_has(&project.embedded(server, &[]), &["/parcels", "!/ops/reroute"]);
    }
}

/// Packages the example once by building and once from a prebuilt server, and returns the host's triple.
fn both_ways(project: &Project) -> String {
    for file in ["specbake.toml", "openapi.yaml", "guides/getting-started.md"] {
        project.write(file, fs::read(example(&format!("sdk-release/{file}"))).unwrap());
    }
    let log = project.run(&["package", "--out-dir", "one"]);
    let order = [
        "npm publish --access public ./one/acme-parcels-docs-",
        "./one/acme-parcels-docs-4.2.0.tgz",
        "uv publish",
        "gh release upload",
        "mcp-publisher",
    ];
    assert!(order.map(|command| log.find(command).unwrap()).is_sorted(), "{log}");
    let host = log.lines().find_map(|line| line.strip_suffix(".mcpb")?.split("4.2.0-").nth(1)).unwrap().to_owned();
    project.run(&["generate", "-o", "server"]);
    project.run(&["package", "--out-dir", "two", "--prebuilt", &format!("{host}=server")]);

    let other =
        if host.starts_with("x86_64") { "aarch64-unknown-linux-gnu=server" } else { "x86_64-unknown-linux-gnu=server" };
    assert_has(&project.refused(&["package", "--prebuilt", other]), &["does not run on"]);
    assert_has(
        &project.refused(&["package", "--include-internal", "--prebuilt", &format!("{host}=server")]),
        &["holds other docs"],
    );
    for (flag, value, refusal) in [("--name", "other-docs", "not other-docs"), ("--version", "4.2.1", " 4.2.1;")] {
        assert_has(&project.refused(&["package", flag, value, "--prebuilt", &format!("{host}=server")]), &[refusal]);
    }
    host
}

#[test]
fn a_hostile_title_stays_text_in_every_manifest() {
    let title = "\"A\" {b}\nName: evil ../../<img> ${x}";
    let project = Project::new().with(
        "api.json",
        json!({ "openapi": "3.1.0", "info": { "title": title, "version": "1.0", "license": { "name": title } } })
            .to_string(),
    );
    project.run(&["package", "api.json"]);
    let files = contents(&project.path("dist"));
    assert!(files.keys().all(|name| !name.contains("..")));
    files
        .iter()
        .filter(|(name, _)| name.contains(".json"))
        .for_each(|(_, bytes)| _ = serde_json::from_slice::<Value>(bytes).unwrap());
    assert_has(find(&files, "METADATA"), &["!\nName: evil", "Name: a-b-name-evil-img-x-docs\n", "Version: 1.0.0"]);
    assert_has(find(&files, "README.md"), &["\\<img\\>"]);
}

#[test]
fn settings_that_cannot_work_are_refused_before_any_build() {
    let project = Project::new().with("api.yaml", "openapi: 3.1.0\ninfo: {title: T, version: 2023-08-16}");
    assert_has(&project.refused(&["package", "api.yaml"]), &["2023-08-16", "give --version"]);
    assert_has(
        &project.refused(&["package", "api.yaml", "--version", "1.0.0", "--target", "linux"]),
        &["x86_64-unknown-linux-gnu"],
    );
    assert_has(&project.refused(&["package"]), &["no spec is given"]);
    project.write("specbake.toml", "spec = 'api.yaml'\nskip_tag = 'x'");
    assert_has(&project.refused(&["package"]), &["specbake.toml", "line 2", "skip-tag"]);
}

fn file_names(folder: &Path) -> Vec<String> {
    let mut names: Vec<_> =
        folder.read_dir().unwrap().flatten().map(|it| it.file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn a_run_replaces_its_own_earlier_files_and_no_others() {
    let project = Project::with_spec("");
    let theirs = ["docs-0.9.0-py3-none-any.whl", "docs-0.9.0.tar.gz", "sdk-1.0.0.tgz"];
    for file in theirs {
        project.write(&format!("dist/{file}"), "the SDK's own");
    }
    let package = |version| ["package", "api.yaml", "--name", "docs", "--format", "npm,wheel", "--version", version];
    project.run(&package("1.0.0"));
    let log = project.run(&package("1.1.0"));
    assert_has(&log, &["!sdk-1.0.0", "!0.9.0", "!*"]);
    let names = file_names(&project.path("dist"));
    let (new, others): (Vec<_>, Vec<_>) = names.iter().partition(|name| name.contains("1.1.0"));
    assert_eq!(new.len(), 3);
    assert_eq!(others, [&["SHA256SUMS"][..], &theirs].concat());

    project.write("dist/docs-1.2.0.tgz", "the SDK's own");
    let before = file_names(&project.path("dist"));
    assert_has(&project.refused(&package("1.2.0")), &["docs-1.2.0.tgz is not from specbake"]);
    assert_eq!(file_names(&project.path("dist")), before);
}

#[test]
fn a_backport_gets_an_npm_tag_and_its_bundle_the_real_git_tag() {
    let project = Project::with_spec("");
    let steps = ["init", "commit --allow-empty --message start", "tag sdk/3.3.1", "tag sdk/4.0.0"];
    for step in steps {
        let mut git = Command::new("git");
        git.args(["-c", "user.name=test", "-c", "user.email=test@example.com"]).args(step.split(' '));
        assert!(git.current_dir(project.path("")).output().unwrap().status.success());
    }
    let log =
        project.run(&["package", "api.yaml", "--version", "3.3.1", "--repository", "https://github.com/acme/sdk"]);
    assert_has(&log, &["--tag release-3.3 ", "gh release upload sdk/3.3.1 ", "registry is io.github.acme/test-docs"]);
    assert_has(&fs::read_to_string(project.path("dist/server.json")).unwrap(), &["/releases/download/sdk/3.3.1/"]);
}

#[test]
fn the_metadata_claims_no_licence_or_registry_name_that_is_not_the_owners() {
    let spec = "openapi: 3.1.0\ninfo: {title: T, version: 1.0.0, license: {name: GPL-3.0}}\nservers: [{url: 'https://api.example.com'}]";
    let project = Project::new().with("api.yaml", spec).with("TERMS", "Our own terms.");
    let log = project.run(&["package", "api.yaml", "--format", "wheel,npm", "--license-file", "TERMS"]);
    assert_has(&log, &["Give --mcp-name", "!mcp-publisher"]);
    let files = contents(&project.path("dist"));
    assert_has(find(&files, "METADATA"), &["!GPL", "!com.example"]);
    assert_eq!(find(&files, ".dist-info/LICENSE"), "Our own terms.");
    assert_has(find(&files, "package.json"), &["!GPL", "!mcpName"]);
    assert!(!project.path("dist/server.json").exists());
}

#[test]
fn a_server_names_its_release_and_the_launcher_that_installed_it() {
    let project = Project::with_spec("").with("venv/pyvenv.cfg", "");
    project.write("npm/package.json", format!("{:#}", json!({ "name": "@acme/docs-linux-x64" })));
    let ask = |place: &str, words: &[&str]| {
        project.run(&["generate", "api.yaml", "--name", "@acme/docs", "--version", "3.3.1", "-o", place]);
        both_streams(&Command::new(project.path(place)).args(words).output().unwrap())
    };
    assert_has(&ask("npm/bin/server", &["config", "claude-code"]), &["add acme-docs -- ", "npx -y @acme/docs@3.3.1"]);
    assert_has(&ask("venv/bin/server", &["config", "claude-code"]), &["-- uvx acme-docs@3.3.1"]);
    assert_has(&ask("server", &["config", "claude-code"]), &["server", "!npx", "!uvx"]);
    assert_has(&ask("server", &["--help"]), &["acme-docs"]);
    assert_has(ask("server", &["overview"]).lines().next().unwrap(), &["3.3.1"]);
    let mut server = specbake_bench::stdio::Server::spawn(&mut Command::new(project.path("server"))).unwrap();
    let hello = json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": { "name": "test", "version": "1" } });
    let answer = server.request("initialize", &hello).unwrap().to_string();
    assert_has(&answer, &["\"version\":\"3.3.1\"", "Offline docs for Test 3.3.1"]);
}
