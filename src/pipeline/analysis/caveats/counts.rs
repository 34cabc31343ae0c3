//! Caveats about what a count by Valgrind, or a peak of memory, has failed to see.

use super::{Caveat, CaveatKind};
use crate::model::spec::{CellId, FactorId, Metric};
use crate::pipeline::analysis::count_coverage::missed_by_count;
use crate::pipeline::results::Results;

/// The caveat on `metric` in `cells`, which are a single cell or one program at a range of sizes.
pub fn incomplete(results: &Results, metric: &str, cells: &[CellId]) -> Option<Caveat> {
    let explanation = missed_by_count(results, metric, cells)?.explanation(metric);
    let message = format!("`{metric}` is not to be trusted here: {explanation}");
    Some(Caveat::new(CaveatKind::IncompleteCount, message).on_metric(metric))
}

/// Counts and resident memory of a Java or Node program show its runtime as much as its algorithm.
pub fn managed_runtime(results: &Results, metric: &Metric) -> Option<Caveat> {
    let runtime = results.study.runtime.as_ref()?;
    if results.study.counter(&metric.name).is_none() && metric.name != "rss" {
        return None;
    }
    let message = format!("that may be the work of {runtime}'s compiler or collector.");
    Some(Caveat::new(CaveatKind::ManagedRuntime, message).on_metric(&metric.name))
}

/// At most one caveat for each count of the run.
pub fn of_run(results: &Results) -> Vec<Caveat> {
    let study = &results.study;
    if study.counters.is_empty() {
        return Vec::new();
    }
    let is_size = |factor: &FactorId| {
        study
            .cells
            .iter()
            .any(|cell| cell.number(*factor).is_some())
    };
    let sizes: Vec<FactorId> = results.varying.iter().copied().filter(is_size).collect();
    let programs = study.group(&study.all_cells(), &results.varying_but(&sizes));
    let mut caveats = Vec::new();
    for counter in &study.counters {
        caveats.extend(
            programs
                .iter()
                .find_map(|cells| incomplete(results, counter.name(), cells)),
        );
    }
    caveats
}
