//! Rates the players, and the seats, of a match with more than two seats.

use std::collections::{BTreeMap, BTreeSet};

use super::columns::Subject;
use super::seating::Tables;
use crate::matches::standings::{Placings, Standings, enter, entrant, player_rating};
use crate::model::spec::CellId;
use crate::pipeline::results::Results;
use crate::stats::elo;
use crate::stats::interval::Estimate;
use crate::stats::ratings::replicated::rate_over_replicates;
use crate::stats::ratings::tables::{self, TableScores};
use crate::stats::replicates::jackknife_half_width;
use crate::stats::tally::{Moments, Tally};
use crate::support::error::Result;

/// The ratings under one combination of the parameters.
pub struct TableStandings {
    pub players: Standings,
    /// The first seat comes first.
    pub seats: Vec<SeatRating>,
}

pub struct SeatRating {
    /// The seat's lead over the mean seat.
    pub elo: Estimate,
    pub placings: Placings,
}

/// A cell whose trials are stored, as opposed to one that stands for several replicates.
struct StoredTable {
    cell: CellId,
    /// The index of each of the cell's players among all the entrants.
    players: Vec<usize>,
    replicate: Option<String>,
    tallies: BTreeMap<String, Tally>,
}

impl StoredTable {
    /// The index of the player or the seat in each position of the table.
    fn indices(&self, subject: Subject) -> Vec<usize> {
        match subject {
            Subject::Player => self.players.clone(),
            Subject::Seat => (0..self.players.len()).collect(),
        }
    }
}

/// Rates the players and the seats of `cells`, which differ only in their players.
pub fn rate(results: &Results, design: &Tables, cells: Vec<CellId>) -> Result<TableStandings> {
    let each = results.per_replicate();
    let mut entrants = Vec::new();
    let mut stored = Vec::new();
    for &cell in &cells {
        let factors = results.study.seats().into_iter();
        let players: Vec<usize> = factors
            .map(|factor| enter(&mut entrants, entrant(results, cell, factor)))
            .collect();
        for (index, member) in results.members(cell).into_iter().enumerate() {
            stored.push(StoredTable {
                cell: member,
                players: players.clone(),
                replicate: results
                    .replicates(cell)
                    .map(|group| group.values[index].clone()),
                tallies: each.tallies(member)?,
            });
        }
    }
    let replicates: Vec<Option<String>> =
        stored.iter().map(|table| table.replicate.clone()).collect();
    let scores_of = |subject| -> Result<Vec<TableScores>> {
        stored
            .iter()
            .map(|table| scores(each, table, subject))
            .collect()
    };

    let anchor = entrants
        .iter()
        .position(|entrant| Some(&entrant.name) == design.anchor.as_ref());
    let player_scores = scores_of(Subject::Player)?;
    let rate_players = |anchor| {
        rate_over_replicates(&player_scores, &replicates, |scores| {
            tables::rate(entrants.len(), scores, anchor)
        })
    };
    let pairings: Vec<_> = player_scores
        .iter()
        .flat_map(TableScores::pairings)
        .collect();
    let mut players = Vec::new();
    for (player, elo) in rate_players(anchor).into_iter().enumerate() {
        let ranks = pooled(stored.iter(), Subject::Player, player, Subject::rank);
        let mut rating = player_rating(player, elo, &entrants, &pairings);
        rating.games = ranks.count * design.seats as u64;
        let seats = design.seats as f64;
        rating.score = (ranks.count > 0).then(|| (seats - ranks.mean) / (seats - 1.0));
        rating.placings = Some(placings(&stored, Subject::Player, player));
        players.push(rating);
    }

    let elos = rate_over_replicates(&scores_of(Subject::Seat)?, &replicates, |scores| {
        tables::rate(design.seats, scores, None)
    });
    let mut seats = Vec::new();
    for (seat, elo) in elos.into_iter().enumerate() {
        seats.push(SeatRating {
            elo,
            placings: placings(&stored, Subject::Seat, seat),
        });
    }
    Ok(TableStandings {
        players: Standings::new(cells, players, anchor, rate_players),
        seats,
    })
}

/// The results between each two players, or each two seats, of one table.
fn scores(results: &Results, table: &StoredTable, subject: Subject) -> Result<TableScores> {
    let names = subject.pair_columns(table.players.len());
    if !results.study.keeps_rows() {
        let moments = |name: &String| {
            table
                .tallies
                .get(name)
                .map(Tally::moments)
                .unwrap_or_default()
        };
        let means = names.iter().map(|name| moments(name).mean).collect();
        return Ok(TableScores::from_means(
            table.indices(subject),
            moments(&names[0]).count,
            means,
        ));
    }
    let mut scores = TableScores::new(table.indices(subject));
    for rows in results.source(table.cell).rows(None) {
        let rows = rows?;
        let Some(columns) = names
            .iter()
            .map(|name| rows.column(name))
            .collect::<Option<Vec<_>>>()
        else {
            continue;
        };
        for row in 0..columns[0].len() {
            let trial: Vec<f64> = columns.iter().map(|column| column[row]).collect();
            if !trial[0].is_nan() {
                scores.add_trial(&trial);
            }
        }
    }
    Ok(scores)
}

/// The name of a metric of the player or the seat in some position.
type MetricName = fn(Subject, usize) -> String;

/// The values of one player's or seat's `metric`, over its trials at all the `tables`.
fn pooled<'a>(
    tables: impl Iterator<Item = &'a StoredTable>,
    subject: Subject,
    index: usize,
    metric: MetricName,
) -> Moments {
    let mut all = Tally::default();
    for table in tables {
        if let Some(position) = table
            .indices(subject)
            .iter()
            .position(|&seated| seated == index)
            && let Some(tally) = table.tallies.get(&metric(subject, position))
        {
            all.merge(tally);
        }
    }
    all.moments()
}

fn placings(tables: &[StoredTable], subject: Subject, index: usize) -> Placings {
    let seats = tables[0].players.len() as f64;
    Placings {
        win_share: bounded_mean(tables, subject, index, Subject::wins, [0.0, 1.0]),
        mean_rank: bounded_mean(tables, subject, index, Subject::rank, [1.0, seats]),
    }
}

/// The mean of a `metric` that lies between two bounds. Its interval takes a trial as one observation,
/// and allows for the differences between any replicates.
fn bounded_mean(
    tables: &[StoredTable],
    subject: Subject,
    index: usize,
    metric: MetricName,
    [min, max]: [f64; 2],
) -> Estimate {
    let moments = pooled(tables.iter(), subject, index, metric);
    if moments.count == 0 {
        return Estimate::default();
    }
    let range = max - min;
    let share = ((moments.mean - min) / range).clamp(0.0, 1.0);
    let shares = Moments::new(moments.count, share, moments.sd().unwrap_or(0.0) / range);
    let mut estimate = Estimate::new(Some(share), Some(elo::score_interval(&shares)))
        .map(|share| min + share * range);

    let replicates: BTreeSet<&String> = tables
        .iter()
        .filter_map(|table| table.replicate.as_ref())
        .collect();
    let mut means_without_one = Vec::new();
    for replicate in replicates {
        let others = tables
            .iter()
            .filter(|table| table.replicate.as_ref() != Some(replicate));
        let moments = pooled(others, subject, index, metric);
        if moments.count > 0 {
            means_without_one.push(moments.mean);
        }
    }
    if let Some(half_width) = jackknife_half_width(&means_without_one) {
        estimate = estimate.widened_by(half_width);
    }
    estimate.map(|value| value.clamp(min, max))
}
