//! The search index as it is stored. The generator decides what goes in; the weights are baked.

use wincode::{SchemaRead, SchemaWrite};

use crate::archive::{Archive, Column, RecordId, RowId, Span, Table, record_id, row_id};
use crate::model::OperationId;

/// What a search looks through.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Kind {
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
    /// The spec's words in byte order, one a line, for finding those spelled like an unknown word.
    pub spellings: Span,
    /// Where in `spellings` each letter starts, and where the last ends.
    pub spellings_by_initial: Column,
    /// One [`Effects`] byte for each operation.
    pub effects: Span,
    /// For each [`Kind`], one [`Heading`] per document.
    pub headings: [Column; 4],
}

/// What an operation does, or what a verb asks for: a set of bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, SchemaRead, SchemaWrite)]
pub struct Effects(pub u8);

impl Effects {
    pub const READ: Self = Self(1);
    pub const LIST: Self = Self(2);
    pub const CREATE: Self = Self(4);
    pub const UPDATE: Self = Self(8);
    pub const DELETE: Self = Self(16);
    /// A change that is none of the above, such as sending or restarting.
    pub const ACT: Self = Self(32);
    /// A webhook or callback.
    pub const NOTIFY: Self = Self(64);
    pub const DEPRECATED: Self = Self(128);
    pub const READS: Self = Self(Self::READ.0 | Self::LIST.0);
    pub const WRITES: Self = Self(Self::CREATE.0 | Self::UPDATE.0 | Self::DELETE.0 | Self::ACT.0);

    pub fn has(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl std::ops::BitOr for Effects {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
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

/// A stem of the spec or of the word lists.
#[derive(Debug, Default, SchemaRead, SchemaWrite)]
pub struct Term<'a> {
    pub text: &'a str,
    pub class: Class,
    /// What it asks for when it is a query's verb.
    pub effects: Effects,
    /// For each [`Kind`], how rare it is, in units of [`RARITY_UNIT`]. Zero where it does not occur.
    pub rarity: [u8; 4],
    /// For each [`Kind`], the documents that hold it; see `postings`.
    pub postings: [&'a [u8]; 4],
    /// Terms of like meaning that the spec uses, each with its likeness out of 255.
    pub related: Vec<(TermId, u8)>,
    /// The words that it is short for, as `pr` is for `pull request`.
    pub stands_for: Vec<TermId>,
}
row_id!(TermId => Term<'a>, in search.terms);

pub const RARITY_UNIT: f32 = 1.0 / 20.0;

/// A word of a heading.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Token {
    pub term: TermId,
    /// See [`super::words::form`].
    pub form: u8,
    /// How much of the heading's meaning it carries, out of 255 for the whole heading.
    pub share: u8,
}

impl Token {
    const BYTES: usize = 5;

    #[cfg(feature = "bake")]
    pub fn pack(tokens: &[Self]) -> Vec<u8> {
        let bytes = |token: &Self| {
            let [low, middle, high, _] = (token.term.index() as u32).to_le_bytes();
            [low, middle, high, token.form, token.share]
        };
        tokens.iter().flat_map(bytes).collect()
    }

    pub(super) fn unpack(bytes: &[u8]) -> impl Iterator<Item = Self> {
        bytes.as_chunks::<{ Self::BYTES }>().0.iter().map(|&[low, middle, high, form, share]| {
            let term = TermId::new(u32::from_le_bytes([low, middle, high, 0]) as usize);
            Self { term, form, share }
        })
    }
}

/// The words that name a document, in order, for the second stage of ranking.
#[derive(Debug, Default, SchemaRead, SchemaWrite)]
pub struct Heading<'a> {
    /// Packed tokens of the summary or name.
    pub title: &'a [u8],
    /// Packed tokens of the path's fixed segments.
    pub path: &'a [u8],
    /// How many placeholders the path has.
    pub placeholders: u8,
    /// Equal for operations that do the same thing under different parents.
    pub family: u32,
    /// The operations that yield this one's path parameters.
    pub lookups: Vec<OperationId>,
}
record_id!(HeadingId => Heading<'a>);

impl Index {
    pub(super) fn term<'a>(&self, archive: &'a Archive, stem: &str) -> Option<(TermId, Term<'a>)> {
        let id: TermId = self.terms_by_text.candidate(archive, stem)?;
        Some((id, archive.row(id))).filter(|(_, term)| term.text == stem)
    }

    pub(crate) fn heading<'a>(&self, archive: &'a Archive, kind: Kind, document: u32) -> Heading<'a> {
        archive.get(HeadingId::at(archive.cell(self.headings[kind as usize], document as usize)))
    }

    /// The words that start with one letter from `a` to `z`.
    pub(super) fn spellings_like<'a>(
        &self,
        archive: &'a Archive,
        initial: u8,
    ) -> impl Iterator<Item = &'a [u8]> + use<'a> {
        let initial = usize::from(initial - b'a');
        let bound = |index| archive.cell(self.spellings_by_initial, index) as usize;
        archive.bytes(self.spellings)[bound(initial)..bound(initial + 1)].split(|&b| b == b'\n')
    }
}

/// Reads a posting list as documents and how strongly each holds the term, out of 255.
///
/// A posting is two bytes: the distance from the last document, then the strength. A strength of zero
/// marks a filler that only skips its distance times 256.
pub(super) fn postings(bytes: &[u8], mut visit: impl FnMut(usize, u8)) {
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
    fn postings_survive_any_gap() {
        let written = [(0, 9), (255, 1), (511, 255), (512, 7), (200_000, 3)];
        let mut list = PostingList::default();
        written.iter().for_each(|&(document, strength)| list.push(document, strength));
        let mut read = Vec::new();
        postings(list.bytes(), |document, strength| read.push((document, strength)));
        assert_eq!(read, written);
    }
}
