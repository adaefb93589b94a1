//! Writes files so that a failed or interrupted run leaves the earlier ones whole.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
#[cfg(target_os = "linux")]
use rustix::fs::{AtFlags, CWD, OFlags};
use tempfile::NamedTempFile;

#[cfg(target_os = "linux")]
const OPEN_FILES: &str = "/proc/self/fd";

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| *parent != "").unwrap_or(Path::new("."))
}

fn builder<'b>() -> tempfile::Builder<'b, 'b> {
    let mut builder = tempfile::Builder::new();
    builder.prefix(".specbake-");
    builder
}

/// A new file that is to take another's name.
enum Temporary {
    /// It has no name yet, so nothing is left of it however the run ends.
    #[cfg(target_os = "linux")]
    Unnamed(fs::File),
    Named(NamedTempFile),
}

impl Temporary {
    fn beside(path: &Path, is_executable: bool) -> io::Result<Self> {
        fs::create_dir_all(folder_of(path))?;
        // These go through the umask, as those of any new file do.
        #[cfg_attr(not(unix), expect(unused_variables))]
        let mode = if is_executable { 0o777 } else { 0o666 };
        // Some file systems have no unnamed files, and naming one takes `/proc`.
        #[cfg(target_os = "linux")]
        if Path::new(OPEN_FILES).is_dir()
            && let Ok(file) =
                rustix::fs::open(folder_of(path), OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC, mode.into())
        {
            return Ok(Self::Unnamed(file.into()));
        }
        #[cfg_attr(not(unix), expect(unused_mut))]
        let mut builder = builder();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(mode));
        builder.tempfile_in(folder_of(path)).map(Self::Named)
    }

    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        match self {
            #[cfg(target_os = "linux")]
            Self::Unnamed(file) => file.write_all(bytes),
            Self::Named(file) => file.write_all(bytes),
        }
    }

    fn persist(self, path: &Path) -> io::Result<()> {
        match self {
            #[cfg(target_os = "linux")]
            Self::Unnamed(file) => {
                let own = format!("{OPEN_FILES}/{}", std::os::fd::AsRawFd::as_raw_fd(&file));
                let link = |name: &Path| Ok(rustix::fs::linkat(CWD, &own, CWD, name, AtFlags::SYMLINK_FOLLOW)?);
                if fs::symlink_metadata(path).is_err() {
                    return link(path);
                }
                // A link cannot replace a file, but a rename can.
                Ok(builder().make_in(folder_of(path), link)?.persist(path)?)
            }
            Self::Named(file) => Ok(file.persist(path).map(drop)?),
        }
    }
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}; choose another place", path.display())
}

/// Fails now if `path` could not be written after a long build.
pub fn check_writable(path: &Path) -> Result<()> {
    if path.exists() && !path.is_file() {
        bail!("cannot write {}: it is not a regular file; give the path of the file to make", path.display());
    }
    Temporary::beside(path, false).map(drop).with_context(|| cannot_write(path))
}

/// A file that is written, and waits to take its name.
pub struct Staged(Temporary, PathBuf);

impl Staged {
    pub fn new(path: &Path, bytes: &[u8], is_executable: bool) -> Result<Self> {
        let write = || Temporary::beside(path, is_executable).and_then(|mut file| file.write_all(bytes).map(|()| file));
        Ok(Self(write().with_context(|| cannot_write(path))?, path.to_owned()))
    }

    pub fn commit(self) -> Result<()> {
        self.0.persist(&self.1).with_context(|| cannot_write(&self.1))
    }
}

/// Writes files under `folder`. One that already has its content is left alone, so cargo does not rebuild it.
pub fn write_changed<'f>(folder: &Path, files: impl IntoIterator<Item = (&'f str, &'f [u8])>) -> Result<()> {
    for (name, bytes) in files {
        let path = folder.join(name);
        // Each is moved in at once, since an export may have more files than a process can hold open.
        if fs::read(&path).ok().as_deref() != Some(bytes) {
            Staged::new(&path, bytes, false)?.commit()?;
        }
    }
    Ok(())
}
