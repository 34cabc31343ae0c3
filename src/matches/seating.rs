//! What a player is told as it takes its seat, and what it may answer.

use std::collections::BTreeMap;

use super::clock::MoveClock;
use crate::model::spec::Values;
use crate::support::error::Result;
use crate::support::random::Stream;

pub struct PlayerContext<'a> {
    pub world: &'a Values,
    pub trial: u64,
    /// From 0, in the order of turns.
    pub seat: usize,
    /// All of the agent's chance comes from it.
    pub stream: Stream,
    pub clock: Option<MoveClock>,
    pub is_two_sided: bool,
}

pub enum PlayerAction<M> {
    Move(M),
    /// Why the move chosen is not legal. It loses the game.
    Illegal(String),
    Resign,
    /// A person would rather stop.
    Quit,
}

/// What an agent reports of its own work, summed by name.
pub type AgentMetrics = BTreeMap<String, f64>;

/// One game's conversation with a user's program. Dropped before its end, it stops the program.
pub trait ExternalAgent<S, M> {
    /// An error is a broken program.
    fn choose(&mut self, state: &S) -> Result<PlayerAction<M>>;

    /// Sees a move that is about to be made.
    fn observe(&mut self, _before: &S, _played: M) {}

    /// Until the program has moved once, its time may go to loading.
    fn is_loaded(&self) -> bool;

    fn take_numbers(&mut self) -> AgentMetrics {
        AgentMetrics::new()
    }

    /// Frees the program for another game. The words are the game's own, as the protocol sends them.
    fn end(self: Box<Self>, outcome: &str, score: serde_json::Value);
}

impl<'a> PlayerContext<'a> {
    /// For a game with no clock, that nobody can resign.
    pub fn new(world: &'a Values, trial: u64, seat: usize, stream: Stream) -> Self {
        Self {
            world,
            trial,
            seat,
            stream,
            clock: None,
            is_two_sided: false,
        }
    }
}

impl<M> PlayerAction<M> {
    #[inline]
    pub fn chosen(self) -> Option<M> {
        if let Self::Move(chosen) = self {
            Some(chosen)
        } else {
            None
        }
    }
}
