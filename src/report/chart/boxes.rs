//! Builds the figure for a chart of box plots.

use super::arrangement::{Arrangement, PanelCells};
use super::labels::{metric_axis, trial_counts};
use super::pens::Pens;
use crate::model::spec::{CellId, Chart, Metric};
use crate::pipeline::results::Selection;
use crate::report::draw::{BoxPlot, Figure, Mark, Panel};
use crate::stats::spread::Whiskers;
use crate::support::error::Result;

/// Builds a figure with a box plot of `metric` for each cell, one to a row.
pub fn figure(shown: &Selection, chart: &Chart, metric: &Metric) -> Result<Figure> {
    let study = shown.study;
    let arrangement = Arrangement::for_boxes(shown, chart);
    let pens = Pens::new(study);
    let series_pens = pens.by_series(shown, &arrangement.series);
    let PanelCells {
        groups,
        truncation_note,
    } = arrangement.split_into_panels(shown);
    let mut panels = Vec::new();
    for cells in &groups {
        let (position, rows) = arrangement.row_axis(study, cells);
        let mut marks = Vec::new();
        for (row, cell) in rows.iter().map(|cells| cells[0]).enumerate() {
            if let Some(plot) = box_plot(shown, cell, metric, row)? {
                let pen = if arrangement.series.is_empty() {
                    pens.for_cell(cell, &arrangement.rows)
                } else {
                    series_pens[&cell]
                };
                marks.push(Mark::Box(plot, pen));
            }
        }
        let title = study.describe(cells[0], &arrangement.panels);
        let value = metric_axis(metric, chart.log_y);
        panels.push(Panel::new(title, position, value, marks));
    }
    Ok(Figure {
        title: format!(
            "{}: distribution{}",
            metric.label,
            arrangement.title_suffix(study)
        ),
        footnote: format!(
            "Boxes of {}. A box spans the middle half, with a line at the median; whiskers reach the furthest \
             values within 1.5 box lengths. The solid dot is the mean, with its 95% interval.{truncation_note}",
            trial_counts(shown, metric, &groups.concat())
        ),
        legend: Vec::new(),
        colour_scale: None,
        panels,
        shares_value_axis: false,
    })
}

/// Returns the box plot of one cell, or `None` if the cell has no quartiles of `metric`.
fn box_plot(
    shown: &Selection,
    cell: CellId,
    metric: &Metric,
    row: usize,
) -> Result<Option<BoxPlot>> {
    let Some(summary) = shown.summary(cell, metric) else {
        return Ok(None);
    };
    let Some(spread) = summary.spread() else {
        return Ok(None);
    };
    let tally = shown.cell(cell).tally(metric)?;
    let levels = shown.cell(cell).source().levels(&metric.name, &tally)?;
    Ok(Some(BoxPlot {
        position: row as f64,
        whiskers: Whiskers::new(&levels, &spread),
        spread,
        mean: summary.estimate(),
    }))
}
