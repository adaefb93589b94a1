//! Ranks operations, schemas, fields and guide sections for a query. `docs/search.md` explains how.

mod index;
mod query;
mod rank;
pub mod words;

#[cfg(feature = "bake")]
pub use self::index::PostingList;
pub use self::index::{Class, Effects, Heading, HeadingId, Index, Kind, RARITY_UNIT, Term, TermId, Token};
pub(crate) use self::query::Query;
pub(crate) use self::rank::{Hit, rank};
