//! specbake as its users meet it: through its command line, and through MCP. One program, so that it links once.

#![allow(clippy::unwrap_used, reason = "a failed unwrap is a failed test")]

mod agreement;
mod answers;
mod audit;
mod cases;
mod controls;
mod curl;
mod diagnostics;
mod formats;
mod generate;
mod hosting;
mod json_answers;
mod layers;
mod manual;
mod overlays;
mod package;
mod privacy;
mod properties;
mod protocol;
mod random_marks;
mod references;
mod reload;
mod requests;
mod resources;
mod search;
mod support;
mod swagger;
mod variants;
