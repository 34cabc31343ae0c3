//! Reads the keys of a config that name a worker.

use std::sync::Arc;
use std::time::Duration;

use super::pool::{Program, Workers};
use crate::pipeline::extension::{ConfigView, Dependencies};
use crate::pipeline::fingerprint::Fingerprint;
use crate::pipeline::nodes::{Checked, Node};
use crate::pipeline::plan::{UserCommand, seconds};
use crate::programs::functions::{Language, Target};
use crate::programs::time_limit::DEFAULT_TIMEOUT_SECONDS;

/// The file in a run's folder of logs that gets whatever the workers print.
const LOG_FILE: &str = "worker.log";

/// The values of a config's top-level keys of these names. It must have `function` or `command`.
pub struct WorkerKeys<'a> {
    pub function: Option<&'a Node>,
    pub command: Option<&'a Node>,
    pub timeout: Option<&'a Node>,
    pub inputs: Option<&'a Node>,
}

impl Workers {
    /// Reads which program a config runs, and what its results depend on. No process is started.
    pub fn read(keys: WorkerKeys, config: ConfigView) -> Checked<(Arc<Self>, Dependencies)> {
        let timeout = seconds(keys.timeout, DEFAULT_TIMEOUT_SECONDS)?;
        let (program, mut dependencies) = match (keys.function, keys.command) {
            (Some(function), None) => read_function(function, config)?,
            (None, Some(command)) => read_command(command, timeout, config)?,
            (Some(_), Some(command)) => {
                return Err(command
                    .place
                    .fault("give `function` or `command`, and not both"));
            }
            (None, None) => {
                return Err(config.keys.place.fault(
                    "name the code to run, with function = \"FILE.py:FUNCTION\" or command = [\"./program\"]",
                ));
            }
        };
        dependencies.inputs = keys.inputs.map_or(&[][..], Node::one_or_many).to_vec();
        let folder = config.files.folder.clone();
        let log = config.logs.map(|logs| logs.join(LOG_FILE));
        Ok((
            Arc::new(Self::new(program, folder, timeout, log)),
            dependencies,
        ))
    }
}

fn read_function(node: &Node, config: ConfigView) -> Checked<(Program, Dependencies)> {
    let text = node.text()?;
    let target = match Target::parse(text) {
        Some(target) if target.language != Language::Python => {
            return Err(node.place.fault(
                "`function` must be in a Python file; for another language, give a `command`",
            ));
        }
        Some(target) if !target.name.is_empty() => target,
        _ => return Err(node.expected("FILE:FUNCTION, as in \"ruin.py:play\"")),
    };
    let path = config.files.folder.join(&target.file);
    if !path.is_file() {
        return Err(node
            .place
            .fault(format!("there is no file {}", path.display())));
    }
    let dependencies = Dependencies {
        words: vec![target.file.display().to_string()],
        fingerprint: Fingerprint::of_words(vec![target.to_string()]),
        inputs: Vec::new(),
    };
    Ok((Program::Function(target), dependencies))
}

fn read_command(
    node: &Node,
    timeout: Duration,
    config: ConfigView,
) -> Checked<(Program, Dependencies)> {
    let command = UserCommand::read(node, timeout, config.files)?;
    let words = command.command.words.clone();
    for word in &words {
        if let Some(placeholder) = find_placeholder(word, config) {
            return Err(node.place.fault(format!(
                "{placeholder} is not filled in, because one process serves many trials; \
                 read the value from each request on standard input"
            )));
        }
    }
    let dependencies = Dependencies {
        fingerprint: command.fingerprint(&words, Fingerprint::default(), config.files)?,
        words,
        inputs: Vec::new(),
    };
    Ok((Program::Command(command.command), dependencies))
}

/// The placeholder that `word` is or ends with, as in `--p={p}`. The kind `program` would fill it in.
fn find_placeholder(word: &str, config: ConfigView) -> Option<String> {
    let entries = config
        .grids
        .iter()
        .filter_map(|grid| grid.entries().ok())
        .flatten();
    let names = entries
        .map(|entry| entry.key.as_str())
        .chain(["seed", "trial"]);
    names
        .map(|name| format!("{{{name}}}"))
        .find(|placeholder| word.ends_with(placeholder))
}
