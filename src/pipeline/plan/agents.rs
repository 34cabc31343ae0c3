//! Reads the agents that a config can seat: the registered ones, and those of its `[agents]` tables.

use std::path::Path;
use std::sync::Arc;

use super::outside::{self, OutsideAgent, PROGRAM_KEYS, field};
use crate::model::experiment::{AgentSource, AgentSpec, Files, RegisteredAgent, Roster};
use crate::model::spec::{AgentLimits, Kind, Param, Value, Values};
use crate::pipeline::fingerprint::Fingerprint;
use crate::pipeline::nodes::sweep::{Sweeps, levels};
use crate::pipeline::nodes::{Checked, Entry, Node, pick, select};
use crate::support::error::{position, unknown};
use crate::support::privacy::{MASK, Redactor, is_readable_sweep, is_secret};

/// An agent that a config can seat, with all the values that the config gives its settings.
pub struct ConfiguredAgent {
    pub name: String,
    pub source: AgentSource,
    /// The declarations of the agent's settings.
    pub settings: Vec<Param>,
    /// The values that the config gives the settings, by column name.
    pub sweeps: Sweeps,
    /// Everything but the settings that the agent's play depends on.
    pub fingerprint: Fingerprint,
    /// The items of a program's `inputs` that have placeholders, and so differ between cells.
    pub varying_inputs: Vec<Node>,
    /// Takes absolute paths and secrets out of the settings in the agent's label.
    redactor: Redactor,
}

/// Returns the registered agents and those that the `[agents.NAME]` `tables` define. A config's
/// own agent replaces a registered one of the same name, so no agent's name is reserved. `logs` is
/// the folder for programs' standard error.
pub fn read(
    kind: &Kind,
    roster: &Roster,
    tables: &[Entry],
    files: &Files,
    logs: Option<&Path>,
) -> Checked<Vec<ConfiguredAgent>> {
    if roster.agents.is_empty()
        && let Some(table) = tables.first()
    {
        return Err(table.place.fault(format!("{} has no agents", kind.name)));
    }
    let clock = kind.params.iter().find(|param| param.is_clock);
    let reader = AgentTables {
        clock,
        roster,
        tables,
        files,
        logs,
    };
    let mut agents: Vec<ConfiguredAgent> = roster
        .agents
        .iter()
        .map(|base| ConfiguredAgent::registered(&base.name, base, clock))
        .collect();
    for table in tables {
        let entries = table.node.entries()?;
        let defines_agent = field(entries, "base").is_some() || field(entries, "command").is_some();
        if !defines_agent && let Some(agent) = reader.find_registered(&table.key, &mut agents) {
            if !agent.sweeps.is_empty() {
                return Err(table
                    .place
                    .fault(format!("{:?} is given twice", agent.name)));
            }
            agent.read_settings(entries)?;
        } else {
            let defined = reader.define(table)?;
            // A name in another letter case leaves the registered agent available.
            agents.retain(|agent| agent.name != defined.name);
            agents.push(defined);
        }
    }
    for agent in agents.iter_mut().filter(|agent| !agent.sweeps.is_empty()) {
        agent.redactor = Redactor::new(Some(&files.folder), []);
    }
    Ok(agents)
}

/// Returns agents that are only a name and settings: one for each of the `tables`, and one with no
/// settings for each of the other `names`.
pub fn read_named(
    names: &[String],
    tables: &[Entry],
    files: &Files,
) -> Checked<Vec<ConfiguredAgent>> {
    let mut agents = Vec::new();
    for table in tables {
        let mut agent = ConfiguredAgent::named(&table.key, table.node.entries()?)?;
        agent.redactor = Redactor::new(Some(&files.folder), []);
        agents.push(agent);
    }
    for name in names {
        if agents.iter().all(|agent| agent.name != *name) {
            agents.push(ConfiguredAgent::named(name, &[])?);
        }
    }
    Ok(agents)
}

/// A config's `[agents.NAME]` tables, with everything that is needed to read them.
struct AgentTables<'a> {
    /// The kind's clock, if it has one, which any agent may set for itself.
    clock: Option<&'a Param>,
    roster: &'a Roster,
    tables: &'a [Entry],
    files: &'a Files,
    logs: Option<&'a Path>,
}

impl AgentTables<'_> {
    fn registered_names(&self) -> impl Iterator<Item = &str> + Clone {
        self.roster.agents.iter().map(|agent| agent.name.as_str())
    }

    /// The one of `agents` that has the registered name which `key` spells, in any letter case.
    fn find_registered<'a>(
        &self,
        key: &str,
        agents: &'a mut [ConfiguredAgent],
    ) -> Option<&'a mut ConfiguredAgent> {
        let index = position(key, self.registered_names())?;
        let name = &self.roster.agents[index].name;
        agents.iter_mut().find(|agent| agent.name == *name)
    }

    /// Reads a table that defines a new agent, with either `base` or `command`.
    fn define(&self, table: &Entry) -> Checked<ConfiguredAgent> {
        let name = &table.key;
        if name.eq_ignore_ascii_case("human") || name.is_empty() {
            return Err(table.place.fault(
                "an agent's name cannot be empty or \"human\"; give this agent another name",
            ));
        }
        let entries = table.node.entries()?;
        let base = entries
            .iter()
            .find(|entry| entry.key.eq_ignore_ascii_case("base"));
        match (base, field(entries, "command")) {
            (Some(base), None) => self.derive(name, &base.node, without(entries, &["base"])),
            (None, Some(_)) => self.outside_agent(name, entries),
            (Some(base), Some(_)) => Err(base.place.fault("give `base` or `command`, not both")),
            (None, None) => {
                let unknown = unknown("agent", name, self.registered_names());
                Err(table.place.fault(format!(
                    "{unknown} (an agent of your own needs `base` or `command`)"
                )))
            }
        }
    }

    /// Copies the registered agent or the program that `base` names, and applies `overrides`.
    fn derive(&self, name: &str, base: &Node, overrides: Vec<Entry>) -> Checked<ConfiguredAgent> {
        let programs: Vec<&Entry> = self
            .tables
            .iter()
            .filter(|table| is_program(table))
            .collect();
        let mut base_names: Vec<&str> = self.registered_names().collect();
        base_names.extend(programs.iter().map(|table| table.key.as_str()));
        let index = pick(base, "agent", &base_names)?;
        if let Some(registered) = self.roster.agents.get(index) {
            let mut agent = ConfiguredAgent::registered(name, registered, self.clock);
            agent.read_settings(&overrides)?;
            return Ok(agent);
        }
        let mut table = programs[index - self.roster.agents.len()].node.clone();
        for entry in overrides {
            table.put(&entry.key, entry.node);
        }
        self.outside_agent(name, table.entries()?)
    }

    /// Reads the table of a user's program. Each key that is not ours declares a setting.
    fn outside_agent(&self, name: &str, entries: &[Entry]) -> Checked<ConfiguredAgent> {
        let OutsideAgent {
            source,
            fingerprint,
            varying_inputs,
        } = outside::read(name, entries, &self.roster.protocols, self.files, self.logs)?;
        let settings = without(entries, &PROGRAM_KEYS);
        let mut agent = ConfiguredAgent {
            name: name.to_owned(),
            source,
            settings: settings
                .iter()
                .map(|entry| self.program_setting(&entry.key))
                .collect(),
            sweeps: Vec::new(),
            fingerprint,
            varying_inputs,
            redactor: Redactor::default(),
        };
        agent.read_settings(&settings)?;
        Ok(agent)
    }

    /// The declaration of a program's setting, which takes any value unless it is the clock.
    fn program_setting(&self, key: &str) -> Param {
        match self.clock {
            Some(clock) if clock.name.eq_ignore_ascii_case(key) => clock.clone(),
            _ => Param::any(key),
        }
    }
}

/// Whether an agent's table has a `command`.
fn is_program(table: &Entry) -> bool {
    table
        .node
        .entries()
        .is_ok_and(|entries| field(entries, "command").is_some())
}

/// A copy of `entries` without the given keys, in any letter case.
fn without(entries: &[Entry], keys: &[&str]) -> Vec<Entry> {
    entries
        .iter()
        .filter(|entry| position(&entry.key, keys.iter().copied()).is_none())
        .cloned()
        .collect()
}

impl ConfiguredAgent {
    /// The registered agent `base` under `name`, with no settings given yet. It takes the kind's
    /// `clock` as a further setting, unless it declares one of that name.
    fn registered(name: &str, base: &Arc<RegisteredAgent>, clock: Option<&Param>) -> Self {
        let mut settings = base.settings.clone();
        if let Some(clock) = clock
            && settings.iter().all(|setting| setting.name != clock.name)
        {
            settings.push(clock.clone());
        }
        Self {
            name: name.to_owned(),
            source: AgentSource::Rust(base.clone()),
            settings,
            sweeps: Vec::new(),
            fingerprint: Fingerprint::of_words(base.fingerprint()),
            varying_inputs: Vec::new(),
            redactor: Redactor::default(),
        }
    }

    /// An agent with no code of its own. Each of the `entries` declares a setting.
    fn named(name: &str, entries: &[Entry]) -> Checked<Self> {
        let mut agent = Self {
            name: name.to_owned(),
            source: AgentSource::Named,
            settings: entries.iter().map(|entry| Param::any(&entry.key)).collect(),
            sweeps: Vec::new(),
            fingerprint: Fingerprint::of_words(vec![name.to_owned()]),
            varying_inputs: Vec::new(),
            redactor: Redactor::default(),
        };
        agent.read_settings(entries)?;
        Ok(agent)
    }

    /// Checks `entries` against the agent's settings, and adds their values to its sweeps.
    fn read_settings(&mut self, entries: &[Entry]) -> Checked<()> {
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

    /// What a registered agent does. A variant's description starts with the name of its base.
    pub fn about(&self) -> Option<String> {
        let AgentSource::Rust(base) = &self.source else {
            return None;
        };
        if base.name == self.name {
            Some(base.about.clone())
        } else {
            Some(format!("A variant of {}. {}", base.name, base.about))
        }
    }

    /// The settings that the config gives, each with the name of its column.
    pub fn given_settings(&self) -> Vec<(&Param, String)> {
        let mut given = Vec::new();
        for (column, _) in &self.sweeps {
            let mut settings = self.settings.iter();
            let setting = settings.find(|setting| self.column(&setting.name) == *column);
            given.push((setting.expect("a sweep is of a setting"), column.clone()));
        }
        given
    }

    /// Whether the agent is played by a user's program.
    pub fn is_external(&self) -> bool {
        !matches!(self.source, AgentSource::Rust(_))
    }

    /// The time limits of an agent that is a user's program.
    pub fn limits(&self) -> Option<AgentLimits> {
        let AgentSource::Program(pool, _) = &self.source else {
            return None;
        };
        Some(AgentLimits {
            agent: self.name.clone(),
            timeout: pool.timeout(),
            start_timeout: pool.start_timeout,
        })
    }

    /// The column of the first setting that has several values, if any does. The
    /// `replicates` do not count, since their values are not told apart.
    pub fn swept(&self, replicates: &[String]) -> Option<&str> {
        self.sweeps
            .iter()
            .find(|(column, levels)| levels.len() > 1 && !replicates.contains(column))
            .map(|(column, _)| column.as_str())
    }

    /// The name of a setting's column, such as `mcts.playouts`.
    fn column(&self, setting: &str) -> String {
        format!("{}.{setting}", self.name)
    }

    /// The agent as it plays in one cell. `value_of` gives the cell's value for a column, and a
    /// setting that has none takes its default.
    pub fn spec<'a>(&self, value_of: impl Fn(&str) -> Option<&'a Value>) -> AgentSpec {
        let mut settings = Values::default();
        let mut clocked_settings = Values::default();
        let mut label_parts = Vec::new();
        let mut move_time = None;
        for setting in &self.settings {
            let name = &setting.name;
            if let Some(value) = value_of(&self.column(name)) {
                label_parts.push(self.label_part(name, value));
                settings.push(name, value.clone());
                clocked_settings.push(name, value.clone());
                if setting.is_clock {
                    move_time = value.number();
                }
            } else if !setting.is_clock {
                let default = setting.default_value(&settings);
                clocked_settings.push(name, setting.under_a_clock().unwrap_or(default.clone()));
                settings.push(name, default);
            }
        }
        let label = if label_parts.is_empty() {
            self.name.clone()
        } else {
            format!("{} ({})", self.name, label_parts.join(", "))
        };
        AgentSpec {
            label,
            name: self.name.clone(),
            source: self.source.clone(),
            settings,
            clocked_settings,
            move_time,
        }
    }

    /// One setting in the agent's label, such as "depth 4". Labels are stored with games and shown
    /// in replays, so they are redacted.
    fn label_part(&self, setting: &str, value: &Value) -> String {
        let text = value.to_string();
        if is_secret(setting, &text) && !is_readable_sweep(setting, &self.swept_values(setting)) {
            return format!("{setting} {MASK}");
        }
        match value {
            Value::Text(_) => format!("{setting} {}", self.redactor.redact(&text)),
            _ => format!("{setting} {text}"),
        }
    }

    /// The values that the config gives a setting, as text.
    fn swept_values(&self, setting: &str) -> Vec<String> {
        let column = self.column(setting);
        let sweeps = self.sweeps.iter().filter(|(name, _)| *name == column);
        let levels = sweeps.flat_map(|(_, levels)| levels);
        levels.map(|level| level.value.to_string()).collect()
    }
}
