//! MCP over standard input and output, one request at a time.
//!
//! An answer takes microseconds, so the next line is read only when the last is answered. That needs
//! no second thread and no poller, works alike on pipes, sockets and files, and keeps memory flat: a
//! client that sends faster than it reads is held up by the pipe. Only a reload runs beside others.

use std::collections::VecDeque;
use std::future::{Future, pending, ready};
use std::io::{self, BufRead, Read, Write};

use rmcp::model::{
    CacheScope, ClientJsonRpcMessage, ClientNotification, ClientRequest, JsonRpcMessage, RequestId,
    ServerJsonRpcMessage,
};
use rmcp::service::ServerInitializeError;
use rmcp::transport::Transport;
use rmcp::{ErrorData, RoleServer};
use serde_json::value::RawValue;
use tokio::task::JoinHandle;

use super::catalog::RELOAD;
use super::mcp::Handler;
use super::message::{self, Parsed};
use super::{Docs, Formats, LONGEST_MESSAGE};

/// With this many reloads unanswered, reading waits.
const MOST_RELOADS: usize = 32;

/// Serves until the client closes either pipe.
pub fn serve(docs: Docs, formats: Formats) -> io::Result<()> {
    let server = Handler { docs, formats, is_owners: true, cache_scope: CacheScope::Public };
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build()?;
    let result = runtime.block_on(async {
        match rmcp::serve_server(server, Stdio::default()).await {
            Ok(running) => running.waiting().await.map(drop).map_err(io::Error::other),
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(error) => Err(io::Error::other(error)),
        }
    });
    // A read that began during a reload may still be waiting for input.
    runtime.shutdown_background();
    result
}

enum Line {
    Read(Vec<u8>),
    TooLong,
    End,
}

fn read_line() -> Line {
    let mut input = io::stdin().lock();
    let mut line = Vec::new();
    match input.by_ref().take(LONGEST_MESSAGE as u64 + 1).read_until(b'\n', &mut line) {
        Ok(0) | Err(_) => Line::End,
        Ok(length) if length > LONGEST_MESSAGE && !line.ends_with(b"\n") => {
            input.skip_until(b'\n').map_or(Line::End, |_| Line::TooLong)
        }
        Ok(_) => Line::Read(line),
    }
}

#[derive(Default)]
struct Stdio {
    /// The request that must be answered before the next is read.
    awaited: Option<RequestId>,
    reloads: Vec<RequestId>,
    /// A read on another thread, which leaves this one free to answer a reload.
    reading: Option<JoinHandle<Line>>,
    batch: Option<Batch>,
    output: Vec<u8>,
    is_input_closed: bool,
    is_output_closed: bool,
}

/// An array of messages, as the 2025-03-26 revision allows. Its replies go out as one array, as they come.
struct Batch {
    waiting: VecDeque<Box<RawValue>>,
    has_replies: bool,
}

impl Stdio {
    fn write(&mut self, reply: &ServerJsonRpcMessage) {
        self.output.clear();
        if let Some(batch) = &mut self.batch {
            self.output.push(if std::mem::replace(&mut batch.has_replies, true) { b',' } else { b'[' });
        }
        let written = serde_json::to_writer(&mut self.output, reply).map_err(io::Error::from);
        self.output.extend(self.batch.is_none().then_some(b'\n'));
        self.is_output_closed |= written.and_then(|()| io::stdout().write_all(&self.output)).is_err();
    }

    /// The next message's bytes. Nothing means that the caller should look at the state again.
    async fn next_bytes(&mut self) -> Option<Vec<u8>> {
        if let Some(batch) = &mut self.batch {
            if let Some(raw) = batch.waiting.pop_front() {
                return Some(raw.get().as_bytes().to_vec());
            }
            self.is_output_closed |= batch.has_replies && io::stdout().write_all(b"]\n").is_err();
            self.batch = None;
            return None;
        }
        let line = if self.reloads.is_empty() && self.reading.is_none() {
            read_line()
        } else {
            let line = self.reading.get_or_insert_with(|| tokio::task::spawn_blocking(read_line)).await;
            self.reading = None;
            line.unwrap_or(Line::End)
        };
        match line {
            Line::Read(bytes) if bytes.trim_ascii().is_empty() => {}
            Line::Read(bytes) => {
                match bytes.trim_ascii().starts_with(b"[").then(|| serde_json::from_slice::<VecDeque<_>>(&bytes)) {
                    Some(Ok(waiting)) if !waiting.is_empty() => {
                        self.batch = Some(Batch { waiting, has_replies: false })
                    }
                    _ => return Some(bytes),
                }
            }
            Line::TooLong => {
                let error = ErrorData::invalid_request(
                    format!("A message may be at most {} MiB.", LONGEST_MESSAGE >> 20),
                    None,
                );
                self.write(&ServerJsonRpcMessage::error(error, None));
            }
            Line::End => self.is_input_closed = true,
        }
        None
    }

    fn expect_reply_to(&mut self, message: &ClientJsonRpcMessage) {
        match message {
            JsonRpcMessage::Request(request) => match &request.request {
                ClientRequest::CallToolRequest(call)
                    if call.params.name == RELOAD && self.batch.is_none() && !self.reloads.contains(&request.id) =>
                {
                    self.reloads.push(request.id.clone());
                }
                _ => self.awaited = Some(request.id.clone()),
            },
            JsonRpcMessage::Notification(notification) => {
                if let ClientNotification::CancelledNotification(cancelled) = &notification.notification {
                    // rmcp sends no reply to a cancelled request.
                    self.reloads.retain(|id| Some(id) != cancelled.params.request_id.as_ref());
                }
            }
            JsonRpcMessage::Response(_) | JsonRpcMessage::Error(_) => {}
        }
    }
}

impl Transport<RoleServer> for Stdio {
    type Error = io::Error;

    fn send(&mut self, reply: ServerJsonRpcMessage) -> impl Future<Output = io::Result<()>> + Send + 'static {
        let id = match &reply {
            JsonRpcMessage::Response(response) => Some(&response.id),
            JsonRpcMessage::Error(error) => error.id.as_ref(),
            _ => None,
        };
        self.awaited.take_if(|awaited| Some(&*awaited) == id);
        self.reloads.retain(|reload| Some(reload) != id);
        self.write(&reply);
        ready(Ok(()))
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        loop {
            let is_reloading = self.reloads.len() >= if self.is_input_closed { 1 } else { MOST_RELOADS };
            if self.is_output_closed || (self.is_input_closed && !is_reloading) {
                return None;
            }
            if self.awaited.is_some() || is_reloading {
                // `send` needs `&mut self` too, so rmcp drops this future for every reply and then asks again.
                return pending().await;
            }
            // Lets the tasks of a flood of cancellations run, instead of piling up.
            tokio::task::coop::consume_budget().await;
            let Some(bytes) = self.next_bytes().await else { continue };
            match message::parse(&bytes) {
                Parsed::Message(message) => {
                    self.expect_reply_to(&message);
                    return Some(message);
                }
                Parsed::Refused(refusal) => self.write(&refusal),
                Parsed::Ignored => {}
            }
        }
    }

    async fn close(&mut self) -> io::Result<()> {
        Ok(())
    }
}
