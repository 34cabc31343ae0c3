//! The one place that gathers a run's caveats, and decides whether one holds back a verdict.
//!
//! Claims, checks and `[stop]` rules each reach a conclusion from the numbers alone, and then ask
//! [`Gate::objection`] whether it may stand. Every output shows [`Gate::caveats`].

use super::caveats::{intervals, timings, trials};
use crate::model::spec::{CellId, Scale};
use crate::pipeline::caveat::{Caveat, Conclusion};
use crate::pipeline::extension::Extension;
use crate::pipeline::results::Results;

/// A run's results, with the extension that knows the caveats of their kind.
#[derive(Clone, Copy)]
pub struct Gate<'a> {
    pub results: &'a Results,
    pub extension: &'a dyn Extension,
}

impl Gate<'_> {
    /// The caveats that a reader of the run must know. Capped trials and unfinished games are not
    /// among them, since every table marks those beside the number.
    pub fn caveats(self) -> Vec<Caveat> {
        let results = self.results;
        let mut caveats = Vec::new();
        caveats.extend(trials::reused_unchecked(results));
        for cell in results.cells.keys() {
            caveats.extend(self.on_every_metric(cell));
            for metric in &results.metrics {
                caveats.extend(trials::unreported(results, cell, metric));
                caveats.extend(trials::alarm(results, cell, metric));
                caveats.extend(intervals::implausible(results, cell, metric));
            }
        }
        caveats.extend(intervals::for_headline_metrics(results));
        caveats.extend(timings::for_run(results));
        caveats.extend(self.extension.caveats(results, None));
        caveats
    }

    /// The first caveat that undermines `conclusion`, if any does.
    pub fn objection(self, conclusion: Conclusion) -> Option<Caveat> {
        let results = self.results;
        let Conclusion { metric, cells, .. } = conclusion;
        let mut caveats = Vec::new();
        for &cell in cells {
            caveats.extend(self.on_every_metric(cell));
            caveats.extend(trials::capped(
                results,
                cell,
                metric,
                conclusion.growth.is_some(),
            ));
            caveats.extend(trials::unreported(results, cell, metric));
            caveats.extend(trials::unfinished(results, cell, metric));
            caveats.extend(intervals::implausible(results, cell, metric));
        }
        if metric.scale == Scale::Time && cells.len() > 1 {
            caveats.extend(timings::pooled(results, cells));
        }
        caveats.extend(self.extension.caveats(results, Some(conclusion)));
        caveats.extend(intervals::skewed(results, metric, cells));
        caveats
            .into_iter()
            .find(|caveat| caveat.undermines(conclusion))
    }

    /// The caveats that concern every metric of one cell.
    fn on_every_metric(self, cell: CellId) -> impl Iterator<Item = Caveat> {
        let found = [
            trials::missing(self.results, cell),
            trials::failed(self.results, cell),
            trials::input_changed(self.results, cell),
            trials::repeated(self.results, self.extension, cell),
        ];
        found.into_iter().flatten()
    }
}
