//! The platforms that a server can be built and packaged for.

use anyhow::{Result, bail};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Os {
    Linux,
    Mac,
    Windows,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Target {
    pub triple: &'static str,
    pub os: Os,
    pub is_arm: bool,
}

/// Of those for one system and processor, the first is the default.
const TRIPLES: [&str; 11] = [
    "x86_64-unknown-linux-gnu",
    "aarch64-unknown-linux-gnu",
    "x86_64-unknown-linux-musl",
    "aarch64-unknown-linux-musl",
    "x86_64-apple-darwin",
    "aarch64-apple-darwin",
    "x86_64-pc-windows-gnullvm",
    "x86_64-pc-windows-gnu",
    "x86_64-pc-windows-msvc",
    "aarch64-pc-windows-gnullvm",
    "aarch64-pc-windows-msvc",
];

impl Target {
    pub fn all() -> impl Iterator<Item = Self> {
        TRIPLES.into_iter().map(|triple| {
            let os = match triple {
                _ if triple.contains("linux") => Os::Linux,
                _ if triple.contains("darwin") => Os::Mac,
                _ => Os::Windows,
            };
            Self { triple, os, is_arm: triple.starts_with("aarch64") }
        })
    }

    pub fn parse(text: &str) -> Result<Self> {
        match Self::all().find(|target| target.triple == text) {
            Some(target) => Ok(target),
            None => bail!(
                "`{}` is not a target that specbake knows; choose from {}",
                text.escape_debug(),
                TRIPLES.join(", ")
            ),
        }
    }

    /// What this specbake was built for, if servers can be packaged for that.
    pub fn host() -> Option<Self> {
        Self::parse(env!("SPECBAKE_HOST")).ok()
    }

    /// Whether both are for one system and processor.
    pub fn is_same_platform(self, other: Self) -> bool {
        (self.os, self.is_arm) == (other.os, other.is_arm)
    }

    /// What an executable's name ends with.
    pub fn suffix(&self) -> &'static str {
        if self.os == Os::Windows { ".exe" } else { "" }
    }
}
