//! The interface between a game and its players: what a player is told at the start, what it may
//! answer, and the trait that each protocol's client implements.

use std::collections::BTreeMap;

use super::clock::MoveClock;
use super::state::GameState;
use crate::model::spec::Values;
use crate::support::child::Lease;
use crate::support::error::Result;
use crate::support::random::Stream;

/// A message quotes at most this much of what a program printed.
pub(super) const MAX_QUOTED_CHARS: usize = 120;
/// A warning gives at most this much of the reason why a move is illegal, which may quote the move.
const MAX_REASON_CHARS: usize = 240;

/// The facts that a player is given at the start of a game.
pub struct PlayerContext<'a> {
    /// The values of the cell's parameters, apart from its treatments.
    pub world: &'a Values,
    pub trial: u64,
    /// The player's place in the turn order, from 0.
    pub seat: usize,
    /// The source of all of the player's randomness.
    pub stream: Stream,
    pub clock: Option<MoveClock>,
    /// Whether this is a [`Game`](super::Game) of two sides, in which a program may resign and is
    /// sent the moves so far.
    pub is_two_sided: bool,
}

impl<'a> PlayerContext<'a> {
    /// The context for a game that has no clock and is not two-sided, such as Snake.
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

/// A player's answer when it is asked for a move.
pub enum PlayerAction<M> {
    Move(M),
    /// The player chose an illegal move, and loses the game. The text says why it is illegal.
    Illegal(String),
    Resign,
}

impl<M> PlayerAction<M> {
    /// The move, if the player made a legal one.
    #[inline]
    pub fn chosen(self) -> Option<M> {
        match self {
            Self::Move(chosen) => Some(chosen),
            _ => None,
        }
    }
}

/// The numbers that an external agent reports about its own work, summed by name.
pub type AgentMetrics = BTreeMap<String, f64>;

/// A protocol's client, which talks to a user's program for one game. Dropping the client before
/// [`end`](Self::end) stops the program.
pub trait ExternalAgent<S, M> {
    /// Asks the program for a move. An error means that it crashed, timed out or broke the protocol.
    fn choose(&mut self, state: &S) -> Result<PlayerAction<M>>;

    /// Tells the client of a move that is about to be made.
    fn observe(&mut self, _before: &S, _played: M) {}

    /// Whether the program has moved before. The time of its first move may include loading.
    fn has_moved(&self) -> bool;

    /// Takes the metrics that the program has reported in this game.
    fn take_metrics(&mut self) -> AgentMetrics {
        AgentMetrics::new()
    }

    /// Ends the game, and frees the program for another. `outcome` and `score` are in the game's
    /// own terms, as the JSON protocol sends them.
    fn end(self: Box<Self>, outcome: &str, score: serde_json::Value);
}

/// Turns a program's `reply` into an action, and warns the user of the program's first illegal move.
pub fn interpret_reply<S: GameState>(
    game: &S,
    reply: &str,
    may_resign: bool,
    child: &Lease,
) -> PlayerAction<S::Move> {
    match game.parse_reply(reply) {
        Ok(chosen) => PlayerAction::Move(chosen),
        Err(_) if may_resign && reply.trim().eq_ignore_ascii_case("resign") => PlayerAction::Resign,
        Err(reason) => {
            let warning = format_args!(
                "forfeits a game by an illegal move, `{:.MAX_QUOTED_CHARS$}` in trial {}: {reason:.MAX_REASON_CHARS$}",
                reply.escape_debug().to_string(),
                child.trial
            );
            child.pool.warn_once("illegal move", warning);
            PlayerAction::Illegal(reason)
        }
    }
}
