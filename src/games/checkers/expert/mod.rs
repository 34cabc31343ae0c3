//! The checkers agent `expert`: a selective search with a small neural network trained by
//! self-play.

mod evaluation;
pub mod network;
mod ordering;
mod search;
mod table;
#[cfg(test)]
mod tests;

use std::time::Duration;

pub use evaluation::{ExpertScore, POINTS_PER_LOGIT, quiet_inputs};
pub use search::{NodeBudget, PvsFeature, PvsSearcher, ScoredMove};

use super::position::Move;
use super::state::Checkers;
use crate::matches::{Agent, AgentKind};
use crate::model::spec::Param;
use crate::support::random::Stream;
use network::Network;

/// The default number of positions to search for each move.
const DEFAULT_NODES: i64 = 20_000;
/// The limit on `nodes`. It is more than the expert can search in the longest `move_time`.
const MAX_NODES: i64 = 100_000_000_000;

/// Declares the agent. New weights change its play, and so require a new revision.
pub(super) fn kind() -> AgentKind<Checkers> {
    let about = "The strongest agent: a selective search, with an evaluation learnt by self-play";
    let nodes = Param::int("nodes", DEFAULT_NODES, 1..=MAX_NODES);
    let without = Param::variant_of::<PvsFeature>("without");
    AgentKind::new("expert", about, |_, settings, stream| {
        let searcher = PvsSearcher::new(Network::shipped(), settings.choice("without"));
        CheckersExpert {
            searcher,
            nodes: settings.get("nodes"),
            stream,
        }
    })
    .setting(nodes.about("Positions to search for each move").budget())
    .setting(without.about("A technique to turn off, to measure how much it helps"))
}

/// The `expert` agent for one game.
struct CheckersExpert {
    searcher: PvsSearcher<'static>,
    nodes: u64,
    stream: Stream,
}

impl CheckersExpert {
    fn search(&mut self, game: &Checkers, time: Option<Duration>) -> Move {
        let limits = NodeBudget {
            nodes: self.nodes,
            time,
        };
        self.searcher.choose(game, limits, &mut self.stream).best
    }
}

impl Agent<Checkers> for CheckersExpert {
    fn choose(&mut self, game: &Checkers) -> Move {
        self.search(game, None)
    }

    fn choose_within(&mut self, game: &Checkers, time: Duration) -> Move {
        self.search(game, Some(time))
    }
}
