//! The built-in players and their settings.

use super::chain::winning_cell;
use super::game::Hex;
use super::mcts;
use super::position::Move;
use crate::arena::{Agent, Game};
use crate::random::Stream;
use crate::spec::{AgentKind, Param, Values};

/// The tree gains an edge with each playout, and at this many takes some hundreds of megabytes.
const MAX_PLAYOUTS: i64 = 10_000_000;

pub fn kinds() -> [AgentKind; 2] {
    let playouts = Param::int("playouts", 1_000, 1..=MAX_PLAYOUTS).about("playouts for each move");
    [
        AgentKind::new("random", "any legal move, each as likely"),
        AgentKind::new("mcts", "Monte Carlo tree search (UCT)").setting(playouts),
    ]
}

pub fn build(name: &str, settings: &Values, stream: Stream) -> Box<dyn Agent<Hex>> {
    match name {
        "random" => Box::new(Random(stream)),
        "mcts" => Box::new(Mcts { playouts: settings.get("playouts"), stream }),
        _ => unreachable!("{name:?} is not among the kinds"),
    }
}

struct Random(Stream);

impl Agent<Hex> for Random {
    fn choose(&mut self, game: &Hex) -> Move {
        let legal = game.legal_moves();
        legal[self.0.below(legal.len())]
    }
}

struct Mcts {
    playouts: u32,
    stream: Stream,
}

impl Agent<Hex> for Mcts {
    fn choose(&mut self, game: &Hex) -> Move {
        // Far ahead, every move wins its playouts, and the search alone would dawdle.
        let winning = winning_cell(game.position()).map(Move::Stone);
        winning.unwrap_or_else(|| mcts::search(game.position(), self.playouts, &mut self.stream))
    }
}
