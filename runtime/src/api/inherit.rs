//! What an operation takes from its path item and from the root. The model and the resources both go by this.

use crate::model::{Archive, Operation, Role};
use crate::store::Value;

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

    /// The path item's parameters that the operation does not replace, then the operation's own.
    pub fn parameters(self) -> Vec<Value<'a>> {
        let identity = |parameter| {
            self.document.follow(parameter).map(|parameter| (parameter.text_of("name"), parameter.text_of("in")))
        };
        let is_replaced = |&shared: &Value<'a>| {
            identity(shared)
                .is_some_and(|shared| self.operation.items_of("parameters").any(|own| identity(own) == Some(shared)))
        };
        let shared = self.item.items_of("parameters").filter(|shared| !is_replaced(shared));
        shared.chain(self.operation.items_of("parameters")).collect()
    }

    /// The servers that the operation or its path item names.
    pub fn own_servers(self) -> Option<Value<'a>> {
        [self.operation, self.item].into_iter().find_map(|holder| holder.get("servers"))
    }

    pub fn servers(self) -> Option<Value<'a>> {
        self.own_servers().or_else(|| self.root()?.get("servers"))
    }

    pub fn security(self) -> Option<Value<'a>> {
        self.operation.get("security").or_else(|| self.root()?.get("security"))
    }
}
