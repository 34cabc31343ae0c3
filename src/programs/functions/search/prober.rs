//! Makes single calls of a function, through the runner that stored trials go through.

use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::model::spec::{Value, Values};
use crate::pipeline::plan::Plan;
use crate::pipeline::run::Probe;
use crate::programs::functions::arguments::Arguments;
use crate::programs::functions::inputs::Sizes;
use crate::programs::functions::kind::{FunctionExperiment, LoadedFunctions};
use crate::programs::functions::metrics::{EFFORT_COLUMN, JudgedMetrics};
use crate::programs::functions::target::Language;
use crate::programs::functions::user_function::{CallLimits, FunctionSpec};
use crate::support::error::{Cause, Error, Result};
use crate::support::interrupt;

/// Effort is how long a call takes to measure, in lines of Python. These are the same effort.
const INSTRUCTIONS_PER_LINE: f64 = 150.0;
const TIMED_SECONDS_PER_LINE: f64 = 4e-7;
/// A call that takes longer than this for each line of its limit is not tried under Valgrind.
const MAX_COUNTED_SECONDS_PER_LINE: f64 = 2e-7;
/// A call may take this share of the budget before its driver is killed.
const TIMEOUT_SHARE: f64 = 1.0 / 6.0;
/// Java and JavaScript cannot stop a call from inside, so their drivers are killed sooner: after this
/// time, and this many times the call's limit.
const MIN_KILL_TIME: Duration = Duration::from_secs(2);
const KILL_FACTOR: f64 = 10.0;

#[derive(Clone)]
pub struct Prober<'a> {
    pub plan: &'a Plan,
    pub functions: Arc<LoadedFunctions>,
    pub spec: FunctionSpec,
    /// The arguments of the set-up if there is one, and otherwise those of the function.
    pub arguments: Arguments,
    pub budget: Duration,
    pub deadline: Instant,
}

impl Prober<'_> {
    pub fn metrics(&self) -> JudgedMetrics {
        JudgedMetrics::new(self.spec.target.language, self.spec.uses_valgrind)
    }

    /// Whether the function is timed, for want of anything to count.
    pub fn is_timed(&self) -> bool {
        self.spec.target.language != Language::Python && !self.spec.uses_valgrind
    }

    pub fn has_time_left(&self) -> bool {
        Instant::now() < self.deadline && !interrupt::requested()
    }

    /// Runs one trial, unless it takes more than `max_effort`.
    pub fn probe(&self, case: &str, sizes: &[u64], trial: u64, max_effort: f64) -> Result<Probe> {
        let out_of_time = || Error::because(Cause::Timeout, "the budget ran out; raise --budget");
        if !self.has_time_left() {
            return Err(out_of_time());
        }
        let mut values = Values::default();
        for (name, &size) in self.arguments.size_names().iter().zip(sizes) {
            values.push(name, Value::Int(size as i64));
        }
        let experiment = FunctionExperiment {
            functions: self.functions.clone(),
            spec: self.spec.clone(),
            arguments: Some(self.arguments.clone()),
            case: case.to_owned(),
            values,
            limits: self.limits(max_effort),
        };
        let probe = Probe::run(self.plan, Arc::new(experiment), trial, None);
        probe.map_err(|error| {
            if self.has_time_left() {
                error
            } else {
                out_of_time()
            }
        })
    }

    fn limits(&self, max_effort: f64) -> CallLimits {
        let per_line = if self.is_timed() {
            TIMED_SECONDS_PER_LINE
        } else {
            MAX_COUNTED_SECONDS_PER_LINE
        };
        let seconds = max_effort * per_line;
        let mut timeout = self.budget.mul_f64(TIMEOUT_SHARE);
        if self.spec.target.language != Language::Python {
            timeout = timeout.min(MIN_KILL_TIME + Duration::from_secs_f64(KILL_FACTOR * seconds));
        }
        CallLimits {
            effort: max_effort,
            seconds,
            timeout,
            deadline: Some(self.deadline),
        }
    }

    /// How long a probe's call takes to measure, in lines of Python.
    pub fn effort(&self, probe: &Probe) -> f64 {
        let of_instructions = probe
            .value("instructions")
            .map(|count| count / INSTRUCTIONS_PER_LINE);
        let of_time = probe
            .value("time")
            .map(|seconds| seconds / TIMED_SECONDS_PER_LINE);
        probe
            .value(EFFORT_COLUMN)
            .or(of_instructions)
            .or(of_time)
            .unwrap_or(0.0)
    }

    /// The number of items in the input. What a set-up builds is taken to be the product of the sizes.
    pub fn items(&self, sizes: &[u64]) -> u64 {
        if self.spec.setup.is_some() {
            return sizes
                .iter()
                .fold(1, |product, &size| product.saturating_mul(size));
        }
        self.arguments.items(Sizes {
            names: &self.arguments.size_names(),
            values: sizes,
        })
    }
}
