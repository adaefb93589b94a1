//! Writes an archive. Offsets depend only on the order of writes, so equal input gives equal bytes.

use std::hash::{BuildHasher, Hasher};

use foldhash::HashSet;
use foldhash::fast::RandomState;
use hashbrown::HashTable;
use wincode::SchemaWrite;

use super::blocks::Blocks;
use super::packing::Plain;
use super::source::{CONTAINER, KeyList, Stored};
use super::{
    Column, Content, KeyId, Offset, RecordId, RowId, Source, Span, Store, Table, ValueId, Wire, decode, pack, unpack,
};

/// A section that stores each distinct record once.
#[derive(Default)]
struct Heap {
    plain: Plain,
    /// The offset of each record and its hash, kept so that growing the table reads no record again.
    known: HashTable<(u32, u32)>,
    hasher: RandomState,
}

/// Spreads a stored 32-bit hash over the high bits too, which the table also looks at.
fn widen(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

fn end_of(section: &[u8]) -> u32 {
    u32::try_from(section.len()).expect("the limits on input keep a section under 4 GiB")
}

pub(super) fn append<T: SchemaWrite<Wire, Src = T>>(section: &mut Vec<u8>, record: &T) -> u32 {
    let start = end_of(section);
    wincode::config::serialize_into(section, record, Wire::new()).expect("a vector takes any record");
    start
}

impl Heap {
    fn intern<T: SchemaWrite<Wire, Src = T>>(&mut self, record: &T) -> u32 {
        let start = append(&mut self.plain.bytes, record);
        let (old, new) = self.plain.bytes.split_at(start as usize);
        let hash = self.hasher.hash_one(new) as u32;
        let same = |&(offset, known): &(u32, u32)| known == hash && old[offset as usize..].starts_with(new);
        if let Some(&(offset, _)) = self.known.find(widen(hash), same) {
            self.plain.bytes.truncate(start as usize);
            return offset;
        }
        self.known.insert_unique(widen(hash), (start, hash), |&(_, hash)| widen(hash));
        self.plain.note_record(start);
        start
    }

    fn finish(mut self) -> Blocks {
        self.plain.bytes.shrink_to_fit();
        Blocks::Plain(self.plain)
    }
}

impl ValueId {
    fn in_section(section: u32, offset: u32) -> Self {
        assert!(offset < CONTAINER, "the limits on input keep the source under 2 GiB");
        Self(Offset::new(section | offset))
    }
}

/// Writes the normalized source, children before parents.
#[derive(Default)]
pub struct SourceWriter {
    keys: Heap,
    scalars: Heap,
    containers: Heap,
    /// Each key list by the hash of its keys' text, which saves looking up each key of each object.
    known_lists: HashTable<(u32, u64)>,
    packed: Vec<u8>,
}

impl SourceWriter {
    /// Adds a scalar, or an empty array or object.
    pub fn scalar(&mut self, content: Content<'_>) -> ValueId {
        let stored = match content {
            Content::Null => Stored::Null,
            Content::Bool(value) => Stored::Bool(value),
            Content::Number(text) => Stored::Number(text),
            Content::String(text) => Stored::String(text),
            Content::Reference(text) => {
                return ValueId::in_section(CONTAINER, self.containers.intern(&Stored::Reference(text)));
            }
            Content::Array => return self.array(&[]),
            Content::Object => return self.object(std::iter::empty(), &[]),
        };
        ValueId::in_section(0, self.scalars.intern(&stored))
    }

    pub fn array(&mut self, items: &[ValueId]) -> ValueId {
        self.repack(items);
        ValueId::in_section(CONTAINER, self.containers.intern(&Stored::Array(&self.packed)))
    }

    /// Adds an object with one value for each key. No key may repeat.
    pub fn object<'k>(&mut self, keys: impl Iterator<Item = &'k str> + Clone, values: &[ValueId]) -> ValueId {
        let list = self.key_list(keys);
        self.repack(values);
        ValueId::in_section(CONTAINER, self.containers.intern(&Stored::Object(list, &self.packed)))
    }

    /// The id that `text` has or would have as a key.
    pub fn key(&mut self, text: &str) -> KeyId {
        KeyId(Offset::new(self.keys.intern(&text)))
    }

    pub fn finish(self) -> Source {
        Source { keys: self.keys.finish(), scalars: self.scalars.finish(), containers: self.containers.finish() }
    }

    fn repack(&mut self, ids: &[ValueId]) {
        self.packed.clear();
        self.packed.extend(ids.iter().flat_map(|id| id.0.get().to_le_bytes()));
    }

    fn key_list<'k>(&mut self, keys: impl Iterator<Item = &'k str> + Clone) -> u32 {
        /// Up to this many keys, a scan is quicker than a binary search.
        const LONGEST_SCAN: usize = 12;
        let mut hasher = self.keys.hasher.build_hasher();
        for key in keys.clone() {
            hasher.write(key.as_bytes());
        }
        let hash = hasher.finish();
        let same = |&(offset, known): &(u32, u64)| {
            let stored = || unpack(decode::<KeyList<'_>>(&self.containers.plain.bytes, offset).keys);
            known == hash
                && stored().map(|key| decode::<&[u8]>(&self.keys.plain.bytes, key)).eq(keys.clone().map(str::as_bytes))
        };
        if let Some(&(offset, _)) = self.known_lists.find(hash, same) {
            return offset;
        }
        let keys: Vec<&str> = keys.collect();
        let ids = pack(keys.iter().map(|key| self.keys.intern(key)));
        let mut sorted: Vec<u32> =
            if keys.len() > LONGEST_SCAN { (0..keys.len() as u32).collect() } else { Vec::new() };
        sorted.sort_unstable_by_key(|&index| keys[index as usize]);
        let offset = self.containers.intern(&KeyList { keys: &ids, sorted: &pack(sorted) });
        self.known_lists.insert_unique(hash, (offset, hash), |&(_, hash)| hash);
        offset
    }
}

/// Writes the model, the tables and the search index.
#[derive(Default)]
pub struct RecordWriter {
    records: Heap,
    spans: Vec<u8>,
}

impl RecordWriter {
    pub fn add<I: RecordId>(&mut self, record: &I::Record<'_>) -> I {
        I::at(self.records.intern(record))
    }

    pub fn get<I: RecordId>(&self, id: I) -> I::Record<'_> {
        decode(&self.records.plain.bytes, id.offset())
    }

    /// Adds every record of one kind, in the order of their ids.
    pub fn rows<I: RowId>(&mut self, records: &[I::Record<'_>]) -> Column {
        let offsets: Vec<u32> = records.iter().map(|record| self.records.intern(record)).collect();
        self.column(offsets)
    }

    pub fn bytes(&mut self, bytes: &[u8]) -> Span {
        let start = end_of(&self.spans);
        self.spans.extend_from_slice(bytes);
        Span { start, len: end_of(&self.spans) - start }
    }

    pub fn column(&mut self, cells: impl IntoIterator<Item = u32>) -> Column {
        Column(self.bytes(&pack(cells)))
    }

    /// Adds a lookup table. Of names that repeat, the first wins.
    pub fn table<'n, I: RowId>(&mut self, entries: impl IntoIterator<Item = (&'n str, I)>) -> Table {
        let mut seen = HashSet::default();
        let (names, rows): (Vec<&str>, Vec<I>) = entries.into_iter().filter(|&(name, _)| seen.insert(name)).unzip();
        let state = phf_generator::ptrhash::generate_hash(&names);
        Table {
            seed: state.seed,
            pilots: self.bytes(&state.pilots),
            remap: self.column(state.remap),
            slots: self.column(state.map.iter().map(|&entry| rows[entry].index() as u32)),
        }
    }

    pub fn finish<T: SchemaWrite<Wire, Src = T>>(mut self, source: Source, root: &T) -> Store {
        let root_offset = append(&mut self.spans, root);
        Store { source, records: self.records.finish(), spans: self.spans.into(), root_offset }
    }
}
