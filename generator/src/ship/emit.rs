//! Writes a server's crate: the template's few files, and the runtime's source. No spec text enters any of them.

use std::path::Path;

use anyhow::{Result, bail};
use specbake_runtime::sources;
use specbake_template::{BLANK, BUNDLE_FILE, EMITTED, LOCK_FILE, manifest};

use super::name::Name;
use super::output;

/// Writes a crate that is built with its docs, into a folder that is new, empty or an earlier crate of ours.
pub fn with_docs(folder: &Path, name: &Name, bundle: &[u8], with_http: bool) -> Result<()> {
    if folder.read_dir().is_ok_and(|mut entries| entries.next().is_some()) && !folder.join(BUNDLE_FILE).exists() {
        bail!("{} holds other files, which the crate would overwrite; give a new or empty folder", folder.display());
    }
    let mut files = files(&name.flat(), EMITTED, with_http);
    files.push((BUNDLE_FILE.to_owned(), bundle.to_vec()));
    write(folder, &files)
}

/// Each file of the crate of a runtime, which has no docs until it is stamped.
pub fn blank(with_http: bool) -> Vec<(String, Vec<u8>)> {
    files("server", BLANK, with_http)
}

pub fn write(folder: &Path, files: &[(String, Vec<u8>)]) -> Result<()> {
    output::write_changed(folder, files.iter().map(|(path, bytes)| (path.as_str(), &**bytes)))
}

fn files(binary: &str, own: &[(&str, &str)], with_http: bool) -> Vec<(String, Vec<u8>)> {
    let manifest = manifest(binary, with_http);
    let shared = [("Cargo.toml", &*manifest), ("Cargo.lock", LOCK_FILE), (".gitignore", "/target/\n")];
    let mut files: Vec<_> = shared.iter().chain(own).map(|&(path, text)| (path.to_owned(), text.into())).collect();
    files.extend(sources::files().map(|(path, text)| (format!("runtime/{path}"), text.into())));
    files
}
