//! Snakes and ladders, on a track of squares or a graph of spaces.
//!
//! A `board` and the `rules` make a `model` of a lone piece's states, which a `policy`
//! narrows to the moves that a player takes. The `exact` answers, the plain `game` and the
//! fast `kernel` all work from that model.

mod bfs;
mod board;
mod exact;
mod game;
mod kernel;
mod model;
mod play;
mod policy;
mod race;
mod rules;
mod scene;
mod setup;
mod solve;
mod story;
#[cfg(test)]
mod testing;

use crate::experiment::Registry;

pub(super) fn register(registry: Registry) -> Registry {
    registry.with::<race::Race>().with::<bfs::Bfs>().with_playable(play::PLAYABLE).with_command(
        "ladders",
        "Exact answers for a snakes and ladders board",
        solve::run,
    )
}
