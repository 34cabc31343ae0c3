//! Finding the cells of a sweep that prove to be one cell, once their values are settled.
//!
//! `goal = [50, 60]` on a board with a goal of its own gives two cells with that goal. Both would
//! have the same keys in every table, so only one is run.

use std::collections::HashMap;

use xxhash_rust::xxh3::xxh3_128;

use crate::model::spec::{ByCell, CellId, CellSpec, Value};

/// The cells seen so far, by a hash of their keys.
#[derive(Default)]
pub struct Duplicates(HashMap<u128, CellId>);

impl Duplicates {
    /// The earlier one of `cells` that has the keys of `spec`. If there is none, `spec` is taken
    /// to be the next of `cells`.
    pub fn find(&mut self, spec: &CellSpec, cells: &ByCell<CellSpec>) -> Option<CellId> {
        let keys = spec
            .values
            .iter()
            .map(|value| value.as_ref().map(Value::canonical));
        let hash = xxh3_128(format!("{:?}", Vec::from_iter(keys)).as_bytes());
        let first = *self.0.entry(hash).or_insert(cells.next_key());
        (first != cells.next_key()).then_some(first)
    }
}

/// Whether `cell` should be run in place of its duplicate `other`. A cell that got the values it
/// was given wins, and then the lowest id, so the order of a sweep cannot matter.
pub fn is_preferred(cell: &CellSpec, other: &CellSpec) -> bool {
    (cell.implied.len(), &cell.id) < (other.implied.len(), &other.id)
}
