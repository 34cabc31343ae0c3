//! The cells whose results depend on the machine, and so cannot be repeated exactly.

use crate::model::spec::{CellId, Study};

/// Whether the cell has a metric such as time or memory.
pub fn has_measurements(study: &Study, cell: CellId) -> bool {
    let lacks = &study.cells[cell].lacks;
    study
        .metrics
        .iter()
        .any(|metric| metric.is_measured() && !lacks.contains(&metric.name))
}

/// Whether the cell's agents play against a clock, so that a trial need not come out the same twice.
pub fn is_clocked(study: &Study, cell: CellId) -> bool {
    study.cells[cell].is_unrepeatable && has_measurements(study, cell)
}
