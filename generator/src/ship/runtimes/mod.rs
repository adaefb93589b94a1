//! Finds the blank server for a platform: one that this specbake carries, or else one that cargo compiles once.

mod compile;
mod progress;
mod toolchain;

use std::io::Read;

use anyhow::{Context, Result};
use flate2::read::GzDecoder;

use self::compile::Cache;
use self::toolchain::Toolchain;
use super::stamp;
use super::target::Target;

/// The runtimes of a released specbake, each gzipped under its [`Flavour::name`].
const CARRIED: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/runtimes.rs"));

/// Which runtime is wanted.
#[derive(Clone, Copy)]
pub struct Flavour {
    /// With none, it is for this machine, and need run nowhere else.
    pub target: Option<Target>,
    pub with_http: bool,
}

impl Flavour {
    fn name(self) -> String {
        format!("{}{}", self.target.map_or("host", |target| target.triple), if self.with_http { "-http" } else { "" })
    }

    fn carried(self) -> Option<&'static [u8]> {
        let name = Self { target: Some(self.target.or_else(Target::host)?), ..self }.name();
        CARRIED.iter().find(|(carried, _)| *carried == name).map(|&(_, bytes)| bytes)
    }
}

/// The platforms that need no compiler, one for each system and processor.
pub fn carried_targets(with_http: bool) -> Vec<Target> {
    let mut targets: Vec<Target> = Vec::new();
    for target in Target::all() {
        let is_carried = Flavour { target: Some(target), with_http }.carried().is_some();
        if is_carried && !targets.iter().any(|known| known.is_same_platform(target)) {
            targets.push(target);
        }
    }
    targets
}

/// The runtime of each of `flavours`. Whatever tools are missing are named before any long build starts.
pub fn find(flavours: &[Flavour]) -> Result<Vec<Vec<u8>>> {
    let mut runtimes = Vec::new();
    for flavour in flavours {
        runtimes.push(match flavour.carried() {
            Some(packed) => Some(unpack(packed)?),
            None => Cache::new()?.read(*flavour)?,
        });
    }
    let missing: Vec<Flavour> =
        flavours.iter().zip(&runtimes).filter(|(_, found)| found.is_none()).map(|(one, _)| *one).collect();
    if !missing.is_empty() {
        let names: Vec<String> = missing.iter().map(|flavour| flavour.to_string()).collect();
        anstream::eprintln!(
            "This specbake carries no runtime for {}, so cargo compiles that once.",
            names.join(" or ")
        );
        let toolchain = Toolchain::find(&missing.iter().filter_map(|flavour| flavour.target).collect::<Vec<_>>())?;
        for (flavour, runtime) in flavours.iter().zip(&mut runtimes) {
            if runtime.is_none() {
                *runtime = Some(Cache::new()?.compile(*flavour, &toolchain)?);
            }
        }
    }
    Ok(runtimes.into_iter().flatten().collect())
}

/// A server for each of `flavours`, with `bundle` in it.
pub fn servers(flavours: &[Flavour], bundle: &[u8]) -> Result<Vec<Vec<u8>>> {
    let stamped = |(flavour, runtime): (&Flavour, Vec<u8>)| {
        stamp::stamp(runtime, bundle).with_context(|| format!("cannot use the runtime for {flavour}"))
    };
    flavours.iter().zip(find(flavours)?).map(stamped).collect()
}

fn unpack(packed: &[u8]) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    GzDecoder::new(packed).read_to_end(&mut bytes).context("this specbake is damaged; install it again")?;
    Ok(bytes)
}

impl std::fmt::Display for Flavour {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.target.map_or("this machine", |target| target.triple))?;
        f.write_str(if self.with_http { " with HTTP" } else { "" })
    }
}
