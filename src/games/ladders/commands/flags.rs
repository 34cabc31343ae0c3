//! The arguments that several subcommands share: the board and the rules.

use std::path::Path;

use clap::value_parser;

use crate::games::ladders::board::track::MAX_GOAL;
use crate::games::ladders::board::{LaddersBoard, file};
use crate::games::ladders::rules::{
    self, Finish, MAX_DICE, MAX_FACES, MAX_PLAYERS, RaceRules, RuleError, ThreeSixes,
};
use crate::support::error::{Error, Result};
use crate::support::input;
use crate::support::warnings::warning;

#[derive(clap::Args)]
pub struct BoardFlags {
    /// classic, althoen, forks, or the path of a TOML, CSV or JSON board
    #[arg(value_name = "BOARD")]
    pub name: String,
    /// The last square, if the board file does not set it [default: 100]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=i64::from(MAX_GOAL)))]
    goal: Option<u32>,
    /// The square that pieces start on [default: the board's own, or else 0]
    #[arg(long, value_name = "N")]
    start: Option<u32>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Rules")]
pub struct RuleFlags {
    /// The number of players
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = value_parser!(u8).range(1..=MAX_PLAYERS as i64))]
    pub players: u8,
    /// What happens when a roll would pass the last square
    #[arg(long, value_name = "RULE", default_value = "exact", ignore_case = true)]
    finish: Finish,
    /// The number of faces on a die
    #[arg(long, value_name = "N", default_value_t = 6, value_parser = value_parser!(u8).range(1..=i64::from(MAX_FACES)))]
    faces: u8,
    /// The number of dice, whose values are added
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u8).range(1..=i64::from(MAX_DICE)))]
    dice: u8,
    /// Replace the dice with a list of equally likely values, such as "1 2 2 3 5 8"
    #[arg(long, value_name = "VALUES", allow_hyphen_values = true)]
    spinner: Option<String>,
    /// Roll again after the highest value or, with several dice, when all are equal
    #[arg(long)]
    extra_roll: bool,
    /// A piece cannot start moving until its player rolls this value
    #[arg(long, value_name = "N", default_value_t = 0)]
    enter: u8,
    /// With --extra-roll, what happens on the third six in one turn
    #[arg(long, value_name = "RULE", default_value = "off", ignore_case = true)]
    three_sixes: ThreeSixes,
    /// Landing on another piece sends that piece back to the start
    #[arg(long)]
    capture: bool,
}

impl BoardFlags {
    /// Loads the board, and prints any warnings about it under `rules`.
    pub fn load(&self, rules: &RaceRules) -> Result<LaddersBoard> {
        let mut loaded = file::load(&self.name, self.goal, || {
            input::read_text(Path::new(&self.name))
        })?;
        if let Some(start) = self.start {
            let moved = loaded.board.set_start(start);
            moved.map_err(|reason| Error::new(reason).at("--start"))?;
        }
        for message in &loaded.warnings(rules) {
            warning!("{message}");
        }
        Ok(loaded.board)
    }
}

impl RuleFlags {
    /// Converts the flags to validated rules.
    pub fn rules(&self) -> Result<RaceRules> {
        let spinner = rules::parse_spinner(self.spinner.as_deref().unwrap_or_default())
            .map_err(|reason| flag_error(RuleError::new("spinner", reason)))?;
        let rules = RaceRules {
            finish: self.finish,
            faces: self.faces,
            dice: self.dice,
            spinner,
            extra_roll: self.extra_roll,
            enter: self.enter,
            three_sixes: self.three_sixes,
            capture: self.capture,
        };
        rules.checked().map_err(flag_error)
    }
}

/// Rewords an error about a config's parameters so that it names command-line flags.
fn flag_error(error: RuleError) -> Error {
    let reason = error
        .reason
        .replace("`extra_roll`", "--extra-roll")
        .replace("`dice` and `faces`", "--dice and --faces");
    Error::new(reason).at(format!("--{}", error.param.replace('_', "-")))
}
