//! Snakes and ladders, on a track of squares or a graph of spaces.
//!
//! A `board` and the `rules` make a `model` of a lone piece's states, which a `policy`
//! narrows to the moves that a player takes. The `exact` answers, the plain race in `state` and the
//! fast `kernel` all work from that model.

mod agents;
mod board;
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
mod outlook;
mod params;
mod phase;
mod play;
mod policy;
mod rules;
mod scene;
mod setup;
mod state;
mod story;
#[cfg(test)]
mod testing;
mod text;
mod traps;

use crate::pipeline::registry::Registry;

pub(super) fn register(registry: Registry) -> Registry {
    registry
        .with::<kinds::race::Race>()
        .with::<kinds::bfs::Bfs>()
        .with_builtin_agents(agents::kinds())
        .with_playable(play::playable())
        .with_command(
            "ladders",
            "Solve, draw or design a snakes and ladders board",
            commands::run,
        )
}
