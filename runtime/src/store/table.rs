//! A perfect-hash table from names to numbers, with no pointers and no keys of its own.
//!
//! Layout: a seed, one pilot byte per bucket, the slots that overflowed, then one number per slot.
//! Invariant: each baked name has a slot to itself.

use phf_shared::ptrhash;
use wincode::{SchemaRead, SchemaWrite};

use super::{Column, RowId, Span, Store};

#[derive(Clone, Copy, Debug, Default, SchemaRead, SchemaWrite)]
pub struct Table {
    pub(super) seed: u64,
    pub(super) pilots: Span,
    pub(super) remap: Column,
    pub(super) slots: Column,
}

impl Table {
    /// The only row that `name` can stand for.
    ///
    /// Unknown names also land on a slot, so the caller must compare the name in the row.
    pub(crate) fn candidate<I: RowId>(&self, store: &Store, name: &str) -> Option<I> {
        let slots = self.slots.rows() as usize;
        if slots == 0 {
            return None;
        }
        // The library wants the remap list aligned, so ask for the raw slot and remap it here.
        let all = slots + self.remap.rows() as usize;
        let raw =
            ptrhash::get_index(self.seed, ptrhash::hash(name, &self.seed), store.bytes(self.pilots), &[], all) as usize;
        let slot = raw.checked_sub(slots).map_or(raw, |overflow| store.cell(self.remap, overflow) as usize);
        Some(I::new(store.cell(self.slots, slot) as usize))
    }
}
