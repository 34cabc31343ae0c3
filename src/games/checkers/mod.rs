//! English checkers: its rules and notation, three searches, and experiments on them.

mod agents;
mod board;
mod commands;
mod game;
mod kinds;
mod matches;
mod movegen;
mod notation;
mod openings;
mod params;
mod position;
mod scene;
mod search;
mod suite;
#[cfg(test)]
mod testing;
mod text;

pub use movegen::{Rules, perft};
pub use position::Position;
pub use search::{Algorithm, Search, Searcher};

use crate::arena::play_in_terminal;
use crate::experiment::{Experiment, Playable, Registry};

pub(super) fn register(registry: Registry) -> Registry {
    registry
        .with::<kinds::SearchCost>()
        .with::<matches::Match>()
        .with_command("checkers", "Count checkers moves, or check a PDN file", commands::run)
        .with_playable(Playable {
            name: "checkers",
            kind: matches::Match::kind,
            default_seats: &["human", "tuned"],
            min_seats: 2,
            max_seats: 2,
            play: |sitting| {
                let rules = params::chosen(&sitting.cell.values, "rules");
                play_in_terminal(game::Checkers::new(rules), sitting)
            },
        })
}
