//! Matches between agents: the game traits, players and their protocols, openings, the clock, the
//! match kind with its ratings, and the generic agents.

mod agent;
pub mod agents;
pub mod caveats;
mod clock;
pub mod conformance;
mod default_extras;
mod extension;
mod extras;
mod game;
mod game_pair;
mod game_records;
mod json_client;
mod json_messages;
mod kind;
pub mod metrics;
mod openings;
mod person;
mod player;
mod player_interface;
mod protocol;
pub mod ratings;
mod record;
mod record_text;
mod referee;
mod registration;
pub mod round_robin;
mod seating;
mod session;
mod sprt;
pub mod standings;
mod state;
pub mod statements;
mod time_odds;

pub use agent::{Agent, AgentKind};
pub use clock::{MoveClock, Timekeeper};
pub use extension::{MatchExtension, read_games};
pub use extras::{GameExtras, WrittenOpening};
pub use game::Game;
pub use json_messages::AsText;
pub use person::{describe_legal_moves, example_move};
pub use player::Player;
pub use player_interface::{ExternalAgent, PlayerAction, PlayerContext, interpret_reply};
pub use protocol::ProtocolKind;
#[cfg(test)]
pub use record::GameEnding;
pub use record::{GameRecord, Scoresheet};
pub use round_robin::RoundRobin;
pub use state::{GameState, Outcome, Side};
