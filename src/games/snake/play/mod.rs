//! `ludometer play snake`: live on a terminal, and a move at a time anywhere else.

mod live;

use std::io::{self, IsTerminal};

use super::grid::Direction;
use super::kinds::scores;
use super::player::Player;
use super::state::Game;
use super::text;
use crate::console::{outln, prompt};
use crate::error::{Error, Exit, Result};
use crate::experiment::{Seat, Sitting};

pub(super) fn play(sitting: &Sitting) -> Result<Exit> {
    let rules = scores::rules(&sitting.cell);
    let mut game = Game::new(rules, sitting.world());
    let mut player = match &sitting.seats[0] {
        Seat::Human => None,
        Seat::Agent(agent) => {
            if let Some(objection) = Player::objection(agent, rules.size) {
                return Err(Error::new(objection));
            }
            Some(Player::new(agent, &sitting.cell.world, &game, sitting.agent_stream(0))?)
        }
    };
    let mut exit = Exit::Done;
    if io::stdin().is_terminal() && io::stdout().is_terminal() {
        exit = live::play(&mut game, player.as_mut(), sitting.seats[0].name())?;
    } else if let Some(player) = &mut player {
        while game.ending().is_none() {
            game.play(player.choose(&game)?);
        }
    } else {
        play_typed_moves(&mut game);
    }
    show(&game);
    outln!("{}", game.verdict());
    if let (Some(player), Some(ending)) = (player, game.ending()) {
        player.finish(ending, game.score());
    }
    Ok(exit)
}

fn show(game: &Game) {
    outln!("{}", text::draw(game, [usize::MAX; 2]).join("\n"));
}

fn play_typed_moves(game: &mut Game) {
    while game.ending().is_none() {
        show(game);
        let Some(direction) = ask(game) else { return };
        game.play(Some(direction));
    }
}

/// Asks until the move is legal. `None` is the end of input, or a wish to stop.
fn ask(game: &Game) -> Option<Direction> {
    let snake = game.snake();
    loop {
        let text = prompt(&format!("Score {}. Your move: ", game.score()))?;
        match Direction::parse(&text) {
            Some(direction) if snake.allows(direction) => return Some(direction),
            Some(direction) => outln!("Illegal move: {}", snake.hazard(direction)),
            None if text.eq_ignore_ascii_case("quit") => return None,
            None if text.is_empty() => {}
            None => outln!("Illegal move: {text:?} is not a direction"),
        }
        let legal: Vec<&str> = snake.legal_moves().map(Direction::name).collect();
        outln!("Legal moves: {}", legal.join(", "));
    }
}
