//! The agents that a config can seat: the kind's own, and those of its `[agents]` tables.

use std::path::Path;
use std::sync::Arc;

use super::fingerprint::Fingerprint;
use super::node::{Entry, Node, pick, select};
use super::outside::{self, OutsideAgent, PROGRAM_KEYS, field};
use super::place::Checked;
use super::sweep::{Sweeps, levels};
use crate::model::experiment::{AgentSource, AgentSpec, Files, RegisteredAgent, Roster};
use crate::model::spec::{AgentLimits, Kind, Param, Value, Values};
use crate::support::error::{position, unknown};
use crate::support::privacy::{MASK, is_secret};

pub struct Agent {
    pub name: String,
    pub source: AgentSource,
    pub settings: Vec<Param>,
    /// The settings that the config gives.
    pub sweeps: Sweeps,
    /// What its play depends on, besides its settings.
    pub fingerprint: Fingerprint,
}

/// An agent of the config's own takes the name from a registered one, so no name is reserved.
pub fn read(
    kind: &Kind,
    roster: &Roster,
    tables: &[Entry],
    files: &Files,
    logs: Option<&Path>,
) -> Checked<Vec<Agent>> {
    let known = &roster.agents;
    let external = |name: &str, entries: &[Entry]| {
        Agent::external(
            name,
            outside::read(name, entries, &roster.protocols, files, logs)?,
            entries,
        )
    };
    let mut agents: Vec<Agent> = known
        .iter()
        .map(|base| Agent::registered(&base.name, base))
        .collect();
    for table in tables {
        if known.is_empty() {
            return Err(table.place.fault(format!("{} has no agents", kind.name)));
        }
        let entries = table.node.entries()?;
        let has = |key: &str| {
            entries
                .iter()
                .find(|entry| entry.key.eq_ignore_ascii_case(key))
        };
        let names: Vec<&str> = known.iter().map(|agent| agent.name.as_str()).collect();
        let namesake = position(&table.key, names.iter().copied())
            .and_then(|index| agents.iter().position(|agent| agent.name == names[index]));
        let own = match (namesake, has("base"), has("command")) {
            (Some(index), None, None) if !agents[index].sweeps.is_empty() => {
                return Err(table
                    .place
                    .fault(format!("{:?} is given twice", agents[index].name)));
            }
            (Some(index), None, None) => {
                agents[index].set(entries)?;
                continue;
            }
            _ if table.key.eq_ignore_ascii_case("human") || table.key.is_empty() => {
                return Err(table.place.fault("give this agent another name"));
            }
            (_, Some(base), None) => {
                let programs = tables.iter().filter(|table| is_program(table));
                let programs: Vec<&Entry> = programs.collect();
                let all = names
                    .iter()
                    .copied()
                    .chain(programs.iter().map(|it| it.key.as_str()));
                let (base, own) = (
                    pick(&base.node, "agent", &Vec::from_iter(all))?,
                    without(entries, &["base"]),
                );
                match known.get(base) {
                    Some(base) => {
                        let mut agent = Agent::registered(&table.key, base);
                        agent.set(&own)?;
                        agent
                    }
                    None => external(
                        &table.key,
                        overlaid(&programs[base - known.len()].node, own).entries()?,
                    )?,
                }
            }
            (_, None, Some(_)) => external(&table.key, entries)?,
            (_, Some(base), Some(_)) => {
                return Err(base.place.fault("give `base` or `command`, not both"));
            }
            (None, None, None) => {
                let unknown = unknown("agent", &table.key, names);
                return Err(table.place.fault(format!(
                    "{unknown} (an agent of your own needs `base` or `command`)"
                )));
            }
        };
        // In another letter case, the name leaves the registered agent within reach.
        agents.retain(|agent| agent.name != own.name);
        agents.push(own);
    }
    Ok(agents)
}

fn is_program(table: &Entry) -> bool {
    table
        .node
        .entries()
        .is_ok_and(|entries| field(entries, "command").is_some())
}

fn overlaid(table: &Node, entries: Vec<Entry>) -> Node {
    let mut table = table.clone();
    entries
        .into_iter()
        .for_each(|entry| table.put(&entry.key, entry.node));
    table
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
            fingerprint: Fingerprint::of_words(base.fingerprint()),
        }
    }

    fn external(name: &str, outside: OutsideAgent, entries: &[Entry]) -> Checked<Self> {
        let given = without(entries, &PROGRAM_KEYS);
        let settings = given.iter().map(|entry| Param::any(&entry.key)).collect();
        let mut agent = Self {
            name: name.to_owned(),
            source: outside.source,
            settings,
            sweeps: Vec::new(),
            fingerprint: outside.fingerprint,
        };
        agent.set(&given)?;
        Ok(agent)
    }

    fn set(&mut self, entries: &[Entry]) -> Checked<()> {
        let names: Vec<&str> = self
            .settings
            .iter()
            .map(|setting| setting.name.as_str())
            .collect();
        let given = select(entries, &format!("setting of {}", self.name), &names)?;
        for (setting, node) in self.settings.iter().zip(given) {
            if let Some(node) = node {
                self.sweeps
                    .push((self.column(&setting.name), levels(node, setting, &[])?));
            }
        }
        Ok(())
    }

    pub fn is_external(&self) -> bool {
        self.source.is_program()
    }

    pub fn limits(&self) -> Option<AgentLimits> {
        let AgentSource::Program(pool, _) = &self.source else {
            return None;
        };
        let agent = self.name.clone();
        Some(AgentLimits {
            agent,
            timeout: pool.timeout(),
            start_timeout: pool.start_timeout,
        })
    }

    /// The column of a setting that has several values.
    pub fn swept(&self) -> Option<&str> {
        self.sweeps
            .iter()
            .find(|(_, levels)| levels.len() > 1)
            .map(|(column, _)| column.as_str())
    }

    /// The name of a setting's column.
    fn column(&self, setting: &str) -> String {
        format!("{}.{setting}", self.name)
    }

    /// The agent with the settings that `chosen` gives by column, and defaults for the rest.
    pub fn spec<'a>(&self, chosen: impl Fn(&str) -> Option<&'a Value>) -> AgentSpec {
        let (mut settings, mut given) = (Values::default(), Vec::new());
        let mut clocked_settings = Values::default();
        for setting in &self.settings {
            let value = chosen(&self.column(&setting.name));
            // The label is stored with games, and shown in replays.
            if let Some(text) = value.map(Value::to_string) {
                let shown = if is_secret(&setting.name, &text) {
                    MASK
                } else {
                    &text
                };
                given.push(format!("{} {shown}", setting.name));
            }
            let default = setting.default_value(&settings);
            let clocked = setting.under_a_clock().unwrap_or(default.clone());
            settings.push(&setting.name, value.cloned().unwrap_or(default));
            clocked_settings.push(&setting.name, value.cloned().unwrap_or(clocked));
        }
        let label = match given.join(", ") {
            given if given.is_empty() => self.name.clone(),
            given => format!("{} ({given})", self.name),
        };
        AgentSpec {
            label,
            name: self.name.clone(),
            source: self.source.clone(),
            settings,
            clocked_settings,
        }
    }
}
