//! The axes, keys and phrases that several forms of chart share.

use crate::report::draw::{Axis, Key, Sample};
use crate::results::Results;
use crate::spec::{CellId, Metric, trial_range};
use crate::stats::growth::BEND;

/// How many trials stand behind each mark: "100 trials", or "12 to 100 trials".
pub fn trial_counts(results: &Results, metric: &Metric, cells: &[CellId]) -> String {
    trial_range(cells.iter().filter_map(|&cell| Some(results.summary(cell, &metric.name)?.count)))
}

pub fn bend_key() -> Key {
    Key { label: format!("from here, over {BEND}× the least so far"), sample: Sample::Ring }
}

pub fn metric_axis(metric: &Metric, is_log: bool) -> Axis {
    Axis { title: metric.label.clone(), metric: Some(metric.clone()), is_log, ..Axis::default() }
}
