//! The study: a resolved config, which is all that a report needs to know besides the results.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::PathBuf;

use serde::de::DeserializeOwned;

use super::cell_values::CellValues;
use super::{
    AgentLimits, ByCell, ByFactor, CellId, Chart, CheckSpec, FactorId, Filter, Keep, Metric,
    MetricRole, StopRule, Theory, Value,
};
use crate::model::wording::listed;
use crate::stats::growth::Stat;
use crate::support::console::{counted, grouped};
use crate::support::group_by::group_by;

/// The limit on a run's trials, over all its cells. Tallies stay exact up to this number.
pub const MAX_TRIALS: u64 = 1_000_000_000_000;
/// The limit on trials in a run that keeps rows, whose table then takes some gigabytes.
pub const MAX_ROWS: u64 = 50_000_000;

/// A config with its sweeps expanded into cells and its names resolved.
#[derive(Clone, Debug)]
pub struct Study {
    pub kind: String,
    /// The revision of the kind. Format 1 did not store it.
    pub revision: Option<u32>,
    pub title: String,
    pub seed: u64,
    /// Whether `trials.csv` and comparisons are made.
    pub rows: bool,
    /// The config, unless code made the study.
    pub source: Option<Source>,
    pub factors: ByFactor<Factor>,
    /// The names of the columns whose values are replicates: one parameter, or the same setting of
    /// some agents. The study of merged results has them here, and no longer among its factors.
    pub replicates: Vec<String>,
    /// The names of the agents that are the user's own programs.
    pub own_agents: Vec<Value>,
    pub agent_limits: Vec<AgentLimits>,
    pub metrics: Vec<Metric>,
    /// Columns that trials store beside the metrics, and that no table shows.
    pub hidden_columns: Vec<String>,
    /// The name and the label of each fact.
    pub facts: Vec<(String, String)>,
    /// The charts that the config asks for.
    pub own_charts: Vec<Chart>,
    /// The charts that the kind declares.
    pub charts: Vec<Chart>,
    pub claims: Vec<ClaimSpec>,
    pub checks: Vec<CheckSpec>,
    /// The rule that ends a cell early. With a rule, a cell's `trials` is only an upper limit until
    /// its results are in.
    pub stop: Option<StopRule>,
    /// Whether cells that differ in one treatment are compared in pairs.
    pub compares_cells: bool,
    pub extension: Option<ExtensionData>,
    /// The games whose records the report includes.
    pub games: Keep,
    pub cells: ByCell<CellSpec>,
}

/// The name of the extension that a study's kind uses, and that extension's own settings.
#[derive(Clone, Debug)]
pub struct ExtensionData {
    pub name: String,
    pub settings: serde_json::Value,
}

/// The config and the options that the user gave.
#[derive(Clone, Debug)]
pub struct Source {
    pub file_name: String,
    pub text: String,
    /// The command-line arguments that override the config.
    pub flags: Vec<String>,
    /// The folder that the config's paths start from. Format 1 did not store it.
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
    /// What the factor is, as its declaration says. It may be empty.
    pub about: String,
    /// What a numeric factor counts, in the singular, such as "ply". It may be empty.
    pub unit: String,
    /// What each named value means, where its declaration says.
    pub meanings: BTreeMap<String, String>,
}

impl Factor {
    /// A factor of which only the name and the role are known.
    pub fn new(name: String, role: Role) -> Self {
        Self {
            name,
            role,
            about: String::new(),
            unit: String::new(),
            meanings: BTreeMap::new(),
        }
    }
}

/// The part that a factor plays in a study.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// A parameter that shapes the random world, such as a board's size.
    World,
    /// A parameter under test. Cells that differ only in treatments meet the same worlds.
    Treatment,
    /// A treatment that names an agent.
    Agent,
    /// A treatment that exists only in the cells of one agent.
    Setting,
}

/// What a study stores about one cell.
#[derive(Clone, Debug)]
pub struct CellSpec {
    /// A hash of all that the cell's results depend on. The journal knows the cell by this alone.
    pub id: String,
    pub trials: u64,
    /// The cell's value for each factor. A setting of an agent that does not play has none.
    pub values: CellValues,
    /// The factors whose value merely follows from others, and so tells no two cells apart.
    pub implied: Vec<FactorId>,
    /// The declared metrics that this cell does not have.
    pub lacks: Vec<String>,
    /// Whether the cell runs whole blocks of trials at once.
    pub is_batch: bool,
    /// The number of trials after which the cell's starting positions repeat, if they do. Later
    /// trials differ only through the agents' own randomness.
    pub cycle: Option<u64>,
    /// Whether a clock or a user's program has a part in the cell's games, so that all must be
    /// kept.
    pub is_unrepeatable: bool,
    pub theory: Theory,
}

/// One `[[claims]]` table, resolved.
#[derive(Clone, Debug)]
pub struct ClaimSpec {
    pub metric: String,
    /// The factors that are the sizes in the claim's formula.
    pub over: Vec<FactorId>,
    /// The greatest value that each size can have, where that is known.
    pub limits: Vec<Option<f64>>,
    /// The claim as the config words it, such as `O(n log n)`.
    pub text: String,
    pub stat: Stat,
    /// The cells that the claim applies to.
    pub only: Filter,
    /// A factor whose values are cases, such as shapes of input. The claim is about the worst of them.
    pub worst_of: Option<FactorId>,
    /// What to do about an inconclusive verdict, if the reader does not choose the sizes.
    pub advice: Option<String>,
}

impl CellSpec {
    /// The numbers of the cell's trials, which count from 1.
    pub fn all_trials(&self) -> Range<u64> {
        1..self.trials + 1
    }

    /// The value that the config chose for a factor. An implied value gives `None`.
    pub fn level(&self, factor: FactorId) -> Option<&Value> {
        if self.implied.contains(&factor) {
            return None;
        }
        self.values[factor].as_ref()
    }

    /// Each factor that has a [level](Self::level) in this cell, with that level.
    fn levels(&self) -> impl Iterator<Item = (FactorId, &Value)> {
        let factors = self.values.present().map(|(factor, _)| factor);
        factors.filter_map(|factor| Some((factor, self.level(factor)?)))
    }

    /// The cell's [level](Self::level) of a factor, if that is a number.
    pub fn number(&self, factor: FactorId) -> Option<f64> {
        self.level(factor)?.number()
    }

    /// A key that is equal for two cells if and only if they agree on `factors`.
    pub fn key(&self, factors: &[FactorId]) -> Vec<Option<String>> {
        factors
            .iter()
            .map(|&factor| self.level(factor).map(Value::canonical))
            .collect()
    }

    /// Whether the cell's value for `factor`, chosen or implied, is among `values`.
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
            .filter(|metric| !metric.is_rating())
            .cloned()
            .collect()
    }

    /// Whether any of the study's metrics depends on the machine.
    pub(crate) fn is_measured(&self) -> bool {
        self.metrics.iter().any(Metric::is_measured)
    }

    /// Whether the study has a claim, a check or a sequential test for `--check` to judge.
    pub fn has_verdicts(&self) -> bool {
        !self.claims.is_empty()
            || !self.checks.is_empty()
            || matches!(self.stop, Some(StopRule::Test(_)))
    }

    /// The names of the metrics that the study's claims and checks are about.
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

    /// The factors that apply to every seat equally: all but agents and their settings.
    pub fn conditions(&self) -> Vec<FactorId> {
        let is_shared =
            |&factor: &FactorId| matches!(self.factors[factor].role, Role::World | Role::Treatment);
        self.factors.keys().filter(is_shared).collect()
    }

    /// The factors that name agents.
    pub fn seats(&self) -> Vec<FactorId> {
        self.factors
            .keys()
            .filter(|&factor| self.factors[factor].role == Role::Agent)
            .collect()
    }

    /// The name of the replicates for a sentence, such as "`bot.seed`".
    pub fn replicate_names(&self) -> String {
        let names: Vec<String> = self
            .replicates
            .iter()
            .map(|name| format!("`{name}`"))
            .collect();
        listed(&names)
    }

    /// The factors whose values are replicates.
    pub fn replicate_factors(&self) -> Vec<FactorId> {
        let names = self.replicates.iter();
        names.filter_map(|name| self.factor(name)).collect()
    }

    /// The cell's value as a replicate, unless it has none, as with a baseline agent.
    pub fn replicate_value(&self, cell: CellId) -> Option<&Value> {
        let mut names = self.replicates.iter();
        names.find_map(|name| self.cells[cell].level(self.factor(name)?))
    }

    /// Splits the cells into groups that differ only in their replicate.
    pub fn replicate_groups(&self) -> Vec<Vec<CellId>> {
        let others = self.factors_but(&self.replicate_factors());
        group_by(self.cells.keys(), |&cell| {
            let is_replicate = self.replicate_value(cell).is_some();
            (is_replicate, self.cells[cell].key(&others))
        })
    }

    pub fn total_trials(&self) -> u64 {
        self.cells.iter().map(|cell| cell.trials).sum()
    }

    /// The study's size as text, such as "3 cells × 100 trials" or "3 cells × 12 to 100 trials".
    pub fn extent(&self) -> String {
        let trials = trial_range(self.cells.iter().map(|cell| cell.trials));
        format!("{} × {trials}", counted(self.cells.len() as u64, "cell"))
    }

    pub fn factor(&self, name: &str) -> Option<FactorId> {
        self.factors.position(|factor| factor.name == name)
    }

    /// Converts a filter to the form that a chart stores, with factors' names in place of their
    /// ids.
    pub fn named(&self, filter: Filter) -> Vec<(String, Vec<Value>)> {
        filter
            .into_iter()
            .map(|(factor, values)| (self.factors[factor].name.clone(), values))
            .collect()
    }

    /// Converts a chart's filter back from names to ids. Names that the study lacks are dropped.
    pub fn filter(&self, named: &[(String, Vec<Value>)]) -> Filter {
        named
            .iter()
            .filter_map(|(name, values)| Some((self.factor(name)?, values.clone())))
            .collect()
    }

    pub fn all_cells(&self) -> Vec<CellId> {
        self.cells.keys().collect()
    }

    /// All factors except those in `left_out`.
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

    /// The factors that tell `cells` apart. A setting with only one value is not among them, since
    /// its agent's name already tells those cells from the rest.
    pub fn varying(&self, cells: &[CellId]) -> Vec<FactorId> {
        // A round robin can have a factor for each player, and a cell has values for few of them.
        // So this visits the values that exist, and not every factor of every cell.
        let mut first_levels = vec![None; self.factors.len()];
        let mut cells_with_level = vec![0; self.factors.len()];
        let mut differs = vec![false; self.factors.len()];
        for &cell in cells {
            for (factor, level) in self.cells[cell].levels() {
                cells_with_level[factor.0] += 1;
                differs[factor.0] |= *first_levels[factor.0].get_or_insert(level) != level;
            }
        }
        let varies = |factor: &FactorId| {
            let is_setting = self.factors[*factor].role == Role::Setting;
            let is_sometimes_absent = (1..cells.len()).contains(&cells_with_level[factor.0]);
            differs[factor.0] || (is_sometimes_absent && !is_setting)
        };
        self.factors.keys().filter(varies).collect()
    }

    /// Splits `cells` into groups that agree on `factors`, in order of first appearance.
    pub fn group(&self, cells: &[CellId], factors: &[FactorId]) -> Vec<Vec<CellId>> {
        group_by(cells.iter().copied(), |&cell| self.cells[cell].key(factors))
    }

    /// A short label for a cell. It is like [`describe`](Self::describe), but a value that needs no
    /// name stands alone: "astar".
    pub fn nickname(&self, cell: CellId, factors: &[FactorId]) -> String {
        let seats = self.seats();
        // An opponent's bare name would pass for the agent's.
        let has_lone_agent = factors
            .iter()
            .filter(|factor| seats.contains(factor))
            .eq(seats.first());
        let mut parts = Vec::new();
        for &factor in factors {
            let Factor { name, role, .. } = &self.factors[factor];
            let Some(value) = self.cells[cell].level(factor) else {
                continue;
            };
            parts.push(match (value, role) {
                (Value::Text(text), Role::Agent) if has_lone_agent => text.clone(),
                (Value::Text(text), Role::World | Role::Treatment | Role::Setting)
                    if factors.len() == 1 =>
                {
                    text.clone()
                }
                (_, Role::Setting) if has_lone_agent && !self.is_opponents_setting(cell, name) => {
                    format!("{} = {value}", name.rsplit('.').next().unwrap_or(name))
                }
                _ => format!("{name} = {value}"),
            });
        }
        parts.join(", ")
    }

    /// Whether the setting called `name`, such as "mcts.playouts", belongs to an agent that is in
    /// another seat of `cell` and not in the first.
    fn is_opponents_setting(&self, cell: CellId, name: &str) -> bool {
        let owner = name.rsplit_once('.').map(|(owner, _)| owner.to_owned());
        let agent_in = |seat: FactorId| self.cells[cell].level(seat).map(Value::to_string);
        let mut agents = self.seats().into_iter().map(agent_in);
        agents
            .position(|agent| agent == owner)
            .is_some_and(|seat| seat > 0)
    }

    /// A cell's values for `factors` as text, such as "agent = astar, size = 10".
    pub fn describe(&self, cell: CellId, factors: &[FactorId]) -> String {
        let mut parts = Vec::new();
        for &factor in factors {
            if let Some(value) = self.cells[cell].level(factor) {
                parts.push(format!("{} = {value}", self.factors[factor].name));
            }
        }
        parts.join(", ")
    }
}

/// Describes counts of trials: "100 trials" if all are equal, and otherwise "12 to 100 trials".
pub fn trial_range(counts: impl Iterator<Item = u64> + Clone) -> String {
    count_range_of("trial", counts)
}

/// Describes `counts` of what `noun` names, as [`trial_range`] does those of trials.
pub fn count_range_of(noun: &str, counts: impl Iterator<Item = u64> + Clone) -> String {
    let min = counts.clone().min().unwrap_or(0);
    let max = counts.max().unwrap_or(0);
    if min < max {
        format!("{} to {}", grouped(min), counted(max, noun))
    } else {
        counted(max, noun)
    }
}
