//! A section in small compressed blocks, each unpacked when a record in it is first read.
//!
//! Layout: where each block starts; a dictionary; the LZ4 blocks that draw on it, the most read first; their count.
//! The count is last so that opening one section touches only the page that the next starts in.
//! Invariant: block `n` starts at byte `n * BLOCK` of the plain section, and runs on to the end of the last
//! record that starts in it. So no record straddles two, and offsets are those of the plain section.

use std::sync::OnceLock;

use wincode::SchemaRead;

#[cfg(feature = "bake")]
use super::packing::Plain;
use super::{Wire, decode};

/// Small, so that a call unpacks little that it does not read. The dictionary wins back what that costs in size.
pub(super) const BLOCK: usize = 512;
const SHELF: usize = 32;

/// Slots for neighbouring blocks. Made on first use, so that a start touches no memory for each block.
type Shelf = Box<[OnceLock<Box<[u8]>>; SHELF]>;

pub(super) enum Blocks {
    /// Fresh from a bake, with nothing to gain from packing.
    #[cfg(feature = "bake")]
    Plain(Plain),
    Packed {
        starts: &'static [[u8; 4]],
        /// The dictionary and the blocks, each after its length.
        pieces: &'static [u8],
        unpacked: Box<[OnceLock<Shelf>]>,
    },
}

impl Blocks {
    pub fn open(section: &'static [u8]) -> Option<Self> {
        let (rest, count) = section.split_last_chunk()?;
        let (starts, pieces) = rest.split_at_checked((u32::from_le_bytes(*count) as usize).checked_mul(4)?)?;
        let starts = starts.as_chunks().0;
        Some(Self::Packed { starts, pieces, unpacked: starts.chunks(SHELF).map(|_| OnceLock::new()).collect() })
    }

    pub fn get<'a, T: SchemaRead<'a, Wire, Dst = T>>(&'a self, offset: u32) -> T {
        decode(self.block(offset as usize / BLOCK), offset % BLOCK as u32)
    }

    #[inline]
    pub fn block(&self, block: usize) -> &[u8] {
        match self {
            #[cfg(feature = "bake")]
            Self::Plain(plain) => plain.read(block),
            Self::Packed { starts, pieces, unpacked } => {
                let unpack = || {
                    let (dictionary, packed) = (decode(pieces, 0), decode(pieces, u32::from_le_bytes(starts[block])));
                    lz4_flex::block::decompress_size_prepended_with_dict(packed, dictionary)
                        .expect("the archive holds the blocks that it lists")
                        .into()
                };
                let shelf = unpacked[block / SHELF].get_or_init(|| Box::new([const { OnceLock::new() }; SHELF]));
                shelf[block % SHELF].get_or_init(unpack)
            }
        }
    }
}
