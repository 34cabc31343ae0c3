//! `ludometer ladders solve`: everything that can be known of a board without playing it.

mod json;
mod solution;
mod text;

use std::path::Path;

use clap::{Args, Subcommand, value_parser};

use crate::console::outln;
use crate::error::{Exit, Result};
use crate::games::ladders::board::file;
use crate::games::ladders::board::track::MAX_GOAL;
use crate::games::ladders::policy::Policy;
use crate::games::ladders::rules::{Finish, MAX_FACES, MAX_PLAYERS, Rules};
use crate::games::ladders::setup::Setup;
use crate::input;
use crate::warnings::warning;
use solution::Solution;

#[derive(Subcommand)]
pub enum Verb {
    /// The shortest game, the usual length, each seat's chances, and what each jump changes
    Solve(Question),
}

#[derive(Args)]
pub struct Question {
    /// classic, althoen, forks, or the path of a TOML, CSV or JSON board
    board: String,
    /// Pieces in the race
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = value_parser!(u8).range(1..=MAX_PLAYERS as i64))]
    players: u8,
    /// A roll past the last square is forfeited, wins, or walks back
    #[arg(long, value_name = "RULE", default_value = "exact")]
    finish: Finish,
    /// Faces of the die
    #[arg(long, value_name = "N", default_value_t = 6, value_parser = value_parser!(u8).range(1..=i64::from(MAX_FACES)))]
    faces: u8,
    /// The top face rolls again
    #[arg(long)]
    extra_roll: bool,
    /// The last square of a CSV board
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = value_parser!(u32).range(1..=i64::from(MAX_GOAL)))]
    goal: u32,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(Verb::Solve(question): Verb) -> Result<Exit> {
    let Question { board: name, players, finish, faces, extra_roll, goal, json } = question;
    let board = file::load(&name, goal, || input::read_text(Path::new(&name)))?;
    let setup = Setup::new(board, Rules { finish, faces, extra_roll }, Policy::Optimal)
        .map_err(|error| error.at(&name))?;
    let solution = Solution::of(&setup, players.into());
    if json {
        outln!("{}", serde_json::to_string(&json::of(&setup, &solution))?);
    } else {
        text::print(&name, &setup, &solution);
    }
    if let Some(missing) = solution.left_out() {
        warning!("the board is too large, or its games too long, to work out {missing}");
    }
    Ok(Exit::Done)
}
