//! Ranks operations, schemas, fields and guide sections for a query. `docs/search.md` explains how.

mod heading;
mod index;
mod query;
mod rank;
pub mod words;

pub use self::heading::{Heading, HeadingId, Part, Token, Traits};
#[cfg(feature = "bake")]
pub use self::index::PostingList;
pub use self::index::{Class, Cue, Effects, Index, Kind, Link, Postings, RARITY_UNIT, Term, TermId};
pub(crate) use self::query::Query;
#[cfg(feature = "bake")]
pub use self::rank::{Formula, UNITS, evidence_for};
pub(crate) use self::rank::{Hit, rank};
