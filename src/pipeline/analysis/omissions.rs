//! Notes on what a config asked for and the analysis could not give.

use super::pairs::{ChosenPairs, MAX_PAIRS_IN_A_GROUP};
use crate::pipeline::results::Results;
use crate::support::console::grouped;
use crate::support::error::unknown;

/// One note for each chart of an unknown metric, and for each treatment with too many pairs.
pub fn notes(results: &Results, chosen: &ChosenPairs) -> Vec<String> {
    let study = &results.study;
    let mut notes = Vec::new();
    for name in study.own_charts.iter().flat_map(|chart| &chart.metrics) {
        if results.metric(name).is_none() {
            let known = results.metrics.iter().map(|metric| &metric.name);
            notes.push(format!(
                "A chart was left out: {}",
                unknown("metric", name, known)
            ));
        }
    }
    for &factor in &chosen.thinned {
        notes.push(format!(
            "Comparing all values of `{}` would make over {} pairs, so each is compared only with \
             the first. To compare two others, run again with fewer values; stored trials are \
             reused.",
            study.factors[factor].name,
            grouped(MAX_PAIRS_IN_A_GROUP as u64)
        ));
    }
    notes
}
