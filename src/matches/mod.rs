//! Where agents play: games, players, the match kind, and agents that need only the rules.

mod agent;
pub mod agents;
mod clock;
pub mod conformance;
mod extras;
mod game;
mod keeping;
mod kind;
mod openings;
mod person;
mod play;
mod player;
mod protocol;
mod referee;
mod registration;
mod seating;
mod session;

pub use agent::{Agent, AgentKind};
pub use clock::{Clock, Timekeeper};
pub use extras::GameExtras;
#[cfg(test)]
pub use game::Ending;
pub use game::{Game, GameRecord, GameState, Outcome, Side, WrittenOpening};
pub use person::{Question, example, is_a_call_for_help};
pub use player::Player;
pub use protocol::ProtocolKind;
pub use seating::{Decision, ExternalAgent, Seating};
pub use session::{Spelled, judge};
