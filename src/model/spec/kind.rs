//! The declaration of a kind of experiment, from which validation, `list` and reports all derive.

use std::any::TypeId;

use super::{Chart, Metric, Param, Theory};
use crate::support::error::unknown;

/// The names that no parameter may have: the tables' own columns, and keys that belong above
/// `[params]`.
const RESERVED_NAMES: &str = "seed trials metric unit count failed mean sd ci_low ci_high min p05 \
    p25 median p75 p95 max exact trial low high exact_share fact value over level_a level_b \
    difference p_value host claim verdict best plausible exponent base note error";

/// Everything that the harness knows of an experiment before it runs one.
///
/// ```
/// use ludometer::{Chart, Kind, Metric, Param};
///
/// let kind = Kind::new("dice", "The sum of some dice")
///     .revision(2)
///     .trials(10_000)
///     .param(Param::int("dice", 2, 1..=100))
///     .metric(Metric::number("sum", "The sum", "pips"))
///     .fact("most", "The greatest sum")
///     .chart(Chart::histogram("sum"));
/// ```
#[derive(Clone, Debug)]
pub struct Kind {
    pub(crate) name: String,
    pub(crate) about: String,
    pub(crate) revision: u32,
    pub(crate) trials: u64,
    pub(crate) params: Vec<Param>,
    /// The type of the state that the kind's agents play from, if it has agents.
    pub(crate) game: Option<TypeId>,
    pub(crate) metrics: Vec<Metric>,
    /// The name and the label of each fact.
    pub(crate) facts: Vec<(String, String)>,
    pub(crate) charts: Vec<Chart>,
    /// Whether the kind runs a user's program or function, so that the config may add parameters and
    /// metrics of its own.
    pub(crate) runs_user_code: bool,
    /// The name of the kind's extension, if it has one.
    pub(crate) extension: Option<&'static str>,
    /// The top-level keys that the extension reads.
    pub(crate) config_keys: &'static [&'static str],
}

impl Kind {
    /// Declares a kind. `name` is what a config's `kind` says, and `about` is one line for
    /// `ludometer list`.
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
            runs_user_code: false,
            extension: None,
            config_keys: &[],
        }
    }

    /// Sets the revision, which starts at 1. Raise it whenever a change to the code changes
    /// results, so that stored results are not reused.
    pub fn revision(self, revision: u32) -> Self {
        Self { revision, ..self }
    }

    /// Sets the number of trials in each cell for a config that gives none. The default is 100.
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

    /// Adds a value known without trials, which a [`Theory`] supplies.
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
        Self {
            game: Some(TypeId::of::<S>()),
            ..self
        }
    }

    /// Declares that the kind runs a user's program or function.
    pub(crate) fn running_user_code(self) -> Self {
        Self {
            runs_user_code: true,
            ..self
        }
    }

    /// Whether the tables need this name for something other than a parameter.
    pub(crate) fn is_reserved_name(&self, name: &str) -> bool {
        RESERVED_NAMES
            .split_whitespace()
            .any(|reserved| reserved == name)
            || self.metrics.iter().any(|metric| metric.name == name)
    }

    /// A warning for each metric or parameter that the kind's charts name but it does not declare.
    pub(crate) fn chart_warnings(&self) -> impl Iterator<Item = String> {
        let charted = self.charts.iter().flat_map(|chart| &chart.metrics);
        let mut mistakes: Vec<String> = charted
            .filter_map(|name| self.unknown_metric(name))
            .collect();
        let params: Vec<&String> = self.params.iter().map(|param| &param.name).collect();
        for x in self.charts.iter().filter_map(|chart| chart.x.as_ref()) {
            // An agent's setting, which has a dot in its name, is a column only in some runs.
            if !x.contains('.') && !params.contains(&x) {
                mistakes.push(unknown("parameter", x, &params));
            }
        }
        mistakes
            .into_iter()
            .map(|mistake| format!("a chart of {} names an {mistake}", self.name))
    }

    /// A warning for each metric or fact that a cell's theory names but the kind does not declare.
    pub(crate) fn theory_warnings(&self, theory: &Theory) -> Vec<String> {
        let named = theory.means.keys().chain(theory.shares.keys());
        let mut mistakes: Vec<String> =
            named.filter_map(|name| self.unknown_metric(name)).collect();
        let declared: Vec<&String> = self.facts.iter().map(|(name, _)| name).collect();
        for fact in theory.facts.keys() {
            if !declared.contains(&fact) {
                mistakes.push(unknown("fact", fact, &declared));
            }
        }
        mistakes
            .iter()
            .map(|mistake| format!("the theory of {} names an {mistake}", self.name))
            .collect()
    }

    /// The text "unknown metric …", if the kind declares no metric called `name`.
    fn unknown_metric(&self, name: &str) -> Option<String> {
        if self.metrics.iter().any(|metric| metric.name == name) {
            return None;
        }
        let declared = self.metrics.iter().map(|metric| &metric.name);
        Some(unknown("metric", name, declared))
    }

    /// Names the extension that reads these top-level keys of a config, and adds to the kind's report.
    pub(crate) fn extended_by(
        self,
        extension: &'static str,
        config_keys: &'static [&'static str],
    ) -> Self {
        Self {
            extension: Some(extension),
            config_keys,
            ..self
        }
    }
}
