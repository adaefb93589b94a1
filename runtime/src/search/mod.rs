//! Ranks operations, schemas, fields and guide sections for a query. `docs/search.md` explains how.

pub(crate) mod hits;
mod query;
mod rank;
pub(crate) mod suggest;

pub(crate) use self::hits::Search;
pub(crate) use self::query::Query;
#[cfg(feature = "bake")]
pub use self::rank::{HIDDEN_UNITS, Network, features_for};
pub(crate) use self::rank::{Hit, rank};
