//! English checkers: its rules and notation, three searches, and experiments on them.

mod agents;
mod board;
mod commands;
mod game;
mod matches;
mod movegen;
mod notation;
mod openings;
mod position;
mod replay;
mod search;
mod search_cost;
mod settings;
mod suite;
mod terminal;
#[cfg(test)]
mod testing;

pub use movegen::{Rules, perft};
pub use position::Position;
pub use search::{Algorithm, Search, Searcher};

use crate::arena::play_in_terminal;
use crate::experiment::{Experiment, Playable, Registry};

pub(super) fn register(registry: Registry) -> Registry {
    registry
        .with::<search_cost::SearchCost>()
        .with::<matches::Match>()
        .with_command("checkers", "Count checkers moves, or check a PDN file", commands::run)
        .with_playable(Playable {
            name: "checkers",
            kind: matches::Match::kind,
            default_seats: &["human", "tuned"],
            min_seats: 2,
            max_seats: 2,
            play: |sitting| {
                let rules = settings::chosen(&sitting.cell.values, "rules");
                play_in_terminal(game::Checkers::new(rules), sitting)
            },
        })
}
