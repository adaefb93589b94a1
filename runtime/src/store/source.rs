//! The normalized source, as a graph in which every distinct value is stored once.
//!
//! Specs repeat themselves, so sharing shrinks them to a third or less before compression. The model
//! points here for its text instead of copying it.

use wincode::{SchemaRead, SchemaWrite};

use super::blocks::Blocks;
use super::{Offset, equal_run, pointer, unpack};

/// The most references in a row that are followed. A longer chain is a cycle, or as good as one.
pub const LONGEST_CHAIN: usize = 256;

/// A value of the source. Equal ids mean equal values, and the reverse.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, SchemaRead, SchemaWrite)]
pub struct ValueId(pub(super) Offset);

/// The bit of a [`ValueId`] that tells which section it is an offset in.
pub(super) const CONTAINER: u32 = 1 << 31;

/// An object key of the source. Equal ids mean equal keys, and the reverse.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, SchemaRead, SchemaWrite)]
pub struct KeyId(pub(super) Offset);

#[derive(SchemaRead, SchemaWrite)]
pub(super) enum Stored<'a> {
    Null,
    Bool(bool),
    Number(&'a str),
    String(&'a str),
    Reference(&'a str),
    /// Packed value ids.
    Array(&'a [u8]),
    /// The offset of a [`KeyList`], and one packed value id for each of its keys.
    Object(u32, &'a [u8]),
}

/// The keys of an object, shared by all objects that have the same ones.
#[derive(SchemaRead, SchemaWrite)]
pub(super) struct KeyList<'a> {
    /// Packed key ids, in the spec's order.
    pub keys: &'a [u8],
    /// Packed positions in byte order of their keys. Empty for a list that is quicker to scan.
    pub sorted: &'a [u8],
}

/// The sections that hold the source.
pub struct Source {
    pub(super) keys: Blocks,
    /// Text answers read little else, so these lie close together.
    pub(super) scalars: Blocks,
    /// Arrays, objects, key lists and references.
    pub(super) containers: Blocks,
}

impl Source {
    pub fn value(&self, id: ValueId) -> Value<'_> {
        Value { source: self, id }
    }

    pub fn key(&self, id: KeyId) -> &str {
        self.keys.get(id.0.get())
    }

    /// A scalar as the spec spells it, or nothing.
    pub fn text(&self, id: impl Into<Option<ValueId>>) -> &str {
        id.into().and_then(|id| self.value(id).text()).unwrap_or_default()
    }
}

/// What a value is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Content<'a> {
    Null,
    Bool(bool),
    /// A JSON number in the spec's own spelling.
    Number(&'a str),
    String(&'a str),
    /// A string that the grammar makes a reference: a pointer into this document. A broken one stays a string.
    Reference(&'a str),
    Array,
    Object,
}

/// A handle on one value. Asking a value for what it lacks gives nothing, never an error.
#[derive(Clone, Copy)]
pub struct Value<'a> {
    source: &'a Source,
    id: ValueId,
}

impl<'a> Value<'a> {
    pub fn id(self) -> ValueId {
        self.id
    }

    pub fn content(self) -> Content<'a> {
        match self.stored() {
            Stored::Null => Content::Null,
            Stored::Bool(value) => Content::Bool(value),
            Stored::Number(text) => Content::Number(text),
            Stored::String(text) => Content::String(text),
            Stored::Reference(text) => Content::Reference(text),
            Stored::Array(_) => Content::Array,
            Stored::Object(..) => Content::Object,
        }
    }

    /// A scalar other than null, as the spec spells it.
    pub fn text(self) -> Option<&'a str> {
        match self.stored() {
            Stored::Number(text) | Stored::String(text) | Stored::Reference(text) => Some(text),
            Stored::Bool(value) => Some(if value { "true" } else { "false" }),
            Stored::Null | Stored::Array(_) | Stored::Object(..) => None,
        }
    }

    pub fn is_true(self) -> bool {
        self.text().is_some_and(says_true)
    }

    pub fn items(self) -> impl ExactSizeIterator<Item = Self> + Clone {
        let ids = if let Stored::Array(ids) = self.stored() { ids } else { &[] };
        unpack(ids).map(move |id| self.at(id))
    }

    pub fn keyed_entries(self) -> impl ExactSizeIterator<Item = (KeyId, Self)> + Clone {
        let (list, ids) = self.object();
        unpack(list.keys).zip(unpack(ids)).map(move |(key, id)| (KeyId(Offset::new(key)), self.at(id)))
    }

    pub fn entries(self) -> impl ExactSizeIterator<Item = (&'a str, Self)> + Clone {
        self.keyed_entries().map(move |(key, value)| (self.source.key(key), value))
    }

    pub fn get(self, key: &str) -> Option<Self> {
        self.entry(key).map(|(_, value)| value)
    }

    pub fn entry(self, key: &str) -> Option<(KeyId, Self)> {
        let (list, ids) = self.object();
        let key_at = |index| self.key_at(&list, index);
        let index = if list.sorted.is_empty() {
            (0..list.keys.len() / 4).find(|&index| key_at(index) == key.as_bytes())?
        } else {
            let order = |&index: &[u8; 4]| key_at(u32::from_le_bytes(index) as usize).cmp(key.as_bytes());
            nth(list.sorted, list.sorted.as_chunks().0.binary_search_by(order).ok()?) as usize
        };
        Some((KeyId(Offset::new(nth(list.keys, index))), self.at(nth(ids, index))))
    }

    /// The first `most` keys that start with `prefix`, whatever their ASCII case, and how many do in all.
    pub(crate) fn keys_starting_with(self, prefix: &str, most: usize) -> (Vec<&'a str>, usize) {
        let (list, _) = self.object();
        let mut places: Vec<u32> = if list.sorted.is_empty() {
            let starts_so = |&index: &u32| {
                let start = self.key_at(&list, index as usize).get(..prefix.len());
                start.is_some_and(|start| start.eq_ignore_ascii_case(prefix.as_bytes()))
            };
            (0..list.keys.len() as u32 / 4).filter(starts_so).collect()
        } else {
            // Each spelling of the prefix has its own run of keys.
            let mut runs = vec![list.sorted.as_chunks().0];
            for (at, byte) in prefix.bytes().enumerate() {
                let cases = [byte.to_ascii_uppercase(), byte.to_ascii_lowercase()];
                let cases = &cases[usize::from(!byte.is_ascii_alphabetic())..];
                let narrow = |run, case| equal_run(run, |index| self.key_at(&list, index).get(at).cmp(&Some(case)));
                runs = runs.iter().flat_map(|&run| cases.iter().map(move |case| narrow(run, case))).collect();
                runs.retain(|run| !run.is_empty());
            }
            unpack(runs.concat().as_flattened()).collect()
        };
        let total = places.len();
        if most < total {
            places.select_nth_unstable(most);
            places.truncate(most);
        }
        places.sort_unstable();
        (places.iter().map(|&index| self.source.keys.get(nth(list.keys, index as usize))).collect(), total)
    }

    /// The entries of the object at `key`.
    pub fn entries_of(self, key: &str) -> impl Iterator<Item = (&'a str, Self)> + use<'a> {
        self.get(key).into_iter().flat_map(Self::entries)
    }

    /// The items of the array at `key`.
    pub fn items_of(self, key: &str) -> impl Iterator<Item = Self> + use<'a> {
        self.get(key).into_iter().flat_map(Self::items)
    }

    pub fn text_of(self, key: &str) -> Option<&'a str> {
        self.get(key)?.text()
    }

    pub fn flag(self, key: &str) -> bool {
        self.get(key).is_some_and(Self::is_true)
    }

    /// The string in this object's `$ref`.
    pub fn reference(self) -> Option<Self> {
        self.get("$ref").filter(|value| matches!(value.content(), Content::Reference(_) | Content::String(_)))
    }

    /// What a reference points at in this document, unless it is broken.
    pub fn target(self, reference: Self) -> Option<Self> {
        if let Content::Reference(target) = reference.content() { self.pointer(target) } else { None }
    }

    /// Follows a pointer such as `#/components/schemas/Pet` from this value.
    pub fn pointer(self, target: &str) -> Option<Self> {
        if !target.starts_with("#/") {
            return None;
        }
        pointer::steps(target)
            .try_fold(self, |value, step| value.get(&step).or_else(|| value.items().nth(step.parse().ok()?)))
    }

    /// `value`, and each value along the chain of references that starts at it in this document.
    pub fn chain(self, value: Self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(value), move |value| self.target(value.reference()?)).take(LONGEST_CHAIN)
    }

    /// The end of that chain, or else the reference at which it breaks.
    pub fn follow(self, value: Self) -> Result<Self, Self> {
        let last = self.chain(value).last().unwrap_or(value);
        last.reference().map_or(Ok(last), Err)
    }

    fn stored(self) -> Stored<'a> {
        let id = self.id.0.get();
        let section = if id & CONTAINER == 0 { &self.source.scalars } else { &self.source.containers };
        section.get(id & !CONTAINER)
    }

    fn object(self) -> (KeyList<'a>, &'a [u8]) {
        match self.stored() {
            Stored::Object(list, ids) => (self.source.containers.get(list), ids),
            _ => (KeyList { keys: &[], sorted: &[] }, &[]),
        }
    }

    fn key_at(self, list: &KeyList<'_>, index: usize) -> &'a [u8] {
        self.source.keys.get(nth(list.keys, index))
    }

    fn at(self, id: u32) -> Self {
        self.source.value(ValueId(Offset::new(id)))
    }
}

fn nth(packed: &[u8], index: usize) -> u32 {
    u32::from_le_bytes(packed.as_chunks().0[index])
}

/// Whether a flag is set. Authors quote `true`, and Python writes it with a capital.
pub fn says_true(text: &str) -> bool {
    text.eq_ignore_ascii_case("true")
}
