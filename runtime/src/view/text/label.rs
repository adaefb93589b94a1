//! Writes a schema's type and constraints on one line, such as `("a" | "b")[], ≤5 items`.

use std::fmt::Write;

use crate::api::members::has_content;
use crate::model::{Archive, Choice, ChoiceKind, Direction, Facet, Schema, Structure, StructureId, Types};
use crate::prose::{clip, push_inline};
use crate::store::{Content, ValueId};
use crate::tree::{Tree, push_quoted};

/// How much a line says.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Detail {
    Name,
    Type,
    /// Constraints too, with long lists of values cut to about this many bytes.
    Brief(usize),
    Whole,
}

/// The structure whose members go under a line.
#[derive(Clone, Copy)]
pub(super) struct Inside {
    pub id: StructureId,
    pub is_named: bool,
    pub directional: bool,
    /// About how many lines it takes.
    pub size: u32,
}

pub(super) struct Label<'a, 'o> {
    archive: &'a Archive,
    out: &'o mut String,
    detail: Detail,
    /// Whether the data is sent as XML, so that the names of its elements are needed.
    pub is_xml: bool,
    /// How many more schemas may be looked at. Unions of unions would otherwise multiply.
    fuel: u32,
    /// Whether a value or variant was left out.
    pub is_cut: bool,
}

impl<'a, 'o> Label<'a, 'o> {
    pub fn new(archive: &'a Archive, out: &'o mut String, detail: Detail) -> Self {
        Self { archive, out, detail, is_xml: false, fuel: 64, is_cut: false }
    }

    /// Writes the type and constraints of `schema`. Direction is marked only in a view of both.
    pub fn write(&mut self, schema: &Schema, view: Direction) -> Option<Inside> {
        let inside = self.kind(schema, Types::ANY, 0);
        self.constraints(schema);
        match schema.direction {
            Direction::Response if view == Direction::Both => self.out.push_str(", read-only"),
            Direction::Request if view == Direction::Both => self.out.push_str(", write-only"),
            _ => {}
        }
        inside
    }

    fn kind(&mut self, schema: &Schema, inherited: Types, depth: u8) -> Option<Inside> {
        let start = self.out.len();
        let types = if schema.types == Types::ANY { inherited } else { schema.types };
        let inside = match schema.structure.map(|id| (id, self.archive.row(id))) {
            _ if !schema.values.is_empty() => self.values(&schema.values, types),
            Some((id, structure)) if has_content(&structure) => self.structure(id, &structure, types, depth),
            _ => self.types(types, schema),
        };
        for &(_, target) in schema.facets.iter().filter(|(facet, _)| *facet == Facet::Unresolved) {
            self.out.push_str(" (unresolved $ref ");
            push_inline(self.out, &clip(self.archive.text(target), 200));
            self.out.push(')');
        }
        let written = &self.out[start..];
        if schema.nullable && written != "null" && !written.ends_with("| null") && !written.starts_with("null |") {
            self.out.push_str(" | null");
        }
        inside
    }

    fn types(&mut self, types: Types, schema: &Schema) -> Option<Inside> {
        let start = self.out.len();
        for (name, _) in Types::NAMED.iter().filter(|(_, one)| types.has(*one)) {
            self.separate(start);
            self.out.push_str(name);
        }
        if types == Types::ANY {
            self.out.push_str("any");
        }
        if let Some(format) = schema.facet(Facet::Format) {
            self.out.push('(');
            push_inline(self.out, &clip(self.archive.text(format), 80));
            self.out.push(')');
        }
        None
    }

    fn values(&mut self, values: &[ValueId], types: Types) -> Option<Inside> {
        let start = self.out.len();
        for (shown, &value) in values.iter().enumerate() {
            if self.is_full(start, shown, values.len(), self.list_bytes()) {
                break;
            }
            self.separate(start);
            self.value(value, types);
        }
        None
    }

    /// Ends a list that has used up its bytes, saying how much is left.
    fn is_full(&mut self, start: usize, shown: usize, all: usize, bytes: usize) -> bool {
        let is_full = shown > 0 && all - shown > 1 && self.out.len() - start > bytes;
        if is_full {
            self.is_cut = true;
            _ = write!(self.out, " | …{} more", all - shown);
        }
        is_full
    }

    fn list_bytes(&self) -> usize {
        match self.detail {
            Detail::Name | Detail::Type => 24,
            Detail::Brief(bytes) => bytes,
            Detail::Whole => usize::MAX,
        }
    }

    fn value(&mut self, id: ValueId, types: Types) {
        let value = self.archive.value(id);
        let limit = self.list_bytes().max(120);
        match value.content() {
            // YAML reads a bare `7.20` as a number even where the type is string.
            Content::String(text) | Content::Number(text) if text.len() <= limit && types == Types::STRING => {
                push_quoted(self.out, text)
            }
            Content::Number(text) => self.out.push_str(text),
            _ => {
                let json = Tree::Source(value).compact(limit);
                self.is_cut |= json.is_none();
                self.out.push_str(json.as_deref().unwrap_or("…"));
            }
        }
    }

    fn structure(&mut self, id: StructureId, structure: &Structure, types: Types, depth: u8) -> Option<Inside> {
        let size = structure.field_count + structure.rules.len() as u32 + 2 * structure.choices.len() as u32;
        let itself = Inside { id, is_named: structure.name.is_some(), directional: structure.directional, size };
        let is_exhausted = depth > 5 || self.fuel == 0;
        self.fuel = self.fuel.saturating_sub(1);
        let start = self.out.len();
        let is_wrapper = structure.field_count == 0 && structure.rules.is_empty() && !is_exhausted;
        let (inside, container) = match (structure.items, structure.map_values, &structure.choices[..]) {
            (None, None, [choice]) if is_wrapper && choice.kind != ChoiceKind::Subtypes => {
                return self.choice(itself, structure, choice, types, depth);
            }
            (Some(items), None, []) if is_wrapper => {
                let inside = self.nested(&self.archive.get(items), Types::ANY, depth);
                let label = &self.out[start..];
                if label.contains(' ') && !(label.starts_with('(') && label.ends_with(")[]")) {
                    self.out.insert(start, '(');
                    self.out.push(')');
                }
                self.out.push_str("[]");
                (inside, Types::ARRAY)
            }
            (None, Some(values), []) if is_wrapper => {
                self.out.push_str("map<string, ");
                let inside = self.nested(&self.archive.get(values), Types::ANY, depth);
                self.out.push('>');
                (inside, Types::OBJECT)
            }
            _ => {
                let is_object = types.has(Types::OBJECT) || (types == Types::ANY && structure.field_count > 0);
                match structure.name {
                    Some(name) => push_inline(self.out, self.archive.key(name)),
                    None if is_object => self.out.push_str("object"),
                    None => return self.types(types, &Schema::default()).or(Some(itself)),
                }
                (Some(itself), if is_object { Types::OBJECT } else { types })
            }
        };
        let others = Types(types.0 & !container.0);
        if others != Types::ANY {
            self.out.push_str(" | ");
            self.types(others, &Schema::default());
        }
        inside
    }

    /// Writes variants side by side. A lone variant with members shows them directly under the line.
    fn choice(
        &mut self,
        itself: Inside,
        structure: &Structure,
        choice: &Choice,
        types: Types,
        depth: u8,
    ) -> Option<Inside> {
        let start = self.out.len();
        let variants = self.archive.get(choice.variants);
        let (mut insides, mut needs_lines) = (Vec::new(), variants.iter().any(|variant| !variant.tags.is_empty()));
        for (shown, variant) in variants.iter().enumerate() {
            // Variants with members get lines of their own, so a long list of them would say it all twice.
            let bytes = if insides.len() > 1 { self.list_bytes().min(160) } else { self.list_bytes() };
            if (insides.len() > 1 && itself.is_named) || self.is_full(start, shown, variants.len(), bytes) {
                needs_lines = true;
                break;
            }
            let schema = self.archive.get(variant.schema);
            let before = self.out.len();
            self.separate(start);
            let own = self.out.len();
            let inside = self.nested(&schema, types, depth);
            if self.out[start..before].split(" | ").any(|earlier| earlier == &self.out[own..]) {
                self.out.truncate(before);
            }
            needs_lines |= schema.description.is_some()
                && (self.detail == Detail::Whole || (schema.values.len() == 1 && inside.is_none()));
            insides.extend(inside);
        }
        if insides.len() < 2 && !needs_lines {
            return insides.pop();
        }
        if let Some(name) = structure.name.filter(|_| !insides.is_empty()) {
            self.out.truncate(start);
            push_inline(self.out, self.archive.key(name));
        }
        Some(Inside { size: variants.len() as u32, is_named: itself.is_named && !insides.is_empty(), ..itself })
    }

    /// An item, a map's value or a variant. Its constraints go in brackets, to keep them from its parent's.
    fn nested(&mut self, schema: &Schema, inherited: Types, depth: u8) -> Option<Inside> {
        let inside = self.kind(schema, inherited, depth + 1);
        let start = self.out.len();
        self.constraints(schema);
        if self.out.len() > start {
            let separator = if self.out[start..].starts_with(", ") { 2 } else { 1 };
            self.out.replace_range(start..start + separator, " (");
            self.out.push(')');
        }
        inside
    }

    fn constraints(&mut self, schema: &Schema) {
        if self.detail <= Detail::Type {
            return;
        }
        for &(facet, value) in &schema.facets {
            let (before, after) = match facet {
                Facet::Default => (" = ", ""),
                Facet::Minimum => (", ≥", ""),
                Facet::ExclusiveMinimum => (", >", ""),
                Facet::Maximum => (", ≤", ""),
                Facet::ExclusiveMaximum => (", <", ""),
                Facet::MultipleOf => (", multiple of ", ""),
                Facet::MinLength => (", ≥", " chars"),
                Facet::MaxLength => (", ≤", " chars"),
                Facet::Pattern => (", pattern ", ""),
                Facet::MinItems => (", ≥", " items"),
                Facet::MaxItems => (", ≤", " items"),
                Facet::MinProperties => (", ≥", " keys"),
                Facet::MaxProperties => (", ≤", " keys"),
                Facet::ContentMediaType => (", holds ", ""),
                Facet::ContentEncoding => (", encoded as ", ""),
                Facet::DependentRequired => (", if present then requires ", ""),
                Facet::Xml if self.is_xml || self.detail == Detail::Whole => (", xml ", ""),
                Facet::Closed if self.detail == Detail::Whole => {
                    self.out.push_str(", no other keys");
                    continue;
                }
                Facet::UniqueItems => {
                    self.out.push_str(", unique");
                    continue;
                }
                Facet::Format | Facet::Closed | Facet::Xml | Facet::Title | Facet::Example | Facet::Unresolved => {
                    continue;
                }
            };
            self.out.push_str(before);
            match self.archive.value(value).text().filter(|_| facet != Facet::Default) {
                Some(text) => {
                    let shown = clip(text, self.list_bytes().max(120));
                    self.is_cut |= shown != text;
                    push_inline(self.out, &shown);
                }
                None => self.value(value, schema.types),
            }
            self.out.push_str(after);
        }
    }

    fn separate(&mut self, start: usize) {
        if self.out.len() > start {
            self.out.push_str(" | ");
        }
    }
}
