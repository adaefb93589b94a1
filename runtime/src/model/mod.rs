//! The resolved model: one shape for every OpenAPI version, with no references left to follow.
//!
//! It is for display, and lossy on purpose: `allOf` is merged, and keywords that a reader has no use for are dropped. What
//! must be exact reads the normalized source instead.
//!
//! Records are flat. They link to each other by id, and to the source for text and example values.

mod archive;
pub mod digest;
pub mod heading;
pub mod index;
mod operation;
mod schema;

use wincode::{SchemaRead, SchemaWrite};

use self::archive::listed_id;
pub use self::archive::{Archive, Listed};
use self::index::Index;
pub use self::operation::*;
pub use self::schema::*;
use crate::store::{Column, Span, Table, ValueId, record_id};

/// Where everything else is. Its size does not depend on the spec's.
#[derive(Debug, SchemaRead, SchemaWrite)]
pub struct Root {
    pub info: InfoId,
    pub document: ValueId,
    pub operations: Column,
    /// The [`digest`] of each operation's method, and of its path.
    pub method_digests: Span,
    pub path_digests: Column,
    pub structures: Column,
    /// One row for each structure.
    pub users: Column,
    pub named_schemas: Column,
    pub field_names: Column,
    pub groups: Column,
    pub sections: Column,
    /// By `operationId`, by made-up id and by webhook name.
    pub operations_by_id: Table,
    /// By `operationId` with case and punctuation taken out.
    pub operations_by_folded_id: Table,
    /// The first operation of a path. The others follow it.
    pub operations_by_path: Table,
    /// Group ids in byte order of their names. A name can stand at several places of the outline.
    pub groups_by_name: Column,
    pub schemas_by_name: Table,
    pub fields_by_name: Table,
    pub search: Index,
}

/// What the handshake and the overview say.
#[derive(Debug, SchemaRead, SchemaWrite)]
pub struct Info<'a> {
    pub title: &'a str,
    pub version: &'a str,
    pub servers: ServersId,
    pub security: SecurityId,
    pub schemes: SchemesId,
    pub calls: u32,
    pub webhooks: u32,
    pub guides: u32,
}
record_id!(InfoId => Info<'a>);

/// A tag, or a heading over tags.
#[derive(Debug, SchemaRead, SchemaWrite)]
pub struct Group<'a> {
    pub name: &'a str,
    /// What the docs call it, where that is not its name.
    pub title: Option<ValueId>,
    pub description: Option<ValueId>,
    /// Groups are stored in outline order, so a group's children follow it one level deeper.
    pub level: u8,
    pub operations: Vec<OperationId>,
}
listed_id!(GroupId => Group<'a>, in groups);

/// The name of the group that holds operations with no tag.
pub const UNTAGGED: &str = "untagged";

/// Where a run of prose comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, SchemaRead, SchemaWrite)]
pub enum Origin {
    Guide,
    /// The description of the API or of a tag.
    Spec,
}

/// Markdown from one heading to the next. A page's sections are consecutive; the first has level 0.
#[derive(Debug, SchemaRead, SchemaWrite)]
pub struct Section<'a> {
    pub origin: Origin,
    /// The name of the guide or tag.
    pub page: &'a str,
    pub heading: String,
    /// Unique within the page.
    pub anchor: String,
    pub level: u8,
    pub text: &'a str,
}
listed_id!(SectionId => Section<'a>, in sections);
