//! Making a cell from its values, whenever one is needed.

use std::cell::RefCell;
use std::sync::Arc;

use super::agents::{self, ConfiguredAgent};
use super::design::Design;
use super::grid::{self, seated, with_defaults};
use super::kind_commands::KindCommands;
use crate::model::experiment::{Cell, Files, Roster};
use crate::model::spec::{CellId, Kind, Param, Study, Value, Values};
use crate::pipeline::extension::{AgentOutline, ConfigView, Extension, Setup};
use crate::pipeline::nodes::Checked;

/// What all the cells of one design share.
pub struct CellMaker {
    pub params: Vec<Param>,
    pub agents: Vec<ConfiguredAgent>,
    /// What a kind that takes a command is to run.
    pub program: Option<KindCommands>,
    pub files: Arc<Files>,
    portable: bool,
    seed: u64,
    fixed_trials: Option<u64>,
}

impl CellMaker {
    /// Also returns what the kind's extension made of the design.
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
            design.typed.clone(),
        ));
        for entry in design.kind_keys.entries()? {
            if !kind.config_keys.contains(&entry.key.as_str()) {
                return Err(entry
                    .place
                    .fault(format!("{} takes no {}", kind.name, entry.key)));
            }
        }
        let trials = design.trial_count(kind)?;
        let agents = agents::read(
            kind,
            roster,
            design.agents.entries()?,
            &files,
            design.logs.as_deref(),
        )?;
        let setup = extension.read_config(ConfigView {
            keys: &design.kind_keys,
            grids: &design.grids,
            stop: design.stop.as_ref(),
            agents: &outlines(&agents),
        })?;
        let program = match &setup.commands {
            Some(commands) => Some(KindCommands::read(commands, &files)?),
            None => None,
        };
        let maker = Self {
            params: grid::params(kind, &design.grids, program.as_ref())?,
            agents,
            program,
            files,
            portable: design.portable,
            seed: design.seed,
            fixed_trials: design.stop.is_none().then_some(trials),
        };
        Ok((maker, setup))
    }

    /// `given` has the values by column. Where it has none, the default holds.
    pub fn cell<'a>(&self, given: impl Fn(&str) -> Option<&'a Value>) -> Cell {
        let values = with_defaults(&self.params, &given);
        let significant = values.significant(&self.params);
        let shapes_world = |(name, _): &(&str, &Value)| {
            self.params
                .iter()
                .any(|param| param.name == *name && !param.is_treatment)
        };
        let agents = seated(&self.params, &values, &self.agents);
        let measured = self.program.as_ref();
        Cell {
            world: significant.iter().filter(shapes_world).collect::<Values>(),
            agents: agents
                .map(|(param, agent)| (param.to_owned(), agent.spec(&given)))
                .collect(),
            values,
            command: measured.map(|measured| measured.program.command.clone()),
            generator: measured.and_then(|it| Some(it.generator.as_ref()?.command.clone())),
            portable: self.portable,
            seed: self.seed,
            fixed_trials: self.fixed_trials,
            files: self.files.clone(),
            read: RefCell::default(),
            given: self
                .params
                .iter()
                .filter(|it| given(&it.name).is_some())
                .map(|it| it.name.clone())
                .collect(),
            remarks: RefCell::default(),
        }
    }
}

/// What an extension is told about `agents`.
pub fn outlines(agents: &[ConfiguredAgent]) -> Vec<AgentOutline> {
    let mut outlines = Vec::new();
    for agent in agents {
        let prefix = format!("{}.", agent.name);
        let swept_setting = agent
            .swept()
            .and_then(|column| column.strip_prefix(&prefix));
        outlines.push(AgentOutline {
            name: agent.name.clone(),
            swept_setting: swept_setting.map(str::to_owned),
        });
    }
    outlines
}

/// A cell of a stored run, with its values and none of its agents.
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
        portable: true,
        seed: study.seed,
        fixed_trials: None,
        files: Arc::new(Files::new(
            folder.unwrap_or(".".as_ref()).into(),
            None,
            Vec::new(),
        )),
        read: RefCell::default(),
        given: Vec::new(),
        remarks: RefCell::default(),
    }
}
