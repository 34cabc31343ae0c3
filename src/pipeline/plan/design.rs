//! The design: what a config or a library user asks for, before any of it is checked.

use std::path::PathBuf;

use crate::model::spec::{Kind, MAX_TRIALS, Source, Value};
use crate::pipeline::nodes::{Checked, Node, NodeContent, Place};
use crate::support::error::position;

/// The top-level keys that a config of any kind may have.
pub const KEYS: [&str; 13] = [
    "kind",
    "title",
    "seed",
    "trials",
    "rows",
    "params",
    "agents",
    "claims",
    "checks",
    "charts",
    "stop",
    "frozen",
    "replicates",
];

/// A config as values in code. [`Plan::new`](crate::Plan::new) checks it.
///
/// ```
/// use ludometer::Design;
///
/// let scores = Design::new("snake.scores")
///     .title("Does a wider search pay?")
///     .seed(7)
///     .trials(50)
///     .rows(true)
///     .param("size", [6, 8, 10, 12])
///     .param("agent", ["astar", "wary", "bot"])
///     .variant("wary", "astar")
///     .setting("wary", "node_cap", [10, 100])
///     .outside_agent("bot", ["python3", "bot.py"])
///     .claim("steps", "size", "O(n^4)");
///
/// let sorting = Design::new("program").command(["./sort", "{n}"]).timeout(5.0).param("n", [10, 99]);
/// ```
#[derive(Clone, Debug)]
pub struct Design {
    pub(crate) kind: Node,
    pub(crate) title: String,
    pub(crate) seed: u64,
    pub(crate) trials: Option<Node>,
    pub(crate) rows: Option<bool>,
    /// The name of the parameter or setting whose values are replicates.
    pub(crate) replicates: Option<Node>,
    /// A table of parameters for each grid. There is at least one.
    pub(crate) grids: Vec<Node>,
    /// A table with a table for each agent.
    pub(crate) agents: Node,
    /// A table of the top-level keys that belong to the kind's extension.
    pub(crate) kind_keys: Node,
    pub(crate) stop: Option<Node>,
    pub(crate) claims: Vec<Node>,
    pub(crate) checks: Vec<Node>,
    pub(crate) charts: Vec<Node>,
    /// The folder that relative paths start from.
    pub(crate) folder: PathBuf,
    /// The folder that results go to. Its files never count as inputs.
    pub(crate) out: Option<PathBuf>,
    /// The folder for agents' standard error, if that is kept.
    pub(crate) logs: Option<PathBuf>,
    /// The text values of `--set`. A path among them may also start from the current folder.
    pub(crate) flag_texts: Vec<String>,
    /// Whether `--set` has changed the sweep, so that parts of the config may apply to no cell.
    pub(crate) is_overridden: bool,
    /// Whether CPU-specific instructions are forbidden.
    pub(crate) portable: bool,
    /// The config that the design was read from, if any.
    pub(crate) source: Option<Source>,
}

impl Design {
    /// The number of trials for each cell.
    pub(super) fn trial_count(&self, kind: &Kind) -> Checked<u64> {
        let Some(node) = &self.trials else {
            return Ok(kind.trials);
        };
        Ok(node
            .int(1..=MAX_TRIALS as i64)
            .map_err(|fault| fault.about("trials"))? as u64)
    }

    /// A design with one cell of `kind`, with every default. Paths start from the current folder.
    pub fn new(kind: &str) -> Self {
        let table = || Node::empty_table(&Place::START);
        Self {
            kind: Node::value(kind, &Place::Code),
            title: kind.to_owned(),
            seed: 1,
            trials: None,
            rows: None,
            replicates: None,
            grids: vec![table()],
            agents: table(),
            kind_keys: table(),
            stop: None,
            claims: Vec::new(),
            checks: Vec::new(),
            charts: Vec::new(),
            folder: ".".into(),
            out: None,
            logs: None,
            flag_texts: Vec::new(),
            is_overridden: false,
            portable: false,
            source: None,
        }
    }

    /// Sets the report's heading.
    pub fn title(self, title: &str) -> Self {
        Self {
            title: title.to_owned(),
            ..self
        }
    }

    /// Sets the seed of every random stream. The default is 1.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Sets the number of trials in each cell. The default is the kind's own.
    pub fn trials(self, trials: u64) -> Self {
        Self {
            trials: Some(Node::value(trials as f64, &Place::Code)),
            ..self
        }
    }

    /// Sets whether each trial's values are kept. By default, they are in a run of up to a million
    /// trials.
    pub fn rows(self, rows: bool) -> Self {
        Self {
            rows: Some(rows),
            ..self
        }
    }

    /// Makes the values of a parameter, or of a setting such as `bot.seed`, replicates. Results are
    /// then taken over the means of those values.
    pub fn replicates(self, name: &str) -> Self {
        Self {
            replicates: Some(Node::value(name, &Place::Code)),
            ..self
        }
    }

    /// Sweeps a parameter. There is a cell for every combination of the values swept.
    pub fn param(mut self, name: &str, values: impl IntoIterator<Item: Into<Value>>) -> Self {
        self.put_param(name, &list(values));
        self
    }

    /// Sweeps a setting, in the cells where that agent plays.
    pub fn setting(
        mut self,
        agent: &str,
        name: &str,
        values: impl IntoIterator<Item: Into<Value>>,
    ) -> Self {
        self.put_setting(agent, name, list(values));
        self
    }

    /// Adds an agent that is `base` under another name, to give it other settings.
    pub fn variant(mut self, name: &str, base: &str) -> Self {
        self.put_setting(name, "base", Node::value(base, &Place::Code));
        self
    }

    /// Adds an agent that is a program, in any language, which speaks the agent protocol.
    /// Running it needs [`supervise_children`](crate::supervise_children).
    pub fn outside_agent(
        mut self,
        name: &str,
        words: impl IntoIterator<Item: Into<Value>>,
    ) -> Self {
        self.put_setting(name, "command", list(words));
        self
    }

    /// Sets the command that the kind `program` measures. Running it needs
    /// [`supervise_children`](crate::supervise_children).
    pub fn command(mut self, words: impl IntoIterator<Item: Into<Value>>) -> Self {
        self.kind_keys.put("command", list(words));
        self
    }

    /// Sets a command whose output is the standard input of the [`command`](Self::command), and the
    /// file `{input}`. The generator's own time and memory are not measured.
    pub fn generator(mut self, words: impl IntoIterator<Item: Into<Value>>) -> Self {
        self.kind_keys.put("generator", list(words));
        self
    }

    /// Sets the seconds that the [`command`](Self::command) has for one trial. The default is 60.
    pub fn timeout(mut self, seconds: f64) -> Self {
        self.kind_keys
            .put("timeout", Node::value(seconds, &Place::Code));
        self
    }

    /// Claims that `metric` grows with the parameter `over` as `is` says, such as `O(n log n)`.
    pub fn claim(mut self, metric: &str, over: &str, is: &str) -> Self {
        let mut claim = Node::empty_table(&Place::Code);
        for (key, text) in [("metric", metric), ("over", over), ("is", is)] {
            claim.put(key, Node::value(text, &Place::Code));
        }
        self.claims.push(claim);
        self
    }

    /// Sets a parameter's values in every grid.
    pub(crate) fn put_param(&mut self, name: &str, values: &Node) {
        for grid in &mut self.grids {
            grid.put(name, values.clone());
        }
    }

    /// Sets one key of an agent's table, and adds the table if there is none.
    pub(crate) fn put_setting(&mut self, agent: &str, name: &str, values: Node) {
        let tables = self.agents.entries().unwrap_or_default();
        let known = position(agent, tables.iter().map(|table| table.key.as_str()));
        let mut table = match known {
            Some(index) => tables[index].node.clone(),
            None => Node::empty_table(&values.place),
        };
        table.put(name, values);
        self.agents.put(agent, table);
    }
}

fn list(values: impl IntoIterator<Item: Into<Value>>) -> Node {
    let items = values
        .into_iter()
        .map(|value| Node::value(value, &Place::Code));
    Node {
        place: Place::Code,
        item: NodeContent::List(items.collect()),
    }
}
