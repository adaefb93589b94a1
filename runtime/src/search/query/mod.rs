//! Reads a query as words, each with the terms of the index that can stand for it.

mod guess;
mod sentence;
mod word;

use self::word::Reading;
pub(super) use self::word::Word;
use crate::model::Archive;
use crate::model::index::{Class, Cue, DocumentKind, Effects, Form, Link, Term, TermId};
use crate::prose::words;

/// More words than this add time and no precision.
pub(super) const MOST_WORDS: usize = 40;
/// The weight of a word that says little.
const VAGUE: f32 = 0.35;

pub(crate) struct Query<'a> {
    archive: &'a Archive,
    pub(super) words: Vec<Word>,
    /// What its verb asks for.
    pub(super) effects: Effects,
    /// The last word read, for joining it to the next.
    previous: String,
    fillers: Vec<Word>,
    phrase: u8,
    /// One bit for each [`Cue`] that stands where it counts.
    cues: u8,
    /// Whether it quotes an id or the like.
    pub(super) has_values: bool,
    /// Whether it asks to add one thing to another.
    has_owner: bool,
}

impl<'a> Query<'a> {
    pub fn parse(archive: &'a Archive, text: &str) -> Self {
        let words = Vec::with_capacity(8);
        let (effects, previous, fillers, phrase, cues, has_values, has_owner) = Default::default();
        let mut query = Self { archive, words, effects, previous, fillers, phrase, cues, has_values, has_owner };
        for run in words::runs(&words::plain(text)) {
            let whole = run.to_lowercase();
            if run.bytes().filter(u8::is_ascii_digit).count() > 2 && (run.len() > 3 || query.in_spec(&whole).is_none())
            {
                // An id or a date, not a word.
                query.has_values = true;
            } else if run.starts_with(words::is_unspaced) {
                query.add_unspaced(run);
            } else if !run.bytes().skip(1).any(|b| b.is_ascii_uppercase()) || query.in_spec(&whole).is_some() {
                query.add(whole);
            } else {
                words::split_run(run, |word| query.add(word.to_lowercase()));
            }
        }
        if query.words.is_empty() {
            // A path such as `/me` may be all that was asked for.
            query.words = std::mem::take(&mut query.fillers);
        }
        query.words.truncate(MOST_WORDS);
        query.read_as_sentence();
        query
    }

    pub fn has_verb(&self) -> bool {
        self.effects != Effects::default()
    }

    pub(super) fn has(&self, cue: Cue) -> bool {
        self.cues >> cue as u8 & 1 == 1
    }

    /// The place of the noun for what the verb acts on.
    pub(super) fn head(&self) -> Option<usize> {
        self.words.iter().rposition(|word| word.is_object)
    }

    /// Whether some word is foreign to the spec, as the name of a thing to look up would be.
    pub fn names_something(&self) -> bool {
        let is_own = |reading: &Reading| reading.likeness == 1.0 && reading.idf[DocumentKind::Operation as usize] > 0;
        self.words.iter().any(|word| !word.is_verb && !word.readings.iter().any(is_own))
    }

    /// Whether each word but the verb occurs in some document of this kind.
    pub fn is_known_to(&self, kind: DocumentKind) -> bool {
        self.words.iter().all(|word| word.is_verb || word.best_worth(kind) > 0.0)
    }

    /// Whether a word of `text` is one that the query asks for, or means the same.
    pub fn matches(&self, text: &str) -> bool {
        let mut found = false;
        for run in words::runs(&words::plain(text)) {
            words::split_run(run, |word| {
                let readings = || self.words.iter().flat_map(|word| &word.readings);
                let asked = |(id, _)| readings().any(|reading| reading.term == id && reading.likeness > 0.5);
                found = found || self.term(&word.to_lowercase()).is_some_and(asked);
            });
        }
        found
    }

    fn term(&self, word: &str) -> Option<(TermId, Term<'a>)> {
        let find = |text: &str| self.archive.root().search.term(self.archive, text);
        let as_typed = find(word);
        if as_typed.as_ref().is_some_and(|(_, term)| term.class.is_filler()) {
            return as_typed;
        }
        let stem = words::stem(word);
        if stem == word { as_typed } else { find(&stem) }
    }

    fn in_spec(&self, word: &str) -> Option<(TermId, Term<'a>)> {
        self.term(word).filter(|(id, term)| self.reading(*id, 1.0).idf != [0; 4] && !term.class.is_filler())
    }

    fn add(&mut self, text: String) {
        if self.words.len() >= MOST_WORDS || text.is_empty() {
            return;
        }
        let is_unspaced = text.starts_with(words::is_unspaced);
        // In "files changed in a commit", `changed` starts to say which files.
        let is_participle = text.ends_with("ed") && self.words.len() > 1 && Form::of(&self.previous).has_s();
        self.phrase = self.phrase.saturating_add(is_participle.into());
        let is_one_character = text.chars().nth(1).is_none();
        let weight = if is_unspaced && is_one_character { VAGUE } else { 1.0 };
        let mut word = Word { form: Form::of(&text), weight, is_unspaced, phrase: self.phrase, ..Word::default() };
        let compound = if is_unspaced { None } else { self.compound(&text) };
        let mut parts = Vec::new();
        let mut is_filler = false;
        match self.term(&text) {
            Some((id, term)) => {
                self.read_as(&mut word, id, &term, 1.0);
                is_filler = term.class.is_filler();
                self.phrase =
                    self.phrase.saturating_add(u8::from(term.class == Class::Joint && !self.words.is_empty()));
                term.cue.into_iter().for_each(|cue| self.note(cue));
                // "Creating a user" has a verb, but "billing address" and "active users" have none.
                let is_gerund = text.ends_with("ing") && self.words.is_empty() && !term.effects.has(Effects::ACT);
                if !term.verb_form.is_of(word.form) && !is_gerund {
                    word.effects = Effects::default();
                }
                if term.class == Class::Vague {
                    (word.is_vague, word.weight) = (true, VAGUE);
                }
                parts = term.stands_for;
            }
            None if is_unspaced || compound.is_some() => {}
            None => match self.guess(&text) {
                Some((id, term)) => self.read_as(&mut word, id, &term, 0.7),
                None => parts = self.halves(&text),
            },
        }
        if let Some((id, term)) = compound {
            // `web hook` and `log in` mean `webhook` and `login`.
            let mut joined = Word::default();
            self.read_as(&mut joined, id, &term, 0.8);
            joined.readings.iter_mut().for_each(|reading| reading.is_shared = true);
            word.readings.extend(joined.readings.iter().filter(|_| !is_filler));
            if let Some(first_half) = self.words.last_mut() {
                if term.effects != Effects::default() {
                    first_half.readings.truncate(usize::from(!is_filler));
                    first_half.effects = term.effects;
                }
                first_half.readings.extend(&joined.readings);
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
                let mut part = Word { form: Form::of(term.text), weight: 0.75, readings: Vec::new(), ..word.clone() };
                part.readings.push(self.reading(id, 1.0));
                part.readings.extend(word.readings.iter().map(|&whole| Reading { is_shared: true, ..whole }));
                self.words.push(part);
            }
        }
    }

    fn note(&mut self, cue: Cue) {
        let counts = match cue {
            Cue::Article => self.words.len() == 1,
            Cue::Question | Cue::Wish => self.words.is_empty(),
            Cue::Target => !self.words.is_empty(),
            Cue::Detail | Cue::Many => true,
        };
        self.cues |= u8::from(counts) << cue as u8;
        self.has_owner |= cue == Cue::Target && self.phrase == 1;
    }

    /// A pair of characters that the word lists know is one word. The text between those has no known word breaks.
    fn add_unspaced(&mut self, run: &str) {
        let starts: Vec<usize> = run.char_indices().map(|(at, _)| at).chain([run.len()]).collect();
        let (mut at, mut plain_from) = (0, 0);
        while at + 2 < starts.len() {
            let pair = &run[starts[at]..starts[at + 2]];
            let is_listed = |(_, term): (_, Term<'_>)| {
                term.class != Class::Content || term.effects != Effects::default() || !term.related.is_empty()
            };
            if self.term(pair).is_some_and(is_listed) {
                words::split_run(&run[plain_from..starts[at]], |word| self.add(word.to_owned()));
                self.add(pair.to_owned());
                at += 1;
                plain_from = starts[at + 1];
            }
            at += 1;
        }
        words::split_run(&run[plain_from..], |word| self.add(word.to_owned()));
    }

    /// Adds a word, unless it repeats one.
    fn push(&mut self, word: Word) {
        let own = |word: &Word| word.readings.first().map(|reading| reading.term);
        match self.words.iter_mut().find(|known| own(known).is_some() && own(known) == own(&word)) {
            Some(known) => known.is_repeated |= known.phrase < word.phrase,
            None => self.words.push(word),
        }
    }

    fn read_as(&self, word: &mut Word, id: TermId, term: &Term<'a>, likeness: f32) {
        word.effects = term.effects;
        let related = Link::unpack(term.related).map(|link| (link.term, f32::from(link.likeness) / 255.0));
        word.readings
            .extend([(id, 1.0)].into_iter().chain(related).map(|(id, close)| self.reading(id, likeness * close)));
    }

    fn reading(&self, term: TermId, likeness: f32) -> Reading {
        Reading { term, likeness, is_shared: false, idf: self.archive.root().search.idf(self.archive, term) }
    }

    fn compound(&self, second_half: &str) -> Option<(TermId, Term<'a>)> {
        if self.previous.len() < 2 || second_half.len() < 2 {
            return None;
        }
        let (id, term) = self.term(&[&self.previous, second_half].concat())?;
        let is_new = self.words.last()?.readings.first().is_none_or(|own| own.term != id);
        (is_new && !term.class.is_filler()).then_some((id, term))
    }
}
