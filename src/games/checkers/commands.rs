//! The commands `ludometer checkers perft` and `ludometer checkers check`.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::movegen::{CheckersRules, perft};
use super::notation::pdn::{self, PdnError};
use super::position::Position;
use super::search::MAX_DEPTH;
use crate::support::console::outln;
use crate::support::error::{Error, Exit, Result};
use crate::support::input;

#[derive(clap::Subcommand)]
pub(super) enum CheckersCommand {
    /// Count the leaves of the game tree, on one thread with no hashing
    Perft {
        /// The depth in plies; a ply is one move by one side
        #[arg(value_parser = clap::value_parser!(u32).range(0..=i64::from(MAX_DEPTH)))]
        depth: u32,
        /// The position to count from, such as B:W21-32:B1-12 [default: the start]
        #[arg(long)]
        fen: Option<Position>,
        #[arg(long, default_value = "english", ignore_case = true)]
        /// Which moves are legal
        rules: CheckersRules,
    },
    /// Check a PDN file, and list each game that has an illegal or ambiguous move
    Check {
        /// A file of games in PDN
        file: PathBuf,
        /// Print the result as JSON
        #[arg(long)]
        json: bool,
    },
}

/// Runs a `ludometer checkers` subcommand.
pub(super) fn run(command: CheckersCommand) -> Result<Exit> {
    match command {
        CheckersCommand::Perft { depth, fen, rules } => {
            outln!("{}", perft(fen.unwrap_or(Position::START), rules, depth));
            Ok(Exit::Done)
        }
        CheckersCommand::Check { file, json } => check(&file, json),
    }
}

/// The result of `checkers check`, in the form that `--json` prints.
#[derive(Default, Serialize)]
struct PdnCheckReport {
    games: usize,
    problems: Vec<PdnError>,
}

/// Replays every game in a PDN file and prints those that are illegal or ambiguous.
fn check(file: &Path, json: bool) -> Result<Exit> {
    let mut report = PdnCheckReport::default();
    for game in pdn::read(&input::read_text(file)?) {
        report.games += 1;
        report.problems.extend(game.err());
    }
    let PdnCheckReport { games, problems } = &report;
    if *games == 0 {
        let remedy =
            "no game found; PDN has tags such as [Event \"…\"] and moves such as 1. 11-15 22-18";
        return Err(Error::new(remedy).at(file.display()));
    }
    if json {
        outln!("{}", serde_json::to_string(&report)?);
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
