//! Counting a program under Valgrind, at more sizes for as long as that sharpens the verdicts.

use super::ladder::Ladder;
use super::question::Aspect;
use super::scout::{effort, scout};
use super::survey::{Survey, Sweep, extrapolate};
use crate::model::spec::Metric;
use crate::programs::count_coverage::{
    heap_misses_memory, instructions_miss_work, rss_exceeds_counts,
};
use crate::programs::counter::Counter;
use crate::programs::rss_metric;
use crate::stats::growth::{Finding, MIN_SIZES, MIN_SPAN, Verdict};
use crate::support::error::{Cause, Error, Result};

/// How many times slower Valgrind makes a program's work, until it has been seen.
const USUAL_SLOWDOWN: f64 = 30.0;
/// The share of the budget for the work of the ladder's top rung.
const FOR_THE_TOP: f64 = 1.0 / 16.0;
const RUNGS: usize = 7;
const MAX_SIZES: usize = 20;
/// No compiled program runs more instructions than this before it starts to work.
const INTERPRETER_START_UP: f64 = 2e7;
/// The C library's own use of the stack and the heap stays below this.
const START_UP_BYTES: f64 = 32e3;

struct Climb<'a, 'q> {
    survey: &'a mut Survey<'q>,
    ladder: Ladder,
    sweep: Sweep,
    /// The smallest size that ran out of time.
    too_slow: u64,
}

/// Gives `None` if the instructions miss much of the program's work. An error says why the program
/// cannot be counted.
pub fn count(survey: &mut Survey) -> Result<Option<Sweep>> {
    let target = FOR_THE_TOP * survey.budget() / USUAL_SLOWDOWN;
    scout(survey, target);
    if mostly_waits(survey, target) {
        return Err(Error::new(
            "the program spends its time waiting, which takes no instructions",
        ));
    }
    // A wait for a busy processor can pass for work, and end the scouting at a size that has none.
    survey.goes_by_cpu = true;
    if effort(survey, survey.largest()) < target / 4.0 {
        scout(survey, target);
    }
    let counters = vec![Counter::Instructions, Counter::Heap];
    let (ladder, sweep) = (
        Ladder::new(survey, target),
        Sweep {
            trials: 1,
            counters,
            ..Sweep::default()
        },
    );
    let mut climb = Climb {
        survey,
        ladder,
        sweep,
        too_slow: u64::MAX,
    };
    climb.start()?;
    // Each stage is checked, so that as much of the budget as possible is left for timing.
    let stages = [
        Climb::up_the_ladder,
        Climb::above_the_ladder,
        Climb::look_at_the_stack,
        Climb::sharpen,
    ];
    for stage in stages {
        stage(&mut climb);
        if climb.misses_work() {
            return Ok(None);
        }
    }
    let Climb { survey, sweep, .. } = climb;
    match survey.failed.iter().find(|(n, _)| survey.trials(**n) > 0) {
        Some((_, error)) if sweep.sizes.len() < MIN_SIZES => Err(error.clone()),
        _ => Ok(Some(sweep)),
    }
}

/// The metric that sees the part of the memory which grows fastest.
pub fn space_metric(survey: &Survey, sweep: &Sweep) -> Metric {
    let power = |counter: Counter| {
        survey
            .finding(sweep, &counter.metric(), Aspect::Space)
            .growth()
            .exponent
            .unwrap_or(f64::MAX)
    };
    let readings = survey.readings(sweep, Counter::Heap);
    if sweep.counters.contains(&Counter::Stack)
        && power(Counter::Stack) > power(Counter::Heap) + 0.25
        && !rss_exceeds_counts(&readings)
    {
        Counter::Stack.metric()
    } else if heap_misses_memory(&readings) {
        rss_metric()
    } else {
        Counter::Heap.metric()
    }
}

fn mostly_waits(survey: &mut Survey, target: f64) -> bool {
    let waits_for = |survey: &Survey, share: f64| {
        let wait = |n| survey.least(n, |timed| timed.sample.load.wall - timed.sample.load.cpu);
        let (first, last) = (survey.question.first, survey.largest());
        let work = survey.work(last);
        work >= target / 4.0 && wait(last) - wait(first) > share * work
    };
    // Beside a slow start, a short wait may be chance.
    waits_for(survey, 0.5) && {
        scout(survey, 3.0 * survey.start_up());
        waits_for(survey, 0.9)
    }
}

impl Climb<'_, '_> {
    /// Counts the lowest rung, which shows what Valgrind takes to start the program.
    fn start(&mut self) -> Result<()> {
        let limit = self.survey.left() / (MIN_SIZES + 1) as f64 / self.turns();
        let is_possible =
            |&n: &u64| self.survey.trials(n) > 0 || self.survey.time(n, limit).is_ok();
        let lowest = self.ladder.rungs(RUNGS).into_iter().find(is_possible);
        let lowest = lowest.unwrap_or(self.survey.question.first);
        self.add(&[lowest], limit)
            .map_err(|error| match error.cause {
                Cause::Timeout => Error::new(
                    "Valgrind takes too long to start it; a larger --budget would allow for that",
                ),
                _ => error,
            })
    }

    /// Where start-up is dear, the rungs just above the lowest are the ones to do without.
    fn up_the_ladder(&mut self) {
        let lowest = self.largest();
        let spare = 0.8 * self.survey.left() - 2.0 * FOR_THE_TOP * self.survey.budget();
        let affordable = ((spare / self.start_up() / self.turns()) as usize).max(MIN_SIZES);
        let mut rungs = self.ladder.rungs(RUNGS);
        rungs.retain(|&n| n > lowest);
        rungs.drain(..rungs.len().saturating_sub(affordable));
        for sizes in rungs.chunks(self.sizes_at_once()) {
            if self.misses_work() {
                return;
            }
            self.try_sizes(sizes, 1.0);
        }
    }

    /// Whether the CPU time disagrees with the instructions, even when it is measured again.
    fn misses_work(&mut self) -> bool {
        let disagrees = |survey: &Survey| {
            let readings = survey.readings(&self.sweep, Counter::Instructions);
            // One size shows no growth, and a slow start-up is no reason to give up counting.
            (readings.len() > 1 || readings[0].is_incomplete) && instructions_miss_work(&readings)
        };
        if !disagrees(self.survey) {
            return false;
        }
        self.survey.retime(self.largest(), self.survey.left() / 4.0);
        disagrees(self.survey)
    }

    /// The scout's guess of Valgrind's slowdown may have been far too high.
    fn above_the_ladder(&mut self) {
        while self.cost(self.ladder.above(self.largest()))
            < self.start_up() + FOR_THE_TOP * self.survey.budget()
            && self.try_sizes(&[self.ladder.above(self.largest())], 0.3)
            && !self.misses_work()
        {}
    }

    /// Counts the stack at every size, if at the largest it is deep. An interpreter keeps its
    /// frames elsewhere.
    fn look_at_the_stack(&mut self) {
        let (n, limit) = (self.largest(), self.survey.left() / 4.0);
        if self.least(Counter::Instructions) > INTERPRETER_START_UP
            || self.survey.count(&[n], &[Counter::Stack], limit).is_err()
            || self.survey.counted[&(n, Counter::Stack)].value < START_UP_BYTES
            || self.survey.counted[&(n, Counter::Stack)].is_incomplete
        {
            return;
        }
        let sizes = Vec::from_iter(self.sweep.sizes.iter().copied());
        if self.survey.count(&sizes, &[Counter::Stack], limit).is_ok() {
            self.sweep.counters.push(Counter::Stack);
        }
    }

    /// A larger size tells most, and failing that, one between those near the top.
    fn sharpen(&mut self) {
        while self.sweep.sizes.len() < MAX_SIZES && !self.misses_work() {
            let time =
                self.survey
                    .finding(&self.sweep, &Counter::Instructions.metric(), Aspect::Time);
            let space_metric = space_metric(self.survey, &self.sweep);
            let space = self
                .survey
                .finding(&self.sweep, &space_metric, Aspect::Space);
            let is_level = |finding: &Finding| finding.growth().best.as_deref() == Some("1");
            let may_be_hidden = is_level(&space) && self.least(Counter::Heap) > START_UP_BYTES;
            if is_sharp(&time) && is_sharp(&space) && !may_be_hidden {
                return;
            }
            let (top, above) = (self.largest(), self.ladder.above(self.largest()));
            let mut sizes = vec![(above, 0.6), (top.midpoint(above), 0.6)];
            let low = top / MIN_SPAN as u64;
            sizes.extend(
                self.sweep
                    .sizes
                    .iter()
                    .all(|&n| n > low)
                    .then_some((low, 0.9)),
            );
            // More sizes between two that are level would be level too.
            if [time, space]
                .iter()
                .any(|it| !is_sharp(it) && !is_level(it))
            {
                sizes.extend(self.gaps().into_iter().map(|n| (n, 0.9)));
            }
            if !sizes
                .into_iter()
                .any(|(n, share)| self.try_sizes(&[n], share))
            {
                return;
            }
        }
    }

    /// The middles of the gaps between sizes, the widest and highest first.
    fn gaps(&self) -> Vec<u64> {
        let sizes = Vec::from_iter(self.sweep.sizes.iter().copied());
        let worth =
            |pair: &&[u64]| (pair[1] as f64 / pair[0] as f64).ln() * (pair[1] as f64).sqrt();
        let mut gaps: Vec<&[u64]> = sizes.windows(2).collect();
        gaps.sort_by(|a, b| worth(b).total_cmp(&worth(a)));
        gaps.iter().map(|pair| pair[0].midpoint(pair[1])).collect()
    }

    /// Adds those of `sizes` that seem to fit in a `share` of the time left. Says if any was added.
    fn try_sizes(&mut self, sizes: &[u64], share: f64) -> bool {
        let (known, allowed) = (
            self.sweep.sizes.len(),
            share * self.survey.left() / self.turns(),
        );
        let mut sizes = sizes.to_vec();
        sizes.retain(|&n| {
            !self.sweep.sizes.contains(&n)
                && n < self.too_slow
                && self.survey.may_try(n)
                && self.cost(n) < allowed
                && (self.survey.trials(n) > 0 || self.survey.time(n, allowed / 4.0).is_ok())
                && self.cost(n) < allowed
        });
        let dearest = sizes.iter().map(|&n| self.cost(n)).fold(0.0, f64::max);
        let limit = (3.0 * dearest).max(self.survey.left() / 3.0);
        if self
            .add(&sizes, limit)
            .is_err_and(|error| error.cause == Cause::Timeout)
        {
            self.too_slow = sizes
                .into_iter()
                .find(|n| !self.sweep.sizes.contains(n))
                .unwrap_or(self.too_slow);
        }
        self.sweep.sizes.len() > known
    }

    fn add(&mut self, sizes: &[u64], limit: f64) -> Result<()> {
        let (counters, survey) = (&self.sweep.counters, &mut *self.survey);
        let outcome = survey.count(sizes, counters, limit);
        let is_whole = |&&n: &&u64| {
            counters
                .iter()
                .all(|&it| survey.counted.contains_key(&(n, it)))
        };
        self.sweep.sizes.extend(sizes.iter().filter(is_whole));
        outcome
    }

    /// A guess of the seconds that the slowest count of a size takes.
    fn cost(&self, n: u64) -> f64 {
        let (start_up, top) = (self.start_up(), self.largest());
        let work = self.seen_cost(top) - start_up;
        let by_plain_run = |slowdown| {
            if self.survey.trials(n) > 0 {
                slowdown * self.survey.work(n)
            } else {
                0.0
            }
        };
        if work < start_up / 2.0 {
            return start_up + by_plain_run(USUAL_SLOWDOWN / 3.0);
        }
        // Instructions show how the work grows far better than seconds do.
        let base = self.least(Counter::Instructions);
        let extra = |&n: &u64| {
            (
                n,
                self.survey.counted[&(n, Counter::Instructions)].value - base,
            )
        };
        let growth = extrapolate(self.sweep.sizes.iter().map(extra), n) / extra(&top).1.max(1.0);
        start_up + (work * growth).max(by_plain_run(2.0))
    }

    fn seen_cost(&self, n: u64) -> f64 {
        self.sweep
            .counters
            .iter()
            .map(|&it| self.survey.counted[&(n, it)].cost)
            .fold(0.0, f64::max)
    }

    fn start_up(&self) -> f64 {
        self.sweep
            .sizes
            .iter()
            .map(|&n| self.seen_cost(n))
            .fold(f64::MAX, f64::min)
    }

    fn least(&self, counter: Counter) -> f64 {
        self.sweep
            .sizes
            .iter()
            .map(|&n| self.survey.counted[&(n, counter)].value)
            .fold(f64::MAX, f64::min)
    }

    fn largest(&self) -> u64 {
        *self
            .sweep
            .sizes
            .last()
            .expect("the lowest rung has been counted")
    }

    /// How many of one size's counts must wait for each other.
    fn turns(&self) -> f64 {
        self.sweep
            .counters
            .len()
            .div_ceil(rayon::current_num_threads()) as f64
    }

    fn sizes_at_once(&self) -> usize {
        (rayon::current_num_threads() / self.sweep.counters.len()).max(1)
    }
}

fn is_sharp(finding: &Finding) -> bool {
    finding.growth().has_one_curve() && finding.verdict != Some(Verdict::Inconclusive)
}
