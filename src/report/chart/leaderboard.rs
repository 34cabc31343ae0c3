//! The chart of a leaderboard: each entrant's estimate, with its interval.

use super::labels::{self, metric_axis};
use super::pens::Pens;
use crate::model::spec::{Chart, Study};
use crate::pipeline::extension::{Leaderboard, Ranking};
use crate::report::draw::{Axis, Dot, Figure, Mark, Panel};

const MAX_PANELS: usize = 12;
const MAX_ROWS: usize = 60;

/// Returns `None` unless some entrant has an estimate or a bound.
pub fn figure(study: &Study, leaderboard: &Leaderboard, chart: &Chart) -> Option<Figure> {
    let rankings = &leaderboard.rankings;
    let entries = rankings.iter().flat_map(|ranking| &ranking.entries);
    let estimates: Vec<_> = entries.map(|entry| entry.estimate).collect();
    estimates
        .iter()
        .find_map(|estimate| estimate.low.or(estimate.high))?;

    let mut footnote = format!("{} Bars are 95% intervals.", rankings[0].origin);
    if estimates.iter().any(|estimate| estimate.value.is_none()) {
        footnote += " A bar with no marker is a bound from a clean sweep.";
    }
    if rankings.len() > MAX_PANELS
        || rankings
            .iter()
            .any(|ranking| ranking.entries.len() > MAX_ROWS)
    {
        footnote += &format!(" Not all fit here; {}.csv has them.", leaderboard.name);
    }
    let pens = Pens::new(study);
    let mut figure = Figure {
        title: leaderboard.title.to_owned(),
        footnote,
        legend: Vec::new(),
        ramp: None,
        panels: rankings
            .iter()
            .take(MAX_PANELS)
            .map(|ranking| panel(leaderboard, ranking, &pens))
            .collect(),
        shares_values: true,
    };
    labels::apply(chart, &mut figure);
    Some(figure)
}

fn panel(leaderboard: &Leaderboard, ranking: &Ranking, pens: &Pens) -> Panel {
    let mut names = Vec::new();
    let mut marks = vec![Mark::Zero];
    for (row, entry) in ranking.entries.iter().take(MAX_ROWS).enumerate() {
        names.push(entry.name.clone());
        let dot = Dot {
            at: row as f64,
            estimate: entry.estimate,
            is_hollow: false,
        };
        marks.push(Mark::Dot(dot, pens.of_name(&entry.family)));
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
