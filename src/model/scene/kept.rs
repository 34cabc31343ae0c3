//! A game of a match as the journal keeps it, in words that need no agent to be read again.

use serde::{Deserialize, Serialize};

use super::replay::Transcript;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct KeptGame {
    pub trial: u64,
    /// The agents' labels, by side.
    pub players: [String; 2],
    /// As a file of openings gave it, if that is not the start.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub position: Option<String>,
    /// Their names, a line for each.
    pub moves: String,
    /// How many of them were the given opening.
    pub opening: usize,
    /// The side that won, as 0 or 1.
    pub winner: Option<usize>,
    /// By the agent whose results are reported.
    pub is_lost: bool,
    /// Such as "by resignation", where the rules did not end it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ending: Option<String>,
    pub transcript: Transcript,
}
