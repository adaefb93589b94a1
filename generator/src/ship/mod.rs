//! Turns a bake into what is published: a binary, its packages, a crate or plain files.

pub mod build;
pub mod emit;
pub mod export;
pub mod output;
pub mod package;
