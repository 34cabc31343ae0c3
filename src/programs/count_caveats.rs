//! Caveats about what a count by Valgrind, or a peak of resident memory, has failed to see.

use super::count_coverage::{MissedCost, missed_by_count};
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
pub fn for_conclusion(results: &Results, conclusion: Conclusion) -> Vec<Caveat> {
    let Conclusion { metric, cells, .. } = conclusion;
    let mut caveats = Vec::new();
    if conclusion.growth.is_some() {
        caveats.extend(incomplete(results, metric, cells));
        caveats.extend(managed_runtime(results, metric));
    } else if Counter::of(metric).is_some() {
        for &cell in cells {
            caveats.extend(incomplete(results, metric, &[cell]));
        }
        // What a count misses at one size, it also misses at sizes that are too small to show it.
        for sweep in size_sweeps(results) {
            if cells.iter().any(|cell| sweep.contains(cell)) {
                caveats.extend(incomplete_at_each_size(results, metric, &sweep));
            }
        }
    }
    caveats
}

/// The caveats that a reader of the run must know: at most one for each count.
pub fn for_run(results: &Results) -> Vec<Caveat> {
    let sweeps = size_sweeps(results);
    let mut caveats = Vec::new();
    for metric in results.study.extra_pass_metrics() {
        let mut checked_cells = results.study.all_cells();
        checked_cells.retain(|&cell| results.is_checked(cell, &metric.name));
        let mut groups = sweeps
            .iter()
            .map(Vec::as_slice)
            .chain(checked_cells.chunks(1));
        caveats.extend(groups.find_map(|cells| incomplete_at_each_size(results, metric, cells)));
    }
    caveats
}

/// The run's cells in groups that differ only in numeric parameters: each program at all its sizes.
fn size_sweeps(results: &Results) -> Vec<Vec<CellId>> {
    let study = &results.study;
    let is_size = |&factor: &FactorId| study.cells.iter().any(|cell| cell.number(factor).is_some());
    let sizes: Vec<FactorId> = results.varying.iter().copied().filter(is_size).collect();
    study.group(&study.all_cells(), &results.varying_but(&sizes))
}

/// The caveat for a count that missed work or memory in `cells`, which are a single cell or one
/// program at a range of sizes.
fn incomplete(results: &Results, metric: &Metric, cells: &[CellId]) -> Option<Caveat> {
    let explanation = missed_by_count(results, metric, cells)?.explanation(&metric.name);
    let message = format!("`{}` is not to be trusted here: {explanation}", metric.name);
    Some(Caveat::new(INCOMPLETE_COUNT, message).on_metric(&metric.name))
}

/// The caveat for a count whose values are too low, and not only too level to show growth.
fn incomplete_at_each_size(results: &Results, metric: &Metric, cells: &[CellId]) -> Option<Caveat> {
    if missed_by_count(results, metric, cells)? == MissedCost::SmallMemory {
        return None;
    }
    incomplete(results, metric, cells)
}

/// The caveat for counts and resident memory of a Java or Node program, which show its runtime as
/// much as its algorithm.
fn managed_runtime(results: &Results, metric: &Metric) -> Option<Caveat> {
    if Counter::of(metric).is_none() && metric.role != MetricRole::PeakResidentMemory {
        return None;
    }
    let runtime = results.study.extension.as_ref()?.settings[RUNTIME_SETTING].as_str()?;
    let message = format!(
        "that result may come from {runtime}'s JIT compiler or garbage collector, and not from the program."
    );
    Some(Caveat::new(MANAGED_RUNTIME, message).on_metric(&metric.name))
}
