//! Which pen each series gets. An agent has one colour in every chart of a run.

use std::collections::HashMap;

use crate::model::scene::PALETTE;
use crate::model::spec::{CellId, FactorId, Role, Study, Value};
use crate::pipeline::results::Selection;
use crate::report::draw::Pen;

pub struct Pens<'a> {
    study: &'a Study,
    /// The factors whose values own a colour: the agents, or failing those, other names.
    owners: Vec<FactorId>,
    colours: HashMap<String, usize>,
}

impl<'a> Pens<'a> {
    /// Of the whole study, so that a filter changes no colour.
    pub fn new(study: &'a Study) -> Self {
        let is_named = |factor: FactorId| {
            study
                .cells
                .iter()
                .any(|cell| matches!(cell.level(factor), Some(Value::Text(_))))
        };
        let varying = study.varying(&study.all_cells());
        let with_role = |role: Role| {
            let found = varying
                .iter()
                .filter(|&&it| study.factors[it].role == role && is_named(it));
            found
                .copied()
                .take(if role == Role::Agent { usize::MAX } else { 1 })
                .collect::<Vec<_>>()
        };
        let roles = [Role::Agent, Role::Treatment, Role::Setting, Role::World];
        let owners = roles
            .into_iter()
            .map(with_role)
            .find(|it| !it.is_empty())
            .unwrap_or_default();
        let mut colours = HashMap::new();
        for &owner in &owners {
            for level in study.cells.iter().filter_map(|cell| cell.level(owner)) {
                let next = colours.len();
                colours.entry(level.canonical()).or_insert(next);
            }
        }
        Self {
            study,
            owners,
            colours,
        }
    }

    pub fn of_name(&self, name: &str) -> Pen {
        Pen::nth(self.colours.get(name).copied().unwrap_or(0))
    }

    /// For a cell in no series. Where two seats vary, it is that of the one among `factors`.
    pub fn of_cell(&self, cell: CellId, factors: &[FactorId]) -> Pen {
        let owner = self.owner_among(factors).or(self.owners.first().copied());
        let level = owner.and_then(|owner| self.study.cells[cell].level(owner));
        level.map_or(Pen::default(), |level| self.of_name(&level.canonical()))
    }

    /// For `count` series that are no agent's. They take other colours while there are any.
    pub fn others(&self, count: usize) -> impl Iterator<Item = Pen> + use<> {
        let taken = self.colours.len().min(PALETTE.len().saturating_sub(count));
        (0..count).map(move |index| Pen {
            colour: taken + index,
            ..Pen::nth(index)
        })
    }

    /// For each cell shown, that of its series, which is the cells that agree on `factors`.
    pub fn of_series(&self, shown: &Selection, factors: &[FactorId]) -> HashMap<CellId, Pen> {
        let series = self.study.group(&shown.cells, factors);
        let owned = |cells: &Vec<CellId>| self.of_cell(cells[0], factors);
        let pens: Vec<Pen> = match self.owner_among(factors) {
            None if factors.is_empty() => {
                return shown
                    .cells
                    .iter()
                    .map(|&cell| (cell, self.of_cell(cell, &[])))
                    .collect();
            }
            None => self.others(series.len()).collect(),
            Some(owner) if self.study.group(&shown.cells, &[owner]).len() == series.len() => {
                series.iter().map(owned).collect()
            }
            // One agent's several series differ in marker and dash alone.
            Some(_) => {
                let patterned = |(pattern, cells)| Pen {
                    pattern,
                    ..owned(cells)
                };
                series.iter().enumerate().map(patterned).collect()
            }
        };
        let paired = series.into_iter().zip(pens);
        paired
            .flat_map(|(cells, pen)| cells.into_iter().map(move |cell| (cell, pen)))
            .collect()
    }

    fn owner_among(&self, factors: &[FactorId]) -> Option<FactorId> {
        self.owners
            .iter()
            .copied()
            .find(|owner| factors.contains(owner))
    }
}
