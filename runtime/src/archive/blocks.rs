//! A section in small compressed blocks, each unpacked when a record in it is first read.
//!
//! Layout: where each piece ends; the pieces, which are a dictionary and the LZ4 blocks that draw on it; their count.
//! The count is last so that opening one section touches only the page that the next starts in.
//! Invariant: block `n` starts at byte `n * BLOCK` of the section, and runs on to the end of the last
//! record that starts in it. So no record straddles two, and offsets are those of the plain section.

use std::sync::OnceLock;

use wincode::SchemaRead;

use super::{Wire, decode};

/// Small, so that a call unpacks little that it does not read. The dictionary wins back what that costs in size.
const BLOCK: usize = 1 << 10;
const SHELF: usize = 32;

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
        pieces: &'static [u8],
        unpacked: Box<[OnceLock<Shelf>]>,
    },
}

impl Blocks {
    pub fn open(section: &'static [u8]) -> Option<Self> {
        let (rest, count) = section.split_last_chunk()?;
        let (ends, pieces) = rest.split_at_checked((u32::from_le_bytes(*count) as usize).checked_mul(4)?)?;
        let ends = ends.as_chunks().0;
        Some(Self::Packed { ends, pieces, unpacked: ends.chunks(SHELF).map(|_| OnceLock::new()).collect() })
    }

    pub fn get<'a, T: SchemaRead<'a, Wire, Dst = T>>(&'a self, offset: u32) -> T {
        let (block, offset) = self.around(offset);
        decode(block, offset)
    }

    /// Bytes that hold the whole record at `offset`, and where in them it starts.
    #[inline]
    fn around(&self, offset: u32) -> (&[u8], u32) {
        match self {
            #[cfg(feature = "bake")]
            Self::Plain { bytes, .. } => (bytes, offset),
            Self::Packed { ends, pieces, unpacked } => {
                let block = offset as usize / BLOCK;
                let unpack = || {
                    let end = |piece: usize| u32::from_le_bytes(ends[piece]) as usize;
                    let (dictionary, packed) = (&pieces[..end(0)], &pieces[end(block)..end(block + 1)]);
                    lz4_flex::block::decompress_size_prepended_with_dict(packed, dictionary)
                        .expect("the archive holds the blocks that it lists")
                        .into()
                };
                let shelf = unpacked[block / SHELF].get_or_init(|| Box::new([const { OnceLock::new() }; SHELF]));
                (shelf[block % SHELF].get_or_init(unpack), offset % BLOCK as u32)
            }
        }
    }
}

#[cfg(feature = "bake")]
impl Blocks {
    /// Notes in `ends` that a record was written from `start` to `end`.
    pub fn note_record(ends: &mut Vec<u32>, start: u32, end: u32) {
        let block = start as usize / BLOCK;
        ends.resize(ends.len().max(block + 1), 0);
        ends[block] = end;
    }

    /// The section that [`Blocks::open`] reads.
    pub fn to_bytes(&self) -> Vec<u8> {
        let section =
            |ends: &[[u8; 4]], pieces| [ends.as_flattened(), pieces, &(ends.len() as u32).to_le_bytes()].concat();
        match self {
            Self::Packed { ends, pieces, .. } => section(ends, pieces),
            Self::Plain { bytes, ends } => {
                let dictionary = sample(bytes);
                let mut pieces = dictionary.clone();
                let mut piece_ends = vec![(pieces.len() as u32).to_le_bytes()];
                for (block, &end) in ends.iter().enumerate() {
                    let plain = bytes.get(block * BLOCK..end as usize).unwrap_or_default();
                    pieces.extend(lz4_flex::block::compress_prepend_size_with_dict(plain, &dictionary));
                    piece_ends.push((pieces.len() as u32).to_le_bytes());
                }
                section(&piece_ends, &pieces)
            }
        }
    }
}

/// Evenly spaced cuttings, which hold the phrases that a spec repeats: a sixteenth of it, up to 16 KiB.
#[cfg(feature = "bake")]
fn sample(bytes: &[u8]) -> Vec<u8> {
    const CUTTING: usize = 256;
    let stride = (bytes.len() / 64).max(16 * CUTTING);
    bytes.chunks_exact(stride).flat_map(|stretch| &stretch[..CUTTING]).copied().collect()
}
