//! `ludometer play ladders`: a race with a person or an agent in each seat.

mod chances;
mod race;
mod racer;
mod session;
mod view;

use super::game::Fork;
use super::params::{self, StartOrder};
use super::rules::MAX_PLAYERS;
use crate::model::experiment::Playable;
use crate::model::spec::Kind;

const TITLE: &str = "Snakes and ladders";

/// The registry entry for `ludometer play ladders`.
pub(super) fn playable() -> Playable {
    let kind = params::declare(Kind::new("ladders.race", TITLE), 1, StartOrder::Rolled);
    Playable {
        name: "ladders",
        title: TITLE,
        kind: kind.with_agents_of::<Fork>(),
        default_seats: vec!["human", "optimal"],
        min_seats: 1,
        max_seats: MAX_PLAYERS,
        adviser: None,
        start: session::start,
    }
}
