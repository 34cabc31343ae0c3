//! Making a cell from its values, whenever one is needed.

use std::cell::RefCell;
use std::sync::Arc;

use super::agents::{self, Agent};
use super::command::{self, Program};
use super::design::{COMMAND_KEYS, Design};
use super::grid::{self, seated, with_defaults};
use super::node::Node;
use super::place::Checked;
use crate::experiment::{Cell, Files, RegisteredAgent};
use crate::spec::{Kind, Param, Value, Values};

const PROGRAM_SECONDS: u64 = 60;

/// What all the cells of one design share.
pub struct CellMaker {
    pub params: Vec<Param>,
    pub agents: Vec<Agent>,
    /// What a kind that takes a command is to run.
    pub program: Option<Program>,
    pub is_parallel_program: bool,
    pub files: Arc<Files>,
    portable: bool,
}

impl CellMaker {
    pub fn new(design: &Design, kind: &Kind, known: &[Arc<RegisteredAgent>]) -> Checked<Self> {
        let folder = std::path::absolute(&design.folder).unwrap_or_else(|_| design.folder.clone());
        let files = Arc::new(Files::new(folder, design.out.as_deref(), design.typed.clone()));
        let [words, inputs, timeout, parallel] = design.command.fields("key", COMMAND_KEYS)?;
        let program = match (kind.takes_command, words) {
            (true, _) => {
                let timeout = command::seconds(timeout, PROGRAM_SECONDS)?;
                Some(Program::read(
                    design.command.needs("command", words)?,
                    inputs,
                    timeout,
                    &files,
                )?)
            }
            (false, None) => None,
            (false, Some(words)) => {
                return Err(words.place.fault(format!("{} takes no command", kind.name)));
            }
        };
        Ok(Self {
            is_parallel_program: parallel.map_or(Ok(false), Node::flag)?,
            agents: agents::read(kind, known, design.agents.entries()?, &files)?,
            params: grid::params(kind, &design.grids, program.as_ref())?,
            program,
            files,
            portable: design.portable,
        })
    }

    /// `given` has the values by column. Where it has none, the default holds.
    pub fn cell<'a>(&self, given: impl Fn(&str) -> Option<&'a Value>) -> Cell {
        let values = with_defaults(&self.params, &given);
        let significant = values.significant(&self.params);
        let shapes_world = |(name, _): &(&str, &Value)| {
            self.params.iter().any(|param| param.name == *name && !param.is_treatment)
        };
        let agents = seated(&self.params, &values, &self.agents);
        Cell {
            world: significant.iter().filter(shapes_world).collect::<Values>(),
            agents: agents.map(|(param, agent)| (param.to_owned(), agent.spec(&given))).collect(),
            values,
            command: self.program.as_ref().map(|program| program.command.clone()),
            portable: self.portable,
            files: self.files.clone(),
            read: RefCell::default(),
        }
    }
}
