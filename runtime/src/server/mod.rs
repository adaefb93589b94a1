//! The MCP server, and the ways that messages reach it.

mod catalog;
#[cfg(feature = "http")]
mod http;
mod mcp;
mod message;
mod options;
mod stdio;

use std::sync::Arc;

pub use self::options::{Formats, HttpOptions, Serving, TOKEN_VARIABLE};
use crate::bundle::Bundle;

/// The longest MCP message, in bytes.
const LONGEST_MESSAGE: usize = 4 << 20;
/// The most JSON values in one. Parsed, each takes hundreds of bytes, however short it is on the wire.
const MOST_VALUES: usize = 100_000;

/// Docs that can change while they are served.
pub trait Live: Send + Sync {
    fn bundle(&self) -> Arc<Bundle>;

    /// Bakes the spec again and says how that went, in both formats. It blocks until it is done.
    fn reload(&self) -> (Result<String, String>, serde_json::Value);
}

#[derive(Clone)]
pub enum Docs {
    Baked(Arc<Bundle>),
    Live(Arc<dyn Live>),
}
