//! Scratch projects, servers to ask, and a mock HTTP origin.

use std::collections::HashMap;
use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};
use specbake_bench::stdio::Server;
use specbake_bench::{is_failure, text_of};
use specbake_runtime::bundle::Bundle;

pub const HEAD: &str = "openapi: 3.1.0\ninfo: {title: Test, version: 1.0.0}\n";

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

pub fn example(name: &str) -> String {
    repository().join("examples").join(name).display().to_string()
}

/// Asserts that `text` holds each of `words`, but for those that start with `!`, which it must not hold.
#[track_caller]
pub fn assert_has(text: &str, words: &[&str]) {
    for word in words {
        match word.strip_prefix('!') {
            Some(word) => assert!(!text.contains(word), "found {word:?} in:\n{text}"),
            None => assert!(text.contains(word), "missed {word:?} in:\n{text}"),
        }
    }
}

pub fn both_streams(output: &Output) -> String {
    String::from_utf8_lossy(&[&output.stdout[..], &output.stderr].concat()).into_owned()
}

/// All that a bundle holds, unpacked.
pub fn unpacked(bytes: Vec<u8>) -> String {
    let bundle = Bundle::open(bytes.leak()).unwrap();
    bundle.apis().iter().map(|api| String::from_utf8_lossy(&api.archive().store().contents()).into_owned()).collect()
}

/// A folder that specbake is run in.
pub struct Project(tempfile::TempDir);

impl Project {
    pub fn new() -> Self {
        Self(tempfile::Builder::new().prefix("project").tempdir().unwrap())
    }

    /// With `body` under a version and a title, as `api.yaml`.
    pub fn with_spec(body: &str) -> Self {
        Self::new().with("api.yaml", format!("{HEAD}{body}"))
    }

    pub fn with(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        self.write(name, content);
        self
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_specbake"));
        command.args(arguments).current_dir(self.0.path()).env("NO_PROXY", "127.0.0.1,localhost");
        command.env("SPECBAKE_CACHE_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"));
        command
    }

    /// All that a run which must succeed prints.
    #[track_caller]
    pub fn run(&self, arguments: &[&str]) -> String {
        let output = self.command(arguments).output().unwrap();
        assert!(output.status.success(), "{arguments:?} failed:\n{}", both_streams(&output));
        both_streams(&output)
    }

    /// All that a run which must be refused prints.
    #[track_caller]
    pub fn refused(&self, arguments: &[&str]) -> String {
        refusal(&mut self.command(arguments))
    }

    #[track_caller]
    pub fn serve(&self, arguments: &[&str]) -> Client {
        let started = Server::start(self.command(&["serve"]).args(arguments));
        Client(started.unwrap_or_else(|_| {
            panic!(
                "serve did not start:\n{}",
                both_streams(&self.command(&["serve"]).args(arguments).output().unwrap())
            )
        }))
    }

    /// The archive in a built server, unpacked. Packed, it would hide a secret from any search.
    #[track_caller]
    pub fn embedded(&self, server: &[u8], arguments: &[&str]) -> String {
        let (docs, _) = self.shipped(arguments);
        let archive = fs::read(self.path("crate/src/docs.specbake")).unwrap();
        assert!(memchr::memmem::find(server, &archive).is_some(), "the server holds other docs");
        docs
    }

    /// The archive that `generate` would ship, unpacked, and what `generate` said.
    #[track_caller]
    pub fn shipped(&self, arguments: &[&str]) -> (String, String) {
        let log = self.run(&[&["generate", "--emit-crate", "crate"], arguments].concat());
        (unpacked(fs::read(self.path("crate/src/docs.specbake")).unwrap()), log)
    }
}

#[track_caller]
pub fn refusal(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert_eq!(output.status.code(), Some(1), "{command:?}:\n{}", both_streams(&output));
    both_streams(&output)
}

/// Serves `body` under a version and a title.
#[track_caller]
pub fn serve(body: &str) -> Client {
    Project::with_spec(body).serve(&["api.yaml"])
}

pub fn serve_example(name: &str) -> Client {
    Project::new().serve(&[&example(name)])
}

pub struct Client(pub Server);

impl Client {
    #[track_caller]
    pub fn ask(&mut self, tool: &str, arguments: Value) -> String {
        let reply = self.0.call(tool, &arguments).unwrap();
        assert!(!is_failure(&reply), "{tool} {arguments} failed: {}", text_of(&reply));
        text_of(&reply)
    }

    #[track_caller]
    pub fn refused(&mut self, tool: &str, arguments: Value) -> String {
        let reply = self.0.call(tool, &arguments).unwrap();
        assert_eq!(reply["result"]["isError"], true, "{tool} {arguments} gave {reply}");
        text_of(&reply)
    }

    #[track_caller]
    pub fn api(&mut self, id: &str) -> String {
        self.ask("get_api", json!({ "id": id }))
    }

    #[track_caller]
    pub fn schema(&mut self, name: &str) -> String {
        self.ask("get_schema", json!({ "name": name }))
    }

    #[track_caller]
    pub fn search(&mut self, query: &str) -> String {
        self.ask("search_api", json!({ "query": query }))
    }

    /// Every page of an answer. Each must be small, and each of their `More:` lines must work.
    #[track_caller]
    pub fn pages(&mut self, tool: &str, arguments: Value) -> Vec<String> {
        let mut pages = vec![self.ask(tool, arguments)];
        let mut next = 0;
        while let Some(page) = pages.get(next).cloned() {
            assert!(page.len() <= 8000, "a page has {} bytes", page.len());
            for (tool, arguments) in page.lines().filter_map(|line| line.strip_prefix("More: ")?.split_once(' ')) {
                let arguments: Value = serde_json::from_str(arguments).unwrap();
                let text = self.ask(tool, arguments.clone());
                pages.extend(arguments.get("page").map(|_| text));
            }
            next += 1;
        }
        pages
    }

    pub fn read(&mut self, uri: &str) -> Value {
        self.0.request("resources/read", &json!({ "uri": uri })).unwrap()
    }

    #[track_caller]
    pub fn read_text(&mut self, uri: &str) -> String {
        let reply = self.read(uri);
        assert!(!is_failure(&reply), "{uri}: {reply}");
        text_of(&reply)
    }

    #[track_caller]
    pub fn read_json(&mut self, uri: &str) -> Value {
        serde_json::from_str(&self.read_text(uri)).unwrap()
    }
}

/// An HTTP server on loopback that keeps each request, and answers as it has been told to.
pub struct Origin {
    pub url: String,
    replies: Arc<Mutex<HashMap<String, String>>>,
    requests: Arc<Mutex<Vec<String>>>,
}

impl Origin {
    pub fn new() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let origin = Self {
            url: format!("http://{}", listener.local_addr().unwrap()),
            replies: Arc::default(),
            requests: Arc::default(),
        };
        let (replies, requests) = (origin.replies.clone(), origin.requests.clone());
        std::thread::spawn(move || {
            for mut stream in listener.incoming().flatten().map(BufReader::new) {
                let mut request = String::new();
                while !request.ends_with("\r\n\r\n") && stream.read_line(&mut request).unwrap_or(0) > 0 {}
                let length =
                    request.lines().find_map(|line| line.to_lowercase().strip_prefix("content-length: ")?.parse().ok());
                stream.by_ref().take(length.unwrap_or(0)).read_to_string(&mut request).unwrap();
                let path = request.split([' ', '?']).nth(1).unwrap_or_default().to_owned();
                let reply = replies.lock().unwrap().get(&path).cloned().unwrap_or("404 Not Found\r\n\r\n".into());
                let tag = reply
                    .lines()
                    .find_map(|line| line.strip_prefix("etag: "))
                    .map(|tag| format!("if-none-match: {tag}"));
                let reply = if tag.is_some_and(|tag| request.contains(&tag)) {
                    "304 Not Modified\r\n\r\n".into()
                } else {
                    reply
                };
                requests.lock().unwrap().push(request);
                _ = write!(stream.get_mut(), "HTTP/1.1 {}", reply.replacen("\r\n", "\r\nconnection: close\r\n", 1));
            }
        });
        origin
    }

    /// `head` is a status and any headers.
    pub fn reply(&self, path: &str, head: &str, body: &str) {
        self.replies.lock().unwrap().insert(path.into(), format!("{head}\r\n\r\n{body}"));
    }

    pub fn requests(&self) -> Vec<String> {
        self.requests.lock().unwrap().clone()
    }
}

/// Waits for something that another process does in its own time.
#[track_caller]
pub fn eventually(mut has_happened: impl FnMut() -> bool) {
    for _ in 0..3000 {
        if has_happened() {
            return;
        }
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    panic!("it never happened");
}
