//! Predicts what a program would cost at a size well beyond those that were measured.

use super::method::SearchOutcome;
use super::request::Resource;
use super::search::SizeSearch;
use crate::model::spec::Scale;
use crate::stats::growth::Growth;

/// An exponential is predicted this far above the largest size.
const EXPONENTIAL_STEP: u64 = 10;
/// Any other class is predicted at the first power of ten that is at least this multiple of it.
const MIN_SIZE_FACTOR: u64 = 5;
/// Less CPU time than this, or than this share of start-up, is too little to take a pace from.
const MIN_PACE_SECONDS: f64 = 0.003;
const MIN_PACE_SHARE: f64 = 0.25;
/// A printed number predicts the time only if both rise alike over the last sizes, within this factor.
const MAX_PACE_CHANGE: f64 = 2.0;
/// Those last sizes span at least this rise in CPU time.
const MIN_COMPARED_RISE: f64 = 3.0;

pub struct Prediction {
    pub n: u64,
    /// The value of the metric that time is judged by.
    pub value: f64,
    /// The time on this machine, if the runs were long enough to tell.
    pub seconds: Option<f64>,
}

/// `growth` is that of the outcome's metric for time. A constant has no prediction.
pub fn predict(
    search: &SizeSearch,
    outcome: &SearchOutcome,
    growth: &Growth,
) -> Option<Prediction> {
    let top = outcome.sweep.largest();
    let n = match growth.best.as_deref()? {
        "1" => return None,
        "exponential" => top + EXPONENTIAL_STEP,
        _ => 10_u64.checked_pow((top.checked_mul(MIN_SIZE_FACTOR)? - 1).ilog10() + 1)?,
    };
    let value = growth
        .fitted(n as f64)
        .filter(|value| value.is_finite() && *value > 0.0)?;
    let seconds = if outcome.metric(Resource::Time).scale == Scale::Time {
        Some(value)
    } else if search.request.function.is_some() {
        seconds_per_instruction(search, outcome).map(|pace| pace * value)
    } else {
        let pace = match &search.request.printed_metric {
            Some(name) => seconds_per_printed_unit(search, outcome, name),
            None => seconds_per_instruction(search, outcome),
        };
        let added = value - growth.fitted(top as f64)?;
        pace.map(|pace| cpu_seconds(search, top) + pace * added)
    };
    Some(Prediction { n, value, seconds })
}

/// The pace of the whole program's work at the largest size.
fn seconds_per_instruction(search: &SizeSearch, outcome: &SearchOutcome) -> Option<f64> {
    let top = outcome.sweep.largest();
    let lowest = *outcome.sweep.sizes.first()?;
    let instructions = search.program_instructions(top) - search.program_instructions(lowest);
    let seconds = cpu_seconds(search, top) - cpu_seconds(search, lowest);
    (is_measurable(search, seconds) && instructions > 0.0).then(|| seconds / instructions)
}

/// The CPU time for each unit of a printed number, if the time follows that number.
fn seconds_per_printed_unit(
    search: &SizeSearch,
    outcome: &SearchOutcome,
    name: &str,
) -> Option<f64> {
    let start_up = cpu_start_up(search);
    let work = |n: f64| cpu_seconds(search, n as u64) - start_up;
    let measurements = search.measurements(&outcome.sweep, name);
    let top = measurements.last()?;
    let seconds = work(top.sizes[0]);
    let mut smaller = measurements.iter().rev();
    let earlier = smaller.find(|point| work(point.sizes[0]) < seconds / MIN_COMPARED_RISE)?;
    let pace = (seconds - work(earlier.sizes[0])) / (top.value - earlier.value);
    let is_steady = pace > 0.0 && pace < MAX_PACE_CHANGE * seconds / top.value;
    (is_measurable(search, seconds) && is_steady).then_some(pace)
}

fn is_measurable(search: &SizeSearch, seconds: f64) -> bool {
    seconds > MIN_PACE_SECONDS.max(MIN_PACE_SHARE * cpu_start_up(search))
}

fn cpu_start_up(search: &SizeSearch) -> f64 {
    search.min_over_runs(|probe| probe.load.cpu)
}

fn cpu_seconds(search: &SizeSearch, n: u64) -> f64 {
    search.min_over_trials(n, |probe| probe.load.cpu)
}
