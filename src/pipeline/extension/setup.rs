//! What an extension sees of a config, and what it decides from that.

use std::any::Any;
use std::path::Path;
use std::sync::Arc;

use crate::model::experiment::Files;
use crate::model::spec::{Keep, Metric, Param, SequentialTest};
use crate::pipeline::fingerprint::Fingerprint;
use crate::pipeline::nodes::Node;

/// The parts of a config that an extension may read.
#[derive(Clone, Copy)]
pub struct ConfigView<'a> {
    /// A table of the top-level keys that the kind declares as its own.
    pub keys: &'a Node,
    /// The `[params]` tables.
    pub grids: &'a [Node],
    /// The `[stop]` table.
    pub stop: Option<&'a Node>,
    /// The agents that the config can seat.
    pub agents: &'a [AgentOutline],
    /// The files that results depend on, and the folder that the config's paths start from.
    pub files: &'a Files,
    /// The folder for the standard error of child processes, if that is kept.
    pub logs: Option<&'a Path>,
}

/// What an extension is told about an agent.
pub struct AgentOutline {
    pub name: String,
    /// The first of the agent's settings to which the config gives several values.
    pub swept_setting: Option<String>,
}

/// How an extension shapes a study. The default changes nothing.
#[derive(Default)]
pub struct Setup {
    /// Stored with the run, and read back by [`Study::extension_settings`](crate::model::spec::Study::extension_settings).
    pub settings: serde_json::Value,
    /// `[params]` tables to use in place of the config's own.
    pub grids: Option<Vec<Node>>,
    /// Parameters to use in place of those that the kind declares.
    pub params: Option<Vec<Param>>,
    /// Metrics besides those that the kind declares.
    pub metrics: Vec<Metric>,
    /// Columns that trials store beside the metrics, and that no table shows.
    pub hidden_columns: Vec<String>,
    /// The columns of the extension's own tables, after which no parameter may be named.
    pub table_columns: &'static [&'static str],
    /// The user's commands that each trial runs.
    pub commands: Option<Commands>,
    /// What the results depend on, for a kind that starts the user's program itself.
    pub dependencies: Option<Dependencies>,
    /// The test that the `[stop]` table asks for, if it asks for one of the extension's own.
    pub test: Option<SequentialTest>,
    /// The games that go into the run's file of records.
    pub games: Keep,
    /// Set where a [`Leaderboard`](super::Leaderboard) compares the cells, which are then not compared
    /// in pairs. It is the top-level key that lists the entrants.
    pub entrants_key: Option<&'static str>,
    /// Whether the extension sums up the cells itself, so that they get no default charts and are not
    /// compared in pairs.
    pub summarises_cells: bool,
    /// Whether a `[[params]]` table may have a `trials` of its own.
    pub grids_set_trials: bool,
    /// What all the cells share, such as child processes. [`Cell::shared`](crate::Cell::shared) reads it.
    pub shared: Option<Arc<dyn Any + Send + Sync>>,
}

/// What the results of a program depend on, if it is sent each cell's parameters as JSON.
#[derive(Clone)]
pub struct Dependencies {
    /// The words that name the program in the config.
    pub words: Vec<String>,
    /// The part of every cell's identity that stands for the program.
    pub fingerprint: Fingerprint,
    /// Further files and folders, whose paths may have placeholders.
    pub inputs: Vec<Node>,
}

/// The commands of a kind that runs a user's program. The plan checks them and watches their files.
pub struct Commands {
    pub command: Node,
    /// A command that prints the input of each trial.
    pub generator: Option<Node>,
    /// Further files and folders that the results depend on.
    pub inputs: Option<Node>,
    /// The seconds allowed for one trial.
    pub timeout: Option<Node>,
    /// Timed trials may run side by side.
    pub is_parallel: bool,
}
