//! The messages of the JSON agent protocol, which `docs/reference/agent-protocol.md` specifies.

use std::fmt::Display;

use serde::{Deserialize, Serialize, Serializer};

use crate::model::spec::{Value, Values};

pub const PROTOCOL_VERSION: u32 = 1;

/// The message that begins a game.
#[derive(Serialize)]
#[serde(tag = "type", rename = "start")]
pub struct StartMessage<'a> {
    pub protocol: u32,
    pub game: &'a str,
    pub seed: u32,
    pub params: &'a Values,
    pub settings: &'a Values,
    pub trial: u64,
    pub seat: usize,
}

/// The message that asks for a move. It is the only one that a program answers.
#[derive(Serialize)]
#[serde(tag = "type", rename = "move")]
pub struct MoveRequest<'a, S, L> {
    pub state: RequestState<'a, S>,
    pub legal: L,
    /// The names of the moves so far, in a game of two sides whose `state` does not list them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub moves: Option<&'a [String]>,
    /// The seconds allowed for the move, under a clock.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time: Option<f64>,
}

/// The `state` of a [`MoveRequest`].
#[derive(Serialize)]
#[serde(untagged)]
pub enum RequestState<'a, S> {
    /// The game's [`protocol_state`](super::GameState::protocol_state).
    Custom(S),
    /// The default for a game that defines no state: the names of the moves so far.
    History { moves: Option<&'a [String]> },
}

/// A program's answer to a [`MoveRequest`].
#[derive(Deserialize)]
pub struct MoveReply {
    #[serde(rename = "move")]
    pub chosen: Value,
    /// The program's own numbers by name. Any JSON is accepted, since a reply may have keys of its own.
    #[serde(default)]
    pub metrics: serde_json::Value,
}

/// The message that ends a game.
#[derive(Serialize)]
#[serde(tag = "type", rename = "end")]
pub struct EndMessage<'a> {
    pub outcome: &'a str,
    pub score: serde_json::Value,
}

/// Serializes a value as its `Display` text, without allocating a string.
pub struct AsText<T>(pub T);

impl<T: Display> Serialize for AsText<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}
