//! Builds the figure for a leaderboard: each entrant's estimate, with its interval.

use super::labels::{self, metric_axis};
use super::pens::Pens;
use crate::model::spec::{Chart, Study};
use crate::pipeline::extension::{Leaderboard, Ranking};
use crate::report::draw::{Axis, Dot, Figure, Mark, Panel};

/// A larger figure would be too long to read, so the footnote points to the CSV file instead.
const MAX_PANELS: usize = 12;
const MAX_ROWS: usize = 60;

/// Builds a figure with a panel for each ranking. Returns `None` if no entrant has an interval
/// or a bound.
pub fn figure(study: &Study, leaderboard: &Leaderboard, chart: &Chart) -> Option<Figure> {
    let rankings = &leaderboard.rankings;
    let entries = rankings.iter().flat_map(|ranking| &ranking.entries);
    let estimates: Vec<_> = entries.map(|entry| entry.estimate).collect();
    if estimates
        .iter()
        .all(|estimate| estimate.low.is_none() && estimate.high.is_none())
    {
        return None;
    }

    let mut footnote = format!("{} Bars are 95% intervals.", rankings[0].origin);
    if estimates.iter().any(|estimate| estimate.value.is_none()) {
        footnote += " A bar with no marker is a one-sided bound: all games won, or all lost.";
    }
    if rankings.len() > MAX_PANELS
        || rankings
            .iter()
            .any(|ranking| ranking.entries.len() > MAX_ROWS)
    {
        footnote += &format!(
            " Some ratings do not fit here; see {}.csv.",
            leaderboard.name
        );
    }
    let pens = Pens::new(study);
    let mut figure = Figure {
        title: leaderboard.title.to_owned(),
        footnote,
        legend: Vec::new(),
        colour_scale: None,
        panels: rankings
            .iter()
            .take(MAX_PANELS)
            .map(|ranking| panel(leaderboard, ranking, &pens))
            .collect(),
        shares_value_axis: true,
    };
    labels::apply_user_labels(chart, &mut figure);
    Some(figure)
}

fn panel(leaderboard: &Leaderboard, ranking: &Ranking, pens: &Pens) -> Panel {
    let mut names = Vec::new();
    let mut marks = vec![Mark::Zero];
    for (row, entry) in ranking.entries.iter().take(MAX_ROWS).enumerate() {
        names.push(entry.name.clone());
        let dot = Dot {
            position: row as f64,
            estimate: entry.estimate,
            is_hollow: false,
        };
        marks.push(Mark::Dot(dot, pens.for_name(&entry.family)));
    }
    let entrants = Axis {
        names,
        ..Axis::default()
    };
    Panel::new(
        ranking.label.clone(),
        entrants,
        metric_axis(&leaderboard.metric, false),
        marks,
    )
}
