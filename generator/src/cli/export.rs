//! `specbake export`

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::settings::Input;
use super::summary::{bake_aloud, describe};
use crate::bake::selection::Readers;
use crate::ship::export;

#[derive(Args)]
pub(super) struct Arguments {
    /// Where to write the files: a new or empty folder, or an earlier export
    #[arg(long, value_name = "DIR")]
    out_dir: PathBuf,
    #[command(flatten)]
    input: Input,
}

pub(super) fn run(Arguments { out_dir, input }: Arguments) -> Result<()> {
    let (baked, _) = bake_aloud(&input.settle(Readers::Public)?.0, false)?;
    anstream::eprintln!("Baked {}", describe(&baked));
    export::write(&export::files(&baked.archive), &out_dir)?;
    Ok(writeln!(std::io::stdout(), "{}", out_dir.display())?)
}
