//! A game of a match as the journal stores it.

use serde::{Deserialize, Serialize};

use super::replay::Transcript;

/// A finished game, stored as text so that it can be replayed without its agents.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct KeptGame {
    pub trial: u64,
    /// The agents' labels, indexed by side.
    pub players: Vec<String>,
    /// The starting position as an openings file wrote it, or `None` for the game's usual start.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub position: Option<String>,
    /// The names of the moves, one on each line.
    pub moves: String,
    /// The number of moves that came from the opening, before the players took over.
    pub opening: usize,
    /// The side that won, from 0, or `None` for a draw.
    pub winner: Option<usize>,
    /// Whether the agent whose results are reported lost the game.
    pub is_lost: bool,
    /// The reason that the game ended, such as "by resignation", unless it ended by the rules.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ending: Option<String>,
    pub transcript: Transcript,
}
