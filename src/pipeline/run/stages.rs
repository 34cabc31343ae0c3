//! Running a study that stops early in stages, each a little past the trials that have been judged.

use std::time::{Duration, Instant};

use crate::model::spec::{ByCell, StopRule, Study};
use crate::pipeline::results::Stop;
use crate::support::console::grouped;
use crate::support::digits::{fixed, rounded};
use crate::support::warnings::warning;

/// A stage is long enough to keep every thread busy, and to dwarf the judging between stages.
const TRIALS_FOR_A_THREAD: u64 = 4;
const SHORTEST_STAGE: Duration = Duration::from_millis(50);
const STAGE_TO_JUDGING: u32 = 10;
const TRIALS_BEFORE_A_WARNING: u64 = 30;

pub struct Stages<'a> {
    study: &'a Study,
    threads: u64,
    /// For each cell, the trials up to which this run has tried.
    pub tried: ByCell<u64>,
    /// How many trials the next stage adds to each open cell.
    stride: u64,
    /// When the last stage began, and when it ended.
    times: Option<(Instant, Instant)>,
    has_warned: bool,
}

impl<'a> Stages<'a> {
    pub fn new(study: &'a Study, threads: usize) -> Self {
        let tried = vec![0; study.cells.len()].into();
        Self {
            study,
            threads: threads as u64,
            tried,
            stride: 1,
            times: None,
            has_warned: false,
        }
    }

    /// The study with the trials of the next stage, unless it would add none.
    pub fn next(&mut self, stops: &ByCell<Stop>) -> Option<Study> {
        if let Some((start, end)) = self.times {
            let wanted = SHORTEST_STAGE.max(end.elapsed() * STAGE_TO_JUDGING);
            self.stride = if end - start < wanted {
                2 * self.stride
            } else {
                (self.stride / 2).max(1)
            };
        }
        let open = stops
            .iter()
            .filter(|stop| !stop.is_decided())
            .count()
            .max(1) as u64;
        self.stride = self
            .stride
            .max((TRIALS_FOR_A_THREAD * self.threads).div_ceil(open));
        let mut stage = self.study.clone();
        for ((cell, stop), &tried) in stage.cells.iter_mut().zip(stops).zip(&self.tried) {
            let wanted = stop.count + self.stride;
            cell.trials = match stop.is_decided() {
                true => stop.count,
                // It has been given up on.
                false if stop.count < tried => tried,
                false => self
                    .study
                    .checkpoints(cell)
                    .find(|&it| it >= wanted)
                    .unwrap_or(cell.trials),
            };
        }
        let adds_trials = stage
            .cells
            .iter()
            .zip(&self.tried)
            .any(|(cell, &tried)| cell.trials > tried);
        adds_trials.then_some(stage)
    }

    /// A program's metric can be checked only against what it reports.
    pub fn warn_of_no_values(&mut self, rule: &StopRule, stops: &ByCell<Stop>) {
        let is_blank = |stop: &Stop| stop.count >= TRIALS_BEFORE_A_WARNING && stop.values == 0;
        if let StopRule::Precision { metric, .. } = rule
            && stops.iter().all(is_blank)
            && !std::mem::replace(&mut self.has_warned, true)
        {
            warning!(
                "no trial so far has a value of {metric:?}, so [stop] cannot end the run; is that its name?"
            );
        }
    }

    pub fn finish(&mut self, stage: &Study, start: Instant) {
        self.times = Some((start, Instant::now()));
        for (tried, cell) in self.tried.iter_mut().zip(&stage.cells) {
            *tried = cell.trials.max(*tried);
        }
    }
}

/// For the progress line: that of the first cell that is still open.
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
            format!("± {}, for ± {within}", rounded(*half_width, 3))
        }
        _ => "no interval yet".to_owned(),
    };
    match stops.len() {
        1 => found,
        _ => format!("{} open, the first at {found}", grouped(open.len() as u64)),
    }
}
