//! The state of a search: the probes of one program so far, and the time that is left for more.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use itertools::Itertools;
use rayon::prelude::*;

use super::extrapolate::extrapolate;
use super::request::GrowthRequest;
use crate::model::experiment::Experiment;
use crate::model::spec::{CellId, Value, Values};
use crate::pipeline::plan::Plan;
use crate::pipeline::run::Probe;
use crate::programs::ProgramExperiment;
use crate::programs::counter::{
    Count, Counter, INCOMPLETE_COLUMN, PROGRAM_INSTRUCTIONS_COLUMN, WALL_TIME_COLUMN,
};
use crate::support::console::grouped;
use crate::support::error::{Cause, Error, Result};
use crate::support::interrupt;

/// The share of the budget that may be planned for, since a probe can overrun its deadline a little.
const USABLE_BUDGET: f64 = 0.98;
/// The time kept back for writing the report.
const REPORT_TIME: Duration = Duration::from_millis(600);
/// No size is tried that seems to need more memory than this, so that the machine does not run out.
const MAX_BYTES: f64 = 2e9;

pub struct SizeSearch<'a> {
    pub request: &'a GrowthRequest,
    plan: &'a Plan,
    program: ProgramExperiment,
    deadline: Instant,
    /// What is under way, in words for the progress line.
    activity: &'a Mutex<String>,
    /// For each size, its plain runs, from trial 1 on.
    pub timed: BTreeMap<u64, Vec<Probe>>,
    /// For some sizes, a run of the first size that was taken between two of theirs. It shows how
    /// long start-up took at that moment.
    pub controls: BTreeMap<u64, Probe>,
    /// For each size and counter, the run of trial 1 under Valgrind.
    pub counted: BTreeMap<(u64, Counter), Probe>,
    /// The sizes at which the program failed, other than by running out of time.
    pub failed: BTreeMap<u64, Error>,
    /// The smallest size at which a plain run was stopped for taking too long.
    pub timed_out: Option<TimedOutSize>,
    /// The number of timings that were taken again after a pause.
    pub retaken: u64,
    /// Whether work is judged by CPU time, and not by wall time, which a busy machine stretches.
    pub uses_cpu_time: bool,
}

#[derive(Clone, Copy)]
pub struct TimedOutSize {
    pub n: u64,
    /// How long the run was allowed.
    pub seconds: f64,
}

impl<'a> SizeSearch<'a> {
    /// `plan` is the request's own. The budget runs from `start`.
    pub fn new(
        request: &'a GrowthRequest,
        plan: &'a Plan,
        start: Instant,
        activity: &'a Mutex<String>,
    ) -> Result<Self> {
        Ok(Self {
            request,
            plan,
            program: ProgramExperiment {
                function: request.function.clone(),
                ..ProgramExperiment::prepare(&plan.cell(CellId(0)))?
            },
            deadline: start
                + request
                    .budget
                    .mul_f64(USABLE_BUDGET)
                    .saturating_sub(REPORT_TIME),
            activity,
            timed: BTreeMap::new(),
            controls: BTreeMap::new(),
            counted: BTreeMap::new(),
            failed: BTreeMap::new(),
            timed_out: None,
            retaken: 0,
            uses_cpu_time: false,
        })
    }

    /// The whole budget, in seconds.
    pub fn budget(&self) -> f64 {
        self.request.budget.as_secs_f64()
    }

    pub fn seconds_left(&self) -> f64 {
        if interrupt::requested() {
            return 0.0;
        }
        self.deadline
            .saturating_duration_since(Instant::now())
            .as_secs_f64()
    }

    /// Times the next trial of a size, allowing it `limit` seconds.
    pub fn time(&mut self, n: u64, limit: f64) -> Result<()> {
        self.announce("timing", n);
        let start = Instant::now();
        let probe = self.probe(n, self.trial_count(n) as u64 + 1, None, limit);
        match probe.and_then(|probe| self.check_printed_metric(probe)) {
            Ok(probe) => {
                self.timed_out.take_if(|slow| slow.n <= n);
                self.retaken += u64::from(probe.was_retaken);
                self.timed.entry(n).or_default().push(probe);
                Ok(())
            }
            Err(error) => {
                let is_smallest = self.timed_out.is_none_or(|slow| n < slow.n);
                if error.cause == Cause::Timeout && self.seconds_left() > 0.0 && is_smallest {
                    self.timed_out = Some(TimedOutSize {
                        n,
                        seconds: start.elapsed().as_secs_f64(),
                    });
                }
                self.note_failure(n, &error);
                Err(error)
            }
        }
    }

    /// Passes a plain run on if it printed the number that the request names, or none is named.
    fn check_printed_metric(&self, probe: Probe) -> Result<Probe> {
        let Some(wanted) = &self.request.printed_metric else {
            return Ok(probe);
        };
        let is_printed = |name: &&str| match *name {
            "time" => probe.value(WALL_TIME_COLUMN).is_some(),
            "n" | "cpu" | "rss" => false,
            _ => !name.starts_with('#'),
        };
        let printed = probe.names().filter(is_printed).collect_vec();
        if printed.contains(&wanted.as_str()) {
            return Ok(probe);
        }
        let advice = if printed.is_empty() {
            format!("its last line of output must be a JSON object, such as {{{wanted:?}: 123}}")
        } else {
            format!(
                "--metric can be one that it did print: {}",
                printed.join(", ")
            )
        };
        Err(Error::new(format!(
            "the program printed no number called `{wanted}`; {advice}"
        )))
    }

    /// Times the first size again, as the control for size `n`.
    pub fn time_control(&mut self, n: u64, limit: f64) {
        if let Ok(probe) = self.probe(self.request.first_size, 1, None, limit) {
            self.controls.insert(n, probe);
        }
    }

    /// Times the first trial of a size again, and keeps whichever run took less CPU time.
    pub fn retime(&mut self, n: u64, limit: f64) {
        if let Ok(probe) = self.probe(n, 1, None, limit)
            && let Some(probes) = self.timed.get_mut(&n)
            && probe.load.cpu < probes[0].load.cpu
        {
            probes[0] = probe;
        }
    }

    /// Takes the counts that these sizes lack, in parallel, allowing each `limit` seconds.
    pub fn count(&mut self, sizes: &[u64], counters: &[Counter], limit: f64) -> Result<()> {
        if let Some(&largest) = sizes.iter().max() {
            self.announce("counting", largest);
        }
        let wanted = sizes
            .iter()
            .rev()
            .copied()
            .cartesian_product(counters.iter().copied());
        let missing = wanted.filter(|key| !self.counted.contains_key(key));
        let take_count =
            |(n, counter): (u64, Counter)| (n, counter, self.probe(n, 1, Some(counter), limit));
        let probes: Vec<_> = missing.par_bridge().map(take_count).collect();
        let mut outcome = Ok(());
        for (n, counter, probe) in probes {
            match probe {
                Ok(probe) => _ = self.counted.insert((n, counter), probe),
                Err(error) => {
                    self.note_failure(n, &error);
                    outcome = Err(error);
                }
            }
        }
        outcome
    }

    /// Runs one trial of size `n`, plainly or for one count, and stops it after `limit` seconds.
    fn probe(&self, n: u64, trial: u64, counter: Option<Counter>, limit: f64) -> Result<Probe> {
        let program = ProgramExperiment {
            values: Values::from_iter([("n", &Value::Int(n as i64))]),
            deadline: Some(
                self.deadline
                    .min(Instant::now() + Duration::from_secs_f64(limit)),
            ),
            ..self.program.clone()
        };
        Probe::run(
            self.plan,
            Arc::new(program),
            trial,
            counter.map(Counter::name),
        )
    }

    /// A count that has been taken.
    pub fn count_at(&self, n: u64, counter: Counter) -> Count {
        let probe = &self.counted[&(n, counter)];
        Count {
            value: value_of(probe, counter.name()),
            is_incomplete: probe.value(INCOMPLETE_COLUMN).is_some(),
        }
    }

    /// The instructions of the whole program at a counted size, even if a function's are judged.
    pub fn program_instructions(&self, n: u64) -> f64 {
        let probe = &self.counted[&(n, Counter::Instructions)];
        let whole = probe.value(PROGRAM_INSTRUCTIONS_COLUMN);
        whole.unwrap_or_else(|| value_of(probe, Counter::Instructions.name()))
    }

    /// Each size that has this count, in order, with the count.
    pub fn counts(&self, counter: Counter) -> impl Iterator<Item = (u64, Count)> {
        let keys = self.counted.keys().filter(move |key| key.1 == counter);
        keys.map(|&(n, counter)| (n, self.count_at(n, counter)))
    }

    /// The number of times that a size has been timed.
    pub fn trial_count(&self, n: u64) -> usize {
        self.timed.get(&n).map_or(0, Vec::len)
    }

    /// The seconds of the quickest run of any size, which is nearly all start-up.
    pub fn start_up(&self) -> f64 {
        self.min_over_runs(|probe| self.run_time(probe))
    }

    /// The seconds that a timed size takes beyond start-up.
    pub fn work(&self, n: u64) -> f64 {
        let start_up = match self.controls.get(&n) {
            Some(control) => self.run_time(control).max(self.start_up()),
            None => self.start_up(),
        };
        (self.min_over_trials(n, |probe| self.run_time(probe)) - start_up).max(0.0)
    }

    fn run_time(&self, probe: &Probe) -> f64 {
        if self.uses_cpu_time {
            probe.load.cpu
        } else {
            probe.load.wall
        }
    }

    /// The least value of `quantity` among the trials of a timed size.
    pub fn min_over_trials(&self, n: u64, quantity: impl Fn(&Probe) -> f64) -> f64 {
        self.timed[&n].iter().map(quantity).fold(f64::MAX, f64::min)
    }

    /// The least value of `quantity` among the plain runs of all sizes.
    pub fn min_over_runs(&self, quantity: impl Fn(&Probe) -> f64) -> f64 {
        self.timed
            .values()
            .flatten()
            .map(quantity)
            .fold(f64::MAX, f64::min)
    }

    /// The largest size that has been timed.
    pub fn largest_timed(&self) -> u64 {
        self.timed
            .keys()
            .copied()
            .max()
            .unwrap_or(self.request.first_size)
    }

    /// The smallest failed size above all those that have worked. The program is taken to fail from there on.
    pub fn failing_size(&self) -> Option<u64> {
        self.failed
            .range(self.largest_timed() + 1..)
            .next()
            .map(|(&n, _)| n)
    }

    /// Whether a size is in range, has not failed, and seems to fit in memory.
    pub fn may_try(&self, n: u64) -> bool {
        self.request.sizes.contains(&n)
            && !self.failed.contains_key(&n)
            && self.failing_size().is_none_or(|failing| n < failing)
            && self.fits_in_memory(n)
    }

    /// Whether the memory of the sizes so far suggests that `n` is safe to try.
    pub fn fits_in_memory(&self, n: u64) -> bool {
        let resident = self
            .timed
            .keys()
            .map(|&n| (n, self.min_over_trials(n, |probe| value_of(probe, "rss"))));
        // The heap counts too, because Valgrind touches pages that the program never does.
        let heaps = self
            .counts(Counter::Heap)
            .map(|(n, count)| (n, count.value));
        extrapolate(resident, n) < MAX_BYTES && extrapolate(heaps, n) < MAX_BYTES
    }

    fn announce(&self, verb: &str, n: u64) {
        *self.activity.lock().expect("storing cannot panic") = format!("{verb} n = {}", grouped(n));
    }

    /// Marks a size as failed, unless it only ran out of the time that the search allowed it.
    fn note_failure(&mut self, n: u64, error: &Error) {
        if error.cause != Cause::Timeout {
            self.failed.insert(n, error.clone());
        }
    }
}

/// A value that ludometer measures itself, and that a probe therefore always has.
pub fn value_of(probe: &Probe, name: &str) -> f64 {
    probe
        .value(name)
        .expect("every run of a program records this value")
}
