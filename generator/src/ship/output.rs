//! Writes files so that a failed or interrupted run leaves the earlier ones whole.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use tempfile::NamedTempFile;

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| *parent != "").unwrap_or(Path::new("."))
}

fn temporary_beside(path: &Path, is_executable: bool) -> io::Result<NamedTempFile> {
    fs::create_dir_all(folder_of(path))?;
    let mut builder = tempfile::Builder::new();
    builder.prefix(".specbake-");
    // These go through the umask, as those of any new file do.
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(if is_executable { 0o777 } else { 0o666 }));
    #[cfg(not(unix))]
    let _ = is_executable;
    builder.tempfile_in(folder_of(path))
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}; choose another place", path.display())
}

/// Fails now if `path` could not be written after a long build.
pub fn check_writable(path: &Path) -> Result<()> {
    if path.exists() && !path.is_file() {
        bail!("cannot write {}: it is not a regular file; give the path of the file to make", path.display());
    }
    temporary_beside(path, false).map(drop).with_context(|| cannot_write(path))
}

/// A file that is written, and waits to take its name.
pub struct Staged(NamedTempFile, PathBuf);

impl Staged {
    pub fn new(path: &Path, bytes: &[u8], is_executable: bool) -> Result<Self> {
        let write = || temporary_beside(path, is_executable).and_then(|mut file| file.write_all(bytes).map(|()| file));
        Ok(Self(write().with_context(|| cannot_write(path))?, path.to_owned()))
    }

    pub fn commit(self) -> Result<()> {
        self.0.persist(&self.1).map(drop).map_err(|error| error.error).with_context(|| cannot_write(&self.1))
    }
}

/// Writes files under `folder`. One that already has its content is left alone, so cargo does not rebuild it.
pub fn write_changed<'f>(folder: &Path, files: impl IntoIterator<Item = (&'f str, &'f [u8])>) -> Result<()> {
    let changed = files
        .into_iter()
        .map(|(name, bytes)| (folder.join(name), bytes))
        .filter(|(path, bytes)| fs::read(path).ok().as_deref() != Some(bytes));
    let staged: Vec<Staged> = changed.map(|(path, bytes)| Staged::new(&path, bytes, false)).collect::<Result<_>>()?;
    staged.into_iter().try_for_each(Staged::commit)
}
