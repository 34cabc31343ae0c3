//! The cells that a report's sentences speak of.

use crate::model::spec::{CellId, FactorId, Role, Study};
use crate::model::wording::MAX_NAMED;
use crate::pipeline::results::Results;

/// Whether a factor sets algorithms against each other, as a size or a depth does not.
pub fn is_rival(study: &Study, factor: FactorId) -> bool {
    match study.factors[factor].role {
        Role::World => false,
        Role::Treatment => study.cells.iter().any(|cell| {
            cell.level(factor)
                .is_some_and(|level| level.number().is_none())
        }),
        Role::Agent | Role::Setting => true,
    }
}

/// Where algorithms are compared over many worlds or sizes, these are the cells of the last one
/// that has the most of them.
pub struct Focus {
    pub cells: Vec<CellId>,
    /// Such as ", at size = 30".
    pub setting: String,
    pub compared: Vec<FactorId>,
}

impl Focus {
    pub fn new(results: &Results) -> Self {
        let study = &results.study;
        let (rivals, settings): (Vec<FactorId>, Vec<FactorId>) = results
            .varying
            .iter()
            .copied()
            .partition(|&factor| is_rival(study, factor));
        let largest = study
            .group(&study.all_cells(), &settings)
            .into_iter()
            .max_by_key(Vec::len)
            .unwrap_or_default();
        if settings.is_empty() || largest.len() < 2 || study.cells.len() <= MAX_NAMED {
            return Self {
                cells: study.all_cells(),
                setting: String::new(),
                compared: results.varying.clone(),
            };
        }
        Self {
            setting: format!(", at {}", study.describe(largest[0], &settings)),
            cells: largest,
            compared: rivals,
        }
    }

    pub fn name(&self, results: &Results, cell: CellId) -> String {
        results.study.nickname(cell, &self.compared)
    }

    /// Those that lack no trials, each with its mean, the highest first.
    pub fn ranked(&self, results: &Results, metric: &str) -> Vec<(CellId, f64)> {
        let complete = self
            .cells
            .iter()
            .filter(|&&cell| results.cells[cell].is_complete());
        let mut ranked: Vec<(CellId, f64)> = complete
            .filter_map(|&cell| Some((cell, results.mean(cell, metric)?)))
            .collect();
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
        ranked
    }
}
