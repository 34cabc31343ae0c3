//! The data behind `ludometer play`: the games on offer, and one game that is about to start.

use super::agent::AgentSpec;
use super::cell::Cell;
use crate::model::session::{Interface, Session};
use crate::model::spec::Kind;
use crate::support::error::Result;
use crate::support::random::Stream;

/// A game that `ludometer play` offers.
pub struct Playable {
    pub name: &'static str,
    /// The heading of the game's page.
    pub title: &'static str,
    /// The kind whose parameters can be set and whose agents can be seated. Its treatments are
    /// left at their defaults.
    pub kind: Kind,
    /// The players when the user names none. If the user names fewer than `min_seats`, the
    /// remaining seats are filled from this list.
    pub default_seats: Vec<&'static str>,
    pub min_seats: usize,
    pub max_seats: usize,
    /// The agent that gives hints, if the game has them.
    pub adviser: Option<&'static str>,
    pub start: fn(&PlaySetup, Interface) -> Result<Box<dyn Session + '_>>,
}

/// A game about to be played.
pub struct PlaySetup {
    pub cell: Cell,
    /// The players, in turn order.
    pub seats: Vec<Seat>,
    /// The agent that gives hints, with its default settings.
    pub adviser: Option<AgentSpec>,
    pub seed: u64,
}

/// The occupant of one seat.
pub enum Seat {
    Human,
    Agent(AgentSpec),
}

impl PlaySetup {
    pub fn has_person(&self) -> bool {
        self.seats.iter().any(Seat::is_person)
    }

    /// The random stream of the game itself: its dice, apples or opening.
    pub fn world(&self) -> Stream {
        Stream::keyed(self.seed, 0)
    }

    /// The random stream of the agent in `seat`.
    pub fn agent_stream(&self, seat: usize) -> Stream {
        Stream::keyed(self.seed, 1 + seat as u64)
    }
}

impl Seat {
    pub fn is_person(&self) -> bool {
        matches!(self, Self::Human)
    }

    /// The agent's name, or "human".
    pub fn name(&self) -> &str {
        match self {
            Self::Human => "human",
            Self::Agent(agent) => &agent.name,
        }
    }
}
