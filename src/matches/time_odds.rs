//! What the report says of a match in which the players have different clocks.

use itertools::Itertools;

use super::clock::MoveClock;
use super::statements::seated_names;
use crate::model::spec::CellId;
use crate::model::wording::{MAX_NAMED, listed_up_to};
use crate::pipeline::extension::Contribution;
use crate::pipeline::results::Results;

/// The seconds that a cell's agent and its opponent have for a move. A player with no clock has `None`.
pub fn clocks(results: &Results, cell: CellId) -> Option<[Option<f64>; 2]> {
    let names = seated_names(results, cell)?;
    Some(names.map(|name| MoveClock::stored_seconds(&results.study, cell, &name)))
}

/// Adds any time odds to the findings, and to the answer, which would mislead without them.
pub fn report(results: &Results, contribution: &mut Contribution) {
    let Some(odds) = finding(results) else {
        return;
    };
    for answer in [&mut contribution.rating_statement, &mut contribution.answer]
        .into_iter()
        .flatten()
    {
        *answer += " The players had different clocks.";
    }
    contribution.findings.push(odds);
}

/// A sentence with each player's time for a move, in the cells where the two clocks differ.
fn finding(results: &Results) -> Option<String> {
    let mut players = Vec::new();
    for cell in results.cells.keys() {
        let clocks = clocks(results, cell)?;
        if clocks[0] != clocks[1] {
            players.extend(seated_names(results, cell)?.into_iter().zip(clocks));
        }
    }
    if players.is_empty() {
        return None;
    }
    let mut parts = Vec::new();
    for name in players.iter().map(|(name, _)| name).unique() {
        let own = players.iter().filter(|(player, _)| player == name);
        let mut times = own.map(|(_, clock)| describe(*clock)).unique();
        parts.push(format!("{name} has {}", times.join(" or ")));
    }
    let parts = listed_up_to(MAX_NAMED, parts.into_iter());
    Some(format!(
        "These games are at time odds. For each move, {parts}."
    ))
}

fn describe(clock: Option<f64>) -> String {
    match clock {
        Some(seconds) => format!("{seconds} s"),
        None => "no clock".to_owned(),
    }
}
