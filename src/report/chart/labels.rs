//! The axes, keys and phrases that several forms of chart share.

use crate::console::grouped;
use crate::report::draw::{Axis, Key, Sample};
use crate::results::Results;
use crate::spec::{CellId, Metric, trial_range};
use crate::stats::growth::BEND;

/// How many trials stand behind each mark: "100 trials", or "98 to 100 trials, without 2 that failed".
pub fn trial_counts(results: &Results, metric: &Metric, cells: &[CellId]) -> String {
    let counts = cells.iter().filter_map(|&cell| Some(results.summary(cell, &metric.name)?.count));
    match cells.iter().map(|&cell| results.cells[cell].failed).sum() {
        0 => trial_range(counts),
        failed => format!("{}, without {} that failed", trial_range(counts), grouped(failed)),
    }
}

pub fn bend_key() -> Key {
    Key { label: format!("from here, over {BEND}× the least so far"), sample: Sample::Ring }
}

pub fn metric_axis(metric: &Metric, is_log: bool) -> Axis {
    Axis { title: metric.label.clone(), metric: Some(metric.clone()), is_log, ..Axis::default() }
}
