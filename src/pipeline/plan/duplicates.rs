//! Finding the cells of a sweep that turn out to be equal once the experiment has settled their
//! values.
//!
//! `goal = [50, 60]` on a board with a goal of its own gives two cells with that goal. Both would
//! have the same keys in every table, so only one is run.

use std::collections::HashMap;
use std::hash::Hash;

use xxhash_rust::xxh3::Xxh3;

use crate::model::spec::{ByCell, CellId, CellSpec};

/// The cells seen so far, by a hash of their keys.
#[derive(Default)]
pub struct Duplicates(HashMap<u128, CellId>);

impl Duplicates {
    /// The cell among `cells` that has the same values as `spec`. If there is none, the caller must
    /// push `spec` onto `cells`.
    pub fn find(&mut self, spec: &CellSpec, cells: &ByCell<CellSpec>) -> Option<CellId> {
        let keys: Vec<_> = spec
            .values
            .present()
            .map(|(factor, value)| (factor.0, value.canonical()))
            .collect();
        let mut hasher = Xxh3::new();
        keys.hash(&mut hasher);
        let hash = hasher.digest128();
        let first = *self.0.entry(hash).or_insert(cells.next_key());
        (first != cells.next_key()).then_some(first)
    }
}

/// Whether `cell` should be run in place of its duplicate `other`. A cell that got the values it
/// was given wins, and then the lowest id, so the order of a sweep cannot matter.
pub fn is_preferred(cell: &CellSpec, other: &CellSpec) -> bool {
    (cell.implied.len(), &cell.id) < (other.implied.len(), &other.id)
}
