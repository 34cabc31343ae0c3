//! Caveats about which trials a number comes from.

use std::ops::Range;

use crate::model::spec::{CellId, Metric, MetricRole, Scale};
use crate::pipeline::caveat::{Caveat, CaveatKind, HoldsBack};
use crate::pipeline::extension::{Extension, RepeatWording};
use crate::pipeline::results::Results;
use crate::support::console::{counted, grouped};

/// A message lists this many ranges of missing trials, so that it fits on a line.
const MAX_RANGES_LISTED: usize = 5;

const LEFT_OUT: &str = "the trials that failed or are missing could change the result.";
const CAPPED: &str =
    "some trials were capped: stopped at a limit, before their true cost was known.";
const MISSING_TRIALS: CaveatKind = CaveatKind::new("missing trials", HoldsBack::Passes, LEFT_OUT);
const FAILED_TRIALS: CaveatKind = CaveatKind::new(
    "failed trials, which failures.csv lists",
    HoldsBack::Passes,
    LEFT_OUT,
);
const CAPPED_TRIALS: CaveatKind =
    CaveatKind::new("capped trials", HoldsBack::AllButLowerBounds, CAPPED);
/// Capped trials under a claim. The claim is fitted to the other sizes alone, which can still
/// refute it.
const CAPPED_SIZES: CaveatKind = CaveatKind::new("capped trials", HoldsBack::Passes, CAPPED);
const UNFINISHED_GAMES: CaveatKind = CaveatKind::new(
    "unfinished games",
    HoldsBack::AllButLowerBounds,
    "that leaves out games that never end.",
);
const UNREPORTED_VALUES: CaveatKind = CaveatKind::new(
    "trials with no value",
    HoldsBack::Passes,
    "that leaves out trials that reported no value, and those may be the worst.",
);
const INPUT_CHANGED: CaveatKind = CaveatKind::new(
    "changed input",
    HoldsBack::Everything,
    "a file that the trials read changed while they ran.",
);
const ALARM: CaveatKind = CaveatKind::informative("a count that should be 0");
/// Repeated trials hold nothing back, since intervals and tests rest on the distinct trials alone.
const REPEATED_TRIALS: CaveatKind = CaveatKind::informative("repeated trials");
/// Unchecked results hold nothing back, since the user has vouched for them with `--reuse`.
const REUSED_UNCHECKED: CaveatKind = CaveatKind::informative("unchecked results");

/// The caveat for trials that have not been run.
pub fn missing(results: &Results, cell: CellId) -> Option<Caveat> {
    let merged = &results.cells[cell];
    if merged.missing.is_empty() {
        return None;
    }
    let message = format!(
        "Missing{}: {} of {} ({}).",
        results.place(cell),
        grouped(merged.missing_count()),
        counted(results.study.cells[cell].trials, "trial"),
        list_ranges(&merged.missing)
    );
    Some(Caveat::new(MISSING_TRIALS, message).in_cell(cell))
}

/// The caveat for trials that failed and have not succeeded since.
pub fn failed(results: &Results, cell: CellId) -> Option<Caveat> {
    let merged = &results.cells[cell];
    if merged.failed == 0 {
        return None;
    }
    let message = format!(
        "Failed{}: {} of {}, left out of the means until a later run succeeds. The last: {}",
        results.place(cell),
        grouped(merged.failed),
        counted(results.study.cells[cell].trials, "trial"),
        merged.last_error()
    );
    Some(Caveat::new(FAILED_TRIALS, message).in_cell(cell))
}

/// The caveat for trials that a budget cut short. A yes/no metric is known even for a capped trial,
/// so it has no such caveat.
pub fn capped(
    results: &Results,
    cell: CellId,
    metric: &Metric,
    is_about_growth: bool,
) -> Option<Caveat> {
    if metric.scale == Scale::YesNo || !results.is_capped(cell) {
        return None;
    }
    let kind = if is_about_growth {
        CAPPED_SIZES
    } else {
        CAPPED_TRIALS
    };
    let message = format!(
        "Capped{}: some trials were stopped at a limit.",
        results.place(cell)
    );
    Some(
        Caveat::new(kind, message)
            .in_cell(cell)
            .on_metric(&metric.name),
    )
}

/// The caveat for games that never end, and so have no value of `metric`.
pub fn unfinished(results: &Results, cell: CellId, metric: &Metric) -> Option<Caveat> {
    let games = results.missing_data(cell, metric).unfinished;
    if games == 0 {
        return None;
    }
    let message = format!(
        "Unfinished{}: {}.",
        results.place(cell),
        counted(games, "game")
    );
    Some(
        Caveat::new(UNFINISHED_GAMES, message)
            .in_cell(cell)
            .on_metric(&metric.name),
    )
}

/// The caveat for successful trials in which a user's program gave no value for `metric`.
pub fn unreported(results: &Results, cell: CellId, metric: &Metric) -> Option<Caveat> {
    let trials = results.unreported_trials(cell, metric);
    if trials == 0 {
        return None;
    }
    let has_agents = !results.study.seats().is_empty();
    // Unless a verdict needs it, a number may belong to only some programs, or some moves of an agent.
    let is_expected = results.summary(cell, &metric.name).is_some() && !has_agents;
    if !is_expected && !results.is_judged(cell, &metric.name) {
        return None;
    }
    let remedy = if has_agents {
        "Have the agent report it in every game."
    } else {
        "Give it a number, not NaN or null, in every trial's reply or last line of JSON."
    };
    let message = format!(
        "No value{}: {} of {} did not report `{}`. {remedy}",
        results.place(cell),
        grouped(trials),
        counted(results.study.cells[cell].trials, "trial"),
        metric.name
    );
    Some(
        Caveat::new(UNREPORTED_VALUES, message)
            .in_cell(cell)
            .on_metric(&metric.name),
    )
}

/// The caveat for a metric that should be 0 in every trial, and is not.
pub fn alarm(results: &Results, cell: CellId, metric: &Metric) -> Option<Caveat> {
    if metric.role != MetricRole::Alarm {
        return None;
    }
    let trials = results.summary(cell, &metric.name)?.nonzero;
    if trials == 0 {
        return None;
    }
    let place = results.place(cell);
    let message = format!("{}{place}: in {}.", metric.label, counted(trials, "trial"));
    Some(Caveat::new(ALARM, message).in_cell(cell))
}

/// The caveat for a cell whose trials are the same few, over and over.
pub fn repeated(results: &Results, extension: &dyn Extension, cell: CellId) -> Option<Caveat> {
    let distinct = results.cells[cell].distinct?;
    if results.cells[cell]
        .summaries()
        .all(|summary| summary.count <= 1)
    {
        return None;
    }
    let RepeatWording { noun, remedy } = extension.describe_repeats(distinct);
    let message = format!(
        "Repeats{}: the {} trials have only {}, so intervals and tests use that as the sample \
         size. {remedy}",
        results.place(cell),
        grouped(results.study.cells[cell].trials),
        counted(distinct, &format!("distinct {noun}"))
    );
    Some(Caveat::new(REPEATED_TRIALS, message).in_cell(cell))
}

/// The caveat for a file that changed while the cell's trials were reading it.
pub fn input_changed(results: &Results, cell: CellId) -> Option<Caveat> {
    let file = results
        .journal
        .changed_input(&results.study.cells[cell].id)?;
    let message = format!(
        "Changed input{}: {file} changed during the run, so these trials did not all read the same data, \
         and the next run repeats them. Keep files that the program writes out of its arguments, its settings and `inputs`.",
        results.place(cell)
    );
    Some(Caveat::new(INPUT_CHANGED, message).in_cell(cell))
}

/// The caveat for a run that reused stored results because of `--reuse`.
pub fn reused_unchecked(results: &Results) -> Option<Caveat> {
    if !results.provenance.reused_unchecked {
        return None;
    }
    let message = "Stored results were reused without being checked, because of --reuse. \
                   They may come from an earlier version of the program.";
    Some(Caveat::new(REUSED_UNCHECKED, message.to_owned()))
}

/// Ranges of trials as text, such as "3, 7–9".
fn list_ranges(ranges: &[Range<u64>]) -> String {
    let mut parts = Vec::new();
    for trials in ranges.iter().take(MAX_RANGES_LISTED) {
        parts.push(match trials.end - trials.start {
            1 => trials.start.to_string(),
            _ => format!("{}–{}", trials.start, trials.end - 1),
        });
    }
    if ranges.len() > MAX_RANGES_LISTED {
        parts.push("…".to_owned());
    }
    parts.join(", ")
}
