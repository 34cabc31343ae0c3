//! The extras of a game that customises none of them.

use super::extras::GameExtras;
use super::game::Game;
use super::record::GameRecord;
use crate::model::scene::Replay;
use crate::support::random::Stream;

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
