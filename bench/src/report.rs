//! Timing and printing.

use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};

#[derive(Clone, Copy)]
pub enum Unit {
    Seconds,
    Megabytes,
    PerSecond,
}

impl Unit {
    fn show(self, value: f64) -> String {
        match self {
            Self::Seconds if value < 1e-3 => format!("{:.0} µs", value * 1e6),
            Self::Seconds if value < 0.1 => format!("{:.2} ms", value * 1e3),
            Self::Seconds => format!("{value:.2} s"),
            Self::Megabytes => format!("{value:.1} MB"),
            Self::PerSecond => format!("{value:.0}/s"),
        }
    }
}

pub fn heading(title: &str) {
    println!("\n## {title}\n\n| figure | specbake | against | its figure | ratio |\n|---|--:|---|--:|--:|");
}

/// Prints one figure, and its ratio to another if there is one to hold it against.
pub fn row(figure: &str, unit: Unit, ours: f64, against: Option<(&str, f64)>) {
    let comparison = against.map_or("| |".to_owned(), |(name, theirs)| {
        let ratio =
            if ours < theirs / 2.0 { format!("1/{:.1}", theirs / ours) } else { format!("{:.2}x", ours / theirs) };
        format!("{name} | {} | {ratio}", unit.show(theirs))
    });
    println!("| {figure} | {} | {comparison} |", unit.show(ours));
}

/// The value that this share of `values` lies at or under.
pub fn quantile(values: &[f64], share: f64) -> f64 {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted[((sorted.len() - 1) as f64 * share).round() as usize]
}

pub fn median(values: &[f64]) -> f64 {
    quantile(values, 0.5)
}

pub fn median_of(runs: usize, mut run: impl FnMut() -> Result<f64>) -> Result<f64> {
    Ok(median(&(0..runs).map(|_| run()).collect::<Result<Vec<_>>>()?))
}

/// Runs a command that must succeed, and returns its seconds.
pub fn timed(command: &mut Command) -> Result<f64> {
    let start = Instant::now();
    let output = command.stdin(Stdio::null()).output().with_context(|| format!("cannot run {command:?}"))?;
    ensure!(output.status.success(), "{command:?} failed:\n{}", String::from_utf8_lossy(&output.stderr));
    Ok(start.elapsed().as_secs_f64())
}
