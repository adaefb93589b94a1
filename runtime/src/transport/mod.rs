//! The ways that MCP messages reach the server.

#[cfg(feature = "http")]
pub mod http;
mod message;
pub mod stdio;

/// The longest MCP message, in bytes.
const LONGEST_MESSAGE: usize = 4 << 20;
/// The most JSON values in one. Parsed, each takes hundreds of bytes, however short it is on the wire.
const MOST_VALUES: usize = 100_000;
