//! `expert`: a Monte Carlo tree search that is guided by learnt patterns, and cut short by proofs.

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

pub use search::{Choice, Idea, Limits, Searcher};

use super::position::Move;
use super::state::Hex;
use crate::matches::{self, Agent, AgentKind};
use crate::model::spec::Param;
use patterns::Patterns;

/// New weights change its play, and so need a new revision.
pub(super) fn kind() -> AgentKind<Hex> {
    let about = "Our strongest: tree search with learnt patterns and virtual connections";
    let without = Param::variant_of::<Idea>("without");
    AgentKind::new("expert", about, |_, settings, stream| Expert {
        searcher: Searcher::new(Patterns::shipped(), settings.choice("without"), stream),
        playouts: settings.get("playouts"),
    })
    .setting(matches::agents::playouts())
    .setting(without.about("One idea to leave out, to measure what it is worth"))
}

struct Expert {
    searcher: Searcher<'static>,
    playouts: u32,
}

impl Agent<Hex> for Expert {
    fn choose(&mut self, game: &Hex) -> Move {
        swap::choose(
            &mut self.searcher,
            game,
            Limits {
                playouts: self.playouts,
                time: None,
            },
        )
    }

    fn choose_within(&mut self, game: &Hex, time: Duration) -> Move {
        swap::choose(
            &mut self.searcher,
            game,
            Limits {
                playouts: self.playouts,
                time: Some(time),
            },
        )
    }
}
