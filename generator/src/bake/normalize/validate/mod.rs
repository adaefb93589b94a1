//! `--strict-validation`: holds a document against the rules of its version's JSON Schema.
//!
//! The rules are a table of our own, so that a finding can name one key on one line. A general
//! validator can say only that an object matches none of several alternatives.

mod relations;

use foldhash::HashMap;
use specbake_runtime::prose::nearest;

use crate::bake::grammar::{Version, is_extension};
use crate::bake::tree::{Datum, Node};
use crate::diagnostic::{Diagnostic, Report, quoted};

#[derive(Default)]
struct Object {
    may_be_reference: bool,
    /// Each key, whether it is required, and its type.
    keys: Vec<(&'static str, bool, &'static str)>,
}

struct Validator<'v> {
    objects: &'v HashMap<&'static str, Object>,
    version: Version,
    report: &'v mut Report,
}

pub(super) fn document(root: &Node, version: Version, report: &mut Report) {
    Validator { objects: &objects(version), version, report }.check(root, "Root", "the document");
}

fn objects(version: Version) -> HashMap<&'static str, Object> {
    let mark = ['2', '0', '1', '3'][version as usize];
    let mut objects = HashMap::<&str, Object>::default();
    let (mut name, mut inclusions) = ("", Vec::new());
    for line in include_str!("rules.txt").lines().filter(|line| !line.starts_with('#')) {
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            [heading, ..] if heading.starts_with('[') => {
                name = heading.trim_matches(['[', ']']);
                objects.entry(name).or_default().may_be_reference = line.ends_with(" ref");
            }
            [_, _, versions] if !versions.contains(mark) => {}
            ["+", other, ..] => inclusions.push((name, other)),
            [key, kind, ..] => {
                objects.entry(name).or_default().keys.push((key.trim_end_matches('!'), key.ends_with('!'), kind))
            }
            _ => {}
        }
    }
    for (name, other) in inclusions {
        let keys = objects[other].keys.clone();
        objects.entry(name).or_default().keys.extend(keys);
    }
    objects
}

impl Validator<'_> {
    fn fail(&mut self, node: &Node, message: String, help: impl Into<String>) {
        self.report.push(Diagnostic::error("invalid", message).at(node.at).help(help));
    }

    fn check(&mut self, node: &Node, kind: &str, key: &str) {
        let is_string = matches!(node.value, Datum::String(_) | Datum::Ref(_));
        let (is_right, wanted) = match kind {
            "any" => (true, ""),
            "string" => (is_string, "a string; quote it if it looks like a number"),
            "boolean" => (matches!(node.value, Datum::Bool(_)), "true or false"),
            "number" => (matches!(node.value, Datum::Number(_)), "a number"),
            "count" => (
                matches!(&node.value, Datum::Number(text) if text.parse::<f64>().is_ok_and(|n| n >= 0.0 && n.fract() == 0.0)),
                "a whole number, zero or more",
            ),
            "Schema" if matches!(node.value, Datum::Bool(_)) => {
                (self.version >= Version::V31 || key == "additionalProperties", "an object")
            }
            _ if kind.starts_with(['[', '{']) => {
                let inner = kind.trim_end_matches('+');
                for (key, child) in node.entries() {
                    self.check(child, &inner[1..inner.len() - 1], key);
                }
                for child in node.items() {
                    self.check(child, &inner[1..inner.len() - 1], key);
                }
                match (kind.starts_with('['), kind.ends_with('+')) {
                    (true, true) => (!node.items().is_empty(), "a list of one item or more"),
                    (true, false) => (node.is_array(), "a list"),
                    (false, _) => (node.is_object(), "an object"),
                }
            }
            _ if self.objects.contains_key(kind) => {
                if node.is_object() {
                    self.object(node, kind);
                }
                (node.is_object(), "an object")
            }
            words => (is_string && words.split('|').any(|word| node.text() == Some(word)), words),
        };
        if !is_right {
            let found = node.text().map_or_else(|| node.kind_name().to_owned(), quoted);
            self.fail(
                node,
                format!("{} cannot be {found}", quoted(key)),
                format!("make it {}", wanted.replace('|', " or ")),
            );
        }
    }

    fn object(&mut self, node: &Node, kind: &str) {
        let object = &self.objects[kind];
        let is_json_schema = kind == "Schema" && self.version >= Version::V31;
        if object.may_be_reference && node.text_of("$ref").is_some() && !is_json_schema {
            return;
        }
        for (key, child) in node.entries().iter().filter(|(key, _)| !is_extension(key)) {
            match object.keys.iter().find(|(known, ..)| known == key || *known == "*") {
                Some((.., kind)) => self.check(child, kind, key),
                None if is_json_schema => {}
                None => {
                    let near = nearest(key, object.keys.iter().map(|&(known, ..)| known), 1).concat();
                    let message = format!(
                        "{} is not a field of a {kind} object in version {}",
                        quoted(key),
                        self.version.number()
                    );
                    self.fail(
                        child,
                        message,
                        format!("remove it, or start it with `x-`; the nearest field is `{near}`"),
                    );
                }
            }
        }
        for (key, ..) in object.keys.iter().filter(|&&(key, required, _)| required && !node.has(key)) {
            // Both Node tools accept a spec with no version, so this one does too.
            if (kind, *key) != ("Info", "version") {
                self.fail(node, format!("this {kind} object has no `{key}`"), format!("add `{key}`"));
            }
        }
        self.relations(node, kind);
    }
}
