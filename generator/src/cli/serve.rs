//! `specbake serve`

use std::sync::Arc;

use anyhow::{Result, bail};
use clap::Args;
use specbake_runtime::server::Docs;
use specbake_runtime::server::Serving;

use super::settings::Input;
use super::summary::{bake_aloud, describe};
use crate::bake::load::Spec;
use crate::bake::selection::Readers;
use crate::diagnostic::Severity;
use crate::serve::{Served, watch};

#[derive(Args)]
pub(super) struct Arguments {
    /// Reload when the spec, an overlay or a guide changes
    #[arg(long)]
    watch: bool,
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    serving: Serving,
}

pub(super) fn run(Arguments { watch: is_watched, input, serving }: Arguments) -> Result<()> {
    let is_stdio = serving.http.is_none();
    // On stdio the only client is the spec's owner.
    let (mut options, _) = input.settle(if is_stdio { Readers::Owner } else { Readers::Public })?;
    if matches!(options.load.spec, Spec::Stdin) && (is_stdio || is_watched) {
        bail!("a spec on standard input can only be served with --http and without --watch; give its file");
    }
    options.normalize.missing_document = options.normalize.missing_document.max(Severity::Warning);
    let (baked, inputs) = bake_aloud(&options, false)?;
    let transport = if is_stdio { " on stdio" } else { "" };
    anstream::eprintln!("Serving {}{transport}: {}", options.load.spec, describe(&baked));
    let served = Arc::new(Served::new(options, baked.into_bundle(), inputs));
    if is_watched {
        watch(served.clone())?;
    }
    Ok(serving.serve(Docs::Live(served))?)
}
