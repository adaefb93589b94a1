//! The bytes of an executable, read and changed by little-endian fields.

use anyhow::{Context, Result};

const CUT_SHORT: &str = "it is cut short";

pub(super) struct Image(pub Vec<u8>);

/// Where a field lies in its header, and how many bytes it has.
#[derive(Clone, Copy)]
pub(super) struct Field(pub usize, pub usize);

impl Image {
    pub fn bytes(&self, offset: usize, length: usize) -> Result<&[u8]> {
        self.0.get(offset..).and_then(|rest| rest.get(..length)).context(CUT_SHORT)
    }

    pub fn put(&mut self, offset: usize, bytes: &[u8]) -> Result<()> {
        let place = self.0.get_mut(offset..).and_then(|rest| rest.get_mut(..bytes.len()));
        place.context(CUT_SHORT)?.copy_from_slice(bytes);
        Ok(())
    }

    pub fn get(&self, header: usize, Field(offset, width): Field) -> Result<usize> {
        let mut number = [0; size_of::<u64>()];
        number[..width].copy_from_slice(self.bytes(header + offset, width)?);
        Ok(u64::from_le_bytes(number).try_into()?)
    }

    pub fn set(&mut self, header: usize, Field(offset, width): Field, number: usize) -> Result<()> {
        let bytes = (number as u64).to_le_bytes();
        anyhow::ensure!(bytes[width..].iter().all(|&byte| byte == 0), "the docs are too large for an executable");
        self.put(header + offset, &bytes[..width])
    }

    pub fn add(&mut self, header: usize, field: Field, more: usize) -> Result<()> {
        self.set(header, field, self.get(header, field)? + more)
    }

    /// Whether the name at `offset`, which ends at a zero byte, is `name`.
    pub fn is_named(&self, offset: usize, name: &str) -> bool {
        self.bytes(offset, name.len() + 1).is_ok_and(|bytes| bytes.strip_suffix(&[0]) == Some(name.as_bytes()))
    }

    /// Inserts `bytes` at `offset`, and then zeros up to `room` bytes in all.
    pub fn insert(&mut self, offset: usize, bytes: &[u8], room: usize) -> Result<()> {
        let rest = self.0.get(offset..).context(CUT_SHORT)?.to_vec();
        self.0.truncate(offset);
        self.0.extend_from_slice(bytes);
        self.0.resize(offset + room, 0);
        self.0.extend(rest);
        Ok(())
    }
}
