//! An rmcp server with no tools, on tokio's stock stdio.

use rmcp::{ServerHandler, ServiceExt};

struct Empty;

impl ServerHandler for Empty {}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    Empty.serve(rmcp::transport::stdio()).await?.waiting().await?;
    Ok(())
}
