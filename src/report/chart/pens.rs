//! Assigns a pen to each series, so that an agent has the same colour in every chart of a run.

use std::collections::HashMap;

use crate::model::scene::PALETTE;
use crate::model::spec::{CellId, FactorId, Role, Study, Value};
use crate::pipeline::results::Selection;
use crate::report::draw::Pen;

/// The colours of a study's agents, or of other named values if no agent varies.
pub struct Pens<'a> {
    study: &'a Study,
    /// The factors whose values have fixed colours.
    coloured_factors: Vec<FactorId>,
    /// The palette index of each value of those factors.
    colours: HashMap<String, usize>,
}

impl<'a> Pens<'a> {
    /// Assigns colours from the whole study, so that filtering a chart changes none of them.
    pub fn new(study: &'a Study) -> Self {
        let coloured_factors = coloured_factors(study);
        let mut colours = HashMap::new();
        for &factor in &coloured_factors {
            for level in study.cells.iter().filter_map(|cell| cell.level(factor)) {
                let next = colours.len();
                colours.entry(level.canonical()).or_insert(next);
            }
        }
        Self {
            study,
            coloured_factors,
            colours,
        }
    }

    /// Returns the pen of a named value, such as an agent, or the first pen for an unknown name.
    pub fn for_name(&self, name: &str) -> Pen {
        Pen::nth(self.colours.get(name).copied().unwrap_or(0))
    }

    /// Returns the pen of the cell's named value. If the cell has several, as when two agents
    /// vary, a value of one of `factors` is preferred.
    pub fn for_cell(&self, cell: CellId, factors: &[FactorId]) -> Pen {
        let factor = self
            .coloured_factor_in(factors)
            .or(self.coloured_factors.first().copied());
        let level = factor.and_then(|factor| self.study.cells[cell].level(factor));
        level.map_or(Pen::default(), |level| self.for_name(&level.canonical()))
    }

    /// Returns pens for `count` series that have no fixed colour. They avoid the fixed colours as
    /// far as the palette allows.
    pub fn spare(&self, count: usize) -> impl Iterator<Item = Pen> + use<> {
        let first_colour = self.colours.len().min(PALETTE.len().saturating_sub(count));
        (0..count).map(move |index| Pen {
            colour: first_colour + index,
            ..Pen::nth(index)
        })
    }

    /// Maps each cell shown to the pen of its series. The cells of a series agree on `factors`.
    pub fn by_series(&self, shown: &Selection, factors: &[FactorId]) -> HashMap<CellId, Pen> {
        if factors.is_empty() {
            return shown
                .cells
                .iter()
                .map(|&cell| (cell, self.for_cell(cell, &[])))
                .collect();
        }
        let series = self.study.group(&shown.cells, factors);
        let mut pens: Vec<Pen> = Vec::new();
        if let Some(factor) = self.coloured_factor_in(factors) {
            pens.extend(series.iter().map(|cells| self.for_cell(cells[0], factors)));
            // Several series of one agent share its colour, so they need their own patterns.
            if self.study.group(&shown.cells, &[factor]).len() != series.len() {
                for (index, pen) in pens.iter_mut().enumerate() {
                    pen.pattern = index;
                }
            }
        } else {
            pens.extend(self.spare(series.len()));
        }
        series
            .into_iter()
            .zip(pens)
            .flat_map(|(cells, pen)| cells.into_iter().map(move |cell| (cell, pen)))
            .collect()
    }

    fn coloured_factor_in(&self, factors: &[FactorId]) -> Option<FactorId> {
        self.coloured_factors
            .iter()
            .copied()
            .find(|factor| factors.contains(factor))
    }
}

/// Returns the factors whose values get fixed colours: all the agents that vary, or else one
/// other varying factor with text values.
fn coloured_factors(study: &Study) -> Vec<FactorId> {
    let mut named = study.varying(&study.all_cells());
    named.retain(|&factor| {
        study
            .cells
            .iter()
            .any(|cell| matches!(cell.level(factor), Some(Value::Text(_))))
    });
    let with_role = |role: Role| {
        named
            .iter()
            .copied()
            .filter(move |&factor| study.factors[factor].role == role)
    };
    let agents: Vec<FactorId> = with_role(Role::Agent).collect();
    if !agents.is_empty() {
        return agents;
    }
    [Role::Treatment, Role::Setting, Role::World]
        .into_iter()
        .flat_map(with_role)
        .take(1)
        .collect()
}
