//! What an operation takes from its path item and from the root. The model and the resources both go by this.

use std::borrow::Cow;

use foldhash::HashMap;

use crate::model::{Archive, Location, Operation, Role};
use crate::store::{Content, Value};

/// An operation of the source, with what stands above it.
#[derive(Clone, Copy)]
pub struct Lineage<'a> {
    pub document: Value<'a>,
    pub item: Value<'a>,
    pub operation: Value<'a>,
    /// Only a call goes to the root's servers, and with its credentials.
    pub role: Role,
}

impl<'a> Lineage<'a> {
    pub(crate) fn of(archive: &'a Archive, operation: &Operation<'_>) -> Self {
        let (item, role) = (archive.value(operation.source_item), operation.role);
        Self { document: archive.document(), item, operation: archive.value(operation.source), role }
    }

    fn root(self) -> Option<Value<'a>> {
        (self.role == Role::Call).then_some(self.document)
    }

    /// The path item's parameters, with those of the operation in their place or after them.
    pub fn parameters(self) -> Vec<Value<'a>> {
        let mut merged = Vec::new();
        let mut places = HashMap::default();
        let all = self.item.items_of("parameters").chain(self.operation.items_of("parameters"));
        for written in all.filter(|one| one.content() == Content::Object) {
            let (name, location) = identity(self.document, written);
            // Header names ignore case.
            let name = if location == Location::Header { Cow::Owned(name.to_ascii_lowercase()) } else { name.into() };
            let place = *places.entry((name, location)).or_insert(merged.len());
            match merged.get_mut(place) {
                Some(replaced) => *replaced = written,
                None => merged.push(written),
            }
        }
        merged
    }

    /// The servers that the operation or its path item names. An empty list names none.
    pub fn own_servers(self) -> Option<Value<'a>> {
        [self.operation, self.item].into_iter().find_map(servers_of)
    }

    pub fn servers(self) -> Option<Value<'a>> {
        self.own_servers().or_else(|| servers_of(self.root()?))
    }

    pub fn security(self) -> Option<Value<'a>> {
        self.operation.get("security").or_else(|| self.root()?.get("security"))
    }
}

fn servers_of(holder: Value<'_>) -> Option<Value<'_>> {
    holder.get("servers").filter(|list| list.items().len() > 0 || list.get("url").is_some())
}

/// What makes a parameter the same as another. One whose reference is broken goes by the end of that.
pub fn identity<'a>(document: Value<'a>, written: Value<'a>) -> (&'a str, Location) {
    match document.follow(written) {
        Ok(parameter) => (parameter.text_of("name").unwrap_or("(unnamed)"), Location::named(parameter.text_of("in"))),
        Err(broken) => (broken.text().unwrap_or_default().rsplit('/').next().unwrap_or_default(), Location::Unknown),
    }
}
