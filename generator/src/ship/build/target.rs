//! The platforms that a server can be built and packaged for.

use anyhow::{Result, bail};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Os {
    Linux,
    Mac,
    Windows,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Target {
    pub triple: &'static str,
    pub os: Os,
    pub is_arm: bool,
}

const TRIPLES: [&str; 10] = [
    "x86_64-unknown-linux-gnu",
    "aarch64-unknown-linux-gnu",
    "x86_64-unknown-linux-musl",
    "aarch64-unknown-linux-musl",
    "x86_64-apple-darwin",
    "aarch64-apple-darwin",
    "x86_64-pc-windows-gnu",
    "x86_64-pc-windows-msvc",
    "aarch64-pc-windows-gnullvm",
    "aarch64-pc-windows-msvc",
];

impl Target {
    pub fn parse(text: &str) -> Result<Self> {
        let Some(triple) = TRIPLES.into_iter().find(|triple| *triple == text) else {
            bail!("`{}` is not a target that specbake knows; choose from {}", text.escape_debug(), TRIPLES.join(", "));
        };
        let os = [("linux", Os::Linux), ("darwin", Os::Mac)]
            .into_iter()
            .find(|(word, _)| triple.contains(word))
            .map_or(Os::Windows, |(_, os)| os);
        Ok(Self { triple, os, is_arm: triple.starts_with("aarch64") })
    }

    /// What an executable's name ends with.
    pub fn suffix(&self) -> &'static str {
        if self.os == Os::Windows { ".exe" } else { "" }
    }
}
