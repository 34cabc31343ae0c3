//! What is kept of each replicate, once several have been merged into one cell.

use std::collections::BTreeMap;

use crate::pipeline::store::{Rows, RunId};

/// What a cell of merged replicates knows of each one.
#[derive(Clone)]
pub struct ReplicateGroup {
    /// The replicates' values in canonical form, sorted. Two groups with the same values therefore
    /// have them in the same order.
    pub values: Vec<String>,
    /// Each recorded metric's mean in each replicate, with NaN where it has none.
    pub(super) means: BTreeMap<String, Vec<f64>>,
    /// For each metric where it matters, the standard error that comes from the replicates all
    /// meeting the same worlds. The spread between their means does not show it.
    pub shared_errors: BTreeMap<String, f64>,
}

impl ReplicateGroup {
    /// The means as rows, in which the replicates stand for trials 1, 2, 3 and so on.
    pub(super) fn rows(&self) -> Rows<'static> {
        Rows {
            trials: 1..self.values.len() as u64 + 1,
            host: "",
            run: RunId(0),
            columns: self.means.clone().into_iter().collect(),
        }
    }
}
