//! Turns a bake into what is published: a binary, its packages, a crate or plain files.

pub mod emit;
pub mod export;
pub mod name;
pub mod output;
pub mod package;
pub mod runtimes;
pub mod stamp;
pub mod target;
pub mod version;
