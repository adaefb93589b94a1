//! The first stage: how strongly each document holds each word, and which documents lead.

use wide::{u8x16, u16x8};

use super::Hit;
use crate::model::Archive;
use crate::model::index::{DocumentKind, Effects};
use crate::search::Query;

/// Rows are padded to a multiple of this, so that they add up in vector registers.
const LANES: usize = 16;

/// One row for each word of a query, with one byte for each document.
pub(super) struct Strengths<'q> {
    pub query: &'q Query<'q>,
    /// Each word's share of the query's worth.
    pub shares: Vec<f32>,
    /// Empty but for operations.
    effects: &'q [u8],
    cells: Vec<u8>,
    width: usize,
}

impl<'q> Strengths<'q> {
    pub fn new(archive: &'q Archive, query: &'q Query<'q>, kind: DocumentKind) -> Self {
        let index = &archive.root().search;
        let width = (index.headings[kind as usize].rows() as usize + 1).next_multiple_of(LANES);
        let mut cells = vec![0u8; width * query.words.len()];
        let mut shares: Vec<f32> = query.words.iter().map(|word| word.best_worth(kind)).collect();
        for ((word, row), best) in query.words.iter().zip(cells.chunks_exact_mut(width)).zip(&shares) {
            for reading in &word.readings {
                // A word counts once, through the reading that suits the document best.
                let scale = (256.0 * word.worth(reading, kind) / best) as u32;
                index.visit_postings(archive, kind, reading.term, |document, strength| {
                    row[document] = row[document].max(((u32::from(strength) * scale + 255) >> 8) as u8);
                });
            }
        }
        let total = shares.iter().sum::<f32>().max(f32::MIN_POSITIVE);
        for share in &mut shares {
            *share /= total;
        }
        let effects = if kind == DocumentKind::Operation { archive.bytes(index.effects) } else { &[] };
        Self { query, shares, effects, cells, width }
    }

    pub fn rows(&self) -> impl Iterator<Item = &[u8]> {
        self.cells.chunks_exact(self.width)
    }

    pub fn effects(&self, document: u32) -> Option<Effects> {
        self.effects.get(document as usize).copied().map(Effects::from_bits_retain)
    }

    /// The `wanted` best documents, in order. Scores are shares of what a perfect match would get.
    pub fn best(&self, wanted: usize, admits: &dyn Fn(u32) -> bool) -> Vec<Hit> {
        // A verb alone says nothing about whether a document is on the subject.
        let has_subject = self.query.words.iter().any(|word| word.is_subject());
        let subject = self.rows().zip(&self.query.words).filter(|(_, word)| !has_subject || word.is_subject());
        let subject: Vec<&[u8]> = subject.map(|(row, _)| row).collect();

        let mut fits = [None; 256];
        let mut leaders =
            Leaders { keys: Vec::with_capacity(wanted.min(self.width) * 2), wanted, floor: 0, floors: u16x8::splat(0) };
        for (sums, first) in self.sums().as_flattened().iter().zip((0u32..).step_by(LANES / 2)) {
            let mut lanes = sums.simd_gt(leaders.floors).to_bitmask();
            while lanes != 0 {
                let lane = lanes.trailing_zeros();
                lanes &= lanes - 1;
                let (sum, document) = (f32::from(sums.as_array()[lane as usize]), first + lane);
                let fit = |does: Effects| *fits[usize::from(does.bits())].get_or_insert_with(|| self.query.fit(does));
                let score = ((sum * self.effects(document).map_or(1.0, fit)) as u16).max(1);
                if score > leaders.floor && subject.iter().any(|row| row[document as usize] > 0) && admits(document) {
                    leaders.add(score, document);
                }
            }
        }
        let hit = |(score, document)| Hit {
            document,
            score: f32::from(score) / f32::from(u16::MAX),
            coverage: subject.iter().filter(|row| row[document as usize] > 0).count() as f32 / subject.len() as f32,
            title_coverage: 0.0,
        };
        leaders.in_order().map(hit).collect()
    }

    /// Each document's strengths, weighed by the words' shares. A perfect match would get `u16::MAX`.
    fn sums(&self) -> Vec<[u16x8; 2]> {
        let mut sums = vec![[u16x8::splat(0); 2]; self.width / LANES];
        for (row, share) in self.rows().zip(&self.shares) {
            let weight = u16x8::splat((share * 256.0).ceil() as u16);
            for ([low, high], &strengths) in sums.iter_mut().zip(row.as_chunks().0) {
                let strengths = u8x16::from_array(strengths);
                *low = low.saturating_add(weight * u16x8::from_u8x16_low(strengths));
                *high = high.saturating_add(weight * u16x8::from_u8x16_high(strengths));
            }
        }
        sums
    }
}

/// The best documents so far, of those that are added in rising order.
struct Leaders {
    /// Each has its inverted score above its document, so that the best is the least.
    keys: Vec<u64>,
    wanted: usize,
    /// A score that `wanted` documents have reached.
    floor: u16,
    floors: u16x8,
}

impl Leaders {
    fn add(&mut self, score: u16, document: u32) {
        self.keys.push(u64::from(!score) << 32 | u64::from(document));
        if self.keys.len() / 2 == self.wanted {
            self.floor = !(*self.keys.select_nth_unstable(self.wanted - 1).1 >> 32) as u16;
            self.floors = u16x8::splat(self.floor);
            self.keys.truncate(self.wanted);
        }
    }

    fn in_order(mut self) -> impl Iterator<Item = (u16, u32)> {
        self.keys.sort_unstable();
        self.keys.into_iter().take(self.wanted).map(|key| (!(key >> 32) as u16, key as u32))
    }
}
