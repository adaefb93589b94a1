//! The Node tools, on the same spec and the same sample.

use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};
use serde_json::json;
use specbake_bench::stdio::Server;

use crate::Bench;
use crate::calls::Figures;
use crate::report::Unit::{Megabytes, Seconds};
use crate::report::{median, row};
use crate::subject::{Request, Sample, Subject, ask, first_answer, tool};

#[derive(Clone, Copy)]
pub struct Start {
    pub seconds: f64,
    pub peak_mb: f64,
}

impl Start {
    /// Of the figures that [`first_answer`] gives.
    pub fn median_of(starts: Vec<(f64, f64)>) -> Self {
        let (seconds, memory): (Vec<f64>, Vec<f64>) = starts.into_iter().unzip();
        Self { seconds: median(&seconds), peak_mb: median(&memory) }
    }
}

/// A peer that cannot read the spec has no figure.
#[derive(Default)]
pub struct Peers {
    pub explorer: Option<Start>,
    pub dynamic: Option<f64>,
}

pub fn measure(bench: &Bench, modules: &Path, subject: &Subject, ours: &Figures) -> Result<Peers> {
    let node = |script: &str| {
        let mut command = Command::new("node");
        command.arg(modules.join(script));
        command
    };
    let mut explorer = node("mcp-openapi-schema-explorer/dist/src/index.js");
    explorer.arg(&subject.spec);
    // Only its tool that reads docs is called, but it will not start without an address for the API.
    let mut dynamic = node("@ivotoby/openapi-mcp-server/bin/mcp-server.js");
    dynamic.args(["--tools", "dynamic", "--api-base-url", "http://127.0.0.1:9", "--openapi-spec"]).arg(&subject.spec);

    let explorer =
        beside("explorer", "resource read", &mut explorer, subject, ours, |sample| sample.request("resource read"));
    let dynamic = beside("@ivotoby", "get_api", &mut dynamic, subject, ours, |sample| {
        Ok(tool("get-api-endpoint-schema", json!({ "endpoint": sample.path })))
    });
    let search = minisearch(bench, modules, subject, ours);
    for (name, error) in [
        ("explorer", explorer.as_ref().err()),
        ("@ivotoby", dynamic.as_ref().err()),
        ("MiniSearch", search.as_ref().err()),
    ] {
        error.into_iter().for_each(|error| {
            println!(
                "| {name} gave no answer: {} | | | | |",
                error.to_string().chars().take(80).collect::<String>().replace('\n', " ")
            )
        });
    }
    Ok(Peers { explorer: explorer.ok(), dynamic: dynamic.ok().map(|start| start.seconds) })
}

fn beside(
    name: &str,
    kind: &str,
    command: &mut Command,
    subject: &Subject,
    ours: &Figures,
    request: impl Fn(&Sample) -> Result<Request>,
) -> Result<Start> {
    let starts = subject.samples[..3].iter().map(|sample| first_answer(command, &request(sample)?));
    let start = Start::median_of(starts.collect::<Result<_>>()?);
    let mut server = Server::start(command)?;
    let calls: Vec<f64> =
        subject.samples[..20].iter().map(|sample| ask(&mut server, &request(sample)?)).collect::<Result<_>>()?;
    row("spawn to first answer", Seconds, ours.start, Some((name, start.seconds)));
    row("peak memory after calls", Megabytes, ours.peak_mb, Some((name, server.peak_mb()?)));
    row(kind, Seconds, ours.medians[kind], Some((name, median(&calls))));
    Ok(start)
}

/// MiniSearch is a library, so it is timed inside its process, with no round trip to pay for.
fn minisearch(bench: &Bench, modules: &Path, subject: &Subject, ours: &Figures) -> Result<()> {
    let mut server = Server::start(Command::new(&subject.binary).args(["--tool-format", "json"]))?;
    let mut operations = Vec::new();
    for page in 1..=subject.operations.div_ceil(50) {
        let mut reply = server.call("search_api", &json!({ "limit": 50, "page": page }))?;
        operations.extend(
            reply["result"]["structuredContent"]["results"].as_array_mut().into_iter().flat_map(std::mem::take),
        );
    }
    let job = bench.scratch.join("minisearch.json");
    std::fs::write(&job, json!({ "operations": operations, "queries": subject.samples.iter().map(|sample| &sample.query).collect::<Vec<_>>() }).to_string())?;
    let output = Command::new("node")
        .arg(bench.root.join("bench/minisearch.js"))
        .arg(&job)
        .env("NODE_PATH", modules)
        .output()?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let seconds: Vec<f64> = serde_json::from_slice(&output.stdout)?;
    row("search_api", Seconds, ours.medians["search_api"], Some(("MiniSearch, in process", median(&seconds))));
    Ok(())
}
