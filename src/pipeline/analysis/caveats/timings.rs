//! Whether timings can be trusted: who took them, when, and on how busy a machine.

use std::collections::BTreeSet;

use super::{Caveat, CaveatKind};
use crate::model::spec::{CellId, Metric, Scale};
use crate::model::wording;
use crate::pipeline::results::Results;
use crate::stats::growth::MIN_SIZES;
use crate::support::console::counted;
use crate::support::digits::rounded;
use crate::support::measure::Load;

/// Cells take turns, so a run that is resumed, split or given more trials has a share of each that
/// differs by less than this.
const EVEN_SHARES: f64 = 0.34;
/// Starting a process costs about a millisecond, so a shorter run than this is largely that.
const BRIEF_SECONDS: f64 = 0.005;
/// No usual interpreter takes longer to start.
const SLOWEST_START_SECONDS: f64 = 0.5;

/// Whether any drift between the runs that timed `cells` has hit them all alike.
fn are_evenly_timed(results: &Results, cells: &[CellId]) -> bool {
    let by_cell = cells.iter().map(|&cell| results.source(cell).runs());
    let by_cell: Vec<_> = by_cell.filter(|runs| !runs.is_empty()).collect();
    let runs: BTreeSet<_> = by_cell.iter().flat_map(|runs| runs.keys()).collect();
    runs.into_iter().all(|run| {
        let shares = by_cell.iter().map(|runs| {
            runs.get(run).map_or(0.0, |&taken| {
                taken as f64 / runs.values().sum::<u64>() as f64
            })
        });
        shares.clone().fold(0.0, f64::max) - shares.fold(1.0, f64::min) < EVEN_SHARES
    })
}

/// The caveats on all the timings of a run.
pub fn of_run(results: &Results) -> Vec<Caveat> {
    let is_timing = |name: &String| {
        results
            .metric(name)
            .is_some_and(|it| it.scale == Scale::Time)
    };
    // The times of a match are what its clock gave.
    if results.study.is_match() || !results.metrics.iter().any(|it| it.scale == Scale::Time) {
        return Vec::new();
    }
    let cells = results.study.all_cells();
    let mut caveats = Vec::from_iter(pooled(results, &cells));
    caveats.extend(busy(results, &cells));
    // Where instructions are counted, a timing is a by-product unless a verdict is about it.
    if results.study.counter("instructions").is_none()
        || results.study.judged_metrics().any(is_timing)
    {
        caveats.extend(start_up(results));
    }
    caveats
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
            "The timings pool {} hosts ({}), which may differ in speed; samples.csv has the host of each.",
            hosts.len(),
            wording::listed(&hosts)
        );
        return Some(Caveat::new(CaveatKind::SeveralHosts, message));
    }
    let runs = results.runs(cells).len() as u64;
    if runs <= 1 {
        return None;
    }
    let (kind, effect) = if are_evenly_timed(results, cells) {
        (
            CaveatKind::SeveralRuns,
            "Each run timed every cell about as often, so drift between the runs hits all alike.",
        )
    } else {
        (
            CaveatKind::TimedApart,
            "Some cells were timed apart from others, so a change in the machine or the build would pass for a difference between them; --fresh times them all together.",
        )
    };
    let runs = counted(runs, "run");
    let message = format!("The timings pool {runs}, and samples.csv has the run of each. {effect}");
    Some(Caveat::new(kind, message))
}

/// The caveat for a busy machine, if `cells` did much work that grows and had to wait as well.
/// A program that only waits does no such work, and one that times a part of itself takes less
/// than its CPU time.
pub fn distorted(results: &Results, cells: &[CellId]) -> Option<Caveat> {
    let timings = medians(results, cells)?;
    let least = timings
        .iter()
        .map(|&(_, cpu)| cpu)
        .fold(f64::INFINITY, f64::min);
    let has_growing_work = timings
        .iter()
        .any(|&(_, cpu)| cpu > 2.0 * least + 10.0 * BRIEF_SECONDS);
    if has_growing_work && timings.iter().all(is_of_the_whole_process) {
        busy(results, cells)
    } else {
        None
    }
}

/// Each cell's time and CPU time.
fn medians(results: &Results, cells: &[CellId]) -> Option<Vec<(f64, f64)>> {
    let median = |cell, metric| results.summary(cell, metric)?.median();
    cells
        .iter()
        .map(|&cell| median(cell, "time").zip(median(cell, "cpu")))
        .collect()
}

/// A time far below the CPU time is the program's own, which has no start-up in it.
fn is_of_the_whole_process(&(time, cpu): &(f64, f64)) -> bool {
    time > 0.7 * cpu
}

fn busy(results: &Results, cells: &[CellId]) -> Option<Caveat> {
    let loads = results
        .runs(cells)
        .into_iter()
        .filter_map(|run| results.journal.run(run).load);
    let stretch = |load: Load| load.wall / load.cpu;
    let worst = loads
        .filter(|load| load.has_waited())
        .map(stretch)
        .reduce(f64::max)?;
    let message = format!(
        "The timed trials took {}× as long as their CPU time. Unless they wait on purpose, the machine was busy; time them again when it is idle (`run` needs --fresh).",
        rounded(worst, 2)
    );
    Some(Caveat::new(CaveatKind::BusyMachine, message).on_metric("time"))
}

/// Only a command has a CPU time beside its time, and only a command has a start-up.
fn start_up(results: &Results) -> Option<Caveat> {
    results
        .metric("cpu")
        .filter(|metric| metric.is_measured())?;
    let first = results.study.cells.first()?;
    let sweeps_sizes = results
        .varying
        .iter()
        .any(|&factor| first.number(factor).is_some());
    let start_up = swamping_start_up(&medians(results, &results.study.all_cells())?, sweeps_sizes)?;
    let message = format!(
        "Process start-up, about {}, seems to swamp the timing. Use larger sizes, or have the program print its own {{\"time\": seconds}}.",
        wording::amount(&Metric::time(), start_up)
    );
    Some(Caveat::new(CaveatKind::StartUp, message).on_metric("time"))
}

/// Start-up swamps a sweep in which half of the cells take hardly longer than the quickest, unless
/// the rest are enough to show a curve. `timings` are each cell's time and CPU time.
fn swamping_start_up(timings: &[(f64, f64)], sweeps_sizes: bool) -> Option<f64> {
    let wall_times = timings
        .iter()
        .map(|it| is_of_the_whole_process(it).then_some(it.0));
    let mut times: Vec<f64> = wall_times.collect::<Option<_>>()?;
    times.sort_by(f64::total_cmp);
    let (quickest, middle) = (*times.first()?, times[times.len() / 2]);
    let is_swamped = middle < BRIEF_SECONDS
        || sweeps_sizes && quickest < SLOWEST_START_SECONDS && middle < 2.0 * quickest;
    let clear = times.iter().filter(|&&time| time > 2.0 * quickest).count();
    (is_swamped && !(sweeps_sizes && clear >= MIN_SIZES)).then_some(quickest)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn start_up_is_named_where_sizes_hardly_change_the_time() {
        let wall = |times: &[f64]| times.iter().map(|&time| (time, time)).collect::<Vec<_>>();
        assert_eq!(
            swamping_start_up(&wall(&[0.021, 0.02, 0.025, 0.3]), true),
            Some(0.02)
        );
        assert_eq!(swamping_start_up(&wall(&[0.001]), false), Some(0.001));
        assert_eq!(swamping_start_up(&wall(&[0.02, 0.05, 0.3]), true), None);
        assert_eq!(swamping_start_up(&wall(&[0.02, 0.02]), false), None);
        let long = [[0.02; 5], [0.03, 0.05, 0.1, 0.2, 0.4]].concat();
        assert_eq!(swamping_start_up(&wall(&long), true), None);
        assert_eq!(
            swamping_start_up(&[(0.001, 0.02), (0.001, 0.02)], true),
            None
        );
    }
}
