//! Compares a query with a title or a path, word by word.

use super::shortlist::Strengths;
use crate::model::heading::{Part, Token};
use crate::model::index::TermId;
use crate::search::query::{MOST_WORDS, Word};
use crate::store::RowId;

/// For each word of the query, how like it the likest word of a heading is.
pub(super) type Found = [f32; MOST_WORDS];
pub(super) const NOTHING_FOUND: Found = [0.0; MOST_WORDS];

/// How one title or path matches. Shares and likenesses run from 0 to 1.
#[derive(Default)]
pub(super) struct Comparison {
    /// The share of it that the query says.
    pub said: f32,
    /// How many of its words the query lacks, and what they weigh in units of the heaviest word.
    pub unsaid: f32,
    pub unsaid_weight: f32,
    /// The share of the query that it has as the very word, and that it has right after the word before.
    pub exact: f32,
    pub in_order: f32,
    /// 1 if it has a noun of the query in the other number, and if it has another word of the same stem.
    pub other_number: f32,
    pub other_word: f32,
    /// How like the query's first word its own is.
    pub opening: f32,
    /// How like a word of the query its verb is.
    pub verb: f32,
    /// How like its head noun is a word of the query's object, and the object's own head.
    pub head_in_object: f32,
    pub head_is_head: f32,
    /// 1 if its head noun is in the query just as typed.
    pub head_exact: f32,
    /// How like the query's head noun any of its words is.
    pub has_head: f32,
    /// The share of the query that names its owner, within the query's object and after it.
    pub owner_in_object: f32,
    pub owner_is_owner: f32,
}

pub(super) struct Comparer<'q> {
    words: &'q [Word],
    shares: &'q [f32],
    head: Option<usize>,
    /// A hash table of the query's terms, each with the word that it stands for and how closely.
    terms: Vec<Option<(TermId, usize, f32)>>,
}

impl<'q> Comparer<'q> {
    pub fn new(strengths: &'q Strengths<'q>) -> Self {
        let words = &strengths.query.words[..];
        let readings: usize = words.iter().map(|word| word.readings.len()).sum();
        let terms = vec![None; (4 * readings + 1).next_power_of_two()];
        let mut comparer = Self { words, shares: &strengths.shares, head: strengths.query.head(), terms };
        for (at, word) in words.iter().enumerate() {
            for reading in &word.readings {
                let slot = comparer.slot(reading.term);
                if comparer.terms[slot].is_none_or(|(.., known)| known < reading.likeness) {
                    comparer.terms[slot] = Some((reading.term, at, reading.likeness));
                }
            }
        }
        comparer
    }

    /// Where `term` is, or would be.
    fn slot(&self, term: TermId) -> usize {
        let mask = self.terms.len() - 1;
        let mut slot = (term.index() * 7) & mask;
        while self.terms[slot].is_some_and(|(known, ..)| known != term) {
            slot = (slot + 1) & mask;
        }
        slot
    }

    pub fn compare(&self, heading: &[u8], found: &mut Found) -> Comparison {
        let mut result = Comparison::default();
        let (mut total, mut previous, mut exact, mut in_order) = (0.0, None, 0u64, 0u64);
        for token in Token::unpack(heading) {
            let weight = f32::from(token.weight) / f32::from(Token::HEAVIEST);
            let is_first = total == 0.0;
            total += weight;
            let Some((_, at, likeness)) = self.terms[self.slot(token.term)] else {
                result.unsaid += 1.0;
                result.unsaid_weight += weight;
                previous = None;
                continue;
            };
            let is_same_word = likeness == 1.0 && token.form.is_of(self.words[at].form);
            let is_exact = is_same_word && token.form == self.words[at].form;
            found[at] = found[at].max(likeness);
            exact |= u64::from(is_same_word) << at;
            in_order |= u64::from(previous.replace(at).is_some_and(|previous| previous + 1 == at)) << at;
            result.said += weight * likeness.sqrt();
            result.unsaid_weight += weight * (1.0 - likeness);
            if is_first && at == 0 {
                result.opening = likeness;
            }
            if Some(at) == self.head {
                result.has_head = result.has_head.max(likeness);
            }
            if likeness == 1.0 && !is_exact && token.part != Part::Verb {
                *(if is_same_word { &mut result.other_number } else { &mut result.other_word }) = 1.0;
            }
            match token.part {
                Part::Verb => result.verb = likeness,
                Part::Head => {
                    result.head_in_object = if self.words[at].is_object { likeness } else { 0.0 };
                    result.head_is_head = if Some(at) == self.head { likeness } else { 0.0 };
                    result.head_exact = f32::from(is_exact);
                }
                Part::Owner if self.words[at].is_object && !self.words[at].is_repeated => {
                    result.owner_in_object += likeness * self.shares[at]
                }
                Part::Owner => result.owner_is_owner += likeness * self.shares[at],
                Part::Other => {}
            }
        }
        result.said /= total.max(f32::MIN_POSITIVE);
        (result.exact, result.in_order) = (self.share(exact), self.share(in_order));
        result
    }

    fn share(&self, words: u64) -> f32 {
        self.shares.iter().enumerate().map(|(at, share)| share * f32::from((words >> at & 1) as u8)).sum()
    }
}
