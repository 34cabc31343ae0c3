//! Starts the agents of one game of `ludometer play`.

use super::clock::MoveClock;
use super::player::Player;
use super::player_interface::PlayerContext;
use super::state::GameState;
use crate::model::experiment::{PlaySetup, Seat};
use crate::support::error::Result;

/// The trial number that a game of `play` reports to its agents.
pub const TRIAL: u64 = 1;

impl PlaySetup {
    /// Starts the agent in `seat`, or returns `None` if the seat is a person's.
    pub fn player<S: GameState>(&self, seat: usize, start: &S) -> Result<Option<Player<S>>> {
        let Seat::Agent(agent) = &self.seats[seat] else {
            return Ok(None);
        };
        let context = PlayerContext {
            clock: MoveClock::of(agent, &self.cell.values),
            // Only a match has the parameter `opponent`.
            is_two_sided: self.cell.values.find("opponent").is_some(),
            ..PlayerContext::new(&self.cell.world, TRIAL, seat, self.agent_stream(seat))
        };
        Player::start(agent, start, context).map(Some)
    }
}
