//! `specbake generate`, and the binary that it makes. These tests share one cache, so cargo builds the runtime once.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::json;
use specbake_bench::stdio::Server;
use specbake_runtime::bundle::Slot;

use crate::privacy::MIXED;
use crate::protocol::stateless;
use crate::support::{Client, Project, assert_has, both_streams, example, refusal, repository, serve_example};

#[test]
fn the_binary_answers_as_serve_does_with_the_spec_gone() {
    let project = Project::new().with("api.yaml", fs::read(example("library.yaml")).unwrap());
    assert_has(
        &project.run(&["generate", "api.yaml"]),
        &["7 operations", " MB", "claude mcp add lending-library-docs"],
    );
    fs::remove_file(project.path("api.yaml")).unwrap();
    let binary = || Command::new(project.path("lending-library-docs"));
    let (mut baked, mut served) = (Client(Server::start(&mut binary()).unwrap()), serve_example("library.yaml"));
    assert_eq!(
        (baked.api("addBook"), baked.search("lend"), baked.read_text("openapi://paths")),
        (served.api("addBook"), served.search("lend"), served.read_text("openapi://paths"))
    );
    let tools = Server::spawn(&mut binary()).unwrap().request("tools/list", &stateless(json!({}))).unwrap();
    assert_has(&tools.to_string(), &["\"ttlMs\":3600000", "!reload_document"]);

    let shell = |words: &[&str]| both_streams(&binary().args(words).output().unwrap());
    assert_eq!(shell(&["api", "post", "/books"]), served.api("addBook") + "\n");
    assert_eq!(shell(&["search", "lend", "a", "book"]), served.search("lend a book") + "\n");
    assert_eq!(shell(&["schema", "Loan"]), served.schema("Loan") + "\n");
    assert_eq!(shell(&["get_schema", r#"{"name":"Loan","maxDepth":"5"}"#]), served.schema("Loan") + "\n");
    assert_has(&refusal(binary().args(["get_api", r#"{"id":"addBook","page":0}"#])), &["whole number"]);
    assert_eq!(shell(&["groups"]), served.ask("list_groups", json!({})) + "\n");
    assert_eq!(shell(&["overview"]), served.ask("get_overview", json!({})) + "\n");
    for (client, word) in [
        ("claude-code", "claude mcp add"),
        ("claude-desktop", "mcpServers"),
        ("cursor", "mcpServers"),
        ("vscode", "\"servers\""),
        ("codex", "[mcp_servers."),
    ] {
        assert_has(&shell(&["config", client]), &[word, "lending-library-docs"]);
    }
    assert_has(&refusal(binary().args(["api", "nope"])), &["Nearest"]);
    assert_has(&refusal(binary().args(["--http", "0"])), &["--with-http"]);
}

#[test]
fn two_at_once_each_get_their_own_binary_and_the_same_input_the_same_bytes() {
    let project = Project::new();
    std::thread::scope(|scope| {
        for (spec, out) in [("library.yaml", "one"), ("weather.json", "two"), ("library.yaml", "three")] {
            let project = &project;
            scope.spawn(move || project.run(&["generate", &example(spec), "-o", out]));
        }
    });
    let overview = |name| both_streams(&Command::new(project.path(name)).arg("overview").output().unwrap());
    assert!(overview("one").starts_with("Lending Library") && overview("two").starts_with("Weather Stations"));
    assert!(fs::read(project.path("one")).unwrap() == fs::read(project.path("three")).unwrap());
}

#[test]
fn the_binary_holds_no_path_of_this_machine_and_no_network_code() {
    let project = Project::with_spec(MIXED);
    project.run(&["generate", "api.yaml", "-o", "out"]);
    let bytes = String::from_utf8_lossy(&fs::read(project.path("out")).unwrap()).into_owned();
    let paths = [project.path(""), repository().to_owned(), dirs::home_dir().unwrap().join(".cargo")]
        .map(|path| path.display().to_string());
    for word in paths.iter().map(String::as_str).chain(["/hyper-", "/rustls-", "/mio-", "/reqwest-"]) {
        assert!(!bytes.contains(word), "the binary holds {word}");
    }
    let docs = project.embedded(&fs::read(project.path("out")).unwrap(), &["api.yaml"]);
    assert!(docs.contains("needed_field") && !docs.contains("SECRET") && !paths.iter().any(|path| docs.contains(path)));
}

#[test]
fn each_failure_is_explained_and_leaves_the_old_output_whole() {
    let project = Project::new().with("out", "old").with("broken.yaml", "openapi: [").with("file", "");
    let spec = example("library.yaml");
    let generate = || project.command(&["generate", &spec, "-o", "out"]);
    assert_has(&project.refused(&["generate", "broken.yaml", "-o", "out"]), &["broken.yaml:"]);
    let no_cargo = refusal(generate().env("CARGO", "no-such-cargo").env("SPECBAKE_CACHE_DIR", project.path("cache")));
    assert_has(&no_cargo, &["carries no runtime", "rustup.rs", "specbake serve"]);
    assert_has(
        &refusal(generate().env("RUSTFLAGS", "--no-such-flag").env_remove("CARGO_ENCODED_RUSTFLAGS")),
        &["the build failed", "no-such-flag"],
    );
    assert_has(
        &refusal(generate().args(["--target", "x86_64-pc-windows-gnu"]).env("RUSTC", "no-such-rustc")),
        &["rustup target add x86_64-pc-windows-gnu"],
    );
    assert_has(&project.refused(&["generate", &spec, "-o", "file/out"]), &["cannot write"]);
    assert_has(&project.refused(&["generate", &spec, "--emit-crate", "."]), &["holds other files"]);
    assert_has(&project.refused(&["generate", &spec, "--name", "../x"]), &["cannot be a name"]);
    assert_eq!(fs::read_to_string(project.path("out")).unwrap(), "old");
    project.write("api.yaml", fs::read(&spec).unwrap());
    assert_has(&project.refused(&["generate", "api.yaml", "-o", "./api.yaml"]), &["part of the spec"]);
}

#[test]
fn an_emitted_crate_is_whole_and_holds_no_spec_text_in_its_code() {
    let project = Project::new().with(
        "api.json",
        json!({ "openapi": "3.1.0", "info": { "title": "\"}{ ../x\n", "version": "\" }; evil!(); //" } }).to_string(),
    );
    project.write("Cargo.toml", "[workspace]\nmembers = []\n");
    project.run(&["generate", "api.json", "--emit-crate", "crate"]);
    for file in ["crate/src/main.rs", "crate/Cargo.toml"] {
        assert_has(&fs::read_to_string(project.path(file)).unwrap(), &["!evil", "!../x"]);
    }
    let metadata = Command::new(env!("CARGO"))
        .args(["tree", "--locked", "--depth", "0"])
        .current_dir(project.path("crate"))
        .output()
        .unwrap();
    assert!(metadata.status.success(), "run scripts/update-template\n{}", both_streams(&metadata));
    for entry in walkdir::WalkDir::new(repository().join("runtime/src"))
        .into_iter()
        .flatten()
        .filter(|entry| entry.file_type().is_file())
    {
        let path = entry.path().strip_prefix(repository()).unwrap();
        assert!(project.path("crate").join(path).exists(), "{} is missing", path.display());
    }
}

#[test]
fn a_cached_runtime_needs_no_cargo_and_one_from_another_specbake_is_refused() {
    let project = Project::with_spec("");
    project.run(&["generate", "api.yaml", "-o", "first"]);
    let runtimes = format!("{}/runtimes", env!("CARGO_PKG_VERSION"));
    let shared = Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache").join(&runtimes);
    let copy_cache = |change: fn(&mut [u8])| {
        for entry in shared.read_dir().unwrap().flatten() {
            let mut runtime = fs::read(entry.path()).unwrap();
            change(&mut runtime);
            project.write(&format!("cache/{runtimes}/{}", entry.file_name().display()), runtime);
        }
    };
    let mut generate = project.command(&["generate", "api.yaml", "-o", "second"]);
    generate.env("CARGO", "no-such-cargo").env("SPECBAKE_CACHE_DIR", project.path("cache"));
    copy_cache(|_| {});
    assert!(generate.output().unwrap().status.success());
    assert!(fs::read(project.path("first")).unwrap() == fs::read(project.path("second")).unwrap());
    copy_cache(|runtime| {
        let slots: Vec<usize> = memchr::memmem::find_iter(runtime, &Slot::EMPTY.to_bytes()).collect();
        slots.into_iter().for_each(|slot| runtime[slot] ^= 1);
    });
    assert_has(&refusal(&mut generate), &["format hash is another specbake's"]);
}
