//! The players of a round robin, rated together, once for each world.

use std::collections::HashMap;

use crate::model::spec::{CellId, FactorId, Role, RoundRobin};
use crate::pipeline::results::Results;
use crate::stats::interval::Estimate;
use crate::stats::ratings::{self, Pairing};
use crate::support::error::Result;

pub struct Standings {
    /// They differ only in their players.
    pub cells: Vec<CellId>,
    /// The best first.
    pub players: Vec<Standing>,
    /// Whether the config's anchor is the one at 0. Otherwise the mean is.
    pub is_anchored: bool,
}

/// A row of `ratings.csv`.
pub struct Standing {
    pub name: String,
    /// The same without its settings.
    pub agent: String,
    pub games: u64,
    /// Its share of the points.
    pub score: Option<f64>,
    pub elo: Estimate,
    /// For a move, under a clock.
    pub seconds: Option<f64>,
    /// Its score against each of the others, by name.
    pub against: HashMap<String, f64>,
}

pub fn find(results: &Results) -> Result<Vec<Standings>> {
    let study = &results.study;
    let Some(round_robin) = &study.round_robin else {
        return Ok(Vec::new());
    };
    let worlds = study.group(&study.all_cells(), &study.conditions());
    worlds
        .into_iter()
        .map(|cells| rate(results, round_robin, cells))
        .collect()
}

fn rate(results: &Results, round_robin: &RoundRobin, cells: Vec<CellId>) -> Result<Standings> {
    let (mut names, mut pairings, seats) = (Vec::new(), Vec::new(), results.study.seats());
    let mut agents = Vec::new();
    let mut times = HashMap::<usize, Vec<f64>>::new();
    for &cell in &cells {
        let players = [seats[0], seats[1]].map(|seat| {
            let (agent, name) = player(results, cell, seat);
            names
                .iter()
                .position(|known| *known == name)
                .unwrap_or_else(|| {
                    agents.push(agent);
                    names.push(name);
                    names.len() - 1
                })
        });
        for (player, metric) in players.into_iter().zip(["agent_time", "opponent_time"]) {
            times
                .entry(player)
                .or_default()
                .extend(results.mean(cell, metric));
        }
        let Some(summary) = results.summary(cell, "score") else {
            continue;
        };
        let Some(score) = summary.mean() else {
            continue;
        };
        let distinct = results.cells[cell]
            .distinct
            .filter(|&distinct| distinct < summary.count);
        pairings.push(Pairing {
            players,
            count: summary.count,
            score,
            scores: scores(results, cell)?,
            distinct,
        });
    }
    let anchor = names
        .iter()
        .position(|name| Some(name) == round_robin.anchor.as_ref());
    let ratings = ratings::rate(names.len(), &pairings, anchor);
    let is_anchored = anchor.is_some_and(|anchor| ratings[anchor].value.is_some());
    let standing = |(player, elo): (usize, Estimate)| {
        let (mut pairs, mut points, mut against) = (0, 0.0, HashMap::new());
        for pairing in &pairings {
            let Some(seat) = pairing.players.iter().position(|&it| it == player) else {
                continue;
            };
            let score = if seat == 0 {
                pairing.score
            } else {
                1.0 - pairing.score
            };
            pairs += pairing.count;
            // A pair's score is a whole number of quarters.
            points += (4.0 * score * pairing.count as f64).round() / 4.0;
            against.insert(names[pairing.players[1 - seat]].clone(), score);
        }
        let score = (pairs > 0).then(|| points / pairs as f64);
        let times = &times[&player];
        let seconds = (!times.is_empty()).then(|| times.iter().sum::<f64>() / times.len() as f64);
        let (name, agent) = (names[player].clone(), agents[player].clone());
        Standing {
            name,
            agent,
            games: 2 * pairs,
            score,
            elo,
            seconds,
            against,
        }
    };
    let mut players: Vec<Standing> = ratings.into_iter().enumerate().map(standing).collect();
    players.sort_by(|a, b| rank(b).partial_cmp(&rank(a)).expect("ratings are finite"));
    Ok(Standings {
        cells,
        players,
        is_anchored,
    })
}

/// Its agent, and its name. Each value of a swept setting is a player of its own: "mcts (playouts 100)".
fn player(results: &Results, cell: CellId, seat: FactorId) -> (String, String) {
    let (study, spec) = (&results.study, &results.study.cells[cell]);
    let name = spec.values[seat]
        .as_ref()
        .map(ToString::to_string)
        .unwrap_or_default();
    let setting = |&factor: &FactorId| {
        let column = Some(&study.factors[factor]).filter(|it| it.role == Role::Setting)?;
        Some(format!(
            "{} {}",
            column.name.strip_prefix(&name)?.strip_prefix('.')?,
            spec.level(factor)?
        ))
    };
    let settings: Vec<String> = results.varying.iter().filter_map(setting).collect();
    let settings = if settings.is_empty() {
        String::new()
    } else {
        format!(" ({})", settings.join(", "))
    };
    (name.clone(), name + &settings)
}

fn scores(results: &Results, cell: CellId) -> Result<Vec<f32>> {
    let mut scores = Vec::new();
    for rows in results.source(cell).rows(Some("score")) {
        let rows = rows?;
        scores.resize(rows.trials.start as usize - 1, f32::NAN);
        scores.extend(
            rows.column("score")
                .unwrap_or_default()
                .iter()
                .map(|&score| score as f32),
        );
    }
    Ok(scores)
}

/// A clean sweep lies beyond every rating.
fn rank(player: &Standing) -> (i8, Option<f64>, Option<f64>) {
    let tier = match player.elo {
        Estimate { value: Some(_), .. } => 0,
        Estimate { low: Some(_), .. } => 1,
        Estimate { high: Some(_), .. } => -1,
        _ if player.score > Some(0.5) => 2,
        _ => -2,
    };
    (tier, player.elo.value, player.score)
}
