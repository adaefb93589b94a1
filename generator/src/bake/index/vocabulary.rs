//! Every term of a spec, and the postings that pile up under each.

use std::ops::{Index, IndexMut};

use ecow::EcoString;
use foldhash::HashMap;
use specbake_runtime::model::index::{Class, Cues, DocumentKind, Effects, Form, IDF_UNIT, Link, PostingList, TermId};
use specbake_runtime::prose::words;
use specbake_runtime::store::RowId;

/// Longer runs are hashes and sample tokens, which nobody types.
const LONGEST_WORD: usize = 40;
/// The weight at which a term has half of its full strength.
const SATURATION: f32 = 1.4;

#[derive(Default)]
pub(super) struct TermStats {
    pub text: EcoString,
    pub class: Class,
    pub cue: Cues,
    pub effects: Effects,
    pub verb_form: Form,
    pub related: Vec<Link>,
    pub stands_for: Vec<TermId>,
    pub postings: [PostingList; 4],
    /// How many documents of each kind hold it, those that barely do counting for less.
    pub spread: [f32; 4],
    pub idf: [u8; 4],
    /// Its weight in the document that is being added.
    weight: f32,
}

impl TermStats {
    /// Whether the word lists know it as a word of a script without spaces.
    pub fn is_listed_pair(&self) -> bool {
        let is_listed = self.class != Class::Content || self.effects != Effects::default() || !self.related.is_empty();
        is_listed && self.text.starts_with(words::is_unspaced)
    }
}

/// One word of a text.
#[derive(Clone, Copy)]
pub(super) struct Word {
    pub term: TermId,
    pub form: Form,
    /// Whether it only repeats the words before it, joined: `github` after `git` and `hub`.
    pub is_joined: bool,
    /// Whether a joint such as `of` stood right before it.
    pub opens_phrase: bool,
}

#[derive(Default)]
pub(super) struct Vocabulary {
    pub entries: Vec<TermStats>,
    by_stem: HashMap<EcoString, TermId>,
    /// Where in `split` the words of each run of letters are. Stemming is the slow part, and runs repeat.
    by_run: HashMap<EcoString, (u32, u32)>,
    split: Vec<Word>,
    touched: Vec<TermId>,
    /// Each word as it was written, in lower case, for finding what a typo meant.
    pub spellings: Vec<EcoString>,
}

impl Index<TermId> for Vocabulary {
    type Output = TermStats;

    fn index(&self, id: TermId) -> &TermStats {
        &self.entries[id.index()]
    }
}

impl IndexMut<TermId> for Vocabulary {
    fn index_mut(&mut self, id: TermId) -> &mut TermStats {
        &mut self.entries[id.index()]
    }
}

impl Vocabulary {
    /// The term of a word in lower case.
    pub fn term(&mut self, word: &str) -> TermId {
        match self.find(word).filter(|&id| self[id].class.is_filler()) {
            Some(filler) => filler,
            None => self.exact(&words::stem(word)),
        }
    }

    /// Fillers are not stemmed, or `called` would take `call` with it.
    pub fn exact(&mut self, text: &str) -> TermId {
        *self.by_stem.entry(text.into()).or_insert_with_key(|stem| {
            self.entries.push(TermStats { text: stem.clone(), ..TermStats::default() });
            TermId::new(self.entries.len() - 1)
        })
    }

    pub fn find(&self, stem: &str) -> Option<TermId> {
        self.by_stem.get(stem).copied()
    }

    /// What `word` does, if it is a verb in the form of one.
    pub fn as_verb(&self, word: Word) -> Option<Effects> {
        let entry = &self[word.term];
        (entry.effects != Effects::default() && entry.verb_form.is_of(word.form)).then_some(entry.effects)
    }

    /// The words of `text`, fillers among them.
    pub fn words(&mut self, text: &str) -> Vec<Word> {
        let mut found = Vec::with_capacity(text.len().min(1024) / 5);
        for run in words::runs(&words::plain(text)) {
            let (start, end) = self.by_run.get(run).copied().unwrap_or_else(|| self.learn(run));
            found.extend_from_slice(&self.split[start as usize..end as usize]);
        }
        found
    }

    /// The same, with a word that is several of `known` run together given as those, and then as itself.
    pub fn words_split_by(&mut self, text: &str, known: &[Word]) -> Vec<Word> {
        let mut found = self.words(text);
        if let [whole] = &mut found[..]
            && (8..=LONGEST_WORD).contains(&text.len())
            && let Some(mut parts) = self.parts(&self[whole.term].text, known, whole.term)
        {
            whole.is_joined = true;
            parts.reverse();
            let entry = &mut self[whole.term];
            if entry.stands_for.is_empty() && entry.related.is_empty() {
                entry.stands_for = parts.iter().map(|part| part.term).collect();
            }
            found.splice(..0, parts);
        }
        found
    }

    /// The known words that `stem` is made of, the last first. Each but the last may have an ending of a few letters.
    fn parts(&self, stem: &str, known: &[Word], whole: TermId) -> Option<Vec<Word>> {
        let is_part = |word: &&Word| word.term != whole && !word.is_joined && self[word.term].text.len() >= 3;
        let (word, rest) = known
            .iter()
            .filter(is_part)
            .filter_map(|word| Some((word, stem.strip_prefix(self[word.term].text.as_str())?)))
            .min_by_key(|(_, rest)| rest.len())?;
        if rest.len() < 3 {
            return (stem != self[whole].text).then(|| vec![*word]);
        }
        let mut parts = (0..=3).find_map(|ending| self.parts(rest.get(ending..)?, known, whole))?;
        parts.push(*word);
        Some(parts)
    }

    fn learn(&mut self, run: &str) -> (u32, u32) {
        let start = self.split.len();
        let mut add = |word: &str, is_joined| {
            if word.len() <= LONGEST_WORD {
                let word = word.to_lowercase();
                let term = self.term(&word);
                self.spellings.extend(
                    (word.len() >= 4 && word.bytes().all(|b| b.is_ascii_lowercase())).then(|| word.as_str().into()),
                );
                self.split.push(Word { term, form: Form::of(&word), is_joined, opens_phrase: false });
            }
        };
        let mut parts = 0;
        words::split_run(run, |part| {
            parts += 1;
            add(part, false);
        });
        if parts == 2 {
            add(run, true);
            if let [first, second, joined] = self.split[start..] {
                let entry = &mut self.entries[joined.term.index()];
                if entry.stands_for.is_empty() && entry.related.is_empty() && run.len() > 6 {
                    entry.stands_for = vec![first.term, second.term];
                }
            }
        }
        let range = (start as u32, self.split.len() as u32);
        self.by_run.insert(run.into(), range);
        range
    }

    /// Adds weight to a term of the document that is being added.
    pub fn weigh(&mut self, term: TermId, weight: f32) {
        if self[term].weight == 0.0 {
            self.touched.push(term);
        }
        self[term].weight += weight;
    }

    /// Ends a document. As in BM25, weight saturates: a term's fifth mention adds little.
    pub fn post(&mut self, kind: DocumentKind, document: usize) {
        for term in self.touched.drain(..) {
            let entry = &mut self.entries[term.index()];
            let weight = std::mem::take(&mut entry.weight);
            let strength = weight / (weight + SATURATION);
            entry.postings[kind as usize].push(document, (strength * 255.0) as u8);
            entry.spread[kind as usize] += (strength * 2.0).min(1.0);
        }
    }

    /// Ends a kind of document, of which there were `count`. Rarity is BM25's inverse document frequency.
    pub fn settle(&mut self, kind: DocumentKind, count: usize) {
        for entry in self.entries.iter_mut().filter(|entry| entry.spread[kind as usize] > 0.0) {
            let spread = entry.spread[kind as usize];
            let idf = (1.0 + (count as f32 - spread + 0.5) / (spread + 0.5)).ln();
            entry.idf[kind as usize] = ((idf / IDF_UNIT) as u8).max(4);
        }
    }
}
