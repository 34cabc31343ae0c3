//! A config, resolved: all that a report needs to know besides the results.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::{Chart, Metric, Theory, Value};
use crate::console::counted;

/// In one run, over all its cells. Tallies stay exact up to here.
pub const MAX_TRIALS: u64 = 1_000_000_000_000;
/// The same where rows are kept. A report holds them all in memory, at 8 bytes a value.
pub const MAX_ROWS: u64 = 50_000_000;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Study {
    pub kind: String,
    pub title: String,
    pub seed: u64,
    /// For each cell.
    pub trials: u64,
    /// Whether `trials.csv` and comparisons are made.
    pub rows: bool,
    /// The metrics beyond those declared are whatever the user's program reports.
    pub runs_command: bool,
    pub source: Source,
    pub factors: Vec<Factor>,
    /// The agents that are programs of the user's.
    pub own_agents: Vec<Value>,
    pub metrics: Vec<Metric>,
    /// Names with their labels.
    pub facts: Vec<(String, String)>,
    /// The config's own charts, then the kind's.
    pub own_charts: Vec<Chart>,
    pub charts: Vec<Chart>,
    pub claims: Vec<ClaimSpec>,
    pub cells: Vec<CellSpec>,
}

/// What the user gave.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Source {
    pub file_name: String,
    pub text: String,
    /// The arguments that override it.
    pub flags: Vec<String>,
}

/// A parameter or an agent's setting: one of the columns that every table begins with.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Factor {
    pub name: String,
    pub role: Role,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    World,
    Treatment,
    /// A treatment that names an agent.
    Agent,
    /// A treatment that exists only in the cells of one agent.
    Setting,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CellSpec {
    /// A hash of all that its results depend on. The journal knows the cell by this alone.
    pub id: String,
    /// By factor.
    pub values: Vec<Option<Value>>,
    /// The factors whose value merely follows from others, and so tells no two cells apart.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub implied: Vec<usize>,
    /// The declared metrics that this cell does not have.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub lacks: Vec<String>,
    pub is_batch: bool,
    pub theory: Theory,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ClaimSpec {
    pub metric: String,
    /// The factor that is n.
    pub over: usize,
    pub text: String,
    /// Factors, each with the values that the claim is limited to.
    pub only: Vec<(usize, Vec<Value>)>,
}

impl CellSpec {
    /// The value that the config chose for a factor.
    pub fn level(&self, factor: usize) -> Option<&Value> {
        self.values[factor].as_ref().filter(|_| !self.implied.contains(&factor))
    }

    pub fn number(&self, factor: usize) -> Option<f64> {
        self.level(factor)?.number()
    }

    /// Equal for two cells just when they agree on `factors`.
    pub fn key(&self, factors: &[usize]) -> Vec<Option<String>> {
        factors.iter().map(|&factor| self.level(factor).map(Value::canonical)).collect()
    }

    pub fn has_one_of(&self, factor: usize, values: &[Value]) -> bool {
        let own = self.values[factor].as_ref().map(Value::canonical);
        values.iter().any(|value| own.as_ref() == Some(&value.canonical()))
    }
}

impl Study {
    /// Whether the journal holds each trial's values. Measurements are always kept raw.
    pub fn journals_rows(&self) -> bool {
        self.rows || self.metrics.iter().any(Metric::is_measured)
    }

    pub fn total_trials(&self) -> u64 {
        self.trials * self.cells.len() as u64
    }

    /// Such as "3 cells × 100 trials".
    pub fn extent(&self) -> String {
        format!("{} × {}", counted(self.cells.len() as u64, "cell"), counted(self.trials, "trial"))
    }

    pub fn factor(&self, name: &str) -> Option<usize> {
        self.factors.iter().position(|factor| factor.name == name)
    }

    pub fn all_cells(&self) -> Vec<usize> {
        (0..self.cells.len()).collect()
    }

    pub fn factors_but(&self, left_out: usize) -> Vec<usize> {
        (0..self.factors.len()).filter(|&factor| factor != left_out).collect()
    }

    /// The factors that tell `cells` apart. An agent's one setting does not: its name does that.
    pub fn varying(&self, cells: &[usize]) -> Vec<usize> {
        let varies = |&factor: &usize| {
            let is_setting = self.factors[factor].role == Role::Setting;
            let levels = cells.iter().map(|&cell| self.cells[cell].level(factor));
            let mut levels = levels.filter(|level| level.is_some() || !is_setting);
            levels.next().is_some_and(|first| levels.any(|other| other != first))
        };
        (0..self.factors.len()).filter(varies).collect()
    }

    /// Splits `cells` into those that agree on `factors`, in the order first met.
    pub fn group(&self, cells: &[usize], factors: &[usize]) -> Vec<Vec<usize>> {
        let mut groups: Vec<Vec<usize>> = Vec::new();
        let mut places = HashMap::new();
        for &cell in cells {
            let place = *places.entry(self.cells[cell].key(factors)).or_insert_with(|| {
                groups.push(Vec::new());
                groups.len() - 1
            });
            groups[place].push(cell);
        }
        groups
    }

    /// As [`describe`](Self::describe), but a value that speaks for itself stands alone: "astar".
    pub fn nickname(&self, cell: usize, factors: &[usize]) -> String {
        let seats: Vec<usize> = (0..self.factors.len())
            .filter(|&factor| self.factors[factor].role == Role::Agent)
            .collect();
        // An opponent's bare name would pass for the agent's.
        let has_lone_agent =
            factors.iter().filter(|factor| seats.contains(factor)).eq(seats.first());
        let part = |&factor: &usize| {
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
        factors.iter().filter_map(part).collect::<Vec<_>>().join(", ")
    }

    /// Such as "agent = astar, size = 10".
    pub fn describe(&self, cell: usize, factors: &[usize]) -> String {
        let part = |&factor: &usize| {
            Some(format!("{} = {}", self.factors[factor].name, self.cells[cell].level(factor)?))
        };
        factors.iter().filter_map(part).collect::<Vec<_>>().join(", ")
    }
}
