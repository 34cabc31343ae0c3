//! The runs of one program at many sizes, and the time that is left for more.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::question::{Aspect, Question};
use crate::model::experiment::Experiment;
use crate::model::spec::{CellId, Metric, Value, Values};
use crate::pipeline::analysis::find_growth;
use crate::pipeline::plan::Plan;
use crate::programs::count_coverage::Reading;
use crate::programs::counter::{Count, Counter, KERNEL_TIME_COLUMN, REJECTED_TIME_COLUMN};
use crate::programs::{Draw, Program, Sample};
use crate::stats::growth::{Finding, Measurement, Size, Stat};
use crate::support::console::grouped;
use crate::support::error::{Cause, Error, Result};
use crate::support::interrupt;
use crate::support::measure::pauses;
use crate::support::random::Stream;

/// Kept back for the report.
const REPORTING: Duration = Duration::from_millis(600);
/// No size is tried that seems to need more, lest the machine run out.
const MAX_BYTES: f64 = 2e9;

pub struct Survey<'a> {
    pub question: &'a Question,
    program: Program,
    world_key: u64,
    deadline: Instant,
    /// What is under way, for the progress line.
    doing: &'a Mutex<String>,
    /// The trials of each size, from the first on.
    pub timed: BTreeMap<u64, Vec<Timed>>,
    /// Of the first trial of each size.
    pub counted: BTreeMap<(u64, Counter), Counted>,
    pub failed: BTreeMap<u64, Error>,
    /// The least size at which a plain run was stopped, and the seconds that it had.
    pub too_slow: Option<(u64, f64)>,
    pub retaken: u64,
    /// Work is judged by CPU time, and not by wall time, which a busy machine stretches.
    pub goes_by_cpu: bool,
}

pub struct Timed {
    pub sample: Sample,
    /// The seconds that it took from the budget, its input's making among them.
    pub cost: f64,
}

#[derive(Clone, Copy)]
pub struct Counted {
    pub value: f64,
    pub is_incomplete: bool,
    pub cost: f64,
}

/// Some sizes with complete results, and what those are.
#[derive(Clone, Default)]
pub struct Sweep {
    pub sizes: BTreeSet<u64>,
    pub trials: usize,
    pub counters: Vec<Counter>,
}

impl<'a> Survey<'a> {
    /// `plan` has the question's command, at any size. The budget runs from `start`.
    pub fn new(
        question: &'a Question,
        plan: &Plan,
        start: Instant,
        doing: &'a Mutex<String>,
    ) -> Result<Self> {
        let deadline = start + question.budget.mul_f64(0.98).saturating_sub(REPORTING);
        Ok(Self {
            question,
            program: Program::prepare(&plan.cell(CellId(0)))?,
            world_key: plan.world_keys[CellId(0)],
            deadline,
            doing,
            timed: BTreeMap::new(),
            counted: BTreeMap::new(),
            failed: BTreeMap::new(),
            too_slow: None,
            retaken: 0,
            goes_by_cpu: false,
        })
    }

    pub fn budget(&self) -> f64 {
        self.question.budget.as_secs_f64()
    }

    /// In seconds.
    pub fn left(&self) -> f64 {
        match interrupt::requested() {
            true => 0.0,
            false => self
                .deadline
                .saturating_duration_since(Instant::now())
                .as_secs_f64(),
        }
    }

    /// Takes the next trial of a size, allowing it `limit` seconds.
    pub fn time(&mut self, n: u64, limit: f64) -> Result<()> {
        self.announce("timing", n);
        let (program, draw) = (self.at(n, limit), self.draw(self.trials(n) + 1));
        let taken = pauses::undisturbed(|| cost_of(|| program.timed(draw, self.question.budget)));
        self.retaken += u64::from(taken.was_retaken);
        let (sample, cost) = taken.outcome;
        let is_late = sample
            .as_ref()
            .is_err_and(|error| error.cause == Cause::Timeout);
        if is_late && self.left() > 0.0 && self.too_slow.is_none_or(|(slow, _)| n < slow) {
            self.too_slow = Some((n, cost));
        }
        let sample = sample.inspect_err(|error| self.note_failure(n, error))?;
        self.timed
            .entry(n)
            .or_default()
            .push(Timed { sample, cost });
        Ok(())
    }

    /// Times the first trial of a size again, and keeps whichever run took less CPU time.
    pub fn retime(&mut self, n: u64, limit: f64) {
        let outcome = self.at(n, limit).timed(self.draw(1), self.question.budget);
        if let (Ok(sample), Some(trials)) = (outcome, self.timed.get_mut(&n))
            && sample.load.cpu < trials[0].sample.load.cpu
        {
            trials[0].sample = sample;
        }
    }

    /// Takes the counts that these sizes lack, side by side, allowing each `limit` seconds.
    pub fn count(&mut self, sizes: &[u64], counters: &[Counter], limit: f64) -> Result<()> {
        sizes
            .iter()
            .max()
            .inspect(|&&n| self.announce("counting", n));
        let wanted = sizes
            .iter()
            .rev()
            .flat_map(|&n| counters.iter().map(move |&counter| (n, counter)));
        let lacking = wanted.filter(|key| !self.counted.contains_key(key));
        let count = |(n, counter)| {
            let count = || {
                self.at(n, limit)
                    .counted(counter, self.draw(1), self.question.budget)
            };
            (n, counter, cost_of(count))
        };
        let outcomes: Vec<_> = lacking.par_bridge().map(count).collect();
        let mut all = Ok(());
        for (n, counter, (value, cost)) in outcomes {
            match value {
                Ok(Count {
                    value,
                    is_incomplete,
                }) => {
                    self.counted.insert(
                        (n, counter),
                        Counted {
                            value,
                            is_incomplete,
                            cost,
                        },
                    );
                }
                Err(error) => all = Err(error).inspect_err(|error| self.note_failure(n, error)),
            }
        }
        all
    }

    pub fn trials(&self, n: u64) -> usize {
        self.timed.get(&n).map_or(0, Vec::len)
    }

    /// The quickest run of any size, which is nearly all start-up.
    pub fn start_up(&self) -> f64 {
        self.timed
            .values()
            .flatten()
            .map(|timed| self.seconds(timed))
            .fold(f64::MAX, f64::min)
    }

    /// The seconds that a size which has been timed takes beyond start-up.
    pub fn work(&self, n: u64) -> f64 {
        self.least(n, |timed| self.seconds(timed)) - self.start_up()
    }

    fn seconds(&self, timed: &Timed) -> f64 {
        if self.goes_by_cpu {
            timed.sample.load.cpu
        } else {
            timed.sample.load.wall
        }
    }

    /// Among the trials of a size which has been timed.
    pub fn least(&self, n: u64, part: impl Fn(&Timed) -> f64) -> f64 {
        self.timed[&n].iter().map(part).fold(f64::MAX, f64::min)
    }

    /// Of those that have been timed.
    pub fn largest(&self) -> u64 {
        self.timed
            .keys()
            .copied()
            .max()
            .unwrap_or(self.question.first)
    }

    /// The size at which the program begins to fail for good, and how.
    pub fn ceiling(&self) -> Option<(u64, &Error)> {
        self.failed
            .range(self.largest() + 1..)
            .next()
            .map(|(&n, error)| (n, error))
    }

    /// Whether a size is in range, has not failed, and seems to fit in memory.
    pub fn may_try(&self, n: u64) -> bool {
        let resident = |(&n, _): (&u64, _)| (n, self.least(n, |timed| timed.sample.numbers["rss"]));
        // Pages that a program never touches are touched under Valgrind.
        let heaps = self
            .counted
            .iter()
            .filter(|(key, _)| key.1 == Counter::Heap);
        self.question.sizes.contains(&n)
            && !self.failed.contains_key(&n)
            && self.ceiling().is_none_or(|(ceiling, _)| n < ceiling)
            && extrapolate(self.timed.iter().map(resident), n) < MAX_BYTES
            && extrapolate(heaps.map(|(key, counted)| (key.0, counted.value)), n) < MAX_BYTES
    }

    pub fn measurements(&self, sweep: &Sweep, metric: &str) -> Vec<Measurement> {
        let counter = sweep.counter(metric);
        let is_rejected = |timed: &Timed| timed.sample.numbers.contains_key(REJECTED_TIME_COLUMN);
        let mut trials = sweep
            .sizes
            .iter()
            .flat_map(|n| &self.timed[n][..sweep.trials]);
        let is_wall_time = metric == "time" && trials.any(is_rejected);
        let value = |timed: &Timed| match is_wall_time {
            true => Some(timed.sample.load.wall),
            false => timed.sample.numbers.get(metric).copied(),
        };
        let measurement = |&n: &u64| {
            let values: Vec<f64> = match counter {
                Some(counter) => vec![self.counted[&(n, counter)].value],
                None => (self.timed[&n][..sweep.trials].iter())
                    .map(value)
                    .collect::<Option<_>>()?,
            };
            Some(Measurement::of(
                vec![n as f64],
                values.into_iter(),
                Stat::Mean,
            ))
        };
        sweep.sizes.iter().filter_map(measurement).collect()
    }

    /// The first timing and any counts of each size, to see whether `counter` agrees with them.
    pub fn readings(&self, sweep: &Sweep, counter: Counter) -> Vec<Reading> {
        sweep
            .sizes
            .iter()
            .map(|&n| self.reading(sweep, counter, n))
            .collect()
    }

    fn reading(&self, sweep: &Sweep, counter: Counter, n: u64) -> Reading {
        let numbers = &self.timed[&n][0].sample.numbers;
        let count = |counter| match sweep.counters.contains(&counter) {
            true => self.counted[&(n, counter)].value,
            false => 0.0,
        };
        Reading {
            size: n as f64,
            cpu: numbers["cpu"],
            kernel: numbers[KERNEL_TIME_COLUMN],
            rss: numbers["rss"],
            instructions: count(Counter::Instructions),
            heap: count(Counter::Heap),
            stack: count(Counter::Stack),
            is_incomplete: self
                .counted
                .get(&(n, counter))
                .is_some_and(|it| it.is_incomplete),
        }
    }

    /// What the results so far make of one aspect of the question, by `metric`.
    pub fn finding(&self, sweep: &Sweep, metric: &Metric, aspect: Aspect) -> Finding {
        let measurements = self.measurements(sweep, &metric.name);
        let (size, claim) = (
            Size {
                name: "n".to_owned(),
                limit: None,
            },
            self.question.claim(aspect),
        );
        find_growth(
            measurements,
            metric,
            &crate::programs::extension::ProgramExtension,
            &[size],
            claim,
        )
    }

    fn at(&self, n: u64, limit: f64) -> Program {
        let values = Values::from_iter([("n", &Value::Int(n as i64))]);
        let deadline = self
            .deadline
            .min(Instant::now() + Duration::from_secs_f64(limit));
        self.program.clone().with_values(values).ending_by(deadline)
    }

    fn draw(&self, trial: usize) -> Draw {
        Draw::new(trial as u64, Stream::keyed(self.world_key, trial as u64))
    }

    fn announce(&self, verb: &str, n: u64) {
        *self.doing.lock().expect("storing cannot panic") = format!("{verb} n = {}", grouped(n));
    }

    /// Running out of the time that it was allowed says nothing against a size.
    fn note_failure(&mut self, n: u64, error: &Error) {
        if error.cause != Cause::Timeout {
            self.failed.insert(n, error.clone());
        }
    }
}

impl Sweep {
    pub fn counter(&self, metric: &str) -> Option<Counter> {
        self.counters
            .iter()
            .copied()
            .find(|counter| counter.name() == metric)
    }
}

fn cost_of<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    (work(), start.elapsed().as_secs_f64())
}

/// The value at `n` on the log-log line through the two nearest of some `points`, which are in
/// order of size. Values never fall along it, and with no points it is 0.
pub fn extrapolate(points: impl Iterator<Item = (u64, f64)>, n: u64) -> f64 {
    let points: Vec<(u64, f64)> = points.filter(|point| point.1 > 0.0).collect();
    let above = points
        .partition_point(|point| point.0 < n)
        .max(1)
        .min(points.len().saturating_sub(1));
    match points.get(above.saturating_sub(1)..=above) {
        Some(&[(small, low), (large, high)]) => {
            let power = ((high / low).ln() / (large as f64 / small as f64).ln()).max(0.0);
            high * (n as f64 / large as f64).powf(power)
        }
        _ => points.first().map_or(0.0, |only| only.1),
    }
}
