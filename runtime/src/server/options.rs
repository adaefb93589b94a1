//! The flags that a generated binary and `specbake serve` share.

use std::io;

use clap::{Args, value_parser};

use crate::server::Docs;
use crate::tools::ToolFormat;
use crate::view::resource::OutputFormat;

/// Names the bearer token that HTTP callers must send.
pub const TOKEN_VARIABLE: &str = "SPECBAKE_HTTP_TOKEN";

#[derive(Clone, Copy, Debug, Default, Args)]
#[command(next_help_heading = "Answers")]
pub struct Formats {
    /// The format of resources
    #[arg(long, value_name = "FORMAT", default_value = "json")]
    pub output_format: OutputFormat,
    /// The format of tool answers
    #[arg(long, value_name = "FORMAT", default_value = "text", global = true)]
    pub tool_format: ToolFormat,
}

#[derive(Debug, Default, Args)]
#[command(next_help_heading = "HTTP")]
pub struct HttpOptions {
    /// Also accept this Host header, as HOST or HOST:PORT (repeatable)
    #[arg(long, value_name = "HOST", requires = "http", hide = !cfg!(feature = "http"))]
    pub http_allow_host: Vec<String>,
    /// Also accept this Origin header, with its scheme and any port (repeatable)
    #[arg(long, value_name = "ORIGIN", requires = "http", hide = !cfg!(feature = "http"))]
    pub http_allow_origin: Vec<String>,
    /// Close a connection that is idle or stalled for this long
    #[arg(long, value_name = "SECONDS", default_value_t = 65, value_parser = value_parser!(u64).range(1..=86_400), hide = !cfg!(feature = "http"))]
    pub http_idle_timeout: u64,
    /// Answer 503 past this many open connections
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = value_parser!(u32).range(1..=1_000_000), hide = !cfg!(feature = "http"))]
    pub http_max_connections: u32,
}

#[derive(Debug, Default, Args)]
pub struct Serving {
    #[command(flatten)]
    pub formats: Formats,
    /// Serve Streamable HTTP at /mcp on PORT (loopback) or HOST:PORT; SPECBAKE_HTTP_TOKEN sets a bearer token
    #[arg(long, value_name = "ADDR", help_heading = "HTTP", hide = !cfg!(feature = "http"))]
    pub http: Option<String>,
    #[command(flatten)]
    pub http_options: HttpOptions,
}

impl Serving {
    /// Serves MCP until the client leaves or a signal says to stop.
    pub fn serve(&self, docs: Docs) -> io::Result<()> {
        match &self.http {
            None => super::stdio::serve(docs, self.formats),
            #[cfg(feature = "http")]
            Some(address) => super::http::serve(docs, self.formats, address, &self.http_options),
            #[cfg(not(feature = "http"))]
            Some(_) => Err(io::Error::other(
                "this server was built without HTTP; build it with `specbake generate --with-http`",
            )),
        }
    }
}
