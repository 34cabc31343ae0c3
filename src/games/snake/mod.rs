//! Snake: the rules, the agents, the `snake.scores` experiment, and play in the terminal.

mod agents;
mod body;
mod game;
mod grid;
mod kinds;
mod opening;
mod params;
mod play;
mod scene;
mod state;
mod text;

pub use agents::{agent_names, default_agent};
pub use body::Tail;
pub use grid::Direction;
pub use state::{Board, Ending, Referee, Rules};

use self::kinds::scores::Scores;
use crate::model::experiment::{Experiment, Playable};
use crate::pipeline::registry::Registry;

pub(super) fn register(registry: Registry) -> Registry {
    registry
        .with::<Scores>()
        .with_builtin_agents(agents::kinds())
        .with_playable(Playable {
            name: "snake",
            kind: Scores::kind(),
            default_seats: vec!["human"],
            min_seats: 1,
            max_seats: 1,
            play: play::play,
        })
}
