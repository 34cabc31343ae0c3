//! Some cells of one run or of several, as a chart or a table shows them.

use std::collections::HashSet;

use super::cell::CellResults;
use super::run::Results;
use super::summary::Summary;
use crate::model::spec::{CellId, FactorId, Filter, Metric, Study};
use crate::support::group_by::group_by;

#[derive(Clone)]
pub struct Selection<'a> {
    /// Their cells follow each other in `study`.
    runs: &'a [Results],
    pub study: &'a Study,
    pub cells: Vec<CellId>,
    /// The factors that tell those apart.
    pub varying: Vec<FactorId>,
}

impl Results {
    pub(crate) fn whole(&self) -> Selection<'_> {
        Selection::of(std::slice::from_ref(self), &self.study)
    }
}

impl<'a> Selection<'a> {
    pub(super) fn of(runs: &'a [Results], study: &'a Study) -> Self {
        let cells = study.all_cells();
        Self {
            runs,
            study,
            varying: study.varying(&cells),
            cells,
        }
    }

    pub fn passing(&self, filter: &Filter) -> Self {
        let mut cells = self.cells.clone();
        cells.retain(|&cell| self.study.cells[cell].passes(filter));
        Self {
            varying: self.study.varying(&cells),
            cells,
            ..*self
        }
    }

    /// Those that have a value of any of the metrics. They keep their labels.
    pub fn having(&self, metrics: &[&Metric]) -> Self {
        let mut kept = self.clone();
        kept.cells.retain(|&cell| {
            metrics
                .iter()
                .any(|metric| self.summary(cell, metric).is_some())
        });
        kept
    }

    /// A sentence on the cells that have nothing to show because every trial failed, if there are any.
    pub fn all_failed(&self) -> Option<String> {
        let has_failed = |&cell: &CellId| {
            let CellResults { results, id } = self.cell(cell);
            results.cells[id].failed == results.study.cells[id].trials
        };
        let failed = Vec::from_iter(self.cells.iter().copied().filter(has_failed));
        let first = *failed.first().filter(|_| failed.len() < self.cells.len())?;
        let (apart, mut shared) = (self.study.varying(&failed), self.varying.clone());
        shared.retain(|factor| !apart.contains(factor));
        let key = |cell: CellId| self.study.cells[cell].key(&shared);
        let alike = self
            .cells
            .iter()
            .filter(|&&cell| key(cell) == key(first))
            .count();
        Some(match alike == failed.len() {
            true => format!(
                "Every trial failed with {}.",
                self.study.describe(first, &shared)
            ),
            false => format!(
                "Every trial failed in {} of the {} cases, such as {}.",
                failed.len(),
                self.cells.len(),
                self.study.describe(first, &self.varying)
            ),
        })
    }

    /// Each run that has any of the cells, with those cells as that run numbers them.
    pub fn by_run(&self) -> Vec<(&'a Results, HashSet<CellId>)> {
        let found = self.cells.iter().map(|&cell| self.cell(cell));
        let groups = group_by(found, |cell| std::ptr::from_ref(cell.results));
        groups
            .iter()
            .map(|run| (run[0].results, run.iter().map(|it| it.id).collect()))
            .collect()
    }

    /// The cell in its own run.
    pub fn cell(&self, CellId(mut index): CellId) -> CellResults<'a> {
        for results in self.runs {
            match index.checked_sub(results.cells.len()) {
                Some(later) => index = later,
                None => {
                    return CellResults {
                        results,
                        id: CellId(index),
                    };
                }
            }
        }
        unreachable!("the study has just the cells of its runs")
    }

    pub fn metric(&self, name: &str) -> Option<&'a Metric> {
        self.runs.iter().find_map(|run| run.metric(name))
    }

    /// `None` unless some trial has a value.
    pub fn summary(&self, cell: CellId, metric: &Metric) -> Option<&'a Summary> {
        self.cell(cell)
            .summary(&metric.name)
            .filter(|summary| summary.count > 0)
    }
}
