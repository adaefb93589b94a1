//! A `--with-http` server on loopback: one caller's latency, then many callers' throughput.

use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, ensure};
use specbake_bench::http::Server;
use specbake_bench::{memory_mb, request};

use crate::Bench;
use crate::report::Unit::{Megabytes, PerSecond, Seconds};
use crate::report::{median, quantile, row, timed};
use crate::subject::{SAMPLES, Subject};

const CONNECTIONS: usize = 256;

pub fn measure(bench: &Bench, subject: &Subject, duration: Duration) -> Result<()> {
    let binary = bench.scratch.join("hosted");
    timed(bench.specbake("generate", &subject.spec).arg("--with-http").arg("--out").arg(&binary))?;
    let server = Server::start(&mut Command::new(&binary))?;
    let connection = server.connect()?;
    let posts = |kind: &str| -> Result<Vec<String>> {
        let post = |(method, params)| connection.post_bytes("", &request(1, method, &params));
        subject.samples.iter().map(|sample| sample.request(kind).map(post)).collect()
    };
    let mut ping = None;
    for (kind, _) in subject.samples[0].requests() {
        let times = keep_asking(&server, &posts(kind)?, 0, |done| done < SAMPLES)?;
        row(
            &format!("{kind} on HTTP (p99 {:.0} µs)", quantile(&times, 0.99) * 1e6),
            Seconds,
            median(&times),
            ping.map(|ping| ("its own ping", ping)),
        );
        ping.get_or_insert(median(&times));
    }

    // The kinds take turns, so that a slow spell of the machine falls on all alike.
    const TURNS: u32 = 4;
    let kinds = ["ping", "get_api", "search_api"];
    let mut times: [Vec<f64>; 3] = Default::default();
    let mut resident = Vec::new();
    for _ in 0..TURNS {
        for (kind, times) in kinds.iter().zip(&mut times) {
            times.extend(load(&server, &posts(kind)?, duration / (3 * TURNS))?);
        }
        resident.push(memory_mb(server.child.id(), "VmHWM")?);
    }
    let rate = |times: &[f64]| times.len() as f64 / (duration / 3).as_secs_f64();
    for (kind, own) in kinds.iter().zip(&times) {
        let figure =
            format!("{kind}, {CONNECTIONS} connections, none failed (p99 {:.1} ms)", quantile(own, 0.99) * 1e3);
        row(&figure, PerSecond, rate(own), Some(("its own ping", rate(&times[0]))));
    }
    row(
        "peak memory at the end of the load",
        Megabytes,
        resident[resident.len() - 1],
        Some(("after its first quarter", resident[0])),
    );
    Ok(())
}

fn load(server: &Server, posts: &[String], duration: Duration) -> Result<Vec<f64>> {
    let end = Instant::now() + duration;
    std::thread::scope(|scope| {
        let callers: Vec<_> = (0..CONNECTIONS)
            .map(|first| scope.spawn(move || keep_asking(server, posts, first, |_| Instant::now() < end)))
            .collect();
        let times: Result<Vec<Vec<f64>>> =
            callers.into_iter().map(|caller| caller.join().map_err(|_| anyhow!("a caller panicked"))?).collect();
        Ok(times?.concat())
    })
}

/// Sends `posts` round and round on one connection, from the `first`, and returns each one's seconds.
fn keep_asking(server: &Server, posts: &[String], first: usize, goes_on: impl Fn(usize) -> bool) -> Result<Vec<f64>> {
    let mut connection = server.connect()?;
    let mut times = Vec::new();
    while goes_on(times.len()) {
        let start = Instant::now();
        let (status, body) = connection.exchange(&posts[(first + times.len()) % posts.len()])?;
        times.push(start.elapsed().as_secs_f64());
        let is_success = status == 200
            && body.starts_with(br#"{"jsonrpc":"2.0","id":1,"result""#)
            && !body.ends_with(br#""isError":true}}"#);
        ensure!(is_success, "a request failed with {status}: {}", String::from_utf8_lossy(&body));
    }
    Ok(times)
}
