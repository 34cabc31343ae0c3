//! The report of a match with more than two seats: the players' ratings, the seats' advantages and any faults.

use std::collections::BTreeMap;

use super::columns;
use super::seating::Tables;
use super::standings::{self, SeatRating};
use crate::matches::ratings::{self, PLACING_COLUMNS, condition_fields, estimate_data};
use crate::matches::standings::{Placings, Standings};
use crate::matches::{RoundRobin, caveats, metrics, statements};
use crate::model::spec::{CellId, Metric};
use crate::model::table::{Field, Tabular};
use crate::model::wording::listed;
use crate::pipeline::analysis::Gate;
use crate::pipeline::caveat::{Caveat, CaveatKind};
use crate::pipeline::extension::{Contribution, Extension, Leaderboard, Ranking, RankingEntry};
use crate::pipeline::results::Results;
use crate::support::console::counted;
use crate::support::error::Result;

const SCORE_DEFINITION: &str = "A player’s *score* is the share of its opponents that it finished ahead of, with a half for a tie. \
    *Elo* expresses the score as a rating: a player rated 100 above another finishes ahead of it 64% of the time. \
    Players who tie for first place divide the win.";
const FAULTS: CaveatKind =
    CaveatKind::informative("games lost by a fault, which failures.csv lists");

pub fn contribute(
    results: &Results,
    tables: &Tables,
    extension: &dyn Extension,
) -> Result<Contribution> {
    let study = &results.study;
    let mut players = Vec::new();
    let mut seats = Vec::new();
    for cells in study.group(&study.all_cells(), &study.conditions()) {
        let rated = standings::rate(results, tables, cells)?;
        players.push(rated.players);
        seats.push(rated.seats);
    }
    let round_robin = RoundRobin {
        anchor: tables.anchor.clone(),
    };
    let sample = tables.sampled.map(|count| {
        format!(
            "There are too many tables (sets of players) to play them all, \
         so {count} were chosen in which the players appear about equally often."
        )
    });
    Ok(Contribution {
        answer: statements::ratings(Gate { results, extension }, &players),
        findings: sample.into_iter().collect(),
        omissions: ratings::unrated_anchor(&round_robin, &players)
            .into_iter()
            .collect(),
        trial_definition: Some(format!(
            "{} games on one seed, in which the players rotate through the seats",
            tables.seats
        )),
        definitions: vec![SCORE_DEFINITION.to_owned()],
        leaderboards: vec![
            ratings::leaderboard(results, &round_robin, &players),
            seat_leaderboard(results, &players, &seats),
        ],
        ..Contribution::default()
    })
}

fn advantage() -> Metric {
    metrics::elo("Advantage")
}

/// The seats' advantages. `seats` has a list for each of the `players`' standings.
fn seat_leaderboard(
    results: &Results,
    players: &[Standings],
    seats: &[Vec<SeatRating>],
) -> Leaderboard {
    let study = &results.study;
    let headings = ["seat", "elo", "ci_low", "ci_high"]
        .into_iter()
        .chain(PLACING_COLUMNS);
    let mut data = Tabular::with_factors(study, &study.conditions(), headings);
    let mut rankings = Vec::new();
    for (standings, seats) in players.iter().zip(seats) {
        for (seat, number) in seats.iter().zip(1..) {
            let mut row = condition_fields(results, standings.cells[0]);
            row.push(Field::count(number));
            row.extend(estimate_data(seat.elo));
            row.extend(seat.placings.data());
            data.rows.push(row);
        }
        rankings.push(seat_ranking(standings.label(results), seats));
    }
    Leaderboard {
        name: "seats",
        title: "Advantage of each seat",
        entrant: "seat",
        metric: advantage(),
        rankings,
        data,
    }
}

fn seat_ranking(label: String, seats: &[SeatRating]) -> Ranking {
    let headings = ["seat", "advantage (Elo)"]
        .into_iter()
        .chain(Placings::HEADINGS);
    let mut table = Tabular {
        headings: headings.map(str::to_owned).collect(),
        ..Tabular::default()
    };
    let mut entries = Vec::new();
    for (seat, number) in seats.iter().zip(1..) {
        let mut row = vec![
            Field::count(number),
            Field::estimate(&advantage(), seat.elo),
        ];
        row.extend(seat.placings.fields());
        table.rows.push(row);
        entries.push(RankingEntry {
            name: format!("seat {number}"),
            family: "seat".to_owned(),
            estimate: seat.elo,
        });
    }
    Ranking {
        label,
        origin: "The mean advantage of a seat is 0.".to_owned(),
        entries,
        table,
        optional_columns: 0,
        optional_columns_note: "",
    }
}

/// The caveat for games of `cells` in which a player crashed or ran out of time.
pub fn faults(results: &Results, cells: &[CellId]) -> Option<Caveat> {
    let each = results.per_replicate();
    let seats = each.study.seats();
    let mut by_player = BTreeMap::<String, u64>::new();
    for cell in cells.iter().flat_map(|&cell| results.members(cell)) {
        for (player, &factor) in seats.iter().enumerate() {
            let games = caveats::total_games(each, cell, &columns::faults(player));
            if games > 0
                && let Some(name) = &each.study.cells[cell].values[factor]
            {
                *by_player.entry(name.to_string()).or_default() += games;
            }
        }
    }
    if by_player.is_empty() {
        return None;
    }
    let parts: Vec<String> = by_player
        .iter()
        .map(|(name, &games)| format!("{} by {name}", counted(games, "game")))
        .collect();
    let message = format!(
        "Lost by a crash or a time-out: {}. Those losses are in the results.",
        listed(&parts)
    );
    Some(Caveat::new(FAULTS, message))
}
