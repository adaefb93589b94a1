//! Reads a query as words, each with the terms of the index that can stand for it.

use super::index::{Effects, Kind, RARITY_UNIT, Term, TermId};
use super::words;
use crate::archive::Archive;

/// More words than this add time and no precision.
const MOST_WORDS: usize = 40;

/// A term that can stand for a word.
#[derive(Clone, Copy)]
pub(super) struct Reading<'a> {
    pub term: TermId,
    /// 1 for the word itself, less for a synonym or a guess.
    pub likeness: f32,
    pub rarity: [u8; 4],
    pub postings: [&'a [u8]; 4],
}

impl<'a> Reading<'a> {
    fn of(id: TermId, term: &Term<'a>, likeness: f32) -> Self {
        Self { term: id, likeness, rarity: term.rarity, postings: term.postings }
    }
}

#[derive(Clone, Default)]
pub(super) struct Word<'a> {
    pub readings: Vec<Reading<'a>>,
    pub form: u8,
    pub weight: f32,
    pub effects: Effects,
    pub is_verb: bool,
}

impl Word<'_> {
    /// What a match through `reading` is worth. A rare synonym is worth no more than the word itself.
    pub fn worth(&self, reading: &Reading<'_>, kind: Kind) -> f32 {
        let own = self.readings.first().map(|own| own.rarity[kind as usize]).filter(|&own| own > 0);
        let rarity = reading.rarity[kind as usize].min(own.unwrap_or(u8::MAX));
        self.weight * reading.likeness * f32::from(rarity) * RARITY_UNIT
    }

    pub fn best_worth(&self, kind: Kind) -> f32 {
        self.readings.iter().map(|reading| self.worth(reading, kind)).fold(0.0, f32::max)
    }
}

pub(crate) struct Query<'a> {
    archive: &'a Archive,
    pub(super) words: Vec<Word<'a>>,
    /// What its verb asks for.
    pub(super) effects: Effects,
    /// The last word read, for joining it to the next.
    previous: String,
    fillers: Vec<Word<'a>>,
}

impl<'a> Query<'a> {
    pub fn parse(archive: &'a Archive, text: &str) -> Self {
        let mut query = Self {
            archive,
            words: Vec::new(),
            effects: Effects::default(),
            previous: String::new(),
            fillers: Vec::new(),
        };
        for run in words::runs(&words::plain(text)) {
            let whole = run.to_lowercase();
            let is_one_word = !run.starts_with(words::is_unspaced) && (whole == run || query.in_spec(&whole).is_some());
            if is_one_word {
                query.add(whole);
            } else {
                words::split_run(run, |word| query.add(word.to_lowercase()));
            }
        }
        if query.words.is_empty() {
            // A path such as `/me` may be all that was asked for.
            query.words = std::mem::take(&mut query.fillers);
        }
        query.find_verb();
        for (position, word) in query.words.iter_mut().enumerate() {
            // A long task names its subject first and its details later.
            word.weight /= 1.0 + 0.08 * position.saturating_sub(3) as f32;
        }
        query
    }

    pub fn has_verb(&self) -> bool {
        self.effects != Effects::default()
    }

    /// Whether some word is foreign to the spec, as the name of a thing to look up would be.
    pub fn names_something(&self) -> bool {
        self.words.iter().any(|word| !word.is_verb && word.best_worth(Kind::Operation) == 0.0)
    }

    /// Whether each word but the verb occurs in some document of this kind.
    pub fn is_known_to(&self, kind: Kind) -> bool {
        self.words.iter().all(|word| word.is_verb || word.best_worth(kind) > 0.0)
    }

    /// Whether a word of `text` is one that the query asks for.
    pub fn matches(&self, text: &str) -> bool {
        let mut found = false;
        for run in words::runs(&words::plain(text)) {
            words::split_run(run, |word| {
                let asked =
                    |(id, _)| self.words.iter().flat_map(|word| &word.readings).any(|reading| reading.term == id);
                found = found || self.term(&word.to_lowercase()).is_some_and(asked);
            });
        }
        found
    }

    fn term(&self, word: &str) -> Option<(TermId, Term<'a>)> {
        self.archive.root().search.term(self.archive, &words::stem(word))
    }

    fn in_spec(&self, word: &str) -> Option<(TermId, Term<'a>)> {
        self.term(word).filter(|(_, term)| term.rarity != [0; 4] && !term.is_filler)
    }

    fn add(&mut self, text: String) {
        if self.words.len() >= MOST_WORDS {
            return;
        }
        let is_unspaced = text.starts_with(words::is_unspaced);
        let is_one_character = text.chars().nth(1).is_none();
        let weight = if is_unspaced && is_one_character { 0.35 } else { 1.0 };
        let mut word = Word { form: words::form(&text), weight, ..Word::default() };
        let compound = if is_unspaced { None } else { self.compound(&text) };
        let mut parts = Vec::new();
        let mut is_filler = false;
        match self.term(&text) {
            Some((id, term)) => {
                self.read_as(&mut word, id, &term, 1.0);
                is_filler = term.is_filler;
                parts = term.stands_for;
            }
            None if is_unspaced || compound.is_some() => {}
            None => match self.guess(&text) {
                Some((id, term)) => self.read_as(&mut word, id, &term, 0.8),
                None => parts = self.halves(&text),
            },
        }
        if let Some((id, term)) = compound {
            // `web hook` and `log in` mean `webhook` and `login`.
            let mut joined = Word::default();
            self.read_as(&mut joined, id, &term, 0.8);
            word.readings.extend(joined.readings.iter().filter(|_| !is_filler));
            if let Some(first_half) = self.words.last_mut() {
                first_half.readings.extend(&joined.readings);
                if term.effects != Effects::default() {
                    first_half.effects = term.effects;
                }
            }
        }
        self.previous = if is_filler { String::new() } else { text };
        if is_filler {
            self.fillers.push(word);
        } else if parts.is_empty() {
            self.push(word);
        } else {
            for id in parts {
                let term = self.archive.row(id);
                let mut part =
                    Word { form: words::form(term.text), weight: 0.75, effects: word.effects, ..Word::default() };
                part.readings.push(Reading::of(id, &term, 1.0));
                part.readings.extend(&word.readings);
                self.words.push(part);
            }
        }
    }

    /// Adds a word, unless it repeats one.
    fn push(&mut self, word: Word<'a>) {
        let own = |word: &Word<'_>| word.readings.first().map(|reading| reading.term);
        if own(&word).is_none() || !self.words.iter().any(|known| own(known) == own(&word)) {
            self.words.push(word);
        }
    }

    fn read_as(&self, word: &mut Word<'a>, id: TermId, term: &Term<'a>, likeness: f32) {
        word.effects = term.effects;
        word.readings.push(Reading::of(id, term, likeness));
        for &(other, close) in &term.related {
            word.readings.push(Reading::of(other, &self.archive.row(other), likeness * f32::from(close) / 255.0));
        }
    }

    fn compound(&self, second_half: &str) -> Option<(TermId, Term<'a>)> {
        if self.previous.len() < 2 || second_half.len() < 2 {
            return None;
        }
        let (id, term) = self.term(&[&self.previous, second_half].concat())?;
        let is_new = self.words.last()?.readings.first().is_none_or(|own| own.term != id);
        (is_new && !term.is_filler).then_some((id, term))
    }

    /// The commonest term that a typo or a clipped word could stand for.
    fn guess(&self, word: &str) -> Option<(TermId, Term<'a>)> {
        if word.len() < 4 || !word.bytes().all(|b| b.is_ascii_lowercase()) {
            return None;
        }
        let stem = words::stem(word);
        let (word, stem) = (word.as_bytes(), stem.as_bytes());
        let is_typo = |term: &[u8]| {
            // The slip may have kept the stemmer from taking an ending off, so try without one too.
            let shorter =
                (1..=4).filter_map(|cut| word.get(..word.len().checked_sub(cut)?)).filter(|rest| rest.len() >= 6);
            word.len() >= 5 && [word, stem].into_iter().chain(shorter).any(|typed| within_one_edit(typed, term))
        };
        let index = &self.archive.root().search;
        index
            .spellings_like(self.archive, word[0])
            .filter(|term| term.len() >= 4 && (term.starts_with(word) || is_typo(term)))
            .filter_map(|term| index.term(self.archive, str::from_utf8(term).ok()?))
            .filter(|(_, term)| !term.is_filler)
            .max_by_key(|(_, term)| term.postings[Kind::Operation as usize].len())
    }

    /// The two words of the spec that an unknown one is made of.
    fn halves(&self, word: &str) -> Vec<TermId> {
        if word.len() > 24 || !word.is_ascii() {
            return Vec::new();
        }
        let split = |at| {
            let (first, second) = word.split_at(at);
            Some(vec![self.in_spec(first)?.0, self.in_spec(second)?.0])
        };
        (3..word.len().saturating_sub(2)).rev().find_map(split).unwrap_or_default()
    }

    /// The verb is the first word that can be one, among those that open or close the query.
    fn find_verb(&mut self) {
        let last = self.words.len().saturating_sub(1);
        let opening = if self.words.iter().any(|word| word.weight < 0.5) { MOST_WORDS } else { 2 };
        let can_be_verb = |(at, word): &(usize, &mut Word<'_>)| {
            word.effects != Effects::default() && (*at < opening || *at == last && last < 4)
        };
        if let Some((_, verb)) = self.words.iter_mut().enumerate().find(can_be_verb) {
            verb.is_verb = true;
            self.effects = verb.effects;
        }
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
