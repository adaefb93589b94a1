//! Takes the properties that are about to be dropped out of examples, defaults and enums.

use foldhash::{HashMap, HashSet};

use super::parts::Properties;
use crate::grammar::{Kind, Place};
use crate::tree::{Node, Value};

const SCHEMA: Place = Place::One(Kind::Schema);

pub(super) fn scrub(root: &mut Node, properties: &Properties<'_>) {
    let snapshot = root.clone();
    let (mut private, mut public) = (HashSet::default(), HashSet::default());
    let mut shared_examples: HashMap<&str, Vec<&Node>> = HashMap::default();
    Place::ROOT.walk(&snapshot, &mut |node, place| {
        for (name, property) in if place == SCHEMA { node.entries_of("properties") } else { &[] } {
            if properties.drops(property) {
                private.insert(name.as_str())
            } else {
                public.insert(name.as_str())
            };
        }
        for ((pointer, _), schema) in
            node.entries_of("examples").iter().filter_map(|(_, example)| example.reference().zip(node.get("schema")))
        {
            shared_examples.entry(pointer).or_default().push(schema);
        }
        true
    });
    if private.is_empty() {
        return;
    }
    let scrubber = Scrubber { properties, only_private: private.difference(&public).copied().collect() };
    Place::ROOT.walk_mut(root, &mut |node, place| {
        let schema =
            if place == SCHEMA { Some(node.clone()) } else { node.get("schema").or(node.get("itemSchema")).cloned() };
        let schemas: Vec<&Node> = schema.iter().collect();
        node.retain(|key, child| match place.child(key) {
            Place::DATA if matches!(key, "enum" | "examples") || key.starts_with("x-examples") => {
                child.retain(|_, value| scrubber.value(value, &schemas));
                true
            }
            Place::DATA => scrubber.value(child, &schemas),
            Place::Many(Kind::Example) => {
                for (name, example) in child.entries_mut() {
                    let pointer = format!("#/components/examples/{}", specbake_runtime::pointer::escape(name));
                    let users = shared_examples.get(&*pointer).filter(|_| place == Place::One(Kind::Components));
                    example.retain(|key, value| {
                        !key.to_ascii_lowercase().ends_with("value") || scrubber.value(value, users.unwrap_or(&schemas))
                    });
                }
                true
            }
            // Nothing says which schema an extension's data follows, so it goes by name alone.
            Place::One(Kind::Extension) if child.is_object() || child.is_array() => scrubber.value(child, &[]),
            _ => true,
        });
    });
}

struct Scrubber<'s> {
    properties: &'s Properties<'s>,
    /// Names that no public property has, which can go wherever they stand.
    only_private: HashSet<&'s str>,
}

impl Scrubber<'_> {
    /// Cleans a value that follows one of `schemas`, and says whether any of it may stay.
    fn value(&self, value: &mut Node, schemas: &[&Node]) -> bool {
        let mut forms: Vec<&Node> = schemas.iter().flat_map(|schema| self.properties.members(schema)).collect();
        let mut next = 0;
        while let Some(&form) = forms.get(next) {
            let variants = ["oneOf", "anyOf"]
                .into_iter()
                .flat_map(|key| form.items_of(key))
                .flat_map(|variant| self.properties.members(variant));
            for variant in variants.collect::<Vec<_>>() {
                if !forms.iter().any(|known| std::ptr::eq(*known, variant)) {
                    forms.push(variant);
                }
            }
            next += 1;
        }
        if let Value::String(text) = &value.value {
            // JSON or XML written as a string cannot be edited safely, so it goes whole.
            let own = forms
                .iter()
                .flat_map(|form| form.entries_of("properties"))
                .filter(|(_, property)| self.properties.drops(property));
            let mut names = own.map(|(name, _)| name.as_str()).chain(self.only_private.iter().copied());
            let holds = |name: &str| {
                [format!("\"{name}\""), format!("<{name}"), format!("{name}=")]
                    .iter()
                    .any(|spelled| text.contains(spelled))
            };
            return !(text.contains(['"', '<', '=']) && names.any(holds));
        }
        let is_list = value.is_array();
        value.retain(|key, child| {
            let named: Vec<&Node> = forms.iter().filter_map(|form| form.get("properties")?.get(key)).collect();
            if !is_list
                && (self.only_private.contains(key) || named.iter().any(|property| self.properties.drops(property)))
            {
                return false;
            }
            let others = || {
                forms
                    .iter()
                    .filter_map(|form| form.get(if is_list { "items" } else { "additionalProperties" }))
                    .collect()
            };
            self.value(child, &if named.is_empty() { others() } else { named })
        });
        true
    }
}
