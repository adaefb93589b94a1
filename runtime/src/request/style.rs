//! Writes a value as a query, a header or a form carries it.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::model::{Serialization, Style};
use crate::tree::Tree;

pub(crate) const UNRESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');
/// A longer body is left for the caller to put in a file.
pub(crate) const LONGEST_BODY: usize = 1500;

/// A scalar without quotes; anything else as JSON.
pub(crate) fn plain(value: Tree<'_>) -> String {
    match value.opened() {
        Tree::Text(text) | Tree::Literal(text) => text.into_owned(),
        other => other.compact(LONGEST_BODY).unwrap_or_default(),
    }
}

/// A name and its value, not yet percent-encoded. The items stay apart, since only a separator may stand bare.
#[derive(Debug)]
pub(crate) struct Pair {
    pub name: String,
    pub items: Vec<String>,
    separator: &'static str,
}

impl Pair {
    pub fn new(name: &str, value: Tree<'_>, serialization: Option<Serialization>) -> Self {
        let separator = match serialization.map(|how| how.style) {
            Some(Style::Spaces) => " ",
            Some(Style::Pipes) => "|",
            Some(Style::Tabs) => "\t",
            _ => ",",
        };
        // Swagger 2 nests lists, and an inner one has commas unless it says otherwise.
        let item = |item: Tree<'_>| match item.opened() {
            inner @ Tree::List(_) => joined(inner, None),
            other => plain(other),
        };
        let items = match value.opened() {
            Tree::List(items) => items.into_iter().map(item).collect(),
            Tree::Map(entries) if serialization.is_some_and(|how| how.explode) => {
                entries.into_iter().map(|(key, value)| format!("{key}={}", plain(value))).collect()
            }
            Tree::Map(entries) => entries.into_iter().flat_map(|(key, value)| [key.to_owned(), plain(value)]).collect(),
            scalar => vec![plain(scalar)],
        };
        Self { name: name.to_owned(), items, separator }
    }

    pub fn one(name: &str, text: String) -> Self {
        Self { name: name.to_owned(), items: vec![text], separator: "" }
    }

    pub fn value(&self) -> String {
        self.items.join(self.separator)
    }

    /// The value, with what is in `set` encoded, and in a list with commas each item's own comma too.
    pub fn encoded(&self, set: &'static AsciiSet) -> String {
        let is_csv = self.separator == "," && self.items.len() > 1;
        let item = |item: &String| {
            let text = utf8_percent_encode(item, set).to_string();
            if is_csv { text.replace(',', "%2C") } else { text }
        };
        let separator = if self.separator == "," {
            ",".into()
        } else {
            utf8_percent_encode(self.separator, UNRESERVED).to_string()
        };
        self.items.iter().map(item).collect::<Vec<_>>().join(&separator)
    }
}

pub(crate) fn joined(value: Tree<'_>, serialization: Option<Serialization>) -> String {
    Pair::new("", value, serialization).value()
}

/// The pairs that a query, a form or the cookies carry for one value.
pub(crate) fn pairs(name: &str, value: Tree<'_>, serialization: Option<Serialization>) -> Vec<Pair> {
    let Serialization { style, explode } = serialization.unwrap_or(Serialization { style: Style::Form, explode: true });
    let nested = |key: &dyn std::fmt::Display, value| pairs(&format!("{name}[{key}]"), value, serialization);
    match value.opened() {
        Tree::Map(entries) if style == Style::DeepObject => {
            entries.into_iter().flat_map(|(key, value)| nested(&key, value)).collect()
        }
        Tree::List(items) if style == Style::DeepObject => {
            items.into_iter().enumerate().flat_map(|(at, item)| nested(&at, item)).collect()
        }
        Tree::Map(entries) if explode => entries.into_iter().map(|(key, value)| Pair::one(key, plain(value))).collect(),
        Tree::List(items) if explode => items.into_iter().map(|item| Pair::one(name, plain(item))).collect(),
        value => vec![Pair::new(name, value, serialization)],
    }
}
