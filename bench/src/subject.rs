//! One spec under measurement: its generated server, and a seeded sample of things to ask it.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};
use specbake_bench::stdio::Server;
use specbake_bench::{is_failure, text_of};

use crate::Bench;
use crate::report::timed;

pub const SAMPLES: usize = 200;

pub struct Sample {
    pub method: String,
    pub path: String,
    /// The first words of its summary.
    pub query: String,
    pub schema: Option<String>,
}

/// A JSON-RPC method and its parameters.
pub type Request = (&'static str, Value);

pub fn tool(name: &str, arguments: Value) -> Request {
    ("tools/call", json!({ "name": name, "arguments": arguments }))
}

impl Sample {
    /// Each kind of call, by name. `ping` comes first.
    pub fn requests(&self) -> Vec<(&'static str, Request)> {
        let encoded = utf8_percent_encode(
            self.path.strip_prefix('/').filter(|rest| !rest.is_empty()).unwrap_or("/"),
            NON_ALPHANUMERIC,
        );
        let typed: String = self.path.chars().skip(1).take_while(char::is_ascii_alphanumeric).take(4).collect();
        let completion = json!({ "ref": { "type": "ref/resource", "uri": "openapi://paths/{path}" }, "argument": { "name": "path", "value": typed } });
        let url = self.path.replace(['{', '}'], "0");
        let mut requests = vec![
            ("ping", ("ping", json!({}))),
            ("get_api", tool("get_api", json!({ "method": self.method, "path": self.path }))),
            ("search_api", tool("search_api", json!({ "query": self.query }))),
            (
                "resource read",
                (
                    "resources/read",
                    json!({ "uri": format!("openapi://paths/{encoded}/{}", self.method.to_lowercase()) }),
                ),
            ),
            ("search_api with a method", tool("search_api", json!({ "query": self.query, "method": self.method }))),
            ("search_api for a URL", tool("search_api", json!({ "query": format!("{} {url}", self.method) }))),
            ("check_request", tool("check_request", json!({ "method": self.method, "url": url }))),
            ("completion", ("completion/complete", completion)),
            ("list_groups", tool("list_groups", json!({}))),
            ("get_overview", tool("get_overview", json!({}))),
        ];
        requests.extend(self.schema.as_ref().map(|name| ("get_schema", tool("get_schema", json!({ "name": name })))));
        requests
    }

    /// A call with an id that an agent might make up, which is refused with the nearest real ones.
    pub fn wrong_id(&self) -> Request {
        tool("get_api", json!({ "id": format!("{}_v9", self.query.replace([' ', '/'], "_")) }))
    }

    pub fn request(&self, kind: &str) -> Result<Request> {
        Ok(self.requests().into_iter().find(|(name, _)| *name == kind).context("no such kind of call")?.1)
    }
}

/// Sends a request that must succeed, and returns its seconds.
pub fn ask(server: &mut Server, (method, params): &Request) -> Result<f64> {
    let reply = server.request(method, params)?;
    ensure!(!is_failure(&reply), "{method} {params} failed: {}", text_of(&reply));
    Ok(server.last_round_trip.as_secs_f64())
}

/// The seconds from spawning a server to its answer to `request`, and its peak memory by then.
pub fn first_answer(command: &mut Command, request: &Request) -> Result<(f64, f64)> {
    let mut server = Server::start(command)?;
    ask(&mut server, request)?;
    Ok(((server.answered_at - server.spawned_at).as_secs_f64(), server.peak_mb()?))
}

pub struct Subject {
    pub spec: PathBuf,
    pub binary: PathBuf,
    pub operations: usize,
    pub samples: Vec<Sample>,
}

impl Subject {
    pub fn generate(bench: &Bench, spec: &Path) -> Result<Self> {
        let binary = bench.scratch.join("docs");
        timed(bench.specbake("generate", spec).arg("--out").arg(&binary))?;
        let mut server = Server::start(Command::new(&binary).args(["--tool-format", "json"]))?;
        let names = text_of(&server.request("resources/read", &json!({ "uri": "openapi://components/schemas" }))?);
        let names: Vec<&str> = names.lines().filter_map(|line| line.strip_prefix("- ")).collect();
        let mut listed = |page: usize| {
            anyhow::Ok(
                server.call("search_api", &json!({ "limit": 1, "page": page }))?["result"]["structuredContent"].take(),
            )
        };
        let operations = listed(1)?["totalOperations"].as_u64().context("the server gave no count")? as usize;
        let mut rng = fastrand::Rng::with_seed(1);
        let mut samples = Vec::new();
        for _ in 0..100 * SAMPLES {
            let hit = listed(rng.usize(1..=operations.max(1)))?["results"][0].take();
            let text = |key: &str| hit[key].as_str().map(str::to_owned);
            let Some((method, path)) = text("method").zip(text("path")).filter(|(_, path)| path.starts_with('/'))
            else {
                continue;
            };
            let query = text("summary")
                .or(text("description"))
                .unwrap_or(path.clone())
                .split_whitespace()
                .take(6)
                .collect::<Vec<_>>()
                .join(" ");
            samples.push(Sample { method, path, query, schema: rng.choice(&names).map(|&name| name.to_owned()) });
            if samples.len() == SAMPLES {
                return Ok(Self { spec: spec.to_owned(), binary, operations, samples });
            }
        }
        anyhow::bail!("{} has too few paths to measure", spec.display())
    }
}
