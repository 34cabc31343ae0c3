//! The exact joint analysis of a two-player race, which capture and the lead statistics need.
//!
//! It keeps a probability for each pair of states: the mover's and the waiting piece's.

use crate::games::ladders::board::StateId;
use crate::games::ladders::board::graph::LOST_TURN_WAIT;
use crate::games::ladders::leads::LeadStats;
use crate::games::ladders::model::{PieceModel, StateStatus};
use crate::games::ladders::traps::{Fate, are_hopeless};

/// The work budget, in pairs of states moved. It takes about a second.
const MAX_WORK: u64 = 600_000_000;
/// The work budget with capture. It is larger because no other method gives exact answers there.
const MAX_WORK_WITH_CAPTURE: u64 = 5_000_000_000;
/// The maximum number of pairs of states, which take about 100 MB.
const MAX_PAIRS: usize = 1_000_000;
/// The analysis stops when the unfinished races are less than this share of the finished ones.
const NEGLIGIBLE: f64 = 1e-13;
/// A pair of states with a lower probability than this is dropped.
const VANISHING: f64 = 1e-40;
/// The index in [`RaceTotals::chances`] for races that have had no leader.
const NOBODY: usize = 2;

/// The exact results of a two-player race.
pub struct TwoPlayerRace {
    /// The probability that the race is won after each number of turns by both seats, starting from
    /// 0. Seat 1 wins at the odd indices.
    pub wins: Vec<f64>,
    /// The mean rolls of both seats together, over the races that have a winner.
    pub mean_rolls: f64,
    pub leads: LeadStats,
}

/// Probability-weighted totals over the races that are in one pair of states.
#[derive(Clone, Copy, Default)]
struct RaceTotals {
    /// The probability of these races, indexed by their leader: seat 0, seat 1 or `NOBODY`.
    chances: [f64; 3],
    /// The sum of each race's lead changes times its probability, indexed by its leader.
    changes: [f64; 2],
    /// The sum of each race's rolls times its probability.
    rolls: f64,
}

/// A piece between its turns.
#[derive(Clone, Copy, PartialEq)]
struct WaitingPiece {
    state: StateId,
    sits_out: bool,
    place: u32,
    fate: Fate,
}

/// The joint probability distribution of the two pieces.
struct JointDistribution<'a> {
    model: &'a PieceModel,
    /// Every state that a piece can have between its turns.
    waiters: Vec<WaitingPiece>,
    /// For each state, its two indices in `waiters`: when ready to roll, and when losing a turn.
    waiter_indices: Vec<[usize; 2]>,
    /// The races in which the mover has still to roll, indexed by the mover's state and then the
    /// waiting piece.
    rolling: Vec<RaceTotals>,
    /// For each state of the mover, whether `rolling` has any races.
    is_due: Vec<bool>,
    /// The races between turns, indexed by the piece that has just moved and then the piece that
    /// moves next.
    passed: Vec<RaceTotals>,
    work_left: u64,
}

impl TwoPlayerRace {
    /// Analyses a race. `ranks` gives how far ahead each place is. Returns `None` if that would
    /// exceed the work budget.
    pub fn solve(model: &PieceModel, ranks: &[i64]) -> Option<Self> {
        let mut flow = JointDistribution::new(model)?;
        let mut wins = vec![0.0];
        let mut won = RaceTotals::default();
        let mut comebacks = 0.0;
        for seat in [0, 1].into_iter().cycle() {
            let winners = flow.turn()?;
            wins.push(winners.chance());
            won.add(&winners, 1.0);
            comebacks += winners.chances[1 - seat];
            if seat == 1 {
                flow.update_leaders(ranks);
                if flow.passed.iter().map(RaceTotals::chance).sum::<f64>()
                    <= NEGLIGIBLE * won.chance()
                {
                    break;
                }
            }
        }
        let mean_rolls = won.rolls / won.chance();
        let changes = (won.changes[0] + won.changes[1]) / won.chance();
        let comeback = comebacks / won.chance();
        Some(Self {
            wins,
            mean_rolls,
            leads: LeadStats { changes, comeback },
        })
    }
}

impl RaceTotals {
    fn chance(&self) -> f64 {
        self.chances.iter().sum()
    }

    #[inline]
    fn add(&mut self, other: &Self, share: f64) {
        self.chances = std::array::from_fn(|i| self.chances[i] + share * other.chances[i]);
        self.changes = std::array::from_fn(|i| self.changes[i] + share * other.changes[i]);
        self.rolls += share * other.rolls;
    }

    /// Makes `seat` the leader of all these races, counting a change where the other seat led.
    fn set_leader(&mut self, seat: usize) {
        let chance = self.chance();
        let changes = self.changes[0] + self.changes[1] + self.chances[1 - seat];
        self.chances = [0.0; 3];
        self.changes = [0.0; 2];
        self.chances[seat] = chance;
        self.changes[seat] = changes;
    }
}

impl<'a> JointDistribution<'a> {
    fn new(model: &'a PieceModel) -> Option<Self> {
        let mut waiters = Vec::new();
        let mut waiter_indices = vec![[usize::MAX; 2]; model.states() as usize];
        let mut add_waiter = |state: StateId, sits_out: bool| {
            let number = &mut waiter_indices[state as usize][usize::from(sits_out)];
            if *number == usize::MAX {
                *number = waiters.len();
                let place = model.place(state);
                let fate = model.fate(state);
                waiters.push(WaitingPiece {
                    state,
                    sits_out,
                    place,
                    fate,
                });
            }
        };
        add_waiter(model.start, false);
        add_waiter(model.home, false);
        for state in
            (0..model.states()).filter(|&state| model.status(state) != StateStatus::Unreachable)
        {
            for &throw in model.throws() {
                for taken in model
                    .moves(state, throw)
                    .iter()
                    .filter(|&&taken| model.ends_turn(throw, taken))
                {
                    add_waiter(taken.to, false);
                    if taken.wait == LOST_TURN_WAIT {
                        add_waiter(taken.to, true);
                        add_waiter(model.home, true);
                    }
                }
            }
        }
        let states = model.states() as usize;
        let count = waiters.len();
        if (states + count) * count > MAX_PAIRS {
            return None;
        }
        let [rolling, mut passed] =
            [states, count].map(|rows| vec![RaceTotals::default(); rows * count]);
        passed[0].chances[NOBODY] = 1.0;
        Some(Self {
            model,
            waiters,
            waiter_indices,
            rolling,
            is_due: vec![false; states],
            passed,
            work_left: if model.has_capture {
                MAX_WORK_WITH_CAPTURE
            } else {
                MAX_WORK
            },
        })
    }

    /// Plays one seat's turn, and returns the races that it wins. Returns `None` if the work budget
    /// runs out.
    fn turn(&mut self) -> Option<RaceTotals> {
        let count = self.waiters.len();
        let waiting =
            std::mem::replace(&mut self.passed, vec![RaceTotals::default(); count * count]);
        for (mover, waiter) in self.waiters.iter().enumerate() {
            let WaitingPiece {
                state, sits_out, ..
            } = *waiter;
            let row = if sits_out {
                &mut self.passed[self.waiter_indices[state as usize][0] * count..]
            } else {
                &mut self.rolling[state as usize * count..]
            };
            for (to, from) in row.iter_mut().zip(waiting[mover..].iter().step_by(count)) {
                *to = *from;
            }
            self.is_due[state as usize] |= !sits_out;
        }
        let mut won = RaceTotals::default();
        // An extra roll further up the board is played in the same sweep.
        while self.is_due.contains(&true) && self.work_left > 0 {
            for state in 0..self.model.states() {
                if std::mem::take(&mut self.is_due[state as usize]) {
                    self.roll(state, &mut won);
                }
            }
        }
        (self.work_left > 0).then_some(won)
    }

    /// Plays one roll in all races whose mover is in `state`, and adds those that it wins to `won`.
    fn roll(&mut self, state: StateId, won: &mut RaceTotals) {
        let model = self.model;
        let count = self.waiters.len();
        let row = self.rolling[state as usize * count..][..count]
            .iter_mut()
            .map(std::mem::take);
        let mut row: Vec<_> = row
            .enumerate()
            .filter(|(_, races)| races.chance() > VANISHING)
            .collect();
        for (_, races) in &mut row {
            races.rolls += races.chance();
        }
        self.work_left = self
            .work_left
            .saturating_sub((count + row.len() * model.all_moves(state).len()) as u64);
        if row.is_empty() {
            return;
        }
        let moves = model.throws().iter().flat_map(|&throw| {
            let moves = model.moves(state, throw).iter();
            moves.map(move |&taken| (throw, taken))
        });
        for (throw, taken) in moves {
            let to = taken.to as usize;
            let share = taken.weight() / model.ways();
            let status = model.status(taken.to);
            let ends_turn = model.ends_turn(throw, taken);
            if status == StateStatus::Won {
                for (_, races) in &row {
                    won.add(races, share);
                }
                continue;
            }
            self.is_due[to] |= !ends_turn;
            let ends = if ends_turn {
                let loses_turn = taken.wait == LOST_TURN_WAIT;
                &mut self.passed[self.waiter_indices[to][usize::from(loses_turn)] * count..]
            } else {
                &mut self.rolling[to * count..]
            };
            let fate = model.fate(taken.to);
            let captured_place = if model.captures(taken.to, taken.to) {
                Some(model.place(taken.to))
            } else {
                None
            };
            for (other, races) in &row {
                let WaitingPiece {
                    place, sits_out, ..
                } = self.waiters[*other];
                let other = if captured_place == Some(place) {
                    self.waiter_indices[model.home as usize][usize::from(sits_out)]
                } else {
                    *other
                };
                if fate == Fate::Open || !are_hopeless([fate, self.waiters[other].fate].into_iter())
                {
                    ends[other].add(races, share);
                }
            }
        }
    }

    /// Updates the leader of every race. Call this after a round, when seat 1 moves next.
    fn update_leaders(&mut self, ranks: &[i64]) {
        let ranks: Vec<_> = self
            .waiters
            .iter()
            .map(|waiter| ranks[waiter.place as usize])
            .collect();
        for (second, row) in ranks.iter().zip(self.passed.chunks_mut(ranks.len())) {
            for (first, races) in ranks.iter().zip(row).filter(|(first, _)| *first != second) {
                races.set_leader(usize::from(second > first));
            }
        }
    }
}
