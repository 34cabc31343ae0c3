//! Divides a study with a `[stop]` rule into stages, each a little past the trials judged so far.

use std::ops::Range;
use std::time::{Duration, Instant};

use crate::model::spec::{ByCell, StopRule, Study};
use crate::pipeline::results::Stop;
use crate::support::console::grouped;
use crate::support::digits::{fixed, rounded};
use crate::support::warnings::warning;

/// The fewest trials in a stage for each thread, to keep them all busy.
const MIN_TRIALS_PER_THREAD: u64 = 4;
/// A stage should last at least this long, and [`MIN_STAGE_TO_JUDGING`] times as long as the judging
/// between stages, so that judging costs little.
const MIN_STAGE_TIME: Duration = Duration::from_millis(50);
const MIN_STAGE_TO_JUDGING: u32 = 10;
/// After this many trials with no value of the rule's metric, its name is probably misspelt.
const TRIALS_BEFORE_A_WARNING: u64 = 30;

/// Chooses how far each stage goes.
pub struct Stages<'a> {
    study: &'a Study,
    threads: u64,
    /// For each cell, the number of the last trial that this run has tried.
    pub tried: ByCell<u64>,
    /// How many trials the next stage adds to each undecided cell.
    stride: u64,
    /// When the last stage began and ended.
    last_stage: Option<Range<Instant>>,
    has_warned: bool,
}

impl<'a> Stages<'a> {
    pub fn new(study: &'a Study, threads: usize) -> Self {
        Self {
            study,
            threads: threads as u64,
            tried: vec![0; study.cells.len()].into(),
            stride: 1,
            last_stage: None,
            has_warned: false,
        }
    }

    /// The study cut down to the trials of the next stage, or `None` if that would add no trials.
    pub fn next(&mut self, stops: &ByCell<Stop>) -> Option<Study> {
        self.adjust_stride(stops);
        let mut stage = self.study.clone();
        for ((cell, stop), &tried) in stage.cells.iter_mut().zip(stops).zip(&self.tried) {
            let was_given_up = stop.count < tried;
            cell.trials = if stop.is_decided() {
                stop.count
            } else if was_given_up {
                tried
            } else {
                let wanted = stop.count + self.stride;
                let mut checkpoints = self.study.checkpoints(cell);
                checkpoints
                    .find(|&checkpoint| checkpoint >= wanted)
                    .unwrap_or(cell.trials)
            };
        }
        (self.trials_added_by(&stage) > 0).then_some(stage)
    }

    /// Doubles the stride after a stage that was too short, and halves it after any other.
    fn adjust_stride(&mut self, stops: &ByCell<Stop>) {
        if let Some(Range { start, end }) = self.last_stage {
            let judging_time = end.elapsed();
            if end - start < MIN_STAGE_TIME.max(judging_time * MIN_STAGE_TO_JUDGING) {
                self.stride *= 2;
            } else {
                self.stride = (self.stride / 2).max(1);
            }
        }
        let undecided = stops.iter().filter(|stop| !stop.is_decided()).count() as u64;
        let min_stride = (MIN_TRIALS_PER_THREAD * self.threads).div_ceil(undecided.max(1));
        self.stride = self.stride.max(min_stride);
    }

    /// The number of trials in `stage` that this run has not tried yet.
    pub fn trials_added_by(&self, stage: &Study) -> u64 {
        let cells = stage.cells.iter().zip(&self.tried);
        cells
            .map(|(cell, &tried)| cell.trials.saturating_sub(tried))
            .sum()
    }

    /// Warns once if no trial has the rule's metric. A program's metrics are not known until it runs.
    pub fn warn_of_no_values(&mut self, rule: &StopRule, stops: &ByCell<Stop>) {
        let has_no_values = |stop: &Stop| stop.count >= TRIALS_BEFORE_A_WARNING && stop.values == 0;
        if let StopRule::Precision { metric, .. } = rule
            && !self.has_warned
            && stops.iter().all(has_no_values)
        {
            self.has_warned = true;
            warning!(
                "no trial so far has a value of {metric:?}, so [stop] cannot end the run; is that its name?"
            );
        }
    }

    /// Records that `stage`, which began at `start`, has been run.
    pub fn finish(&mut self, stage: &Study, start: Instant) {
        self.last_stage = Some(start..Instant::now());
        for (tried, cell) in self.tried.iter_mut().zip(&stage.cells) {
            *tried = cell.trials.max(*tried);
        }
    }
}

/// The evidence of the first undecided cell, in words for the progress line.
pub fn evidence(rule: &StopRule, stops: &ByCell<Stop>) -> String {
    let open: Vec<&Stop> = stops.iter().filter(|stop| !stop.is_decided()).collect();
    let found = match (rule, open.first()) {
        (StopRule::Test(test), Some(stop)) => {
            let (low, high) = test.bounds();
            let ratio = stop.test.map_or(0.0, |state| state.log_likelihood_ratio);
            format!(
                "LLR {} ({} to {})",
                fixed(ratio, 2),
                fixed(low, 2),
                fixed(high, 2)
            )
        }
        (
            StopRule::Precision { within, .. },
            Some(Stop {
                half_width: Some(half_width),
                ..
            }),
        ) => {
            format!("± {} (target ± {within})", rounded(*half_width, 3))
        }
        _ => "no interval yet".to_owned(),
    };
    match stops.len() {
        1 => found,
        _ => format!(
            "{} undecided, the first at {found}",
            grouped(open.len() as u64)
        ),
    }
}
