//! A server process on loopback, and keep-alive HTTP/1.1 connections to it.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result};

pub struct Server {
    pub child: Child,
    /// As `127.0.0.1:PORT`.
    pub address: String,
}

impl Server {
    /// Starts it on a free port of loopback.
    pub fn start(command: &mut Command) -> Result<Self> {
        let mut child = command.args(["--http", "0"]).stdin(Stdio::null()).stderr(Stdio::piped()).spawn()?;
        let mut lines = BufReader::new(child.stderr.take().context("stderr is missing")?).lines().map_while(Result::ok);
        let address =
            lines.find_map(|line| Some(line.strip_prefix("Listening on http://")?.strip_suffix("/mcp")?.to_owned()));
        std::thread::spawn(move || lines.count());
        Ok(Self { child, address: address.context("the server did not listen")? })
    }

    pub fn connect(&self) -> Result<Connection> {
        let stream = TcpStream::connect(&self.address)?;
        stream.set_nodelay(true)?;
        stream.set_read_timeout(Some(Duration::from_secs(30)))?;
        Ok(Connection { stream: BufReader::with_capacity(1 << 14, stream), host: self.address.clone() })
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

pub struct Connection {
    pub stream: BufReader<TcpStream>,
    pub host: String,
}

impl Connection {
    /// The bytes of a POST to `/mcp`. Each of `headers` ends in CRLF.
    pub fn post_bytes(&self, headers: &str, body: &str) -> String {
        let fixed = "content-type: application/json\r\naccept: application/json, text/event-stream\r\nmcp-protocol-version: 2025-06-18";
        format!(
            "POST /mcp HTTP/1.1\r\nhost: {}\r\n{fixed}\r\n{headers}content-length: {}\r\n\r\n{body}",
            self.host,
            body.len()
        )
    }

    /// Sends `bytes`, and returns the reply's status and body.
    pub fn exchange(&mut self, bytes: &str) -> Result<(u16, Vec<u8>)> {
        self.stream.get_mut().write_all(bytes.as_bytes())?;
        let mut line = String::new();
        self.stream.read_line(&mut line)?;
        let status = line.split(' ').nth(1).context("the connection was closed")?.parse()?;
        let mut length = 0;
        while line.len() > 2 {
            line.clear();
            self.stream.read_line(&mut line)?;
            length = line.strip_prefix("content-length:").map_or(Ok(length), |value| value.trim().parse())?;
        }
        let mut body = vec![0; length];
        self.stream.read_exact(&mut body)?;
        Ok((status, body))
    }
}
