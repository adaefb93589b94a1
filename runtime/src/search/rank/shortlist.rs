//! The first stage: how strongly each document holds each word, and which documents lead.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::Hit;
use crate::archive::Archive;
use crate::search::index::postings;
use crate::search::{Effects, Kind, Query};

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
    pub fn new(archive: &'q Archive, query: &'q Query<'q>, kind: Kind) -> Self {
        let index = &archive.root().search;
        let width = (index.headings[kind as usize].rows() as usize + 1).next_multiple_of(LANES);
        let mut cells = vec![0u8; width * query.words.len()];
        let mut shares: Vec<f32> = query.words.iter().map(|word| word.best_worth(kind)).collect();
        for ((word, row), best) in query.words.iter().zip(cells.chunks_exact_mut(width)).zip(&shares) {
            for reading in &word.readings {
                // A word counts once, through the reading that suits the document best.
                let scale = (256.0 * word.worth(reading, kind) / best) as u16;
                postings(reading.postings[kind as usize], |document, strength| {
                    row[document] = row[document].max((u16::from(strength) * scale).div_ceil(256) as u8);
                });
            }
        }
        let total = shares.iter().sum::<f32>().max(f32::MIN_POSITIVE);
        shares.iter_mut().for_each(|share| *share /= total);
        let effects = if kind == Kind::Operation { archive.bytes(index.effects) } else { &[] };
        Self { query, shares, effects, cells, width }
    }

    pub fn rows(&self) -> impl Iterator<Item = &[u8]> {
        self.cells.chunks_exact(self.width)
    }

    pub fn effects(&self, document: u32) -> Option<Effects> {
        self.effects.get(document as usize).copied().map(Effects)
    }

    /// The `wanted` best documents, in order. Scores are shares of what a perfect match would get.
    pub fn best(&self, wanted: usize, admits: &dyn Fn(u32) -> bool) -> Vec<Hit> {
        // A verb alone says nothing about whether a document is on the subject.
        let has_subject = self.query.words.iter().any(|word| word.is_subject());
        let subject = self.rows().zip(&self.query.words).filter(|(_, word)| !has_subject || word.is_subject());
        let subject: Vec<&[u8]> = subject.map(|(row, _)| row).collect();
        let held = |document: u32| subject.iter().filter(|row| row[document as usize] > 0).count();

        let mut fits = [None; 256];
        let mut leaders = BinaryHeap::with_capacity(wanted.min(self.width));
        let mut floor = 0;
        for (sums, first) in self.sums().iter().zip((0u32..).step_by(LANES)) {
            if sums.iter().fold(0, |most, &sum| sum.max(most)) <= floor {
                continue;
            }
            for (&sum, document) in sums.iter().zip(first..) {
                if sum <= floor {
                    continue;
                }
                let fit = |does: Effects| *fits[usize::from(does.0)].get_or_insert_with(|| self.query.fit(does));
                let score = ((f32::from(sum) * self.effects(document).map_or(1.0, fit)) as u16).max(1);
                if score > floor && held(document) > 0 && admits(document) {
                    leaders.push(Reverse((score, Reverse(document))));
                    if leaders.len() > wanted {
                        floor = leaders.pop().map_or(0, |Reverse((score, _))| score);
                    }
                }
            }
        }
        let hit = |Reverse((score, Reverse(document))): Reverse<(u16, _)>| Hit {
            document,
            score: f32::from(score) / f32::from(u16::MAX),
            coverage: held(document) as f32 / subject.len() as f32,
            title_coverage: 0.0,
        };
        leaders.into_sorted_vec().into_iter().map(hit).collect()
    }

    /// Each document's strengths, weighed by the words' shares. A perfect match would get `u16::MAX`.
    fn sums(&self) -> Vec<[u16; LANES]> {
        let mut sums = vec![[0u16; LANES]; self.width / LANES];
        for (row, share) in self.rows().zip(&self.shares) {
            let weight = (share * 256.0).ceil() as u16;
            for (sums, strengths) in sums.iter_mut().zip(row.as_chunks::<LANES>().0) {
                for (sum, &strength) in sums.iter_mut().zip(strengths) {
                    *sum = sum.saturating_add(weight * u16::from(strength));
                }
            }
        }
        sums
    }
}
