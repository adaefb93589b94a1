//! The generator's own commands, and the launchers that its packages install.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use serde_json::json;
use specbake_bench::stdio::Server;
use specbake_bench::synthetic::{self, Form};

use crate::Bench;
use crate::peers::Start;
use crate::report::Unit::{Megabytes, Seconds};
use crate::report::{median_of, row, timed};
use crate::subject::{Request, Subject, ask, first_answer, tool};

fn serve_start(bench: &Bench, spec: &Path, request: &Request) -> Result<Start> {
    let starts = (0..5).map(|_| first_answer(&mut bench.specbake("serve", spec), request));
    Ok(Start::median_of(starts.collect::<Result<_>>()?))
}

/// Returns the seconds that `serve` takes to its first answer.
pub fn measure(bench: &Bench, subject: &Subject, explorer: Option<Start>) -> Result<f64> {
    let spec = &subject.spec;
    let against = explorer.map(|explorer| ("explorer's start", explorer.seconds));
    row("check", Seconds, median_of(5, || timed(&mut bench.specbake("check", spec)))?, against);
    let serve = serve_start(bench, spec, &subject.samples[0].request("get_api")?)?;
    row("serve, to its first answer", Seconds, serve.seconds, against);
    row("peak memory of serve", Megabytes, serve.peak_mb, explorer.map(|explorer| ("explorer", explorer.peak_mb)));
    let mut server = Server::start(&mut bench.specbake("serve", spec))?;
    row("reload", Seconds, median_of(5, || ask(&mut server, &tool("reload_document", json!({}))))?, against);
    row(
        "warm generate",
        Seconds,
        median_of(3, || timed(bench.specbake("generate", spec).arg("--out").arg(bench.scratch.join("again"))))?,
        against,
    );
    Ok(serve.seconds)
}

pub fn packages(bench: &Bench, subject: &Subject, bare_start: f64) -> Result<()> {
    let folder = tempfile::tempdir_in(&bench.scratch)?;
    let (dist, npm, python) = (folder.path().join("dist"), folder.path().join("npm"), folder.path().join("python"));
    let seconds = timed(
        bench
            .specbake("package", &subject.spec)
            .args(["--name", "bench-docs", "--version", "1.0.0", "--out-dir"])
            .arg(&dist),
    )?;
    row("package, all four formats", Seconds, seconds, None);
    let files = |extension: &str| -> Result<Vec<PathBuf>> {
        Ok(dist
            .read_dir()?
            .flatten()
            .map(|entry| entry.path())
            .filter(|path| path.extension().is_some_and(|own| own == extension))
            .collect())
    };
    timed(
        Command::new("npm")
            .args(["install", "--offline", "--ignore-scripts", "--prefix"])
            .arg(&npm)
            .args(files("tgz")?),
    )?;
    timed(
        Command::new("python3")
            .args(["-m", "pip", "install", "--no-index", "--target"])
            .arg(&python)
            .args(files("whl")?),
    )?;
    let request = subject.samples[0].request("get_api")?;
    for (figure, launcher) in [
        ("first answer through the npm launcher", npm.join("node_modules/.bin/bench-docs")),
        ("first answer through the wheel", python.join("bin/bench-docs")),
    ] {
        row(
            figure,
            Seconds,
            median_of(21, || Ok(first_answer(&mut Command::new(&launcher), &request)?.0))?,
            Some(("the bare binary", bare_start)),
        );
    }
    Ok(())
}

pub fn scaling(bench: &Bench) -> Result<()> {
    let write = |operations: usize| {
        synthetic::write(&synthetic::spec(operations, 1), Form::Json, &bench.scratch.join(operations.to_string()))
    };
    let (specs, request) = ([write(3000)?, write(30_000)?], tool("list_groups", json!({})));
    // The sizes take turns, so that a slow spell of the machine falls on both alike.
    let mut starts: [Vec<_>; 2] = Default::default();
    for _ in 0..15 {
        for (spec, starts) in specs.iter().zip(&mut starts) {
            starts.push(first_answer(&mut bench.specbake("serve", spec), &request)?);
        }
    }
    let [small, large] = starts.map(Start::median_of);
    row("time to bake 30,000 operations", Seconds, large.seconds, Some(("3,000 operations", small.seconds)));
    row("memory to bake 30,000 operations", Megabytes, large.peak_mb, Some(("3,000 operations", small.peak_mb)));
    Ok(())
}

pub fn cold(bench: &Bench, spec: &Path) -> Result<()> {
    let ours = timed(
        bench
            .specbake("generate", spec)
            .arg("--out")
            .arg(bench.scratch.join("cold"))
            .env("SPECBAKE_CACHE_DIR", bench.scratch.join("cache")),
    )?;
    row(
        "cold generate",
        Seconds,
        ours,
        Some(("empty server's cold build", bench.build_empty(&bench.scratch.join("empty"))?)),
    );
    Ok(())
}
