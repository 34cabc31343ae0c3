//! Chooses among inferred arguments by trying each on a small input.
//!
//! Claims are about the worst case, so the arguments that make the function work hardest are kept.

use super::prober::Prober;
use super::ray::Ray;
use crate::programs::functions::arguments::Arguments;
use crate::programs::functions::inference::Choices;
use crate::support::error::{Cause, Result};

const SMALL_SIZE: u64 = 4;
const PILOT_SIZE: u64 = 32;
/// A function of numbers that takes less than this effort is tried at a large size, where a logarithm shows.
const MAX_CHEAP_EFFORT: f64 = 60.0;
const LARGE_SIZE: u64 = 1 << 20;
/// A call with more effort than this counts as the hardest that there can be.
const MAX_EFFORT: f64 = 30_000.0;
/// Another value replaces the usual one if it takes this many times the effort. Less would seldom
/// mean another class.
const MIN_GAIN: f64 = 2.0;

/// Goes through the parameters, and gives each the best of its `choices`. `prober` has the usual ones.
pub fn hardest_arguments(
    prober: &Prober,
    choices: &[Choices],
    case: Option<&str>,
) -> Result<Arguments> {
    let mut chosen: Vec<&str> = choices
        .iter()
        .map(|choices| choices.usual.as_str())
        .collect();
    let has_harder = choices.iter().any(|choices| !choices.harder.is_empty());
    let cases = prober.arguments.cases();
    if !has_harder && cases.iter().any(|case| effort(prober, case) > 0.0) {
        return Ok(prober.arguments.clone());
    }
    let mut best_effort = worst_effort(prober, &chosen, case);
    for is_fallback in [false, true] {
        for (index, choices) in choices.iter().enumerate() {
            for value in if is_fallback {
                &choices.fallbacks
            } else {
                &choices.harder
            } {
                // A timing of so small a call is too noisy to rank values by.
                if best_effort >= MAX_EFFORT
                    || ((is_fallback || prober.is_timed()) && best_effort > 0.0)
                {
                    break;
                }
                let mut changed = chosen.clone();
                changed[index] = value;
                let effort = worst_effort(prober, &changed, case);
                if effort > MIN_GAIN * best_effort {
                    (chosen, best_effort) = (changed, effort);
                }
            }
        }
    }
    Arguments::parse(&chosen.join(", "))
}

/// The effort of the hardest case of the arguments `values`, or of the `only_case`.
fn worst_effort(prober: &Prober, values: &[&str], only_case: Option<&str>) -> f64 {
    let Ok(arguments) = Arguments::parse(&values.join(", ")) else {
        // No size is left among these values.
        return 0.0;
    };
    let mut cases = arguments.cases();
    cases.retain(|case| only_case.is_none_or(|only| only.eq_ignore_ascii_case(case)));
    let prober = Prober {
        arguments,
        ..prober.clone()
    };
    cases
        .iter()
        .map(|case| effort(&prober, case))
        .fold(0.0, f64::max)
}

/// The effort of one call. It is 0 if the call fails, or never ends even at a small size.
fn effort(prober: &Prober, case: &str) -> f64 {
    let size_count = prober.arguments.size_names().len();
    let probe = |n| prober.probe(case, &Ray::Together.sizes(n, size_count), 1, MAX_EFFORT);
    match probe(PILOT_SIZE) {
        Ok(small)
            if prober.items(&vec![LARGE_SIZE; size_count]) == 0
                && prober.effort(&small) < MAX_CHEAP_EFFORT =>
        {
            probe(LARGE_SIZE).map_or(MAX_CHEAP_EFFORT, |large| {
                prober.effort(&large).min(MAX_CHEAP_EFFORT)
            })
        }
        Ok(probe) => prober.effort(&probe).min(MAX_EFFORT),
        Err(error) if error.cause == Cause::Timeout && probe(SMALL_SIZE).is_ok() => MAX_EFFORT,
        Err(_) => 0.0,
    }
}
