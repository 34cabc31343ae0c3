//! The declaration of a kind of experiment, from which validation, `list` and reports all derive.

use std::any::TypeId;

use super::{Chart, Metric, Param};

/// The tables' own columns, and the keys that belong above `[params]`.
const RESERVED_NAMES: &str = "seed trials metric unit count failed mean sd ci_low ci_high min p05 \
    p25 median p75 p95 max exact trial low high exact_share fact value over level_a level_b \
    difference p_value host claim verdict best plausible exponent base note error";

/// Everything that the harness knows of an experiment before it runs one.
#[derive(Clone, Debug)]
pub struct Kind {
    pub(crate) name: String,
    pub(crate) about: String,
    pub(crate) revision: u32,
    pub(crate) trials: u64,
    pub(crate) params: Vec<Param>,
    /// The state that its agents play from, if it has any.
    pub(crate) game: Option<TypeId>,
    pub(crate) metrics: Vec<Metric>,
    /// Names with their labels.
    pub(crate) facts: Vec<(String, String)>,
    pub(crate) charts: Vec<Chart>,
    /// The config names a command, and makes up the parameters and metrics.
    pub(crate) runs_command: bool,
}

impl Kind {
    /// `name` is what a config's `kind` says, and `about` is one line for `ludometer list`.
    pub fn new(name: &str, about: &str) -> Self {
        Self {
            name: name.into(),
            about: about.into(),
            revision: 1,
            trials: 100,
            params: Vec::new(),
            game: None,
            metrics: Vec::new(),
            facts: Vec::new(),
            charts: Vec::new(),
            runs_command: false,
        }
    }

    /// Raise it from 1 whenever a change to the code changes results, so that none are reused.
    pub fn revision(self, revision: u32) -> Self {
        Self { revision, ..self }
    }

    /// Trials for each cell where the config does not say; otherwise 100.
    pub fn trials(self, trials: u64) -> Self {
        Self { trials, ..self }
    }

    /// Adds a parameter. Tables have their columns in this order.
    pub fn param(mut self, param: Param) -> Self {
        self.params.push(param);
        self
    }

    /// Adds a metric.
    pub fn metric(mut self, metric: Metric) -> Self {
        self.metrics.push(metric);
        self
    }

    /// Adds a value known without trials, which a [`Theory`](super::Theory) supplies.
    /// `label` names it in the report: `.fact("min_rolls", "Fewest rolls")`.
    pub fn fact(mut self, name: &str, label: &str) -> Self {
        self.facts.push((name.into(), label.into()));
        self
    }

    /// Adds a chart. A kind with none gets one for each headline metric.
    pub fn chart(mut self, chart: Chart) -> Self {
        self.charts.push(chart);
        self
    }

    /// Lets a [`Param::agent`] name the agents that are registered for the state `S`.
    pub(crate) fn with_agents_of<S: 'static>(self) -> Self {
        Self { game: Some(TypeId::of::<S>()), ..self }
    }

    /// Whether the tables need this name for something other than a parameter.
    pub(crate) fn has_column(&self, name: &str) -> bool {
        RESERVED_NAMES.split_whitespace().any(|reserved| reserved == name)
            || self.metrics.iter().any(|metric| metric.name == name)
    }

    pub(crate) fn is_timed(&self) -> bool {
        self.metrics.iter().any(Metric::is_measured)
    }
}
