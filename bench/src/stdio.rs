//! A server process, spoken to on its standard input and output.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

pub struct Server {
    pub child: Child,
    pub input: Box<dyn Write + Send>,
    output: BufReader<Box<dyn Read + Send>>,
    next_id: u64,
    pub spawned_at: Instant,
    /// When the last line arrived, before it was parsed.
    pub answered_at: Instant,
    pub last_round_trip: Duration,
}

impl Server {
    /// Starts it on pipes, with no handshake.
    pub fn spawn(command: &mut Command) -> Result<Self> {
        let spawned_at = Instant::now();
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .with_context(|| format!("cannot start {command:?}"))?;
        let (input, output) = child.stdin.take().zip(child.stdout.take()).context("the pipes are missing")?;
        Ok(Self::new(child, Box::new(input), Box::new(output), spawned_at))
    }

    /// Starts it on pipes and shakes hands.
    pub fn start(command: &mut Command) -> Result<Self> {
        Self::spawn(command.stderr(Stdio::null()))?.initialized()
    }

    /// The same on Unix sockets, which is what a Node client hands over.
    #[cfg(unix)]
    pub fn start_on_sockets(mut command: Command) -> Result<Self> {
        use std::os::fd::OwnedFd;
        use std::os::unix::net::UnixStream;
        let ((input, stdin), (output, stdout)) = (UnixStream::pair()?, UnixStream::pair()?);
        let child = command.stdin(OwnedFd::from(stdin)).stdout(OwnedFd::from(stdout)).stderr(Stdio::null()).spawn()?;
        drop(command);
        Self::new(child, Box::new(input), Box::new(output), Instant::now()).initialized()
    }

    fn new(child: Child, input: Box<dyn Write + Send>, output: Box<dyn Read + Send>, spawned_at: Instant) -> Self {
        let output = BufReader::with_capacity(1 << 16, output);
        Self { child, input, output, next_id: 0, spawned_at, answered_at: spawned_at, last_round_trip: Duration::ZERO }
    }

    pub fn initialize(&mut self, revision: &str) -> Result<Value> {
        let reply = self.request("initialize", &json!({ "protocolVersion": revision, "capabilities": {}, "clientInfo": { "name": "bench", "version": "1" } }))?;
        self.send(r#"{"jsonrpc":"2.0","method":"notifications/initialized"}"#)?;
        Ok(reply)
    }

    fn initialized(mut self) -> Result<Self> {
        self.initialize("2025-06-18")?;
        Ok(self)
    }

    pub fn send(&mut self, line: &str) -> Result<()> {
        Ok(self.input.write_all([line, "\n"].concat().as_bytes())?)
    }

    pub fn receive(&mut self) -> Result<Value> {
        let mut line = Vec::with_capacity(8192);
        ensure!(self.output.read_until(b'\n', &mut line)? > 0, "the server closed its output");
        self.answered_at = Instant::now();
        Ok(serde_json::from_slice(&line)?)
    }

    /// Returns the whole JSON-RPC reply.
    pub fn request(&mut self, method: &str, params: &Value) -> Result<Value> {
        self.next_id += 1;
        let line = crate::request(self.next_id, method, params);
        let sent_at = Instant::now();
        self.send(&line)?;
        loop {
            let reply = self.receive()?;
            if reply["id"] == self.next_id {
                self.last_round_trip = self.answered_at - sent_at;
                return Ok(reply);
            }
        }
    }

    pub fn call(&mut self, tool: &str, arguments: &Value) -> Result<Value> {
        self.request("tools/call", &json!({ "name": tool, "arguments": arguments }))
    }

    /// Takes the server's input away. Dropping what is returned closes it.
    pub fn take_input(&mut self) -> Box<dyn Write + Send> {
        std::mem::replace(&mut self.input, Box::new(std::io::sink()))
    }

    pub fn close_output(&mut self) {
        self.output = BufReader::new(Box::new(std::io::empty()));
    }

    pub fn peak_mb(&self) -> Result<f64> {
        crate::memory_mb(self.child.id(), "VmHWM")
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
