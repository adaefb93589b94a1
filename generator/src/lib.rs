//! Bakes an OpenAPI spec into a dedicated MCP server.
//!
//! The modules are layers. Each imports only from those above it here; `docs/architecture.md` says what each is for.

pub mod diagnostic;

pub mod bake;

mod ship;

mod serve;

pub mod cli;
