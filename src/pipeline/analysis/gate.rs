//! The one place that decides whether a caveat holds back a verdict.
//!
//! Claims, checks, SPRTs and `[stop]` rules each reach a conclusion from the numbers alone, and then
//! ask [`objection`] whether it may stand.

use super::caveats::{self, Caveat, CaveatKind, counts, intervals, timings, trials};
use crate::model::spec::{CellId, Metric, Scale};
use crate::pipeline::results::Results;

/// What some numbers seem to show, before any caveat is considered.
#[derive(Clone, Copy)]
pub struct Conclusion<'a> {
    pub metric: &'a Metric,
    /// The cells whose numbers it rests on.
    pub cells: &'a [CellId],
    /// The conclusion is the one that the user hopes for, and that `--check` accepts.
    pub passes: bool,
    /// It says only that the metric is above some value, so numbers that are too low cannot make it false.
    pub is_lower_bound: bool,
    /// It is about how the metric grows across the cells, which are one thing at several sizes.
    pub is_about_growth: bool,
    /// A second way of judging the same trials gave another verdict.
    pub is_close_call: bool,
}

impl<'a> Conclusion<'a> {
    pub fn new(metric: &'a Metric, cells: &'a [CellId], passes: bool) -> Self {
        Self {
            metric,
            cells,
            passes,
            is_lower_bound: false,
            is_about_growth: false,
            is_close_call: false,
        }
    }
}

/// The first caveat that undermines `conclusion`, if any does.
pub fn objection(results: &Results, conclusion: Conclusion) -> Option<Caveat> {
    let Conclusion { metric, cells, .. } = conclusion;
    let mut found = Vec::new();
    for &cell in cells {
        found.extend(caveats::of_cell(results, cell));
        found.extend(trials::capped(results, cell, metric));
        found.extend(trials::unfinished(results, cell, metric));
        found.extend(intervals::implausible(results, cell, metric));
        if !conclusion.is_about_growth {
            found.extend(counts::incomplete(results, &metric.name, &[cell]));
        }
    }
    if metric.scale == Scale::Time && cells.len() > 1 {
        found.extend(timings::pooled(results, cells));
    }
    if conclusion.is_about_growth {
        found.extend(counts::incomplete(results, &metric.name, cells));
        found.extend(counts::managed_runtime(results, metric));
    }
    found.extend(intervals::skewed(results, metric, cells));
    if metric.name == "time" {
        found.extend(timings::distorted(results, cells));
    }
    found
        .into_iter()
        .find(|caveat| undermines(caveat.kind, conclusion))
}

fn undermines(kind: CaveatKind, conclusion: Conclusion) -> bool {
    use CaveatKind::*;
    match kind {
        // The numbers are not of the thing that the verdict is about.
        InputChanged | UnequalTime | Implausible | SeveralHosts | TimedApart => true,
        // The trials that are left out may be just those that would fail.
        MissingTrials | FailedTrials | UnearnedWins => conclusion.passes,
        // A claim is fitted to the other sizes alone, which can still refute it.
        CappedTrials if conclusion.is_about_growth => conclusion.passes,
        CappedTrials | UnfinishedGames | IncompleteCount => !conclusion.is_lower_bound,
        ManagedRuntime => !conclusion.passes,
        Skewed | BusyMachine => conclusion.is_close_call,
        // The intervals allow for these already, or another caveat covers their effect.
        RepeatedTrials | Alarm | Faults | ZerosAndOnes | SeveralRuns | StartUp => false,
        // The user has vouched for the results.
        ReusedUnchecked => false,
    }
}

impl Caveat {
    /// Why a verdict was held back, as a sentence that follows what the numbers seemed to show.
    pub fn as_objection(&self) -> String {
        use CaveatKind::*;
        let reason = match self.kind {
            MissingTrials | FailedTrials => "that leaves out trials that failed or are missing.",
            CappedTrials => {
                "some trials were capped: stopped at a limit, before their true cost was known."
            }
            UnfinishedGames => "that leaves out games that never end.",
            InputChanged => "a file that the trials read changed while they ran.",
            UnearnedWins => {
                "the agent's wins include its opponent's illegal moves, crashes or time-outs."
            }
            UnequalTime => "the two sides did not have equal time.",
            Implausible => "the mean is too far from the exact value to be chance.",
            Skewed => {
                "the values are too lopsided to trust the interval this close to a limit; add trials."
            }
            SeveralHosts => "these timings come from several hosts; time them on one.",
            TimedApart => {
                "these timings come from different runs, between which the machine or the build may have changed; time them together with --fresh."
            }
            BusyMachine => {
                "the machine may have been busy, and the verdict is too close to trust; time it again when the machine is idle."
            }
            _ => &self.message,
        };
        format!("But {reason}")
    }
}
