//! Answers one HTTP request, within bounds that all callers share.
//!
//! Calls run on threads of their own, so no call can hold up `/health`, a signal or another connection's bytes. Memory
//! is bounded at each step: large messages and calls wait for a turn, and large replies need room until they are read.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use http_body_util::combinators::BoxBody;
use http_body_util::{BodyExt, Full};
use hyper::body::{Body, Bytes, Incoming};
use hyper::header::{AUTHORIZATION, CONNECTION, HeaderValue, RETRY_AFTER, WWW_AUTHENTICATE};
use hyper::{Request, Response, StatusCode};
use rmcp::transport::StreamableHttpService;
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use subtle::ConstantTimeEq;
use tokio::runtime::Handle;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::timeout;

use crate::server::mcp::Handler;
use crate::server::{LONGEST_MESSAGE, message};

/// A message or a reply of up to this many bytes needs no turn and no room, so large ones cannot crowd it out.
pub(super) const SMALL: usize = 32 << 10;
/// How many larger messages may be in memory at once.
const LARGE_MESSAGES: usize = 2;
/// How many calls may be under way at once, for each thread that answers.
const CALLS_PER_THREAD: usize = 4;
/// How many bytes of large replies may wait for their readers.
const REPLY_ROOM: usize = 64 << 20;

pub(super) type Mcp = StreamableHttpService<Handler, NeverSessionManager>;
type Reply = Response<BoxBody<Bytes, Infallible>>;

pub(super) struct Endpoint {
    mcp: Mcp,
    token: Option<String>,
    pub idle: Duration,
    answering: Handle,
    large_messages: Arc<Semaphore>,
    calls: Arc<Semaphore>,
    reply_room: Arc<Semaphore>,
}

struct Message {
    bytes: Vec<u8>,
    _turn: Option<OwnedSemaphorePermit>,
}

/// The bytes of a large reply, which give their room back once they have been written.
struct Held {
    bytes: Bytes,
    _room: OwnedSemaphorePermit,
}

impl AsRef<[u8]> for Held {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

impl Endpoint {
    pub fn new(mcp: Mcp, token: Option<String>, idle: Duration, answering: Handle) -> Self {
        Self {
            mcp,
            token,
            idle,
            large_messages: Arc::new(Semaphore::new(LARGE_MESSAGES)),
            calls: Arc::new(Semaphore::new(CALLS_PER_THREAD * answering.metrics().num_workers())),
            reply_room: Arc::new(Semaphore::new(REPLY_ROOM)),
            answering,
        }
    }

    pub async fn respond(self: Arc<Self>, request: Request<Incoming>) -> Reply {
        match request.uri().path() {
            "/health" => return Response::new(Full::from("ok\n").boxed()),
            "/mcp" | "/mcp/" => {}
            _ => return refusal(StatusCode::NOT_FOUND, "MCP is served at /mcp."),
        }
        if !self.is_authorized(&request) {
            let mut reply = refusal(StatusCode::UNAUTHORIZED, "Send the header `Authorization: Bearer TOKEN`.");
            reply.headers_mut().insert(WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
            return reply;
        }
        let (head, body) = request.into_parts();
        let message = match timeout(self.idle, self.read(body)).await {
            Ok(Ok(message)) => message,
            Ok(Err(refusal)) => return *refusal,
            Err(_) => return refusal(StatusCode::REQUEST_TIMEOUT, "The body took too long to arrive."),
        };
        // The turn moves into the task, so that a caller who hangs up cannot leave work piling up.
        let turn = self.calls.clone().acquire_owned().await;
        let endpoint = self.clone();
        let call = self.answering.spawn(async move {
            let reply = endpoint.answer(Request::from_parts(head, message)).await;
            drop(turn);
            reply
        });
        call.await.unwrap_or_else(|_| refusal(StatusCode::INTERNAL_SERVER_ERROR, "This call hit a fault."))
    }

    fn is_authorized(&self, request: &Request<Incoming>) -> bool {
        let Some(token) = &self.token else { return true };
        let header = request.headers().get(AUTHORIZATION).and_then(|value| value.to_str().ok());
        let Some((scheme, given)) = header.and_then(|header| header.split_once(' ')) else { return false };
        scheme.eq_ignore_ascii_case("bearer") && given.trim().as_bytes().ct_eq(token.as_bytes()).into()
    }

    async fn read(&self, mut body: Incoming) -> Result<Message, Box<Reply>> {
        let too_large = || Box::new(refusal(StatusCode::PAYLOAD_TOO_LARGE, "A message may be at most 4 MiB."));
        if body.size_hint().lower() > LONGEST_MESSAGE as u64 {
            return Err(too_large());
        }
        let (mut bytes, mut turn) = (Vec::new(), None);
        while let Some(frame) = body.frame().await {
            let frame = frame.map_err(|_| refusal(StatusCode::BAD_REQUEST, "The body could not be read."))?;
            let more = frame.into_data().unwrap_or_default();
            if bytes.len() + more.len() > LONGEST_MESSAGE {
                return Err(too_large());
            }
            if bytes.len() + more.len() > SMALL && turn.is_none() {
                turn = self.large_messages.clone().acquire_owned().await.ok();
            }
            bytes.extend_from_slice(&more);
        }
        Ok(Message { bytes, _turn: turn })
    }

    async fn answer(&self, request: Request<Message>) -> Reply {
        let (head, Message { bytes, _turn }) = request.into_parts();
        if let Some(problem) = message::oversize(&bytes) {
            return refusal(StatusCode::PAYLOAD_TOO_LARGE, &problem);
        }
        let reply = self.mcp.handle(Request::from_parts(head, Full::new(Bytes::from(bytes)))).await;
        let length = reply.body().size_hint().lower() as usize;
        if length <= SMALL {
            return reply;
        }
        let Ok(room) = self.reply_room.clone().try_acquire_many_owned(length.min(REPLY_ROOM) as u32) else {
            let mut busy = refusal(StatusCode::SERVICE_UNAVAILABLE, "Too many large replies wait to be read.");
            busy.headers_mut().insert(RETRY_AFTER, HeaderValue::from_static("1"));
            return busy;
        };
        let (head, body) = reply.into_parts();
        let Ok(body) = body.collect().await;
        Response::from_parts(head, Full::new(Bytes::from_owner(Held { bytes: body.to_bytes(), _room: room })).boxed())
    }
}

fn refusal(status: StatusCode, text: &str) -> Reply {
    let mut reply = Response::new(Full::from(format!("{text}\n")).boxed());
    *reply.status_mut() = status;
    reply.headers_mut().insert(CONNECTION, HeaderValue::from_static("close"));
    reply
}
