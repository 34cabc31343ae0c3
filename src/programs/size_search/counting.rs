//! Counts a program under Valgrind, at more sizes for as long as that sharpens the verdicts.

use itertools::Itertools;

use super::extrapolate::extrapolate;
use super::request::Resource;
use super::search::SizeSearch;
use super::spacing::SizeSequence;
use super::sweep::SizeSweep;
use super::upper_size::{find_upper_size, load_at};
use crate::model::spec::Metric;
use crate::pipeline::run::Probe;
use crate::programs::count_coverage::{
    heap_misses_memory, instructions_miss_work, rss_exceeds_counts,
};
use crate::programs::counter::Counter;
use crate::programs::rss_metric;
use crate::stats::growth::{Finding, MIN_SIZES, MIN_SPAN, Verdict};
use crate::support::error::{Cause, Error, Result};

/// How many times slower Valgrind is assumed to make a program's work, until that has been measured.
const USUAL_SLOWDOWN: f64 = 30.0;
/// Valgrind makes any work at least this many times slower.
const MIN_SLOWDOWN: f64 = 2.0;
/// The share of the budget that counting the work of the top size should take.
const TOP_SIZE_SHARE: f64 = 1.0 / 16.0;
/// The number of sizes that are counted before any are added for a sharper verdict.
const INITIAL_SIZES: usize = 7;
const MAX_SIZES: usize = 20;
/// The sizes that are added below a function's lowest are this far apart. They stop at
/// [`MIN_SMALLER_SIZE`], below which many algorithms switch to a simpler method.
const SMALLER_SIZE_RATIO: u64 = 4;
const MIN_SMALLER_SIZE: u64 = 64;
/// The shares of the time left that one more size may take: a size above the top while the top is
/// cheap, a size above the top for a sharper verdict, and a size below the top.
const CHEAP_SIZE_SHARE: f64 = 0.3;
const LARGER_SIZE_SHARE: f64 = 0.6;
const SMALLER_SIZE_SHARE: f64 = 0.9;
/// No compiled program runs more instructions than this before it starts to work.
const INTERPRETER_START_UP: f64 = 2e7;
/// The C library's own use of the stack and the heap stays below this.
const START_UP_BYTES: f64 = 32e3;
/// Doubling n multiplies the work of n⁴, with its lower terms, by less than this.
const MAX_POLYNOMIAL_RISE: f64 = 24.0;
/// Work below this share of the instructions of start-up is too little to tell its growth by.
const MIN_STEEP_SHARE: f64 = 0.01;
/// Space is judged by the stack if its log-log slope is steeper than the heap's by this much.
const MIN_SLOPE_LEAD: f64 = 0.25;

/// Returns `None` if the instructions miss much of the program's work. An error says why the program
/// cannot be counted.
pub fn count(search: &mut SizeSearch) -> Result<Option<SizeSweep>> {
    let target = TOP_SIZE_SHARE * search.budget() / USUAL_SLOWDOWN;
    find_upper_size(search, target);
    if search.request.judges_whole_count() && mostly_waits(search, target) {
        return Err(Error::new(
            "the program spends its time waiting, which takes no instructions",
        ));
    }
    // A wait for a busy processor can pass for work, and end the search at a size that has none.
    search.uses_cpu_time = true;
    if load_at(search, search.largest_timed()) < target / 4.0 {
        find_upper_size(search, target);
    }
    let mut counting = CountingSearch {
        sequence: SizeSequence::new(search, target),
        search,
        sweep: SizeSweep {
            trials: 1,
            counters: vec![Counter::Instructions, Counter::Heap],
            ..SizeSweep::default()
        },
        timed_out_size: u64::MAX,
    };
    counting.count_lowest_size()?;
    // The counts are checked after each stage, to leave as much of the budget as possible for timing.
    let stages = [
        CountingSearch::count_initial_sizes,
        CountingSearch::count_cheap_larger_sizes,
        CountingSearch::count_smaller_sizes_in_function,
        CountingSearch::count_stack_if_deep,
        CountingSearch::sharpen_verdicts,
    ];
    for stage in stages {
        stage(&mut counting);
        if counting.misses_work() {
            return Ok(None);
        }
    }
    let CountingSearch { search, sweep, .. } = counting;
    let failed_under_valgrind = search
        .failed
        .iter()
        .find(|&(&n, _)| search.trial_count(n) > 0);
    match failed_under_valgrind {
        Some((_, error)) if sweep.sizes.len() < MIN_SIZES => Err(error.clone()),
        _ => Ok(Some(sweep)),
    }
}

/// The metric that sees the fastest-growing part of the program's memory.
pub fn space_metric(search: &SizeSearch, sweep: &SizeSweep) -> Metric {
    let slope = |counter: Counter| {
        let finding = search.finding(sweep, &counter.metric(), Resource::Space);
        finding.growth().exponent.unwrap_or(f64::MAX)
    };
    let readings = search.readings(sweep, Counter::Heap);
    if sweep.counters.contains(&Counter::Stack)
        && slope(Counter::Stack) > slope(Counter::Heap) + MIN_SLOPE_LEAD
        && !rss_exceeds_counts(&readings)
    {
        Counter::Stack.metric()
    } else if heap_misses_memory(&readings) {
        rss_metric()
    } else {
        Counter::Heap.metric()
    }
}

/// Whether the program's time grows because it waits, and not because it computes.
fn mostly_waits(search: &mut SizeSearch, target: f64) -> bool {
    if !waiting_exceeds(search, target, 0.5) {
        return false;
    }
    // Beside a slow start-up, a short wait may be chance, so look again at a larger size.
    find_upper_size(search, 3.0 * search.start_up());
    waiting_exceeds(search, target, 0.9)
}

/// Whether waiting makes up more than `share` of the work at the largest timed size.
fn waiting_exceeds(search: &SizeSearch, target: f64, share: f64) -> bool {
    let waiting = |probe: &Probe| probe.load.wall - probe.load.cpu;
    let largest = search.largest_timed();
    let work = search.work(largest);
    let at_start_up = search.min_over_trials(search.request.first_size, waiting);
    let in_control = search.controls.get(&largest).map_or(0.0, waiting);
    let added = search.min_over_trials(largest, waiting) - at_start_up.max(in_control);
    work >= target / 4.0 && added > share * work
}

/// A sweep of counted sizes that is being built.
struct CountingSearch<'a, 'r> {
    search: &'a mut SizeSearch<'r>,
    sequence: SizeSequence,
    sweep: SizeSweep,
    /// The smallest size whose count ran out of time.
    timed_out_size: u64,
}

impl CountingSearch<'_, '_> {
    /// Counts the lowest size, which shows how long Valgrind takes to start the program.
    fn count_lowest_size(&mut self) -> Result<()> {
        let limit = self.search.seconds_left() / (MIN_SIZES + 1) as f64 / self.turns_per_size();
        let mut sizes = self.sequence.sizes(INITIAL_SIZES).into_iter();
        let lowest = sizes.find(|&n| self.ensure_timed(n, limit));
        let lowest = lowest.unwrap_or(self.search.request.first_size);
        self.add(&[lowest], limit)
            .map_err(|error| match error.cause {
                Cause::Timeout => Error::new(
                    "Valgrind takes too long to start the program within the budget; raise --budget",
                ),
                _ => error,
            })
    }

    /// Counts the rest of the initial sizes. If start-up is expensive, the smallest are skipped.
    fn count_initial_sizes(&mut self) {
        let lowest = self.largest();
        let spare_seconds =
            0.8 * self.search.seconds_left() - 2.0 * TOP_SIZE_SHARE * self.search.budget();
        let affordable =
            ((spare_seconds / self.start_up() / self.turns_per_size()) as usize).max(MIN_SIZES);
        let mut sizes = self.sequence.sizes(INITIAL_SIZES);
        sizes.retain(|&n| n > lowest);
        sizes.drain(..sizes.len().saturating_sub(affordable));
        for group in sizes.chunks(self.sizes_at_once()) {
            if self.misses_work() {
                return;
            }
            self.try_sizes(group, 1.0);
        }
    }

    /// Counts larger sizes while they are cheap, since [`USUAL_SLOWDOWN`] may have been far too high.
    fn count_cheap_larger_sizes(&mut self) {
        loop {
            let cheap_seconds = self.start_up() + TOP_SIZE_SHARE * self.search.budget();
            let mut sizes = self.larger_sizes();
            sizes.retain(|&n| self.predicted_seconds(n) < cheap_seconds);
            let has_added = sizes
                .into_iter()
                .any(|n| self.try_sizes(&[n], CHEAP_SIZE_SHARE));
            if !has_added || self.misses_work() {
                return;
            }
        }
    }

    /// The sizes that could follow the largest, in order of preference. Equal steps were chosen by
    /// timings, which a busy machine can bend, so they give way to doubling unless the counts agree.
    fn larger_sizes(&self) -> Vec<u64> {
        let top = self.largest();
        let next = self.sequence.after(top);
        if self.sequence.has_equal_steps() && !self.grows_steeply() {
            vec![top.saturating_mul(2), next]
        } else {
            vec![next]
        }
    }

    /// Whether the instructions at the largest sizes rise faster than a usual polynomial's would.
    fn grows_steeply(&self) -> bool {
        let top = self.largest();
        let work = self.instructions_beyond_start_up(top);
        self.sweep.sizes.len() < MIN_SIZES
            || (work > MIN_STEEP_SHARE * self.min_instructions()
                && self.predicted_instructions(top.saturating_mul(2)) > MAX_POLYNOMIAL_RISE * work)
    }

    /// Counts smaller sizes too if only a function is judged. No start-up hides its work there, and
    /// a logarithm needs a wide range to show.
    fn count_smaller_sizes_in_function(&mut self) {
        if self.search.request.function.is_none() {
            return;
        }
        let lowest = self.sweep.sizes.first().copied().unwrap_or_default();
        let mut n = lowest / SMALLER_SIZE_RATIO;
        while n >= MIN_SMALLER_SIZE && self.try_sizes(&[n], CHEAP_SIZE_SHARE) {
            n /= SMALLER_SIZE_RATIO;
        }
    }

    /// Counts the stack at every size, if it is deep at the largest.
    fn count_stack_if_deep(&mut self) {
        // An interpreter keeps its frames elsewhere.
        if self.min_instructions() > INTERPRETER_START_UP {
            return;
        }
        let largest = self.largest();
        let limit = self.search.seconds_left() / 4.0;
        if self
            .search
            .count(&[largest], &[Counter::Stack], limit)
            .is_err()
        {
            return;
        }
        let stack = self.search.count_at(largest, Counter::Stack);
        if stack.value < START_UP_BYTES || stack.is_incomplete {
            return;
        }
        let sizes: Vec<u64> = self.sweep.sizes.iter().copied().collect();
        if self.search.count(&sizes, &[Counter::Stack], limit).is_ok() {
            self.sweep.counters.push(Counter::Stack);
        }
    }

    /// Adds sizes until the findings on time and space are both sharp, or no more can be afforded.
    fn sharpen_verdicts(&mut self) {
        while self.sweep.sizes.len() < MAX_SIZES && !self.misses_work() {
            let time_metric = self.search.request.counted_time_metric();
            let time = self
                .search
                .finding(&self.sweep, &time_metric, Resource::Time);
            let space_metric = space_metric(self.search, &self.sweep);
            let space = self
                .search
                .finding(&self.sweep, &space_metric, Resource::Space);
            let start_up_may_hide_space =
                is_constant(&space) && self.min_count(Counter::Heap) > START_UP_BYTES;
            if is_sharp(&time) && is_sharp(&space) && !start_up_may_hide_space {
                return;
            }
            // More sizes between two that cost the same would cost the same too.
            let fills_gaps = [time, space]
                .iter()
                .any(|finding| !is_sharp(finding) && !is_constant(finding));
            if !self.add_most_informative_size(fills_gaps) {
                return;
            }
        }
    }

    /// Adds a larger size if one is affordable, or else a smaller one. Returns whether any was added.
    fn add_most_informative_size(&mut self, fills_gaps: bool) -> bool {
        let top = self.largest();
        let mut larger = self.larger_sizes();
        larger.push(top.midpoint(larger[0]));
        let mut smaller = Vec::new();
        let low_enough = top / MIN_SPAN as u64;
        if self.sweep.sizes.iter().all(|&n| n > low_enough) {
            smaller.push(low_enough);
        }
        if fills_gaps {
            smaller.extend(self.middles_of_gaps());
        }
        larger
            .into_iter()
            .any(|n| self.try_sizes(&[n], LARGER_SIZE_SHARE))
            || smaller
                .into_iter()
                .any(|n| self.try_sizes(&[n], SMALLER_SIZE_SHARE))
    }

    /// The middles of the gaps between counted sizes, the widest and highest first.
    fn middles_of_gaps(&self) -> Vec<u64> {
        let priority =
            |&(low, high): &(u64, u64)| (high as f64 / low as f64).ln() * (high as f64).sqrt();
        let mut gaps: Vec<(u64, u64)> = self.sweep.sizes.iter().copied().tuple_windows().collect();
        gaps.sort_by(|a, b| priority(b).total_cmp(&priority(a)));
        gaps.into_iter()
            .map(|(low, high)| low.midpoint(high))
            .collect()
    }

    /// Whether the CPU time disagrees with the instructions, even when it is measured again.
    fn misses_work(&mut self) -> bool {
        if !self.search.request.judges_whole_count() || !self.disagrees_with_cpu_time() {
            return false;
        }
        self.search
            .retime(self.largest(), self.search.seconds_left() / 4.0);
        self.disagrees_with_cpu_time()
    }

    fn disagrees_with_cpu_time(&self) -> bool {
        let readings = self.search.readings(&self.sweep, Counter::Instructions);
        // One size shows no growth, and a slow start-up is no reason to give up counting.
        (readings.len() > 1 || readings[0].is_incomplete) && instructions_miss_work(&readings)
    }

    /// Adds those of `sizes` that seem to fit in a `share` of the time left. Returns whether any was added.
    fn try_sizes(&mut self, sizes: &[u64], share: f64) -> bool {
        let count_before = self.sweep.sizes.len();
        let allowed = share * self.search.seconds_left() / self.turns_per_size();
        let mut sizes = sizes.to_vec();
        sizes.retain(|&n| self.is_worth_counting(n, allowed));
        let slowest = sizes
            .iter()
            .map(|&n| self.predicted_seconds(n))
            .fold(0.0, f64::max);
        let limit = (3.0 * slowest).max(self.search.seconds_left() / 3.0);
        if let Err(error) = self.add(&sizes, limit)
            && error.cause == Cause::Timeout
            && let Some(&unfinished) = sizes.iter().find(|n| !self.sweep.sizes.contains(n))
        {
            self.timed_out_size = unfinished;
        }
        self.sweep.sizes.len() > count_before
    }

    /// Whether `n` is a new size that seems countable in `allowed` seconds. It is timed to find out.
    fn is_worth_counting(&mut self, n: u64, allowed: f64) -> bool {
        if self.sweep.sizes.contains(&n) || n >= self.timed_out_size || !self.search.may_try(n) {
            return false;
        }
        // The timing improves the prediction, so that is made again after it.
        self.predicted_seconds(n) < allowed
            && self.ensure_timed(n, allowed / 4.0)
            && self.predicted_seconds(n) < allowed
    }

    /// Times `n` unless it has been timed. Returns whether it now has a timing.
    fn ensure_timed(&mut self, n: u64, limit: f64) -> bool {
        self.search.trial_count(n) > 0 || self.search.time(n, limit).is_ok()
    }

    /// Counts `sizes`, and adds those whose counts all succeed to the sweep.
    fn add(&mut self, sizes: &[u64], limit: f64) -> Result<()> {
        let counters = &self.sweep.counters;
        let outcome = self.search.count(sizes, counters, limit);
        for &n in sizes {
            if counters
                .iter()
                .all(|&counter| self.search.counted.contains_key(&(n, counter)))
            {
                self.sweep.sizes.insert(n);
            }
        }
        outcome
    }

    /// The seconds that the slowest count of size `n` is expected to take.
    fn predicted_seconds(&self, n: u64) -> f64 {
        let start_up = self.start_up();
        let top = self.largest();
        let work_at_top = self.measured_seconds(top) - start_up;
        let plain_work = if self.search.trial_count(n) > 0 {
            self.search.work(n)
        } else {
            0.0
        };
        if work_at_top < start_up / 2.0 {
            // The counts so far are mostly start-up, so only the plain run can predict, optimistically.
            return start_up + plain_work * USUAL_SLOWDOWN / 3.0;
        }
        // Instructions show how the work grows far better than seconds do.
        let growth =
            self.predicted_instructions(n) / self.instructions_beyond_start_up(top).max(1.0);
        start_up + (work_at_top * growth).max(plain_work * MIN_SLOWDOWN)
    }

    /// The instructions beyond start-up that the program is expected to run at size `n`.
    fn predicted_instructions(&self, n: u64) -> f64 {
        let sizes = self.sweep.sizes.iter();
        extrapolate(
            sizes.map(|&size| (size, self.instructions_beyond_start_up(size))),
            n,
        )
    }

    fn instructions_beyond_start_up(&self, n: u64) -> f64 {
        self.search.program_instructions(n) - self.min_instructions()
    }

    /// The fewest instructions that the whole program ran at any size.
    fn min_instructions(&self) -> f64 {
        self.min_over_sizes(|n| self.search.program_instructions(n))
    }

    /// The seconds that the slowest count of a counted size took.
    fn measured_seconds(&self, n: u64) -> f64 {
        let counters = self.sweep.counters.iter();
        counters
            .map(|&counter| self.search.counted[&(n, counter)].seconds)
            .fold(0.0, f64::max)
    }

    /// The seconds that Valgrind takes to start the program.
    fn start_up(&self) -> f64 {
        self.min_over_sizes(|n| self.measured_seconds(n))
    }

    fn min_count(&self, counter: Counter) -> f64 {
        self.min_over_sizes(|n| self.search.count_at(n, counter).value)
    }

    /// The least value of `quantity` among the counted sizes.
    fn min_over_sizes(&self, quantity: impl Fn(u64) -> f64) -> f64 {
        self.sweep
            .sizes
            .iter()
            .copied()
            .map(quantity)
            .fold(f64::MAX, f64::min)
    }

    /// The largest size that has been counted.
    fn largest(&self) -> u64 {
        *self
            .sweep
            .sizes
            .last()
            .expect("the lowest size has been counted")
    }

    /// How many of one size's counts must run one after another, for want of cores.
    fn turns_per_size(&self) -> f64 {
        self.sweep
            .counters
            .len()
            .div_ceil(rayon::current_num_threads()) as f64
    }

    fn sizes_at_once(&self) -> usize {
        (rayon::current_num_threads() / self.sweep.counters.len()).max(1)
    }
}

/// Whether a finding has just one plausible class, and a verdict if it has a claim.
pub fn is_sharp(finding: &Finding) -> bool {
    finding.growth().has_one_curve() && finding.verdict != Some(Verdict::Inconclusive)
}

fn is_constant(finding: &Finding) -> bool {
    finding.growth().best.as_deref() == Some("1")
}
