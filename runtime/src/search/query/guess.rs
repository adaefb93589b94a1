//! Works out what a word that the spec lacks may stand for.

use super::Query;
use crate::model::index::{DocumentKind, Term, TermId};

/// Shorter words are too like each other for a guess, and shorter still for a clipped one.
const SHORTEST_TYPO: usize = 5;
const SHORTEST_CLIPPED: usize = 4;
/// How many words that are spelled alike are weighed.
const MOST_GUESSES: usize = 8;
/// The bounds on a word that is two run together, and on each of those.
const LONGEST_COMPOUND: usize = 24;
const SHORTEST_HALF: usize = 3;

impl<'a> Query<'a> {
    /// The commonest term that a typo or a clipped word could stand for.
    pub(super) fn guess(&self, word: &str) -> Option<(TermId, Term<'a>)> {
        if word.len() < SHORTEST_CLIPPED || !word.bytes().all(|b| b.is_ascii_lowercase()) {
            return None;
        }
        let typed = word.as_bytes();
        let is_like =
            |known: &&[u8]| known.starts_with(typed) || (typed.len() >= SHORTEST_TYPO && within_one_edit(typed, known));
        let spellings = self.archive.root().search.spellings_like(self.archive, typed[0]);
        let terms =
            spellings.filter(is_like).take(MOST_GUESSES).filter_map(|known| self.in_spec(str::from_utf8(known).ok()?));
        // A term that no operation has is the least likely.
        terms.min_by_key(|&(id, _)| self.reading(id, 1.0).idf[DocumentKind::Operation as usize].wrapping_sub(1))
    }

    /// The two words of the spec that an unknown one is made of.
    pub(super) fn halves(&self, word: &str) -> Vec<TermId> {
        if word.len() > LONGEST_COMPOUND || !word.is_ascii() {
            return Vec::new();
        }
        let split = |at| {
            let (first, second) = word.split_at(at);
            let is_prefix = ["sub", "pre", "multi", "auto"].contains(&first);
            Some(if is_prefix {
                vec![self.in_spec(second)?.0]
            } else {
                vec![self.in_spec(first)?.0, self.in_spec(second)?.0]
            })
        };
        (SHORTEST_HALF..=word.len().saturating_sub(SHORTEST_HALF)).rev().find_map(split).unwrap_or_default()
    }
}

/// Whether one changed, added, dropped or swapped letter at most lies between two words.
fn within_one_edit(a: &[u8], b: &[u8]) -> bool {
    if a.len().abs_diff(b.len()) > 1 {
        return false;
    }
    let same = a.iter().zip(b).take_while(|(x, y)| x == y).count();
    match (&a[same..], &b[same..]) {
        ([], _) | (_, []) => true,
        ([a0, a1, a_rest @ ..], [b0, b1, b_rest @ ..]) if a0 == b1 && a1 == b0 && a_rest == b_rest => true,
        (a, b) => a[1..] == b[1..] || a[1..] == *b || *a == b[1..],
    }
}

#[cfg(test)]
mod tests {
    use super::within_one_edit;

    #[test]
    fn one_slip_is_a_typo_and_two_are_not() {
        for typed in ["invoce", "invoicce", "invoise", "invocie"] {
            assert!(within_one_edit(typed.as_bytes(), b"invoice"), "{typed}");
        }
        assert!(!within_one_edit(b"imvoise", b"invoice"));
    }
}
