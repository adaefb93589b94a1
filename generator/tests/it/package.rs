//! `specbake package`. Installing what it makes needs outside tools, and is tested in `.ci/outside`.

use std::collections::BTreeMap;
use std::fs;
use std::io::Read;
use std::path::Path;

use serde_json::{Value, json};

use crate::support::{Project, assert_has, example};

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
    assert_has(find(&files, "server.json:"), &["\"npm\"", "\"pypi\"", "releases/download/v4.2.0/", &host]);
    let servers: Vec<_> = files.iter().filter(|(name, _)| name.ends_with("/acme-parcels-docs")).collect();
    assert_eq!(servers.len(), 4);
    for (_, server) in servers {
        assert_has(&project.embedded(server, &[]), &["/parcels", "!/ops/reroute"]);
    }
}

/// Packages the example once by building and once from a prebuilt server, and returns the host's triple.
fn both_ways(project: &Project) -> String {
    let settings = fs::read_to_string(example("sdk-release/specbake.toml")).unwrap();
    project.write("specbake.toml", settings.split("target = ").next().unwrap());
    for file in ["openapi.yaml", "guides/getting-started.md"] {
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
