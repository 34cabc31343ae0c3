//! The textbook player of Hex: a faster `mcts` than the one for any game.

mod mcts;

use std::time::Duration;

use super::chain::winning_cell;
use super::position::Move;
use super::state::Hex;
use crate::matches::{self, Agent, AgentKind};
use crate::support::measure::Deadline;
use crate::support::random::Stream;

pub fn kind() -> AgentKind<Hex> {
    let mcts = AgentKind::new(
        "mcts",
        "Monte Carlo tree search (UCT)",
        |_, settings, stream| Mcts {
            playouts: settings.get("playouts"),
            stream,
        },
    );
    mcts.setting(matches::agents::playouts())
}

struct Mcts {
    playouts: u32,
    stream: Stream,
}

impl Agent<Hex> for Mcts {
    fn choose(&mut self, game: &Hex) -> Move {
        self.search(game, Deadline::default())
    }

    fn choose_within(&mut self, game: &Hex, time: Duration) -> Move {
        self.search(game, Deadline::after(time))
    }
}

impl Mcts {
    fn search(&mut self, game: &Hex, deadline: Deadline) -> Move {
        // Far ahead, every move wins its playouts, and the search alone would dawdle.
        let winning = winning_cell(game.position()).map(Move::Stone);
        winning.unwrap_or_else(|| {
            mcts::search(game.position(), self.playouts, deadline, &mut self.stream)
        })
    }
}
