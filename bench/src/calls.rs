//! A generated server on stdio and in a shell, beside the empty server.

use std::collections::BTreeMap;
use std::process::Command;

use anyhow::{Result, ensure};
use specbake_bench::is_failure;
use specbake_bench::stdio::Server;

use crate::Bench;
use crate::report::Unit::{Megabytes, Seconds};
use crate::report::{median, median_of, quantile, row, timed};
use crate::subject::{Sample, Subject, ask, first_answer};

pub struct Figures {
    pub start: f64,
    pub empty_start: f64,
    pub peak_mb: f64,
    /// Over pipes, by kind of call.
    pub medians: BTreeMap<&'static str, f64>,
}

pub fn measure(bench: &Bench, subject: &Subject) -> Result<Figures> {
    let (baked, empty) = (|| Command::new(&subject.binary), || Command::new(&bench.empty));
    let size = |path| anyhow::Ok(std::fs::metadata(path)?.len() as f64 / 1e6);
    row("binary", Megabytes, size(&subject.binary)?, Some(("empty server", size(&bench.empty)?)));

    let ping = subject.samples[0].request("ping")?;
    let mut starts: [Vec<f64>; 4] = Default::default();
    for sample in subject.samples.iter().take(101) {
        let (ours, floor) =
            (first_answer(&mut baked(), &sample.request("get_api")?)?, first_answer(&mut empty(), &ping)?);
        starts.iter_mut().zip([ours.0, floor.0, ours.1, floor.1]).for_each(|(all, one)| all.push(one));
    }
    let [start, empty_start, memory, empty_memory] = starts.map(|all| median(&all));
    row("spawn to first answer", Seconds, start, Some(("empty server", empty_start)));
    row("memory at the first answer", Megabytes, memory, Some(("empty server", empty_memory)));

    let (mut ours, mut floor) = (Server::start(&mut baked())?, Server::start(&mut empty())?);
    for sample in &subject.samples {
        for kind in ["get_api", "search_api", "resource read"] {
            ask(&mut ours, &sample.request(kind)?)?;
            ask(&mut floor, &ping)?;
        }
    }
    let peak_mb = ours.peak_mb()?;
    row("peak memory after 600 mixed calls", Megabytes, peak_mb, Some(("empty server", floor.peak_mb()?)));

    let medians = round_trips("pipes", subject, Server::start(&mut baked())?, Server::start(&mut empty())?)?;
    #[cfg(unix)]
    round_trips("sockets", subject, Server::start_on_sockets(baked())?, Server::start_on_sockets(empty())?)?;

    let sample = &subject.samples[0];
    let commands =
        [vec!["search", &sample.query], vec!["api", &sample.method, &sample.path], vec!["groups"], vec!["overview"]];
    for words in commands.into_iter().chain(sample.schema.as_deref().map(|name| vec!["schema", name])) {
        row(
            &format!("shell: {}", words[0]),
            Seconds,
            median_of(21, || timed(baked().args(&words)))?,
            Some(("empty server's start", empty_start)),
        );
    }
    Ok(Figures { start, empty_start, peak_mb, medians })
}

/// Asks a fresh server each call once, so first touches of the archive are in the figures.
fn round_trips(
    transport: &str,
    subject: &Subject,
    mut ours: Server,
    mut floor: Server,
) -> Result<BTreeMap<&'static str, f64>> {
    let (mut times, mut pings) = (BTreeMap::<&str, Vec<f64>>::new(), Vec::new());
    for requests in subject.samples.iter().map(Sample::requests) {
        for _ in 0..4 {
            pings.push(ask(&mut floor, &requests[0].1)?);
        }
        for (kind, request) in &requests {
            times.entry(kind).or_default().push(ask(&mut ours, request)?);
        }
    }
    for (method, params) in subject.samples.iter().map(Sample::wrong_id) {
        ensure!(is_failure(&ours.request(method, &params)?), "{params} was not refused");
        times.entry("get_api with a wrong id").or_default().push(ours.last_round_trip.as_secs_f64());
    }
    for (kind, times) in &times {
        let figure = format!("{kind} on {transport} (p99 {:.0} µs)", quantile(times, 0.99) * 1e6);
        row(&figure, Seconds, median(times), Some(("empty server's ping", median(&pings))));
    }
    Ok(times.into_iter().map(|(kind, times)| (kind, median(&times))).collect())
}
