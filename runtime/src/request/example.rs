//! Picks one of a spec's examples for a request. Many are stale, or show only a part of what they stand beside.

use super::scalar::bound;
use crate::api::members::fields;
use crate::model::{Archive, ChoiceKind, Direction, Facet, Field, Schema, SchemaId, StructureId, Types};
use crate::store::{Content, Value, ValueId};
use crate::tree::Tree;

/// A longer example costs more than it tells.
const LONGEST_EXAMPLE: usize = 400;
/// How many schemas one example is held against. It is taken on trust after that.
const MOST_SCHEMAS: u32 = 300;
const MOST_VARIANTS: usize = 32;

/// Whether an example is fit for a curl command.
pub(crate) fn is_short(archive: &Archive, example: ValueId) -> bool {
    let value = archive.value(example);
    value.content() != Content::Null && Tree::Source(value).compact(LONGEST_EXAMPLE).is_some()
}

/// The first that is short and fits. `is_typed` says whether its type will show, as it does in JSON.
pub(super) fn first_usable<'a>(
    archive: &'a Archive,
    examples: impl Iterator<Item = ValueId>,
    schema: &Schema,
    is_typed: bool,
) -> Option<Tree<'a>> {
    let has_fields = || schema.structure.is_some_and(|id| archive.row(id).field_count > 0);
    let is_never_text =
        || if schema.types == Types::ANY { has_fields() } else { !schema.types.intersects(Types::STRING) };
    examples.filter(|&id| is_short(archive, id)).map(|id| archive.value(id)).find_map(|value| match value.content() {
        // Authors quote JSON by mistake. Sent so, it would arrive as a string.
        Content::String(text) if is_typed && is_never_text() => {
            let is_json = text.parse::<serde_json::Value>().is_ok_and(|value| !value.is_string());
            is_json.then(|| Tree::literal(text.lines().map(str::trim).collect::<String>()))
        }
        // It is written as it is sent.
        Content::String(_) if is_never_text() && schema.structure.is_some() => Some(Tree::Source(value)),
        _ => Judge { archive, fuel: MOST_SCHEMAS }.fits(value, schema, true).then(|| as_sent(archive, value, schema)),
    })
}

pub(super) fn schema_of(archive: &Archive, id: Option<SchemaId>) -> Schema {
    id.map(|id| archive.get(id)).unwrap_or_default()
}

/// An example as a request may carry it: without read-only fields, and a string where the type says so.
fn as_sent<'a>(archive: &'a Archive, value: Value<'a>, schema: &Schema) -> Tree<'a> {
    let structure = schema.structure.map(|id| (id, archive.row(id))).filter(|(_, structure)| structure.directional);
    match (value.content(), structure) {
        (Content::Number(text), _) if schema.types == Types::STRING => Tree::text(text),
        (Content::Object, Some((id, structure))) => {
            let variants = structure.choices.iter().flat_map(|choice| archive.get(choice.variants));
            let variants = variants.filter_map(|variant| archive.get(variant.schema).structure).take(MOST_VARIANTS);
            let fields: Vec<_> = [id].into_iter().chain(variants).flat_map(|id| fields(archive, id)).collect();
            let entry = |(key, child)| {
                let schema =
                    schema_of(archive, fields.iter().find(|field| field.name == key).and_then(|field| field.schema));
                (schema.direction != Direction::Response).then(|| (archive.key(key), as_sent(archive, child, &schema)))
            };
            Tree::Map(value.keyed_entries().filter_map(entry).collect())
        }
        (Content::Array, Some((_, structure))) => {
            let items = schema_of(archive, structure.items);
            Tree::List(value.items().map(|item| as_sent(archive, item, &items)).collect())
        }
        _ => Tree::Source(value),
    }
}

/// Finds the plain faults of an example. It reads the model, which an answer has unpacked anyway; the validator
/// would unpack the source too, for every read of an operation.
struct Judge<'a> {
    archive: &'a Archive,
    fuel: u32,
}

impl Judge<'_> {
    /// `is_whole` is for the example itself, which is respelled as a string where it has to be one.
    fn fits(&mut self, value: Value<'_>, schema: &Schema, is_whole: bool) -> bool {
        let Some(fuel) = self.fuel.checked_sub(1) else { return true };
        self.fuel = fuel;
        let within = |size: f64, least, most| {
            bound(self.archive, schema, least).is_none_or(|least| size >= least)
                && bound(self.archive, schema, most).is_none_or(|most| size <= most)
        };
        let (types, is_within) = match value.content() {
            Content::Null => {
                return schema.nullable || schema.types == Types::ANY || schema.types.contains(Types::NULL);
            }
            Content::Bool(_) => (Types::BOOLEAN, true),
            Content::Number(text) => {
                let number: f64 = text.parse().unwrap_or_default();
                let mut types = Types::NUMBER;
                types.set(Types::INTEGER, number.fract() == 0.0);
                types.set(Types::STRING, is_whole && schema.types == Types::STRING);
                (types, within(number, Facet::Minimum, Facet::Maximum))
            }
            Content::String(text) | Content::Reference(text) => {
                (Types::STRING, within(text.chars().count() as f64, Facet::MinLength, Facet::MaxLength))
            }
            Content::Array => (Types::ARRAY, within(value.items().len() as f64, Facet::MinItems, Facet::MaxItems)),
            Content::Object => {
                (Types::OBJECT, within(value.entries().len() as f64, Facet::MinProperties, Facet::MaxProperties))
            }
        };
        is_within
            && (schema.types == Types::ANY || schema.types.intersects(types))
            && (schema.values.is_empty() || schema.values.contains(&value.id()) || types == Types::ARRAY)
            && schema.structure.is_none_or(|id| self.fits_structure(value, id, schema))
    }

    fn fits_structure(&mut self, value: Value<'_>, id: StructureId, schema: &Schema) -> bool {
        let (archive, structure) = (self.archive, self.archive.row(id));
        let items = schema_of(archive, structure.items);
        if !value.items().all(|item| self.fits(item, &items, false)) {
            return false;
        }
        if value.content() == Content::Object {
            let fields = fields(archive, id);
            let is_written = |field: &&Field| schema_of(archive, field.schema).direction != Direction::Response;
            let is_missing = |field: &&Field| field.required && value.keyed_entries().all(|(key, _)| key != field.name);
            if fields.iter().filter(is_missing).any(|field| is_written(&field)) {
                return false;
            }
            for (key, child) in value.keyed_entries() {
                let fits = match fields.iter().find(|field| field.name == key) {
                    Some(field) => !is_written(&field) || self.fits(child, &schema_of(archive, field.schema), false),
                    None if schema.facet(Facet::Closed).is_some() && structure.choices.is_empty() => {
                        !structure.rules.is_empty()
                    }
                    None => self.fits(child, &schema_of(archive, structure.map_values), false),
                };
                if !fits {
                    return false;
                }
            }
        }
        let mut choices = structure.choices.iter().filter(|choice| choice.kind != ChoiceKind::Subtypes);
        choices.all(|choice| {
            archive.get(choice.variants).iter().any(|variant| self.fits(value, &archive.get(variant.schema), false))
        })
    }
}
