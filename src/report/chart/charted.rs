//! A figure with the data behind it.

use crate::model::spec::{Chart, Metric};
use crate::model::table::Tabular;
use crate::pipeline::results::Selection;
use crate::report::draw::Figure;

/// A figure, and what it is made from.
pub struct Charted<'a> {
    pub figure: Figure,
    pub data: Data<'a>,
}

/// The rows of the run's tables that are behind a figure.
pub enum Data<'a> {
    Summaries(Selection<'a>, Vec<&'a Metric>),
    Bins(Selection<'a>, &'a Metric),
    Table(Tabular),
}

/// The cells that a chart has something to show of, and its metrics.
pub fn content<'a>(whole: &Selection<'a>, chart: &Chart) -> (Selection<'a>, Vec<&'a Metric>) {
    let metrics = Vec::from_iter(chart.metrics.iter().filter_map(|name| whole.metric(name)));
    (asked_for(whole, chart).having(&metrics), metrics)
}

/// The cells that pass a chart's filter, with a value or not.
pub fn asked_for<'a>(whole: &Selection<'a>, chart: &Chart) -> Selection<'a> {
    whole.passing(&whole.study.filter(&chart.only))
}
