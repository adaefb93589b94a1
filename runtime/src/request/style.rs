//! Writes a value as a query, a header or a form carries it.

use crate::model::{Serialization, Style};
use crate::tree::Tree;

/// A longer body is left for the caller to put in a file.
pub(crate) const LONGEST_BODY: usize = 1500;

/// A scalar without quotes; anything else as JSON.
pub(crate) fn plain(value: Tree<'_>) -> String {
    match value.opened() {
        Tree::Text(text) | Tree::Literal(text) => text.into_owned(),
        other => other.compact(LONGEST_BODY).unwrap_or_default(),
    }
}

pub(crate) fn joined(value: Tree<'_>, serialization: Option<Serialization>) -> String {
    let separator = match serialization.map(|how| how.style) {
        Some(Style::Spaces) => " ",
        Some(Style::Pipes) => "|",
        Some(Style::Tabs) => "\t",
        _ => ",",
    };
    match value.opened() {
        Tree::List(items) => items.into_iter().map(plain).collect::<Vec<_>>().join(separator),
        Tree::Map(entries) => entries
            .into_iter()
            .flat_map(|(key, value)| [key.to_owned(), plain(value)])
            .collect::<Vec<_>>()
            .join(separator),
        scalar => plain(scalar),
    }
}

/// The `name=value` pairs that a query or a form carries for one value.
pub(crate) fn pairs(name: &str, value: Tree<'_>, serialization: Option<Serialization>) -> Vec<(String, String)> {
    let Serialization { style, explode } = serialization.unwrap_or(Serialization { style: Style::Form, explode: true });
    let nested = |key: &dyn std::fmt::Display, value| pairs(&format!("{name}[{key}]"), value, serialization);
    match value.opened() {
        Tree::Map(entries) if style == Style::DeepObject => {
            entries.into_iter().flat_map(|(key, value)| nested(&key, value)).collect()
        }
        Tree::List(items) if style == Style::DeepObject => {
            items.into_iter().enumerate().flat_map(|(at, item)| nested(&at, item)).collect()
        }
        Tree::Map(entries) if explode => {
            entries.into_iter().map(|(key, value)| (key.to_owned(), plain(value))).collect()
        }
        Tree::List(items) if explode => items.into_iter().map(|item| (name.to_owned(), plain(item))).collect(),
        value => vec![(name.to_owned(), joined(value, serialization))],
    }
}
