//! The declaration of a kind of experiment, from which validation, `list` and reports all derive.

use std::any::TypeId;

use super::{Chart, Metric, Param, Theory};
use crate::support::error::unknown;

/// The tables' own columns, and the keys that belong above `[params]`.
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
    /// The state that its agents play from, if it has any.
    pub(crate) game: Option<TypeId>,
    pub(crate) metrics: Vec<Metric>,
    /// Names with their labels.
    pub(crate) facts: Vec<(String, String)>,
    pub(crate) charts: Vec<Chart>,
    /// The config names a command, and makes up the parameters and metrics.
    pub(crate) takes_command: bool,
    /// The name of the kind's extension, if it has one.
    pub(crate) extension: Option<&'static str>,
    /// The top-level keys that the extension reads.
    pub(crate) config_keys: &'static [&'static str],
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
            takes_command: false,
            extension: None,
            config_keys: &[],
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

    /// Whether the tables need this name for something other than a parameter.
    pub(crate) fn has_column(&self, name: &str) -> bool {
        RESERVED_NAMES
            .split_whitespace()
            .any(|reserved| reserved == name)
            || self.metrics.iter().any(|metric| metric.name == name)
    }

    /// What its charts name that it does not declare, each as a warning.
    pub(crate) fn chart_warnings(&self) -> impl Iterator<Item = String> {
        let charted = self.charts.iter().flat_map(|chart| &chart.metrics);
        let metrics = charted.filter_map(|name| self.unknown_metric(name));
        let params = || self.params.iter().map(|param| &param.name);
        // An agent's setting, which has a dot in its name, is a column only in some runs.
        let axes = self.charts.iter().filter_map(|chart| chart.x.as_ref());
        let axes = axes.filter(move |&x| !x.contains('.') && params().all(|name| name != x));
        let mistakes = metrics.chain(axes.map(move |x| unknown("parameter", x, params())));
        mistakes.map(|mistake| format!("a chart of {} names an {mistake}", self.name))
    }

    /// The same for what a cell's theory names.
    pub(crate) fn theory_warnings(&self, theory: &Theory) -> Vec<String> {
        let named = theory.means.keys().chain(theory.shares.keys());
        let metrics = named.filter_map(|name| self.unknown_metric(name));
        let declared = || self.facts.iter().map(|(name, _)| name);
        let facts = theory
            .facts
            .keys()
            .filter(|&fact| declared().all(|name| name != fact));
        let mistakes = metrics.chain(facts.map(|fact| unknown("fact", fact, declared())));
        mistakes
            .map(|mistake| format!("the theory of {} names an {mistake}", self.name))
            .collect()
    }

    fn unknown_metric(&self, name: &str) -> Option<String> {
        let declared = || self.metrics.iter().map(|metric| &metric.name);
        declared()
            .all(|each| each != name)
            .then(|| unknown("metric", name, declared()))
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
