//! Says a schema's type and constraints on one line, such as `("a" | "b")[], ≤5 items`.

use std::borrow::Cow;

use super::expression::{Expression, Term};
use crate::api::members::has_content;
use crate::model::{Archive, Choice, ChoiceKind, Direction, Facet, Schema, Structure, StructureId, Types};
use crate::prose::{clip, printable, push_inline};
use crate::store::{Content, ValueId};
use crate::tree::{Tree, push_quoted};

/// How many schemas one label may look at, and how deep. Unions of unions would otherwise multiply.
const FUEL: u32 = 64;
const DEEPEST: u8 = 5;
/// Bytes for a list of values where only the type is wanted: a few, to show what kind they are.
const FEW_VALUES: usize = 24;
/// Bytes for a list of variants that also get lines of their own.
const FEW_VARIANTS: usize = 160;
/// A single value, format or reference is cut only past these.
const LONGEST_VALUE: usize = 120;
const LONGEST_FORMAT: usize = 80;
const LONGEST_REFERENCE: usize = 200;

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

/// A type, and the structure whose members go under its line.
type Typed<'a> = (Expression<'a>, Option<Inside>);

pub(super) struct Label<'a> {
    archive: &'a Archive,
    detail: Detail,
    /// Whether the data is sent as XML, so that the names of its elements are needed.
    pub is_xml: bool,
    fuel: u32,
    /// Whether a value or variant was left out.
    pub is_cut: bool,
}

impl<'a> Label<'a> {
    pub fn new(archive: &'a Archive, detail: Detail) -> Self {
        Self { archive, detail, is_xml: false, fuel: FUEL, is_cut: false }
    }

    /// What goes under the line of `schema`.
    pub fn inside(&mut self, schema: &Schema) -> Option<Inside> {
        self.typed(schema, Types::ANY, 0).1
    }

    /// Writes the type and constraints of `schema`. Direction is marked only in a view of both.
    pub fn write(&mut self, out: &mut String, schema: &Schema, view: Direction) -> Option<Inside> {
        let (expression, inside) = self.typed(schema, Types::ANY, 0);
        expression.print(out);
        for &(facet, value) in &schema.facets {
            if let Some(constraint) = self.constraint(facet, value, schema.types) {
                out.extend([if facet == Facet::Default { " " } else { ", " }, &constraint]);
            }
        }
        match schema.direction {
            Direction::Response if view == Direction::Both => out.push_str(", read-only"),
            Direction::Request if view == Direction::Both => out.push_str(", write-only"),
            _ => {}
        }
        inside
    }

    fn typed(&mut self, schema: &Schema, inherited: Types, depth: u8) -> Typed<'a> {
        let types = if schema.types == Types::ANY { inherited } else { schema.types };
        let (mut expression, inside) = match schema.structure.map(|id| (id, self.archive.row(id))) {
            _ if !schema.values.is_empty() => (self.values(&schema.values, types), None),
            Some((id, structure)) if has_content(&structure) => self.structure(id, &structure, types, depth),
            _ => (self.types(types, schema.facet(Facet::Format)), None),
        };
        for &(_, target) in schema.facets.iter().filter(|(facet, _)| *facet == Facet::Unresolved) {
            let note = format!("unresolved $ref {}", printable(&clip(self.archive.text(target), LONGEST_REFERENCE)));
            expression = Term::Noted(expression, note).into();
        }
        if schema.nullable {
            expression.unite(Term::Null.into());
        }
        (expression, inside)
    }

    /// The names of `types`. A format goes with the last.
    fn types(&self, types: Types, format: Option<ValueId>) -> Expression<'a> {
        let mut expression = Expression::default();
        let mut names = Types::NAMED.iter().filter(|(_, one)| types.intersects(*one)).map(|&(name, _)| name);
        let last = names.next_back().unwrap_or("any");
        for name in names {
            expression.push(Term::Word(name.into()));
        }
        expression.push(match format.map(|format| clip(self.archive.text(format), LONGEST_FORMAT)) {
            Some(format) => Term::Word([last, "(", &printable(&format), ")"].concat().into()),
            None if types == Types::NULL => Term::Null,
            None => Term::Word(last.into()),
        });
        expression
    }

    fn values(&mut self, values: &[ValueId], types: Types) -> Expression<'a> {
        let mut expression = Expression::default();
        let mut width = 0;
        for (shown, &value) in values.iter().enumerate() {
            if width > self.list_bytes() && self.cut_short(&mut expression, values.len() - shown) {
                break;
            }
            let is_null = self.archive.value(value).content() == Content::Null;
            let term = if is_null { Term::Null } else { Term::Word(self.value(value, types)) };
            width += term.width() + if shown == 0 { 0 } else { " | ".len() };
            expression.push(term);
        }
        expression
    }

    /// Ends a list by saying how much is `left`, unless that takes as much room as the rest would.
    fn cut_short(&mut self, list: &mut Expression<'a>, left: usize) -> bool {
        if left > 1 {
            self.is_cut = true;
            list.push(Term::More(left));
        }
        left > 1
    }

    fn list_bytes(&self) -> usize {
        match self.detail {
            Detail::Name | Detail::Type => FEW_VALUES,
            Detail::Brief(bytes) => bytes,
            Detail::Whole => usize::MAX,
        }
    }

    fn value(&mut self, id: ValueId, types: Types) -> Cow<'a, str> {
        let value = self.archive.value(id);
        let limit = self.list_bytes().max(LONGEST_VALUE);
        match value.content() {
            // YAML reads a bare `7.20` as a number even where the type is string.
            Content::String(text) | Content::Number(text) if text.len() <= limit && types == Types::STRING => {
                let mut quoted = String::with_capacity(text.len() + 2);
                push_quoted(&mut quoted, text);
                quoted.into()
            }
            Content::Number(text) => text.into(),
            _ => {
                let json = Tree::Source(value).compact(limit);
                self.is_cut |= json.is_none();
                json.map_or("…".into(), Cow::Owned)
            }
        }
    }

    fn structure(&mut self, id: StructureId, structure: &Structure, types: Types, depth: u8) -> Typed<'a> {
        let size = structure.field_count + structure.rules.len() as u32 + 2 * structure.choices.len() as u32;
        let itself = Inside { id, is_named: structure.name.is_some(), directional: structure.directional, size };
        let is_wrapper = structure.field_count == 0 && structure.rules.is_empty() && depth <= DEEPEST && self.fuel > 0;
        self.fuel = self.fuel.saturating_sub(1);
        let (term, inside, container) = match (structure.items, structure.map_values, &structure.choices[..]) {
            (None, None, [choice]) if is_wrapper && choice.kind != ChoiceKind::Subtypes => {
                return self.choice(itself, structure, choice, types, depth);
            }
            (Some(items), None, []) if is_wrapper => {
                let (items, inside) = self.nested(&self.archive.get(items), Types::ANY, depth);
                (Term::Array(items), inside, Types::ARRAY)
            }
            (None, Some(values), []) if is_wrapper => {
                let (values, inside) = self.nested(&self.archive.get(values), Types::ANY, depth);
                (Term::Map(values), inside, Types::OBJECT)
            }
            _ => {
                let is_object = types.intersects(Types::OBJECT) || (types == Types::ANY && structure.field_count > 0);
                let name = match structure.name {
                    Some(name) => printable(self.archive.key(name)),
                    None if is_object => "object".into(),
                    None => return (self.types(types, None), Some(itself)),
                };
                (Term::Word(name), Some(itself), if is_object { Types::OBJECT } else { types })
            }
        };
        let mut expression = Expression::from(term);
        if types - container != Types::ANY {
            expression.unite(self.types(types - container, None));
        }
        (expression, inside)
    }

    /// Variants side by side. A lone variant with members shows them directly under the line.
    fn choice(&mut self, itself: Inside, structure: &Structure, choice: &Choice, types: Types, depth: u8) -> Typed<'a> {
        let variants = self.archive.get(choice.variants);
        let mut expression = Expression::default();
        let mut insides = Vec::new();
        let mut needs_lines = variants.iter().any(|variant| !variant.tags.is_empty());
        for (shown, variant) in variants.iter().enumerate() {
            // Variants with members get lines of their own, so a long list of them would say it all twice.
            let bytes = if insides.len() > 1 { self.list_bytes().min(FEW_VARIANTS) } else { self.list_bytes() };
            let goes_by_name = insides.len() > 1 && itself.is_named;
            let is_full = bytes < usize::MAX && expression.width() > bytes;
            if goes_by_name || (is_full && self.cut_short(&mut expression, variants.len() - shown)) {
                needs_lines = true;
                break;
            }
            let schema = self.archive.get(variant.schema);
            let (own, inside) = self.nested(&schema, types, depth);
            expression.unite(own);
            let is_explained_value = schema.values.len() == 1 && inside.is_none();
            needs_lines |= schema.description.is_some() && (self.detail == Detail::Whole || is_explained_value);
            insides.extend(inside);
        }
        if insides.len() < 2 && !needs_lines {
            return (expression, insides.pop());
        }
        let is_named = itself.is_named && !insides.is_empty();
        if is_named && let Some(name) = structure.name {
            expression = Term::Word(printable(self.archive.key(name))).into();
        }
        (expression, Some(Inside { size: variants.len() as u32, is_named, ..itself }))
    }

    /// An item, a map's value or a variant. Its constraints go in brackets, to keep them from its parent's.
    fn nested(&mut self, schema: &Schema, inherited: Types, depth: u8) -> Typed<'a> {
        let (expression, inside) = self.typed(schema, inherited, depth + 1);
        let constraints: Vec<_> =
            schema.facets.iter().filter_map(|&(facet, value)| self.constraint(facet, value, schema.types)).collect();
        if constraints.is_empty() {
            return (expression, inside);
        }
        (Term::Noted(expression, constraints.join(", ")).into(), inside)
    }

    /// Nothing, if the line does not show this facet.
    fn constraint(&mut self, facet: Facet, value: ValueId, types: Types) -> Option<String> {
        let is_whole = self.detail == Detail::Whole;
        let (before, after) = match facet {
            _ if self.detail <= Detail::Type => return None,
            Facet::Default => return Some(["= ", &self.value(value, types)].concat()),
            Facet::Closed if is_whole => return Some("no other keys".into()),
            Facet::UniqueItems => return Some("unique".into()),
            Facet::Minimum => ("≥", ""),
            Facet::ExclusiveMinimum => (">", ""),
            Facet::Maximum => ("≤", ""),
            Facet::ExclusiveMaximum => ("<", ""),
            Facet::MultipleOf => ("multiple of ", ""),
            Facet::MinLength => ("≥", " chars"),
            Facet::MaxLength => ("≤", " chars"),
            Facet::Pattern => ("pattern ", ""),
            Facet::MinItems => ("≥", " items"),
            Facet::MaxItems => ("≤", " items"),
            Facet::MinProperties => ("≥", " keys"),
            Facet::MaxProperties => ("≤", " keys"),
            Facet::ContentMediaType => ("holds ", ""),
            Facet::ContentEncoding => ("encoded as ", ""),
            Facet::DependentRequired => ("if present then requires ", ""),
            Facet::Xml if self.is_xml || is_whole => ("xml ", ""),
            Facet::Format | Facet::Closed | Facet::Xml | Facet::Title | Facet::Example | Facet::Unresolved => {
                return None;
            }
        };
        let mut constraint = String::from(before);
        match self.archive.value(value).text() {
            Some(text) => {
                let shown = clip(text, self.list_bytes().max(LONGEST_VALUE));
                self.is_cut |= shown != text;
                push_inline(&mut constraint, &shown);
            }
            None => constraint.push_str(&self.value(value, types)),
        }
        Some(constraint + after)
    }
}
