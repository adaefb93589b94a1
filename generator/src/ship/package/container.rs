//! Tarballs and zip files that hold no times, owners or anything else of this machine.

use std::borrow::Cow;
use std::io::{Cursor, Write};

use anyhow::Result;
use flate2::Compression;
use flate2::write::GzEncoder;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, System, ZipWriter};

pub(super) struct Member<'b> {
    pub path: String,
    pub bytes: Cow<'b, [u8]>,
    mode: u32,
}

impl<'b> Member<'b> {
    pub fn file(path: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        Self { path: path.into(), bytes: Cow::Owned(bytes.into()), mode: 0o644 }
    }

    pub fn executable(path: impl Into<String>, bytes: &'b [u8]) -> Self {
        Self { path: path.into(), bytes: bytes.into(), mode: 0o755 }
    }
}

pub(super) fn tar_gz(members: &[Member<'_>]) -> Result<Vec<u8>> {
    /// 1985-10-26, the time that npm gives every file. Some tools take zero for a missing time.
    const FIXED_TIME: u64 = 499_162_500;
    let mut tar = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::default()));
    for member in members {
        let mut header = tar::Header::new_gnu();
        header.set_size(member.bytes.len() as u64);
        header.set_mode(member.mode);
        header.set_mtime(FIXED_TIME);
        header.set_uid(0);
        header.set_gid(0);
        tar.append_data(&mut header, &member.path, &*member.bytes)?;
    }
    Ok(tar.into_inner()?.finish()?)
}

pub(super) fn zip(members: &[Member<'_>]) -> Result<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    // Only an entry that says it is from Unix gets its run bit back.
    let options = SimpleFileOptions::default()
        .compression_method(CompressionMethod::Deflated)
        .last_modified_time(DateTime::default())
        .system(System::Unix);
    for member in members {
        zip.start_file(&member.path, options.unix_permissions(member.mode))?;
        zip.write_all(&member.bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}
