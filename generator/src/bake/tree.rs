//! A parsed JSON or YAML document that remembers where each value was written.
//!
//! Containers are copied on write, so a clone is cheap and an unchanged subtree is never copied.

use ecow::{EcoString, EcoVec};
use specbake_runtime::store::says_true;

use crate::diagnostic::Position;

pub type Member = (EcoString, Node);

#[derive(Clone, Debug, Default)]
pub struct Node {
    pub value: Datum,
    /// For a member of an object, the position of its key.
    pub at: Position,
}

#[derive(Clone, Debug, Default)]
pub enum Datum {
    #[default]
    Null,
    Bool(bool),
    /// A JSON number in its own spelling.
    Number(EcoString),
    String(EcoString),
    /// The string in a `$ref`. Bundling turns it back into a plain string where it is data or leads
    /// nowhere, so from then on each is a pointer into the one document that is left.
    Ref(EcoString),
    Array(EcoVec<Node>),
    Object(EcoVec<Member>),
}

impl From<Datum> for Node {
    fn from(value: Datum) -> Self {
        Self { value, at: Position::default() }
    }
}

impl From<&str> for Node {
    fn from(text: &str) -> Self {
        Datum::String(text.into()).into()
    }
}

impl From<bool> for Node {
    fn from(value: bool) -> Self {
        Datum::Bool(value).into()
    }
}

impl Node {
    pub fn object<K: Into<EcoString>>(entries: impl IntoIterator<Item = (K, Self)>) -> Self {
        Datum::Object(entries.into_iter().map(|(key, node)| (key.into(), node)).collect()).into()
    }

    pub fn empty_object() -> Self {
        Datum::Object(EcoVec::new()).into()
    }

    pub fn array(items: impl IntoIterator<Item = Self>) -> Self {
        Datum::Array(items.into_iter().collect()).into()
    }

    pub fn placed(self, at: Position) -> Self {
        Self { at, ..self }
    }

    pub fn is_object(&self) -> bool {
        matches!(self.value, Datum::Object(_))
    }

    pub fn is_array(&self) -> bool {
        matches!(self.value, Datum::Array(_))
    }

    /// A string or a number, as written.
    pub fn text(&self) -> Option<&str> {
        if let Datum::String(text) | Datum::Number(text) | Datum::Ref(text) = &self.value { Some(text) } else { None }
    }

    /// Empty unless this is an object.
    pub fn entries(&self) -> &[Member] {
        if let Datum::Object(entries) = &self.value { entries } else { &[] }
    }

    /// Empty unless this is an array.
    pub fn items(&self) -> &[Self] {
        if let Datum::Array(items) = &self.value { items } else { &[] }
    }

    /// The values of an object or the items of an array.
    pub fn children(&self) -> impl Iterator<Item = &Self> {
        self.entries().iter().map(|(_, node)| node).chain(self.items())
    }

    pub fn entries_mut(&mut self) -> &mut [Member] {
        if let Datum::Object(entries) = &mut self.value { entries.make_mut() } else { &mut [] }
    }

    pub fn items_mut(&mut self) -> &mut [Self] {
        if let Datum::Array(items) = &mut self.value { items.make_mut() } else { &mut [] }
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        self.entries().iter().find(|(known, _)| known == key).map(|(_, node)| node)
    }

    pub fn has(&self, key: &str) -> bool {
        self.get(key).is_some()
    }

    pub fn get_mut(&mut self, key: &str) -> Option<&mut Self> {
        let at = self.entries().iter().position(|(known, _)| known == key)?;
        Some(&mut self.entries_mut()[at].1)
    }

    pub fn text_of(&self, key: &str) -> Option<&str> {
        self.get(key)?.text()
    }

    pub fn entries_of(&self, key: &str) -> &[Member] {
        self.get(key).map_or(&[], Self::entries)
    }

    pub fn items_of(&self, key: &str) -> &[Self] {
        self.get(key).map_or(&[], Self::items)
    }

    /// Whether `key` is `true`, quoted or not.
    pub fn flag(&self, key: &str) -> bool {
        self.get(key).is_some_and(|node| matches!(node.value, Datum::Bool(true)) || node.text().is_some_and(says_true))
    }

    /// This object's `$ref`: its text and its position.
    pub fn reference(&self) -> Option<(&EcoString, Position)> {
        self.get("$ref").and_then(|node| if let Datum::Ref(text) = &node.value { Some((text, node.at)) } else { None })
    }

    /// Adds a member whose key is known to be new. Anything but an object becomes one first.
    pub fn push(&mut self, key: impl Into<EcoString>, node: Self) {
        match &mut self.value {
            Datum::Object(entries) => entries.push((key.into(), node)),
            other => *other = Datum::Object([(key.into(), node)].into()),
        }
    }

    /// Replaces the member in its place, or adds it at the end.
    pub fn set(&mut self, key: &str, node: Self) {
        *self.ensure(key) = node;
    }

    /// The member at `key`, added as an empty object if there is none.
    pub fn ensure(&mut self, key: &str) -> &mut Self {
        let at = self.entries().iter().position(|(known, _)| known == key).unwrap_or_else(|| {
            self.push(key, Self::empty_object().placed(self.at));
            self.entries().len() - 1
        });
        &mut self.entries_mut()[at].1
    }

    pub fn remove(&mut self, key: &str) -> Option<Self> {
        let at = self.entries().iter().position(|(known, _)| known == key)?;
        if let Datum::Object(entries) = &mut self.value { Some(entries.remove(at).1) } else { None }
    }

    /// Keeps the members or items that `keep` accepts. An item's key is empty.
    pub fn retain(&mut self, mut keep: impl FnMut(&str, &mut Self) -> bool) {
        match &mut self.value {
            Datum::Object(entries) => entries.retain(|(key, node)| keep(key, node)),
            Datum::Array(items) => items.retain(|node| keep("", node)),
            _ => {}
        }
    }

    /// A copy with each child that `change` gives a replacement for replaced, if there is any such child.
    pub fn with_changes(&self, mut change: impl FnMut(&str, &Self) -> Option<Self>) -> Option<Self> {
        let mut copy: Option<Self> = None;
        for (at, (key, child)) in self.entries().iter().enumerate() {
            if let Some(changed) = change(key, child) {
                copy.get_or_insert_with(|| self.clone()).entries_mut()[at].1 = changed;
            }
        }
        for (at, child) in self.items().iter().enumerate() {
            if let Some(changed) = change("", child) {
                copy.get_or_insert_with(|| self.clone()).items_mut()[at] = changed;
            }
        }
        copy
    }

    /// Whether it has a member, at any depth, that `is_sought` accepts.
    pub fn has_member(&self, is_sought: &impl Fn(&str, &Self) -> bool) -> bool {
        self.entries().iter().any(|(key, node)| is_sought(key, node) || node.has_member(is_sought))
            || self.items().iter().any(|item| item.has_member(is_sought))
    }

    /// What this is, for a message.
    pub fn kind_name(&self) -> &'static str {
        match self.value {
            Datum::Null => "nothing",
            Datum::Bool(_) => "a boolean",
            Datum::Number(_) => "a number",
            Datum::String(_) | Datum::Ref(_) => "a string",
            Datum::Array(_) => "a list",
            Datum::Object(_) => "an object",
        }
    }
}
