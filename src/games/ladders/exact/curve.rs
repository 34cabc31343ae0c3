//! The distribution of the turn on which a lone piece finishes, found by advancing its state
//! probabilities one turn at a time.
//!
//! After a while the probabilities keep their proportions, and shrink by the same factor each turn.
//! From there on the distribution is a geometric tail, so even a very long game needs few steps.

use super::means::SoloMeans;
use super::shortest::fewest_turns;
use crate::games::ladders::board::StateId;
use crate::games::ladders::model::{PieceModel, StateStatus};

/// The work budget, in moves followed. It takes a few seconds.
const MAX_WORK: u64 = 3_000_000_000;
/// The size of the largest model for which a curve is computed.
const MAX_STATES: StateId = 250_000;
/// The maximum number of turns that are followed before the tail.
const MAX_TURNS: usize = 1_000_000;
/// A share too small to change a sum in double precision.
const NEGLIGIBLE: f64 = 1e-17;
/// Probabilities below this are dropped, because arithmetic on subnormal numbers is slow.
const VANISHING: f64 = 1e-290;
/// The tail is taken to be geometric once the relative change in shape per turn is below this.
const CONVERGENCE_TOLERANCE: f64 = 1e-13;
/// How often to test for a geometric tail. Each test copies the whole distribution.
const TURNS_BETWEEN_CHECKS: usize = 16;
/// The fixed cost of a sweep, in moves followed.
const WORK_PER_SWEEP: u64 = 50;
/// Keeps rounding from moving a quantile by a turn when the cumulative probability equals it.
const QUANTILE_TOLERANCE: f64 = 1e-14;
/// Keeps an interpolated quantile inside its turn, so that rounding it up gives that turn.
const MAX_TURN_FRACTION: f64 = 0.999;

/// The unit in which a curve measures game length.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LengthUnit {
    Turns,
    /// Each roll counts as a turn.
    Rolls,
}

/// The probabilities of what happens to the piece in one turn.
#[derive(Clone, Copy, Debug, Default)]
pub struct TurnProbabilities {
    /// The probability of winning in this turn.
    pub won: f64,
    /// The probability of becoming trapped in this turn.
    pub trapped: f64,
    /// The probability of having neither won nor become trapped by the end of this turn.
    pub live: f64,
    /// The expected number of rolls in this turn. Only a live piece rolls.
    pub rolls: f64,
}

impl TurnProbabilities {
    /// The share of live pieces that this turn ends.
    pub fn hazard(self) -> f64 {
        let ended = self.won + self.trapped;
        if self.live == 0.0 {
            1.0
        } else {
            ended / (ended + self.live)
        }
    }

    fn scaled(self, factor: f64) -> Self {
        let Self {
            won,
            trapped,
            live,
            rolls,
        } = self;
        Self {
            won: won * factor,
            trapped: trapped * factor,
            live: live * factor,
            rolls: rolls * factor,
        }
    }
}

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
                Some((flow.due[0].clone(), head[head.len() - 1]))
            } else {
                None
            };
            let work_before = flow.work;
            let turn = flow.turn(head.len() as u64 + 1 == fewest_turns);
            // Without traps, the curve cannot end before some piece has won. If even getting that
            // far would exceed the budget, there is no point in using the budget up.
            if is_check && !has_traps && won == 0.0 {
                let work_per_roll = (flow.work - work_before) as f64 * turn.live / turn.rolls;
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
        for (total, chance) in visits.iter_mut().zip(&flow.due[0]) {
            *total += chance;
        }
        if flow.turn(false).live < MIN_LIVE {
            break;
        }
    }
    visits
}

/// The probability distribution of a lone piece over its states.
pub struct SoloDistribution<'a> {
    model: &'a PieceModel,
    unit: LengthUnit,
    /// The probabilities, indexed by the turns until the piece's next roll and then by state.
    due: [Vec<f64>; 3],
    live: Vec<StateId>,
    /// The states in which a piece has won or is trapped.
    ends: Vec<(usize, StateStatus)>,
    /// The work done so far, in moves followed.
    pub work: u64,
}

impl<'a> SoloDistribution<'a> {
    fn new(model: &'a PieceModel, unit: LengthUnit) -> Self {
        let mut due = [(); 3].map(|()| vec![0.0; model.states() as usize]);
        due[0][model.start as usize] = 1.0;
        let statuses = (0..model.states()).map(|state| (state as usize, model.status(state)));
        let ends = statuses
            .filter(|(_, status)| matches!(status, StateStatus::Won | StateStatus::Trapped));
        Self {
            model,
            unit,
            due,
            live: model.live_states().collect(),
            ends: ends.collect(),
            work: 0,
        }
    }

    /// A piece in the middle of a race. It is in `state`, and loses its next turn if it `sits_out`.
    pub fn resumed(model: &'a PieceModel, state: StateId, sits_out: bool) -> Self {
        let mut piece = Self::new(model, LengthUnit::Turns);
        piece.due[0][model.start as usize] = 0.0;
        piece.due[usize::from(sits_out)][state as usize] = 1.0;
        piece
    }

    /// Advances the distribution by one turn.
    ///
    /// `is_first_chance` marks the first turn that can win. In that turn, runs of extra rolls are
    /// followed however unlikely they are, because the probability of the shortest game is
    /// reported.
    pub fn turn(&mut self, is_first_chance: bool) -> TurnProbabilities {
        let mut turn = TurnProbabilities::default();
        loop {
            turn.rolls += self.sweep();
            for &(state, status) in &self.ends {
                let arrived: f64 = self
                    .due
                    .iter_mut()
                    .map(|due| std::mem::take(&mut due[state]))
                    .sum();
                if status == StateStatus::Won {
                    turn.won += arrived;
                } else {
                    turn.trapped += arrived;
                }
            }
            let again = total(&self.due[0]);
            let scale = if is_first_chance {
                turn.won
            } else {
                turn.rolls
            };
            if again <= NEGLIGIBLE * scale || self.work >= MAX_WORK {
                break;
            }
        }
        self.due[0].fill(0.0);
        self.due.rotate_left(1);
        TurnProbabilities {
            live: total(&self.due[0]) + total(&self.due[1]),
            ..turn
        }
    }

    /// Plays one roll from every state in which a roll is due, and returns the expected number of
    /// rolls. An extra roll in a later state is played in the same sweep, and one in an earlier
    /// state in the next sweep.
    fn sweep(&mut self) -> f64 {
        let per_way = 1.0 / self.model.ways();
        let mut rolled = 0.0;
        let due = self.due.each_mut().map(Vec::as_mut_slice);
        for &state in &self.live {
            let chance = std::mem::take(&mut due[0][state as usize]);
            if chance > VANISHING {
                let moves = self.model.all_moves(state);
                for transition in moves {
                    let wait = if self.unit == LengthUnit::Turns {
                        transition.wait.into()
                    } else {
                        1
                    };
                    due[wait][transition.to as usize] += chance * per_way * transition.weight();
                }
                rolled += chance;
                self.work += moves.len() as u64;
            }
        }
        self.work += self.live.len() as u64 + WORK_PER_SWEEP;
        rolled
    }

    /// The fewest rolls that can win, from any state that the piece may be in.
    fn fewest_rolls_left(&self, rolls_to_win: &[u32]) -> u32 {
        let is_reached = |state: &usize| self.due[0][*state] + self.due[1][*state] > VANISHING;
        let reached = (0..rolls_to_win.len()).filter(is_reached);
        reached.map(|state| rolls_to_win[state]).min().unwrap_or(0)
    }

    /// Whether the distribution is a scaled copy of `due`, the distribution after the `last` turn,
    /// and `turn` is scaled from `last` by the same factor.
    fn has_converged(&self, due: &[f64], last: TurnProbabilities, turn: TurnProbabilities) -> bool {
        let shrink = turn.live / last.live;
        let drift: f64 = due
            .iter()
            .zip(&self.due[0])
            .map(|(old, new)| (old * shrink - new).abs())
            .sum();
        let expected = last.scaled(shrink);
        let outcome_drift =
            (expected.won - turn.won).abs() + (expected.trapped - turn.trapped).abs();
        drift < CONVERGENCE_TOLERANCE * turn.live
            && outcome_drift < CONVERGENCE_TOLERANCE * (turn.won + turn.trapped)
    }
}

/// Sums probabilities in four interleaved sums, which is quicker than one sum and equally
/// reproducible.
fn total(chances: &[f64]) -> f64 {
    let (fours, rest) = chances.as_chunks::<4>();
    let sums = fours.iter().fold([0.0; 4], |sums, four| {
        std::array::from_fn(|i| sums[i] + four[i])
    });
    sums.iter().chain(rest).sum()
}
