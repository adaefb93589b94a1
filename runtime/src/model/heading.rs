//! What the second stage of ranking knows of a document.

use wincode::{SchemaRead, SchemaWrite};

use super::OperationId;
use super::index::{Form, TermId};
use crate::store::record_id;

/// The words that name a document, in order.
#[derive(Debug, Default, SchemaRead, SchemaWrite)]
pub struct Heading<'a> {
    /// Packed tokens of the summary or name.
    pub title: &'a [u8],
    /// Packed tokens of the path's fixed segments.
    pub path: &'a [u8],
    /// Only operations have these.
    pub traits: Option<Traits>,
}
record_id!(HeadingId => Heading<'a>);

/// What kind of operation it is, and its place in the API.
#[derive(Clone, Copy, Debug, Default, SchemaRead, SchemaWrite)]
pub struct Traits {
    pub is_get: bool,
    pub has_body: bool,
    pub placeholders: u8,
    /// Whether its path ends in a placeholder.
    pub names_one: bool,
    /// Whether another operation does the same to a single one of its things.
    pub has_single_twin: bool,
    /// How many operations share its path.
    pub methods: u8,
    /// How much of the API lies under its collection, out of 255. The main things have the most.
    pub reach: u8,
    /// Equal for operations that do the same thing under different parents.
    pub family: u32,
    /// The operation that yields this one's path parameter.
    pub lookup: Option<OperationId>,
}

/// What a word does in a heading.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Verb,
    /// The noun for what is acted on: `comments` in "List review comments of an issue".
    Head,
    /// A word for whose it is: `issue` in the same.
    Owner,
    Other,
}

/// A word of a heading.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token {
    pub term: TermId,
    pub form: Form,
    pub part: Part,
    /// How rare it is, from 1 to [`Token::HEAVIEST`].
    pub weight: u8,
}

impl Token {
    pub const HEAVIEST: u8 = 63;

    #[cfg(feature = "bake")]
    pub fn pack(self) -> [u8; 5] {
        let [low, middle, high] = self.term.pack();
        [low, middle, high, self.form.0, self.weight << 2 | self.part as u8]
    }

    pub(crate) fn unpack(bytes: &[u8]) -> impl Iterator<Item = Self> {
        bytes.as_chunks().0.iter().map(|&[low, middle, high, form, rest]| Self {
            term: TermId::unpack([low, middle, high]),
            form: Form(form),
            part: [Part::Verb, Part::Head, Part::Owner, Part::Other][usize::from(rest & 3)],
            weight: rest >> 2,
        })
    }
}
