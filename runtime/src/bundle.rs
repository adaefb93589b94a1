//! All that one server holds: its name, its release, and an archive for each API.
//!
//! ```text
//! magic     "specbake"
//! format    a hash of the runtime's source, since no other runtime can read what follows
//! header    its own length, the server's identity, and each API's key and length
//! archives  back to back
//! ```
//!
//! Opening reads the header alone. An archive is opened when a call first needs it.

use std::sync::OnceLock;

use wincode::{SchemaRead, SchemaWrite};

use crate::model::Archive;
use crate::store::{Damaged, Wire};

const MAGIC: [u8; 8] = *b"specbake";
/// Differs between any two versions of the runtime.
pub const FORMAT: u64 = include!(concat!(env!("OUT_DIR"), "/format.rs"));

/// What a server calls itself.
#[derive(Clone, Debug, Default, PartialEq, Eq, SchemaRead, SchemaWrite)]
pub struct Identity {
    /// Lower-case letters, digits and hyphens.
    pub name: String,
    /// The release that it ships with, which need not be the spec's own version.
    pub version: String,
    /// As `NAME@VERSION`, if it is published there. Empty where the version has no form in a registry.
    pub on_npm: String,
    pub on_pypi: String,
}

/// A bundle's parts, with its archives still as bytes.
#[derive(Debug, PartialEq)]
pub struct Parts<'b> {
    pub identity: Identity,
    /// Each API's key and archive.
    pub apis: Vec<(&'b str, &'b [u8])>,
}

#[derive(SchemaRead, SchemaWrite)]
struct Header<'b> {
    identity: Identity,
    apis: Vec<(&'b str, u64)>,
}

impl<'b> Parts<'b> {
    /// Reads the bundle that `bytes` starts with.
    pub fn read(bytes: &'b [u8]) -> Result<Self, Damaged> {
        let rest =
            bytes.strip_prefix(&MAGIC).and_then(|rest| rest.strip_prefix(&FORMAT.to_le_bytes())).ok_or(Damaged)?;
        let (length, rest) = rest.split_first_chunk().ok_or(Damaged)?;
        let (header, mut archives) = rest.split_at_checked(u32::from_le_bytes(*length) as usize).ok_or(Damaged)?;
        let header: Header<'_> = wincode::config::deserialize(header, Wire::new()).map_err(|_| Damaged)?;
        let mut apis = Vec::with_capacity(header.apis.len());
        for (key, length) in header.apis {
            apis.push((key, archives.split_off(..length as usize).ok_or(Damaged)?));
        }
        Ok(Self { identity: header.identity, apis })
    }

    #[cfg(feature = "bake")]
    pub fn to_bytes(&self) -> Vec<u8> {
        let apis = self.apis.iter().map(|&(key, archive)| (key, archive.len() as u64)).collect();
        let header = Header { identity: self.identity.clone(), apis };
        let header = wincode::config::serialize(&header, Wire::new()).expect("a vector takes any record");
        let mut bytes = [&MAGIC[..], &FORMAT.to_le_bytes(), &(header.len() as u32).to_le_bytes(), &header].concat();
        for (_, archive) in &self.apis {
            bytes.extend_from_slice(archive);
        }
        bytes
    }
}

pub struct Bundle {
    pub identity: Identity,
    apis: Vec<Api>,
}

pub struct Api {
    pub key: String,
    /// Empty after a bake in memory.
    bytes: &'static [u8],
    archive: OnceLock<Box<Archive>>,
}

impl Api {
    pub fn archive(&self) -> &Archive {
        self.archive.get_or_init(|| Box::new(Archive::open(self.bytes).expect("a bundle holds whole archives")))
    }
}

impl Bundle {
    pub fn open(bytes: &'static [u8]) -> Result<Self, Damaged> {
        let Parts { identity, apis } = Parts::read(bytes)?;
        let apis = apis.into_iter().map(|(key, bytes)| Api { key: key.to_owned(), bytes, archive: OnceLock::new() });
        Ok(Self { identity, apis: apis.collect() })
    }

    /// The bundle of a bake in memory. `apis` has each API's key and archive, and is not empty.
    pub fn new(identity: Identity, apis: Vec<(String, Archive)>) -> Self {
        let apis = apis.into_iter().map(|(key, archive)| Api { key, bytes: &[], archive: Box::new(archive).into() });
        Self { identity, apis: apis.collect() }
    }

    pub fn apis(&self) -> &[Api] {
        &self.apis
    }

    /// The API's title and the release, as a reader is told them. The spec's own version follows, where it differs.
    pub fn edition(&self) -> String {
        let info = self.archive().info();
        let release = if self.identity.version.is_empty() { info.version } else { &self.identity.version };
        let is_same =
            info.version.is_empty() || info.version.trim_start_matches('v') == release.trim_start_matches('v');
        let of_spec = if is_same { String::new() } else { format!(" (API version {})", info.version) };
        format!("{} {release}{of_spec}", info.title).trim().to_owned()
    }

    /// The archive of the first API.
    pub fn archive(&self) -> &Archive {
        self.apis[0].archive()
    }
}

/// Where a runtime finds its bundle. It is empty when compiled, and stamping fills it in.
#[derive(Clone, Copy)]
#[repr(C, align(8))]
pub struct Slot([[u8; 8]; 3]);

impl Slot {
    pub const SIZE: usize = size_of::<Self>();
    pub const EMPTY: Self = Self::new(0, 0);

    /// For a bundle of `length` bytes that starts `distance` bytes after the slot's own address.
    pub const fn new(distance: usize, length: usize) -> Self {
        Self([FORMAT.to_le_bytes(), (distance as u64).to_le_bytes(), (length as u64).to_le_bytes()])
    }

    pub fn distance(self) -> usize {
        u64::from_le_bytes(self.0[1]) as usize
    }

    pub fn length(self) -> usize {
        u64::from_le_bytes(self.0[2]) as usize
    }

    pub fn to_bytes(self) -> Vec<u8> {
        self.0.concat()
    }
}
