//! What a reader must know before trusting the numbers.

use std::ops::Range;

use super::pairs::{MAX_PAIRS_IN_A_GROUP, Pairing};
use crate::console::{counted, grouped};
use crate::error::unknown;
use crate::results::Results;
use crate::spec::{CellId, Metric};
use crate::wording;

/// Of each sort. The tables have the rest.
const MAX_NAMED: usize = 5;
/// Starting a process costs about a millisecond, so a shorter run than this is largely that.
const BRIEF_SECONDS: f64 = 0.005;
/// No usual interpreter takes longer to start.
const SLOWEST_START_SECONDS: f64 = 0.5;

pub fn find(results: &Results, pairing: &Pairing) -> Vec<String> {
    let cells = || results.cells.iter_enumerated();
    let place = |cell: CellId| match results.label(cell) {
        label if label.is_empty() => label,
        label => format!(" with {label}"),
    };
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
    let sorts: [Vec<String>; 4] =
        [missing.collect(), failed.collect(), implausible.collect(), alarms.collect()];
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
    caveats.extend(mixed_hosts(results));
    caveats.extend(start_up(results));
    caveats
}

fn first_few(mut sentences: Vec<String>) -> Vec<String> {
    if sentences.len() > MAX_NAMED + 1 {
        let more = sentences.drain(MAX_NAMED..).count();
        sentences
            .push(format!("The same goes for {} more; see summary.csv.", grouped(more as u64)));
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

fn mixed_hosts(results: &Results) -> Option<String> {
    let hosts: Vec<String> =
        results.hosts(&results.study.all_cells()).into_iter().map(str::to_owned).collect();
    (hosts.len() > 1 && results.metrics.iter().any(Metric::is_measured)).then(|| {
        format!(
            "The timings pool {} hosts ({}), which may differ in speed; samples.csv has the host of each.",
            hosts.len(),
            wording::listed(&hosts)
        )
    })
}

/// Only a command has a CPU time beside its time, and only a command has a start-up.
fn start_up(results: &Results) -> Option<String> {
    results.metric("cpu").filter(|metric| metric.is_measured())?;
    let median = |cell, metric| results.summary(cell, metric)?.median();
    let timings = results.cells.keys().map(|cell| median(cell, "time").zip(median(cell, "cpu")));
    let first = results.study.cells.first()?;
    let sweeps_sizes = results.varying.iter().any(|&factor| first.number(factor).is_some());
    let start_up = swamping_start_up(&timings.collect::<Option<Vec<_>>>()?, sweeps_sizes)?;
    Some(format!(
        "Process start-up, about {}, seems to swamp the timing. Use larger sizes, or have the program print its own {{\"time\": seconds}}.",
        wording::amount(&Metric::time(), start_up)
    ))
}

/// Start-up swamps a sweep in which half of the cells take hardly longer than the quickest.
/// `timings` are each cell's time and CPU time.
fn swamping_start_up(timings: &[(f64, f64)], sweeps_sizes: bool) -> Option<f64> {
    // A time far below the CPU time is the program's own, which has no start-up in it.
    let wall_times = timings.iter().map(|&(time, cpu)| (time > 0.7 * cpu).then_some(time));
    let mut times: Vec<f64> = wall_times.collect::<Option<_>>()?;
    times.sort_by(f64::total_cmp);
    let (quickest, middle) = (*times.first()?, times[times.len() / 2]);
    let is_swamped = middle < BRIEF_SECONDS
        || sweeps_sizes && quickest < SLOWEST_START_SECONDS && middle < 2.0 * quickest;
    is_swamped.then_some(quickest)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn start_up_is_named_where_sizes_hardly_change_the_time() {
        let wall = |times: &[f64]| times.iter().map(|&time| (time, time)).collect::<Vec<_>>();
        assert_eq!(swamping_start_up(&wall(&[0.021, 0.02, 0.025, 0.3]), true), Some(0.02));
        assert_eq!(swamping_start_up(&wall(&[0.001]), false), Some(0.001));
        assert_eq!(swamping_start_up(&wall(&[0.02, 0.05, 0.3]), true), None);
        assert_eq!(swamping_start_up(&wall(&[0.02, 0.02]), false), None);
        assert_eq!(swamping_start_up(&[(0.001, 0.02), (0.001, 0.02)], true), None);
    }
}
