//! The generic agents, which need only the rules and so can play any game of two sides.

mod alphabeta;
mod mcts;
#[cfg(test)]
mod tests;

use super::agent::{Agent, AgentKind};
use super::game::Game;
use crate::model::spec::Param;
use crate::support::random::Stream;
use alphabeta::AlphaBeta;
use mcts::GenericMcts;

/// The search tree gains a node with each playout, and at this many takes up to 2 GB.
const MAX_PLAYOUTS: i64 = 10_000_000;
const MAX_DEPTH: i64 = 60;

/// The declarations of `random`, `mcts` and `alphabeta` for the game `G`.
pub fn kinds<G: Game>() -> [AgentKind<G>; 3] {
    let random = AgentKind::new("random", "Plays a random legal move", |_, _, stream| {
        RandomMover(stream)
    });
    let mcts = AgentKind::new(
        "mcts",
        "Monte Carlo tree search (UCT)",
        |_, settings, stream| GenericMcts {
            playouts: settings.get("playouts"),
            stream,
        },
    );
    let alphabeta = AgentKind::new(
        "alphabeta",
        "Searches to a fixed depth, with alpha-beta pruning",
        |_, settings, stream| AlphaBeta {
            depth: settings.get("depth"),
            stream,
        },
    );
    let depth = Param::int("depth", 4, 1..=MAX_DEPTH)
        .unit("ply")
        .about("Plies to look ahead")
        .budget();
    [random, mcts.setting(playouts()), alphabeta.setting(depth)].map(AgentKind::builtin)
}

/// The setting `playouts`, which games' own Monte Carlo agents share.
pub fn playouts() -> Param {
    Param::int("playouts", 1_000, 1..=MAX_PLAYOUTS)
        .about("Playouts (simulated games) for each move")
        .budget()
}

/// An agent that picks uniformly among the legal moves.
struct RandomMover(Stream);

impl<G: Game> Agent<G> for RandomMover {
    fn choose(&mut self, game: &G) -> G::Move {
        let legal = game.legal_moves();
        legal[self.0.below(legal.len())]
    }
}
