//! The table of an agent that is a user's program.

use std::path::Path;

use super::command::{Program, seconds};
use super::fingerprint::Fingerprint;
use super::node::{Entry, Node};
use super::place::Checked;
use crate::model::experiment::{AgentSource, Files, Protocol};
use crate::model::spec::Kind;
use crate::support::child::Pool;

const REPLY_SECONDS: u64 = 5;
const FIRST_REPLY_SECONDS: u64 = 120;
pub const PROGRAM_KEYS: [&str; 4] = ["command", "inputs", "timeout", "start_timeout"];
/// These are ours only where `protocol` says "gtp". Otherwise they are settings.
const GTP_KEYS: [&str; 2] = ["protocol", "setup"];

pub struct Outside {
    pub source: AgentSource,
    /// What its play depends on, besides its settings.
    pub fingerprint: Fingerprint,
    /// The keys of its table that are no settings.
    pub keys: Vec<&'static str>,
}

pub fn field<'a>(entries: &'a [Entry], key: &str) -> Option<&'a Node> {
    entries
        .iter()
        .find(|entry| entry.key.eq_ignore_ascii_case(key))
        .map(|entry| &entry.node)
}

/// `entries` have a `command`. `logs` is the folder for its standard error.
pub fn read(
    name: &str,
    entries: &[Entry],
    kind: &Kind,
    files: &Files,
    logs: Option<&Path>,
) -> Checked<Outside> {
    let [command, inputs, timeout, start_timeout] = PROGRAM_KEYS.map(|key| field(entries, key));
    let timeout = seconds(timeout, REPLY_SECONDS)?;
    let start_timeout = seconds(start_timeout, FIRST_REPLY_SECONDS)?;
    let program = Program::read(command.expect("the table has a command"), timeout, files)?;
    let mut of_inputs = Fingerprint::default();
    for input in inputs.map_or(&[][..], Node::one_or_many) {
        of_inputs.add_file(input.text()?.as_ref(), &input.place, files)?;
    }
    let mut fingerprint = program.fingerprint(&program.command.words, of_inputs, files)?;
    let (protocol, mut keys) = (protocol(entries, kind)?, PROGRAM_KEYS.to_vec());
    if let Protocol::Gtp(setup) = &protocol {
        fingerprint.parts.push(format!("gtp {setup:?}"));
        keys.extend(GTP_KEYS);
    }
    let stem = name.replace(|sign: char| !sign.is_alphanumeric() && sign != '-', "_");
    let log = logs.map(|folder| folder.join(format!("{stem}.log")));
    let pool = Pool::new(name, program.command, start_timeout, log);
    Ok(Outside {
        source: AgentSource::Program(pool, protocol),
        fingerprint,
        keys,
    })
}

fn protocol(entries: &[Entry], kind: &Kind) -> Checked<Protocol> {
    let [protocol, setup] = GTP_KEYS.map(|key| field(entries, key));
    let is_gtp = |node: &&Node| {
        node.text()
            .is_ok_and(|name| name.eq_ignore_ascii_case("gtp"))
    };
    let Some(protocol) = protocol.filter(is_gtp) else {
        return Ok(Protocol::Json);
    };
    if !kind.speaks_gtp {
        return Err(protocol
            .place
            .fault(format!("{} is not played over GTP; only Hex is", kind.name)));
    }
    let command = |node: &Node| match node.text()?.trim() {
        line if line.is_empty() || line.starts_with('#') || line.contains('\n') => {
            Err(node.expected("one command of GTP"))
        }
        line => Ok(line.to_owned()),
    };
    let setup = setup.map_or(&[][..], Node::one_or_many).iter().map(command);
    Ok(Protocol::Gtp(setup.collect::<Checked<_>>()?))
}
