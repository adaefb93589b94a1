//! The archive format and the docs server inside every binary that specbake generates.
//!
//! Data flows one way: [`archive`] reads [`model`] records in place, [`search`] ranks them, [`view`]
//! turns them into answers, and [`mcp`] and [`cli`] hand those to a client or a shell.

pub mod archive;
pub mod cli;
pub mod mcp;
pub mod model;
pub mod pointer;
pub mod search;
#[cfg(feature = "bake")]
pub mod sources;
pub mod tools;
mod transport;
pub mod view;
