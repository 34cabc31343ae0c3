//! The chart of a round robin: each player's rating, with its interval.

use super::labels::{self, metric_axis};
use super::pens::Pens;
use crate::model::spec::Chart;
use crate::pipeline::analysis::Standings;
use crate::pipeline::results::Results;
use crate::report::draw::{Axis, Dot, Figure, Mark, Panel};
use crate::report::standings::{elo_metric, label, origin};

const MAX_PANELS: usize = 12;
const MAX_ROWS: usize = 60;

/// `None` unless somebody has a rating or a bound.
pub fn figure(results: &Results, worlds: &[Standings], chart: &Chart) -> Option<Figure> {
    let ratings = || {
        worlds
            .iter()
            .flat_map(|world| &world.players)
            .map(|player| player.elo)
    };
    ratings().find_map(|elo| elo.low.or(elo.high))?;
    let pens = Pens::new(&results.study);
    let panel = |world: &Standings| {
        let players = &world.players[..world.players.len().min(MAX_ROWS)];
        let names = players.iter().map(|player| player.name.clone()).collect();
        let dots = players.iter().enumerate().map(|(row, player)| {
            Mark::Dot(
                Dot {
                    at: row as f64,
                    estimate: player.elo,
                    is_hollow: false,
                },
                pens.of_name(&player.agent),
            )
        });
        Panel::new(
            label(results, world),
            Axis {
                names,
                ..Axis::default()
            },
            metric_axis(&elo_metric(), false),
            [Mark::Zero].into_iter().chain(dots).collect(),
        )
    };
    let mut footnote = format!("{}. Bars are 95% intervals.", origin(results, &worlds[0]));
    if ratings().any(|elo| elo.value.is_none()) {
        footnote += " A bar with no marker is a bound from a clean sweep.";
    }
    if worlds.len() > MAX_PANELS || worlds.iter().any(|world| world.players.len() > MAX_ROWS) {
        footnote += " Not all fit here; ratings.csv has them.";
    }
    let panels = worlds.iter().take(MAX_PANELS).map(panel).collect();
    let mut figure = Figure {
        title: "Ratings".to_owned(),
        footnote,
        legend: Vec::new(),
        ramp: None,
        panels,
        shares_values: true,
    };
    labels::apply(chart, &mut figure);
    Some(figure)
}
