//! Times a program at several sizes, round after round, so that drift in the machine's speed affects
//! all sizes equally.

use super::extrapolate::extrapolate;
use super::search::SizeSearch;
use super::spacing::SizeSequence;
use super::sweep::SizeSweep;
use super::upper_size::find_upper_size;
use crate::support::error::Cause;

/// The share of the time left that the work of one run at the top size should take.
const TOP_SIZE_SHARE: f64 = 1.0 / 16.0;
const MAX_ROUNDS: usize = 10;
/// Sizes are dropped, down to [`MIN_SIZES`], if start-up would not leave time for this many rounds.
const MIN_ROUNDS: f64 = 4.0;
const MIN_SIZES: usize = 5;
const MAX_SIZES: usize = 12;
/// A step over which the work grows by more than this factor is cut in two.
const MAX_GROWTH_PER_STEP: f64 = 3.0;
/// Work below this share of the start-up time is hard to tell from noise.
const VISIBLE_WORK: f64 = 0.25;
/// A round is begun only with this much of its expected time left, because a partial round is lost.
const ROUND_MARGIN: f64 = 1.1;

pub fn time(search: &mut SizeSearch) -> SizeSweep {
    let target = TOP_SIZE_SHARE * search.seconds_left();
    find_upper_size(search, target);
    let mut sizes = choose_sizes(search, target);
    // The runs so far were taken in order of size, and the first of them with cold caches.
    let earlier_runs = std::mem::take(&mut search.timed);
    let earlier_controls = std::mem::take(&mut search.controls);
    let mut rounds = 0;
    while rounds < MAX_ROUNDS && ROUND_MARGIN * round_time(search, &sizes) < search.seconds_left() {
        let finished = time_one_round(search, &sizes, rounds == 0);
        let was_cut_short = rounds > 0 && search.seconds_left() == 0.0;
        if was_cut_short || finished.is_empty() {
            break;
        }
        sizes = finished;
        rounds += 1;
    }
    if rounds == 0 {
        sizes = earlier_runs.keys().copied().collect();
        rounds = 1;
        search.timed = earlier_runs;
        search.controls = earlier_controls;
    }
    SizeSweep {
        sizes: sizes.into_iter().collect(),
        trials: rounds,
        counters: Vec::new(),
    }
}

/// Times each size once, and returns the sizes that finished.
fn time_one_round(search: &mut SizeSearch, sizes: &[u64], is_first: bool) -> Vec<u64> {
    // In the first round a size may prove far slower than predicted, and must not use up the budget.
    let share = if is_first { 1.0 / 3.0 } else { 1.0 };
    let mut finished = Vec::new();
    for &n in sizes {
        match search.time(n, share * search.seconds_left()) {
            Ok(()) => finished.push(n),
            // Larger sizes would take longer still.
            Err(error) if error.cause == Cause::Timeout && !finished.is_empty() => break,
            Err(_) => {}
        }
    }
    finished
}

/// Evenly spaced sizes, with one to show the start-up, and more where the time rises steeply.
fn choose_sizes(search: &SizeSearch, target: f64) -> Vec<u64> {
    let sequence = SizeSequence::new(search, target);
    let start_up = search.start_up();
    let visible_work = VISIBLE_WORK * start_up;
    let mut sizes = sequence.sizes(MAX_SIZES);
    let top = sizes[sizes.len() - 1];
    for n in sizes.clone() {
        let next = sequence.after(n);
        let middle = n.midpoint(next);
        let is_steep = predicted_work(search, next)
            > MAX_GROWTH_PER_STEP * predicted_work(search, n).max(visible_work);
        let is_affordable =
            middle < top || (search.may_try(middle) && predicted_work(search, middle) < target);
        if is_steep && is_affordable {
            sizes.push(middle);
        }
    }
    sizes.sort();
    sizes.dedup();

    // Start-ups may take a third of the time left. The sizes just above the lowest tell the least.
    let affordable = (search.seconds_left() / 3.0 / MIN_ROUNDS / start_up) as usize;
    while sizes.len() > affordable.clamp(MIN_SIZES, MAX_SIZES)
        || (sizes.len() > MIN_SIZES + 1 && predicted_work(search, sizes[1]) < visible_work)
    {
        sizes.remove(1);
    }
    sizes
}

/// The seconds beyond start-up that size `n` is expected to take.
fn predicted_work(search: &SizeSearch, n: u64) -> f64 {
    let noise = search.start_up() / 100.0;
    extrapolate(
        search
            .timed
            .keys()
            .map(|&timed| (timed, search.work(timed).max(noise))),
        n,
    )
}

/// The seconds that the last round took at these sizes.
fn round_time(search: &SizeSearch, sizes: &[u64]) -> f64 {
    let last_runs = sizes.iter().filter_map(|n| search.timed.get(n)?.last());
    last_runs.map(|probe| probe.seconds).sum()
}
