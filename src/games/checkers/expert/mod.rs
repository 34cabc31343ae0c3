//! `expert`: a selective search over a small network that was learnt from its own games.

mod evaluation;
pub mod network;
mod ordering;
mod search;
mod table;
#[cfg(test)]
mod tests;

use std::time::Duration;

pub use evaluation::{POINTS_PER_LOGIT, Score, quiet_inputs};
pub use search::{Choice, Idea, Limits, Searcher};

use super::position::Move;
use super::state::Checkers;
use crate::matches::{Agent, AgentKind};
use crate::model::spec::Param;
use crate::support::random::Stream;
use network::Network;

const DEFAULT_NODES: i64 = 20_000;
/// More than it can search in the longest `move_time`.
const MAX_NODES: i64 = 100_000_000_000;

/// New weights change its play, and so need a new revision.
pub(super) fn kind() -> AgentKind<Checkers> {
    let about = "Our strongest: a selective search, with an evaluation learnt by self-play";
    let nodes = Param::int("nodes", DEFAULT_NODES, 1..=MAX_NODES);
    let without = Param::variant_of::<Idea>("without");
    AgentKind::new("expert", about, |_, settings, stream| {
        let searcher = Searcher::new(Network::shipped(), settings.choice("without"));
        Expert {
            searcher,
            nodes: settings.get("nodes"),
            stream,
        }
    })
    .setting(nodes.about("Positions to search for each move").budget())
    .setting(without.about("One idea to leave out, to measure what it is worth"))
}

struct Expert {
    searcher: Searcher<'static>,
    nodes: u64,
    stream: Stream,
}

impl Expert {
    fn search(&mut self, game: &Checkers, time: Option<Duration>) -> Move {
        let limits = Limits {
            nodes: self.nodes,
            time,
        };
        self.searcher.choose(game, limits, &mut self.stream).best
    }
}

impl Agent<Checkers> for Expert {
    fn choose(&mut self, game: &Checkers) -> Move {
        self.search(game, None)
    }

    fn choose_within(&mut self, game: &Checkers, time: Duration) -> Move {
        self.search(game, Some(time))
    }
}
