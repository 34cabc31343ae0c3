//! Reads the `[agents.NAME]` table of an external agent, which is a user's program.

use std::path::Path;
use std::sync::Arc;

use super::command::{UserCommand, seconds};
use super::inputs::has_placeholders;
use crate::model::experiment::{AgentSource, Files, Protocol, RegisteredProtocol};
use crate::pipeline::fingerprint::Fingerprint;
use crate::pipeline::nodes::{Checked, Entry, Node};
use crate::support::child::Pool;
use crate::support::error::position;

const DEFAULT_TIMEOUT_SECONDS: u64 = 5;
/// The first reply gets longer than the others, so that the program can load a model.
const DEFAULT_START_TIMEOUT_SECONDS: u64 = 120;
const DEFAULT_PROTOCOL: &str = "json";
/// The keys that ludometer reads itself. Any other key is a setting for the program.
pub const PROGRAM_KEYS: [&str; 6] = [
    "command",
    "inputs",
    "timeout",
    "start_timeout",
    "protocol",
    "setup",
];

/// An external agent as its table defines it, apart from its settings.
pub struct OutsideAgent {
    pub source: AgentSource,
    /// Everything but the settings that the agent's play depends on.
    pub fingerprint: Fingerprint,
    /// The items of `inputs` that have placeholders. The fingerprint leaves them to each cell.
    pub varying_inputs: Vec<Node>,
}

/// The value of `key` in a table, in any letter case.
pub fn field<'a>(entries: &'a [Entry], key: &str) -> Option<&'a Node> {
    entries
        .iter()
        .find(|entry| entry.key.eq_ignore_ascii_case(key))
        .map(|entry| &entry.node)
}

/// Reads the agent called `name`, whose table must have a `command`. `protocols` are those of its
/// game, and `logs` is the folder for the program's standard error.
pub fn read(
    name: &str,
    entries: &[Entry],
    protocols: &[Arc<RegisteredProtocol>],
    files: &Files,
    logs: Option<&Path>,
) -> Checked<OutsideAgent> {
    let [command, inputs, timeout, start_timeout, protocol, setup] =
        PROGRAM_KEYS.map(|key| field(entries, key));
    let timeout = seconds(timeout, DEFAULT_TIMEOUT_SECONDS)?;
    let start_timeout = seconds(start_timeout, DEFAULT_START_TIMEOUT_SECONDS)?;
    let program = UserCommand::read(command.expect("the table has a command"), timeout, files)?;

    let mut inputs_fingerprint = Fingerprint::default();
    let mut varying_inputs = Vec::new();
    for input in inputs.map_or(&[][..], Node::one_or_many) {
        let path = input.text()?;
        if has_placeholders(path, files) {
            varying_inputs.push(input.clone());
        } else {
            inputs_fingerprint.add_file(path.as_ref(), &input.place, files)?;
        }
    }
    let mut fingerprint = program.fingerprint(&program.command.words, inputs_fingerprint, files)?;
    let protocol = read_protocol(protocol, setup, protocols)?;
    if let Protocol::Registered { protocol, setup } = &protocol {
        fingerprint
            .parts
            .push(format!("{} {setup:?}", protocol.name));
    }

    let log_stem = name.replace(|c: char| !c.is_alphanumeric() && c != '-', "_");
    let log = logs.map(|folder| folder.join(format!("{log_stem}.log")));
    let pool = Pool::new(name, program.command, start_timeout, log);
    Ok(OutsideAgent {
        source: AgentSource::Program(pool, protocol),
        fingerprint,
        varying_inputs,
    })
}

/// Reads the values of the keys `protocol` and `setup`.
fn read_protocol(
    name: Option<&Node>,
    setup: Option<&Node>,
    protocols: &[Arc<RegisteredProtocol>],
) -> Checked<Protocol> {
    let registered = match name {
        Some(name) => find_protocol(name, protocols)?,
        None => None,
    };
    let Some(protocol) = registered else {
        return match setup {
            Some(setup) => Err(setup.place.fault(unused_setup_message(protocols))),
            None => Ok(Protocol::Json),
        };
    };
    let mut commands = Vec::new();
    for node in setup.map_or(&[][..], Node::one_or_many) {
        let command = node.text()?.trim();
        if !(protocol.is_setup_command)(command) {
            return Err(node.expected(format!("one command of {}", protocol.title)));
        }
        commands.push(command.to_owned());
    }
    Ok(Protocol::Registered {
        protocol: protocol.clone(),
        setup: commands.into(),
    })
}

/// The registered protocol that `node` names, or `None` if it names the default.
fn find_protocol<'a>(
    node: &Node,
    protocols: &'a [Arc<RegisteredProtocol>],
) -> Checked<Option<&'a Arc<RegisteredProtocol>>> {
    let name = node.text()?;
    if name.eq_ignore_ascii_case(DEFAULT_PROTOCOL) {
        return Ok(None);
    }
    if let Some(index) = position(name, protocols.iter().map(|protocol| protocol.name)) {
        return Ok(Some(&protocols[index]));
    }
    let mut choices = format!("{DEFAULT_PROTOCOL:?} (the default)");
    for protocol in protocols {
        choices += &format!(" or {:?}", protocol.name);
    }
    Err(node.place.fault(format!(
        "unknown protocol {name:?}; this game is played over {choices}"
    )))
}

/// The error for a `setup` that no protocol would send.
fn unused_setup_message(protocols: &[Arc<RegisteredProtocol>]) -> String {
    let mut message = format!("the protocol {DEFAULT_PROTOCOL:?} has no `setup`; ");
    for protocol in protocols {
        message += &format!("add `protocol = {:?}`, or ", protocol.name);
    }
    message + "rename the key to pass it to the program as a setting"
}
