//! Caveats about which trials a number comes from.

use std::ops::Range;

use super::{Caveat, CaveatKind, MAX_NAMED};
use crate::model::spec::{CellId, Metric, Scale};
use crate::pipeline::results::Results;
use crate::support::console::{counted, grouped};

pub fn missing(results: &Results, cell: CellId) -> Option<Caveat> {
    let found = &results.cells[cell];
    if found.missing.is_empty() {
        return None;
    }
    let message = format!(
        "Missing{}: {} of {} ({}).",
        results.place(cell),
        grouped(found.missing_count()),
        counted(results.study.cells[cell].trials, "trial"),
        list_ranges(&found.missing)
    );
    Some(Caveat::new(CaveatKind::MissingTrials, message).in_cell(cell))
}

pub fn failed(results: &Results, cell: CellId) -> Option<Caveat> {
    let found = &results.cells[cell];
    if found.failed == 0 {
        return None;
    }
    let message = format!(
        "Failed{}: {} of {}, left out of the means until a later run succeeds. The last: {}",
        results.place(cell),
        grouped(found.failed),
        counted(results.study.cells[cell].trials, "trial"),
        found.last_error()
    );
    Some(Caveat::new(CaveatKind::FailedTrials, message).in_cell(cell))
}

/// A yes/no metric is known even for a capped trial, so it has no such caveat.
pub fn capped(results: &Results, cell: CellId, metric: &Metric) -> Option<Caveat> {
    if metric.scale == Scale::YesNo || !results.is_capped(cell) {
        return None;
    }
    let message = format!(
        "Capped{}: some trials were stopped at a limit.",
        results.place(cell)
    );
    Some(
        Caveat::new(CaveatKind::CappedTrials, message)
            .in_cell(cell)
            .on_metric(&metric.name),
    )
}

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
        Caveat::new(CaveatKind::UnfinishedGames, message)
            .in_cell(cell)
            .on_metric(&metric.name),
    )
}

pub fn alarm(results: &Results, cell: CellId, metric: &Metric) -> Option<Caveat> {
    if !metric.is_alarm {
        return None;
    }
    let trials = results.summary(cell, &metric.name)?.nonzero;
    if trials == 0 {
        return None;
    }
    let place = results.place(cell);
    let message = format!("{}{place}: in {}.", metric.label, counted(trials, "trial"));
    Some(Caveat::new(CaveatKind::Alarm, message).in_cell(cell))
}

pub fn repeated(results: &Results, cell: CellId) -> Option<Caveat> {
    let distinct = results.cells[cell].distinct?;
    if results.cells[cell]
        .summaries()
        .all(|summary| summary.count <= 1)
    {
        return None;
    }
    let (noun, remedy) = if !results.study.is_match() {
        (
            "distinct position",
            "The file is gone through more than once; give it more positions.",
        )
    } else if distinct == 1 {
        (
            "distinct pair",
            "Nothing varies the games; give `opening` a number of random plies, or a file.",
        )
    } else {
        (
            "distinct pair",
            "Nothing varies the games of one opening; give `opening` more lines, or a number of random plies.",
        )
    };
    let message = format!(
        "Repeats{}: the {} trials have only {}, and intervals and tests rest on that number. {remedy}",
        results.place(cell),
        grouped(results.study.cells[cell].trials),
        counted(distinct, noun)
    );
    Some(Caveat::new(CaveatKind::RepeatedTrials, message).in_cell(cell))
}

pub fn input_changed(results: &Results, cell: CellId) -> Option<Caveat> {
    let file = results
        .journal
        .changed_input(&results.study.cells[cell].id)?;
    let message = format!(
        "Changed input{}: {file} changed during the run, so these trials did not all read the same data, \
         and the next run repeats them. Keep files that the program writes out of its arguments, its settings and `inputs`.",
        results.place(cell)
    );
    Some(Caveat::new(CaveatKind::InputChanged, message).in_cell(cell))
}

pub fn reused_unchecked(results: &Results) -> Option<Caveat> {
    if !results.provenance.reused_unchecked {
        return None;
    }
    let message = "Stored results were reused without being checked, because of --reuse. \
                   They may come from an earlier version of the program.";
    Some(Caveat::new(CaveatKind::ReusedUnchecked, message.to_owned()))
}

/// Such as "3, 7–9".
fn list_ranges(ranges: &[Range<u64>]) -> String {
    let mut parts = Vec::new();
    for trials in ranges.iter().take(MAX_NAMED) {
        parts.push(match trials.end - trials.start {
            1 => trials.start.to_string(),
            _ => format!("{}–{}", trials.start, trials.end - 1),
        });
    }
    if ranges.len() > MAX_NAMED {
        parts.push("…".to_owned());
    }
    parts.join(", ")
}
