//! A round robin's standings as a leaderboard for the report.

use super::metrics;
use super::round_robin::{COLUMNS, RoundRobin};
use super::standings::{Placings, Standings};
use crate::model::spec::{CellId, Metric};
use crate::model::table::{Field, Tabular};
use crate::model::wording::{self, fixed};
use crate::pipeline::extension::{Leaderboard, Ranking, RankingEntry};
use crate::pipeline::results::Results;
use crate::stats::interval::Estimate;

/// More players than this get no cross table.
const MAX_PLAYERS_CROSSED: usize = 100;

/// The further columns of `ratings.csv`, in games of more than two seats.
pub const PLACING_COLUMNS: [&str; 6] = [
    "win_share",
    "win_share_low",
    "win_share_high",
    "mean_rank",
    "mean_rank_low",
    "mean_rank_high",
];

impl Placings {
    pub const HEADINGS: [&str; 2] = ["wins", "mean rank"];

    /// The fields under [`Self::HEADINGS`].
    pub fn fields(self) -> [Field; 2] {
        [
            Field::estimate(&Metric::yes_no("wins", ""), self.win_share),
            Field::estimate(&Metric::number("rank", "", ""), self.mean_rank),
        ]
    }

    /// The fields under [`PLACING_COLUMNS`].
    pub fn data(self) -> impl Iterator<Item = Field> {
        [self.win_share, self.mean_rank]
            .into_iter()
            .flat_map(estimate_data)
    }
}

/// An estimate and the ends of its interval, in full precision.
pub fn estimate_data(Estimate { value, low, high }: Estimate) -> [Field; 3] {
    [value, low, high].map(|number| Field::number(number, |number| number.to_string()))
}

/// The values of the parameters that all seats of `cell` share, with which a row of data starts.
pub fn condition_fields(results: &Results, cell: CellId) -> Vec<Field> {
    let values = &results.study.cells[cell].values;
    let texts = results
        .study
        .conditions()
        .into_iter()
        .map(|factor| values[factor].as_ref().map(ToString::to_string));
    texts
        .map(|text| Field::text(text.unwrap_or_default()))
        .collect()
}

pub fn metric() -> Metric {
    metrics::elo("Rating")
}

pub fn leaderboard(results: &Results, round_robin: &RoundRobin, all: &[Standings]) -> Leaderboard {
    Leaderboard {
        name: "ratings",
        title: "Ratings",
        entrant: "player",
        metric: metric(),
        rankings: all
            .iter()
            .map(|standings| ranking(results, round_robin, standings))
            .collect(),
        data: data(results, all),
    }
}

/// The note for an anchor that could not be rated.
pub fn unrated_anchor(round_robin: &RoundRobin, all: &[Standings]) -> Option<String> {
    let anchor = round_robin.anchor.as_ref()?;
    if all.iter().all(|standings| standings.is_anchored) {
        return None;
    }
    Some(format!(
        "The anchor {anchor:?} won or lost every game against the others, or played none, \
         and so has no rating. The mean rating is set to 0 instead."
    ))
}

fn ranking(results: &Results, round_robin: &RoundRobin, standings: &Standings) -> Ranking {
    let origin = match &round_robin.anchor {
        Some(anchor) if standings.is_anchored => format!("{anchor} is rated 0."),
        _ => "The mean rating is 0.".to_owned(),
    };
    let players = &standings.players;
    let entries = players.iter().map(|player| RankingEntry {
        name: player.name.clone(),
        family: player.agent.clone(),
        estimate: player.elo,
    });
    let crossed = if players.len() <= MAX_PLAYERS_CROSSED {
        players.len()
    } else {
        0
    };
    Ranking {
        label: standings.label(results),
        origin,
        entries: entries.collect(),
        table: table(standings, crossed),
        optional_columns: crossed,
        optional_columns_note: "“v. 2” is the score against the player ranked 2.",
    }
}

/// A row for each player. Its last columns are the scores against the first `crossed` players.
fn table(standings: &Standings, crossed: usize) -> Tabular {
    let players = &standings.players;
    let is_clocked = players.iter().any(|player| player.seconds.is_some());
    let mut headings = ["rank", "player", "elo", "games", "score"]
        .map(str::to_owned)
        .to_vec();
    if players.iter().any(|player| player.placings.is_some()) {
        headings.extend(Placings::HEADINGS.map(str::to_owned));
    }
    if is_clocked {
        headings.push("a move".to_owned());
    }
    headings.extend((1..=crossed).map(|rank| format!("v. {rank}")));
    let mut rows = Vec::new();
    for (player, rank) in players.iter().zip(1..) {
        let mut row = vec![
            Field::count(rank),
            Field::text(&player.name),
            Field::estimate(&metric(), player.elo),
            Field::count(player.games),
            percentage(player.score),
        ];
        row.extend(player.placings.into_iter().flat_map(Placings::fields));
        if is_clocked {
            row.push(Field::number(player.seconds, |seconds| {
                wording::amount(&Metric::time(), seconds)
            }));
        }
        for other in &players[..crossed] {
            row.push(percentage(player.against.get(&other.name).copied()));
        }
        rows.push(row);
    }
    Tabular {
        headings,
        rows,
        notes: Vec::new(),
    }
}

fn percentage(score: Option<f64>) -> Field {
    match score {
        Some(_) => Field::number(score, |score| fixed(100.0 * score, 1) + "%"),
        None => Field::text("–"),
    }
}

/// The rows of `ratings.csv`.
fn data(results: &Results, all: &[Standings]) -> Tabular {
    let study = &results.study;
    let conditions = study.conditions();
    let mut headings = study.names(&conditions);
    headings.extend(COLUMNS.map(str::to_owned));
    if all
        .iter()
        .flat_map(|standings| &standings.players)
        .any(|player| player.placings.is_some())
    {
        headings.extend(PLACING_COLUMNS.map(str::to_owned));
    }
    let mut rows = Vec::new();
    for standings in all {
        for player in &standings.players {
            let mut row = condition_fields(results, standings.cells[0]);
            row.extend([Field::text(&player.name), Field::count(player.games)]);
            row.push(Field::number(player.score, |score| score.to_string()));
            row.extend(estimate_data(player.elo));
            row.extend(player.placings.into_iter().flat_map(Placings::data));
            rows.push(row);
        }
    }
    Tabular {
        headings,
        rows,
        notes: Vec::new(),
    }
}
