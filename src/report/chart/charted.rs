//! Selects the data that a chart shows, and keeps it with the figure for export.

use crate::model::spec::{Chart, ChartStyle, Metric};
use crate::model::table::Tabular;
use crate::pipeline::results::Selection;
use crate::report::draw::Figure;

/// One of a run's charts.
pub struct NamedChart<'a> {
    /// The stem of the chart's file names, which is unique within the run.
    pub name: String,
    pub charted: Charted<'a>,
    pub look: ChartStyle,
    /// The index of the study's claim that the chart illustrates, if any.
    pub claim: Option<usize>,
}

/// A figure with the data that it was built from.
pub struct Charted<'a> {
    pub figure: Figure,
    pub data: Data<'a>,
}

/// The rows of the run's tables that are behind a figure.
pub enum Data<'a> {
    /// The summary statistics of some metrics in the selected cells.
    Summaries(Selection<'a>, Vec<&'a Metric>),
    /// The histogram bins of one metric in the selected cells.
    Bins(Selection<'a>, &'a Metric),
    /// A table that the kind supplied, such as a leaderboard.
    Table(Tabular),
}

/// Returns the cells that pass the chart's filter and have a value to show, and its metrics.
pub fn content<'a>(whole: &Selection<'a>, chart: &Chart) -> (Selection<'a>, Vec<&'a Metric>) {
    let metrics: Vec<&Metric> = chart
        .metrics
        .iter()
        .filter_map(|name| whole.metric(name))
        .collect();
    (filtered_cells(whole, chart).having(&metrics), metrics)
}

/// Returns the cells that pass the chart's filter, including those without a value.
pub fn filtered_cells<'a>(whole: &Selection<'a>, chart: &Chart) -> Selection<'a> {
    whole.passing(&whole.study.filter(&chart.only))
}

impl Charted<'_> {
    /// The metrics on the chart. There are none for a table that the kind supplied.
    pub fn metrics(&self) -> &[&Metric] {
        match &self.data {
            Data::Summaries(_, metrics) => metrics,
            Data::Bins(_, metric) => std::slice::from_ref(metric),
            Data::Table(_) => &[],
        }
    }
}
