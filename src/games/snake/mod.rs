//! Snake: the rules, the agents, the `snake.scores` experiment, and play in the terminal.

mod agents;
mod body;
mod grid;
mod kinds;
mod opening;
mod play;
mod player;
mod scene;
mod state;
mod text;

pub use agents::{agent_names, default_agent};
pub use body::Tail;
pub use state::{Ending, Game, Rules};

use self::kinds::scores::Scores;
use crate::experiment::{Experiment, Playable, Registry};

pub(super) fn register(registry: Registry) -> Registry {
    registry.with::<Scores>().with_playable(Playable {
        name: "snake",
        kind: Scores::kind,
        default_seats: &["human"],
        min_seats: 1,
        max_seats: 1,
        play: play::play,
    })
}
