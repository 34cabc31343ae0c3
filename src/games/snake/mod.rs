//! Snake: the rules, the agents, the `snake.scores` experiment, and its part in `play`.

mod agents;
mod board;
mod body;
mod first_routes;
mod grid;
mod kinds;
mod params;
mod play;
mod recorder;
mod referee;
mod text;

pub use agents::{agent_names, default_agent};
pub use board::Board;
pub use body::Tail;
pub use grid::Direction;
pub use referee::{SnakeEnding, SnakeReferee, SnakeRules};

use self::kinds::scores::Scores;
use crate::model::experiment::{Experiment, Playable};
use crate::pipeline::registry::Registry;

pub(super) fn register(registry: Registry) -> Registry {
    let registry = registry.with_playable(Playable {
        name: "snake",
        title: "Snake",
        kind: Scores::kind(),
        default_seats: vec!["human"],
        min_seats: 1,
        max_seats: 1,
        adviser: None,
        start: play::start,
    });
    registry
        .with::<Scores>()
        .with_builtin_agents(agents::kinds())
}
