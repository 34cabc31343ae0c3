//! What every sentence about a run needs to know of it.

use crate::model::spec::{CellId, FactorId, Metric, Role, Scale};
use crate::model::wording::mid_sentence;
use crate::pipeline::analysis::Analysis;
use crate::pipeline::results::Results;
use crate::report::findings::Focus;

/// How a sentence shows that a number leaves out some trials, or cuts them short.
#[derive(Clone, Copy)]
pub enum MissingDataStyle {
    /// In brackets, such as "(with 3 capped trials)".
    Words,
    /// With the marks of a table, whose footnotes then say it once.
    Marks,
}

/// Words the findings of one run.
pub struct Narrator<'a> {
    pub analysis: &'a Analysis<'a>,
    pub results: &'a Results,
    pub focus: Focus,
    pub missing_data_style: MissingDataStyle,
}

impl Narrator<'_> {
    /// The name that tells `cell` from the other cells of the focus.
    pub fn name(&self, cell: CellId) -> String {
        self.nickname(cell, &self.focus.compared)
    }

    /// A short name for `cell` by its values of `factors`, such as "astar" or "depth = 4".
    pub fn nickname(&self, cell: CellId, factors: &[FactorId]) -> String {
        self.with_short_settings(self.results.study.nickname(cell, factors))
    }

    /// A cell's values of `factors`, each with its name, such as "agent = astar, size = 10".
    pub fn describe(&self, cell: CellId, factors: &[FactorId]) -> String {
        self.with_short_settings(self.results.study.describe(cell, factors))
    }

    /// A factor's name. A setting needs no prefix where only the first seat's one agent has any swept.
    pub fn factor_name(&self, factor: FactorId) -> &str {
        let study = &self.results.study;
        let name = &study.factors[factor].name;
        let seats = study.seats();
        let Some(agent) = seats
            .first()
            .and_then(|&seat| study.cells[CellId(0)].level(seat))
        else {
            return name;
        };
        let prefix = format!("{agent}.");
        let is_unambiguous = self.results.varying.iter().all(|&other| {
            let other = &study.factors[other];
            match other.role {
                Role::Agent => false,
                Role::Setting => other.name.starts_with(&prefix),
                Role::World | Role::Treatment => !name.ends_with(&format!(".{}", other.name)),
            }
        });
        match name.strip_prefix(&prefix) {
            Some(setting) if is_unambiguous => setting,
            _ => name,
        }
    }

    fn with_short_settings(&self, mut label: String) -> String {
        for &factor in &self.results.varying {
            let full = format!("{} = ", self.results.study.factors[factor].name);
            label = label.replace(&full, &format!("{} = ", self.factor_name(factor)));
        }
        label
    }

    /// Where the focus is, such as ", at size = 30". It is empty if the focus is the whole run.
    pub fn at_focus(&self) -> String {
        match self.describe(self.focus.cells[0], &self.focus.fixed) {
            conditions if conditions.is_empty() => conditions,
            conditions => format!(", at {conditions}"),
        }
    }

    /// Opens `sentence` with a cell's `conditions`, such as "With size = 30, ", if there are any.
    pub fn under(&self, cell: CellId, conditions: &[FactorId], sentence: &str) -> String {
        match self.describe(cell, conditions).as_str() {
            "" => sentence.to_owned(),
            conditions => format!("With {conditions}, {}", mid_sentence(sentence)),
        }
    }

    /// What follows a number to show the trials of `cells` that it leaves out or cuts short.
    pub fn missing_data(&self, cells: &[CellId], metric: &Metric) -> String {
        let missing_data = self.results.missing_data_of(cells, metric);
        match self.missing_data_style {
            MissingDataStyle::Words => missing_data.aside(),
            MissingDataStyle::Marks => missing_data.marks(),
        }
    }

    /// The opponent that a rating is against, if `cells` all have the same one and differ only in
    /// the first seat's agent or its settings. Only then does a higher rating mean a stronger agent.
    pub fn common_opponent(&self, metric: &Metric, cells: &[CellId]) -> Option<String> {
        let study = &self.results.study;
        let [agent, opponent] = study.seats()[..] else {
            return None;
        };
        let name = study.cells[cells[0]].values[opponent].as_ref()?.to_string();
        let is_of_the_agent = |factor: FactorId| match study.factors[factor].role {
            Role::Setting => !study.factors[factor].name.starts_with(&format!("{name}.")),
            _ => factor == agent,
        };
        let differing = study.varying(cells);
        (metric.is_rating() && differing.into_iter().all(is_of_the_agent)).then_some(name)
    }
}

/// Whether a metric's label says that something happens, as "Red wins" does. The label of a yes/no
/// that a user's code reports is only its name.
pub fn is_event(metric: &Metric) -> bool {
    metric.scale == Scale::YesNo && metric.label != metric.name
}
