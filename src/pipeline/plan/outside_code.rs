//! What a plan knows about the user's own code that its cells run.

use std::collections::BTreeSet;
use std::path::Path;

use super::placeholders::fill;
use super::resolve::Plan;
use crate::model::experiment::AgentSource;
use crate::model::spec::{CellId, Value};

/// A piece of code that a user supplies, and that can change without changing a cell's identity.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum OutsideCode {
    /// The command that is measured, or an experiment that a library user registered.
    Kind,
    /// A program or a registered agent, by its name in the config.
    Agent(String),
}

impl Plan {
    /// The cells whose identity includes the hash of `file`, alone or in a folder.
    pub(crate) fn cells_reading(&self, file: &Path) -> BTreeSet<CellId> {
        file.ancestors()
            .filter_map(|path| self.readers.get(path))
            .flatten()
            .copied()
            .collect()
    }

    /// The code that a cell runs and that is not ludometer's own, in order and without repeats.
    pub(crate) fn outside_code(&self, cell: CellId) -> Vec<OutsideCode> {
        let mut code = Vec::new();
        if self.runs_user_code() || !self.registered.is_builtin {
            code.push(OutsideCode::Kind);
        }
        for seat in self.study.seats() {
            let Some(Value::Text(name)) = &self.study.cells[cell].values[seat] else {
                continue;
            };
            let agent = self.maker.agents.named(name);
            if agent.is_some_and(|agent| agent.source.has_users_code()) {
                code.push(OutsideCode::Agent(name.clone()));
            }
        }
        code.sort();
        code.dedup();
        code
    }

    /// Whether a library user's own experiment or agent is compiled into this program.
    pub(crate) fn has_registered_code(&self) -> bool {
        let is_registered = |source: &AgentSource| !source.is_program() && source.has_users_code();
        !self.registered.is_builtin
            || self
                .maker
                .agents
                .iter()
                .any(|agent| is_registered(&agent.source))
    }

    /// The words of every command in the design, with each cell's values among them.
    pub(crate) fn command_words(&self) -> BTreeSet<String> {
        let mut words = BTreeSet::new();
        if let Some(commands) = &self.maker.program {
            for program in [&commands.program].into_iter().chain(&commands.generator) {
                for cell in self.study.cells.keys() {
                    let values = self.cell(cell).values;
                    let filled = program
                        .command
                        .words
                        .iter()
                        .map(|word| fill(word, &values, 0, 1));
                    words.extend(filled.flatten());
                }
            }
        }
        if let Some(dependencies) = &self.maker.dependencies {
            words.extend(dependencies.words.iter().cloned());
            let values = self
                .study
                .cells
                .iter()
                .flat_map(|cell| cell.values.present());
            words.extend(values.map(|(_, value)| value.to_string()));
        }
        for agent in self.maker.agents.iter() {
            if let AgentSource::Program(pool, _) = &agent.source {
                words.extend(pool.words().iter().cloned());
                let levels = agent.sweeps.iter().flat_map(|(_, levels)| levels);
                words.extend(levels.map(|level| level.value.to_string()));
            }
        }
        words
    }
}
