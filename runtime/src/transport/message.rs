//! Parses one JSON-RPC message from a client.

use rmcp::ErrorData;
use rmcp::model::{ClientJsonRpcMessage, ClientRequest, RequestId, ServerJsonRpcMessage};
use serde::Deserialize;

/// Just enough of a message to route it, or to answer it when the rest is wrong.
#[derive(Deserialize)]
struct Envelope<'m> {
    id: Option<RequestId>,
    #[serde(borrow)]
    method: Option<std::borrow::Cow<'m, str>>,
}

/// The message, or else the error to send back, if it is one that expects a reply.
pub(super) fn parse(bytes: &[u8]) -> Result<ClientJsonRpcMessage, Option<Box<ServerJsonRpcMessage>>> {
    let refuse = |error, id| Some(Box::new(ServerJsonRpcMessage::error(error, id)));
    let envelope: Envelope<'_> = serde_json::from_slice(bytes).map_err(|error| {
        let message = format!("This is not a JSON-RPC message: {error}");
        refuse(
            if error.is_data() {
                ErrorData::invalid_request(message, None)
            } else {
                ErrorData::parse_error(message, None)
            },
            None,
        )
    })?;
    // rmcp finds a request's type by trying each in turn, which takes longer than most answers do.
    let known = match (envelope.method.as_deref(), &envelope.id) {
        (Some("tools/call"), Some(_)) => serde_json::from_slice(bytes).map(ClientRequest::CallToolRequest),
        (Some("resources/read"), Some(_)) => serde_json::from_slice(bytes).map(ClientRequest::ReadResourceRequest),
        (Some("completion/complete"), Some(_)) => serde_json::from_slice(bytes).map(ClientRequest::CompleteRequest),
        (Some(_), None) => return serde_json::from_slice(bytes).map_err(|_| None),
        _ => {
            let invalid =
                |_| refuse(ErrorData::invalid_request("This is not a JSON-RPC 2.0 request.", None), envelope.id);
            return serde_json::from_slice(bytes).map_err(invalid);
        }
    };
    match (known, envelope.id) {
        (Ok(request), Some(id)) => Ok(ClientJsonRpcMessage::request(request, id)),
        (result, id) => {
            Err(result.err().and_then(|error| refuse(ErrorData::invalid_params(error.to_string(), None), id)))
        }
    }
}
