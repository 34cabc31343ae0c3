//! Building a cell from its values on demand, so that a large sweep need not hold all its cells.

use std::any::Any;
use std::cell::RefCell;
use std::sync::Arc;

use super::agents::{self, ConfiguredAgent};
use super::design::Design;
use super::grid::{self, seated, with_defaults};
use super::kind_commands::KindCommands;
use super::lineup::Lineup;
use super::replicates;
use crate::model::experiment::{Cell, Files, Roster};
use crate::model::spec::{CellId, Kind, Param, Study, Value, Values};
use crate::pipeline::extension::{AgentOutline, ConfigView, Dependencies, Extension, Setup};
use crate::pipeline::nodes::Checked;

/// Builds the cells of one design from the parameters, agents and files that they share.
pub struct CellMaker {
    pub params: Vec<Param>,
    pub agents: Lineup,
    /// The columns whose values are replicates.
    pub replicates: Vec<String>,
    /// The commands to run, for a kind that takes a command.
    pub program: Option<KindCommands>,
    /// What the results depend on, for a kind that starts the user's program itself.
    pub dependencies: Option<Dependencies>,
    pub files: Arc<Files>,
    shared: Option<Arc<dyn Any + Send + Sync>>,
    portable: bool,
    seed: u64,
    /// The number of trials in each cell, unless a `[stop]` rule may end them early.
    fixed_trials: Option<u64>,
}

impl CellMaker {
    /// Reads the design's agents and commands. Also returns what the kind's extension read from it.
    pub fn new(
        design: &Design,
        kind: &Kind,
        roster: &Roster,
        extension: &dyn Extension,
    ) -> Checked<(Self, Setup)> {
        let folder = std::path::absolute(&design.folder).unwrap_or_else(|_| design.folder.clone());
        let files = Arc::new(Files::new(
            folder,
            design.out.as_deref(),
            design.flag_texts.clone(),
        ));
        for entry in design.kind_keys.entries()? {
            if !kind.config_keys.contains(&entry.key.as_str()) {
                return Err(entry.place.fault(format!(
                    "{} does not accept the key `{}`; remove it",
                    kind.name, entry.key
                )));
            }
        }
        let trials = design.trial_count(kind)?;
        let tables = design.agents.entries()?;
        let agents = match extension.free_agent_names(&design.kind_keys, &design.grids) {
            Some(names) => agents::read_named(&names, tables, &files)?,
            None => agents::read(kind, roster, tables, &files, design.logs.as_deref())?,
        };
        let replicates = replicates::columns(design, kind, &agents)?;
        let setup = extension.read_config(ConfigView {
            keys: &design.kind_keys,
            grids: &design.grids,
            stop: design.stop.as_ref(),
            agents: &outlines(&agents, &replicates),
            files: &files,
            logs: design.logs.as_deref(),
        })?;
        let program = match &setup.commands {
            Some(commands) => Some(KindCommands::read(commands, &files)?),
            None => None,
        };
        let maker = Self {
            params: grid::params(kind, &design.grids, program.as_ref(), &setup)?,
            shared: setup.shared.clone(),
            agents: Lineup::new(agents),
            replicates,
            program,
            dependencies: setup.dependencies.clone(),
            files,
            portable: design.portable,
            seed: design.seed,
            fixed_trials: design.stop.is_none().then_some(trials),
        };
        Ok((maker, setup))
    }

    /// Builds the cell whose value for each column is `given`. A column without one takes its
    /// default.
    pub fn cell<'a>(&self, given: impl Fn(&str) -> Option<&'a Value>) -> Cell {
        let values = with_defaults(&self.params, &given);
        let significant = values.significant(&self.params);
        let world = significant
            .iter()
            .filter(|(name, _)| self.shapes_world(name))
            .collect();
        let agents = seated(&self.params, &values, &self.agents)
            .map(|(param, agent)| (param.to_owned(), agent.spec(&given)))
            .collect();
        let given_params = self
            .params
            .iter()
            .filter(|param| given(&param.name).is_some());
        let commands = self.program.as_ref();
        let generator = commands.and_then(|commands| commands.generator.as_ref());
        Cell {
            world,
            agents,
            values,
            command: commands.map(|commands| commands.program.command.clone()),
            generator: generator.map(|generator| generator.command.clone()),
            portable: self.portable,
            seed: self.seed,
            fixed_trials: self.fixed_trials,
            files: self.files.clone(),
            shared: self.shared.clone(),
            file_hashes: RefCell::default(),
            given: given_params.map(|param| param.name.clone()).collect(),
            remarks: RefCell::default(),
        }
    }

    /// Whether the parameter `name` is part of the world, as opposed to a treatment.
    fn shapes_world(&self, name: &str) -> bool {
        let mut params = self.params.iter();
        params.any(|param| param.name == name && !param.is_treatment)
    }
}

/// Describes `agents` for a kind's extension.
pub fn outlines(agents: &[ConfiguredAgent], replicates: &[String]) -> Vec<AgentOutline> {
    let mut outlines = Vec::new();
    for agent in agents {
        let prefix = format!("{}.", agent.name);
        let swept_setting = agent
            .swept(replicates)
            .and_then(|column| column.strip_prefix(&prefix));
        outlines.push(AgentOutline {
            name: agent.name.clone(),
            swept_setting: swept_setting.map(str::to_owned),
        });
    }
    outlines
}

/// Rebuilds a cell of a stored run with its values, but without its agents or commands.
pub fn stored_cell(kind: &Kind, study: &Study, cell: CellId) -> Cell {
    let stored = |name: &str| study.cells[cell].values[study.factor(name)?].as_ref();
    let folder = study
        .source
        .as_ref()
        .and_then(|source| source.folder.as_deref());
    Cell {
        values: with_defaults(&kind.params, stored),
        world: Values::default(),
        agents: Vec::new(),
        command: None,
        generator: None,
        shared: None,
        portable: true,
        seed: study.seed,
        fixed_trials: None,
        files: Arc::new(Files::new(
            folder.unwrap_or(".".as_ref()).into(),
            None,
            Vec::new(),
        )),
        file_hashes: RefCell::default(),
        given: Vec::new(),
        remarks: RefCell::default(),
    }
}
