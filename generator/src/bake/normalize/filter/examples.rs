//! Takes the properties that are about to be dropped out of examples, defaults and enums.

use foldhash::HashMap;

use super::properties::{COMBINERS, Properties, SCHEMA};
use crate::bake::grammar::{Kind, Place, component_pointer};
use crate::bake::tree::{Datum, Node};

pub(super) fn scrub(root: &mut Node, properties: &Properties<'_>) {
    if !properties.drops_any {
        return;
    }
    let snapshot = root.clone();
    let mut shared_examples: HashMap<&str, Vec<&Node>> = HashMap::default();
    Place::ROOT.walk(&snapshot, &mut |node, _| {
        let pointers = node
            .entries_of("examples")
            .iter()
            .flat_map(|(_, example)| properties.graph.chain(example))
            .filter_map(Node::reference);
        for (pointer, _) in pointers {
            shared_examples.entry(pointer).or_default().extend(node.get("schema"));
        }
        true
    });
    Place::ROOT.walk_mut(root, &mut |node, place| {
        let schema =
            if place == SCHEMA { Some(node.clone()) } else { node.get("schema").or(node.get("itemSchema")).cloned() };
        let own: Vec<&Node> = schema.iter().collect();
        node.retain(|key, child| match place.child(key) {
            Place::DATA if matches!(key, "enum" | "examples") || key.starts_with("x-examples") => {
                let scrubber = Scrubber::new(properties, &own);
                child.retain(|_, value| scrubber.value(value));
                true
            }
            Place::DATA => Scrubber::new(properties, &own).value(child),
            Place::Many(Kind::Example) => {
                for (name, example) in child.entries_mut() {
                    let is_shared = place == Place::One(Kind::Components);
                    let users =
                        if is_shared { shared_examples.get(&*component_pointer("examples", name)) } else { None };
                    let scrubber = Scrubber::new(properties, users.unwrap_or(&own));
                    example.retain(|key, value| !key.to_ascii_lowercase().ends_with("value") || scrubber.value(value));
                }
                true
            }
            Place::One(Kind::Extension) if child.is_object() || child.is_array() => {
                Scrubber::new(properties, &[]).value(child)
            }
            _ => true,
        });
    });
}

/// Cleans values that follow one of some schemas.
struct Scrubber<'s> {
    properties: &'s Properties<'s>,
    forms: Vec<&'s Node>,
    dropped: Vec<&'s str>,
    /// With no schema to go by, names that no public property has are dropped wherever they stand.
    goes_by_name: bool,
}

impl<'s> Scrubber<'s> {
    fn new(properties: &'s Properties<'s>, schemas: &[&'s Node]) -> Self {
        let forms = properties.graph.closure(schemas.iter().copied(), &COMBINERS);
        Self { properties, dropped: properties.dropped_from(&forms), forms, goes_by_name: schemas.is_empty() }
    }

    fn inner(&self, schemas: &[&'s Node]) -> Self {
        Self { goes_by_name: self.goes_by_name, ..Self::new(self.properties, schemas) }
    }

    fn at(&self, key: &str) -> Vec<&'s Node> {
        self.forms.iter().filter_map(|form| form.get(key)).collect()
    }

    fn is_private(&self, name: &str) -> bool {
        self.dropped.contains(&name) || (self.goes_by_name && self.properties.only_private.contains(name))
    }

    /// Says whether any of the value may stay.
    fn value(&self, value: &mut Node) -> bool {
        match &value.value {
            // JSON, XML or CSV written as a string cannot be edited safely, so it goes whole.
            Datum::String(text) => {
                let is_structured = self.forms.iter().any(|form| form.has("properties") || form.has("items"));
                let mut words = text.split(|c: char| !c.is_alphanumeric() && !matches!(c, '_' | '-'));
                let is_quoted =
                    |name: &str| self.properties.only_private.contains(name) && text.contains(&format!("\"{name}\""));
                !words.any(|word| {
                    is_quoted(word)
                        || (is_structured
                            && (self.dropped.contains(&word) || self.properties.only_private.contains(word)))
                })
            }
            Datum::Array(_) => {
                let items = self.inner(&self.at("items"));
                value.retain(|_, item| items.value(item));
                true
            }
            _ => {
                let maps = self.at("properties");
                value.retain(|key, child| {
                    let named: Vec<&Node> = maps.iter().filter_map(|map| map.get(key)).collect();
                    !self.is_private(key)
                        && self
                            .inner(&if named.is_empty() { self.at("additionalProperties") } else { named })
                            .value(child)
                });
                true
            }
        }
    }
}
