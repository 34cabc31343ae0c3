//! Where agents play: games, players, the match kind, and agents that need only the rules.

mod agent;
pub mod agents;
mod game;
mod matches;
mod person;
mod play;
mod player;
mod referee;
mod session;

pub use agent::{Agent, AgentKind};
pub use game::{Game, GameRecord, GameState, Outcome, Side};
pub use matches::Match;
pub use person::Question;
pub use play::{PlaySetup, Playable, Seat};
pub use player::{Decision, Player};
pub use session::Spelled;
