//! Makes up the smallest value that a schema accepts, from the spec's own examples where it has them.

use super::example::{first_usable, is_short, schema_of};
use super::scalar::{bound, scalar};
use super::style::plain;
use crate::api::members::{fields, has_content};
use crate::model::{
    Archive, ChoiceKind, Direction, Example, Facet, Field, Rule, Schema, SchemaId, Structure, StructureId, Types,
};
use crate::store::KeyId;
use crate::tree::{Entries, Tree, set};

/// What stands for the contents of a file.
pub(crate) const FILE: &str = "@FILE";
/// How many structures one sample may enter, how many items a list may have, and how many places a tuple.
const MOST_STRUCTURES: u32 = 120;
const MOST_ITEMS: usize = 4;
const MOST_PLACES: usize = 16;
/// How deep a field is added only to show something, and how deep only because a form cannot say `{}`.
const DEEPEST_SHOWN: usize = 3;
const DEEPEST_IN_FORM: usize = 8;

/// How a value is sent.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Carrier {
    /// Its type shows.
    Json,
    /// As `a[b][c]=v`, which cannot say that an object is empty.
    DeepForm,
    /// As the parts of a multipart body, where a field of no type is a file.
    Parts,
    Text,
}

/// The first short example, or else a value with just the required fields.
pub(crate) fn sample<'a>(
    archive: &'a Archive,
    examples: &[Example],
    schema: Option<SchemaId>,
    carrier: Carrier,
) -> Tree<'a> {
    let mut sampler = Sampler { archive, carrier, open: Vec::new(), fuel: MOST_STRUCTURES };
    let schema = schema_of(archive, schema);
    let given =
        first_usable(archive, examples.iter().filter_map(|example| example.value), &schema, carrier == Carrier::Json);
    given.unwrap_or_else(|| sampler.value(&schema))
}

pub(crate) fn is_file(archive: &Archive, schema: &Schema) -> bool {
    archive.text(schema.facet(Facet::Format)) == "binary"
        || (schema.facet(Facet::ContentMediaType).is_some() && schema.facet(Facet::ContentEncoding).is_none())
}

struct Sampler<'a> {
    archive: &'a Archive,
    carrier: Carrier,
    open: Vec<StructureId>,
    /// How many more structures may be entered.
    fuel: u32,
}

impl<'a> Sampler<'a> {
    fn value(&mut self, schema: &Schema) -> Tree<'a> {
        let archive = self.archive;
        let is_untyped = schema.types == Types::ANY && schema.values.is_empty() && schema.structure.is_none();
        let is_raw_part = self.carrier == Carrier::Parts && is_untyped && self.is_at_part();
        if (is_file(archive, schema) && self.carrier != Carrier::Json)
            || (is_raw_part && schema.facet(Facet::Example).is_none())
        {
            return Tree::text(FILE);
        }
        let given = [Facet::Example, Facet::Default].into_iter().filter_map(|facet| schema.facet(facet));
        if let Some(value) =
            first_usable(archive, given.chain(schema.values.iter().copied()), schema, self.carrier == Carrier::Json)
        {
            return value;
        }
        if let Some(id) = schema.structure.filter(|id| !self.open.contains(id) && self.fuel > 0) {
            self.fuel -= 1;
            self.open.push(id);
            let value = self.structure(id, schema);
            self.open.pop();
            if let Some(value) = value {
                return value;
            }
        }
        if self.carrier == Carrier::Parts && schema.types == Types::ARRAY && self.is_at_part() {
            return Tree::List(vec![Tree::text(FILE)]);
        }
        scalar(archive, schema)
    }

    /// Whether the value at hand is a field of the body itself, or an item of one.
    fn is_at_part(&self) -> bool {
        self.open.len() == 1 || (self.open.len() == 2 && self.archive.row(self.open[1]).items.is_some())
    }

    fn structure(&mut self, id: StructureId, schema: &Schema) -> Option<Tree<'a>> {
        let (archive, structure) = (self.archive, self.archive.row(id));
        let may_be = |types| schema.types == Types::ANY || schema.types.intersects(types);
        if let Some(items) = self.items(&structure, schema).filter(|_| may_be(Types::ARRAY)) {
            return Some(Tree::List(items));
        }
        let fields = if may_be(Types::OBJECT) { fields(archive, id) } else { Vec::new() };
        let mut entries = Entries::new();
        self.add_required(&fields, &fields, &mut entries);
        if let Some(tag) = structure.tag.map(|id| archive.get(id)) {
            set(&mut entries, tag.field, self.tag(&fields, tag.field, tag.value));
        }
        for choice in &structure.choices {
            let variants = archive.get(choice.variants);
            let first = variants.iter().find(|variant| !self.is_blank(variant.schema)).or(variants.first());
            let discriminator = archive.text(choice.discriminator);
            let needs_tag = entries.iter().any(|&(name, _)| name == discriminator);
            let is_due = choice.kind != ChoiceKind::Subtypes || self.open.len() == 1 || needs_tag;
            let Some(variant) = first.filter(|_| is_due) else { continue };
            let chosen = archive.get(variant.schema);
            let own = chosen.structure.map(|id| self::fields(archive, id)).unwrap_or_default();
            match self.value(&chosen).opened() {
                Tree::Map(more) if may_be(Types::OBJECT) => self.add_variant(more, &own, &fields, &mut entries),
                Tree::Map(_) => continue,
                other if fields.is_empty() => return Some(other),
                _ => continue,
            }
            if let Some(&tag) = variant.tags.first() {
                set(&mut entries, discriminator, self.tag(&[own, fields.clone()].concat(), discriminator, tag));
            }
        }
        self.add_conditional(&structure, &fields, &mut entries);
        if entries.is_empty() && structure.choices.is_empty() {
            entries
                .extend(self.stand_in(&fields, schema).map(|(name, schema)| (archive.key(name), self.value(&schema))));
        }
        if entries.is_empty()
            && structure.map_values.is_some()
            && (self.open.len() == 1 || schema.facet(Facet::MinProperties).is_some())
        {
            entries.push(("key", self.value(&schema_of(archive, structure.map_values))));
        }
        (may_be(Types::OBJECT) && !(entries.is_empty() && fields.is_empty() && structure.choices.is_empty()))
            .then_some(Tree::Map(entries))
    }

    fn items(&mut self, structure: &Structure, schema: &Schema) -> Option<Vec<Tree<'a>>> {
        let archive = self.archive;
        let places = structure.rules.iter().filter(|(rule, _)| matches!(rule, Rule::Position(_)));
        let tuple: Vec<_> = places.take(MOST_PLACES).map(|&(_, id)| self.value(&archive.get(id))).collect();
        if !tuple.is_empty() {
            return Some(tuple);
        }
        let item = archive.get(structure.items?);
        let least = bound(archive, schema, Facet::MinItems).unwrap_or(0.0) as usize;
        // A list of what is being made, or of nothing, ends here.
        if least == 0
            && (item.structure.is_some_and(|id| self.open.contains(&id))
                || bound(archive, schema, Facet::MaxItems) == Some(0.0))
        {
            return Some(Vec::new());
        }
        let count = least.clamp(1, if self.open.len() <= DEEPEST_SHOWN { MOST_ITEMS } else { 1 });
        if count > 1 && item.values.len() >= count {
            return Some(item.values[..count].iter().map(|&id| Tree::Source(archive.value(id))).collect());
        }
        let first = self.value(&item).opened();
        let is_unique = schema.facet(Facet::UniqueItems).is_some();
        let nth = |at: usize| match &first {
            Tree::Text(text) if is_unique && at > 0 => Tree::text(format!("{text}{at}")),
            Tree::Literal(text) if is_unique => {
                text.parse::<i64>().map_or(first.clone(), |number| Tree::literal(number.saturating_add(at as i64)))
            }
            _ => first.clone(),
        };
        Some((0..count).map(nth).collect())
    }

    /// Adds those of `wanted` that are required. One that is only named there is described among `fields`.
    fn add_required(&mut self, wanted: &[Field], fields: &[Field], entries: &mut Entries<'a>) {
        for field in wanted.iter().filter(|field| field.required) {
            let described = || fields.iter().find(|other| other.name == field.name)?.schema;
            let (name, schema) =
                (self.archive.key(field.name), schema_of(self.archive, field.schema.or_else(described)));
            if schema.direction != Direction::Response
                && (std::ptr::eq(wanted, fields) || entries.iter().all(|entry| entry.0 != name))
            {
                entries.push((name, self.value(&schema)));
            }
        }
    }

    /// Lays a variant's sample over its parent's. `own` are the variant's fields.
    fn add_variant(&mut self, more: Entries<'a>, own: &[Field], fields: &[Field], entries: &mut Entries<'a>) {
        let archive = self.archive;
        for (name, value) in more {
            // A variant may only require a field that its parent describes.
            let is_empty = matches!(&value, Tree::Map(none) if none.is_empty());
            let described = fields.iter().find(|field| is_empty && archive.key(field.name) == name);
            let value = described.map_or(value, |field| self.value(&schema_of(archive, field.schema)));
            set(entries, name, value);
        }
        // It may also narrow a field that only its parent requires.
        for field in own.iter().filter(|field| !field.required) {
            let (name, schema) = (archive.key(field.name), schema_of(archive, field.schema));
            if !schema.values.is_empty() && entries.iter().any(|entry| entry.0 == name) {
                set(entries, name, self.value(&schema));
            }
        }
    }

    /// Adds what `then` or `else` requires, whichever applies, and what the fields that are there depend on.
    fn add_conditional(&mut self, structure: &Structure, fields: &[Field], entries: &mut Entries<'a>) {
        let archive = self.archive;
        let fields_of =
            |id| archive.get::<SchemaId>(id).structure.map(|id| self::fields(archive, id)).unwrap_or_default();
        let mut holds = false;
        for &(rule, id) in &structure.rules {
            let applies = match rule {
                Rule::Keyword(keyword) if archive.key(keyword) == "if" => {
                    holds = fields_of(id).iter().all(|field| self.meets(field, entries));
                    false
                }
                Rule::Keyword(keyword) => archive.key(keyword) == if holds { "then" } else { "else" },
                Rule::WhenPresent(name) => entries.iter().any(|entry| entry.0 == archive.key(name)),
                Rule::Position(_) | Rule::KeysMatching(_) => false,
            };
            if applies {
                self.add_required(&fields_of(id), fields, entries);
            }
        }
    }

    /// Whether the sample so far has what a condition asks of one field.
    fn meets(&self, field: &Field, entries: &Entries<'a>) -> bool {
        let Some((_, value)) = entries.iter().find(|entry| entry.0 == self.archive.key(field.name)) else {
            return !field.required;
        };
        let values = schema_of(self.archive, field.schema).values;
        values.is_empty() || values.iter().any(|&id| self.archive.text(id) == plain(value.clone()))
    }

    /// A discriminator's value. A mapping has it as a string, whatever the type of its field.
    fn tag(&self, fields: &[Field], name: &str, value: &'a str) -> Tree<'a> {
        let field = fields.iter().find(|field| self.archive.key(field.name) == name && field.schema.is_some());
        let schema = schema_of(self.archive, field.and_then(|field| field.schema));
        let listed = schema.values.iter().find(|&&id| self.archive.text(id) == value).or(schema.values.first());
        let is_literal = schema.types != Types::ANY
            && !schema.types.intersects(Types::STRING)
            && value.parse::<serde_json::Value>().is_ok();
        match listed {
            Some(&id) => Tree::Source(self.archive.value(id)),
            None if is_literal => Tree::literal(value),
            None => Tree::text(value),
        }
    }

    /// The field to send for an object that requires none.
    fn stand_in(&self, fields: &[Field], object: &Schema) -> Option<(KeyId, Schema)> {
        let archive = self.archive;
        let all = fields.iter().map(|field| (field.name, schema_of(archive, field.schema)));
        let writable = all.filter(|(_, schema)| schema.direction != Direction::Response && !schema.deprecated);
        let plainest = || writable.clone().min_by_key(|(_, schema)| schema.structure.is_some());
        if (self.carrier == Carrier::DeepForm && self.open.len() < DEEPEST_IN_FORM)
            || object.facet(Facet::MinProperties).is_some()
        {
            return plainest();
        }
        // An empty body shows nothing, so take a wrapper's only field, or the first with a short example.
        let has_example = |schema: &Schema| schema.facet(Facet::Example).is_some_and(|id| is_short(archive, id));
        let telling = || writable.clone().find(|(_, schema)| fields.len() == 1 || has_example(schema));
        (self.open.len() < DEEPEST_SHOWN).then(telling)?.or_else(|| (self.open.len() == 1).then(plainest)?)
    }

    /// Whether a schema says nothing to make a value from.
    fn is_blank(&self, id: SchemaId) -> bool {
        let schema = self.archive.get(id);
        let is_untyped = schema.types == Types::ANY && schema.values.is_empty();
        schema.types == Types::NULL
            || (is_untyped && schema.structure.is_none_or(|id| !has_content(&self.archive.row(id))))
    }
}
