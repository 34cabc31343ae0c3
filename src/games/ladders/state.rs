//! The reference simulation: one race, played a roll at a time. The kernels must match it exactly.

use super::board::StateId;
use super::board::graph::LOST_TURN_WAIT;
use super::model::{PieceModel, Roll, StateStatus, Transition};
use super::rules::{MAX_PLAYERS, Throw};
use super::traps::{Fate, are_hopeless};
use crate::support::random::Stream;

/// The number of rolls after which a race is abandoned. With capture, a race can go on for ever
/// even though no piece is trapped.
pub(super) const MAX_ROLLS: u64 = 100_000_000;

/// The length of a race that somebody won.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct RaceLength {
    /// The rolls of all seats together.
    pub rolls: u64,
    /// The turns of all seats together, including lost turns.
    pub all_turns: u64,
}

/// A race in progress. Seats are numbered from 0.
#[derive(Clone)]
pub(super) struct RaceState {
    /// Each seat's state. Only the first `players` entries are used.
    pub states: [StateId; MAX_PLAYERS],
    /// The seat that rolls next.
    pub mover: usize,
    /// The rolls made and the turns begun so far.
    pub so_far: RaceLength,
    /// The number of rolls after which this race is abandoned.
    pub max_rolls: u64,
    players: usize,
    /// For each seat, whether it loses its next turn.
    pub sits_out: [bool; MAX_PLAYERS],
}

impl RaceState {
    /// Starts a race with every piece in the state `start`, and seat `first` to roll.
    pub fn new(start: StateId, players: usize, first: usize) -> Self {
        Self {
            states: [start; MAX_PLAYERS],
            mover: first,
            so_far: RaceLength {
                rolls: 0,
                all_turns: 1,
            },
            max_rolls: MAX_ROLLS,
            players,
            sits_out: [false; MAX_PLAYERS],
        }
    }

    /// The state of the piece that rolls next.
    pub fn state(&self) -> StateId {
        self.states[self.mover]
    }

    /// Whether no piece can ever win. `fate` is called with each seat and its state.
    pub fn is_hopeless(&self, fate: impl Fn(usize, StateId) -> Fate) -> bool {
        are_hopeless((0..self.players).map(|seat| fate(seat, self.states[seat])))
    }

    /// The seats that the mover would capture by moving to the state `to`.
    pub fn victims(&self, model: &PieceModel, to: StateId) -> Vec<usize> {
        let is_hit = |&seat: &usize| seat != self.mover && model.captures(to, self.states[seat]);
        (0..self.players).filter(is_hit).collect()
    }

    /// Makes the mover's move `taken`. Returns the length of the race if the move wins it.
    #[inline]
    pub fn advance(
        &mut self,
        model: &PieceModel,
        throw: Throw,
        taken: Transition,
    ) -> Option<RaceLength> {
        if model.has_capture {
            for seat in self.victims(model, taken.to) {
                self.states[seat] = model.home;
            }
        }
        self.states[self.mover] = taken.to;
        self.so_far.rolls += 1;
        if model.status(taken.to) == StateStatus::Won {
            return Some(self.so_far);
        }
        if model.ends_turn(throw, taken) {
            self.sits_out[self.mover] = taken.wait == LOST_TURN_WAIT;
            self.pass();
            while std::mem::take(&mut self.sits_out[self.mover]) {
                self.pass();
            }
        }
        None
    }

    /// Ends the current turn and gives the dice to the next seat.
    pub fn pass(&mut self) {
        self.mover = if self.mover + 1 == self.players {
            0
        } else {
            self.mover + 1
        };
        self.so_far.all_turns += 1;
    }

    /// Plays until a piece wins, or returns `None` once no piece can win or the roll limit is
    /// reached.
    ///
    /// `roll` gives the next throw for a seat, `choices` decides random forks, and `watch` sees
    /// each roll before it is applied.
    pub fn play_out(
        &mut self,
        model: &PieceModel,
        roll: impl FnMut(usize) -> Throw,
        choices: &mut Stream,
        watch: impl FnMut(&Self, Roll),
    ) -> Option<RaceLength> {
        let choose = |from, throw| pick(model.moves(from, throw), choices);
        self.play_out_with(model, roll, choose, watch)
    }

    /// Like [`Self::play_out`], but `choose` gives the move from a state on a throw.
    pub fn play_out_with(
        &mut self,
        model: &PieceModel,
        mut roll: impl FnMut(usize) -> Throw,
        mut choose: impl FnMut(StateId, Throw) -> Transition,
        mut watch: impl FnMut(&Self, Roll),
    ) -> Option<RaceLength> {
        while !self.is_hopeless(|_, state| model.fate(state)) && self.so_far.rolls < self.max_rolls
        {
            let from = self.state();
            let throw = roll(self.mover);
            let taken = choose(from, throw);
            watch(self, Roll { from, throw, taken });
            if let Some(ending) = self.advance(model, throw, taken) {
                return Some(ending);
            }
        }
        None
    }
}

/// Draws one of a roll's moves according to their probabilities.
pub(super) fn pick(moves: &[Transition], choices: &mut Stream) -> Transition {
    if let [only] = moves {
        return *only;
    }
    let mut remaining = choices.unit();
    for candidate in moves {
        remaining -= candidate.chance;
        if remaining < 0.0 {
            return *candidate;
        }
    }
    // Rounding can leave the probabilities summing to slightly less than 1.
    moves[moves.len() - 1]
}

/// Chooses the seat that starts. Each seat rolls a six-sided die, and seats that tie for highest
/// roll again. `watch` sees each round as pairs of a seat and its die.
pub(super) fn roll_for_start(
    players: usize,
    stream: &mut Stream,
    mut watch: impl FnMut(&[(usize, u8)]),
) -> usize {
    let mut seats: Vec<usize> = (0..players).collect();
    while seats.len() > 1 {
        let rolls: Vec<(usize, u8)> = seats
            .iter()
            .map(|&seat| (seat, 1 + stream.below(6) as u8))
            .collect();
        watch(&rolls);
        let highest = rolls.iter().map(|&(_, die)| die).max();
        seats = rolls
            .iter()
            .filter(|&&(_, die)| Some(die) == highest)
            .map(|&(seat, _)| seat)
            .collect();
    }
    seats[0]
}
