//! Finds, by plain runs, a size at which a program's work takes a given time.

use super::search::SizeSearch;

/// The time allowed for a run's work. In a longer run, an exponential could fill the memory.
const MIN_RUN_SECONDS: f64 = 0.5;
const MAX_RUN_SECONDS: f64 = 3.0;
/// The share of the budget for getting through sizes that are all start-up.
const START_UP_SHARE: f64 = 0.1;
/// The share of the budget for one call of [`find_upper_size`].
const SEARCH_SHARE: f64 = 0.25;
/// Below this size, a program may be exponential, so sizes at most double from one run to the next.
const SMALL_SIZE: u64 = 64;
/// Above [`SMALL_SIZE`], a size is at most this many doublings from the one before.
const MAX_DOUBLINGS: f64 = 8.0;
/// An input is made outside Valgrind, so a second of that counts as this many seconds of work.
const GENERATOR_WEIGHT: f64 = 0.25;

/// Times larger and larger sizes until one takes `target` seconds beyond start-up, or no more can be
/// tried. The first size must have been timed.
pub fn find_upper_size(search: &mut SizeSearch, target: f64) {
    let reserve = (search.seconds_left() - SEARCH_SHARE * search.budget()).max(0.0);
    let mut too_large = None;
    while search.seconds_left() > reserve
        && let Some(n) = next_size(search, target, too_large)
    {
        let limit = time_limit(search, n, target);
        if search.time(n, limit).is_err() {
            too_large = Some(n);
        } else if (target..3.0 * target).contains(&search.work(n)) {
            // A run that only just reaches the target is repeated, so that one hiccup cannot end the search.
            let _ = search.time(n, limit);
        }
    }
}

/// The seconds of work at a timed size, or of making its input if that is the greater cost.
pub fn load_at(search: &SizeSearch, n: u64) -> f64 {
    let generating = search.min_over_trials(n, |probe| probe.seconds - probe.load.wall);
    search.work(n).max(generating * GENERATOR_WEIGHT)
}

/// The seconds allowed for a run: a few start-ups, and a few times the target.
fn time_limit(search: &SizeSearch, n: u64, target: f64) -> f64 {
    let max_seconds = if n > SMALL_SIZE {
        MAX_RUN_SECONDS.max(2.0 * target)
    } else {
        MAX_RUN_SECONDS
    };
    3.0 * quickest_probe(search) + (5.0 * target).clamp(MIN_RUN_SECONDS, max_seconds)
}

fn quickest_probe(search: &SizeSearch) -> f64 {
    search
        .timed
        .values()
        .flatten()
        .map(|probe| probe.seconds)
        .fold(f64::MAX, f64::min)
}

fn next_size(search: &SizeSearch, target: f64, too_large: Option<u64>) -> Option<u64> {
    let n = search.largest_timed();
    let load = load_at(search, n);
    if load >= target {
        return None;
    }
    let next = match too_large.or(search.failing_size()) {
        Some(bound) => {
            let is_near_enough = load >= target / 4.0 || bound - n <= (n / 8).max(1);
            if is_near_enough {
                return None;
            }
            let geometric_mean = (n as f64 * bound as f64).sqrt().round() as u64;
            geometric_mean.clamp(n + 1, bound - 1)
        }
        None => larger_size(search, n).min(*search.request.sizes.end()),
    };
    (next > n && search.may_try(next)).then_some(next)
}

/// The size to try after `n`, while no size is known to be too large.
fn larger_size(search: &SizeSearch, n: u64) -> u64 {
    if n < SMALL_SIZE {
        let shows_work = search.work(n) > search.start_up();
        return if shows_work {
            n + (n / 4).max(1)
        } else {
            2 * n
        };
    }
    // The steps are long enough to reach the last size within the share for start-ups.
    let doublings_left = (*search.request.sizes.end() as f64 / n as f64).log2();
    let doublings = doublings_left * quickest_probe(search) / (START_UP_SHARE * search.budget());
    n.saturating_mul(1 << doublings.ceil().clamp(1.0, MAX_DOUBLINGS) as u32)
}
