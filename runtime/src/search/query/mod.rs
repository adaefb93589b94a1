//! Reads a query as words, each with the terms of the index that can stand for it.

mod guess;
mod sentence;
mod word;

use self::word::Reading;
pub(super) use self::word::Word;
use crate::model::Archive;
use crate::model::index::{Class, Cues, DocumentKind, Effects, Form, Link, Term, TermId};
use crate::prose::words;

/// More words than this add time and no precision.
pub(super) const MOST_WORDS: usize = 40;
/// The weight of a word that says little.
const VAGUE: f32 = 0.35;
/// The weight of each word that an abbreviation or a run-together word stands for.
const SPELLED_OUT: f32 = 0.75;
/// How like a typed word is the term that it may be a typo of, and the term that it forms with the word before it.
const GUESSED: f32 = 0.7;
const JOINED: f32 = 0.8;
/// A reading any less like its word is a hint, and no synonym.
const SAME_MEANING: f32 = 0.5;
/// A run with more digits than this is an id or a date.
const MOST_DIGITS: usize = 2;

pub(crate) struct Query<'a> {
    archive: &'a Archive,
    pub(super) words: Vec<Word>,
    /// What its verb asks for.
    pub(super) effects: Effects,
    /// The last word read, for joining it to the next.
    previous: String,
    fillers: Vec<Word>,
    phrase: u8,
    /// Those that stand where they count.
    cues: Cues,
    /// Whether it quotes an id or the like.
    pub(super) has_values: bool,
    /// Whether it asks to add one thing to another.
    has_owner: bool,
}

impl<'a> Query<'a> {
    pub fn parse(archive: &'a Archive, text: &str) -> Self {
        let mut query = Self {
            archive,
            words: Vec::new(),
            effects: Effects::empty(),
            previous: String::new(),
            fillers: Vec::new(),
            phrase: 0,
            cues: Cues::empty(),
            has_values: false,
            has_owner: false,
        };
        for run in words::runs(&words::plain(text)) {
            query.add_run(run);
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

    pub(super) fn has(&self, cue: Cues) -> bool {
        self.cues.contains(cue)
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
        let mut parts = Vec::new();
        for run in words::runs(&words::plain(text)) {
            words::split_run(run, |word| parts.push(word.to_lowercase()));
        }
        let readings = || self.words.iter().flat_map(|word| &word.readings);
        let is_asked = |id| readings().any(|reading| reading.term == id && reading.likeness > SAME_MEANING);
        parts.iter().filter_map(|part| self.term(part)).any(|(id, _)| is_asked(id))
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

    /// Adds one run of letters and digits.
    fn add_run(&mut self, run: &str) {
        let whole = run.to_lowercase();
        let has_many_digits = run.bytes().filter(u8::is_ascii_digit).count() > MOST_DIGITS;
        // A status code is a word, if the spec has it.
        let may_be_code = run.len() == "404".len();
        let is_camel_case = run.bytes().skip(1).any(|b| b.is_ascii_uppercase());
        if has_many_digits && !(may_be_code && self.in_spec(&whole).is_some()) {
            self.has_values = true;
        } else if run.starts_with(words::is_unspaced) {
            self.add_unspaced(run);
        } else if is_camel_case && self.in_spec(&whole).is_none() {
            words::split_run(run, |word| self.add(word.to_lowercase()));
        } else {
            self.add(whole);
        }
    }

    /// Adds one word, in lower case.
    fn add(&mut self, text: String) {
        if self.words.len() >= MOST_WORDS || text.is_empty() {
            return;
        }
        let is_unspaced = text.starts_with(words::is_unspaced);
        // In "files changed in a commit", `changed` starts to say which files.
        if text.ends_with("ed") && self.words.len() > 1 && Form::of(&self.previous).has_s() {
            self.phrase = self.phrase.saturating_add(1);
        }
        let is_one_character = text.chars().nth(1).is_none();
        let weight = if is_unspaced && is_one_character { VAGUE } else { 1.0 };
        let mut word = Word { form: Form::of(&text), weight, is_unspaced, phrase: self.phrase, ..Word::default() };
        let compound = if is_unspaced { None } else { self.compound(&text) };
        let mut stands_for = Vec::new();
        let mut is_filler = false;
        match self.term(&text) {
            Some((id, term)) => {
                self.read_known(&mut word, &text, id, &term);
                is_filler = term.class.is_filler();
                stands_for = term.stands_for;
            }
            None if is_unspaced || compound.is_some() => {}
            None => match self.guess(&text) {
                Some((id, term)) => self.read_as(&mut word, id, &term, GUESSED),
                None => stands_for = self.halves(&text),
            },
        }
        if let Some((id, term)) = compound {
            self.join_to_last(&mut word, is_filler, id, &term);
        }
        self.previous = if is_filler { String::new() } else { text };
        if is_filler {
            self.fillers.push(word);
        } else if stands_for.is_empty() {
            self.push(word);
        } else {
            self.push_spelled_out(&word, &stands_for);
        }
    }

    /// Reads a word that the index has, and notes what it tells of the sentence.
    fn read_known(&mut self, word: &mut Word, text: &str, id: TermId, term: &Term<'a>) {
        self.read_as(word, id, term, 1.0);
        if term.class == Class::Joint && !self.words.is_empty() {
            self.phrase = self.phrase.saturating_add(1);
        }
        self.note(term.cue);
        // "Creating a user" has a verb, but "billing address" and "active users" have none.
        let is_gerund = text.ends_with("ing") && self.words.is_empty() && !term.effects.intersects(Effects::ACT);
        if !term.verb_form.is_of(word.form) && !is_gerund {
            word.effects = Effects::empty();
        }
        if term.class == Class::Vague {
            word.is_vague = true;
            word.weight = VAGUE;
        }
    }

    /// Lets a word and the one before it both stand for `term`, as `web hook` and `log in` do for `webhook` and `login`.
    fn join_to_last(&mut self, second_half: &mut Word, is_filler: bool, id: TermId, term: &Term<'a>) {
        let mut joined = Word::default();
        self.read_as(&mut joined, id, term, JOINED);
        for reading in &mut joined.readings {
            reading.is_shared = true;
        }
        if !is_filler {
            second_half.readings.extend(&joined.readings);
        }
        let Some(first_half) = self.words.last_mut() else { return };
        if !term.effects.is_empty() {
            // `log` in `log in` has nothing to do with logs.
            first_half.readings.truncate(if is_filler { 0 } else { 1 });
            first_half.effects = term.effects;
        }
        first_half.readings.extend(&joined.readings);
    }

    /// Adds a word for each of `parts`, which may also match as the `whole` that stands for them.
    fn push_spelled_out(&mut self, whole: &Word, parts: &[TermId]) {
        for &id in parts {
            let mut readings = vec![self.reading(id, 1.0)];
            readings.extend(whole.readings.iter().map(|&reading| Reading { is_shared: true, ..reading }));
            let form = Form::of(self.archive.row(id).text);
            self.words.push(Word { form, weight: SPELLED_OUT, readings, ..whole.clone() });
        }
    }

    fn note(&mut self, cue: Cues) {
        let counts = match cue {
            Cues::ARTICLE => self.words.len() == 1,
            Cues::QUESTION | Cues::WISH => self.words.is_empty(),
            Cues::TARGET => !self.words.is_empty(),
            _ => true,
        };
        if counts {
            self.cues |= cue;
        }
        self.has_owner |= cue == Cues::TARGET && self.phrase == 1;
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
