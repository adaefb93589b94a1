//! `specbake generate`

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::Args;
use specbake_runtime::bundle::Identity;
use specbake_runtime::cli::{Client, Launch};

use super::settings::{Input, Product};
use super::summary::{bake_aloud, describe, megabytes};
use crate::bake::load;
use crate::bake::selection::Readers;
use crate::ship::build::{self, Target, Toolchain};
use crate::ship::emit::{Name, Server};
use crate::ship::output::{Staged, check_writable};

#[derive(Args)]
pub(super) struct Arguments {
    /// Where to write the server [default: ./NAME]
    #[arg(short, long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Write a crate that builds with plain `cargo build`, and stop
    #[arg(long, value_name = "DIR", conflicts_with_all = ["out", "target"])]
    emit_crate: Option<PathBuf>,
    /// Name every document that was read
    #[arg(long)]
    list_documents: bool,
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    product: Product,
}

pub(super) fn run(arguments: Arguments) -> Result<()> {
    let (options, mut file) = arguments.input.settle(Readers::Public)?;
    let product = arguments.product.settle(&mut file);
    // The name in specbake.toml may carry an npm scope for `package`.
    let name = product.name.as_deref().map(crate::ship::package::split_scope).transpose()?.map(|(_, name)| name);
    let targets: Vec<Target> = product.target.iter().map(|triple| Target::parse(triple)).collect::<Result<_>>()?;
    let (baked, inputs) = bake_aloud(&options, arguments.list_documents)?;
    anstream::eprintln!("Baked {}", describe(&baked));
    let info = baked.archive.info();
    let name = name.unwrap_or_else(|| Name::from_title(info.title));
    let version = product.version.as_deref().unwrap_or(info.version);
    let bundle = baked.bundle_bytes(Identity { name: name.to_string(), version: version.to_owned() });
    let server = Server { name: &name, bundle: &bundle, with_http: product.with_http };
    if let Some(folder) = &arguments.emit_crate {
        server.emit(folder)?;
        anstream::eprintln!("Wrote the crate. Build it there with `cargo build --release`.");
        return Ok(writeln!(std::io::stdout(), "{}", folder.display())?);
    }

    let outputs = outputs(arguments.out, &name, &targets);
    for (_, path) in &outputs {
        if inputs.iter().any(|input| matches!(input, load::Input::File(read) if is_same_file(read, path))) {
            bail!("{} is part of the spec, and the server would replace it; choose another --out", path.display());
        }
        check_writable(path)?;
    }
    let toolchain = Toolchain::find(&targets)?;
    for (target, path) in &outputs {
        let bytes = build::binary(&server, &toolchain, *target)?;
        Staged::new(path, &bytes, true)?.commit()?;
        anstream::eprintln!("Wrote {} ({})", path.display(), megabytes(bytes.len()));
        writeln!(std::io::stdout(), "{}", path.display())?;
    }
    if let Some((_, path)) =
        outputs.iter().find(|(target, _)| target.is_none_or(|target| target.triple == toolchain.host))
    {
        let command = std::path::absolute(path)?.display().to_string();
        let register = Client::ClaudeCode.snippet(&Launch { name: name.as_str(), command: &command, arguments: &[] });
        let run =
            Launch::shell_word(&Path::new(".").join(path.strip_prefix(".").unwrap_or(path)).display().to_string());
        anstream::eprintln!(
            "\nTry it:           {run} groups\nFor Claude Code:  {register}\nFor the others:   {run} config claude-desktop|cursor|vscode|codex"
        );
    }
    Ok(())
}

fn is_same_file(one: &Path, other: &Path) -> bool {
    one.canonicalize().is_ok_and(|one| other.canonicalize().is_ok_and(|other| one == other))
}

/// Where each target's server goes. With several targets, each file's name ends in its triple.
fn outputs<'t>(out: Option<PathBuf>, name: &Name, targets: &'t [Target]) -> Vec<(Option<&'t Target>, PathBuf)> {
    let named = |ending: &str| {
        let mut path = out.clone().unwrap_or_else(|| Path::new(".").join(name.as_str())).into_os_string();
        path.push(ending);
        PathBuf::from(path)
    };
    match targets {
        [] => vec![(None, out.clone().unwrap_or_else(|| named(std::env::consts::EXE_SUFFIX)))],
        [only] => vec![(Some(only), out.clone().unwrap_or_else(|| named(only.suffix())))],
        many => {
            many.iter().map(|target| (Some(target), named(&format!("-{}{}", target.triple, target.suffix())))).collect()
        }
    }
}
