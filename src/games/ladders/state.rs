//! One race, a roll at a time. This is the plain version that defines what the kernels do.

use super::board::State;
use super::exact::shortest::Roll;
use super::model::{Model, Move, Status};
use super::rules::MAX_PLAYERS;
use crate::random::Stream;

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
    players: usize,
    sits_out: [bool; MAX_PLAYERS],
    so_far: Ending,
}

impl RaceState {
    pub fn new(start: State, players: usize, first: usize) -> Self {
        let so_far = Ending { rolls: 0, all_turns: 1 };
        Self {
            states: [start; MAX_PLAYERS],
            mover: first,
            players,
            sits_out: [false; MAX_PLAYERS],
            so_far,
        }
    }

    pub fn state(&self) -> State {
        self.states[self.mover]
    }

    /// Whether nobody can ever win.
    pub fn is_hopeless(&self, is_trapped: impl Fn(usize, State) -> bool) -> bool {
        (0..self.players).all(|seat| is_trapped(seat, self.states[seat]))
    }

    /// Makes the mover's move after a roll of `die`, and says how long the race was if that won it.
    #[inline]
    pub fn advance(&mut self, model: &Model, die: u8, taken: Move) -> Option<Ending> {
        self.states[self.mover] = taken.to;
        self.so_far.rolls += 1;
        let status = model.status(taken.to);
        if status == Status::Won {
            return Some(self.so_far);
        }
        // A piece trapped among extra rolls would keep the die for ever, so a 1 always ends its turn.
        if taken.wait > 0 || (status == Status::Trapped && die == 1) {
            self.sits_out[self.mover] = taken.wait == 2;
            self.pass();
            while std::mem::take(&mut self.sits_out[self.mover]) {
                self.pass();
            }
        }
        None
    }

    pub fn pass(&mut self) {
        self.mover = if self.mover + 1 == self.players { 0 } else { self.mover + 1 };
        self.so_far.all_turns += 1;
    }

    /// Plays on until somebody wins or every piece is trapped. `roll` gives each seat its dice,
    /// and `watch` sees each seat's rolls.
    pub fn play_out(
        mut self,
        model: &Model,
        mut roll: impl FnMut(usize) -> u8,
        choices: &mut Stream,
        mut watch: impl FnMut(usize, Roll),
    ) -> Option<Ending> {
        while !self.is_hopeless(|_, state| model.status(state) == Status::Trapped) {
            let (from, die) = (self.state(), roll(self.mover));
            let taken = pick(model.moves(from, die), choices);
            watch(self.mover, Roll { from, die, taken });
            if let Some(ending) = self.advance(model, die, taken) {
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

pub(super) fn roll_die(stream: &mut Stream, faces: u8) -> u8 {
    stream.below(faces.into()) as u8 + 1
}

/// The seat that starts: each rolls an ordinary die, and those who tie for highest roll again.
pub(super) fn roll_for_start(
    players: usize,
    stream: &mut Stream,
    mut watch: impl FnMut(&[(usize, u8)]),
) -> usize {
    let mut seats: Vec<usize> = (0..players).collect();
    while seats.len() > 1 {
        let rolls: Vec<(usize, u8)> =
            seats.iter().map(|&seat| (seat, roll_die(stream, 6))).collect();
        watch(&rolls);
        let highest = rolls.iter().map(|&(_, die)| die).max();
        seats =
            rolls.iter().filter(|&&(_, die)| Some(die) == highest).map(|&(seat, _)| seat).collect();
    }
    seats[0]
}
