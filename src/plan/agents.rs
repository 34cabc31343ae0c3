//! The agents that a config can seat: the kind's own, and those of its `[agents]` tables.

use std::sync::Arc;

use super::command::{Program, hash, seconds};
use super::node::{Entry, Node, pick, select};
use super::place::Checked;
use super::sweep::{Sweeps, levels};
use crate::child::Pool;
use crate::error::{position, unknown};
use crate::experiment::{AgentSource, AgentSpec, Files, RegisteredAgent};
use crate::spec::{Kind, Param, Value, Values};

const REPLY_SECONDS: u64 = 5;
const FIRST_REPLY_SECONDS: u64 = 120;
pub const PROGRAM_KEYS: [&str; 4] = ["command", "inputs", "timeout", "start_timeout"];

pub struct Agent {
    pub name: String,
    source: AgentSource,
    pub settings: Vec<Param>,
    /// The settings that the config gives.
    pub sweeps: Sweeps,
    /// What its play depends on, besides its settings.
    pub fingerprint: Vec<String>,
}

/// An agent of the config's own takes the name from a registered one, so no name is reserved.
pub fn read(
    kind: &Kind,
    known: &[Arc<RegisteredAgent>],
    tables: &[Entry],
    files: &Files,
) -> Checked<Vec<Agent>> {
    let mut agents: Vec<Agent> =
        known.iter().map(|base| Agent::registered(&base.name, base)).collect();
    for table in tables {
        if known.is_empty() {
            return Err(table.place.fault(format!("{} has no agents", kind.name)));
        }
        let entries = table.node.entries()?;
        let has = |key: &str| entries.iter().find(|entry| entry.key.eq_ignore_ascii_case(key));
        let names: Vec<&str> = known.iter().map(|agent| agent.name.as_str()).collect();
        let namesake = position(&table.key, names.iter().copied())
            .and_then(|index| agents.iter().position(|agent| agent.name == names[index]));
        let own = match (namesake, has("base"), has("command")) {
            (Some(index), None, None) => {
                agents[index].set(entries)?;
                continue;
            }
            _ if table.key.eq_ignore_ascii_case("human") || table.key.is_empty() => {
                return Err(table.place.fault("give this agent another name"));
            }
            (_, Some(base), None) => {
                let base = &known[pick(&base.node, "agent", &names)?];
                let mut agent = Agent::registered(&table.key, base);
                agent.set(&without(entries, &["base"]))?;
                agent
            }
            (_, None, Some(command)) => {
                let field = |key| has(key).map(|entry| &entry.node);
                let mut agent = Agent::external(&table.key, &command.node, field, files)?;
                let settings = without(entries, &PROGRAM_KEYS);
                agent.settings = settings.iter().map(|entry| Param::any(&entry.key)).collect();
                agent.set(&settings)?;
                agent
            }
            (_, Some(base), Some(_)) => {
                return Err(base.place.fault("give `base` or `command`, not both"));
            }
            (None, None, None) => {
                let unknown = unknown("agent", &table.key, names);
                return Err(table
                    .place
                    .fault(format!("{unknown} (an agent of your own needs `base` or `command`)")));
            }
        };
        // In another letter case, the name leaves the registered agent within reach.
        agents.retain(|agent| agent.name != own.name);
        agents.push(own);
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
    fn registered(name: &str, base: &Arc<RegisteredAgent>) -> Self {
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
        let program = Program::read(command, timeout, files)?;
        let inputs = field("inputs").map_or(&[][..], Node::one_or_many).iter();
        let inputs = inputs.map(|node| hash(node.text()?.as_ref(), &node.place, files));
        let inputs = inputs.collect::<Checked<Vec<_>>>()?;
        Ok(Self {
            name: name.to_owned(),
            fingerprint: program.fingerprint(&program.command.words, &inputs, files)?,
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
                self.sweeps.push((self.column(&setting.name), levels(node, setting, &[])?));
            }
        }
        Ok(())
    }

    pub fn is_external(&self) -> bool {
        matches!(self.source, AgentSource::Program(_))
    }

    /// The name of a setting's column.
    fn column(&self, setting: &str) -> String {
        format!("{}.{setting}", self.name)
    }

    /// The agent with the settings that `chosen` gives by column, and defaults for the rest.
    pub fn spec<'a>(&self, chosen: impl Fn(&str) -> Option<&'a Value>) -> AgentSpec {
        let (mut settings, mut given) = (Values::default(), Vec::new());
        for setting in &self.settings {
            let value = chosen(&self.column(&setting.name));
            given.extend(value.map(|value| format!("{} {value}", setting.name)));
            settings.push(
                &setting.name,
                value.cloned().unwrap_or_else(|| setting.default_value(&settings)),
            );
        }
        let label = match given.join(", ") {
            given if given.is_empty() => self.name.clone(),
            given => format!("{} ({given})", self.name),
        };
        AgentSpec { label, name: self.name.clone(), source: self.source.clone(), settings }
    }
}
