//! Turns a baked archive into the bytes that a server embeds.

use std::cmp::Reverse;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::blocks::{BLOCK, Blocks};
use super::writer::append;
use super::{Source, Store, pack};

/// A section that is not packed yet.
#[derive(Default)]
pub(super) struct Plain {
    pub bytes: Vec<u8>,
    /// Where each block ends, and whether it has been read.
    blocks: Vec<(u32, AtomicBool)>,
}

impl Plain {
    /// Notes that the last record starts at `start`.
    pub fn note_record(&mut self, start: u32) {
        let block = start as usize / BLOCK;
        self.blocks.resize_with(block + 1, Default::default);
        self.blocks[block].0 = self.bytes.len() as u32;
    }

    #[inline]
    pub fn read(&self, block: usize) -> &[u8] {
        let (end, is_read) = &self.blocks[block];
        if !is_read.load(Relaxed) {
            is_read.store(true, Relaxed);
        }
        // No record starts in a block that lies inside a long one.
        self.bytes.get(block * BLOCK..*end as usize).unwrap_or_default()
    }
}

impl Store {
    /// The bytes that [`Store::open`] reads. The blocks that several of `calls` read are put side by side: a
    /// system maps a file in stretches of many blocks, so scattered ones cost a server memory and reads of the disk.
    pub fn to_bytes<Call: FnOnce()>(&self, calls: impl IntoIterator<Item = Call>) -> Vec<u8> {
        let mut readers = self.sections().map(|section| vec![0u32; section.count()]);
        for section in &self.sections() {
            section.take_reads().for_each(drop);
        }
        for call in calls {
            call();
            for (section, readers) in self.sections().iter().zip(&mut readers) {
                for (is_read, readers) in section.take_reads().zip(readers) {
                    *readers += u32::from(is_read);
                }
            }
        }
        let [keys, scalars, containers, records] = std::array::from_fn(|at| self.sections()[at].packed(&readers[at]));
        let sections = [&*keys, &scalars, &containers, &records, &self.spans];
        let header = pack(sections.iter().map(|section| section.len() as u32).chain([self.root_offset]));
        [&[&*header][..], &sections].concat().concat()
    }

    /// All that it holds, unpacked, for checking what ships.
    pub fn contents(&self) -> Vec<u8> {
        let sections = self.sections().into_iter();
        let blocks = sections.flat_map(|section| (0..section.count()).map(|block| section.block(block)));
        blocks.chain([&*self.spans]).collect::<Vec<_>>().concat()
    }

    fn sections(&self) -> [&Blocks; 4] {
        let Source { keys, scalars, containers } = &self.source;
        [keys, scalars, containers, &self.records]
    }
}

impl Blocks {
    fn count(&self) -> usize {
        match self {
            Self::Plain(plain) => plain.blocks.len(),
            Self::Packed { starts, .. } => starts.len(),
        }
    }

    /// Whether each block was read since this was last asked. Only a plain section keeps track.
    fn take_reads(&self) -> impl Iterator<Item = bool> {
        let blocks = if let Self::Plain(plain) = self { &plain.blocks[..] } else { &[] };
        blocks.iter().map(|(_, is_read)| is_read.swap(false, Relaxed))
    }

    /// The section that [`Blocks::open`] reads.
    fn packed(&self, readers: &[u32]) -> Vec<u8> {
        let dictionary = self.dictionary();
        let mut order: Vec<usize> = (0..self.count()).collect();
        // A block with one reader is best left beside its neighbours.
        order.sort_by_key(|&block| Reverse(readers[block].max(1)));
        let (mut starts, mut pieces) = (vec![0; order.len()], Vec::new());
        append(&mut pieces, &&*dictionary);
        for block in order {
            let packed = lz4_flex::block::compress_prepend_size_with_dict(self.block(block), &dictionary);
            starts[block] = append(&mut pieces, &&*packed);
        }
        [pack(starts), pieces, pack([self.count() as u32])].concat()
    }

    /// Evenly spaced cuttings, which hold the phrases that a spec repeats: a sixteenth of it, up to about 16 KiB.
    fn dictionary(&self) -> Vec<u8> {
        let blocks = (0..self.count()).step_by(self.count().div_ceil(64).max(8));
        blocks.flat_map(|block| self.block(block).iter().take(BLOCK / 2)).copied().collect()
    }
}
