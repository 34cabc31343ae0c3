//! Caveats that come from comparing a command's wall time with its CPU time.

use super::counter::Counter;
use crate::model::spec::{CellId, Metric, MetricRole, Scale};
use crate::model::wording;
use crate::pipeline::analysis::{busy_machine, find_growth};
use crate::pipeline::caveat::{Caveat, CaveatKind, Conclusion, GrowthEvidence, HoldsBack};
use crate::pipeline::extension::NoExtension;
use crate::pipeline::results::Results;
use crate::stats::growth::{MIN_SIZES, Verdict};

/// Starting a process costs about a millisecond, which is a large part of a run this short.
const SHORT_RUN_SECONDS: f64 = 0.005;
/// No common interpreter takes longer than this to start.
const MAX_START_UP_SECONDS: f64 = 0.5;
/// A time stands clear of the smallest one if it is more than this multiple of it.
const CLEAR_RISE_FACTOR: f64 = 2.0;
/// The work counts as growing only if some cell's CPU time exceeds a clear rise by this much.
const MIN_CPU_GROWTH_SECONDS: f64 = 0.05;
/// If `time` is below this fraction of the CPU time, the program timed only a part of itself.
const MIN_WALL_SHARE_OF_CPU: f64 = 0.7;

/// The words with which the caveat on start-up asks for other sizes.
pub const USE_LARGER_SIZES: &str = "Use larger sizes";

const DISTORTED: CaveatKind = CaveatKind::new(
    "a busy machine",
    HoldsBack::Everything,
    "the machine may have been busy, and the verdict is too close to trust; time it again when the machine is idle.",
);
const START_UP: CaveatKind = CaveatKind::informative("process start-up");

/// The median times of one cell, in seconds.
#[derive(Clone, Copy)]
struct MedianTimes {
    wall: f64,
    cpu: f64,
}

impl MedianTimes {
    /// Returns the medians of each of `cells`, or `None` if any cell lacks one of the timings.
    fn for_cells(results: &Results, cells: &[CellId]) -> Option<Vec<Self>> {
        let median = |cell, role| {
            results
                .summary(cell, &results.study.metric_with(role)?.name)?
                .median()
        };
        let cell_medians = |&cell: &CellId| {
            Some(Self {
                wall: median(cell, MetricRole::WallTime)?,
                cpu: median(cell, MetricRole::CpuTime)?,
            })
        };
        cells.iter().map(cell_medians).collect()
    }

    /// Whether the wall time is that of the whole process, and not one that the program reported
    /// for a part of its work.
    fn covers_whole_process(&self) -> bool {
        self.wall > MIN_WALL_SHARE_OF_CPU * self.cpu
    }
}

/// Returns a caveat if a busy machine may have decided a conclusion about wall time. A program
/// that only waits, or that times a part of itself, is not affected.
pub fn distorted(results: &Results, conclusion: Conclusion) -> Option<Caveat> {
    if conclusion.metric.role != MetricRole::WallTime {
        return None;
    }
    let medians = MedianTimes::for_cells(results, conclusion.cells)?;
    let min_cpu = medians.iter().map(|cell| cell.cpu).reduce(f64::min)?;
    let has_growing_work = medians
        .iter()
        .any(|cell| cell.cpu > CLEAR_RISE_FACTOR * min_cpu + MIN_CPU_GROWTH_SECONDS);
    if !has_growing_work || !medians.iter().all(MedianTimes::covers_whole_process) {
        return None;
    }
    let busy = busy_machine(results, conclusion.cells)?;
    let is_uncertain = match conclusion.growth {
        Some(evidence) => cpu_time_disagrees(results, conclusion.cells, evidence)?,
        None => conclusion.is_close_call,
    };
    is_uncertain.then_some(Caveat {
        kind: DISTORTED,
        ..busy
    })
}

/// Whether CPU time gives both a different complexity class and a different verdict from wall time.
fn cpu_time_disagrees(
    results: &Results,
    cells: &[CellId],
    evidence: GrowthEvidence,
) -> Option<bool> {
    let GrowthEvidence {
        spec,
        claim,
        sizes,
        finding,
    } = evidence;
    let cpu = results.study.metric_with(MetricRole::CpuTime)?;
    let complete = cells
        .iter()
        .filter(|&&cell| results.cells[cell].is_complete());
    let measurements =
        complete.filter_map(|&cell| results.measurement(cell, &spec.over, &cpu.name, spec.stat));
    let cpu_finding = find_growth(
        measurements.collect(),
        cpu,
        &NoExtension,
        sizes,
        Some(claim),
    );
    Some(
        finding.verdict != Some(Verdict::Inconclusive)
            && cpu_finding.verdict != finding.verdict
            && cpu_finding.growth().best_curve() != finding.growth().best_curve(),
    )
}

/// Returns a caveat if the timings are mostly the start-up of the process.
pub fn start_up(results: &Results) -> Option<Caveat> {
    let study = &results.study;
    let is_timing = |name: &String| {
        results
            .metric(name)
            .is_some_and(|metric| metric.scale == Scale::Time)
    };
    // Where instructions are counted, a timing is a by-product unless a verdict is about it.
    let counts_instructions = study
        .metrics
        .iter()
        .any(|metric| Counter::of(metric) == Some(Counter::Instructions));
    if counts_instructions && !study.judged_metrics().any(is_timing) {
        return None;
    }
    let first = study.cells.first()?;
    let sweeps_sizes = results
        .varying
        .iter()
        .any(|&factor| first.number(factor).is_some());
    let seconds = dominant_start_up(
        &MedianTimes::for_cells(results, &study.all_cells())?,
        sweeps_sizes,
    )?;
    let time = Metric::time();
    let message = format!(
        "Process start-up, about {}, seems to dominate the timing. {USE_LARGER_SIZES}, or have the program print its own {{\"time\": seconds}}.",
        wording::amount(&time, seconds)
    );
    Some(Caveat::new(START_UP, message).on_metric(&time.name))
}

/// Returns the start-up time if it dominates the sweep, meaning that half of the cells take hardly
/// longer than the fastest, and the rest are too few to show a curve.
fn dominant_start_up(medians: &[MedianTimes], sweeps_sizes: bool) -> Option<f64> {
    if !medians.iter().all(MedianTimes::covers_whole_process) {
        return None;
    }
    let mut times: Vec<f64> = medians.iter().map(|cell| cell.wall).collect();
    times.sort_by(f64::total_cmp);
    let fastest = *times.first()?;
    let median = times[times.len() / 2];
    let is_dominated = median < SHORT_RUN_SECONDS
        || (sweeps_sizes && fastest < MAX_START_UP_SECONDS && median < CLEAR_RISE_FACTOR * fastest);
    let clear_of_start_up = times
        .iter()
        .filter(|&&time| time > CLEAR_RISE_FACTOR * fastest)
        .count();
    let shows_a_curve = sweeps_sizes && clear_of_start_up >= MIN_SIZES;
    (is_dominated && !shows_a_curve).then_some(fastest)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn all_on_cpu(times: &[f64]) -> Vec<MedianTimes> {
        times
            .iter()
            .map(|&time| MedianTimes {
                wall: time,
                cpu: time,
            })
            .collect()
    }

    #[test]
    fn start_up_is_named_where_sizes_hardly_change_the_time() {
        assert_eq!(
            dominant_start_up(&all_on_cpu(&[0.021, 0.02, 0.025, 0.3]), true),
            Some(0.02)
        );
        assert_eq!(dominant_start_up(&all_on_cpu(&[0.001]), false), Some(0.001));
        assert_eq!(
            dominant_start_up(&all_on_cpu(&[0.02, 0.05, 0.3]), true),
            None
        );
        assert_eq!(dominant_start_up(&all_on_cpu(&[0.02, 0.02]), false), None);
        let long = [[0.02; 5], [0.03, 0.05, 0.1, 0.2, 0.4]].concat();
        assert_eq!(dominant_start_up(&all_on_cpu(&long), true), None);
        let self_timed = MedianTimes {
            wall: 0.001,
            cpu: 0.02,
        };
        assert_eq!(dominant_start_up(&[self_timed; 2], true), None);
    }
}
