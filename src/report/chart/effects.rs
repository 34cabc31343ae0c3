//! Builds the figure that shows how much each parameter of a sweep matters.

use super::charted::{Charted, Data};
use super::labels::metric_axis;
use crate::model::spec::CellId;
use crate::pipeline::results::Results;
use crate::report::draw::{Axis, Dot, Figure, Mark, Panel, Pen};
use crate::report::findings::Sweep;
use crate::report::table::sweep;

/// The name of the chart's files.
pub const NAME: &str = "effects";
/// With fewer parameters than this, the chart of the means shows their effects well enough.
const MIN_PARAMETERS: usize = 3;

/// A dot for each parameter, at the gap between its highest value and its lowest.
pub fn chart<'a>(results: &Results, found: &Sweep) -> Option<Charted<'a>> {
    if found.effects.len() < MIN_PARAMETERS {
        return None;
    }
    let study = &results.study;
    let metric = found.metric;
    let mut names = Vec::new();
    let mut marks = Vec::new();
    for (row, effect) in found.effects.iter().enumerate() {
        let level = |cell: CellId| {
            study.cells[cell]
                .level(effect.factor)
                .map(ToString::to_string)
        };
        let [best, worst] = [level(effect.best)?, level(effect.worst)?];
        let name = &study.factors[effect.factor].name;
        names.push(format!("{name}: {best} or {worst}"));
        let dot = Dot {
            position: row as f64,
            estimate: effect.contrast.estimate,
            is_hollow: !effect.contrast.is_clear(),
        };
        marks.push(Mark::Dot(dot, Pen::default()));
    }
    let value = if metric.is_measured() {
        Axis {
            title: "Ratio".to_owned(),
            is_log: true,
            must_cover: vec![1.0],
            ..Axis::default()
        }
    } else {
        marks.insert(0, Mark::Zero);
        Axis {
            title: "Difference".to_owned(),
            ..metric_axis(metric, false)
        }
    };
    let parameters = Axis {
        names,
        ..Axis::default()
    };
    let figure = Figure {
        title: format!("{}: how much each parameter matters", metric.label),
        footnote:
            "Each dot compares the two values of a parameter that differ most, on average over \
             the other parameters. Bars are 95% intervals, and a hollow dot is not significant."
                .to_owned(),
        legend: Vec::new(),
        colour_scale: None,
        panels: vec![Panel::new(String::new(), parameters, value, marks)],
        shares_value_axis: true,
    };
    let data = Data::Table(sweep::effects(results, found));
    Some(Charted { figure, data })
}
