//! The players of a round robin, rated together, once for each combination of the other parameters.

use std::collections::HashMap;

use super::metrics::{SCORE, TIMES};
use super::round_robin::RoundRobin;
use crate::model::spec::{CellId, FactorId, Role};
use crate::pipeline::results::Results;
use crate::stats::interval::Estimate;
use crate::stats::ratings::replicated::rate_over_replicates;
use crate::stats::ratings::{self, PairingScores};
use crate::support::error::Result;

pub struct Standings {
    /// The cells that were rated, which differ only in their players.
    pub cells: Vec<CellId>,
    /// The best first.
    pub players: Vec<PlayerRating>,
    /// Whether the config's anchor is the one rated 0. Otherwise the mean rating is 0.
    pub is_anchored: bool,
    /// The first player's lead over the second. Two ratings share much of their error, so the
    /// interval of their difference does not follow from their own.
    pub lead: Estimate,
}

/// A row of `ratings.csv`.
pub struct PlayerRating {
    /// The player's agent with its swept settings, such as "mcts (playouts 100)".
    pub name: String,
    /// The name of the agent alone.
    pub agent: String,
    pub games: u64,
    /// The player's share of the points.
    pub score: Option<f64>,
    pub elo: Estimate,
    /// The mean time for a move, under a clock.
    pub seconds: Option<f64>,
    /// The player's score against each of the others, by name.
    pub against: HashMap<String, f64>,
    /// Where the player finished, in games of more than two seats.
    pub placings: Option<Placings>,
}

/// Where a player or a seat finished, in games of more than two seats.
#[derive(Clone, Copy)]
pub struct Placings {
    /// The share of games won. Those who tie for first place divide the win.
    pub win_share: Estimate,
    /// The mean rank, from 1 for first place. Those who tie have the mean of their places.
    pub mean_rank: Estimate,
}

/// A player as it is found in the cells, before it is rated.
pub struct Entrant {
    pub name: String,
    pub agent: String,
    /// The mean time for a move in each of its pairings.
    move_times: Vec<f64>,
}

impl Standings {
    /// Sorts the `players`, of whom `anchor` is an index. `rate` rates them relative to any one.
    pub fn new(
        cells: Vec<CellId>,
        players: Vec<PlayerRating>,
        anchor: Option<usize>,
        rate: impl Fn(Option<usize>) -> Vec<Estimate>,
    ) -> Self {
        let is_anchored = anchor.is_some_and(|anchor| players[anchor].elo.value.is_some());
        let mut ranked: Vec<(usize, PlayerRating)> = players.into_iter().enumerate().collect();
        ranked.sort_by(|(_, a), (_, b)| {
            sort_key(b)
                .partial_cmp(&sort_key(a))
                .expect("ratings are finite")
        });
        let lead = match ranked[..] {
            [(first, _), (second, _), ..] => lead(first, second, rate),
            _ => Estimate::default(),
        };
        Self {
            cells,
            players: ranked.into_iter().map(|(_, player)| player).collect(),
            is_anchored,
            lead,
        }
    }

    /// What sets these standings apart from the others of the run. It is empty if there are no others.
    pub fn label(&self, results: &Results) -> String {
        let mut conditions = results.study.conditions();
        conditions.retain(|factor| results.varying.contains(factor));
        results.study.describe(self.cells[0], &conditions)
    }
}

/// The lead of one player over another. It is unknown if neither has a rating.
fn lead(first: usize, second: usize, rate: impl Fn(Option<usize>) -> Vec<Estimate>) -> Estimate {
    let against_second = rate(Some(second));
    if against_second[second].value.is_some() {
        return against_second[first];
    }
    let against_first = rate(Some(first));
    if against_first[first].value.is_some() {
        return against_first[second].negated();
    }
    Estimate::default()
}

pub fn find(results: &Results, round_robin: &RoundRobin) -> Result<Vec<Standings>> {
    let study = &results.study;
    let groups = study.group(&study.all_cells(), &study.conditions());
    groups
        .into_iter()
        .map(|cells| rate(results, round_robin, cells))
        .collect()
}

fn rate(results: &Results, round_robin: &RoundRobin, cells: Vec<CellId>) -> Result<Standings> {
    let seats = results.study.seats();
    let mut entrants: Vec<Entrant> = Vec::new();
    let each = results.per_replicate();
    let mut pairings = Vec::new();
    let mut replicates = Vec::new();
    for &cell in &cells {
        let mut players = [0; 2];
        for side in 0..2 {
            players[side] = enter(&mut entrants, entrant(results, cell, seats[side]));
            entrants[players[side]]
                .move_times
                .extend(results.mean(cell, TIMES[side]));
        }
        let values = results.replicates(cell).map(|group| &group.values);
        for (index, member) in results.members(cell).into_iter().enumerate() {
            if let Some(pairing) = pairing(each, member, players)? {
                pairings.push(pairing);
                replicates.push(values.map(|values| values[index].clone()));
            }
        }
    }
    let anchor = entrants
        .iter()
        .position(|entrant| Some(&entrant.name) == round_robin.anchor.as_ref());
    let rate = |anchor| {
        rate_over_replicates(&pairings, &replicates, |pairings| {
            ratings::rate(entrants.len(), pairings, anchor)
        })
    };
    let mut players = Vec::new();
    for (player, elo) in rate(anchor).into_iter().enumerate() {
        players.push(player_rating(player, elo, &entrants, &pairings));
    }
    Ok(Standings::new(cells, players, anchor, rate))
}

/// The index of `entrant` among the `entrants`, to which it is added if it is new.
pub fn enter(entrants: &mut Vec<Entrant>, entrant: Entrant) -> usize {
    let known = entrants.iter().position(|known| known.name == entrant.name);
    known.unwrap_or_else(|| {
        entrants.push(entrant);
        entrants.len() - 1
    })
}

/// The player in one seat of a cell. Each value of a swept setting is a player of its own.
pub fn entrant(results: &Results, cell: CellId, seat: FactorId) -> Entrant {
    let spec = &results.study.cells[cell];
    let agent = spec.values[seat]
        .as_ref()
        .map(ToString::to_string)
        .unwrap_or_default();
    let mut settings = Vec::new();
    for &id in &results.varying {
        let factor = &results.study.factors[id];
        if factor.role == Role::Setting
            && let Some(setting) = factor.name.strip_prefix(&format!("{agent}."))
            && let Some(value) = spec.level(id)
        {
            settings.push(format!("{setting} {value}"));
        }
    }
    let name = if settings.is_empty() {
        agent.clone()
    } else {
        format!("{agent} ({})", settings.join(", "))
    };
    Entrant {
        name,
        agent,
        move_times: Vec::new(),
    }
}

/// The results of one cell as the rating fit takes them, unless it has none.
fn pairing(results: &Results, cell: CellId, players: [usize; 2]) -> Result<Option<PairingScores>> {
    let Some(summary) = results.summary(cell, SCORE) else {
        return Ok(None);
    };
    let Some(score) = summary.mean() else {
        return Ok(None);
    };
    let mut scores = Vec::new();
    for rows in results.source(cell).rows(Some(SCORE)) {
        let rows = rows?;
        scores.resize(rows.trials.start as usize - 1, f32::NAN);
        scores.extend(
            rows.column(SCORE)
                .unwrap_or_default()
                .iter()
                .map(|&score| score as f32),
        );
    }
    let distinct = results.cells[cell]
        .distinct
        .filter(|&distinct| distinct < summary.count);
    Ok(Some(PairingScores {
        players,
        count: summary.count,
        score,
        scores,
        distinct,
    }))
}

/// One player's row, if each trial of the `pairings` is a pair of games.
pub fn player_rating(
    player: usize,
    elo: Estimate,
    entrants: &[Entrant],
    pairings: &[PairingScores],
) -> PlayerRating {
    let mut pairs = 0;
    let mut points = 0.0;
    // Two players have several pairings if they have replicates.
    let mut scores_against = HashMap::<String, Vec<f64>>::new();
    for pairing in pairings {
        let Some(side) = pairing.players.iter().position(|&seated| seated == player) else {
            continue;
        };
        let score = if side == 0 {
            pairing.score
        } else {
            1.0 - pairing.score
        };
        pairs += pairing.count;
        // A pair's score is a whole number of quarters.
        points += (4.0 * score * pairing.count as f64).round() / 4.0;
        let opponent = entrants[pairing.players[1 - side]].name.clone();
        scores_against.entry(opponent).or_default().push(score);
    }
    let mut against = HashMap::new();
    for (opponent, scores) in scores_against {
        against.insert(opponent, scores.iter().sum::<f64>() / scores.len() as f64);
    }
    let Entrant {
        name,
        agent,
        move_times,
    } = &entrants[player];
    PlayerRating {
        name: name.clone(),
        agent: agent.clone(),
        games: 2 * pairs,
        score: (pairs > 0).then(|| points / pairs as f64),
        elo,
        seconds: (!move_times.is_empty())
            .then(|| move_times.iter().sum::<f64>() / move_times.len() as f64),
        against,
        placings: None,
    }
}

/// A player who won or lost every game has no rating, and ranks above or below all who have one.
fn sort_key(player: &PlayerRating) -> (i8, Option<f64>, Option<f64>) {
    let tier = match player.elo {
        Estimate { value: Some(_), .. } => 0,
        Estimate { low: Some(_), .. } => 1,
        Estimate { high: Some(_), .. } => -1,
        _ if player.score > Some(0.5) => 2,
        _ => -2,
    };
    (tier, player.elo.value, player.score)
}
