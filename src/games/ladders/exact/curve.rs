//! The distribution of the turn on which a lone piece finishes, found by advancing its state
//! probabilities one turn at a time.
//!
//! After a while the probabilities keep their proportions, and shrink by the same factor each turn.
//! From there on the distribution is a geometric tail, so even a very long game needs few steps.

pub use super::distribution::{LengthUnit, TurnProbabilities};
use super::distribution::{MAX_WORK, NEGLIGIBLE, SoloDistribution};
use super::means::SoloMeans;
use super::shortest::fewest_turns;
use crate::games::ladders::board::StateId;
use crate::games::ladders::model::{PieceModel, StateStatus};

/// The size of the largest model for which a curve is computed.
const MAX_STATES: StateId = 250_000;
/// The maximum number of turns that are followed before the tail.
const MAX_TURNS: usize = 1_000_000;
/// How often to test for a geometric tail. Each test copies the whole distribution.
const TURNS_BETWEEN_CHECKS: usize = 16;
/// Keeps rounding from moving a quantile by a turn when the cumulative probability equals it.
const QUANTILE_TOLERANCE: f64 = 1e-14;
/// Keeps an interpolated quantile inside its turn, so that rounding it up gives that turn.
const MAX_TURN_FRACTION: f64 = 0.999;

/// The distribution of a lone piece's game length: explicit turns, and then a geometric tail.
pub struct FinishCurve {
    /// The explicit turns, starting with the first. Each later turn is the previous one scaled by
    /// one minus its hazard.
    pub head: Vec<TurnProbabilities>,
    /// The work spent on computing the curve, in moves followed.
    pub work: u64,
}

impl FinishCurve {
    /// Computes the curve. Returns `None` if that would exceed the work budget.
    pub fn compute(model: &PieceModel, unit: LengthUnit) -> Option<Self> {
        if model.status(model.start) == StateStatus::Trapped {
            return Some(Self {
                head: vec![TurnProbabilities {
                    trapped: 1.0,
                    ..TurnProbabilities::default()
                }],
                work: 0,
            });
        }
        if model.states() > MAX_STATES {
            return None;
        }
        let rolls_to_win = model.rolls_to_win();
        if u64::from(rolls_to_win[model.start as usize]) * u64::from(model.states()) > MAX_WORK {
            return None;
        }
        let has_traps = model.has_traps();
        let fewest_turns = fewest_turns(model)?;
        let mut flow = SoloDistribution::new(model, unit);
        let mut head = Vec::<TurnProbabilities>::new();
        let mut won = 0.0;
        while flow.work < MAX_WORK && head.len() < MAX_TURNS {
            let is_check = head.len() % TURNS_BETWEEN_CHECKS == 1;
            let before = if is_check {
                Some((flow.due_now().to_vec(), head[head.len() - 1]))
            } else {
                None
            };
            let work_before = flow.work;
            let turn = flow.turn(head.len() as u64 + 1 == fewest_turns);
            // Without traps, the curve cannot end before some piece has won. If even getting that
            // far would exceed the budget, there is no point in using the budget up.
            if is_check && !has_traps && won == 0.0 {
                // A turn that the piece sits out has no rolls, and counts as one.
                let rolls_per_turn = (turn.rolls / turn.live).max(1.0);
                let work_per_roll = (flow.work - work_before) as f64 / rolls_per_turn;
                let work_left = f64::from(flow.fewest_rolls_left(&rolls_to_win)) * work_per_roll;
                if flow.work as f64 + work_left > MAX_WORK as f64 {
                    return None;
                }
            }
            head.push(turn);
            won += turn.won;
            let is_exhausted =
                turn.live == 0.0 || (turn.won > 0.0 && turn.live <= NEGLIGIBLE * won);
            if is_exhausted
                || before.is_some_and(|(due, last)| flow.has_converged(&due, last, turn))
            {
                return Some(Self {
                    head,
                    work: flow.work,
                });
            }
        }
        None
    }

    /// The last turn of the head.
    pub fn last(&self) -> TurnProbabilities {
        self.head[self.head.len() - 1]
    }

    /// An endless iterator over all turns, starting with the first.
    pub fn turns(&self) -> impl Iterator<Item = TurnProbabilities> {
        let survival = 1.0 - self.last().hazard();
        let tail =
            std::iter::successors(Some(self.last()), move |turn| Some(turn.scaled(survival)));
        self.head.iter().copied().chain(tail.skip(1))
    }

    /// The sum of the turns after the head.
    pub fn tail(&self) -> TurnProbabilities {
        let hazard = self.last().hazard();
        self.last().scaled((1.0 - hazard) / hazard)
    }

    /// The expected totals over the whole curve.
    pub fn means(&self) -> SoloMeans {
        let mut means = SoloMeans {
            turns: 1.0,
            ..SoloMeans::default()
        };
        for turn in self.head.iter().chain([&self.tail()]) {
            means.rolls += turn.rolls;
            means.turns += turn.live;
            means.won += turn.won;
            means.trapped += turn.trapped;
        }
        means
    }

    /// The first turn by which the piece has won with probability `chance`, or `None` if it never
    /// has.
    pub fn quantile(&self, chance: f64) -> Option<f64> {
        self.crossing(chance).map(f64::ceil)
    }

    /// Like [`Self::quantile`], but interpolated within the last turn.
    pub fn crossing(&self, chance: f64) -> Option<f64> {
        let mut wanted = chance - QUANTILE_TOLERANCE;
        for (count, turn) in (1..).zip(&self.head) {
            wanted -= turn.won;
            if wanted <= 0.0 {
                return Some(f64::from(count) + (wanted / turn.won).max(-MAX_TURN_FRACTION));
            }
        }
        let share = wanted / self.tail().won;
        let more = libm::log1p(-share) / libm::log1p(-self.last().hazard());
        (share < 1.0).then_some(self.head.len() as f64 + more)
    }
}

/// For each state, the expected number of rolls that a lone piece makes from it in one game, to
/// about three significant figures.
pub fn visits(model: &PieceModel) -> Vec<f64> {
    /// Later rolls of a longer game only repeat the same proportions.
    const MAX_ROLLS: usize = 2_000;
    /// The probability of a game still running below which the rest is ignored.
    const MIN_LIVE: f64 = 1e-4;
    let mut flow = SoloDistribution::new(model, LengthUnit::Rolls);
    let mut visits = vec![0.0; model.states() as usize];
    for _ in 0..MAX_ROLLS {
        for (total, chance) in visits.iter_mut().zip(flow.due_now()) {
            *total += chance;
        }
        if flow.turn(false).live < MIN_LIVE {
            break;
        }
    }
    visits
}
