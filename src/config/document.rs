//! The top level of a config, with the command line's `--set` laid over it.

use super::node::{Checked, Entry, Item, Node, Place, position, select};
use crate::error::unknown;
use crate::spec::{Kind, Value};

pub const KEYS: [&str; 10] =
    ["kind", "title", "seed", "trials", "rows", "params", "agents", "claims", "charts", "frozen"];
pub const COMMAND_KEYS: [&str; 4] = ["command", "inputs", "timeout", "parallel"];

pub struct Document<'a> {
    keys: Vec<(&'static str, &'a Node)>,
    /// A table of parameters for each grid. There is at least one.
    pub grids: Vec<Node>,
    pub agents: Vec<Entry>,
    /// The texts that `--set` gave.
    pub typed: Vec<String>,
}

/// The value of `kind`, which decides what else a config may hold.
pub fn kind_node(root: &Node) -> Checked<&Node> {
    let entries = root.entries()?;
    if let Some(index) = position("kind", entries.iter().map(|entry| entry.key.as_str())) {
        return Ok(&entries[index].node);
    }
    let near = entries.iter().find(|entry| strsim::osa_distance(&entry.key, "kind") == 1);
    Err(match near {
        Some(entry) => entry.place.fault(unknown("key", &entry.key, KEYS)),
        None => Place::START
            .fault("a config needs a `kind` above its tables; `ludometer list` shows the kinds"),
    })
}

impl<'a> Document<'a> {
    pub fn new(root: &'a Node, kind: &Kind) -> Checked<Self> {
        let entries = root.entries()?;
        if let Some(stray) =
            entries.iter().find(|entry| kind.params.iter().any(|param| param.name == entry.key))
        {
            return Err(stray
                .place
                .fault(format!("`{}` is a parameter; move it under [params]", stray.key)));
        }
        let extra = if kind.runs_command { &COMMAND_KEYS[..] } else { &[] };
        let names = [&KEYS[..], extra].concat();
        let found = select(entries, "key", &names)?;
        let keys =
            names.into_iter().zip(found).filter_map(|(key, node)| Some((key, node?))).collect();
        let mut document = Self { keys, grids: Vec::new(), agents: Vec::new(), typed: Vec::new() };
        document.grids = match document.get("params") {
            Some(params) if params.one_or_many().is_empty() => {
                return Err(params.expected("a table"));
            }
            Some(params) => params.one_or_many().to_vec(),
            None => vec![Node { place: Place::START, item: Item::Table(Vec::new()) }],
        };
        document.agents = document.get("agents").map_or(Ok(&[][..]), Node::entries)?.to_vec();
        Ok(document)
    }

    pub fn get(&self, key: &str) -> Option<&'a Node> {
        self.keys.iter().find(|(name, _)| *name == key).map(|&(_, node)| node)
    }

    /// The tables of a `[[key]]`.
    pub fn tables(&self, key: &str) -> &'a [Node] {
        self.get(key).map_or(&[], Node::one_or_many)
    }

    /// Applies one `KEY=VALUE` to every grid, or for `AGENT.KEY=VALUE` to that agent.
    pub fn set(&mut self, assignment: &str, kind: &Kind) -> Checked<()> {
        let place = Place::Flag(format!("--set {assignment}"));
        let (key, value) =
            assignment.split_once('=').ok_or_else(|| place.fault("write it as KEY=VALUE"))?;
        let (key, node) = (key.trim(), Node::parse_flag(value.trim(), &place));
        if ["seed", "trials"].contains(&key) {
            return Err(place.fault(format!("use --{key} for that")));
        }
        for item in node.one_or_many() {
            if let Item::Value(Value::Text(text)) = &item.item {
                self.typed.push(text.clone());
            }
        }
        let entry =
            |key: &str, node: Node| Entry { key: key.to_owned(), place: place.clone(), node };
        match key.rsplit_once('.').filter(|_| !kind.runs_command) {
            None => self.grids.iter_mut().for_each(|grid| put(grid, entry(key, node.clone()))),
            Some((agent, setting)) => {
                let known = position(agent, self.agents.iter().map(|table| table.key.as_str()));
                let index = known.unwrap_or_else(|| {
                    self.agents.push(entry(
                        agent,
                        Node { place: place.clone(), item: Item::Table(Vec::new()) },
                    ));
                    self.agents.len() - 1
                });
                put(&mut self.agents[index].node, entry(setting, node));
            }
        }
        Ok(())
    }
}

fn put(table: &mut Node, entry: Entry) {
    if let Item::Table(entries) = &mut table.item {
        match position(&entry.key, entries.iter().map(|each| each.key.as_str())) {
            Some(index) => entries[index].node = entry.node,
            None => entries.push(entry),
        }
    }
}
