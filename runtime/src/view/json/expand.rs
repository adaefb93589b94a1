//! Writes a schema's references out in place, to a depth and within a size.

use crate::model::Archive;
use crate::store::{Content, Value, ValueId, pointer};
use crate::tree::{Entries, Tree};

/// The most schemas that one answer writes out. Expansion is exponential on dense graphs.
const MOST_SCHEMAS: usize = 3000;
/// Nor may it be longer than this, unless its top level alone is.
const MOST_BYTES: usize = 512 << 10;
const MOST_PROPERTIES: usize = 100;

/// The keys that come first, in this order. Any others follow as the spec has them.
const LEADING: [&str; 26] = [
    "type",
    "format",
    "title",
    "description",
    "nullable",
    "readOnly",
    "writeOnly",
    "deprecated",
    "default",
    "example",
    "examples",
    "enum",
    "const",
    "minimum",
    "maximum",
    "minLength",
    "maxLength",
    "pattern",
    "required",
    "properties",
    "items",
    "additionalProperties",
    "allOf",
    "oneOf",
    "anyOf",
    "not",
];

pub(super) struct Expander<'a> {
    pub document: Value<'a>,
    deepest: u8,
    /// Why `deepest` is what it is.
    reason: &'static str,
    fuel: usize,
    following: Vec<ValueId>,
}

impl<'a> Expander<'a> {
    /// Runs `build` at the greatest depth that fits. Less depth cuts evenly, where running dry would lose the last fields.
    pub fn within_bounds(archive: &'a Archive, asked: u8, build: impl Fn(&mut Self) -> Entries<'a>) -> Entries<'a> {
        let mut deepest = asked;
        loop {
            let reason = if deepest == asked { "maxDepth" } else { "size" };
            let fuel = if deepest > 1 { MOST_SCHEMAS } else { usize::MAX };
            let mut expander = Self { document: archive.document(), deepest, reason, fuel, following: Vec::new() };
            let built = build(&mut expander);
            if deepest <= 1 || (expander.fuel > 0 && Tree::Map(built.clone()).fits(MOST_BYTES)) {
                return built;
            }
            deepest -= 1;
        }
    }

    pub fn schema(&mut self, schema: Value<'a>, depth: u8) -> Tree<'a> {
        self.fuel = self.fuel.saturating_sub(1);
        if schema.content() != Content::Object {
            return Tree::Source(schema);
        }
        let cut = (depth >= self.deepest || self.fuel == 0).then(|| ("truncated", Tree::text(self.reason)));
        if let Some(reference) = schema.reference() {
            let inner = match (cut, self.document.target(reference)) {
                _ if self.following.contains(&reference.id()) => ("circular", Tree::literal(true)),
                (Some(cut), _) => cut,
                (None, None) => ("unresolved", Tree::literal(true)),
                (None, Some(target)) => {
                    self.following.push(reference.id());
                    let expanded = self.schema(target, depth + 1);
                    self.following.pop();
                    ("schema", expanded)
                }
            };
            return wrap(schema, reference, inner);
        }
        if let Some(cut) = cut {
            return Tree::Map(
                schema.get("type").map(|kind| ("type", Tree::Source(kind))).into_iter().chain([cut]).collect(),
            );
        }
        let mut sources: Vec<_> = schema.entries().collect();
        sources.sort_by_key(|(key, _)| LEADING.iter().position(|leading| leading == key).unwrap_or(usize::MAX));
        let mut entries = Entries::with_capacity(sources.len());
        for (key, value) in sources {
            let tree = match key {
                "properties" => Tree::Map(
                    value
                        .entries()
                        .take(MOST_PROPERTIES)
                        .map(|(name, one)| (name, self.schema(one, depth + 1)))
                        .collect(),
                ),
                "items" | "additionalProperties" | "not" => self.schema(value, depth + 1),
                "allOf" | "oneOf" | "anyOf" | "prefixItems" => {
                    Tree::List(value.items().map(|one| self.schema(one, depth + 1)).collect())
                }
                _ => Tree::Source(value),
            };
            entries.push((key, tree));
            if key == "properties" && value.entries().len() > MOST_PROPERTIES {
                entries.push(("truncatedProperties", Tree::literal(value.entries().len() - MOST_PROPERTIES)));
            }
        }
        Tree::Map(entries)
    }
}

/// A reference with its name, the keys beside it, and `inner`, which says what came of following it.
pub(super) fn wrap<'a>(holder: Value<'a>, reference: Value<'a>, inner: (&'a str, Tree<'a>)) -> Tree<'a> {
    let target = reference.text().unwrap_or_default();
    let name = pointer::unescape(target.rsplit('/').next().unwrap_or(target));
    let beside = holder
        .entries()
        .filter(|(key, _)| !["$ref", "name", inner.0].contains(key))
        .map(|(key, value)| (key, Tree::Source(value)));
    let mut entries: Entries<'a> =
        [("$ref", Tree::text(target)), ("name", Tree::text(name))].into_iter().chain(beside).collect();
    entries.push(inner);
    Tree::Map(entries)
}
