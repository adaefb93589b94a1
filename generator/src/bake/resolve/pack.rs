//! Stores the normalized source in the archive's form.

use foldhash::HashMap;
use specbake_runtime::store::{Content, KeyId, Source, SourceWriter, ValueId};

use crate::bake::tree::{Datum, Node};

pub struct Packed {
    pub source: Source,
    pub document: ValueId,
    /// The key for each name in a `required` list, which may name a property that is defined nowhere.
    pub(super) required_keys: HashMap<ValueId, KeyId>,
}

pub fn pack(document: &Node) -> Packed {
    let mut packer = Packer::default();
    let document = packer.node(document);
    Packed { source: packer.writer.finish(), document, required_keys: packer.required_keys }
}

#[derive(Default)]
struct Packer {
    writer: SourceWriter,
    /// The ids of the children of every container that is being written.
    stack: Vec<ValueId>,
    required_keys: HashMap<ValueId, KeyId>,
}

impl Packer {
    fn node(&mut self, node: &Node) -> ValueId {
        let scalar = match &node.value {
            Datum::Null => Content::Null,
            Datum::Bool(value) => Content::Bool(*value),
            Datum::Number(text) => Content::Number(text),
            Datum::String(text) => Content::String(text),
            Datum::Ref(text) => Content::Reference(text),
            Datum::Array(_) | Datum::Object(_) => return self.container(node),
        };
        self.writer.scalar(scalar)
    }

    fn container(&mut self, node: &Node) -> ValueId {
        let from = self.stack.len();
        for child in node.children() {
            let id = self.node(child);
            self.stack.push(id);
        }
        for name in node.items_of("required") {
            if let Some(text) = name.text() {
                let id = self.node(name);
                self.required_keys.entry(id).or_insert_with(|| self.writer.key(text));
            }
        }
        let keys = node.entries().iter().map(|(key, _)| key.as_str());
        let id = if node.is_array() {
            self.writer.array(&self.stack[from..])
        } else {
            self.writer.object(keys, &self.stack[from..])
        };
        self.stack.truncate(from);
        id
    }
}
