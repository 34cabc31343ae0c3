//! Searching for a board whose race has a wanted length, by moving one jump at a time.
//!
//! Each board is solved exactly, but without capture and three sixes, which are slow to solve. The
//! search then aims off by what those added to the last board found, and goes on. Its budget is in
//! work, so that a seed always gives the same board.

mod sketch;

use std::ops::RangeInclusive;

use super::exact::curve::{Clock, Curve};
use super::outlook::{Outlook, turns_until};
use super::policy::Policy;
use super::rules::{Finish, Rules, ThreeSixes};
use super::setup::Setup;
use crate::support::error::{Error, Result};
use crate::support::random::Stream;
use sketch::Sketch;

pub(super) const GOALS: RangeInclusive<i64> = 9..=1_024;
const TOLERANCE: f64 = 0.01;
/// What the search aims for, which leaves room for the error of a simulation.
const AIM: f64 = 0.002;
/// They give a mean to about 0.2%.
const SAMPLE_RACES: u64 = 60_000;
const SQUARES_TO_A_JUMP: u32 = 12;
/// For the first descent, in moves followed by a curve: about a third of a second. Later ones get twice that.
const WORK: u64 = 220_000_000;
/// What it costs to make a board's model and sum its race, for each move.
const WORK_TO_BUILD: u64 = 60;
const MAX_STEPS: u32 = 40_000;
const MAX_CORRECTIONS: u8 = 4;
/// No correction would bring a board that misses by this much to the wanted length.
const HOPELESS: f64 = 0.1;
/// Two pieces with more moves than this are quicker to sample than to follow together.
const MAX_MOVES_TO_FOLLOW: usize = 2_000;
/// The clutter that missing by the whole wanted length is worth: at the start of a descent, and at its end.
const MISS_WEIGHTS: [f64; 2] = [30.0, 10_000.0];

pub(super) struct Wish {
    pub goal: u32,
    pub turns: f64,
    /// A whole number.
    pub p95: Option<f64>,
    pub snakes: Option<u16>,
    pub ladders: Option<u16>,
    pub seed: u64,
    pub rules: Rules,
    pub players: usize,
}

pub(super) struct Design {
    pub setup: Setup,
    /// `None` if no race ends.
    pub length: Option<Length>,
    pub grants_the_wish: bool,
}

/// In the winner's turns.
#[derive(Clone, Copy)]
pub(super) struct Length {
    pub mean: f64,
    /// Where it can, it has a fraction, so that the search sees each step towards a bound.
    pub p95: f64,
    pub unfinished: f64,
    pub is_exact: bool,
}

/// The mean and the bound that a descent aims for.
#[derive(Clone, Copy)]
struct Target(f64, Option<f64>);

#[derive(Clone)]
struct Candidate {
    sketch: Sketch,
    length: Option<Length>,
}

pub(super) fn search(wish: &Wish) -> Result<Design> {
    let (mut stream, target) = (Stream::new(wish.seed), Target(wish.turns, wish.p95));
    let usual = (wish.goal + SQUARES_TO_A_JUMP / 2) / SQUARES_TO_A_JUMP;
    // From these, no roll is small enough for an exact finish.
    let traps = if wish.rules.finish == Finish::Exact {
        wish.rules
            .values()
            .into_iter()
            .find_map(|pips| pips.checked_sub(1))
            .unwrap_or(0)
            .into()
    } else {
        0
    };
    let mut best: Option<Candidate> = None;
    // Where the usual numbers of jumps fall short, the free ones shift towards what is wanted.
    let shifts = if wish.is_solved_whole() {
        &[0, 2, 3, 3, 3][..]
    } else {
        &[0, 2, 3]
    };
    for &shift in shifts {
        let length = best.as_ref().and_then(|best| best.length);
        let is_too_short = length.is_some_and(|it| it.mean < (1.0 - TOLERANCE) * wish.turns);
        let is_too_long = length.is_none_or(|it| it.mean > (1.0 + TOLERANCE) * wish.turns);
        // If only the bound is missed, fewer snakes make races more alike.
        let count = |given: Option<u16>, is_wanted: bool| match given {
            Some(given) => given.into(),
            None if is_wanted => usual * (4 + shift) / 4,
            None => (usual * (4 - shift) / 4).max(1),
        };
        let ladders = match wish.ladders {
            None if !is_too_short && !is_too_long => usual,
            given => count(given, is_too_long),
        };
        let snakes = count(wish.snakes, is_too_short);
        let Some(sketch) = Sketch::new(wish.goal, [snakes, ladders], traps, &mut stream) else {
            continue;
        };
        // A wish that has been missed once is a hard one, and comes before looks.
        let effort = if shift == 0 {
            (WORK, MISS_WEIGHTS[0])
        } else {
            (2 * WORK, MISS_WEIGHTS[1] / 10.0)
        };
        let found = corrected_descent(wish, sketch, effort, &mut stream)?;
        if best
            .as_ref()
            .is_none_or(|best| target.miss(found.length) < target.miss(best.length))
        {
            best = Some(found);
        }
        if best.as_ref().is_some_and(|best| target.is_met(best.length)) {
            break;
        }
    }
    let crowded = || {
        Error::new(format!(
            "{} squares have no room for so many snakes and ladders",
            wish.goal
        ))
    };
    let Candidate { sketch, length } = best.ok_or_else(crowded)?;
    Ok(Design {
        setup: Setup::new(sketch.board(), wish.rules.clone(), Policy::Optimal)?,
        length,
        grants_the_wish: target.is_met(length),
    })
}

/// The length that it gives is under all the rules.
fn corrected_descent(
    wish: &Wish,
    sketch: Sketch,
    (work, first_weight): (u64, f64),
    stream: &mut Stream,
) -> Result<Candidate> {
    let (wanted, mut tried) = (Target(wish.turns, wish.p95), Vec::new());
    let (mut target, mut found) = (
        wanted,
        descend(wish, wanted, sketch, work, first_weight, stream)?,
    );
    if wish.is_solved_whole() {
        return Ok(found);
    }
    for _ in 0..MAX_CORRECTIONS {
        let length = wish.true_length(&found)?;
        tried.push(Candidate {
            length,
            ..found.clone()
        });
        let Some((whole, rough)) = length.zip(found.length) else {
            break;
        };
        if wanted.miss(length) <= AIM
            || target.miss(found.length).min(wanted.miss(length)) > HOPELESS
        {
            break;
        }
        target = Target(
            wish.turns * rough.mean / whole.mean,
            wish.p95.map(|it| it * rough.p95 / whole.p95),
        );
        found = descend(
            wish,
            target,
            found.sketch,
            WORK / 3,
            MISS_WEIGHTS[1] / 10.0,
            stream,
        )?;
    }
    let nearest = tried
        .into_iter()
        .min_by(|a, b| wanted.miss(a.length).total_cmp(&wanted.miss(b.length)));
    Ok(nearest.expect("one was tried"))
}

/// Keeps each change that lowers the sum of the clutter and the miss, which weighs ever more.
fn descend(
    wish: &Wish,
    target: Target,
    sketch: Sketch,
    most_work: u64,
    first_weight: f64,
    stream: &mut Stream,
) -> Result<Candidate> {
    let (length, mut work) = wish.rough_length(&sketch)?;
    let (mut clutter, mut best) = (sketch.clutter(), Candidate { sketch, length });
    for step in 0..MAX_STEPS {
        let progress = (work as f64 / most_work as f64).max(f64::from(step) / f64::from(MAX_STEPS));
        if progress >= 1.0 {
            break;
        }
        let weight = first_weight * libm::pow(MISS_WEIGHTS[1] / first_weight, progress);
        let least = clutter + weight * target.miss(best.length);
        let Some(sketch) = best.sketch.changed(stream) else {
            continue;
        };
        let its_clutter = sketch.clutter();
        work += sketch.work_to_judge();
        if its_clutter > least {
            continue;
        }
        let (length, spent) = wish.rough_length(&sketch)?;
        work += spent;
        if its_clutter + weight * target.miss(length) <= least {
            (clutter, best) = (its_clutter, Candidate { sketch, length });
        }
    }
    Ok(best)
}

impl Wish {
    /// Whether the search sees all its rules, and so needs no correction.
    fn is_solved_whole(&self) -> bool {
        !self.rules.capture && self.rules.three_sixes == ThreeSixes::Off
    }

    fn true_length(&self, candidate: &Candidate) -> Result<Option<Length>> {
        let setup = Setup::new(
            candidate.sketch.board(),
            self.rules.clone(),
            Policy::Optimal,
        )?;
        let is_quick = !self.rules.capture || setup.allowed.move_count() <= MAX_MOVES_TO_FOLLOW;
        let exact = is_quick
            .then(|| Outlook::exact(&setup, self.players))
            .flatten();
        let outlook = exact.or_else(|| {
            Outlook::sampled(&setup, self.players, SAMPLE_RACES, candidate.length?.mean)
        });
        Ok(outlook.as_ref().and_then(Length::of))
    }

    /// Without capture or three sixes, and with the work that it took.
    fn rough_length(&self, sketch: &Sketch) -> Result<(Option<Length>, u64)> {
        let rules = Rules {
            capture: false,
            three_sixes: ThreeSixes::Off,
            ..self.rules.clone()
        };
        let setup = Setup::new(sketch.board(), rules, Policy::Optimal)?;
        let (moves, curve) = (
            setup.allowed.move_count() as u64,
            Curve::of(&setup.allowed, Clock::Turns),
        );
        let length = curve.as_ref().and_then(|curve| {
            let length = Length::of(&Outlook::of_curve(&setup, curve, self.players))?;
            let p95 = turns_until(curve, self.players, 95, 1.0 - length.unfinished)?;
            Some(Length { p95, ..length })
        });
        // The sum over a race goes on for some 40 times its mean.
        let summing =
            length.map_or(0.0, |length| 400.0 * length.mean.min(1e5)) as u64 * self.players as u64;
        Ok((
            length,
            WORK_TO_BUILD * moves + curve.map_or(WORK, |curve| curve.work) + summing,
        ))
    }
}

impl Length {
    fn of(outlook: &Outlook) -> Option<Self> {
        let [.., p95, _] = outlook.percentiles?;
        let (mean, unfinished) = (outlook.lengths.as_ref()?.mean_turns, outlook.unfinished);
        Some(Self {
            mean,
            p95,
            unfinished,
            is_exact: outlook.sample.is_none(),
        })
    }
}

impl Target {
    /// As a share of what is wanted. A race that never ends is a fault of its own.
    fn miss(self, length: Option<Length>) -> f64 {
        let Some(Length {
            mean,
            p95,
            unfinished,
            ..
        }) = length
        else {
            return 1e9;
        };
        let beyond_bound = self.1.map_or(0.0, |bound| (p95 / bound - 1.0).max(0.0));
        (libm::log(mean / self.0).abs() - AIM).max(0.0) + 0.5 * beyond_bound + unfinished
    }

    fn is_met(self, length: Option<Length>) -> bool {
        length.is_some_and(|it| {
            (it.mean / self.0 - 1.0).abs() <= TOLERANCE
                && self.1.is_none_or(|bound| it.p95 <= bound)
        })
    }
}
