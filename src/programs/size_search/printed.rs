//! Runs a program plainly, at more sizes for as long as that sharpens the verdict on a number that it prints.

use super::counting::is_sharp;
use super::extrapolate::extrapolate;
use super::request::Resource;
use super::search::SizeSearch;
use super::spacing::SizeSequence;
use super::sweep::SizeSweep;
use super::upper_size::find_upper_size;
use crate::model::spec::Metric;
use crate::support::error::Cause;

/// The share of the budget that the work of the top size should take at first. A count needs no
/// long runs, only sizes that are past any special cases.
const TOP_SIZE_SHARE: f64 = 1.0 / 600.0;
/// A size that is added for a sharper verdict may take this share of the budget.
const LARGER_SIZE_SHARE: f64 = 1.0 / 30.0;
/// One run may take this share of the time left.
const RUN_SHARE: f64 = 1.0 / 3.0;
const INITIAL_SIZES: usize = 12;
const MAX_SIZES: usize = 20;
/// The trials of each size, if the number differs from one run to the next.
const MAX_TRIALS: usize = 5;

pub fn measure(search: &mut SizeSearch, metric: &Metric) -> SizeSweep {
    let target = TOP_SIZE_SHARE * search.budget();
    find_upper_size(search, target);
    let sequence = SizeSequence::new(search, target);
    let mut sweep = SizeSweep {
        trials: 1,
        ..SizeSweep::default()
    };
    for n in sequence.sizes(INITIAL_SIZES) {
        if add_size(search, &mut sweep, n) == Err(Cause::Timeout) {
            break;
        }
    }
    if sweep.sizes.is_empty() {
        sweep.sizes.insert(search.request.first_size);
    }
    if varies_between_runs(search, &sweep, metric) {
        add_trials(search, &mut sweep);
    }
    while sweep.sizes.len() < MAX_SIZES
        && !is_sharp(&search.finding(&sweep, metric, Resource::Time))
    {
        let next = sequence.after(sweep.largest());
        let works = sweep.sizes.iter().map(|&n| (n, search.work(n)));
        let seconds = extrapolate(works, next) * sweep.trials as f64;
        if seconds > LARGER_SIZE_SHARE * search.budget()
            || !search.may_try(next)
            || add_size(search, &mut sweep, next).is_err()
        {
            break;
        }
    }
    sweep
}

/// Adds `n` to the sweep if all its trials succeed.
fn add_size(search: &mut SizeSearch, sweep: &mut SizeSweep, n: u64) -> Result<(), Cause> {
    run_trials(search, n, sweep.trials)?;
    sweep.sizes.insert(n);
    Ok(())
}

/// Runs those of the first `trials` of size `n` that it lacks.
fn run_trials(search: &mut SizeSearch, n: u64, trials: usize) -> Result<(), Cause> {
    while search.trial_count(n) < trials {
        let limit = RUN_SHARE * search.seconds_left();
        search.time(n, limit).map_err(|error| error.cause)?;
    }
    Ok(())
}

/// Whether a second run of the largest size prints another number.
fn varies_between_runs(search: &mut SizeSearch, sweep: &SizeSweep, metric: &Metric) -> bool {
    let n = sweep.largest();
    run_trials(search, n, 2).is_ok()
        && search.timed[&n][0].value(&metric.name) != search.timed[&n][1].value(&metric.name)
}

/// Adds rounds of trials, while half of the budget is left.
fn add_trials(search: &mut SizeSearch, sweep: &mut SizeSweep) {
    while sweep.trials < MAX_TRIALS && search.seconds_left() > search.budget() / 2.0 {
        let mut sizes = sweep.sizes.iter();
        if sizes.any(|&n| run_trials(search, n, sweep.trials + 1).is_err()) {
            return;
        }
        sweep.trials += 1;
    }
}
