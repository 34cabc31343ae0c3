//! The Hex agent `expert`: Monte Carlo tree search that is guided by learnt patterns and pruned by
//! virtual connections.

mod connections;
pub mod grid;
mod node;
pub mod patterns;
mod playout;
mod search;
mod swap;
#[cfg(test)]
mod tests;

use std::time::Duration;

pub use search::{BestStone, MctsFeature, MctsSearcher, MoveVisits, PlayoutBudget};

use super::position::Move;
use super::state::Hex;
use crate::matches::{self, Agent, AgentKind};
use crate::model::spec::Param;
use patterns::PatternModel;

/// Declares the agent. New weights change its play, and so require a new revision.
pub(super) fn kind() -> AgentKind<Hex> {
    let about = "The strongest agent: tree search with learnt patterns and virtual connections";
    let without = Param::variant_of::<MctsFeature>("without");
    AgentKind::new("expert", about, |_, settings, stream| HexExpert {
        searcher: MctsSearcher::new(PatternModel::shipped(), settings.choice("without"), stream),
        playouts: settings.get("playouts"),
    })
    .setting(matches::agents::playouts())
    .setting(without.about("A technique to turn off, to measure how much it helps"))
}

/// The `expert` agent for one game.
struct HexExpert {
    searcher: MctsSearcher<'static>,
    playouts: u32,
}

impl HexExpert {
    fn search(&mut self, game: &Hex, time: Option<Duration>) -> Move {
        let limits = PlayoutBudget {
            playouts: self.playouts,
            time,
        };
        swap::choose(&mut self.searcher, game, limits)
    }
}

impl Agent<Hex> for HexExpert {
    fn choose(&mut self, game: &Hex) -> Move {
        self.search(game, None)
    }

    fn choose_within(&mut self, game: &Hex, time: Duration) -> Move {
        self.search(game, Some(time))
    }
}
