//! A round robin's ratings and cross table, as rows of text for the terminal and the page.

use super::overview::MAX_ROWS;
use super::tabular::{Field, Tabular};
use crate::model::spec::{Metric, Scale};
use crate::model::wording::{self, fixed};
use crate::pipeline::analysis::{Analysis, Standings};
use crate::pipeline::results::Results;
use crate::support::console::{columns, counted};

/// The cross table of more players is too wide for a terminal.
const MAX_ACROSS: usize = 8;
const MAX_WORLDS: usize = 4;
const MAX_NAME: usize = 32;

pub fn elo_metric() -> Metric {
    Metric::new("elo", "Rating", "Elo", Scale::Elo("score".into()))
}

/// What sets its world apart from the others. It is empty for the only one.
pub fn label(results: &Results, world: &Standings) -> String {
    let mut conditions = results.study.conditions();
    conditions.retain(|factor| results.varying.contains(factor));
    results.study.describe(world.cells[0], &conditions)
}

/// Such as "v1 is rated 0".
pub fn origin(results: &Results, world: &Standings) -> String {
    let anchor = results
        .study
        .round_robin
        .as_ref()
        .and_then(|it| it.anchor.as_ref());
    let anchor = anchor.filter(|_| world.is_anchored);
    anchor.map_or("The mean rating is 0".to_owned(), |anchor| {
        format!("{anchor} is rated 0")
    })
}

/// The last columns are the score against each player, by rank, if `is_crossed`.
pub fn table(world: &Standings, is_crossed: bool) -> Tabular {
    let (elo, others) = (
        elo_metric(),
        if is_crossed { &world.players[..] } else { &[] },
    );
    let percent = |score: Option<f64>| match score {
        Some(_) => Field::number(score, |score| fixed(100.0 * score, 1) + "%"),
        None => Field::text("–"),
    };
    let is_clocked = world.players.iter().any(|player| player.seconds.is_some());
    let headings = ["rank", "player", "elo", "games", "score"]
        .map(str::to_owned)
        .into_iter()
        .chain(is_clocked.then(|| "a move".to_owned()))
        .chain((1..=others.len()).map(|rank| format!("v. {rank}")));
    let rows = world.players.iter().zip(1..).map(|(player, rank)| {
        let own = [
            Field::count(rank),
            Field::text(&player.name),
            Field::estimate(&elo, player.elo),
            Field::count(player.games),
            percent(player.score),
        ];
        let against = others
            .iter()
            .map(|other| percent(player.against.get(&other.name).copied()));
        let time = Field::number(player.seconds, |seconds| {
            wording::amount(&Metric::time(), seconds)
        });
        own.into_iter()
            .chain(is_clocked.then_some(time))
            .chain(against)
            .collect()
    });
    Tabular {
        headings: headings.collect(),
        rows: rows.collect(),
        notes: Vec::new(),
    }
}

pub fn lines(analysis: &Analysis) -> Vec<String> {
    let mut lines = Vec::new();
    for world in analysis.standings.iter().take(MAX_WORLDS) {
        let label = label(analysis.results, world);
        lines.extend((!label.is_empty()).then(|| format!("  {label}")));
        let mut table = table(world, world.players.len() <= MAX_ACROSS).texts();
        table
            .iter_mut()
            .flatten()
            .for_each(|field| *field = wording::shortened(field, MAX_NAME));
        lines.extend(columns(&table[..table.len().min(MAX_ROWS + 1)]));
        if let Some(more @ 1..) = world.players.len().checked_sub(MAX_ROWS) {
            lines.push(format!(
                "  … and {} in ratings.csv",
                counted(more as u64, "more player")
            ));
        }
        lines.push(format!("  {}.", origin(analysis.results, world)));
    }
    if let Some(more @ 1..) = analysis.standings.len().checked_sub(MAX_WORLDS) {
        lines.push(format!(
            "  … and {} in ratings.csv",
            counted(more as u64, "more table")
        ));
    }
    lines
}
