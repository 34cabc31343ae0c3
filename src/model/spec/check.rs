//! A limit on a metric, or on its ratio between cells.

use super::{FactorId, Value};

/// Factors, each with the values that a cell may have.
pub type Filter = Vec<(FactorId, Vec<Value>)>;

#[derive(Clone, Debug)]
pub struct CheckSpec {
    pub metric: String,
    pub only: Filter,
    /// The cells to divide by. It is empty for a limit on the metric itself.
    pub against: Filter,
    pub at_least: Option<f64>,
    pub at_most: Option<f64>,
}
