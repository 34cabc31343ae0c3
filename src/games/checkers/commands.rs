//! `ludometer checkers perft` and `ludometer checkers check`.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::movegen::{Rules, perft};
use super::notation::pdn::{self, Problem};
use super::position::Position;
use super::search::MAX_DEPTH;
use crate::support::console::outln;
use crate::support::error::{Error, Exit, Result};
use crate::support::input;

#[derive(clap::Subcommand)]
pub(super) enum Verb {
    /// Count the leaves of the game tree, on one thread with no hashing
    Perft {
        /// Plies to play; a ply is a whole move
        #[arg(value_parser = clap::value_parser!(u32).range(0..=i64::from(MAX_DEPTH)))]
        depth: u32,
        /// The position to count from, such as B:W21-32:B1-12 [default: the start]
        #[arg(long)]
        fen: Option<Position>,
        #[arg(long, default_value = "english", ignore_case = true)]
        /// Which moves are legal
        rules: Rules,
    },
    /// Replay a PDN file, and name each game that is illegal or ambiguous
    Check {
        /// A file of games in PDN
        file: PathBuf,
        /// Print the result as JSON
        #[arg(long)]
        json: bool,
    },
}

pub(super) fn run(verb: Verb) -> Result<Exit> {
    match verb {
        Verb::Perft { depth, fen, rules } => {
            outln!("{}", perft(fen.unwrap_or(Position::START), rules, depth));
            Ok(Exit::Done)
        }
        Verb::Check { file, json } => check(&file, json),
    }
}

#[derive(Default, Serialize)]
struct Findings {
    games: usize,
    problems: Vec<Problem>,
}

fn check(file: &Path, json: bool) -> Result<Exit> {
    let mut findings = Findings::default();
    for game in pdn::read(&input::read_text(file)?) {
        findings.games += 1;
        findings.problems.extend(game.err());
    }
    let Findings { games, problems } = &findings;
    if *games == 0 {
        let remedy =
            "no game found; PDN has tags such as [Event \"…\"] and moves such as 1. 11-15 22-18";
        return Err(Error::new(remedy).at(file.display()));
    }
    if json {
        outln!("{}", serde_json::to_string(&findings)?);
    } else {
        for problem in problems {
            outln!("{}: {problem}", file.display());
        }
        let noun = if *games == 1 { "game" } else { "games" };
        outln!(
            "{games} {noun}: {} legal, {} not",
            games - problems.len(),
            problems.len()
        );
    }
    Ok(if problems.is_empty() {
        Exit::Done
    } else {
        Exit::Failed
    })
}
