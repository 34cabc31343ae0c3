//! What a reader must know before trusting the numbers.

use std::ops::Range;

use super::results::Results;
use super::wording;
use crate::console::{counted, grouped};
use crate::error::unknown;
use crate::spec::Metric;

/// Of each sort. The tables have the rest.
const MAX_NAMED: usize = 5;
/// Starting a process costs about a millisecond, so a shorter run than this is largely that.
const BRIEF_SECONDS: f64 = 0.005;
/// No usual interpreter takes longer to start.
const SLOWEST_START_SECONDS: f64 = 0.5;

pub fn caveats(results: &Results) -> Vec<String> {
    let cells = || results.cells.iter().enumerate();
    let place = |cell: usize| match results.label(cell) {
        label if label.is_empty() => label,
        label => format!(" with {label}"),
    };
    let missing = cells().filter(|(_, cell)| !cell.missing.is_empty()).map(|(index, cell)| {
        let (count, trials) =
            (grouped(cell.missing_count()), counted(results.study.trials, "trial"));
        format!("Missing{}: {count} of {trials} ({}).", place(index), stretches(&cell.missing))
    });
    let failed = cells().filter(|(_, cell)| cell.failed > 0).map(|(index, cell)| {
        let (count, trials) = (grouped(cell.failed), counted(results.study.trials, "trial"));
        let error = cell.failures.last().map_or("", |failure| &failure.1);
        format!(
            "Failed{}: {count} of {trials}, left out of the means until a later run succeeds. The last: {error}",
            place(index)
        )
    });
    let implausible = cells().flat_map(|(index, cell)| {
        results.metrics.iter().filter_map(move |metric| {
            let digest = cell.digests.get(&metric.name).filter(|digest| digest.is_implausible)?;
            let (seen, exact) = (
                wording::estimate(metric, digest.estimate),
                wording::exact(metric, digest.exact?, digest.estimate),
            );
            Some(format!(
                "Implausible{}: {} is {seen}, too far from the exact {exact} to be chance.",
                place(index),
                metric.name
            ))
        })
    });
    let alarms = cells().flat_map(|(index, cell)| {
        results.metrics.iter().filter(|metric| metric.is_alarm).filter_map(move |metric| {
            let bins = &cell.digests.get(&metric.name)?.bins;
            let trials: u64 = bins.iter().filter(|bin| bin.low != 0.0).map(|bin| bin.count).sum();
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

/// Start-up swamps a sweep in which half of the cells take hardly longer than the quickest.
fn start_up(results: &Results) -> Option<String> {
    let median = |cell, metric| Some(results.digest(cell, metric)?.spread.as_ref()?.median);
    // A time far below the CPU time is the program's own, which has no start-up in it.
    let wall_time = |cell| {
        median(cell, "time").filter(|&time| median(cell, "cpu").is_some_and(|cpu| time > 0.7 * cpu))
    };
    let mut times: Vec<f64> = (0..results.cells.len())
        .filter(|_| results.study.runs_command)
        .map(wall_time)
        .collect::<Option<_>>()?;
    times.sort_by(f64::total_cmp);
    let (quickest, middle) = (*times.first()?, times[times.len() / 2]);
    let sweeps_sizes =
        results.varying.iter().any(|&factor| results.study.cells[0].number(factor).is_some());
    let is_swamped = middle < BRIEF_SECONDS
        || sweeps_sizes && quickest < SLOWEST_START_SECONDS && middle < 2.0 * quickest;
    is_swamped.then(|| {
        format!(
            "Process start-up, about {}, seems to swamp the timing. Use larger sizes, or have the program print its own {{\"time\": seconds}}.",
            wording::amount(&Metric::time(), quickest)
        )
    })
}
