//! The one place that gathers a run's caveats, and decides whether one holds back a verdict.
//!
//! Claims, checks and `[stop]` rules each reach a conclusion from the numbers alone, and then ask
//! [`Gate::objection`] whether it may stand. Every output shows [`Gate::caveats`].

use std::collections::HashMap;

use super::caveats::{intervals, timings, trials};
use crate::model::spec::{CellId, ClaimSpec, Scale};
use crate::pipeline::caveat::{Caveat, Conclusion, GrowthEvidence};
use crate::pipeline::extension::Extension;
use crate::pipeline::results::Results;

/// A run's results, with the extension that knows the caveats of their kind.
#[derive(Clone, Copy)]
pub struct Gate<'a> {
    pub results: &'a Results,
    pub extension: &'a dyn Extension,
}

impl<'a> Gate<'a> {
    /// The caveats that a reader of the run must know. Capped trials and unfinished games are not
    /// among them, since every table marks those beside the number.
    pub fn caveats(self) -> Vec<Caveat> {
        let results = self.results;
        let each = results.per_replicate();
        let mut caveats = Vec::new();
        caveats.extend(trials::reused_unchecked(each));
        for cell in each.cells.keys() {
            caveats.extend(self.on_every_metric(cell));
            for metric in &each.metrics {
                caveats.extend(trials::unreported(each, cell, metric));
                caveats.extend(trials::alarm(each, cell, metric));
                caveats.extend(intervals::implausible(each, cell, metric));
            }
        }
        caveats.extend(intervals::for_headline_metrics(results));
        caveats.extend(timings::for_run(each));
        caveats.extend(self.extension.caveats(each, None));
        self.move_to_merged_cells(&mut caveats);
        caveats
    }

    /// Points each caveat about a cell of one replicate at the cell that merges the replicates.
    fn move_to_merged_cells(self, caveats: &mut [Caveat]) {
        if self.results.study.replicates.is_empty() {
            return;
        }
        let mut merged = HashMap::new();
        for cell in self.results.cells.keys() {
            merged.extend(
                self.results
                    .members(cell)
                    .into_iter()
                    .map(|member| (member, cell)),
            );
        }
        for caveat in caveats {
            caveat.cell = caveat.cell.map(|member| merged[&member]);
        }
    }

    /// The first caveat that undermines `conclusion`, if any does.
    pub fn objection(self, conclusion: Conclusion) -> Option<Caveat> {
        let Conclusion { metric, cells, .. } = conclusion;
        let members: Vec<Vec<CellId>> = cells
            .iter()
            .map(|&cell| self.results.members(cell))
            .collect();
        let growth = conclusion.growth.map(|growth| GrowthEvidence {
            spec: self.claim_per_replicate(growth.spec),
            ..growth
        });
        // The trials of each replicate in turn must be able to bear the conclusion.
        let mut caveats = Vec::new();
        for replicate in 0..members.iter().map(Vec::len).max().unwrap_or(1) {
            let member = |group: &Vec<CellId>| group[replicate % group.len()];
            let cells: Vec<CellId> = members.iter().map(member).collect();
            caveats.extend(self.on_trials(Conclusion {
                cells: &cells,
                growth,
                ..conclusion
            }));
        }
        caveats.extend(intervals::skewed(self.results, metric, cells));
        caveats
            .into_iter()
            .find(|caveat| caveat.undermines(conclusion))
    }

    /// The claim that `spec` is in the study of single replicates, whose factors have other ids.
    fn claim_per_replicate<'c>(self, spec: &'c ClaimSpec) -> &'c ClaimSpec
    where
        'a: 'c,
    {
        let mut claims = self.results.study.claims.iter();
        match claims.position(|claim| std::ptr::eq(claim, spec)) {
            Some(index) => &self.results.per_replicate().study.claims[index],
            None => spec,
        }
    }

    /// The caveats on the trials behind a conclusion, whose cells are those of single replicates.
    fn on_trials(self, conclusion: Conclusion) -> Vec<Caveat> {
        let results = self.results.per_replicate();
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
        caveats
    }

    /// The caveats that concern every metric of one cell of a single replicate.
    fn on_every_metric(self, cell: CellId) -> impl Iterator<Item = Caveat> {
        let each = self.results.per_replicate();
        let found = [
            trials::missing(each, cell),
            trials::failed(each, cell),
            trials::input_changed(each, cell),
            trials::repeated(each, self.extension, cell),
        ];
        found.into_iter().flatten()
    }
}
