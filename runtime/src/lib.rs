//! The formats and the docs server inside every binary that specbake generates.
//!
//! The modules are layers. Each imports only from those above it here; `docs/architecture.md` says what each is for.

pub mod store;

pub mod model;

pub mod bundle;

pub mod prose;

mod tree;

pub mod api;

pub mod search;

mod request;

mod check;

mod call;

pub mod view;

pub mod tools;

pub mod server;

pub mod cli;

#[cfg(feature = "bake")]
pub mod sources;
