//! Wraps built servers for each way of installing one. The same input gives the same bytes.

mod binary;
mod container;
mod folder;
mod mcpb;
mod npm;
mod registry;
mod release;
mod tags;
mod wheel;

use std::path::Path;

use anyhow::{Result, bail};
use clap::ValueEnum;
use rayon::prelude::*;
use sha2::{Digest, Sha256};
use specbake_runtime::cli::Launch;

pub use self::binary::Binary;
use self::container::Member;
pub use self::folder::write;
pub use self::release::{Details, Release};
use self::tags::Tags;
use super::target::{Os, Target};

const SUMS: &str = "SHA256SUMS";
/// The release's entry in the MCP registry.
const ENTRY: &str = "server.json";

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Format {
    /// A launcher and one package per platform, for `npx`
    Npm,
    /// One wheel per platform, for `uvx` and `pip`
    Wheel,
    /// One bundle per platform, for Claude Desktop
    Mcpb,
    /// One .tar.gz or .zip per platform
    Archive,
}

pub struct Package {
    pub file: String,
    pub bytes: Vec<u8>,
    /// None for the checksums and the registry's entry.
    format: Option<Format>,
}

impl Package {
    fn sha256(&self) -> String {
        Sha256::digest(&self.bytes).iter().map(|byte| format!("{byte:02x}")).collect()
    }
}

/// Two builds for one system and processor would get one package's name.
pub fn check_distinct<'t>(targets: impl Iterator<Item = &'t Target>) -> Result<()> {
    let targets: Vec<_> = targets.collect();
    for (at, target) in targets.iter().enumerate() {
        if let Some(other) = targets[..at].iter().find(|other| other.is_same_platform(**target)) {
            bail!("{} and {} are for the same system and processor; keep one of them", other.triple, target.triple);
        }
    }
    Ok(())
}

/// Every file of a release, in the order in which to publish them.
pub fn packages(release: &Release, binaries: &[Binary], formats: &[Format]) -> Result<Vec<Package>> {
    check_distinct(binaries.iter().map(|binary| &binary.target))?;
    let mut binaries: Vec<&Binary> = binaries.iter().collect();
    binaries.sort_by_key(|binary| binary.target.triple);
    let readme = release.readme(formats);
    let mut jobs: Vec<(Format, Option<&Binary>)> = Vec::new();
    for &format in Format::value_variants().iter().filter(|format| formats.contains(format)) {
        jobs.extend(binaries.iter().map(|&binary| (format, Some(binary))));
        if format == Format::Npm {
            jobs.push((format, None));
        }
    }
    let wrap = |&(format, binary): &(Format, Option<&Binary>)| {
        let (file, bytes) = match (format, binary) {
            (_, None) => npm::launcher(release, &binaries, &readme),
            (Format::Npm, Some(binary)) => npm::platform_package(release, binary, &readme),
            (Format::Wheel, Some(binary)) => wheel::wheel(release, binary, &readme),
            (Format::Mcpb, Some(binary)) => mcpb::bundle(release, binary, &readme),
            (Format::Archive, Some(binary)) => archive(release, binary, &readme),
        }?;
        Ok(Package { file, bytes, format: Some(format) })
    };
    let mut packages: Vec<Package> = jobs.par_iter().map(wrap).collect::<Result<_>>()?;
    let sums: String = packages.iter().map(|package| format!("{}  {}\n", package.sha256(), package.file)).collect();
    if let Some(entry) = registry::entry(release, &packages) {
        packages.push(Package { file: ENTRY.into(), bytes: format!("{entry:#}\n").into(), format: None });
    }
    packages.push(Package { file: SUMS.into(), bytes: sums.into(), format: None });
    Ok(packages)
}

fn archive(release: &Release, binary: &Binary, readme: &str) -> Result<(String, Vec<u8>)> {
    let stem = format!("{}-{}-{}", release.name.flat(), release.version.semver(), binary.target.triple);
    let mut members = release.documents(&stem, readme);
    members.push(Member::executable(format!("{stem}/{}", release.executable(binary)), &binary.bytes));
    Ok(if binary.target.os == Os::Windows {
        (stem + ".zip", container::zip(&members)?)
    } else {
        (stem + ".tar.gz", container::tar_gz(&members)?)
    })
}

/// The platform packages come before their launcher, and the registry's entry after all that it points at.
pub fn publish_commands(release: &Release, packages: &[Package], folder: &Path) -> Vec<String> {
    // npm reads `dist/x.tgz` as a GitHub repository, and `./dist/x.tgz` as a file.
    let path =
        |package: &Package| Launch::shell_word(&Path::new(".").join(folder).join(&package.file).display().to_string());
    let of = |formats: &[Option<Format>]| {
        packages
            .iter()
            .filter(|package| formats.contains(&package.format) && package.file != ENTRY)
            .map(path)
            .collect::<Vec<_>>()
    };
    let tag = release.tags.npm.as_ref().map(|tag| format!(" --tag {tag}")).unwrap_or_default();
    let mut commands: Vec<String> =
        of(&[Some(Format::Npm)]).iter().map(|file| format!("npm publish --access public{tag} {file}")).collect();
    let (wheels, downloads) = (of(&[Some(Format::Wheel)]), of(&[Some(Format::Mcpb), Some(Format::Archive), None]));
    commands.extend((!wheels.is_empty()).then(|| format!("uv publish {}", wheels.join(" "))));
    commands.extend(
        (downloads.len() > 1)
            .then(|| format!("gh release upload {} {}", Launch::shell_word(&release.tags.git), downloads.join(" "))),
    );
    commands.extend(
        packages
            .iter()
            .find(|package| package.file == ENTRY)
            .map(|entry| format!("mcp-publisher publish {}", path(entry))),
    );
    commands
}
