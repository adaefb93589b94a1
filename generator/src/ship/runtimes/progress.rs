//! Runs cargo, shows what it is doing, and says what went wrong if it fails.

use std::io::{BufRead, BufReader, IsTerminal, Read};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use indicatif::{ProgressBar, ProgressStyle};
use serde::Deserialize;

/// The part of one of cargo's JSON messages that matters here.
#[derive(Deserialize)]
struct Artifact {
    target: Named,
    fresh: bool,
    executable: Option<PathBuf>,
}

#[derive(Deserialize)]
struct Named {
    name: String,
}

/// Returns the path of the executable that cargo built.
pub(super) fn run(mut cargo: Command, label: &str) -> Result<PathBuf> {
    let mut child =
        cargo.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().context("cannot run cargo")?;
    let (messages, mut errors) = child.stdout.take().zip(child.stderr.take()).context("cannot read cargo's output")?;
    let log = std::thread::spawn(move || {
        let mut bytes = Vec::new();
        _ = errors.read_to_end(&mut bytes);
        String::from_utf8_lossy(&bytes).into_owned()
    });
    let is_terminal = std::io::stderr().is_terminal();
    let bar = ProgressBar::new_spinner()
        .with_style(ProgressStyle::with_template("{spinner} {prefix} ({elapsed}) {wide_msg}")?)
        .with_prefix(label.to_owned());
    bar.enable_steady_tick(Duration::from_millis(120));
    if !is_terminal {
        anstream::eprintln!("{label}");
    }
    let (mut executable, mut compiled, mut last_line) = (None, 0, Instant::now());
    for artifact in BufReader::new(messages)
        .lines()
        .map_while(Result::ok)
        .filter_map(|line| serde_json::from_str::<Artifact>(&line).ok())
    {
        executable = artifact.executable.or(executable);
        if !artifact.fresh {
            compiled += 1;
            let status =
                format!("{compiled} crates compiled, the last {}; later builds reuse them", artifact.target.name);
            if !is_terminal && last_line.elapsed() > Duration::from_secs(15) {
                anstream::eprintln!("  {status}");
                last_line = Instant::now();
            }
            bar.set_message(status);
        }
    }
    let status = child.wait()?;
    bar.finish_and_clear();
    match executable {
        Some(executable) if status.success() => Ok(executable),
        _ => {
            let log = log.join().unwrap_or_default();
            let is_noise = |line: &&str| {
                ["Compiling ", "Downloaded ", "Downloading "].iter().any(|start| line.trim_start().starts_with(start))
            };
            let lines: Vec<&str> = log.lines().filter(|line| !is_noise(line)).collect();
            let help = if log.contains("linker") {
                "install a C linker, such as Debian's build-essential or Xcode's command line tools"
            } else if log.contains("download") || log.contains("network") {
                "the first build downloads crates, so it needs the network"
            } else {
                "to look into it, write the crate with --emit-crate DIR and run `cargo build` there"
            };
            bail!("the build failed; cargo said:\n{}\nhelp: {help}", lines[lines.len().saturating_sub(40)..].join("\n"))
        }
    }
}
