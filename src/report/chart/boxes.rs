//! Box plots side by side.

use super::arrangement::Arrangement;
use super::labels::{metric_axis, trial_counts};
use super::pens::Pens;
use crate::model::spec::{CellId, Chart, Metric};
use crate::pipeline::results::Selection;
use crate::report::draw::{Figure, Mark, Panel};
use crate::stats::spread::Whiskers;
use crate::support::error::Result;

pub fn figure(shown: &Selection, chart: &Chart, metric: &Metric) -> Result<Figure> {
    let (study, pens) = (shown.study, Pens::new(shown.study));
    let arrangement = Arrangement::of_boxes(shown, chart);
    let series = pens.of_series(shown, &arrangement.series);
    let (groups, remark) = arrangement.split(shown);
    let panel = |cells: &Vec<CellId>| {
        let (position, rows) = arrangement.row_axis(study, cells);
        let mut marks = Vec::new();
        for (row, cell) in rows.iter().map(|cells| cells[0]).enumerate() {
            if let Some(summary) = shown.summary(cell, metric)
                && let Some(spread) = summary.spread()
            {
                let (source, tally) = (shown.cell(cell).source(), shown.cell(cell).tally(metric)?);
                let whiskers = Whiskers::new(&source.levels(&metric.name, &tally)?, &spread);
                let pen = match arrangement.series[..] {
                    [] => pens.of_cell(cell, &arrangement.rows),
                    _ => series[&cell],
                };
                marks.push(Mark::Box(
                    row as f64,
                    spread,
                    whiskers,
                    summary.estimate(),
                    pen,
                ));
            }
        }
        let title = study.describe(cells[0], &arrangement.panels);
        Ok(Panel::new(
            title,
            position,
            metric_axis(metric, chart.log_y),
            marks,
        ))
    };
    Ok(Figure {
        title: format!("{}: distribution{}", metric.label, arrangement.by(study)),
        footnote: format!(
            "Boxes of {}. A box spans the middle half, with a line at the median; whiskers reach the furthest \
             values within 1.5 box lengths. The solid dot is the mean, with its 95% interval.{remark}",
            trial_counts(shown, metric, &groups.concat())
        ),
        legend: Vec::new(),
        ramp: None,
        panels: groups.iter().map(panel).collect::<Result<_>>()?,
        shares_values: false,
    })
}
