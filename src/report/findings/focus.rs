//! The cells that a report's findings are about.

use crate::model::spec::{CellId, FactorId, Role, Study};
use crate::model::wording::MAX_NAMED;
use crate::pipeline::results::Results;

/// Whether a factor sets algorithms against each other. A size or a depth does not.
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

/// The factors that vary in a run, split by [`is_rival`].
pub struct VaryingFactors {
    pub rivals: Vec<FactorId>,
    /// The conditions under which the rivals are compared, such as a size.
    pub conditions: Vec<FactorId>,
}

impl VaryingFactors {
    pub fn new(results: &Results) -> Self {
        let varying = results.varying.iter().copied();
        let (rivals, conditions) = varying.partition(|&factor| is_rival(&results.study, factor));
        Self { rivals, conditions }
    }
}

/// The cells that the findings name. These are all the cells, unless algorithms are compared under
/// many conditions. Then they are the cells of the last condition that has the most algorithms.
pub struct Focus {
    pub cells: Vec<CellId>,
    /// The factors that vary in the run, but have one value in these cells.
    pub fixed: Vec<FactorId>,
    /// The factors that tell these cells apart.
    pub compared: Vec<FactorId>,
}

impl Focus {
    pub fn new(results: &Results) -> Self {
        let study = &results.study;
        let VaryingFactors { rivals, conditions } = VaryingFactors::new(results);
        let groups = study.group(&study.all_cells(), &conditions);
        let largest = groups.into_iter().max_by_key(Vec::len).unwrap_or_default();
        if conditions.is_empty() || largest.len() < 2 || study.cells.len() <= MAX_NAMED {
            return Self {
                cells: study.all_cells(),
                fixed: Vec::new(),
                compared: results.varying.clone(),
            };
        }
        Self {
            cells: largest,
            fixed: conditions,
            compared: rivals,
        }
    }

    /// The cells that lack no trials, from the highest mean of `metric` to the lowest.
    pub fn ranked(&self, results: &Results, metric: &str) -> Vec<CellId> {
        let mut means = Vec::new();
        for &cell in &self.cells {
            if results.cells[cell].is_complete()
                && let Some(mean) = results.mean(cell, metric)
            {
                means.push((cell, mean));
            }
        }
        means.sort_by(|(_, a), (_, b)| b.total_cmp(a));
        means.into_iter().map(|(cell, _)| cell).collect()
    }
}
