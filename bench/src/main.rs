//! Times specbake through each of its interfaces, beside an empty rmcp server and the Node peers. Linux only.

mod baking;
mod calls;
mod chart;
mod hosting;
mod peers;
mod report;
mod subject;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result};
use clap::Parser;
use specbake_bench::synthetic::{self, Form};

use crate::report::timed;
use crate::subject::Subject;

/// Benchmark specbake beside an empty rmcp server and its peers, and print ratios
#[derive(Parser)]
struct Options {
    /// Specs to measure [default: synthetic ones, small to huge, as JSON, YAML and many files]
    specs: Vec<PathBuf>,
    /// The node_modules folder that holds the peers; without it they are left out
    #[arg(long, value_name = "DIR")]
    peers: Option<PathBuf>,
    /// Also time cold builds, which takes minutes
    #[arg(long)]
    cold: bool,
    /// Also measure HTTP, holding 256 connections for this long in all
    #[arg(long, value_name = "SECONDS")]
    http: Option<u64>,
    /// Also time `package`, and the npm and wheel launchers
    #[arg(long)]
    packages: bool,
    /// Write an SVG chart of start-up against spec size
    #[arg(long, value_name = "FILE")]
    chart: Option<PathBuf>,
}

/// The programs that are measured, and a folder to work in.
struct Bench {
    root: PathBuf,
    specbake: PathBuf,
    empty: PathBuf,
    scratch: PathBuf,
}

impl Bench {
    fn specbake(&self, command: &str, spec: &Path) -> Command {
        let mut specbake = Command::new(&self.specbake);
        specbake.arg(command).arg(spec);
        specbake
    }

    fn build_empty(&self, target: &Path) -> Result<f64> {
        timed(
            Command::new("cargo")
                .args(["build", "--release", "--locked", "--target-dir"])
                .arg(target)
                .current_dir(self.root.join("bench/empty-server")),
        )
    }
}

fn main() -> Result<()> {
    let options = Options::parse();
    let scratch = tempfile::tempdir()?;
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).parent().context("the workspace is missing")?.to_owned();
    let bench = Bench {
        specbake: root.join("target/release/specbake"),
        empty: root.join("target/empty/release/empty-server"),
        scratch: scratch.path().to_owned(),
        root,
    };
    eprintln!("Building specbake and the empty server");
    timed(
        Command::new("cargo")
            .args(["build", "--release", "--locked", "--target-dir", "target"])
            .current_dir(&bench.root),
    )?;
    bench.build_empty(&bench.root.join("target/empty"))?;

    let mut specs = options.specs;
    let is_synthetic = specs.is_empty();
    for (operations, form) in
        [(20, Form::Json), (2000, Form::Json), (2000, Form::Yaml), (2000, Form::Files), (20_000, Form::Json)]
    {
        if is_synthetic {
            specs.push(synthetic::write(
                &synthetic::spec(operations, 1),
                form,
                &bench.scratch.join(format!("{operations}-{form:?}")),
            )?);
        }
    }
    let mut starts = Vec::new();
    for spec in &specs {
        let subject = Subject::generate(&bench, spec)?;
        report::heading(&format!("{}: {} operations", spec.display(), subject.operations));
        let ours = calls::measure(&bench, &subject)?;
        let peers = options
            .peers
            .as_deref()
            .map(|folder| peers::measure(&bench, folder, &subject, &ours))
            .transpose()?
            .unwrap_or_default();
        let serve = baking::measure(&bench, &subject, peers.explorer)?;
        if options.packages {
            baking::packages(&bench, &subject, ours.start)?;
        }
        if let Some(seconds) = options.http {
            hosting::measure(&bench, &subject, Duration::from_secs(seconds))?;
        }
        starts.push((
            subject.operations,
            [
                peers.explorer.map(|explorer| explorer.seconds),
                peers.dynamic,
                Some(serve),
                Some(ours.start),
                Some(ours.empty_start),
            ],
        ));
    }
    report::heading("Scaling and cold builds");
    baking::scaling(&bench)?;
    if options.cold {
        baking::cold(&bench, &specs[0])?;
    }
    options.chart.map_or(Ok(()), |path| Ok(std::fs::write(path, chart::svg(&starts))?))
}
