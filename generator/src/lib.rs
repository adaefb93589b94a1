//! Bakes an OpenAPI spec into a dedicated MCP server.
//!
//! [`bake`] takes a spec through `load`, `normalize`, `resolve` and `index` to an archive. From there
//! `emit`, `build` and `package` make a binary to ship, or `serve` answers from it at once.

pub mod bake;
mod build;
pub mod cli;
mod comments;
pub mod diagnostic;
mod emit;
mod export;
mod grammar;
mod index;
mod limits;
mod load;
mod markers;
mod normalize;
mod output;
mod package;
mod resolve;
mod selection;
mod serve;
mod tree;
