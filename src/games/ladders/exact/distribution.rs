//! The probability that a lone piece is in each state, advanced one turn at a time.

use std::ops::Range;

use crate::games::ladders::board::StateId;
use crate::games::ladders::model::{PieceModel, StateStatus};

/// The work budget, in moves followed. It takes a few seconds.
pub const MAX_WORK: u64 = 3_000_000_000;
/// A share too small to change a sum in double precision.
pub const NEGLIGIBLE: f64 = 1e-17;
/// Probabilities below this are dropped, because arithmetic on subnormal numbers is slow.
const VANISHING: f64 = 1e-290;
/// The tail is taken to be geometric once the relative change in shape per turn is below this.
const CONVERGENCE_TOLERANCE: f64 = 1e-13;
/// The fixed cost of a sweep, in moves followed.
const WORK_PER_SWEEP: u64 = 50;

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

    pub fn scaled(self, factor: f64) -> Self {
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

/// The probability distribution of a lone piece over its states.
pub struct SoloDistribution<'a> {
    model: &'a PieceModel,
    unit: LengthUnit,
    /// The probabilities, indexed by the turns until the piece's next roll and then by state.
    due: [Vec<f64>; 3],
    live: Vec<StateId>,
    /// The states in which a piece has won or is trapped.
    ends: Vec<(usize, StateStatus)>,
    /// Every state with a probability above zero lies in this range. On a long board, that is a
    /// small part of the states.
    occupied: Range<usize>,
    /// The furthest that any move goes back, and forwards, in the numbering of states.
    max_step_back: usize,
    max_step_forward: usize,
    /// The work so far, in moves followed. A sweep also counts one for each live state.
    pub work: u64,
}

impl<'a> SoloDistribution<'a> {
    pub fn new(model: &'a PieceModel, unit: LengthUnit) -> Self {
        let mut due = [(); 3].map(|()| vec![0.0; model.states() as usize]);
        due[0][model.start as usize] = 1.0;
        let statuses = (0..model.states()).map(|state| (state as usize, model.status(state)));
        let ends = statuses
            .filter(|(_, status)| matches!(status, StateStatus::Won | StateStatus::Trapped));
        let mut max_step_back = 0;
        let mut max_step_forward = 0;
        for from in model.live_states() {
            for transition in model.all_moves(from) {
                max_step_back = max_step_back.max(from.saturating_sub(transition.to));
                max_step_forward = max_step_forward.max(transition.to.saturating_sub(from));
            }
        }
        Self {
            occupied: model.start as usize..model.start as usize + 1,
            max_step_back: max_step_back as usize,
            max_step_forward: max_step_forward as usize,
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
        piece.occupied = state as usize..state as usize + 1;
        piece
    }

    /// For each state, the probability that the piece is there and rolls in the next turn.
    pub fn due_now(&self) -> &[f64] {
        &self.due[0]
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
            let again = self.total(0);
            let scale = if is_first_chance {
                turn.won
            } else {
                turn.rolls
            };
            if again <= NEGLIGIBLE * scale || self.work >= MAX_WORK {
                break;
            }
        }
        self.due[0][self.occupied.clone()].fill(0.0);
        self.due.rotate_left(1);
        self.shrink_occupied();
        TurnProbabilities {
            live: self.total(0) + self.total(1),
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
        let first = self
            .live
            .partition_point(|&state| (state as usize) < self.occupied.start);
        let mut end = self.occupied.end;
        for &state in &self.live[first..] {
            if state as usize >= end {
                break;
            }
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
                end = end.max(state as usize + self.max_step_forward + 1);
                rolled += chance;
                self.work += moves.len() as u64;
            }
        }
        self.occupied.start = self.occupied.start.saturating_sub(self.max_step_back);
        self.occupied.end = end.min(self.due[0].len());
        self.work += self.live.len() as u64 + WORK_PER_SWEEP;
        rolled
    }

    /// Drops the states with no probability from both ends of `occupied`.
    fn shrink_occupied(&mut self) {
        let is_occupied = |&state: &usize| self.due.iter().any(|due| due[state] != 0.0);
        let start = self.occupied.clone().find(is_occupied);
        let last = self.occupied.clone().rfind(is_occupied);
        self.occupied = start.unwrap_or(0)..last.map_or(0, |last| last + 1);
    }

    /// The probability that the piece's next roll is in `wait` turns. Four interleaved sums are
    /// quicker than one, and equally reproducible.
    fn total(&self, wait: usize) -> f64 {
        let (fours, rest) = self.due[wait].as_chunks::<4>();
        let occupied = self.occupied.start / 4..self.occupied.end.div_ceil(4).min(fours.len());
        let sums = fours[occupied].iter().fold([0.0; 4], |sums, four| {
            std::array::from_fn(|i| sums[i] + four[i])
        });
        sums.iter().chain(rest).sum()
    }

    /// The fewest rolls that can win, from any state that the piece may be in.
    pub fn fewest_rolls_left(&self, rolls_to_win: &[u32]) -> u32 {
        let is_reached = |state: &usize| self.due[0][*state] + self.due[1][*state] > VANISHING;
        let reached = self.occupied.clone().filter(is_reached);
        reached.map(|state| rolls_to_win[state]).min().unwrap_or(0)
    }

    /// Whether the distribution is a scaled copy of `due`, the distribution after the `last` turn,
    /// and `turn` is scaled from `last` by the same factor.
    pub fn has_converged(
        &self,
        due: &[f64],
        last: TurnProbabilities,
        turn: TurnProbabilities,
    ) -> bool {
        if turn.won + turn.trapped == 0.0 {
            return false;
        }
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
