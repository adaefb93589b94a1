//! Records and a source tree in compressed blocks, read in place. It knows nothing of APIs.
//!
//! ```text
//! header      the five section lengths, the offset of the root record
//! keys        ┐
//! scalars     │ the normalized source
//! containers  ┘
//! records     whatever the layers above keep
//! spans       lookup tables, columns and posting lists
//! ```
//!
//! All but the last hold each distinct record once, in small compressed blocks.
//! Everything is in bincode's standard wire format and linked by offsets, so there is nothing to
//! align or relocate. An archive is read only by the version that wrote it: once the header checks
//! out, a record that does not decode is a bug here, not bad input.

mod blocks;
mod ids;
#[cfg(feature = "bake")]
mod packing;
pub mod pointer;
mod source;
mod table;
#[cfg(feature = "bake")]
mod writer;

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt;

use wincode::config::{Configuration, PREALLOCATION_SIZE_LIMIT_DISABLED};
use wincode::int_encoding::{LittleEndian, VarInt};
use wincode::len::BincodeLen;
use wincode::{SchemaRead, SchemaWrite};

use self::blocks::Blocks;
pub(crate) use self::ids::{Offset, record_id, row_id};
pub use self::ids::{RecordId, RowId};
pub use self::source::{Content, KeyId, LONGEST_CHAIN, Source, Value, ValueId, says_true};
pub use self::table::Table;
#[cfg(feature = "bake")]
pub use self::writer::{RecordWriter, SourceWriter};

/// bincode's standard configuration.
pub type Wire = Configuration<true, PREALLOCATION_SIZE_LIMIT_DISABLED, BincodeLen, LittleEndian, VarInt>;

/// The five section lengths and the root's offset.
const HEADER_BYTES: usize = 6 * size_of::<Cell>();

/// A run of bytes in the spans section.
#[derive(Clone, Copy, Debug, Default, SchemaRead, SchemaWrite)]
pub struct Span {
    start: u32,
    len: u32,
}

/// A run of little-endian `u32`s in the spans section.
#[derive(Clone, Copy, Debug, Default, SchemaRead, SchemaWrite)]
pub struct Column(Span);

/// One number of a column or of a packed list.
pub(crate) type Cell = [u8; 4];

impl Column {
    pub fn rows(self) -> u32 {
        self.0.len / 4
    }
}

/// The bytes are not a whole archive.
#[derive(Debug)]
pub struct Damaged;

impl fmt::Display for Damaged {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the embedded docs are damaged; generate or install this server again")
    }
}

impl std::error::Error for Damaged {}

/// Borrowed from the executable, or owned after a bake in memory.
pub struct Store {
    pub source: Source,
    records: Blocks,
    spans: Cow<'static, [u8]>,
    root_offset: u32,
}

impl Store {
    /// Reads the header, whatever the store's size.
    pub fn open(bytes: &'static [u8]) -> Result<Self, Damaged> {
        let (header, mut body) = bytes.split_at_checked(HEADER_BYTES).ok_or(Damaged)?;
        let field = |index| u32::from_le_bytes(header.as_chunks().0[index]);
        let mut section = |index| body.split_off(..field(index) as usize).and_then(Blocks::open).ok_or(Damaged);
        let source = Source { keys: section(0)?, scalars: section(1)?, containers: section(2)? };
        let records = section(3)?;
        if body.len() != field(4) as usize {
            return Err(Damaged);
        }
        Ok(Self { source, records, spans: body.into(), root_offset: field(5) })
    }

    /// The one record that has no id, and says where the others are.
    pub(crate) fn root<'a, T: SchemaRead<'a, Wire, Dst = T>>(&'a self) -> Result<T, Damaged> {
        let bytes = self.spans.get(self.root_offset as usize..).ok_or(Damaged)?;
        wincode::config::deserialize(bytes, Wire::new()).map_err(|_| Damaged)
    }

    pub(crate) fn record<'a, T: SchemaRead<'a, Wire, Dst = T>>(&'a self, offset: u32) -> T {
        self.records.get(offset)
    }

    pub(crate) fn bytes(&self, span: Span) -> &[u8] {
        &self.spans[span.start as usize..][..span.len as usize]
    }

    pub(crate) fn cells(&self, column: Column) -> &[Cell] {
        self.bytes(column.0).as_chunks().0
    }

    pub(crate) fn cell(&self, column: Column, index: usize) -> u32 {
        u32::from_le_bytes(self.cells(column)[index])
    }
}

#[inline]
fn decode<'a, T: SchemaRead<'a, Wire, Dst = T>>(section: &'a [u8], offset: u32) -> T {
    match wincode::config::deserialize(&section[offset as usize..], Wire::new()) {
        Ok(record) => record,
        Err(error) => undecodable(std::any::type_name::<T>(), offset, &error),
    }
}

#[cold]
fn undecodable(record: &str, offset: u32, error: &wincode::ReadError) -> ! {
    panic!("the archive holds no {record} at offset {offset}: {error}")
}

/// The `u32`s in a packed list.
pub(crate) fn unpack(bytes: &[u8]) -> impl ExactSizeIterator<Item = u32> + Clone {
    bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word))
}

/// The run of `sorted` whose numbers `order` calls equal to what is sought.
pub(crate) fn equal_run(sorted: &[Cell], order: impl Fn(usize) -> Ordering) -> &[Cell] {
    let order = |cell: &Cell| order(u32::from_le_bytes(*cell) as usize);
    let rest = &sorted[sorted.partition_point(|cell| order(cell).is_lt())..];
    &rest[..rest.partition_point(|cell| order(cell).is_eq())]
}

/// The list that [`unpack`] reads.
#[cfg(feature = "bake")]
pub(crate) fn pack(numbers: impl IntoIterator<Item = u32>) -> Vec<u8> {
    numbers.into_iter().flat_map(u32::to_le_bytes).collect()
}
