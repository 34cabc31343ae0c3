//! The extras of a game that customises none of them.

use std::rc::Rc;

use super::extras::GameExtras;
use super::game::Game;
use super::record::{GameRecord, Scoresheet};
use super::state::Side;
use crate::model::scene::Replay;
use crate::model::session::{Choice, View};
use crate::support::pattern::pattern;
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
        title: None,
        adviser: None,
        colours: None,
        draw: draw_with_buttons,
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
    let sheet = record.scoresheet();
    *last_caption += &format!(". {}", sheet.verdict());
    Some(Replay {
        title: sheet.title(),
        ..Replay::from_pictures(stills)
    })
}

/// Shows the game's [`Game::picture`], or else its [`Game::text`], with a button for each move.
fn draw_with_buttons<G: Game>(
    sheet: &Scoresheet<G>,
    _: Option<Side>,
    offers_moves: bool,
    view: &mut View,
) {
    let game = sheet.final_position();
    match game.picture() {
        Some(picture) => view.board = Some(Rc::new(picture.into_board())),
        None => view.text = Some(without_colours(&game.text())),
    }
    if offers_moves {
        for legal in game.legal_moves() {
            let name = game.move_name(legal).to_string();
            view.choices
                .push(Choice::button(name, game.move_label(legal)));
        }
    }
}

/// Removes the escape sequences that colour text in a terminal.
fn without_colours(text: &str) -> String {
    let escape = pattern("\x1b\\[[0-9;]*m");
    escape.replace_all(text, "").into_owned()
}
