//! Snakes and ladders, on a track of squares or a graph of spaces.
//!
//! A `board` and the `rules` define a `model`: the states of one piece and the moves between them.
//! A `policy` keeps the moves that a player chooses at forks. The `exact` analyses, the reference
//! simulation in `state` and the fast `kernel` all work from that model.
//!
//! A *roll* is one throw of the dice, and its *pips* are the total shown. A *turn* is one or more
//! rolls by the same seat, and a *round* is one turn for every seat. A *jump* is a snake or a
//! ladder. A piece is *trapped* when it can no longer reach the goal.
//!
//! The command line and the terminal are confined to `commands`, `play` and `text`. No other module
//! depends on those three.

mod agents;
mod board;
#[cfg(feature = "cli")]
mod commands;
mod design;
mod effects;
mod exact;
mod game;
#[cfg(test)]
mod house_rule_tests;
mod kernel;
mod kinds;
mod leads;
mod model;
mod narration;
mod numbers;
mod params;
mod phase;
mod play;
mod policy;
mod race_summary;
mod rules;
mod scene;
mod setup;
mod state;
#[cfg(test)]
mod testing;
mod text;
mod traps;

use crate::pipeline::registry::Registry;

/// Adds this game's experiments, agents, entry in `play` and subcommand to the registry.
pub(super) fn register(registry: Registry) -> Registry {
    #[cfg(feature = "cli")]
    let registry = registry.with_command(
        "ladders",
        "Solve, draw or design a snakes and ladders board",
        commands::run,
    );
    registry
        .with_kind(kinds::race::RaceExperiment::registered())
        .with::<kinds::bfs::Bfs>()
        .with_builtin_agents(agents::kinds())
        .with_playable(play::playable())
}
