//! What a reader must know before trusting the numbers.

use std::ops::Range;

use super::pairs::{MAX_PAIRS_IN_A_GROUP, Pairing};
use super::standings::Standings;
use super::{doubts, timings};
use crate::console::{counted, grouped};
use crate::error::unknown;
use crate::results::Results;
use crate::spec::CellId;
use crate::wording;

/// Of each sort. The tables have the rest.
const MAX_NAMED: usize = 5;

pub fn find(results: &Results, pairing: &Pairing, standings: &[Standings]) -> Vec<String> {
    let cells = || results.cells.iter_enumerated();
    let place = |cell| results.place(cell);
    let missing = cells().filter(|(_, cell)| !cell.missing.is_empty()).map(|(index, cell)| {
        let (count, trials) =
            (grouped(cell.missing_count()), counted(results.study.cells[index].trials, "trial"));
        format!("Missing{}: {count} of {trials} ({}).", place(index), stretches(&cell.missing))
    });
    let failed = cells().filter(|(_, cell)| cell.failed > 0).map(|(index, cell)| {
        let (count, trials) = (grouped(cell.failed), counted(results.study.cells[index].trials, "trial"));
        let error = cell.failures.last().map_or("", |failure| &failure.1);
        format!(
            "Failed{}: {count} of {trials}, left out of the means until a later run succeeds. The last: {error}",
            place(index)
        )
    });
    let implausible = results.cells.keys().flat_map(|index| {
        results.metrics.iter().filter_map(move |metric| {
            let summary =
                results.summary(index, &metric.name).filter(|summary| summary.is_implausible)?;
            let (seen, exact) = (
                wording::estimate(metric, summary.estimate()),
                wording::exact(metric, summary.exact()?, summary.estimate()),
            );
            Some(format!(
                "Implausible{}: {} is {seen}, too far from the exact {exact} to be chance.",
                place(index),
                metric.name
            ))
        })
    });
    let alarms = results.cells.keys().flat_map(|index| {
        results.metrics.iter().filter(|metric| metric.is_alarm).filter_map(move |metric| {
            let trials = results.summary(index, &metric.name)?.nonzero;
            (trials > 0).then(|| {
                format!("{}{}: in {}.", metric.label, place(index), counted(trials, "trial"))
            })
        })
    });
    let faults = results.cells.keys().filter_map(|cell| faults(results, cell));
    let repeats = results.cells.keys().filter_map(|cell| repeats(results, cell));
    let sorts: [Vec<String>; 7] = [
        missing.collect(),
        failed.collect(),
        faults.collect(),
        implausible.collect(),
        alarms.collect(),
        repeats.collect(),
        doubts::of_intervals(results),
    ];
    let mut caveats = sorts.map(first_few).concat();
    let charted = results.study.own_charts.iter().flat_map(|chart| &chart.metrics);
    caveats.extend(charted.filter(|name| results.metric(name).is_none()).map(|name| {
        format!(
            "A chart was left out: {}",
            unknown("metric", name, results.metrics.iter().map(|metric| &metric.name))
        )
    }));
    caveats.extend(pairing.thinned.iter().map(|&over| {
        format!(
            "Comparing each `{0}` with each would make over {1} pairs, so each is compared with the first alone. \
             To compare two others, sweep fewer; stored trials are reused.",
            results.study.factors[over].name,
            grouped(MAX_PAIRS_IN_A_GROUP as u64)
        )
    }));
    caveats.extend(timings::caveats(results));
    let anchor = results.study.round_robin.as_ref().and_then(|it| it.anchor.as_ref());
    caveats.extend(anchor.filter(|_| standings.iter().any(|world| !world.is_anchored)).map(|anchor| {
        format!("The anchor {anchor:?} won or lost every game against the others, or played none, and so has no rating. Their mean is 0 instead.")
    }));
    caveats
}

fn faults(results: &Results, cell: CellId) -> Option<String> {
    let seats = results.faults(cell).into_iter().zip(["the agent", "its opponent"]);
    let part = |(games, seat): (u64, _)| {
        (games > 0).then(|| format!("{} by {seat}", counted(games, "game")))
    };
    let parts: Vec<String> = seats.filter_map(part).collect();
    let last = results.cells[cell].failures.last().map_or("", |failure| &failure.1);
    (!parts.is_empty()).then(|| {
        format!(
            "Lost by a crash, a time-out or a bad reply{}: {}. Those losses are in the results. The last: {last}",
            results.place(cell),
            wording::listed(&parts)
        )
    })
}

fn repeats(results: &Results, cell: CellId) -> Option<String> {
    let (place, trials) = (results.place(cell), grouped(results.study.cells[cell].trials));
    let distinct = results.cells[cell]
        .distinct
        .filter(|_| results.cells[cell].summaries().any(|it| it.count > 1))?;
    let (noun, remedy) = match (results.study.is_match(), distinct) {
        (true, 1) => (
            "pair",
            "Nothing varies the games; give `opening` a number of random plies, or a file.",
        ),
        (true, _) => (
            "pair",
            "Nothing varies the games of one opening; give `opening` more lines, or a number of random plies.",
        ),
        (false, _) => {
            ("position", "The file is gone through more than once; give it more positions.")
        }
    };
    Some(format!(
        "Repeats{place}: the {trials} trials have only {}, and intervals and tests rest on that number. {remedy}",
        counted(distinct, &format!("distinct {noun}"))
    ))
}

fn first_few(mut sentences: Vec<String>) -> Vec<String> {
    if sentences.len() > MAX_NAMED + 1 {
        let more = sentences.drain(MAX_NAMED..).count();
        sentences.push(format!(
            "The same goes for {} more; see summary.csv and failures.csv.",
            grouped(more as u64)
        ));
    }
    sentences
}

fn stretches(missing: &[Range<u64>]) -> String {
    let stretch = |trials: &Range<u64>| match trials.end - trials.start {
        1 => trials.start.to_string(),
        _ => format!("{}–{}", trials.start, trials.end - 1),
    };
    let named: Vec<String> = missing.iter().take(MAX_NAMED).map(stretch).collect();
    named.join(", ") + if missing.len() > MAX_NAMED { ", …" } else { "" }
}
