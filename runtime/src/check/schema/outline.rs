//! What a schema may hold, whichever of its variants applies. This is for advice and for reading forms.

use std::rc::Rc;

use super::Validator;
use crate::model::Types;
use crate::store::Value;
use crate::tree::Tree;

/// More schemas than this on one value tell nothing more.
const MOST_PARTS: usize = 256;
const MOST_VALUES: usize = 12;
const LONGEST_VALUE: usize = 80;

/// What its own `type` allows. A type that JSON lacks, such as `file`, allows anything.
pub(super) fn own_types(schema: Value<'_>) -> Types {
    let Some(written) = schema.get("type") else { return Types::ANY };
    // Swagger 2 has no unions, so specs made from Go say it with a format.
    if schema.text_of("format") == Some("int-or-string") {
        return Types::INTEGER | Types::STRING;
    }
    let named =
        |name: &str| Types::NAMED.iter().find(|(known, _)| *known == name).map_or(Types::ANY, |&(_, types)| types);
    let names = written.text().into_iter().chain(written.items().map(|item| item.text().unwrap_or("null")));
    names.map(named).reduce(Types::either).unwrap_or(Types::ANY)
}

/// The first few of the values that are allowed.
pub(super) fn spelled<'a>(values: impl Iterator<Item = Value<'a>>) -> String {
    let spell = |value| Tree::Source(value).compact(LONGEST_VALUE).unwrap_or_else(|| "…".into());
    let mut texts: Vec<String> = values.take(MOST_VALUES + 1).map(spell).collect();
    if let Some(last) = texts.get_mut(MOST_VALUES) {
        *last = "…".into();
    }
    texts.join("|")
}

impl<'a> Validator<'a> {
    /// The schema, and those that it refers to or is made of.
    fn parts(&mut self, schema: Value<'a>) -> Rc<[Value<'a>]> {
        let document = self.document;
        let collect = || {
            let (mut parts, mut next) = (vec![schema], 0);
            while let Some(&part) = parts.get(next) {
                let target = part.reference().and_then(|reference| document.target(reference));
                let members = ["allOf", "oneOf", "anyOf"].into_iter().flat_map(|keyword| part.items_of(keyword));
                for member in target.into_iter().chain(members) {
                    if parts.len() < MOST_PARTS && parts.iter().all(|known| known.id() != member.id()) {
                        parts.push(member);
                    }
                }
                next += 1;
            }
            parts.into()
        };
        Rc::clone(self.outlines.entry(schema.id()).or_insert_with(collect))
    }

    /// Every type that some part of it names or implies.
    pub fn types(&mut self, schema: Value<'a>) -> Types {
        let mut types = Types::ANY;
        for &part in self.parts(schema).iter() {
            types |= match own_types(part) {
                Types::ANY if part.get("properties").is_some() => Types::OBJECT,
                Types::ANY if part.get("items").is_some() => Types::ARRAY,
                own => own,
            };
        }
        types
    }

    pub fn field_names(&mut self, schema: Value<'a>) -> Vec<&'a str> {
        self.parts(schema).iter().flat_map(|part| part.entries_of("properties")).map(|(name, _)| name).collect()
    }

    pub fn field(&mut self, schema: Value<'a>, name: &str) -> Option<Value<'a>> {
        self.parts(schema).iter().find_map(|part| part.get("properties")?.get(name))
    }

    /// Whether a schema has a flag such as `readOnly`, itself or through what it refers to.
    pub(super) fn is_flagged(&self, schema: Value<'a>, flag: &str) -> bool {
        let starts = [schema].into_iter().chain(schema.items_of("allOf"));
        starts.flat_map(|start| self.document.chain(start)).any(|part| part.flag(flag))
    }

    /// Whether the server sets this field of the value at hand, so that a request need not.
    pub(super) fn is_read_only(&mut self, schema: Value<'a>, name: &str) -> bool {
        let parts = [self.parts(self.holder), self.parts(schema)];
        let mut fields =
            parts.iter().flat_map(|parts| parts.iter()).filter_map(|part| part.get("properties")?.get(name));
        fields.any(|field| self.is_flagged(field, "readOnly"))
    }

    /// Enough to write a value: its type, and its choices or its form.
    pub fn label(&mut self, schema: Value<'a>) -> String {
        let (types, parts) = (self.types(schema), self.parts(schema));
        let names = Types::NAMED.iter().filter(|&&(_, one)| types.contains(one)).map(|&(name, _)| name);
        let mut words = vec![names.collect::<Vec<_>>().join(" or ")];
        words.push(spelled(parts.iter().flat_map(|part| part.items_of("enum").chain(part.get("const")))));
        for keyword in ["format", "pattern"] {
            words.extend(parts.iter().find_map(|part| part.text_of(keyword)).map(|text| format!("{keyword} {text}")));
        }
        words.retain(|word| !word.is_empty());
        words.join(", ")
    }
}
