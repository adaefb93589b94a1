//! The search index as it is stored. The generator decides what goes in; the weights are baked.

use bitflags::bitflags;
use wincode::{SchemaRead, SchemaWrite};

use super::Archive;
use super::archive::listed_id;
use super::heading::{Heading, HeadingId};
use crate::store::{Column, RecordId, RowId, Span, Table};

/// What a search looks through.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum DocumentKind {
    #[default]
    Operation,
    Schema,
    Field,
    Guide,
}

#[derive(Debug, SchemaRead, SchemaWrite)]
pub struct Index {
    pub terms: Column,
    pub terms_by_text: Table,
    /// Four bytes for each term: its inverse document frequency (IDF) in each [`DocumentKind`], in units of [`IDF_UNIT`]. Zero where it is not.
    pub idfs: Span,
    pub postings: [Postings; 4],
    /// The spec's words in byte order, one a line, for finding those spelled like an unknown word.
    pub spellings: Span,
    /// Where in `spellings` each letter starts, and where the last ends.
    pub spellings_by_initial: Column,
    /// One [`Effects`] byte for each operation.
    pub effects: Span,
    /// For each [`DocumentKind`], the offset of one [`Heading`] per document.
    pub headings: [Column; 4],
}

/// The posting lists of one [`DocumentKind`], back to back; see `postings`.
#[derive(Debug, SchemaRead, SchemaWrite)]
pub struct Postings {
    pub lists: Span,
    /// Where each term's list starts, and where the last ends.
    pub starts: Column,
}

/// What an operation does, or what a verb asks for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, SchemaRead, SchemaWrite)]
pub struct Effects(u8);

bitflags! {
    impl Effects: u8 {
        const READ = 1;
        const LIST = 1 << 1;
        const CREATE = 1 << 2;
        const UPDATE = 1 << 3;
        const DELETE = 1 << 4;
        /// A change that is none of the above, such as sending or restarting.
        const ACT = 1 << 5;
        /// A webhook or callback.
        const NOTIFY = 1 << 6;
        const DEPRECATED = 1 << 7;
        const READS = Self::READ.bits() | Self::LIST.bits();
        const WRITES = Self::CREATE.bits() | Self::UPDATE.bits() | Self::DELETE.bits() | Self::ACT.bits();
    }
}

/// What a word does in a sentence.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, SchemaRead, SchemaWrite)]
pub enum Class {
    #[default]
    Content,
    /// A word such as `information`, which fits nearly any operation.
    Vague,
    /// A word such as `the`, which finds nothing.
    Filler,
    /// A filler such as `of`, which ends one phrase and starts the next.
    Joint,
}

impl Class {
    pub fn is_filler(self) -> bool {
        matches!(self, Self::Filler | Self::Joint)
    }
}

/// What a small word gives away about the query that it is in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, SchemaRead, SchemaWrite)]
pub struct Cues(u8);

bitflags! {
    impl Cues: u8 {
        /// The word before it is a verb, as in "pin a message".
        const ARTICLE = 1;
        /// It opens a question, which a read answers.
        const QUESTION = 1 << 1;
        /// It comes before a thing to do, as in "how do I".
        const WISH = 1 << 2;
        /// It leads to where something goes.
        const TARGET = 1 << 3;
        /// It asks about one thing.
        const DETAIL = 1 << 4;
        /// It asks about several.
        const MANY = 1 << 5;
    }
}

/// What stemming loses: which word of a stem it is, as `manager` or `managed`, and whether it ends in an `s`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, SchemaRead, SchemaWrite)]
pub struct Form(pub(crate) u8);

impl Form {
    /// `word` is in lower case.
    pub fn of(word: &str) -> Self {
        let has_s = word.ends_with('s') && !["ss", "us", "is"].iter().any(|ending| word.ends_with(ending));
        let root = word.trim_end_matches(['s', 'e', 'i', 'y']);
        Self(root.bytes().fold(0u8, |hash, b| hash.wrapping_mul(31).wrapping_add(b)) << 1 | u8::from(has_s))
    }

    /// Whether it is a plural, or a verb as in "lists the pets".
    pub fn has_s(self) -> bool {
        self.0 & 1 == 1
    }

    /// Whether the two are one word, but for an `s`.
    pub fn is_of(self, other: Self) -> bool {
        self.0 >> 1 == other.0 >> 1
    }
}

/// A stem of the spec or of the word lists.
#[derive(Debug, Default, SchemaRead, SchemaWrite)]
pub struct Term<'a> {
    pub text: &'a str,
    pub class: Class,
    pub cue: Cues,
    /// What it asks for when it is a query's verb.
    pub effects: Effects,
    /// The form in which it is one: `activate`, but not `active`.
    pub verb_form: Form,
    /// Packed links to the terms of the spec that a query may mean by it.
    pub related: &'a [u8],
    /// The words that it is short for, as `pr` is for `pull request`.
    pub stands_for: Vec<TermId>,
}
listed_id!(TermId => Term<'a>, in search.terms);

impl TermId {
    #[cfg(feature = "bake")]
    pub(crate) fn pack(self) -> [u8; 3] {
        let [low, middle, high, _] = self.0.to_le_bytes();
        [low, middle, high]
    }

    pub(crate) fn unpack([low, middle, high]: [u8; 3]) -> Self {
        Self(u32::from_le_bytes([low, middle, high, 0]))
    }
}

/// A term of like meaning.
#[derive(Clone, Copy, Debug)]
pub struct Link {
    pub term: TermId,
    /// Out of 255.
    pub likeness: u8,
}

impl Link {
    #[cfg(feature = "bake")]
    pub fn pack(self) -> [u8; 4] {
        let [low, middle, high] = self.term.pack();
        [low, middle, high, self.likeness]
    }

    pub(crate) fn unpack(bytes: &[u8]) -> impl ExactSizeIterator<Item = Self> {
        bytes.as_chunks().0.iter().map(|&[term @ .., likeness]: &[u8; 4]| Self { term: TermId::unpack(term), likeness })
    }
}

/// One byte then spans the IDF of up to 340,000 documents.
pub const IDF_UNIT: f32 = 1.0 / 20.0;

impl Index {
    pub(crate) fn term<'a>(&self, archive: &'a Archive, stem: &str) -> Option<(TermId, Term<'a>)> {
        archive.find::<TermId>(self.terms_by_text, stem, |term| term.text == stem)
    }

    pub(crate) fn idf(&self, archive: &Archive, term: TermId) -> [u8; 4] {
        archive.bytes(self.idfs).as_chunks().0[term.index()]
    }

    /// Calls `visit` with each document that holds `term`, and how strongly, out of 255.
    pub(crate) fn visit_postings(
        &self,
        archive: &Archive,
        kind: DocumentKind,
        term: TermId,
        visit: impl FnMut(usize, u8),
    ) {
        let Postings { lists, starts } = self.postings[kind as usize];
        let start = |row| archive.cell(starts, row) as usize;
        postings(&archive.bytes(lists)[start(term.index())..start(term.index() + 1)], visit);
    }

    pub(crate) fn heading<'a>(&self, archive: &'a Archive, kind: DocumentKind, document: u32) -> Heading<'a> {
        archive.get(HeadingId::at(archive.cell(self.headings[kind as usize], document as usize)))
    }

    /// The words that start with one letter from `a` to `z`.
    pub(crate) fn spellings_like<'a>(
        &self,
        archive: &'a Archive,
        initial: u8,
    ) -> impl Iterator<Item = &'a [u8]> + use<'a> {
        let initial = usize::from(initial - b'a');
        let bound = |index| archive.cell(self.spellings_by_initial, index) as usize;
        archive.bytes(self.spellings)[bound(initial)..bound(initial + 1)].split(|&b| b == b'\n')
    }
}

/// A posting is two bytes: the distance from the last document, then the strength. A strength of zero
/// marks a filler that only skips its distance times 256.
fn postings(bytes: &[u8], mut visit: impl FnMut(usize, u8)) {
    let mut document = 0;
    for &[gap, strength] in bytes.as_chunks().0 {
        if strength == 0 {
            document += usize::from(gap) << 8;
        } else {
            document += usize::from(gap);
            visit(document, strength);
        }
    }
}

/// Builds the list that `postings` reads, from documents in rising order.
#[cfg(feature = "bake")]
#[derive(Clone, Default)]
pub struct PostingList {
    bytes: Vec<u8>,
    last: usize,
}

#[cfg(feature = "bake")]
impl PostingList {
    pub fn push(&mut self, document: usize, strength: u8) {
        let mut gap = document - self.last;
        while gap > 255 {
            let skip = (gap >> 8).min(255);
            self.bytes.extend([skip as u8, 0]);
            gap -= skip << 8;
        }
        self.bytes.extend([gap as u8, strength.max(1)]);
        self.last = document;
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }
}

#[cfg(all(test, feature = "bake"))]
mod tests {
    use super::*;

    #[test]
    fn a_form_tells_another_word_from_a_plural() {
        for (one, many) in
            [("policy", "policies"), ("status", "statuses"), ("file", "files"), ("reviewer", "reviewers")]
        {
            assert!(Form::of(one).is_of(Form::of(many)) && Form::of(many).has_s() && !Form::of(one).has_s(), "{one}");
        }
        assert!(!Form::of("reviewers").is_of(Form::of("reviews")));
    }

    #[test]
    fn postings_survive_any_gap() {
        let written = [(0, 9), (255, 1), (511, 255), (512, 7), (200_000, 3)];
        let mut list = PostingList::default();
        for &(document, strength) in written.iter() {
            list.push(document, strength);
        }
        let mut read = Vec::new();
        postings(list.bytes(), |document, strength| read.push((document, strength)));
        assert_eq!(read, written);
    }
}
