//! `specbake generate`

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::Args;
use specbake_runtime::cli::{Client, Launch};

use super::settings::{Input, Product};
use super::summary::{bake_aloud, describe, megabytes};
use crate::bake::load;
use crate::bake::selection::Readers;
use crate::ship::emit;
use crate::ship::name::Name;
use crate::ship::output::{Staged, check_writable};
use crate::ship::runtimes::{self, Flavour};
use crate::ship::target::Target;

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
    let name = product.name.as_deref().map(Name::parse).transpose()?;
    let targets: Vec<Target> = product.target.iter().map(|triple| Target::parse(triple)).collect::<Result<_>>()?;
    let (baked, inputs) = bake_aloud(&options, arguments.list_documents)?;
    anstream::eprintln!("Baked {}", describe(&baked));
    let info = baked.archive.info();
    let name = name.unwrap_or_else(|| Name::from_title(info.title));
    let version = product.version.as_deref().unwrap_or(info.version);
    let bundle = baked.bundle_bytes(name.identity(version));
    if let Some(folder) = &arguments.emit_crate {
        emit::with_docs(folder, &name, &bundle, product.with_http)?;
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
    let flavours: Vec<_> =
        outputs.iter().map(|&(target, _)| Flavour { target, with_http: product.with_http }).collect();
    for ((_, path), bytes) in outputs.iter().zip(runtimes::servers(&flavours, &bundle)?) {
        Staged::new(path, &bytes, true)?.commit()?;
        anstream::eprintln!("Wrote {} ({})", path.display(), megabytes(bytes.len()));
        writeln!(std::io::stdout(), "{}", path.display())?;
    }
    if let Some((_, path)) = outputs.iter().find(|(target, _)| {
        target.is_none_or(|target| Target::host().is_some_and(|host| host.is_same_platform(target)))
    }) {
        let command = std::path::absolute(path)?.display().to_string();
        let register = Client::ClaudeCode.snippet(&Launch { name: &name.flat(), command: &command, arguments: &[] });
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
fn outputs(out: Option<PathBuf>, name: &Name, targets: &[Target]) -> Vec<(Option<Target>, PathBuf)> {
    let named = |ending: &str| {
        let mut path = out.clone().unwrap_or_else(|| Path::new(".").join(name.flat())).into_os_string();
        path.push(ending);
        PathBuf::from(path)
    };
    match targets {
        [] => vec![(None, out.clone().unwrap_or_else(|| named(std::env::consts::EXE_SUFFIX)))],
        [only] => vec![(Some(*only), out.clone().unwrap_or_else(|| named(only.suffix())))],
        many => many
            .iter()
            .map(|target| (Some(*target), named(&format!("-{}{}", target.triple, target.suffix()))))
            .collect(),
    }
}
