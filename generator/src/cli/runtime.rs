//! `specbake runtime`, with which `scripts/release` makes the runtimes that a released specbake carries.

use std::io::Write;

use anyhow::Result;
use clap::Args;

use crate::ship::runtimes::{self, Flavour};
use crate::ship::target::Target;

#[derive(Args)]
pub(super) struct Arguments {
    target: String,
    #[arg(long)]
    with_http: bool,
}

pub(super) fn run(Arguments { target, with_http }: Arguments) -> Result<()> {
    let runtime = runtimes::find(&[Flavour { target: Some(Target::parse(&target)?), with_http }])?.concat();
    Ok(std::io::stdout().write_all(&runtime)?)
}
