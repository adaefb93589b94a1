//! Typed ids. Each is meaningful only in the archive that issued it.

use wincode::{SchemaRead, SchemaWrite};

use super::Wire;

/// A place in a section. In a large spec most are past 64 KiB, where a varint would take five bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, SchemaRead, SchemaWrite)]
pub(crate) struct Offset([u8; 4]);

impl Offset {
    pub fn new(offset: u32) -> Self {
        Self(offset.to_le_bytes())
    }

    pub fn get(self) -> u32 {
        u32::from_le_bytes(self.0)
    }
}

/// The offset of a record. Equal records are stored once, so equal ids mean equal content.
pub trait RecordId: Copy {
    type Record<'a>: SchemaRead<'a, Wire, Dst = Self::Record<'a>> + SchemaWrite<Wire, Src = Self::Record<'a>>;

    fn at(offset: u32) -> Self;
    fn offset(self) -> u32;
}

/// The number of a record among its kind. It is known before the record is written, which allows cycles.
pub trait RowId: Copy {
    type Record<'a>: SchemaRead<'a, Wire, Dst = Self::Record<'a>> + SchemaWrite<Wire, Src = Self::Record<'a>>;

    fn new(index: usize) -> Self;
    fn index(self) -> usize;
}

macro_rules! record_id {
    ($id:ident => $record:ty) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, wincode::SchemaRead, wincode::SchemaWrite)]
        pub struct $id($crate::store::Offset);

        impl $crate::store::RecordId for $id {
            type Record<'a> = $record;

            fn at(offset: u32) -> Self {
                Self($crate::store::Offset::new(offset))
            }

            fn offset(self) -> u32 {
                self.0.get()
            }
        }
    };
}

macro_rules! row_id {
    ($id:ident => $record:ty) => {
        #[derive(
            Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, wincode::SchemaRead, wincode::SchemaWrite,
        )]
        pub struct $id(u32);

        impl $crate::store::RowId for $id {
            type Record<'a> = $record;

            fn new(index: usize) -> Self {
                Self(index as u32)
            }

            fn index(self) -> usize {
                self.0 as usize
            }
        }
    };
}

pub(crate) use {record_id, row_id};
