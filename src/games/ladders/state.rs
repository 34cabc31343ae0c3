//! One race, a roll at a time. This is the plain version that defines what the kernels do.

use super::board::State;
use super::model::{Model, Move, Roll, Status};
use super::rules::{MAX_PLAYERS, Throw};
use super::traps::{Fate, are_hopeless};
use crate::support::random::Stream;

/// Where pieces capture each other, a race can go on for ever without any being trapped.
pub(super) const MAX_ROLLS: u64 = 100_000_000;

/// The length of a race that somebody won.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Ending {
    /// Of all seats together.
    pub rolls: u64,
    /// Of all seats together, lost ones included.
    pub all_turns: u64,
}

/// A race under way. Seats count from 0.
pub(super) struct RaceState {
    pub states: [State; MAX_PLAYERS],
    pub mover: usize,
    pub so_far: Ending,
    /// After which it is given up.
    pub most_rolls: u64,
    players: usize,
    sits_out: [bool; MAX_PLAYERS],
}

impl RaceState {
    pub fn new(start: State, players: usize, first: usize) -> Self {
        Self {
            states: [start; MAX_PLAYERS],
            mover: first,
            so_far: Ending {
                rolls: 0,
                all_turns: 1,
            },
            most_rolls: MAX_ROLLS,
            players,
            sits_out: [false; MAX_PLAYERS],
        }
    }

    pub fn state(&self) -> State {
        self.states[self.mover]
    }

    /// Whether nobody can ever win.
    pub fn is_hopeless(&self, fate: impl Fn(usize, State) -> Fate) -> bool {
        are_hopeless((0..self.players).map(|seat| fate(seat, self.states[seat])))
    }

    /// The seats that the mover would capture by going `to` a state.
    pub fn victims(&self, model: &Model, to: State) -> Vec<usize> {
        let is_hit = |&seat: &usize| seat != self.mover && model.captures(to, self.states[seat]);
        (0..self.players).filter(is_hit).collect()
    }

    /// Makes the mover's move after a `throw`, and says how long the race was if that won it.
    #[inline]
    pub fn advance(&mut self, model: &Model, throw: Throw, taken: Move) -> Option<Ending> {
        if model.has_capture {
            self.victims(model, taken.to)
                .into_iter()
                .for_each(|seat| self.states[seat] = model.home);
        }
        self.states[self.mover] = taken.to;
        self.so_far.rolls += 1;
        if model.status(taken.to) == Status::Won {
            return Some(self.so_far);
        }
        if model.ends_turn(throw, taken) {
            self.sits_out[self.mover] = taken.wait == 2;
            self.pass();
            while std::mem::take(&mut self.sits_out[self.mover]) {
                self.pass();
            }
        }
        None
    }

    pub fn pass(&mut self) {
        self.mover = if self.mover + 1 == self.players {
            0
        } else {
            self.mover + 1
        };
        self.so_far.all_turns += 1;
    }

    /// Plays on until somebody wins or nobody can. `roll` gives each seat its throws,
    /// and `watch` sees each roll before it is made.
    pub fn play_out(
        &mut self,
        model: &Model,
        mut roll: impl FnMut(usize) -> Throw,
        choices: &mut Stream,
        mut watch: impl FnMut(&Self, Roll),
    ) -> Option<Ending> {
        while !self.is_hopeless(|_, state| model.fate(state)) && self.so_far.rolls < self.most_rolls
        {
            let (from, throw) = (self.state(), roll(self.mover));
            let taken = pick(model.moves(from, throw), choices);
            watch(self, Roll { from, throw, taken });
            if let Some(ending) = self.advance(model, throw, taken) {
                return Some(ending);
            }
        }
        None
    }
}

/// One of a roll's moves, each with its chance.
pub(super) fn pick(moves: &[Move], choices: &mut Stream) -> Move {
    if let [only] = moves {
        return *only;
    }
    let mut left = choices.unit();
    let found = moves.iter().find(|each| {
        left -= each.chance;
        left < 0.0
    });
    *found.unwrap_or(&moves[moves.len() - 1])
}

/// The seat that starts: each rolls an ordinary die, and those who tie for highest roll again.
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
