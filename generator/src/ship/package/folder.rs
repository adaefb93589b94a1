//! Moves a release into its folder, where an SDK's own build may have put files too.
//!
//! Invariants: a file that specbake did not write is never replaced or removed, and at no moment does the folder hold
//! packages of two runs.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use flate2::read::GzDecoder;

use super::release::{DESCRIPTION_END, OWN_LICENSE};
use super::{ENTRY, Package, Release, SUMS};
use crate::ship::output::Staged;

pub fn write(release: &Release, packages: &[Package], folder: &Path) -> Result<()> {
    let earlier = earlier_files(release, folder);
    for path in packages.iter().map(|package| folder.join(&package.file)) {
        if path.exists() && !earlier.contains(&path) {
            bail!(
                "{} is not from specbake, and would be replaced; move it, or choose another --out-dir",
                path.display()
            );
        }
    }
    let stage = |package: &Package| Staged::new(&folder.join(&package.file), &package.bytes, false);
    let staged: Vec<Staged> = packages.iter().map(stage).collect::<Result<_>>()?;
    // The sums go first and come last, so a folder that has them has a whole release.
    for path in earlier {
        fs::remove_file(&path).with_context(|| format!("cannot remove {}, of an earlier run", path.display()))?;
    }
    staged.into_iter().try_for_each(Staged::commit)
}

/// What an earlier run wrote for a server of this name, the sums first.
fn earlier_files(release: &Release, folder: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    let sums = fs::read_to_string(folder.join(SUMS)).unwrap_or_default();
    let mut listed = sums.lines().map(|line| folder.join(line.split_once("  ").map_or("", |(_, name)| name)));
    if !sums.is_empty() && listed.all(|path| !path.exists() || is_our_package(&path)) {
        files.push(folder.join(SUMS));
    }
    if fs::read_to_string(folder.join(ENTRY)).is_ok_and(|entry| entry.contains(DESCRIPTION_END)) {
        files.push(folder.join(ENTRY));
    }
    for entry in folder.read_dir().into_iter().flatten().flatten() {
        if is_named_for(release, &entry.file_name().to_string_lossy()) && is_our_package(&entry.path()) {
            files.push(entry.path());
        }
    }
    files
}

/// Whether a file's name is the server's, then perhaps an npm platform, then a version.
fn is_named_for(release: &Release, file: &str) -> bool {
    let (file, name) = (file.replace('_', "-"), release.name.flat().replace('_', "-"));
    let Some(rest) = file.strip_prefix(&name).and_then(|rest| rest.strip_prefix('-')) else { return false };
    let version = match rest.splitn(3, '-').collect::<Vec<_>>()[..] {
        ["linux" | "darwin" | "win32", _, version] => version,
        _ => rest,
    };
    version.split_once('.').is_some_and(|(major, _)| major.parse::<u32>().is_ok())
}

/// Each package of ours holds specbake's licence, under a name that no other would give it.
fn is_our_package(path: &Path) -> bool {
    let Ok(file) = File::open(path) else { return false };
    if path.extension().is_some_and(|extension| extension == "gz" || extension == "tgz") {
        let mut tar = tar::Archive::new(GzDecoder::new(file));
        let mut members = tar.entries().into_iter().flatten().map_while(Result::ok);
        members.any(|member| member.path().is_ok_and(|path| path.ends_with(OWN_LICENSE)))
    } else {
        let Ok(mut zip) = zip::ZipArchive::new(file) else { return false };
        let name_at = |at| zip.by_index_raw(at).ok()?.enclosed_name();
        (0..MOST_MEMBERS).map_while(name_at).any(|name| name.ends_with(OWN_LICENSE))
    }
}

/// None of our packages has more.
const MOST_MEMBERS: usize = 32;
