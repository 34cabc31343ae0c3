//! The Hex agent `mcts`: textbook Monte Carlo tree search, faster than the generic `mcts` for any
//! game.

mod mcts;

use std::time::Duration;

use super::chain::winning_cell;
use super::position::Move;
use super::state::Hex;
use crate::matches::{self, Agent, AgentKind};
use crate::support::measure::Deadline;
use crate::support::random::Stream;

/// Declares the agent.
pub fn kind() -> AgentKind<Hex> {
    let mcts = AgentKind::new(
        "mcts",
        "Monte Carlo tree search (UCT)",
        |_, settings, stream| HexMctsAgent {
            playouts: settings.get("playouts"),
            stream,
        },
    );
    mcts.setting(matches::agents::playouts())
}

/// The `mcts` agent for one game of Hex.
struct HexMctsAgent {
    playouts: u32,
    stream: Stream,
}

impl Agent<Hex> for HexMctsAgent {
    fn choose(&mut self, game: &Hex) -> Move {
        self.search(game, Deadline::default())
    }

    fn choose_within(&mut self, game: &Hex, time: Duration) -> Move {
        self.search(game, Deadline::after(time))
    }
}

impl HexMctsAgent {
    fn search(&mut self, game: &Hex, deadline: Deadline) -> Move {
        // Take an immediate win. With a large lead every move wins its playouts, so the search
        // alone would not hurry to finish.
        match winning_cell(game.position()) {
            Some(hexagon) => Move::Stone(hexagon),
            None => mcts::search(game.position(), self.playouts, deadline, &mut self.stream),
        }
    }
}
