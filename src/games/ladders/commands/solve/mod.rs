//! `ludometer ladders solve`: analyses a board, and prints the results as text or JSON.

mod json;
mod race_text;
mod solution;
mod text;

use super::flags::{BoardFlags, RuleFlags};
use crate::games::ladders::policy::Policy;
use crate::games::ladders::setup::RaceSetup;
use crate::support::console::outln;
use crate::support::error::{Exit, Result};
use crate::support::warnings::warning;
use solution::BoardSolution;

#[derive(clap::Args)]
pub struct SolveArgs {
    #[command(flatten)]
    board: BoardFlags,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    rules: RuleFlags,
}

pub fn run(args: SolveArgs) -> Result<Exit> {
    let name = &args.board.name;
    let rules = args.rules.rules()?;
    let setup = RaceSetup::new(args.board.load(&rules)?, rules, Policy::Optimal)
        .map_err(|error| error.at(name))?;
    let solution = BoardSolution::solve(&setup, args.rules.players.into());
    if args.json {
        outln!(
            "{}",
            serde_json::to_string(&json::to_json(&setup, &solution))?
        );
    } else {
        text::print(name, &setup, &solution);
    }
    if let Some(missing) = solution.left_out() {
        warning!("the board is too large, or its games too long, to work out {missing}");
    }
    Ok(Exit::Done)
}
