//! Checks, which limit a metric or its ratio between cells, and the filters that choose cells.

use super::{FactorId, Value};

/// A choice of cells: some factors, each with the values that a cell may have for it.
pub type Filter = Vec<(FactorId, Vec<Value>)>;

/// One `[[checks]]` table, resolved.
#[derive(Clone, Debug)]
pub struct CheckSpec {
    pub metric: String,
    /// The cells that the check applies to.
    pub only: Filter,
    /// The cells to divide by. It is empty for a limit on the metric itself.
    pub against: Filter,
    pub at_least: Option<f64>,
    pub at_most: Option<f64>,
}
