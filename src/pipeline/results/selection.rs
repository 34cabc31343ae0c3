//! Some cells of one run or of several, as a chart or a table shows them.

use std::collections::HashSet;

use super::cell::CellResults;
use super::run::Results;
use super::summary::Summary;
use crate::model::spec::{CellId, FactorId, Filter, Metric, Study};
use crate::support::group_by::group_by;

/// A subset of the cells of one run, or of several joined runs.
#[derive(Clone)]
pub struct Selection<'a> {
    /// The runs, whose cells follow one another in `study`.
    runs: &'a [Results],
    pub study: &'a Study,
    pub cells: Vec<CellId>,
    /// The factors that tell the selected cells apart.
    pub varying: Vec<FactorId>,
}

impl Results {
    /// The selection of every cell of the run.
    pub(crate) fn whole(&self) -> Selection<'_> {
        Selection::all_cells(std::slice::from_ref(self), &self.study)
    }
}

impl<'a> Selection<'a> {
    pub(super) fn all_cells(runs: &'a [Results], study: &'a Study) -> Self {
        let cells = study.all_cells();
        Self {
            runs,
            study,
            varying: study.varying(&cells),
            cells,
        }
    }

    /// The selected cells that pass `filter`.
    pub fn passing(&self, filter: &Filter) -> Self {
        let mut cells = self.cells.clone();
        cells.retain(|&cell| self.study.cells[cell].passes(filter));
        self.with_cells(cells)
    }

    /// A selection of other `cells` of the same runs.
    pub fn with_cells(&self, cells: Vec<CellId>) -> Self {
        Self {
            varying: self.study.varying(&cells),
            cells,
            ..*self
        }
    }

    /// The selected cells that have a value of any of `metrics`. They keep their labels.
    pub fn having(&self, metrics: &[&Metric]) -> Self {
        let mut kept = self.clone();
        kept.cells.retain(|&cell| {
            metrics
                .iter()
                .any(|metric| self.summary(cell, metric).is_some())
        });
        kept
    }

    /// A sentence on the cells in which every trial failed, if there are some and other cells have
    /// results.
    pub fn all_failed(&self) -> Option<String> {
        let has_failed = |&cell: &CellId| {
            let CellResults { results, id } = self.cell(cell);
            results.cells[id].failed == results.study.cells[id].trials
        };
        let failed: Vec<CellId> = self.cells.iter().copied().filter(has_failed).collect();
        if failed.is_empty() || failed.len() == self.cells.len() {
            return None;
        }
        let first = failed[0];
        let differing = self.study.varying(&failed);
        let mut shared = self.varying.clone();
        shared.retain(|factor| !differing.contains(factor));
        let key = |cell: CellId| self.study.cells[cell].key(&shared);
        let matching = self.cells.iter().filter(|&&cell| key(cell) == key(first));
        // The values that the failed cells share describe them only if no other cell has those values.
        if matching.count() == failed.len() {
            return Some(format!(
                "Every trial failed with {}.",
                self.study.describe(first, &shared)
            ));
        }
        Some(format!(
            "Every trial failed in {} of the {} cases, such as {}.",
            failed.len(),
            self.cells.len(),
            self.study.describe(first, &self.varying)
        ))
    }

    /// Each run that has any of the cells, with those cells as that run numbers them.
    pub fn by_run(&self) -> Vec<(&'a Results, HashSet<CellId>)> {
        let cells = self.cells.iter().map(|&cell| self.cell(cell));
        let groups = group_by(cells, |cell| std::ptr::from_ref(cell.results));
        groups
            .iter()
            .map(|run| (run[0].results, run.iter().map(|cell| cell.id).collect()))
            .collect()
    }

    /// The results of a cell, in the run that it comes from.
    pub fn cell(&self, CellId(mut index): CellId) -> CellResults<'a> {
        for results in self.runs {
            if index < results.cells.len() {
                let id = CellId(index);
                return CellResults { results, id };
            }
            index -= results.cells.len();
        }
        unreachable!("the study has just the cells of its runs")
    }

    /// The metric of this name in the first run that has one.
    pub fn metric(&self, name: &str) -> Option<&'a Metric> {
        self.runs.iter().find_map(|run| run.metric(name))
    }

    /// The summary of a metric in a cell, or `None` unless some trial has a value.
    pub fn summary(&self, cell: CellId, metric: &Metric) -> Option<&'a Summary> {
        self.cell(cell)
            .summary(&metric.name)
            .filter(|summary| summary.count > 0)
    }
}
