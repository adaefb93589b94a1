//! Wraps built servers for each way of installing one. The same input gives the same bytes.

mod binary;
mod container;
mod mcpb;
mod npm;
mod registry;
mod release;
mod version;
mod wheel;

use std::path::Path;

use anyhow::{Result, bail};
use clap::ValueEnum;
use sha2::{Digest, Sha256};
use specbake_runtime::cli::Launch;

pub use self::binary::Binary;
use self::container::Member;
pub use self::release::{Release, split_scope};
pub use self::version::Version;
use super::build::{Os, Target};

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
        if let Some(other) = targets[..at].iter().find(|other| (other.os, other.is_arm) == (target.os, target.is_arm)) {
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
    let mut packages = Vec::new();
    for &format in Format::value_variants().iter().filter(|format| formats.contains(format)) {
        let wrap = [npm::platform_package, wheel::wheel, mcpb::bundle, archive][format as usize];
        let mut made: Vec<_> = binaries.iter().map(|binary| wrap(release, binary, &readme)).collect::<Result<_>>()?;
        if format == Format::Npm {
            made.push(npm::launcher(release, &binaries, &readme)?);
        }
        packages.extend(made.into_iter().map(|(file, bytes)| Package { file, bytes, format: Some(format) }));
    }
    let sums: String = packages.iter().map(|package| format!("{}  {}\n", package.sha256(), package.file)).collect();
    packages.push(Package { file: "SHA256SUMS".into(), bytes: sums.into(), format: None });
    packages.extend(registry::entry(release, &packages).map(|entry| Package {
        file: "server.json".into(),
        bytes: format!("{entry:#}\n").into(),
        format: None,
    }));
    Ok(packages)
}

fn archive(release: &Release, binary: &Binary, readme: &str) -> Result<(String, Vec<u8>)> {
    let stem = format!("{}-{}-{}", release.name, release.version.semver(), binary.target.triple);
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
            .filter(|package| formats.contains(&package.format) && package.file != "server.json")
            .map(path)
            .collect::<Vec<_>>()
    };
    let tag = if release.version.is_prerelease() { " --tag next" } else { "" };
    let mut commands: Vec<String> =
        of(&[Some(Format::Npm)]).iter().map(|file| format!("npm publish --access public{tag} {file}")).collect();
    let (wheels, downloads) = (of(&[Some(Format::Wheel)]), of(&[Some(Format::Mcpb), Some(Format::Archive), None]));
    commands.extend((!wheels.is_empty()).then(|| format!("uv publish {}", wheels.join(" "))));
    commands.extend(
        (downloads.len() > 1)
            .then(|| format!("gh release upload v{} {}", release.version.semver(), downloads.join(" "))),
    );
    commands.extend(
        packages
            .iter()
            .find(|package| package.file == "server.json")
            .map(|entry| format!("mcp-publisher publish {}", path(entry))),
    );
    commands
}
