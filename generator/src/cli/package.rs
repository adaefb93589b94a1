//! `specbake package`

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::{Args, ValueEnum};
use specbake_runtime::bundle::Identity;

use super::settings::{Input, Product};
use super::summary::{bake_aloud, describe};
use crate::bake::selection::Readers;
use crate::ship::build::{self, Target, Toolchain};
use crate::ship::emit::{Name, Server};
use crate::ship::output::{Staged, check_writable};
use crate::ship::package::{self, Binary, Format, Release, Version};

#[derive(Args)]
pub(super) struct Arguments {
    /// What to make, separated by commas [default: all]
    #[arg(long, value_delimiter = ',')]
    format: Vec<Format>,
    /// Where to write the packages [default: dist]
    #[arg(long, value_name = "DIR")]
    out_dir: Option<PathBuf>,
    /// Package a server that `generate` built elsewhere from the same spec and flags (repeatable)
    #[arg(long, value_name = "TRIPLE=FILE")]
    prebuilt: Vec<String>,
    /// Put this licence text in each package [default: a notice made from the spec's `info.license`]
    #[arg(long, value_name = "FILE")]
    license_file: Option<PathBuf>,
    /// The name in the MCP registry, such as io.github.acme/docs [default: from --repository or the API's host]
    #[arg(long, value_name = "NAME")]
    mcp_name: Option<String>,
    /// The URL of the source repository, for the packages' metadata
    #[arg(long, value_name = "URL")]
    repository: Option<String>,
    /// Package this specbake itself from the --prebuilt files, in place of a docs server
    #[arg(long, hide = true, requires = "prebuilt")]
    itself: bool,
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    product: Product,
}

pub(super) fn run(arguments: Arguments) -> Result<()> {
    let mut binaries: Vec<Binary> = arguments.prebuilt.iter().map(|text| prebuilt(text)).collect::<Result<_>>()?;
    let default_folder = || PathBuf::from("dist");
    if arguments.itself {
        let release = Release::of_specbake(arguments.repository)?;
        return write(&release, &binaries, &arguments.format, &arguments.out_dir.unwrap_or_else(default_folder));
    }
    let (options, mut file) = arguments.input.settle(Readers::Public)?;
    let product = arguments.product.settle(&mut file);
    let formats = if arguments.format.is_empty() { file.formats()? } else { arguments.format };
    let folder = arguments.out_dir.or(file.out_dir.map(|path| file.folder.join(path))).unwrap_or_else(default_folder);
    let license_file = arguments.license_file.or(file.license_file.map(|path| file.folder.join(path)));
    let license_text = license_file
        .map(|path| std::fs::read(&path).with_context(|| format!("cannot read {}", path.display())))
        .transpose()?;
    let scoped = product.name.as_deref().map(package::split_scope).transpose()?;
    let mut targets: Vec<Target> = product.target.iter().map(|triple| Target::parse(triple)).collect::<Result<_>>()?;
    targets.retain(|target| binaries.iter().all(|binary| binary.target != *target));

    let (baked, _) = bake_aloud(&options, false)?;
    anstream::eprintln!("Baked {}", describe(&baked));
    let (scope, name) = scoped.unwrap_or_else(|| (None, Name::from_title(baked.archive.info().title)));
    let version = Version::choose(product.version.as_deref(), baked.archive.info().version)?;
    let mut release = Release::of_docs(
        &baked.archive,
        scope,
        name,
        version,
        arguments.repository.or(file.repository),
        arguments.mcp_name.or(file.mcp_name),
    )?;
    release.license_text = license_text.or(release.license_text);
    check_writable(&folder.join("server.json"))?;

    let bundle =
        baked.bundle_bytes(Identity { name: release.name.to_string(), version: release.version.semver().to_owned() });
    for binary in &binaries {
        binary
            .check_holds(&bundle)
            .with_context(|| format!("cannot package the prebuilt server for {}", binary.target.triple))?;
    }
    if !targets.is_empty() || binaries.is_empty() {
        let toolchain = Toolchain::find(&targets)?;
        let server = Server { name: &release.name, bundle: &bundle, with_http: product.with_http };
        if targets.is_empty() {
            anstream::eprintln!("With no --target, the packages run on {} only.", toolchain.host);
            binaries.push(Binary::new(Target::parse(&toolchain.host)?, build::binary(&server, &toolchain, None)?)?);
        }
        package::check_distinct(binaries.iter().map(|binary| &binary.target).chain(&targets))?;
        for target in targets {
            let bytes = build::binary(&server, &toolchain, Some(&target))?;
            binaries.push(Binary::new(target, bytes)?);
        }
    }
    write(&release, &binaries, &formats, &folder)
}

fn prebuilt(text: &str) -> Result<Binary> {
    let (triple, path) = text.split_once('=').with_context(|| format!("--prebuilt takes TRIPLE=FILE, not `{text}`"))?;
    let bytes = std::fs::read(path).with_context(|| format!("cannot read {path}"))?;
    Binary::new(Target::parse(triple)?, bytes).with_context(|| format!("cannot package {path}"))
}

fn write(release: &Release, binaries: &[Binary], formats: &[Format], folder: &std::path::Path) -> Result<()> {
    let formats = if formats.is_empty() { Format::value_variants() } else { formats };
    let packages = package::packages(release, binaries, formats)?;
    let staged: Vec<Staged> = packages
        .iter()
        .map(|package| Staged::new(&folder.join(&package.file), &package.bytes, false))
        .collect::<Result<_>>()?;
    staged.into_iter().try_for_each(Staged::commit)?;
    packages.iter().try_for_each(|package| writeln!(std::io::stdout(), "{}", folder.join(&package.file).display()))?;
    anstream::eprintln!("\nNothing was published. To publish, run in this order:");
    for command in &package::publish_commands(release, &packages, folder) {
        anstream::eprintln!("  {command}");
    }
    Ok(())
}
