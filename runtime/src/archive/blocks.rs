//! A section in small compressed blocks, each unpacked when a value in it is first read.
//!
//! Layout: a count, where each block's bytes end, then the LZ4 blocks.
//! Invariant: block `n` starts at byte `n * BLOCK` of the section, and runs on to the end of the last
//! record that starts in it. So no record straddles two, and offsets are those of the plain section.

use std::sync::OnceLock;

const BLOCK: usize = 4 << 10;
const SHELF: usize = 64;

/// Slots for neighbouring blocks. Made on first use, so that a start touches no memory for each block.
type Shelf = Box<[OnceLock<Box<[u8]>>; SHELF]>;

pub(super) enum Blocks {
    /// Fresh from a bake, with nothing to gain from packing. `ends` has where each block would end.
    #[cfg(feature = "bake")]
    Plain {
        bytes: Vec<u8>,
        ends: Vec<u32>,
    },
    Packed {
        ends: &'static [[u8; 4]],
        bytes: &'static [u8],
        unpacked: Box<[OnceLock<Shelf>]>,
    },
}

impl Blocks {
    pub fn open(section: &'static [u8]) -> Option<Self> {
        let (count, rest) = section.split_first_chunk()?;
        let (ends, bytes) = rest.split_at_checked((u32::from_le_bytes(*count) as usize).checked_mul(4)?)?;
        let ends = ends.as_chunks().0;
        Some(Self::Packed { ends, bytes, unpacked: ends.chunks(SHELF).map(|_| OnceLock::new()).collect() })
    }

    /// Bytes that hold the whole record at `offset`, and where in them it starts.
    #[inline]
    pub fn around(&self, offset: u32) -> (&[u8], u32) {
        match self {
            #[cfg(feature = "bake")]
            Self::Plain { bytes, .. } => (bytes, offset),
            Self::Packed { ends, bytes, unpacked } => {
                let block = offset as usize / BLOCK;
                let unpack = || {
                    let end = |block: usize| u32::from_le_bytes(ends[block]) as usize;
                    let packed = &bytes[block.checked_sub(1).map_or(0, end)..end(block)];
                    lz4_flex::block::decompress_size_prepended(packed)
                        .expect("the archive holds the blocks that it lists")
                        .into()
                };
                let shelf = unpacked[block / SHELF].get_or_init(|| Box::new([const { OnceLock::new() }; SHELF]));
                (shelf[block % SHELF].get_or_init(unpack), offset % BLOCK as u32)
            }
        }
    }

    /// Notes in `ends` that a record was written from `start` to `end`.
    #[cfg(feature = "bake")]
    pub fn note_record(ends: &mut Vec<u32>, start: u32, end: u32) {
        let block = start as usize / BLOCK;
        ends.resize(ends.len().max(block + 1), 0);
        ends[block] = end;
    }

    /// The section that [`Blocks::open`] reads.
    #[cfg(feature = "bake")]
    pub fn to_bytes(&self) -> Vec<u8> {
        let (ends, packed) = match self {
            Self::Packed { ends, bytes, .. } => (ends.to_vec(), bytes.to_vec()),
            Self::Plain { bytes, ends } => {
                let mut packed = Vec::new();
                let pack = |(block, &end): (usize, &u32)| {
                    packed.extend(lz4_flex::block::compress_prepend_size(
                        bytes.get(block * BLOCK..end as usize).unwrap_or_default(),
                    ));
                    (packed.len() as u32).to_le_bytes()
                };
                (ends.iter().enumerate().map(pack).collect::<Vec<_>>(), packed)
            }
        };
        [&(ends.len() as u32).to_le_bytes(), ends.as_flattened(), &packed].concat()
    }
}
