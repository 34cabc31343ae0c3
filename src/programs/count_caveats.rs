//! Caveats about what a count by Valgrind, or a peak of resident memory, has failed to see.

use super::count_coverage::missed_by_count;
use super::counter::Counter;
use crate::model::spec::{CellId, FactorId, Metric, MetricRole};
use crate::pipeline::caveat::{Caveat, CaveatKind, Conclusion, HoldsBack};
use crate::pipeline::results::Results;

/// The stored setting that names the program's managed runtime, such as `java`, if it has one.
pub const RUNTIME_SETTING: &str = "runtime";

const INCOMPLETE_COUNT: CaveatKind = CaveatKind {
    name: "an incomplete count",
    holds_back: HoldsBack::AllButLowerBounds,
    objection: None,
};
const MANAGED_RUNTIME: CaveatKind = CaveatKind {
    name: "a managed runtime",
    holds_back: HoldsBack::Failures,
    objection: None,
};

/// The caveats that bear on one conclusion.
pub fn on(results: &Results, conclusion: Conclusion) -> Vec<Caveat> {
    let Conclusion { metric, cells, .. } = conclusion;
    if conclusion.growth.is_some() {
        let found = [
            incomplete(results, metric, cells),
            managed_runtime(results, metric),
        ];
        return found.into_iter().flatten().collect();
    }
    cells
        .iter()
        .filter_map(|&cell| incomplete(results, metric, &[cell]))
        .collect()
}

/// At most one caveat for each count of the run.
pub fn of_run(results: &Results) -> Vec<Caveat> {
    let study = &results.study;
    let is_size = |factor: &FactorId| {
        study
            .cells
            .iter()
            .any(|cell| cell.number(*factor).is_some())
    };
    let sizes: Vec<FactorId> = results.varying.iter().copied().filter(is_size).collect();
    let programs = study.group(&study.all_cells(), &results.varying_but(&sizes));
    let mut caveats = Vec::new();
    for metric in study.extra_pass_metrics() {
        caveats.extend(
            programs
                .iter()
                .find_map(|cells| incomplete(results, metric, cells)),
        );
    }
    caveats
}

/// The caveat on `metric` in `cells`, which are a single cell or one program at a range of sizes.
fn incomplete(results: &Results, metric: &Metric, cells: &[CellId]) -> Option<Caveat> {
    let explanation = missed_by_count(results, metric, cells)?.explanation(&metric.name);
    let message = format!("`{}` is not to be trusted here: {explanation}", metric.name);
    Some(Caveat::new(INCOMPLETE_COUNT, message).on_metric(&metric.name))
}

/// Counts and resident memory of a Java or Node program show its runtime as much as its algorithm.
fn managed_runtime(results: &Results, metric: &Metric) -> Option<Caveat> {
    if Counter::of(metric).is_none() && metric.role != MetricRole::PeakResidentMemory {
        return None;
    }
    let runtime = results.study.extension.as_ref()?.settings[RUNTIME_SETTING].as_str()?;
    let message = format!("that may be the work of {runtime}'s compiler or collector.");
    Some(Caveat::new(MANAGED_RUNTIME, message).on_metric(&metric.name))
}
