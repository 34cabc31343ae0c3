//! Finds, by plain runs, a size at which a program's work takes a given time.

use super::search::SizeSearch;

/// The time allowed for a run's work. In a longer run, an exponential could fill the memory.
const MIN_RUN_SECONDS: f64 = 0.5;
const MAX_RUN_SECONDS: f64 = 3.0;
/// A busy machine seldom holds up a run for longer than this.
const MAX_STALL_SECONDS: f64 = 1.5;
/// Less work than this cannot be told from a wait for a processor.
const MIN_VISIBLE_SECONDS: f64 = 0.002;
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
    let mut has_retried = false;
    while search.seconds_left() > reserve {
        if let Some(n) = next_size(search, target, too_large) {
            if !time_and_confirm(search, n, target) {
                too_large = Some(n);
            }
        } else if let Some(n) = too_large
            && !has_retried
            && is_sudden_time_out(search, n, target)
        {
            has_retried = true;
            too_large = too_large.filter(|&n| !time_and_confirm(search, n, target));
        } else {
            return;
        }
    }
}

/// Times a size, and returns whether it finished.
///
/// A run that would end the search, or shorten its steps, may only have met a busy moment. So it
/// is repeated after a control run of the first size, and only its lead over that counts as work.
fn time_and_confirm(search: &mut SizeSearch, n: u64, target: f64) -> bool {
    let limit = time_limit(search, n, target);
    if search.time(n, limit).is_err() {
        return false;
    }
    let is_decisive = load_at(search, n) >= target || (n < SMALL_SIZE && shows_work(search, n));
    if is_decisive && search.work(n) < MAX_STALL_SECONDS.max(3.0 * target) {
        search.time_control(n, limit);
        // If the repeat fails, the first run stands.
        let _ = search.time(n, limit);
    }
    true
}

/// Whether size `n` ran out of time although the size just below it is quick. Either the program
/// hangs there, or the machine stalled.
fn is_sudden_time_out(search: &SizeSearch, n: u64, target: f64) -> bool {
    search.may_try(n) && load_at(search, search.largest_timed()) < target / 4.0
}

fn shows_work(search: &SizeSearch, n: u64) -> bool {
    search.work(n) > search.start_up().max(MIN_VISIBLE_SECONDS)
}

/// Whether something is known to keep the sizes from growing much beyond the largest that was
/// timed. If not, the search merely ran out of time.
pub fn has_found_limit(search: &SizeSearch, target: f64) -> bool {
    let largest = search.largest_timed();
    load_at(search, largest) >= target / 4.0
        || search.timed_out.is_some()
        || !search.may_try(largest.saturating_mul(2))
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
    search.min_over_runs(|probe| probe.seconds)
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
        return if shows_work(search, n) {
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
