//! The chart of a round robin: each player's rating, with its interval.

use super::labels::metric_axis;
use crate::analysis::{Analysis, Standings};
use crate::report::draw::{Axis, Dot, Figure, Mark, Panel, Pen};
use crate::report::standings::{elo_metric, label, origin};

const MAX_PANELS: usize = 12;
const MAX_ROWS: usize = 60;

/// `None` unless somebody has a rating or a bound.
pub fn figure(analysis: &Analysis) -> Option<Figure> {
    let (results, worlds) = (analysis.results, &analysis.standings);
    let ratings = || worlds.iter().flat_map(|world| &world.players).map(|player| player.elo);
    ratings().find_map(|elo| elo.low.or(elo.high))?;
    let panel = |world: &Standings| {
        let players = &world.players[..world.players.len().min(MAX_ROWS)];
        let names = players.iter().map(|player| player.name.clone()).collect();
        let dots = players.iter().enumerate().map(|(row, player)| {
            Mark::Dot(Dot { at: row as f64, estimate: player.elo, is_hollow: false }, Pen(0))
        });
        Panel {
            title: label(results, world),
            position: Axis { names, ..Axis::default() },
            value: metric_axis(&elo_metric(), false),
            marks: [Mark::Zero].into_iter().chain(dots).collect(),
        }
    };
    let mut caption = format!("{}. Bars are 95% intervals.", origin(results, &worlds[0]));
    if ratings().any(|elo| elo.value.is_none()) {
        caption += " A bar with no symbol is a bound from a clean sweep.";
    }
    if worlds.len() > MAX_PANELS || worlds.iter().any(|world| world.players.len() > MAX_ROWS) {
        caption += " Not all fit here; ratings.csv has them.";
    }
    let panels = worlds.iter().take(MAX_PANELS).map(panel).collect();
    Some(Figure {
        title: "Ratings".to_owned(),
        caption,
        legend: Vec::new(),
        ramp: None,
        panels,
        shares_values: true,
    })
}
