//! A config, resolved: all that a report needs to know besides the results.

use std::ops::Range;
use std::path::PathBuf;

use serde::de::DeserializeOwned;

use super::{
    AgentLimits, ByCell, ByFactor, CellId, Chart, CheckSpec, FactorId, Filter, Keep, Metric,
    MetricRole, StopRule, Theory, Value,
};
use crate::stats::growth::Stat;
use crate::support::console::{counted, grouped};
use crate::support::group_by::group_by;

/// In one run, over all its cells. Tallies stay exact up to here.
pub const MAX_TRIALS: u64 = 1_000_000_000_000;
/// The same where rows are kept, whose table then takes some gigabytes.
pub const MAX_ROWS: u64 = 50_000_000;

#[derive(Clone, Debug)]
pub struct Study {
    pub kind: String,
    /// The kind's. Format 1 did not store it.
    pub revision: Option<u32>,
    pub title: String,
    pub seed: u64,
    /// Whether `trials.csv` and comparisons are made.
    pub rows: bool,
    /// The config, unless code made the study.
    pub source: Option<Source>,
    pub factors: ByFactor<Factor>,
    /// The agents that are programs of the user's.
    pub own_agents: Vec<Value>,
    pub agent_limits: Vec<AgentLimits>,
    pub metrics: Vec<Metric>,
    /// Columns that trials store beside the metrics, and that no table shows.
    pub hidden_columns: Vec<String>,
    /// Names with their labels.
    pub facts: Vec<(String, String)>,
    /// The config's own charts, then the kind's.
    pub own_charts: Vec<Chart>,
    pub charts: Vec<Chart>,
    pub claims: Vec<ClaimSpec>,
    pub checks: Vec<CheckSpec>,
    /// With one, a cell's trials are the most that it may get, until its results say otherwise.
    pub stop: Option<StopRule>,
    /// Whether cells that differ in one treatment are compared in pairs.
    pub compares_cells: bool,
    pub extension: Option<ExtensionData>,
    /// Those whose records the report gives.
    pub games: Keep,
    pub cells: ByCell<CellSpec>,
}

/// The name of the extension that a study's kind uses, and that extension's own settings.
#[derive(Clone, Debug)]
pub struct ExtensionData {
    pub name: String,
    pub settings: serde_json::Value,
}

/// What the user gave.
#[derive(Clone, Debug)]
pub struct Source {
    pub file_name: String,
    pub text: String,
    /// The arguments that override it.
    pub flags: Vec<String>,
    /// The folder where its paths start. Format 1 did not store it.
    pub folder: Option<PathBuf>,
}

impl Source {
    /// Where the config file was when it was run.
    pub fn path(&self) -> Option<PathBuf> {
        Some(self.folder.as_ref()?.join(&self.file_name))
    }
}

/// A parameter or an agent's setting: one of the columns that every table begins with.
#[derive(Clone, Debug)]
pub struct Factor {
    pub name: String,
    pub role: Role,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    World,
    Treatment,
    /// A treatment that names an agent.
    Agent,
    /// A treatment that exists only in the cells of one agent.
    Setting,
}

#[derive(Clone, Debug)]
pub struct CellSpec {
    /// A hash of all that its results depend on. The journal knows the cell by this alone.
    pub id: String,
    pub trials: u64,
    pub values: ByFactor<Option<Value>>,
    /// The factors whose value merely follows from others, and so tells no two cells apart.
    pub implied: Vec<FactorId>,
    /// The declared metrics that this cell does not have.
    pub lacks: Vec<String>,
    pub is_batch: bool,
    /// After this many trials it comes back to its first start, and only its agents' chance can
    /// make the rest differ.
    pub cycle: Option<u64>,
    /// A clock or a user's program has a part in its games, so all are kept.
    pub is_unrepeatable: bool,
    pub theory: Theory,
}

#[derive(Clone, Debug)]
pub struct ClaimSpec {
    pub metric: String,
    /// The factors that are its sizes.
    pub over: Vec<FactorId>,
    /// The most that each can be, where that is known.
    pub limits: Vec<Option<f64>>,
    pub text: String,
    pub stat: Stat,
    pub only: Filter,
}

impl CellSpec {
    /// Trials count from 1.
    pub fn all_trials(&self) -> Range<u64> {
        1..self.trials + 1
    }

    /// The value that the config chose for a factor.
    pub fn level(&self, factor: FactorId) -> Option<&Value> {
        self.values[factor]
            .as_ref()
            .filter(|_| !self.implied.contains(&factor))
    }

    pub fn number(&self, factor: FactorId) -> Option<f64> {
        self.level(factor)?.number()
    }

    /// Equal for two cells just when they agree on `factors`.
    pub fn key(&self, factors: &[FactorId]) -> Vec<Option<String>> {
        factors
            .iter()
            .map(|&factor| self.level(factor).map(Value::canonical))
            .collect()
    }

    pub fn has_one_of(&self, factor: FactorId, values: &[Value]) -> bool {
        let own = self.values[factor].as_ref().map(Value::canonical);
        values
            .iter()
            .any(|value| own.as_ref() == Some(&value.canonical()))
    }

    pub fn passes(&self, filter: &Filter) -> bool {
        filter
            .iter()
            .all(|(factor, values)| self.has_one_of(*factor, values))
    }
}

impl Study {
    /// Whether the results hold each trial's values. Measurements are always kept raw.
    pub fn keeps_rows(&self) -> bool {
        self.rows || self.is_measured()
    }

    /// The metrics that a trial records itself. The others are derived from these.
    pub(crate) fn recorded_metrics(&self) -> Vec<Metric> {
        self.metrics
            .iter()
            .filter(|metric| !metric.is_derived())
            .cloned()
            .collect()
    }

    /// Whether any of its metrics depends on the machine.
    pub(crate) fn is_measured(&self) -> bool {
        self.metrics.iter().any(Metric::is_measured)
    }

    /// Whether `--check` has anything to go by.
    pub fn has_verdicts(&self) -> bool {
        !self.claims.is_empty()
            || !self.checks.is_empty()
            || matches!(self.stop, Some(StopRule::Test(_)))
    }

    /// The names of the metrics that its claims and checks are about.
    pub fn judged_metrics(&self) -> impl Iterator<Item = &String> {
        let claimed = self.claims.iter().map(|claim| &claim.metric);
        claimed.chain(self.checks.iter().map(|check| &check.metric))
    }

    /// The settings that the kind's extension stored when it read the config.
    pub fn extension_settings<T: DeserializeOwned + Default>(&self) -> T {
        let stored = self
            .extension
            .as_ref()
            .and_then(|data| T::deserialize(&data.settings).ok());
        stored.unwrap_or_default()
    }

    /// The columns of this study's tables that other studies may not have.
    pub fn optional_columns(&self) -> Vec<&str> {
        let mut columns = Vec::new();
        if self.is_measured() {
            columns.extend(["ratio", "run"]);
        }
        if !self.checks.is_empty() {
            columns.push("check");
        }
        if self.stop.is_some() {
            columns.extend(["decision", "llr", "pairs"]);
        }
        columns
    }

    /// The first metric that has `role`.
    pub fn metric_with(&self, role: MetricRole) -> Option<&Metric> {
        self.metrics.iter().find(|metric| metric.role == role)
    }

    /// The metrics that are taken by running each trial once more.
    pub fn extra_pass_metrics(&self) -> impl Iterator<Item = &Metric> {
        self.metrics
            .iter()
            .filter(|metric| metric.extra_pass.is_some())
    }

    /// Whether agents play against a clock. Their times are then part of the rules, and no benchmark.
    pub fn has_clock(&self) -> bool {
        self.is_measured() && self.cells.iter().any(|cell| cell.is_unrepeatable)
    }

    /// Which of a cell's games go to the journal.
    pub fn kept(&self, cell: &CellSpec) -> Keep {
        if cell.is_unrepeatable || self.games == Keep::Decisive {
            Keep::All
        } else {
            self.games
        }
    }

    /// Those that hold for every seat alike.
    pub fn conditions(&self) -> Vec<FactorId> {
        let is_shared =
            |&factor: &FactorId| matches!(self.factors[factor].role, Role::World | Role::Treatment);
        self.factors.keys().filter(is_shared).collect()
    }

    /// Those that name agents.
    pub fn seats(&self) -> Vec<FactorId> {
        self.factors
            .keys()
            .filter(|&factor| self.factors[factor].role == Role::Agent)
            .collect()
    }

    pub fn total_trials(&self) -> u64 {
        self.cells.iter().map(|cell| cell.trials).sum()
    }

    /// Such as "3 cells × 100 trials", or "3 cells × 12 to 100 trials".
    pub fn extent(&self) -> String {
        let trials = trial_range(self.cells.iter().map(|cell| cell.trials));
        format!("{} × {trials}", counted(self.cells.len() as u64, "cell"))
    }

    pub fn factor(&self, name: &str) -> Option<FactorId> {
        self.factors.position(|factor| factor.name == name)
    }

    /// A filter as a chart keeps it.
    pub fn named(&self, filter: Filter) -> Vec<(String, Vec<Value>)> {
        filter
            .into_iter()
            .map(|(factor, values)| (self.factors[factor].name.clone(), values))
            .collect()
    }

    /// The other way.
    pub fn filter(&self, named: &[(String, Vec<Value>)]) -> Filter {
        named
            .iter()
            .filter_map(|(name, values)| Some((self.factor(name)?, values.clone())))
            .collect()
    }

    pub fn all_cells(&self) -> Vec<CellId> {
        self.cells.keys().collect()
    }

    pub fn factors_but(&self, left_out: &[FactorId]) -> Vec<FactorId> {
        self.factors
            .keys()
            .filter(|factor| !left_out.contains(factor))
            .collect()
    }

    pub fn names(&self, factors: &[FactorId]) -> Vec<String> {
        factors
            .iter()
            .map(|&factor| self.factors[factor].name.clone())
            .collect()
    }

    /// The factors that tell `cells` apart. An agent's one setting does not: its name does that.
    pub fn varying(&self, cells: &[CellId]) -> Vec<FactorId> {
        let varies = |&factor: &FactorId| {
            let is_setting = self.factors[factor].role == Role::Setting;
            let levels = cells.iter().map(|&cell| self.cells[cell].level(factor));
            let mut levels = levels.filter(|level| level.is_some() || !is_setting);
            levels
                .next()
                .is_some_and(|first| levels.any(|other| other != first))
        };
        self.factors.keys().filter(varies).collect()
    }

    /// Splits `cells` into those that agree on `factors`, in the order first met.
    pub fn group(&self, cells: &[CellId], factors: &[FactorId]) -> Vec<Vec<CellId>> {
        group_by(cells.iter().copied(), |&cell| self.cells[cell].key(factors))
    }

    /// As [`describe`](Self::describe), but a value that speaks for itself stands alone: "astar".
    pub fn nickname(&self, cell: CellId, factors: &[FactorId]) -> String {
        let seats = self.seats();
        // An opponent's bare name would pass for the agent's.
        let has_lone_agent = factors
            .iter()
            .filter(|factor| seats.contains(factor))
            .eq(seats.first());
        let part = |&factor: &FactorId| {
            let Factor { name, role } = &self.factors[factor];
            Some(match (self.cells[cell].level(factor)?, role) {
                (Value::Text(text), Role::Agent) if has_lone_agent => text.clone(),
                (Value::Text(text), Role::World | Role::Treatment | Role::Setting)
                    if factors.len() == 1 =>
                {
                    text.clone()
                }
                (value, Role::Setting) if has_lone_agent => {
                    format!("{} = {value}", name.rsplit('.').next().unwrap_or(name))
                }
                (value, ..) => format!("{name} = {value}"),
            })
        };
        factors
            .iter()
            .filter_map(part)
            .collect::<Vec<_>>()
            .join(", ")
    }

    /// Such as "agent = astar, size = 10".
    pub fn describe(&self, cell: CellId, factors: &[FactorId]) -> String {
        let part = |&factor: &FactorId| {
            Some(format!(
                "{} = {}",
                self.factors[factor].name,
                self.cells[cell].level(factor)?
            ))
        };
        factors
            .iter()
            .filter_map(part)
            .collect::<Vec<_>>()
            .join(", ")
    }
}

/// "100 trials" where all the counts agree, and otherwise "12 to 100 trials".
pub fn trial_range(counts: impl Iterator<Item = u64> + Clone) -> String {
    match (counts.clone().min().unwrap_or(0), counts.max().unwrap_or(0)) {
        (least, most) if least < most => {
            format!("{} to {}", grouped(least), counted(most, "trial"))
        }
        (_, most) => counted(most, "trial"),
    }
}
