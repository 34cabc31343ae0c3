//! `ludometer play snake`: live on a terminal, and a move at a time anywhere else.

mod live;

use std::io::{self, IsTerminal};

use super::state::{Board, Referee};
use super::{agents, params, text};
use crate::matches::{MovePrompt, Player, PlayerAction, example_move};
use crate::model::experiment::{PlaySetup, Seat};
use crate::support::console::outln;
use crate::support::error::{Error, Exit, Result};

pub(super) fn play(setup: &PlaySetup) -> Result<Exit> {
    let rules = params::rules(&setup.cell);
    if let Seat::Agent(agent) = &setup.seats[0]
        && let Some(objection) = agents::objection(agent, rules.size)
    {
        return Err(Error::new(objection));
    }
    let mut game = Referee::new(rules, setup.world());
    let mut player = setup.player(0, game.board(), question)?;
    let mut exit = Exit::Done;
    if io::stdin().is_terminal() && io::stdout().is_terminal() {
        let agent = Some(&mut player).filter(|player| !matches!(player, Player::Person(_)));
        exit = live::play(&mut game, agent, setup.seats[0].name())?;
    } else {
        while game.ending().is_none() {
            match player.choose(game.board())? {
                PlayerAction::Quit => break,
                decision => game.play(decision.chosen()),
            }
        }
    }
    outln!("{}\n{}", text::whole(game.board()), game.verdict());
    if let Some(ending) = game.ending() {
        player.end(ending.name(), game.score());
    }
    Ok(exit)
}

fn question(board: &Board) -> MovePrompt {
    let prompt = format!(
        "Score {}. Your move (such as {}, or help): ",
        board.body().len() - 1,
        example_move(board)
    );
    let help = "Steer the snake to each apple, and keep it off the walls and its own body.\n\
                Type up, down, left or right for each step.";
    MovePrompt {
        briefing: Some(text::whole(board)),
        prompt,
        help: help.to_owned(),
    }
}
