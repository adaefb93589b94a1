//! Every term of a spec, and the postings that pile up under each.

use std::ops::{Index, IndexMut};

use ecow::EcoString;
use foldhash::HashMap;
use specbake_runtime::archive::RowId;
use specbake_runtime::search::{Effects, Kind, PostingList, TermId, words};

/// Longer runs are hashes and sample tokens, which nobody types.
const LONGEST_WORD: usize = 40;

#[derive(Default)]
pub(super) struct Entry {
    pub text: EcoString,
    pub is_filler: bool,
    pub effects: Effects,
    pub related: Vec<(TermId, u8)>,
    pub stands_for: Vec<TermId>,
    pub postings: [PostingList; 4],
    /// How many documents of each kind hold it, those that barely do counting for less.
    pub spread: [f32; 4],
    /// Its weight in the document that is being added.
    weight: f32,
}

/// One word of a text.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Word {
    pub term: TermId,
    pub form: u8,
    /// Whether it only repeats the words before it, joined: `github` after `git` and `hub`.
    pub is_joined: bool,
}

#[derive(Default)]
pub(super) struct Vocabulary {
    pub entries: Vec<Entry>,
    by_stem: HashMap<EcoString, TermId>,
    /// Where in `split` the words of each run of letters are. Stemming is the slow part, and runs repeat.
    by_run: HashMap<EcoString, (u32, u32)>,
    split: Vec<Word>,
    touched: Vec<TermId>,
}

impl Index<TermId> for Vocabulary {
    type Output = Entry;

    fn index(&self, id: TermId) -> &Entry {
        &self.entries[id.index()]
    }
}

impl IndexMut<TermId> for Vocabulary {
    fn index_mut(&mut self, id: TermId) -> &mut Entry {
        &mut self.entries[id.index()]
    }
}

impl Vocabulary {
    /// The term of a word in lower case.
    pub fn term(&mut self, word: &str) -> TermId {
        *self.by_stem.entry(words::stem(word).into()).or_insert_with_key(|stem| {
            self.entries.push(Entry { text: stem.clone(), ..Entry::default() });
            TermId::new(self.entries.len() - 1)
        })
    }

    pub fn knows(&self, stem: &str) -> bool {
        self.by_stem.contains_key(stem)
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

    fn learn(&mut self, run: &str) -> (u32, u32) {
        let start = self.split.len();
        let mut add = |word: &str, is_joined| {
            if word.len() <= LONGEST_WORD {
                let word = word.to_lowercase();
                let term = self.term(&word);
                self.split.push(Word { term, form: words::form(&word), is_joined });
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
    pub fn post(&mut self, kind: Kind, document: usize) {
        for term in self.touched.drain(..) {
            let entry = &mut self.entries[term.index()];
            let weight = std::mem::take(&mut entry.weight);
            let strength = weight / (weight + crate::index::documents::knob(10, 1.2));
            entry.postings[kind as usize].push(document, (strength * 255.0) as u8);
            entry.spread[kind as usize] += (strength * 2.0).min(1.0);
        }
    }
}
