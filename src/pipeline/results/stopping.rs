//! Where a `[stop]` rule ends each cell.
//!
//! A rule looks only at fixed checkpoints, and at all the trials up to each, so the answer is the same
//! however the trials were run. Those past the deciding checkpoint stay out of the results.

use std::fmt;

use rayon::prelude::*;

use super::fallback;
use super::repeats::Repeats;
use super::source::CellSource;
use crate::model::spec::{
    ByCell, CellSpec, Metric, Sampling, SequentialTest, StopRule, Study, TestState, blocks,
};
use crate::pipeline::store::{Content, Journal};
use crate::stats::interval::Estimate;
use crate::stats::tally::Tally;
use crate::support::error::Result;

/// The fewest trials between two checkpoints.
const SHORTEST_STEP: u64 = 10;
/// Fewer values say too little about their own spread.
const MIN_VALUES_FOR_A_WIDTH: u64 = 30;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Decision {
    Passed,
    Failed,
    Precise,
    #[default]
    Undecided,
}

/// The evidence at the deciding checkpoint, or else at the last that the trials reach.
#[derive(Clone, Copy, Default)]
pub struct Stop {
    /// The number of trials up to the checkpoint.
    pub count: u64,
    /// How many of those trials have a value.
    pub values: u64,
    pub decision: Decision,
    /// The evidence of a sequential test, from the distinct trials.
    pub test: Option<TestState>,
    /// For a rule on precision, the distance from the mean to the farther end of its interval.
    pub half_width: Option<f64>,
}

impl fmt::Display for Decision {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Passed => SequentialTest::PASSED,
            Self::Failed => SequentialTest::FAILED,
            Self::Precise => "precise",
            Self::Undecided => "undecided",
        })
    }
}

impl Stop {
    pub fn is_decided(&self) -> bool {
        self.decision != Decision::Undecided
    }
}

/// Applies the study's rule to each cell. The result is empty if the study has no rule.
pub fn judge_stops(study: &Study, journal: &Journal) -> Result<ByCell<Stop>> {
    let Some(rule) = &study.stop else {
        return Ok(ByCell::new());
    };
    let fallen_back = fallback::triggered(study, journal)?;
    let judge = |spec| {
        judge(
            rule,
            study,
            CellSource::new(journal, study, spec).with_fallbacks(&fallen_back),
        )
    };
    Ok(study
        .cells
        .raw
        .par_iter()
        .map(judge)
        .collect::<Result<Vec<_>>>()?
        .into())
}

impl Study {
    /// Cuts the trials of each decided cell down to the number at which it was decided.
    pub(crate) fn end_at(&mut self, stops: &ByCell<Stop>) {
        for (cell, stop) in self
            .cells
            .iter_mut()
            .zip(stops)
            .filter(|(_, stop)| stop.is_decided())
        {
            cell.trials = stop.count;
        }
    }

    /// The numbers of trials at which a cell is judged: every 10, and from 10,000 on, every 1% at most.
    /// Where trials are stored in blocks, the checkpoints are the ends of the blocks.
    pub(crate) fn checkpoints(&self, cell: &CellSpec) -> Box<dyn Iterator<Item = u64>> {
        let max_trials = cell.trials;
        if cell.is_batch || !self.keeps_rows() {
            return Box::new(blocks(max_trials, cell.is_batch).map(|block| block.end - 1));
        }
        let next = move |&done: &u64| {
            let step = 10u64.pow(done.checked_ilog10().unwrap_or(0)) / 100;
            (done < max_trials).then(|| max_trials.min(done + step.max(SHORTEST_STEP)))
        };
        Box::new(std::iter::successors(Some(0), next).skip(1))
    }
}

/// Goes through one cell's checkpoints until the rule decides, or a trial is missing.
fn judge(rule: &StopRule, study: &Study, source: CellSource) -> Result<Stop> {
    let metric = match study
        .metrics
        .iter()
        .find(|metric| metric.name == rule.metric())
    {
        Some(declared) => declared.clone(),
        None => source.tallies()?.reported(rule.metric()),
    };
    let recorded = metric.recorded_name();
    let records = source.journal.records(&source.spec.id).iter();
    let failures = records.filter(|stored| stored.content == Content::Failure);
    let failed: Vec<u64> = failures.map(|stored| stored.trials.start).collect();
    let repeats = Repeats::of(source)?;
    let mut tally = Tally::default();
    let mut stop = Stop::default();
    for count in study.checkpoints(source.spec) {
        let more = source.tallies_of(stop.count + 1..count + 1, Some(recorded))?;
        let mut absent = more.absent.iter().cloned().flatten();
        if absent.any(|trial| failed.binary_search(&trial).is_err()) {
            break;
        }
        if let Some(values) = more.by_metric.get(recorded) {
            tally.merge(values);
        }
        let distinct = repeats.distinct(count);
        let evidence = match (rule, distinct) {
            (StopRule::Precision { within, .. }, _) => judge_precision(
                &metric,
                *within,
                &tally,
                repeats.sampling(&metric.name, count),
            ),
            (StopRule::Test(test), None) => judge_test(test, &tally),
            // Trials that only repeat earlier ones add no evidence.
            (StopRule::Test(_), Some(_)) if repeats.distinct(stop.count).is_some() => stop,
            (StopRule::Test(test), Some(cycle)) => {
                let mut first_cycle = source.tallies_of(1..cycle + 1, Some(recorded))?;
                judge_test(
                    test,
                    &first_cycle.by_metric.remove(recorded).unwrap_or_default(),
                )
            }
        };
        stop = Stop {
            count,
            values: tally.moments().count,
            ..evidence
        };
        if stop.is_decided() {
            break;
        }
    }
    Ok(stop)
}

fn judge_test(test: &SequentialTest, values: &Tally) -> Stop {
    let state = test.state(values);
    let decision = match state.has_passed {
        Some(true) => Decision::Passed,
        Some(false) => Decision::Failed,
        None => Decision::Undecided,
    };
    Stop {
        decision,
        test: Some(state),
        ..Stop::default()
    }
}

fn judge_precision(metric: &Metric, within: f64, values: &Tally, sampling: Sampling) -> Stop {
    let half_width = half_width(metric, values, sampling);
    let is_precise = half_width.is_some_and(|half_width| half_width <= within)
        && values
            .moments()
            .with_effective_count(sampling.distinct)
            .count
            >= MIN_VALUES_FOR_A_WIDTH;
    let decision = if is_precise {
        Decision::Precise
    } else {
        Decision::Undecided
    };
    Stop {
        decision,
        half_width,
        ..Stop::default()
    }
}

/// The distance from the mean to the farther end of its interval. Values that are equal by chance
/// have no interval, unless the metric's bounds give them one.
fn half_width(metric: &Metric, values: &Tally, sampling: Sampling) -> Option<f64> {
    let Estimate { value, low, high } = metric.estimate(values, sampling);
    let half_width = (value? - low?).max(high? - value?);
    if half_width == 0.0 && sampling.is_equal_by_chance(metric, values) {
        return None;
    }
    Some(half_width)
}
