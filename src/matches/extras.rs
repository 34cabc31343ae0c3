//! The parts of a game that only built-in games customise, kept out of the public [`Game`] trait.

use super::game::Game;
use super::openings::WrittenOpening;
use super::record::GameRecord;
use crate::model::scene::{Replay, Transcript};
use crate::support::random::Stream;

/// The result of a parser that is tried on text in an unknown notation: `None` if the text is not
/// in the parser's notation, and an error if it is but has a mistake.
type Recognised<T> = Option<Result<T, String>>;

/// One attempt at a random opening. It gives `None` if the moves end the game.
type RandomOpening<G, M> = fn(start: &G, plies: usize, &mut Stream) -> Option<Vec<M>>;

/// A game's defaults, notations and replays. A built-in game overrides some fields of
/// [`DEFAULT`](Self::DEFAULT) in [`Game::EXTRAS`].
pub struct GameExtras<G: Game> {
    /// The default of the match parameter `agent`.
    pub default_agent: &'static str,
    /// The length of [`Game::opening`], which is the default of the match parameter `opening`.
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
    /// Writes a finished game in the game's own notation, if there is one.
    pub transcript: fn(&GameRecord<G>) -> Option<Transcript>,
}

impl<G: Game> GameExtras<G> {
    /// The extras of a game that has no notations of its own.
    pub const DEFAULT: Self = Self {
        default_agent: "mcts",
        opening_plies: 0,
        max_opening_plies: 1_000,
        random_opening: uniform_random_opening,
        parse_position: |_, _| None,
        parse_game_records: |_| None,
        replay: replay_from_pictures,
        transcript: |_| None,
    };
}

/// Plays `plies` uniformly random moves, and gives `None` if they end the game.
fn uniform_random_opening<G: Game>(
    start: &G,
    plies: usize,
    stream: &mut Stream,
) -> Option<Vec<G::Move>> {
    let mut game = start.clone();
    let mut moves = Vec::new();
    for _ in 0..plies {
        let legal = game.legal_moves();
        let chosen = legal[stream.below(legal.len())];
        game.play(chosen);
        if game.outcome().is_some() {
            return None;
        }
        moves.push(chosen);
    }
    Some(moves)
}

/// A replay that shows the [`Game::picture`] of each position, if the game has pictures.
fn replay_from_pictures<G: Game>(record: &GameRecord<G>) -> Option<Replay> {
    let mut game = record.start.clone();
    let mut stills = vec![(game.picture()?, "The start".to_owned())];
    for (number, &chosen) in (1..).zip(&record.moves) {
        let mover = G::SIDES[game.to_move() as usize];
        let caption = format!("{number}. {mover} plays {}", game.move_label(chosen));
        game.play(chosen);
        stills.push((game.picture()?, caption));
    }
    let (_, last_caption) = stills.last_mut()?;
    *last_caption += &format!(". {}", record.verdict());
    Some(Replay {
        title: record.title(),
        ..Replay::from_pictures(stills)
    })
}
