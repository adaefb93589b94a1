//! Makes up the smallest value that a schema accepts, from the spec's own examples where it has them.

use crate::api::members::{fields, has_content};
use crate::model::{Archive, ChoiceKind, Direction, Example, Facet, Field, Rule, Schema, SchemaId, StructureId, Types};
use crate::store::{Content, KeyId, ValueId};
use crate::tree::{Entries, Tree, set};

/// What stands for the contents of a file.
pub(crate) const FILE: &str = "@FILE";
/// A longer example costs more than it tells.
const LONGEST_EXAMPLE: usize = 400;

/// How a value is sent.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Carrier {
    /// Its type shows.
    Json,
    /// As `a[b][c]=v`, which cannot say that an object is empty.
    DeepForm,
    Text,
}

/// The first short example, or else a value with just the required fields.
pub(crate) fn sample<'a>(
    archive: &'a Archive,
    examples: &[Example],
    schema: Option<SchemaId>,
    carrier: Carrier,
) -> Tree<'a> {
    let mut sampler = Sampler { archive, carrier, open: Vec::new(), is_in_field: false, fuel: 60 };
    let schema = schema.map(|id| archive.get(id)).unwrap_or_default();
    let given = sampler.first_usable(examples.iter().filter_map(|example| example.value), &schema);
    given.unwrap_or_else(|| sampler.value(&schema))
}

/// Whether an example is fit for a curl command.
pub(crate) fn is_short(archive: &Archive, example: ValueId) -> bool {
    let value = archive.value(example);
    value.content() != Content::Null && Tree::Source(value).compact(LONGEST_EXAMPLE).is_some()
}

pub(crate) fn is_file(archive: &Archive, schema: &Schema) -> bool {
    archive.text(schema.facet(Facet::Format)) == "binary"
        || (schema.facet(Facet::ContentMediaType).is_some() && schema.facet(Facet::ContentEncoding).is_none())
}

struct Sampler<'a> {
    archive: &'a Archive,
    carrier: Carrier,
    open: Vec<StructureId>,
    is_in_field: bool,
    /// How many more structures may be entered.
    fuel: u32,
}

impl<'a> Sampler<'a> {
    fn first_usable(&self, examples: impl Iterator<Item = ValueId>, schema: &Schema) -> Option<Tree<'a>> {
        let has_fields = || schema.structure.is_some_and(|id| self.archive.row(id).field_count > 0);
        let is_never_text =
            || if schema.types == Types::ANY { has_fields() } else { !schema.types.intersects(Types::STRING) };
        examples.filter(|&id| is_short(self.archive, id)).find_map(|id| match self.archive.value(id).content() {
            // Authors quote JSON by mistake. Sent so, it would arrive as a string.
            Content::String(text) if self.carrier == Carrier::Json && is_never_text() => {
                let is_json = text.parse::<serde_json::Value>().is_ok_and(|value| !value.is_string());
                is_json.then(|| Tree::literal(text.lines().map(str::trim).collect::<String>()))
            }
            _ => Some(self.example(id, schema)),
        })
    }

    /// An example as a request may carry it: without read-only fields, and a string where the type says so.
    fn example(&self, id: ValueId, schema: &Schema) -> Tree<'a> {
        let value = self.archive.value(id);
        let structure =
            schema.structure.map(|id| (id, self.archive.row(id))).filter(|(_, structure)| structure.directional);
        match (value.content(), structure) {
            (Content::Number(text), _) if schema.types == Types::STRING => Tree::text(text),
            (Content::Object, Some((structure, _))) => {
                let choices = self.archive.row(structure).choices;
                let variants = choices
                    .iter()
                    .flat_map(|choice| self.archive.get(choice.variants))
                    .filter_map(|variant| self.archive.get(variant.schema).structure);
                let fields: Vec<_> =
                    [structure].into_iter().chain(variants.take(32)).flat_map(|id| fields(self.archive, id)).collect();
                let entry = |(key, child): (_, crate::store::Value<'a>)| {
                    let schema = fields
                        .iter()
                        .find(|field| field.name == key)
                        .and_then(|field| field.schema)
                        .map(|id| self.archive.get(id))
                        .unwrap_or_default();
                    (schema.direction != Direction::Response)
                        .then(|| (self.archive.key(key), self.example(child.id(), &schema)))
                };
                Tree::Map(value.keyed_entries().filter_map(entry).collect())
            }
            (Content::Array, Some((_, structure))) => {
                let items = structure.items.map(|id| self.archive.get(id)).unwrap_or_default();
                Tree::List(value.items().map(|item| self.example(item.id(), &items)).collect())
            }
            _ => Tree::Source(value),
        }
    }

    fn value(&mut self, schema: &Schema) -> Tree<'a> {
        if is_file(self.archive, schema) {
            return Tree::text(FILE);
        }
        let given = [schema.facet(Facet::Example), schema.facet(Facet::Default)]
            .into_iter()
            .flatten()
            .chain(schema.values.iter().copied());
        if let Some(value) = self.first_usable(given, schema) {
            return value;
        }
        if let Some(id) = schema.structure.filter(|id| !self.open.contains(id) && self.fuel > 0) {
            self.fuel -= 1;
            self.open.push(id);
            let value = self.structure(id);
            self.open.pop();
            if let Some(Tree::List(items)) = &value {
                let count = self
                    .archive
                    .text(schema.facet(Facet::MinItems))
                    .parse()
                    .unwrap_or(1)
                    .clamp(1, if self.open.len() < 2 { 4 } else { 1 })
                    .max(items.len());
                return Tree::List(items.iter().cycle().take(count).cloned().collect());
            }
            if let Some(value) = value {
                return value;
            }
        }
        self.scalar(schema)
    }

    fn field(&mut self, schema: &Schema) -> Tree<'a> {
        let outer = std::mem::replace(&mut self.is_in_field, true);
        let value = self.value(schema);
        self.is_in_field = outer;
        value
    }

    fn structure(&mut self, id: StructureId) -> Option<Tree<'a>> {
        let archive = self.archive;
        let structure = archive.row(id);
        let places = structure.rules.iter().filter(|(rule, _)| matches!(rule, Rule::Position(_)));
        let tuple: Vec<_> = places.take(16).map(|&(_, id)| self.field(&archive.get(id))).collect();
        if !tuple.is_empty() {
            return Some(Tree::List(tuple));
        }
        if let Some(items) = structure.items {
            return Some(Tree::List(vec![self.value(&archive.get(items))]));
        }
        let mut entries: Entries<'a> = Vec::new();
        let fields = fields(archive, id);
        let schema_of = |id: Option<SchemaId>| id.map(|id| archive.get(id)).unwrap_or_default();
        for field in fields.iter().filter(|field| field.required) {
            let schema = schema_of(field.schema);
            if schema.direction != Direction::Response {
                entries.push((archive.key(field.name), self.field(&schema)));
            }
        }
        if let Some(tag) = structure.tag.map(|id| archive.get(id)) {
            set(&mut entries, tag.field, Tree::text(tag.value));
        }
        if entries.is_empty() && structure.choices.is_empty() {
            entries.extend(self.stand_in(&fields).map(|(name, schema)| (archive.key(name), self.field(&schema))));
        }
        for choice in &structure.choices {
            let variants = archive.get(choice.variants);
            let first = variants.iter().find(|variant| !self.is_blank(variant.schema)).or(variants.first());
            let needs_tag = entries.iter().any(|&(name, _)| name == archive.text(choice.discriminator));
            let is_due = choice.kind != ChoiceKind::Subtypes || self.open.len() == 1 || needs_tag;
            let Some(variant) = first.filter(|_| is_due) else { continue };
            let chosen = self.value(&archive.get(variant.schema)).opened();
            let Tree::Map(more) = chosen else {
                if structure.field_count == 0 {
                    return Some(chosen);
                }
                continue;
            };
            for (name, value) in more {
                // A variant may only require a field that its parent describes.
                let described = fields.iter().find(|field| {
                    archive.key(field.name) == name && matches!(&value, Tree::Map(none) if none.is_empty())
                });
                let value = described.map_or(value, |field| self.field(&schema_of(field.schema)));
                set(&mut entries, name, value);
            }
            if let Some(&tag) = variant.tags.first() {
                set(&mut entries, archive.text(choice.discriminator), Tree::text(tag));
            }
        }
        (structure.field_count > 0 || !structure.choices.is_empty()).then_some(Tree::Map(entries))
    }

    /// The field to send for an object that requires none.
    fn stand_in(&self, fields: &[Field]) -> Option<(KeyId, Schema)> {
        let archive = self.archive;
        let all = fields.iter().map(|field| (field.name, field.schema.map(|id| archive.get(id)).unwrap_or_default()));
        let mut writable = all.filter(|(_, schema)| schema.direction != Direction::Response && !schema.deprecated);
        if self.carrier == Carrier::DeepForm && self.is_in_field && self.open.len() < 8 {
            return writable.min_by_key(|(_, schema)| schema.structure.is_some());
        }
        // An empty body shows nothing, so take a wrapper's only field, or the first with a short example.
        let has_example = |schema: &Schema| schema.facet(Facet::Example).is_some_and(|id| is_short(archive, id));
        (self.open.len() < 3).then(|| writable.find(|(_, schema)| fields.len() == 1 || has_example(schema)))?
    }

    /// Whether a schema says nothing to make a value from.
    fn is_blank(&self, id: SchemaId) -> bool {
        let schema = self.archive.get(id);
        let is_untyped = schema.types == Types::ANY && schema.values.is_empty();
        schema.types == Types::NULL
            || (is_untyped && schema.structure.is_none_or(|id| !has_content(&self.archive.row(id))))
    }

    fn scalar(&self, schema: &Schema) -> Tree<'a> {
        let bound = |facet| self.archive.text(schema.facet(facet)).parse::<f64>().ok();
        if schema.types.intersects(Types::STRING) {
            Tree::text(match self.archive.text(schema.facet(Facet::Format)) {
                "date-time" => "2030-01-01T00:00:00Z",
                "date" => "2030-01-01",
                "uuid" => "00000000-0000-4000-8000-000000000000",
                "email" => "user@example.com",
                "uri" | "url" => "https://example.com",
                _ => {
                    let length = bound(Facet::MinLength)
                        .unwrap_or(0.0)
                        .clamp(6.0, 64.0)
                        .min(bound(Facet::MaxLength).unwrap_or(64.0));
                    return Tree::text("string".chars().cycle().take(length as usize).collect::<String>());
                }
            })
        } else if schema.types.intersects(Types::INTEGER) || schema.types.intersects(Types::NUMBER) {
            let (above, below) = (
                bound(Facet::ExclusiveMinimum).unwrap_or(f64::MIN),
                bound(Facet::ExclusiveMaximum).unwrap_or(f64::MAX),
            );
            let (least, most) = (bound(Facet::Minimum).unwrap_or(above), bound(Facet::Maximum).unwrap_or(below));
            let step = bound(Facet::MultipleOf).filter(|step| *step > 0.0).unwrap_or(1.0);
            let on_step = |near: f64| (near / step).ceil() * step;
            let tries = [
                on_step(1.0),
                on_step(least),
                on_step(least) + step,
                -on_step(-most),
                -on_step(-most) - step,
                least.midpoint(most),
            ];
            let fits =
                |value: &f64| (least..=most).contains(value) && *value > above && *value < below && value.abs() < 1e18;
            // Adding zero turns -0 into 0.
            Tree::literal(tries.into_iter().find(fits).unwrap_or(1.0) + 0.0)
        } else if schema.types.intersects(Types::BOOLEAN) {
            Tree::literal(true)
        } else if schema.types.intersects(Types::ARRAY) {
            Tree::List(Vec::new())
        } else {
            Tree::Map(Vec::new())
        }
    }
}
