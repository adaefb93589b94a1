//! The things that get a line each: parameters, fields, variants and the headings over them.

use std::borrow::Cow;
use std::fmt::Write;

use super::label::{Detail, Inside, Label};
use crate::api::members::{Held, fields_with_shared, held};
use crate::model::{Archive, ChoiceKind, Direction, Example, Facet, Rule, Schema, SchemaId, StructureId};
use crate::prose::push_inline;
use crate::store::ValueId;

/// A longer list of subtypes is only counted, unless it is asked for.
const MOST_SUBTYPES: usize = 12;

#[derive(Clone, Default)]
pub(super) struct Entry<'a> {
    /// Its step in a `part` path.
    pub name: Cow<'a, str>,
    /// What the line starts with, if not the name.
    pub title: Option<String>,
    pub is_optional: bool,
    /// Whether it is another form of its parent, and so no deeper than that.
    pub is_variant: bool,
    pub deprecated: bool,
    /// Whether it is a body that can only be sent as XML, or a part of one.
    pub is_xml: bool,
    pub schema: Option<Schema>,
    pub description: Option<ValueId>,
    /// How it is sent, where that is not obvious.
    pub note: String,
    pub examples: Vec<Example>,
    /// For a variant, the values that select it.
    pub tags: Vec<&'a str>,
    /// For a variant, the structure whose fields already stand above it.
    pub base: Option<StructureId>,
}

impl<'a> Entry<'a> {
    pub fn new(archive: &'a Archive, name: impl Into<Cow<'a, str>>, schema: Option<SchemaId>) -> Self {
        let schema = schema.map(|id| archive.get(id));
        let (description, deprecated) =
            schema.as_ref().map_or((None, false), |schema| (schema.description, schema.deprecated));
        Self { name: name.into(), schema, description, deprecated, ..Self::default() }
    }

    pub fn titled(self, title: String) -> Self {
        Self { title: Some(title), ..self }
    }

    /// Writes its line up to the description. Returns what goes under it, and whether anything was cut.
    pub fn write(
        &self,
        archive: &Archive,
        out: &mut String,
        detail: Detail,
        view: Direction,
    ) -> (Option<Inside>, bool) {
        push_inline(out, self.title.as_deref().unwrap_or(&self.name));
        if self.is_optional {
            out.push('?');
        }
        if detail == Detail::Name {
            return (None, true);
        }
        let mut result = (None, false);
        if let Some(schema) = &self.schema {
            out.push_str(": ");
            let mut label = Label::new(archive, detail);
            label.is_xml = self.is_xml;
            result = (label.write(out, schema, view), label.is_cut);
        }
        if !self.note.is_empty() && detail > Detail::Type {
            out.push_str(", ");
            push_inline(out, &self.note);
        }
        if self.deprecated {
            out.push_str(", deprecated");
        }
        result
    }

    /// What goes under its line when it is shown whole.
    pub fn inside(&self, archive: &Archive) -> Option<Inside> {
        Label::new(archive, Detail::Whole).inside(self.schema.as_ref()?)
    }
}

/// What a structure holds, as seen from one direction, but for the fields that it shares with `base`.
pub(super) fn members(
    archive: &Archive,
    id: StructureId,
    base: Option<StructureId>,
    view: Direction,
    detail: Detail,
) -> Vec<Entry<'_>> {
    let structure = archive.row(id);
    let inherited = base.map(|base| fields_with_shared(archive, &archive.row(base))).unwrap_or_default();
    let tag = structure.tag.map(|id| archive.get(id));
    let mut entries = Vec::with_capacity(structure.field_count as usize);
    for field in fields_with_shared(archive, &structure) {
        let mut entry =
            Entry { is_optional: !field.required, ..Entry::new(archive, archive.key(field.name), field.schema) };
        let travels = entry.schema.as_ref().is_none_or(|schema| schema.direction.meet(view).is_some());
        let above = inherited.iter().find(|known| known.name == field.name && known.schema == field.schema);
        if !travels || above.is_some_and(|above| above.required || !field.required) {
            continue;
        }
        if above.is_some() || field.schema.is_none() {
            entry = Entry { note: "required".into(), ..Entry::new(archive, entry.name, None) };
        } else if let Some(tag) = tag.as_ref().filter(|tag| tag.field == entry.name)
            && entry.schema.as_ref().is_some_and(|schema| schema.values.len() != 1)
        {
            entry.note = format!("\"{}\" for this type", tag.value);
        }
        entries.push(entry);
    }
    for (how, schema) in held(&structure) {
        let name = match how {
            Held::Rule(Rule::Position(position)) => format!("[{position}]"),
            Held::Rule(Rule::KeysMatching(pattern)) => format!("[keys matching {}]", archive.key(pattern)),
            Held::Rule(Rule::WhenPresent(field)) => format!("[when {} is present]", archive.key(field)),
            Held::Rule(Rule::Keyword(keyword)) => format!("[{}]", archive.key(keyword)),
            Held::Items => "[items]".to_owned(),
            Held::MapValues => "[other keys]".to_owned(),
        };
        entries.push(Entry { is_variant: matches!(how, Held::Items), ..Entry::new(archive, name, Some(schema)) });
    }

    let mut number = 0;
    for choice in &structure.choices {
        let variants = archive.get(choice.variants);
        let discriminator = archive.text(choice.discriminator);
        let word = match choice.kind {
            ChoiceKind::OneOf => "oneOf",
            ChoiceKind::AnyOf => "anyOf",
            ChoiceKind::Subtypes => "subtype",
        };
        let is_subtype = choice.kind == ChoiceKind::Subtypes;
        if is_subtype && variants.len() > MOST_SUBTYPES && detail != Detail::Whole {
            entries
                .push(Entry::default().titled(format!("…{} subtypes, told apart by {discriminator}", variants.len())));
            continue;
        }
        if !choice.unmatched.is_empty() {
            let values: Vec<_> = choice
                .unmatched
                .iter()
                .take(if detail == Detail::Whole { usize::MAX } else { 30 })
                .map(|&tag| archive.key(tag))
                .collect();
            entries.push(Entry::default().titled(format!(
                "{discriminator} selects a variant (mapping unresolved): \"{}\"",
                values.join("\" | \"")
            )));
        }
        for variant in variants {
            number += 1;
            let mut title = format!("{word} {number}");
            if !variant.tags.is_empty() {
                _ = write!(title, " ({discriminator}=\"{}\")", variant.tags.join("\" | \""));
            }
            let mut entry = Entry::new(archive, number.to_string(), Some(variant.schema)).titled(title);
            entry.description = entry.description.or_else(|| entry.schema.as_ref()?.facet(Facet::Title));
            entry.base = (structure.field_count > 0 || structure.shared.is_some()).then_some(id);
            entry.tags = variant.tags;
            entry.is_variant = true;
            entries.push(entry);
        }
    }
    entries
}
