//! `specbake package`

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::{Args, ValueEnum};

use super::settings::{Input, Product};
use super::summary::{bake_aloud, describe};
use crate::bake::selection::Readers;
use crate::ship::name::Name;
use crate::ship::output::check_writable;
use crate::ship::package::{self, Binary, Details, Format, Release};
use crate::ship::runtimes::{self, Flavour};
use crate::ship::target::Target;
use crate::ship::version::Version;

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
    /// The release's git tag, for the addresses of its downloads [default: the repository's tag for the version]
    #[arg(long)]
    tag: Option<String>,
    /// Package this specbake itself from the --prebuilt files, with these notices, in place of a docs server
    #[arg(long, hide = true, requires = "prebuilt", value_name = "NOTICES")]
    itself: Option<PathBuf>,
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    product: Product,
}

pub(super) fn run(arguments: Arguments) -> Result<()> {
    let mut binaries: Vec<Binary> = arguments.prebuilt.iter().map(|text| prebuilt(text)).collect::<Result<_>>()?;
    let default_folder = || PathBuf::from("dist");
    if let Some(notices) = arguments.itself {
        let release = Release::of_specbake(arguments.repository, std::fs::read_to_string(notices)?)?;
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
    let name = product.name.as_deref().map(Name::parse).transpose()?;
    let mut targets: Vec<Target> = product.target.iter().map(|triple| Target::parse(triple)).collect::<Result<_>>()?;
    targets.retain(|target| binaries.iter().all(|binary| binary.target != *target));

    let (baked, _) = bake_aloud(&options, false)?;
    anstream::eprintln!("Baked {}", describe(&baked));
    let name = name.unwrap_or_else(|| Name::from_title(baked.archive.info().title));
    let version = Version::choose(product.version.as_deref(), baked.archive.info().version)?;
    let details = Details {
        repository: arguments.repository.or(file.repository),
        mcp_name: arguments.mcp_name.or(file.mcp_name),
        tag: arguments.tag.or(file.tag),
        license_text,
    };
    let release = Release::of_docs(&baked.archive, name, version, details)?;
    check_writable(&folder.join("server.json"))?;

    let bundle = baked.bundle_bytes(release.name.identity(release.version.semver()));
    for binary in &binaries {
        binary
            .check_holds(&bundle)
            .with_context(|| format!("cannot package the prebuilt server for {}", binary.target.triple))?;
    }
    package::check_distinct(binaries.iter().map(|binary| &binary.target).chain(&targets))?;
    let mut targets: Vec<Option<Target>> = targets.into_iter().map(Some).collect();
    if targets.is_empty() && binaries.is_empty() {
        targets = default_targets(product.with_http);
    }
    let flavours: Vec<_> = targets.iter().map(|&target| Flavour { target, with_http: product.with_http }).collect();
    for (target, server) in targets.into_iter().zip(runtimes::servers(&flavours, &bundle)?) {
        let target = target.or_else(Target::host).context("packages cannot be made for this machine; give --target")?;
        binaries.push(Binary::new(target, server)?);
    }
    write(&release, &binaries, &formats, &folder)?;
    match &release.mcp_name {
        Some(name) => anstream::eprintln!("Its name in the MCP registry is {name}; --mcp-name sets another."),
        None => anstream::eprintln!(
            "It has no name in the MCP registry, so no server.json. Give --mcp-name or --repository."
        ),
    }
    Ok(())
}

/// Every platform that needs no compiler, or else this machine.
fn default_targets(with_http: bool) -> Vec<Option<Target>> {
    let carried = runtimes::carried_targets(with_http);
    let names: Vec<&str> = carried.iter().map(|target| target.triple).collect();
    if carried.is_empty() {
        anstream::eprintln!("With no --target, the packages run on this machine's platform only.");
        return vec![None];
    }
    anstream::eprintln!("Packaging for {}", names.join(", "));
    carried.into_iter().map(Some).collect()
}

fn prebuilt(text: &str) -> Result<Binary> {
    let (triple, path) = text.split_once('=').with_context(|| format!("--prebuilt takes TRIPLE=FILE, not `{text}`"))?;
    let bytes = std::fs::read(path).with_context(|| format!("cannot read {path}"))?;
    Binary::new(Target::parse(triple)?, bytes).with_context(|| format!("cannot package {path}"))
}

fn write(release: &Release, binaries: &[Binary], formats: &[Format], folder: &std::path::Path) -> Result<()> {
    let formats = if formats.is_empty() { Format::value_variants() } else { formats };
    let packages = package::packages(release, binaries, formats)?;
    package::write(release, &packages, folder)?;
    for package in &packages {
        writeln!(std::io::stdout(), "{}", folder.join(&package.file).display())?;
    }
    anstream::eprintln!("\nNothing was published. To publish, run in this order:");
    for command in &package::publish_commands(release, &packages, folder) {
        anstream::eprintln!("  {command}");
    }
    Ok(())
}
