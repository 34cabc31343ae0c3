//! The parts of a game that only built-in games customise, kept out of the public `Game` trait.

use super::record::{GameRecord, Scoresheet};
use super::state::{GameState, Side};
use crate::model::scene::{Replay, Transcript};
use crate::model::session::View;
use crate::support::random::Stream;

/// The result of a parser that is tried on text in an unknown notation: `None` if the text is not
/// in the parser's notation, and an error if it is but has a mistake.
type Recognised<T> = Option<Result<T, String>>;

/// One attempt at a random opening. It gives `None` if the moves end the game.
type RandomOpening<G, M> = fn(start: &G, plies: usize, &mut Stream) -> Option<Vec<M>>;

/// A game's defaults, notations and replays. A built-in game overrides some fields of
/// [`DEFAULT`](Self::DEFAULT) in `Game::EXTRAS`.
pub struct GameExtras<G: GameState> {
    /// The default of the match parameter `agent`.
    pub default_agent: &'static str,
    /// The length of `Game::opening`, which is the default of the match parameter `opening`.
    pub opening_plies: i64,
    /// The longest random opening that a config may ask for.
    pub max_opening_plies: i64,
    pub random_opening: RandomOpening<G, G::Move>,
    /// Reads a line of an openings file as a position, such as a FEN, under the rules of `start`.
    pub parse_position: fn(start: &G, line: &str) -> Recognised<G>,
    /// Reads a file of games in the game's own notation, such as PDN, as openings. An error names
    /// the game that it is in.
    pub parse_game_records: fn(text: &str) -> Recognised<Vec<WrittenOpening>>,
    /// Animates a finished game for the report.
    pub replay: fn(&GameRecord<G>) -> Option<Replay>,
    /// Writes a game in the game's own notation, if there is one.
    pub transcript: fn(&Scoresheet<G>) -> Option<Transcript>,
    /// The heading of the game's page in `play`, if it is not the game's name.
    pub title: Option<&'static str>,
    /// The agent that gives hints in `play`, if it is not `Game::OPPONENT`.
    pub adviser: Option<&'static str>,
    /// The colours of the two sides on the game's page.
    pub colours: Option<[&'static str; 2]>,
    /// Adds the board to a view of the game, as seen from the side of `viewer`, and the legal moves
    /// too if `offers_moves`.
    pub draw: fn(&Scoresheet<G>, viewer: Option<Side>, offers_moves: bool, &mut View),
}

/// An opening as a file gives it, not yet checked against the rules of a match.
pub struct WrittenOpening {
    /// The text of the starting position, or `None` for the game's usual start.
    pub position: Option<String>,
    /// The names of the moves.
    pub moves: Vec<String>,
}
