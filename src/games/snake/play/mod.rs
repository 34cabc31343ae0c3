//! `ludometer play snake`: in real time on a terminal, and one move at a time otherwise.

mod live;

use std::io::{self, IsTerminal};

use super::board::Board;
use super::referee::SnakeReferee;
use super::{agents, params, text};
use crate::matches::{MovePrompt, Player, PlayerAction, example_move};
use crate::model::experiment::{PlaySetup, Seat};
use crate::support::console::outln;
use crate::support::error::{Error, Exit, Result};

pub(super) fn play(setup: &PlaySetup) -> Result<Exit> {
    let rules = params::rules(&setup.cell);
    if let Seat::Agent(agent) = &setup.seats[0]
        && let Some(size_error) = agents::size_error(agent, rules.size)
    {
        return Err(Error::new(size_error));
    }
    let mut game = SnakeReferee::new(rules, setup.world());
    let mut player = setup.player(0, game.board(), question)?;
    let mut exit = Exit::Done;
    if io::stdin().is_terminal() && io::stdout().is_terminal() {
        let agent = match player {
            Player::Person(_) => None,
            _ => Some(&mut player),
        };
        exit = live::play(&mut game, agent, setup.seats[0].name())?;
    } else {
        while game.ending().is_none() {
            match player.choose(game.board())? {
                PlayerAction::Quit => break,
                action => game.play(action.chosen()),
            }
        }
    }
    outln!("{}\n{}", text::draw_whole(game.board()), game.summary());
    if let Some(ending) = game.ending() {
        player.end(ending.name(), game.score());
    }
    Ok(exit)
}

/// The prompt for a person who types one move at a time.
fn question(board: &Board) -> MovePrompt {
    let prompt = format!(
        "Score {}. Your move (such as {}, or help): ",
        board.body().len() - 1,
        example_move(board)
    );
    let help = "Steer the snake to each apple, and keep it off the walls and its own body.\n\
                Type up, down, left or right for each step.";
    MovePrompt {
        briefing: Some(text::draw_whole(board)),
        prompt,
        help: help.to_owned(),
    }
}
