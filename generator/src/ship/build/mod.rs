//! Runs cargo on an emitted crate, in a cache where all but the last link is already done.

mod progress;
mod target;
mod toolchain;

use std::env;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use sha2::{Digest, Sha256};

pub use self::target::{Os, Target};
pub use self::toolchain::Toolchain;
use super::emit::Server;

/// In the cache every server has this name, so that its files are replaced and do not pile up.
const BINARY: &str = "server";

/// The platform's cache folder, with one folder in it for each version of the runtime.
fn cache_folder() -> Result<PathBuf> {
    let mut hash = Sha256::new();
    let runtime = specbake_runtime::sources::files().map(|(_, text)| text);
    for text in runtime.chain([specbake_template::LOCK_FILE]) {
        hash.update(text);
    }
    let hash: String = hash.finalize()[..6].iter().map(|byte| format!("{byte:02x}")).collect();
    let chosen = env::var_os("SPECBAKE_CACHE_DIR").filter(|folder| !folder.is_empty()).map(PathBuf::from);
    let base = chosen
        .or_else(|| Some(dirs::cache_dir()?.join("specbake")))
        .context("there is no cache folder to build in; set SPECBAKE_CACHE_DIR")?;
    Ok(std::path::absolute(base)?.join(format!("{}-{hash}", env!("CARGO_PKG_VERSION"))))
}

/// Builds the server, for the host if there is no `target`, and returns its bytes.
pub fn binary(server: &Server<'_>, toolchain: &Toolchain, target: Option<&Target>) -> Result<Vec<u8>> {
    let cache = cache_folder()?;
    // Cargo's own lock ends with the build. Ours lasts until the output is read, so two runs cannot swap binaries.
    let _lock = lock(&cache).with_context(|| {
        format!("cannot use the cache folder {}; set SPECBAKE_CACHE_DIR to another", cache.display())
    })?;
    let folder = cache.join("crate");
    server.write(&folder, BINARY)?;
    // Cargo goes by modification times, which a coarse clock can leave equal from one spec to the next.
    let main = File::options().append(true).open(folder.join("src/main.rs"))?;
    main.set_modified(std::time::SystemTime::now())?;
    drop(main);

    if !cache.join("target").exists() {
        // The registry's folder has to exist before its name can be hidden.
        toolchain.fetch(&folder);
    }
    let mut cargo = toolchain.cargo(target);
    cargo
        .args(["--release", "--locked", "--message-format=json-render-diagnostics", "--color=never", "--target-dir"])
        .arg(cache.join("target"));
    hide_build_paths(cargo.current_dir(&folder), &cache);
    let label = format!(
        "Building {}{}",
        server.name,
        target.map(|target| format!(" for {}", target.triple)).unwrap_or_default()
    );
    let executable = progress::run(cargo, &label)?;
    fs::read(&executable).with_context(|| format!("cannot read {}, which cargo built", executable.display()))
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
    let mut flags: Vec<String> = match env::var("CARGO_ENCODED_RUSTFLAGS") {
        Ok(encoded) => encoded.split('\x1f').filter(|flag| !flag.is_empty()).map(str::to_owned).collect(),
        Err(_) => env::var("RUSTFLAGS").unwrap_or_default().split_whitespace().map(str::to_owned).collect(),
    };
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
