//! Parses one JSON-RPC message from a client.
//!
//! rmcp finds a message's type by trying each that MCP has in turn, which takes longer than most
//! answers do and links a parser for every one. Going by the method's name does neither.

use std::borrow::Cow;

use rmcp::ErrorData;
use rmcp::model::{ClientJsonRpcMessage, ClientNotification, ClientRequest, RequestId, ServerJsonRpcMessage};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::from_slice;

use super::MOST_VALUES;

/// Just enough of a message to route it, or to answer it when the rest is wrong.
#[derive(Deserialize)]
struct Envelope<'m> {
    id: Option<RequestId>,
    #[serde(borrow)]
    method: Option<Cow<'m, str>>,
    result: Option<IgnoredAny>,
    error: Option<IgnoredAny>,
}

pub(super) enum Parsed {
    Message(ClientJsonRpcMessage),
    Refused(ServerJsonRpcMessage),
    /// A notification that changes nothing here, or a reply, though we ask the client nothing.
    Ignored,
}

/// Why a message is refused before it is parsed, if it is.
pub(super) fn oversize(bytes: &[u8]) -> Option<String> {
    if bytes.len() <= MOST_VALUES {
        return None;
    }
    // Each value but the first follows one of these marks.
    let (mut values, mut is_in_string) = (1, false);
    let mut rest = bytes.iter();
    while let Some(byte) = rest.next() {
        match byte {
            b'\\' => _ = rest.next(),
            b'"' => is_in_string = !is_in_string,
            b',' | b'[' | b'{' if !is_in_string => values += 1,
            _ => {}
        }
    }
    (values > MOST_VALUES).then(|| format!("A message may hold at most {MOST_VALUES} JSON values."))
}

pub(super) fn parse(bytes: &[u8]) -> Parsed {
    let refused = |error, id| Parsed::Refused(ServerJsonRpcMessage::error(error, id));
    let envelope: Envelope<'_> = match from_slice(bytes) {
        Ok(envelope) => envelope,
        Err(error) if error.is_data() => {
            return refused(ErrorData::invalid_request(format!("This is not a JSON-RPC message: {error}"), None), None);
        }
        Err(error) => return refused(ErrorData::parse_error(format!("This is not JSON: {error}"), None), None),
    };
    if let Some(problem) = oversize(bytes) {
        return refused(ErrorData::invalid_request(problem, None), envelope.id);
    }
    match (envelope.method.as_deref(), envelope.id) {
        (Some(method), Some(id)) => match request(method, bytes) {
            Ok(request) => Parsed::Message(ClientJsonRpcMessage::request(request, id)),
            Err(error) => refused(ErrorData::invalid_params(error.to_string(), None), Some(id)),
        },
        (Some("notifications/cancelled"), None) => {
            let message = |cancelled| {
                Parsed::Message(ClientJsonRpcMessage::notification(ClientNotification::CancelledNotification(
                    cancelled,
                )))
            };
            from_slice(bytes).map_or(Parsed::Ignored, message)
        }
        (None, id) if envelope.result.is_none() && envelope.error.is_none() => {
            refused(ErrorData::invalid_request("A request needs a `method`.", None), id)
        }
        _ => Parsed::Ignored,
    }
}

fn request(method: &str, bytes: &[u8]) -> serde_json::Result<ClientRequest> {
    match method {
        "tools/call" => from_slice(bytes).map(ClientRequest::CallToolRequest),
        "resources/read" => from_slice(bytes).map(ClientRequest::ReadResourceRequest),
        "completion/complete" => from_slice(bytes).map(ClientRequest::CompleteRequest),
        "ping" => from_slice(bytes).map(ClientRequest::PingRequest),
        "initialize" => from_slice(bytes).map(ClientRequest::InitializeRequest),
        "server/discover" => from_slice(bytes).map(ClientRequest::DiscoverRequest),
        "tools/list" => from_slice(bytes).map(ClientRequest::ListToolsRequest),
        "prompts/list" => from_slice(bytes).map(ClientRequest::ListPromptsRequest),
        "resources/list" => from_slice(bytes).map(ClientRequest::ListResourcesRequest),
        "resources/templates/list" => from_slice(bytes).map(ClientRequest::ListResourceTemplatesRequest),
        // rmcp answers that there is no such method.
        _ => from_slice(bytes).map(ClientRequest::CustomRequest),
    }
}
