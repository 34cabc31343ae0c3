//! Caveats about timings: which machines and runs took them, and how busy the machine was.

use std::collections::BTreeSet;

use crate::model::spec::{CellId, MetricRole, Scale};
use crate::model::wording;
use crate::pipeline::caveat::{Caveat, CaveatKind, HoldsBack};
use crate::pipeline::results::Results;
use crate::support::console::counted;
use crate::support::digits::rounded;

/// Cells take turns, so in a run that is resumed, split or extended, their shares of the trials
/// differ by less than this.
const MAX_SHARE_DIFFERENCE: f64 = 0.34;

const SEVERAL_HOSTS: CaveatKind = CaveatKind::new(
    "several hosts",
    HoldsBack::Everything,
    "these timings come from several hosts; measure them all on one host.",
);
const TIMED_APART: CaveatKind = CaveatKind::new(
    "cells timed in separate runs",
    HoldsBack::Everything,
    "these timings come from different runs, between which the machine or the build may have changed; time them together with --fresh.",
);
const SEVERAL_RUNS: CaveatKind = CaveatKind::informative("several runs");
const BUSY_MACHINE: CaveatKind = CaveatKind::informative("a busy machine");

/// The caveats on all the timings of a run.
pub fn for_run(results: &Results) -> Vec<Caveat> {
    let has_timings = results
        .metrics
        .iter()
        .any(|metric| metric.scale == Scale::Time);
    if !has_timings || results.study.has_clock() {
        return Vec::new();
    }
    let cells = results.study.all_cells();
    [pooled(results, &cells), busy_machine(results, &cells)]
        .into_iter()
        .flatten()
        .collect()
}

/// The caveat for timings of `cells` that come from several hosts or several runs.
pub fn pooled(results: &Results, cells: &[CellId]) -> Option<Caveat> {
    let hosts: Vec<String> = results
        .hosts(cells)
        .into_iter()
        .map(str::to_owned)
        .collect();
    if hosts.len() > 1 {
        let message = format!(
            "The timings come from {} hosts ({}), which may differ in speed; samples.csv has the \
             host of each.",
            hosts.len(),
            wording::listed(&hosts)
        );
        return Some(Caveat::new(SEVERAL_HOSTS, message));
    }
    let runs = results.runs(cells).len() as u64;
    if runs <= 1 {
        return None;
    }
    let (kind, effect) = if are_evenly_timed(results, cells) {
        (
            SEVERAL_RUNS,
            "Each run timed every cell about as often, so drift between the runs affects all cells equally.",
        )
    } else {
        (
            TIMED_APART,
            "Some cells were timed in different runs from others, so a change in the machine or \
             the build could look like a difference between them; --fresh times them all \
             together.",
        )
    };
    let runs = counted(runs, "run");
    let message =
        format!("The timings come from {runs}, and samples.csv has the run of each. {effect}");
    Some(Caveat::new(kind, message))
}

/// Whether each run took about the same share of every cell's trials, so that any drift between
/// runs affected all cells equally.
fn are_evenly_timed(results: &Results, cells: &[CellId]) -> bool {
    let mut trials_by_run: Vec<_> = cells
        .iter()
        .map(|&cell| results.source(cell).runs())
        .collect();
    trials_by_run.retain(|runs| !runs.is_empty());
    let runs: BTreeSet<_> = trials_by_run.iter().flat_map(|runs| runs.keys()).collect();
    for run in runs {
        let mut min_share: f64 = 1.0;
        let mut max_share: f64 = 0.0;
        for cell_trials in &trials_by_run {
            let taken = cell_trials.get(run).copied().unwrap_or(0);
            let share = taken as f64 / cell_trials.values().sum::<u64>() as f64;
            min_share = min_share.min(share);
            max_share = max_share.max(share);
        }
        if max_share - min_share >= MAX_SHARE_DIFFERENCE {
            return false;
        }
    }
    true
}

/// The caveat for a run in which the timed trials of `cells` took much longer than their CPU time.
pub fn busy_machine(results: &Results, cells: &[CellId]) -> Option<Caveat> {
    let loads = results
        .runs(cells)
        .into_iter()
        .filter_map(|run| results.journal.run(run).load);
    let slowdowns = loads
        .filter(|load| load.has_waited())
        .map(|load| load.wall / load.cpu);
    let message = format!(
        "The timed trials took {}× as long as their CPU time. Unless they wait on purpose, the machine was busy; time them again when it is idle (`run` needs --fresh).",
        rounded(slowdowns.reduce(f64::max)?, 2)
    );
    let wall_time = results.study.metric_with(MetricRole::WallTime)?;
    Some(Caveat::new(BUSY_MACHINE, message).on_metric(&wall_time.name))
}
