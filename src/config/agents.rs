//! The agents that a config can seat: the kind's own, and those of its `[agents]` tables.

use super::command::{Program, seconds};
use super::node::{Checked, Entry, Node, pick, position, select};
use super::sweep::{Level, levels};
use crate::child::Pool;
use crate::experiment::{AgentSource, AgentSpec, Files, RegisteredAgent};
use crate::spec::{Kind, Param, Values};
use std::sync::Arc;

const REPLY_SECONDS: u64 = 5;
const FIRST_REPLY_SECONDS: u64 = 120;
pub const PROGRAM_KEYS: [&str; 4] = ["command", "inputs", "timeout", "start_timeout"];

pub struct Agent {
    pub name: String,
    source: AgentSource,
    settings: Vec<Param>,
    /// The settings that the config gives, by name.
    pub sweeps: Vec<(String, Vec<Level>)>,
    /// What its play depends on, besides its settings.
    pub fingerprint: Vec<String>,
}

pub fn read(
    kind: &Kind,
    known: &[Arc<RegisteredAgent>],
    tables: &[Entry],
    files: &Files,
) -> Checked<Vec<Agent>> {
    let mut agents: Vec<Agent> =
        known.iter().map(|base| Agent::builtin(&base.name, base)).collect();
    for table in tables {
        if known.is_empty() {
            return Err(table.place.fault(format!("{} has no agents", kind.name)));
        }
        let entries = table.node.entries()?;
        let has = |key: &str| entries.iter().find(|entry| entry.key.eq_ignore_ascii_case(key));
        let builtin = position(&table.key, known.iter().map(|agent| agent.name.as_str()));
        match (builtin, has("base"), has("command")) {
            (Some(index), None, None) => agents[index].set(entries)?,
            (Some(_), _, _) => {
                return Err(table
                    .place
                    .fault(format!("{:?} is built in; give this agent another name", table.key)));
            }
            (None, _, _) if table.key.eq_ignore_ascii_case("human") || table.key.is_empty() => {
                return Err(table.place.fault("give this agent another name"));
            }
            (None, Some(base), None) => {
                let names: Vec<_> = known.iter().map(|agent| agent.name.as_str()).collect();
                let mut agent =
                    Agent::builtin(&table.key, &known[pick(&base.node, "agent", &names)?]);
                agent.set(&without(entries, &["base"]))?;
                agents.push(agent);
            }
            (None, None, Some(command)) => {
                let field = |key| has(key).map(|entry| &entry.node);
                let mut agent = Agent::external(&table.key, &command.node, field, files)?;
                let settings = without(entries, &PROGRAM_KEYS);
                agent.settings = settings.iter().map(|entry| Param::any(&entry.key)).collect();
                agent.set(&settings)?;
                agents.push(agent);
            }
            (None, Some(base), Some(_)) => {
                return Err(base.place.fault("give `base` or `command`, not both"));
            }
            (None, None, None) => {
                let names = known.iter().map(|agent| agent.name.as_str());
                let unknown = crate::error::unknown("agent", &table.key, names);
                return Err(table
                    .place
                    .fault(format!("{unknown} (an agent of your own needs `base` or `command`)")));
            }
        }
    }
    Ok(agents)
}

fn without(entries: &[Entry], keys: &[&str]) -> Vec<Entry> {
    entries
        .iter()
        .filter(|entry| position(&entry.key, keys.iter().copied()).is_none())
        .cloned()
        .collect()
}

impl Agent {
    fn builtin(name: &str, base: &Arc<RegisteredAgent>) -> Self {
        Self {
            name: name.to_owned(),
            source: AgentSource::Rust(base.clone()),
            settings: base.settings.clone(),
            sweeps: Vec::new(),
            fingerprint: base.fingerprint(),
        }
    }

    fn external<'a>(
        name: &str,
        command: &Node,
        field: impl Fn(&'static str) -> Option<&'a Node>,
        files: &Files,
    ) -> Checked<Self> {
        let timeout = seconds(field("timeout"), REPLY_SECONDS)?;
        let start_timeout = seconds(field("start_timeout"), FIRST_REPLY_SECONDS)?;
        let program = Program::read(command, field("inputs"), timeout, files)?;
        Ok(Self {
            name: name.to_owned(),
            fingerprint: program.fingerprint(&program.command.words, files)?,
            source: AgentSource::Program(Pool::new(name, program.command, start_timeout)),
            settings: Vec::new(),
            sweeps: Vec::new(),
        })
    }

    fn set(&mut self, entries: &[Entry]) -> Checked<()> {
        let names: Vec<&str> = self.settings.iter().map(|setting| setting.name.as_str()).collect();
        let given = select(entries, &format!("setting of {}", self.name), &names)?;
        self.sweeps.clear();
        for (setting, node) in self.settings.iter().zip(given) {
            if let Some(node) = node {
                self.sweeps.push((setting.name.clone(), levels(node, setting, &[])?));
            }
        }
        Ok(())
    }

    pub fn is_external(&self) -> bool {
        matches!(self.source, AgentSource::Program(_))
    }

    /// The name of a setting's column.
    pub fn column(&self, setting: &str) -> String {
        format!("{}.{setting}", self.name)
    }

    /// The agent with the settings that `chosen` holds by column, and defaults for the rest.
    pub fn spec(&self, chosen: &Values) -> AgentSpec {
        let mut settings = Values::default();
        for setting in &self.settings {
            let given = chosen.find(&self.column(&setting.name)).cloned();
            let value = given.unwrap_or_else(|| setting.default_value(&settings));
            settings.push(&setting.name, value);
        }
        let given = self
            .sweeps
            .iter()
            .filter_map(|(setting, _)| Some(format!("{setting} {}", settings.find(setting)?)));
        let label = match given.collect::<Vec<_>>().join(", ") {
            given if given.is_empty() => self.name.clone(),
            given => format!("{} ({given})", self.name),
        };
        AgentSpec { label, name: self.name.clone(), source: self.source.clone(), settings }
    }
}
