//! Compact text answers, for a reader with a task and a small context.

mod access;
mod blocks;
mod curl;
mod entry;
mod examples;
mod expression;
mod groups;
mod guide;
mod label;
mod layout;
mod operation;
mod outline;
mod overview;
mod page;
mod part;
mod schema;
mod search;
mod verdict;

pub(crate) use self::groups::groups;
pub(crate) use self::guide::guide;
pub(crate) use self::operation::operation;
pub(crate) use self::overview::overview;
pub(crate) use self::page::{Draft, Link, Pages, Subject};
pub(crate) use self::schema::schema;
pub(crate) use self::search::search;
pub(crate) use self::verdict::{INVALID, verdict};
