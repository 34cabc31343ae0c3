//! Where agents play: games, players, the match kind, and agents that need only the rules.

mod agent;
pub mod agents;
mod clock;
pub mod conformance;
mod extras;
mod game;
mod game_records;
mod json_client;
mod kind;
mod openings;
mod person;
mod play;
mod player;
mod protocol;
mod referee;
mod registration;
mod seating;

pub use agent::{Agent, AgentKind};
pub use clock::{MoveClock, Timekeeper};
pub use extras::GameExtras;
#[cfg(test)]
pub use game::GameEnding;
pub use game::{Game, GameRecord, GameState, Outcome, Side, WrittenOpening};
pub use json_client::{AsText, interpret_reply};
pub use person::{MovePrompt, example_move, is_help_request};
pub use player::Player;
pub use protocol::ProtocolKind;
pub use seating::{ExternalAgent, PlayerAction, PlayerContext};
