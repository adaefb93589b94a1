//! The baked form of one API: a store, and the root record that says where everything is in it.

use super::{Info, Root};
use crate::store::{Cell, Column, Damaged, KeyId, RecordId, RowId, Span, Store, Table, Value, ValueId};

/// A kind of row that the root lists.
pub trait Listed: RowId {
    fn column(root: &Root) -> Column;
}

/// The docs of one API: borrowed from the executable, or owned after a bake in memory.
pub struct Archive {
    store: Store,
    root: Root,
}

impl Archive {
    /// Reads the header and the root record, whatever the archive's size.
    pub fn open(bytes: &'static [u8]) -> Result<Self, Damaged> {
        Self::new(Store::open(bytes)?)
    }

    pub fn new(store: Store) -> Result<Self, Damaged> {
        Ok(Self { root: store.root()?, store })
    }

    pub fn store(&self) -> &Store {
        &self.store
    }

    pub fn root(&self) -> &Root {
        &self.root
    }

    pub fn info(&self) -> Info<'_> {
        self.get(self.root.info)
    }

    /// The normalized source: repaired and bundled, in its own OpenAPI 3 spelling.
    pub fn document(&self) -> Value<'_> {
        self.value(self.root.document)
    }

    pub fn get<I: RecordId>(&self, id: I) -> I::Record<'_> {
        self.store.record(id.offset())
    }

    pub fn row<I: Listed>(&self, id: I) -> I::Record<'_> {
        self.store.record(self.cell(I::column(&self.root), id.index()))
    }

    /// Every id of one kind, in the spec's order.
    pub fn ids<I: Listed>(&self) -> impl ExactSizeIterator<Item = I> + use<I> {
        (0..I::column(&self.root).rows() as usize).map(I::new)
    }

    /// The row that `table` has for `name`. Unknown names also land on a row, so `has_name` must confirm it.
    pub(crate) fn find<'a, I: Listed>(
        &'a self,
        table: Table,
        name: &str,
        has_name: impl FnOnce(&I::Record<'a>) -> bool,
    ) -> Option<(I, I::Record<'a>)> {
        let id: I = table.candidate(&self.store, name)?;
        let row = self.row(id);
        has_name(&row).then_some((id, row))
    }

    pub fn value(&self, id: ValueId) -> Value<'_> {
        self.store.source.value(id)
    }

    pub fn key(&self, id: KeyId) -> &str {
        self.store.source.key(id)
    }

    /// A scalar as the spec spells it, or nothing.
    pub fn text(&self, id: impl Into<Option<ValueId>>) -> &str {
        self.store.source.text(id)
    }

    pub(crate) fn bytes(&self, span: Span) -> &[u8] {
        self.store.bytes(span)
    }

    pub(crate) fn cells(&self, column: Column) -> &[Cell] {
        self.store.cells(column)
    }

    pub(crate) fn cell(&self, column: Column, index: usize) -> u32 {
        self.store.cell(column, index)
    }
}

/// Defines a [`RowId`] whose rows a column of the root lists.
macro_rules! listed_id {
    ($id:ident => $record:ty, in $($column:ident).+) => {
        $crate::store::row_id!($id => $record);

        impl $crate::model::Listed for $id {
            fn column(root: &$crate::model::Root) -> $crate::store::Column {
                root.$($column).+
            }
        }
    };
}

pub(crate) use listed_id;
