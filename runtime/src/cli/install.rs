//! Tells from where a server lies how it was installed, and so how a client should start it.

use std::path::Path;

use crate::bundle::Identity;

/// The words that start this server. `npx` and `uvx` run it from a cache that gets pruned, so its own path will not do.
pub(super) fn command_line(identity: &Identity, executable: &Path) -> Vec<String> {
    let above = executable.ancestors().nth(2).unwrap_or(executable);
    let package = identity.on_npm.rsplit_once('@').map_or("", |(name, _)| name);
    let manifest = std::fs::read_to_string(above.join("package.json")).unwrap_or_default();
    let path = executable.to_string_lossy();
    let words: &[&str] = if package.is_empty() {
        &[&path]
    } else if manifest.contains(&format!("\"name\": \"{package}-")) {
        // On Windows `npx` is a batch file, which a client cannot start by itself.
        if cfg!(windows) { &["cmd", "/c", "npx", "-y", &identity.on_npm] } else { &["npx", "-y", &identity.on_npm] }
    } else if above.join("pyvenv.cfg").exists() || above.extension().is_some_and(|extension| extension == "data") {
        &["uvx", &identity.on_pypi]
    } else {
        &[&path]
    };
    words.iter().map(|&word| word.to_owned()).collect()
}
