//! One step of a walk over the schema graph: what a structure holds, as seen from one direction.

use crate::model::{Archive, Field, Rule, SchemaId, Structure, StructureId};

/// The fields that a structure has itself.
pub(crate) fn fields(archive: &Archive, structure: StructureId) -> Vec<Field> {
    archive.row(structure).fields.map(|id| archive.get(id)).unwrap_or_default()
}

/// Those, and then the fields that all its variants have alike.
pub(crate) fn fields_with_shared(archive: &Archive, structure: &Structure) -> Vec<Field> {
    [structure.fields, structure.shared].into_iter().flatten().flat_map(|id| archive.get(id)).collect()
}

/// How a schema is held, other than as a field or a variant.
#[derive(Clone, Copy)]
pub(crate) enum Held {
    Rule(Rule),
    Items,
    MapValues,
}

pub(crate) fn held(structure: &Structure) -> impl Iterator<Item = (Held, SchemaId)> {
    let rules = structure.rules.iter().map(|&(rule, schema)| (Held::Rule(rule), schema));
    let items = structure.items.map(|items| (Held::Items, items));
    rules.chain(items).chain(structure.map_values.map(|values| (Held::MapValues, values)))
}

pub(crate) fn has_content(structure: &Structure) -> bool {
    structure.field_count > 0 || !structure.choices.is_empty() || held(structure).next().is_some()
}
