//! `ludometer ladders solve`: everything that can be known of a board without playing it.

mod json;
mod text;

use std::path::Path;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Subcommand, value_parser};

use super::board::file;
use super::board::graph::Jump;
use super::board::track::MAX_GOAL;
use super::exact::curve::{Clock, Curve};
use super::exact::effects;
use super::exact::means::{Length, Means, eliminate};
use super::exact::odds::Odds;
use super::exact::shortest::Shortest;
use super::policy::Policy;
use super::rules::{Finish, MAX_FACES, MAX_PLAYERS, Rules};
use super::setup::Setup;
use crate::console::{outln, warning};
use crate::error::{Exit, Result};
use crate::input;

const PERCENTILES: [u8; 6] = [5, 25, 50, 75, 95, 99];

#[derive(Subcommand)]
pub(super) enum Verb {
    /// The shortest game, the usual length, each seat's chances, and what each jump changes
    Solve(Question),
}

#[derive(Args)]
pub(super) struct Question {
    /// classic, althoen, forks, or the path of a TOML, CSV or JSON board
    board: String,
    /// Pieces in the race
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = value_parser!(u8).range(1..=MAX_PLAYERS as i64))]
    players: u8,
    /// A roll past the last square is forfeited, wins, or walks back
    #[arg(long, value_name = "RULE", default_value = "exact")]
    #[arg(value_parser = PossibleValuesParser::new(Finish::NAMES).map(|name| Finish::named(&name)))]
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

pub(super) fn run(Verb::Solve(question): Verb) -> Result<Exit> {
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

/// Apart from `shortest`, a part that is `None` was over its budget of work.
struct Solution {
    /// `None` if the goal is unreachable.
    shortest: Option<Shortest>,
    means: Option<Means>,
    /// A lone player's rolls at each of the `PERCENTILES`, or `None` for one that is never reached.
    percentiles: Option<[Option<f64>; PERCENTILES.len()]>,
    seats: Option<Vec<Chances>>,
    effects: Option<Vec<(Jump, Length)>>,
}

struct Chances {
    win: f64,
    win_in_min: f64,
}

impl Solution {
    fn of(setup: &Setup, players: usize) -> Self {
        let model = setup.played();
        let shortest = Shortest::of(&setup.allowed);
        let by_turns = Curve::of(model, Clock::Turns);
        let means = eliminate(model).0.or_else(|| by_turns.as_ref().map(Curve::means));
        let seats = by_turns.as_ref().map(|curve| {
            let odds = Odds { curve, players };
            let in_min = |seat| shortest.as_ref().map_or(0.0, |game| odds.win_on(game.turns, seat));
            (0..players)
                .map(|seat| Chances { win: odds.win(seat), win_in_min: in_min(seat) })
                .collect()
        });
        let by_rolls =
            if model.is_one_roll_a_turn() { by_turns } else { Curve::of(model, Clock::Rolls) };
        let percentiles =
            by_rolls.map(|curve| PERCENTILES.map(|share| curve.quantile(f64::from(share) / 100.0)));
        let effects = means.and_then(|means| effects::of(setup, means));
        Self { shortest, means, percentiles, seats, effects }
    }

    fn left_out(&self) -> Option<String> {
        let parts = [
            (
                self.shortest.as_ref().is_some_and(|game| game.sequences.is_none()),
                "the number of shortest games",
            ),
            (self.means.is_none(), "the mean"),
            (self.percentiles.is_none(), "the percentiles"),
            (self.seats.is_none(), "the seats' chances"),
            (self.effects.is_none(), "the effect of each jump"),
        ];
        let missing: Vec<&str> = parts.iter().filter(|part| part.0).map(|part| part.1).collect();
        (!missing.is_empty()).then(|| missing.join(", "))
    }
}
