//! Compiles a runtime with cargo, once, and keeps it in the cache.

use std::env;
use std::fs::{self, File, TryLockError};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use sha2::{Digest, Sha256};

use super::toolchain::Toolchain;
use super::{Flavour, progress};
use crate::ship::emit;
use crate::ship::output::Staged;

/// The folder of this specbake in the platform's cache.
pub(super) struct Cache(PathBuf);

impl Cache {
    pub fn new() -> Result<Self> {
        let chosen = env::var_os("SPECBAKE_CACHE_DIR").filter(|folder| !folder.is_empty()).map(PathBuf::from);
        let base = chosen
            .or_else(|| Some(dirs::cache_dir()?.join("specbake")))
            .context("there is no cache folder to build in; set SPECBAKE_CACHE_DIR")?;
        Ok(Self(std::path::absolute(base)?.join(env!("CARGO_PKG_VERSION"))))
    }

    /// The name holds a hash of all that decides the runtime's bytes, but for the compiler.
    fn path_of(&self, flavour: Flavour) -> PathBuf {
        let mut hash = Sha256::new();
        for (_, bytes) in emit::blank(flavour.with_http) {
            hash.update(bytes);
        }
        hash.update(rust_flags().join(" "));
        let hash: String = hash.finalize()[..6].iter().map(|byte| format!("{byte:02x}")).collect();
        self.0.join("runtimes").join(format!("{}-{hash}", flavour.name()))
    }

    pub fn read(&self, flavour: Flavour) -> Result<Option<Vec<u8>>> {
        match fs::read(self.path_of(flavour)) {
            Ok(bytes) => Ok(Some(bytes)),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            Err(error) => Err(error).with_context(|| self.unusable()),
        }
    }

    fn unusable(&self) -> String {
        format!("cannot use the cache folder {}; set SPECBAKE_CACHE_DIR to another", self.0.display())
    }

    pub fn compile(&self, flavour: Flavour, toolchain: &Toolchain) -> Result<Vec<u8>> {
        // Cargo's own lock ends with the build. Ours lasts until the output is kept, so two runs cannot swap runtimes.
        let _lock = lock(&self.0).with_context(|| self.unusable())?;
        if let Some(runtime) = self.read(flavour)? {
            return Ok(runtime);
        }
        let (folder, target_dir) = (self.0.join("crate"), self.0.join("target"));
        let files = emit::blank(flavour.with_http);
        remove_others(&folder, &files);
        emit::write(&folder, &files)?;
        if !target_dir.exists() {
            // The registry's folder has to exist before its name can be hidden.
            toolchain.fetch(&folder);
        }
        let mut cargo = toolchain.cargo(flavour.target);
        cargo.args(["--release", "--locked", "--message-format=json-render-diagnostics", "--color=never"]);
        hide_build_paths(cargo.arg("--target-dir").arg(target_dir).current_dir(&folder), &self.0);
        let executable = progress::run(cargo, &format!("Compiling the runtime for {flavour}"))?;
        let runtime = fs::read(&executable)
            .with_context(|| format!("cannot read {}, which cargo built", executable.display()))?;
        Staged::new(&self.path_of(flavour), &runtime, false)?.commit()?;
        Ok(runtime)
    }
}

/// Another build of this version may have left files, which would count in the runtime's format hash.
fn remove_others(folder: &Path, files: &[(String, Vec<u8>)]) {
    for entry in walkdir::WalkDir::new(folder).into_iter().flatten() {
        if entry.file_type().is_file() && !files.iter().any(|(path, _)| folder.join(path) == entry.path()) {
            _ = fs::remove_file(entry.path());
        }
    }
}

fn rust_flags() -> Vec<String> {
    match env::var("CARGO_ENCODED_RUSTFLAGS") {
        Ok(encoded) => encoded.split('\x1f').filter(|flag| !flag.is_empty()).map(str::to_owned).collect(),
        Err(_) => env::var("RUSTFLAGS").unwrap_or_default().split_whitespace().map(str::to_owned).collect(),
    }
}

fn lock(cache: &Path) -> std::io::Result<File> {
    fs::create_dir_all(cache)?;
    let file = File::create(cache.join("lock"))?;
    match file.try_lock() {
        Ok(()) => {}
        Err(TryLockError::WouldBlock) => {
            anstream::eprintln!("Waiting for another specbake to finish its build");
            file.lock()?;
        }
        Err(TryLockError::Error(error)) => return Err(error),
    }
    Ok(file)
}

/// Panic messages name source files. Rewriting their folders keeps this machine's paths out, and the bytes the same anywhere.
fn hide_build_paths(cargo: &mut Command, cache: &Path) {
    let mut flags = rust_flags();
    let home = dirs::home_dir();
    let cargo_home = env::var_os("CARGO_HOME").map(PathBuf::from).or_else(|| Some(home.as_ref()?.join(".cargo")));
    // The folder of a registry's sources is named after its host, which may be a private mirror's.
    let registries = cargo_home
        .iter()
        .flat_map(|home| fs::read_dir(home.join("registry/src")))
        .flatten()
        .flatten()
        .map(|entry| entry.path());
    let mut folders: Vec<(PathBuf, &str)> = cargo_home.iter().map(|home| (home.clone(), "/cargo")).collect();
    folders.extend(registries.map(|folder| (folder, "/registry")));
    folders.push((cache.to_owned(), "/specbake"));
    flags.extend(folders.iter().map(|(folder, shown)| format!("--remap-path-prefix={}={shown}", folder.display())));
    cargo.env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"));
}
