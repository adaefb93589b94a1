//! The schema graph, with `allOf` merged.
//!
//! A [`Schema`] is one use of a type, with the words and bounds that hold there. What it contains is a
//! [`Structure`], which all uses share. Every cycle passes through a structure.

use bitflags::bitflags;
use wincode::{SchemaRead, SchemaWrite};

use super::OperationId;
use super::archive::listed_id;
use crate::store::{KeyId, ValueId, record_id};

/// A set of JSON types. The empty set allows any value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, SchemaRead, SchemaWrite)]
pub struct Types(u8);

bitflags! {
    impl Types: u8 {
        const STRING = 1;
        const INTEGER = 1 << 1;
        const NUMBER = 1 << 2;
        const BOOLEAN = 1 << 3;
        const ARRAY = 1 << 4;
        const OBJECT = 1 << 5;
        const NULL = 1 << 6;
        /// The schema `false`.
        const NEVER = 1 << 7;
    }
}

impl Types {
    pub const ANY: Self = Self::empty();

    pub const NAMED: [(&str, Self); 8] = [
        ("string", Self::STRING),
        ("integer", Self::INTEGER),
        ("number", Self::NUMBER),
        ("boolean", Self::BOOLEAN),
        ("array", Self::ARRAY),
        ("object", Self::OBJECT),
        ("null", Self::NULL),
        ("never", Self::NEVER),
    ];

    /// The types that one or the other allows.
    pub fn either(self, other: Self) -> Self {
        if self == Self::ANY || other == Self::ANY { Self::ANY } else { self | other }
    }
}

/// Which way data travels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, SchemaRead, SchemaWrite)]
pub enum Direction {
    #[default]
    Both,
    Request,
    Response,
}

impl Direction {
    /// The directions that both allow.
    pub fn meet(self, other: Self) -> Option<Self> {
        match (self, other) {
            (Self::Both, only) | (only, Self::Both) => Some(only),
            _ => (self == other).then_some(self),
        }
    }
}

/// A keyword whose value is shown as the spec spells it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, SchemaRead, SchemaWrite)]
pub enum Facet {
    Format,
    Default,
    Minimum,
    ExclusiveMinimum,
    Maximum,
    ExclusiveMaximum,
    MultipleOf,
    MinLength,
    MaxLength,
    Pattern,
    MinItems,
    MaxItems,
    UniqueItems,
    MinProperties,
    MaxProperties,
    ContentMediaType,
    ContentEncoding,
    DependentRequired,
    /// No keys but the listed ones are allowed.
    Closed,
    Xml,
    Title,
    Example,
    /// A reference that leads nowhere.
    Unresolved,
}

#[derive(Clone, Debug, Default, PartialEq, SchemaRead, SchemaWrite)]
pub struct Schema {
    pub types: Types,
    pub nullable: bool,
    pub deprecated: bool,
    /// `Response` for `readOnly`, `Request` for `writeOnly`.
    pub direction: Direction,
    pub description: Option<ValueId>,
    /// From `enum` or `const`.
    pub values: Vec<ValueId>,
    pub facets: Vec<(Facet, ValueId)>,
    pub structure: Option<StructureId>,
}
record_id!(SchemaId => Schema);

impl Schema {
    pub fn facet(&self, facet: Facet) -> Option<ValueId> {
        self.facets.iter().find(|(known, _)| *known == facet).map(|&(_, value)| value)
    }
}

#[derive(Debug, Default, SchemaRead, SchemaWrite)]
pub struct Structure {
    /// The name under `components/schemas`.
    pub name: Option<KeyId>,
    /// Whether a field in it, at any depth, travels one way only.
    pub directional: bool,
    /// The length of the list at `fields`, which a label has no need to read.
    pub field_count: u32,
    pub fields: Option<FieldsId>,
    /// The fields that all its variants have alike, which an answer writes once, above them.
    pub shared: Option<FieldsId>,
    pub items: Option<SchemaId>,
    /// From `additionalProperties`.
    pub map_values: Option<SchemaId>,
    pub rules: Vec<(Rule, SchemaId)>,
    pub choices: Vec<Choice>,
    /// What its parent's discriminator must say to select it.
    pub tag: Option<TagId>,
}
listed_id!(StructureId => Structure, in structures);

#[derive(Debug, SchemaRead, SchemaWrite)]
pub struct Tag<'a> {
    pub field: &'a str,
    pub value: &'a str,
}
record_id!(TagId => Tag<'a>);

#[derive(Clone, Copy, Debug, SchemaRead, SchemaWrite)]
pub struct Field {
    pub name: KeyId,
    pub required: bool,
    /// Missing where the spec requires the field here and describes it elsewhere, or nowhere.
    pub schema: Option<SchemaId>,
}
record_id!(FieldsId => Vec<Field>);

/// A subschema that is neither a field, an item nor a variant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, SchemaRead, SchemaWrite)]
pub enum Rule {
    /// One place of a tuple.
    Position(u32),
    KeysMatching(KeyId),
    /// What holds when this field is present.
    WhenPresent(KeyId),
    /// `not`, `if`, `then`, `else`, `contains`, `propertyNames` or `contentSchema`.
    Keyword(KeyId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, SchemaRead, SchemaWrite)]
pub enum ChoiceKind {
    OneOf,
    AnyOf,
    /// The schemas that extend one with a discriminator.
    Subtypes,
}

#[derive(Debug, SchemaRead, SchemaWrite)]
pub struct Choice {
    pub kind: ChoiceKind,
    /// The field that tells the variants apart.
    pub discriminator: Option<ValueId>,
    pub variants: VariantsId,
    /// The values of the discriminator's mapping that lead to none of the variants.
    pub unmatched: Vec<KeyId>,
}

#[derive(Debug, SchemaRead, SchemaWrite)]
pub struct Variant<'a> {
    pub schema: SchemaId,
    /// The values of the discriminator that select it.
    pub tags: Vec<&'a str>,
}
record_id!(VariantsId => Vec<Variant<'a>>);

/// An entry of `components/schemas`.
#[derive(Debug, SchemaRead, SchemaWrite)]
pub struct NamedSchema {
    pub name: KeyId,
    pub schema: SchemaId,
    pub parents: Vec<NamedSchemaId>,
    pub children: Vec<NamedSchemaId>,
}
listed_id!(NamedSchemaId => NamedSchema, in named_schemas);

/// What holds a structure directly. Following these upward finds every operation that uses it.
#[derive(Debug, Default, SchemaRead, SchemaWrite)]
pub struct Users {
    pub structures: Vec<Holder>,
    pub operations: Vec<(OperationId, Site)>,
}
listed_id!(UsersId => Users, in users);

#[derive(Clone, Copy, Debug, PartialEq, SchemaRead, SchemaWrite)]
pub struct Holder {
    pub structure: StructureId,
    /// Missing for an item, a variant or a base of `allOf`, which add no step to a path.
    pub field: Option<KeyId>,
    pub direction: Direction,
}

/// Where in an operation a value goes.
#[derive(Clone, Copy, Debug, PartialEq, SchemaRead, SchemaWrite)]
pub enum Site {
    /// The position among the operation's parameters.
    Parameter(u32),
    Body,
    Response(KeyId),
}

/// Everything that has a field or parameter of one name.
#[derive(Debug, Default, SchemaRead, SchemaWrite)]
pub struct FieldName<'a> {
    pub name: &'a str,
    pub structures: Vec<(StructureId, Direction)>,
    pub parameters: Vec<OperationId>,
}
listed_id!(FieldNameId => FieldName<'a>, in field_names);
