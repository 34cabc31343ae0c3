//! Searches for a board whose race has a requested length, by moving one jump at a time.
//!
//! The search is a series of *descents*: hill climbs that minimise a board's visual clutter plus
//! its weighted error from the target length. Each board is solved exactly, but without capture and
//! three sixes, which are slow to solve. Under those rules, the target is then corrected by the
//! difference that they made on the last board, and the search continues. The budget is counted in
//! work and not in time, so that a seed always gives the same board.

mod sketch;

use std::ops::RangeInclusive;

use super::exact::curve::{FinishCurve, LengthUnit};
use super::policy::Policy;
use super::race_summary::{RaceSummary, turns_at_percentile};
use super::rules::{Finish, RaceRules, ThreeSixes};
use super::setup::RaceSetup;
use crate::support::error::{Error, Result};
use crate::support::random::Stream;
use sketch::{BoardSketch, JumpCounts};

/// The last squares for which a board can be designed.
pub(super) const GOALS: RangeInclusive<i64> = 9..=1_024;
/// The largest relative error in the mean length that satisfies a request.
const TOLERANCE: f64 = 0.01;
/// The relative error that the search aims for. It leaves room for the error of a simulation.
const TARGET_ERROR: f64 = 0.002;
/// The number of races in a simulation, which gives the mean to about 0.2%.
const SAMPLE_RACES: u64 = 60_000;
/// By default, a board has one snake and one ladder for this many squares.
const SQUARES_PER_JUMP: u32 = 12;
/// The budget of the first descent, in moves followed by a curve. It takes about a third of a
/// second.
const WORK: u64 = 220_000_000;
/// The cost of building a board's model, per move.
const WORK_TO_BUILD: u64 = 60;
/// The cost of summing a race, per player and per turn of its mean length. The sum runs for about
/// 40 times the mean.
const WORK_TO_SUM: f64 = 400.0;
/// The longest mean that is charged for, since the sum gives up on longer races.
const MAX_CHARGED_TURNS: f64 = 1e5;
/// The maximum number of changes that one descent tries.
const MAX_STEPS: u32 = 40_000;
/// The maximum number of times that the target is corrected for capture and three sixes.
const MAX_CORRECTIONS: u8 = 4;
/// No correction would bring a board with a larger error than this to the requested length.
const MAX_CORRECTABLE_ERROR: f64 = 0.1;
/// With capture, a model with more moves than this is quicker to simulate than to solve.
const MAX_MOVES_TO_SOLVE: usize = 2_000;
/// The clutter that an error of 100% is worth at the end of a descent.
const FINAL_ERROR_WEIGHT: f64 = 10_000.0;
/// The error of a board on which no race ends, which is worse than that of any other board.
const NEVER_ENDS_ERROR: f64 = 1e9;
/// The weight of exceeding the bound on the 95th percentile, relative to missing the mean.
const P95_WEIGHT: f64 = 0.5;

/// The budget of one descent, and how much its error matters at first.
#[derive(Clone, Copy)]
struct DescentPlan {
    max_work: u64,
    /// The clutter that an error of 100% is worth at the start of the descent.
    initial_weight: f64,
}

impl DescentPlan {
    /// The first attempt, which starts by making the board tidy.
    const FIRST: Self = Self {
        max_work: WORK,
        initial_weight: 30.0,
    };
    /// A request that has been missed once is hard, so its length matters more than its looks.
    const RETRY: Self = Self {
        max_work: 2 * WORK,
        initial_weight: FINAL_ERROR_WEIGHT / 10.0,
    };
    /// A short adjustment after the target has been corrected.
    const CORRECTION: Self = Self {
        max_work: WORK / 3,
        ..Self::RETRY
    };
}

/// The board that the user asked for.
pub(super) struct DesignRequest {
    pub goal: u32,
    /// The requested mean of the winner's turns.
    pub turns: f64,
    /// An upper bound on the 95th percentile of the winner's turns. It is a whole number.
    pub p95: Option<f64>,
    /// The number of snakes, or `None` to let the search choose.
    pub snakes: Option<u16>,
    /// The number of ladders, or `None` to let the search choose.
    pub ladders: Option<u16>,
    pub seed: u64,
    pub rules: RaceRules,
    pub players: usize,
}

/// The best board that the search found.
pub(super) struct DesignedBoard {
    pub setup: RaceSetup,
    /// The length of a race on the board, or `None` if no race ends.
    pub length: Option<LengthSummary>,
    pub meets_request: bool,
}

/// The length of a race, in the winner's turns.
#[derive(Clone, Copy)]
pub(super) struct LengthSummary {
    pub mean: f64,
    /// The 95th percentile. Where possible it is interpolated, so that the search sees each small
    /// step towards a bound.
    pub p95: f64,
    /// The probability that no piece wins.
    pub unfinished: f64,
    pub is_exact: bool,
}

/// The length that a descent aims for.
#[derive(Clone, Copy)]
struct TargetLength {
    mean: f64,
    /// An upper bound on the 95th percentile.
    max_p95: Option<f64>,
}

/// A board's length under the simplified rules, and the work spent on finding it.
struct LengthEstimate {
    length: Option<LengthSummary>,
    work: u64,
}

/// A board with its length, which is `None` if no race ends.
#[derive(Clone)]
struct CandidateBoard {
    sketch: BoardSketch,
    length: Option<LengthSummary>,
}

/// Finds the board that comes nearest to `request`.
pub(super) fn search(request: &DesignRequest) -> Result<DesignedBoard> {
    let mut stream = Stream::new(request.seed);
    let target = request.target();
    let mut best: Option<CandidateBoard> = None;
    // Each attempt after the first shifts the numbers of jumps by this many quarters.
    let shifts: &[u32] = if request.needs_no_correction() {
        &[0, 2, 3, 3, 3]
    } else {
        &[0, 2, 3]
    };
    for &shift in shifts {
        let counts = request.jump_counts(best.as_ref().and_then(|best| best.length), shift);
        let Some(sketch) =
            BoardSketch::new(request.goal, counts, request.trap_squares(), &mut stream)
        else {
            continue;
        };
        let plan = if shift == 0 {
            DescentPlan::FIRST
        } else {
            DescentPlan::RETRY
        };
        let found = corrected_descent(request, sketch, plan, &mut stream)?;
        if best
            .as_ref()
            .is_none_or(|best| target.error(found.length) < target.error(best.length))
        {
            best = Some(found);
        }
        if best.as_ref().is_some_and(|best| target.is_met(best.length)) {
            break;
        }
    }
    let Some(CandidateBoard { sketch, length }) = best else {
        return Err(Error::new(format!(
            "a board of {} squares has no room for so many snakes and ladders",
            request.goal
        )));
    };
    Ok(DesignedBoard {
        setup: RaceSetup::new(sketch.board(), request.rules.clone(), Policy::Optimal)?,
        length,
        meets_request: target.is_met(length),
    })
}

/// Runs a descent, and then corrects it for the rules that a descent ignores. The length of the
/// result is under the full rules.
fn corrected_descent(
    request: &DesignRequest,
    sketch: BoardSketch,
    plan: DescentPlan,
    stream: &mut Stream,
) -> Result<CandidateBoard> {
    let wanted = request.target();
    let mut target = wanted;
    let mut found = descend(request, target, sketch, plan, stream)?;
    if request.needs_no_correction() {
        return Ok(found);
    }
    let mut tried = Vec::new();
    for _ in 0..MAX_CORRECTIONS {
        let length = request.full_length(&found)?;
        tried.push(CandidateBoard {
            length,
            ..found.clone()
        });
        let Some((full, simplified)) = length.zip(found.length) else {
            break;
        };
        if wanted.error(length) <= TARGET_ERROR
            || target.error(found.length).min(wanted.error(length)) > MAX_CORRECTABLE_ERROR
        {
            break;
        }
        target = TargetLength {
            mean: request.turns * simplified.mean / full.mean,
            max_p95: request.p95.map(|bound| bound * simplified.p95 / full.p95),
        };
        found = descend(
            request,
            target,
            found.sketch,
            DescentPlan::CORRECTION,
            stream,
        )?;
    }
    let nearest = tried
        .into_iter()
        .min_by(|a, b| wanted.error(a.length).total_cmp(&wanted.error(b.length)));
    Ok(nearest.expect("one was tried"))
}

/// Tries random changes, and keeps each one that does not raise the clutter plus the weighted
/// error. The weight rises as the budget is spent.
fn descend(
    request: &DesignRequest,
    target: TargetLength,
    sketch: BoardSketch,
    plan: DescentPlan,
    stream: &mut Stream,
) -> Result<CandidateBoard> {
    let LengthEstimate { length, mut work } = request.simplified_length(&sketch)?;
    let mut best_clutter = sketch.clutter();
    let mut best = CandidateBoard { sketch, length };
    for step in 0..MAX_STEPS {
        let progress =
            (work as f64 / plan.max_work as f64).max(f64::from(step) / f64::from(MAX_STEPS));
        if progress >= 1.0 {
            break;
        }
        let weight =
            plan.initial_weight * libm::pow(FINAL_ERROR_WEIGHT / plan.initial_weight, progress);
        let best_cost = best_clutter + weight * target.error(best.length);
        let Some(sketch) = best.sketch.changed(stream) else {
            continue;
        };
        let clutter = sketch.clutter();
        work += sketch.clutter_cost();
        if clutter > best_cost {
            continue;
        }
        let LengthEstimate {
            length,
            work: spent,
        } = request.simplified_length(&sketch)?;
        work += spent;
        if clutter + weight * target.error(length) <= best_cost {
            best_clutter = clutter;
            best = CandidateBoard { sketch, length };
        }
    }
    Ok(best)
}

impl DesignRequest {
    fn target(&self) -> TargetLength {
        TargetLength {
            mean: self.turns,
            max_p95: self.p95,
        }
    }

    /// The number of squares just before the goal from which no roll is small enough to finish.
    fn trap_squares(&self) -> u32 {
        if self.rules.finish != Finish::Exact {
            return 0;
        }
        let smallest_move = self.rules.values().into_iter().find(|&pips| pips > 0);
        smallest_move.map_or(0, |pips| u32::from(pips) - 1)
    }

    /// The numbers of jumps for the next attempt. Those that the user left free move by `shift`
    /// quarters of the default, in the direction that brings the `best` length so far nearer.
    fn jump_counts(&self, best: Option<LengthSummary>, shift: u32) -> JumpCounts {
        let usual = (self.goal + SQUARES_PER_JUMP / 2) / SQUARES_PER_JUMP;
        let more = usual * (4 + shift) / 4;
        let fewer = (usual * (4 - shift) / 4).max(1);
        let is_too_short = best.is_some_and(|length| length.mean < (1.0 - TOLERANCE) * self.turns);
        let is_too_long = best.is_none_or(|length| length.mean > (1.0 + TOLERANCE) * self.turns);
        // If only the bound on the 95th percentile is missed, fewer snakes make lengths vary less.
        let snakes = if is_too_short { more } else { fewer };
        let ladders = if is_too_long {
            more
        } else if is_too_short {
            fewer
        } else {
            usual
        };
        JumpCounts {
            snakes: self.snakes.map_or(snakes, u32::from),
            ladders: self.ladders.map_or(ladders, u32::from),
        }
    }
    /// Whether the rules have neither capture nor three sixes, so that a descent solves them
    /// exactly.
    fn needs_no_correction(&self) -> bool {
        !self.rules.capture && self.rules.three_sixes == ThreeSixes::Off
    }

    /// A candidate's length under the full rules: exact if that is quick, and otherwise simulated.
    fn full_length(&self, candidate: &CandidateBoard) -> Result<Option<LengthSummary>> {
        let setup = RaceSetup::new(
            candidate.sketch.board(),
            self.rules.clone(),
            Policy::Optimal,
        )?;
        let is_quick = !self.rules.capture || setup.allowed.move_count() <= MAX_MOVES_TO_SOLVE;
        let exact = if is_quick {
            RaceSummary::exact(&setup, self.players)
        } else {
            None
        };
        let summary = exact.or_else(|| {
            RaceSummary::sampled(&setup, self.players, SAMPLE_RACES, candidate.length?.mean)
        });
        Ok(summary.as_ref().and_then(LengthSummary::from_summary))
    }

    /// A board's length without capture or three sixes.
    fn simplified_length(&self, sketch: &BoardSketch) -> Result<LengthEstimate> {
        let rules = RaceRules {
            capture: false,
            three_sixes: ThreeSixes::Off,
            ..self.rules.clone()
        };
        let setup = RaceSetup::new(sketch.board(), rules, Policy::Optimal)?;
        let moves = setup.allowed.move_count() as u64;
        let curve = FinishCurve::compute(&setup.allowed, LengthUnit::Turns);
        let length = curve.as_ref().and_then(|curve| {
            let length =
                LengthSummary::from_summary(&RaceSummary::from_curve(&setup, curve, self.players))?;
            let p95 = turns_at_percentile(curve, self.players, 95, 1.0 - length.unfinished)?;
            Some(LengthSummary { p95, ..length })
        });
        let charged_turns = length.map_or(0.0, |length| length.mean.min(MAX_CHARGED_TURNS));
        let summing = (WORK_TO_SUM * charged_turns) as u64 * self.players as u64;
        let work = WORK_TO_BUILD * moves + curve.map_or(WORK, |curve| curve.work) + summing;
        Ok(LengthEstimate { length, work })
    }
}

impl LengthSummary {
    fn from_summary(summary: &RaceSummary) -> Option<Self> {
        let [.., p95, _] = summary.percentiles?;
        let mean = summary.lengths.as_ref()?.mean_turns;
        let unfinished = summary.unfinished;
        Some(Self {
            mean,
            p95,
            unfinished,
            is_exact: summary.sample.is_none(),
        })
    }
}

impl TargetLength {
    /// How far `length` is from this target, as a share of the target. The probability of an
    /// unfinished race is added as a penalty.
    fn error(self, length: Option<LengthSummary>) -> f64 {
        let Some(length) = length else {
            return NEVER_ENDS_ERROR;
        };
        let mean_error = (libm::log(length.mean / self.mean).abs() - TARGET_ERROR).max(0.0);
        let beyond_bound = self
            .max_p95
            .map_or(0.0, |bound| (length.p95 / bound - 1.0).max(0.0));
        mean_error + P95_WEIGHT * beyond_bound + length.unfinished
    }

    fn is_met(self, length: Option<LengthSummary>) -> bool {
        length.is_some_and(|length| {
            (length.mean / self.mean - 1.0).abs() <= TOLERANCE
                && self.max_p95.is_none_or(|bound| length.p95 <= bound)
        })
    }
}
