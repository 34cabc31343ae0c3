//! What a cell is known by: a hash of all that its results depend on.
//!
//! Stored results and every random stream depend on these recipes, so they never change.

use xxhash_rust::xxh3::xxh3_128;

use super::cells::CellMaker;
use super::grid::seated;
use super::place::Checked;
use crate::arena::Clock;
use crate::experiment::{AgentSource, Cell};
use crate::spec::{Kind, Value, Values};

pub struct Identity {
    pub id: String,
    /// Names the family of random streams that its trials draw on. Treatments are no part of it.
    pub world_key: u64,
}

/// The cell must have been checked, so that the files it reads and its own revisions are known.
pub fn of(cell: &Cell, kind: &Kind, seed: u64, maker: &CellMaker) -> Checked<Identity> {
    let mut parts = vec![seed.to_string(), kind.name.clone()];
    parts.extend(describe(&cell.world, cell));
    let world_key = hash(&parts) as u64;
    parts.push(kind.revision.to_string());
    parts.extend(cell.remarks.borrow().revisions.iter().map(|change| format!("revised: {change}")));
    parts.extend(describe(&cell.values.significant(&maker.params), cell));
    for (param, agent) in seated(&maker.params, &cell.values, &maker.agents) {
        parts.extend(agent.fingerprint.iter().cloned());
        let spec = cell.agent(param);
        let settings = spec.settings(Clock::of(&cell.values).is_some());
        parts.extend(match spec.source {
            AgentSource::Rust(_) => describe(&settings.significant(&agent.settings), cell),
            AgentSource::Program(..) => [as_sent(settings), named_files(settings, cell)].concat(),
        });
    }
    if let Some(program) = &maker.program {
        parts.extend(program.fingerprint(&cell.values, &cell.files)?);
    }
    Ok(Identity { id: format!("{:032x}", hash(&parts)), world_key })
}

/// `name=value` in order of name, with a file's contents in place of its path.
fn describe(values: &Values, cell: &Cell) -> Vec<String> {
    let part = |(name, value): (&str, &Value)| match cell.read.borrow().get(name) {
        Some(hash) => format!("{name}#{hash:032x}"),
        None => format!("{name}={}", value.canonical()),
    };
    let mut parts: Vec<String> = values.iter().map(part).collect();
    parts.sort();
    parts
}

/// The same as JSON, in which a program can tell 1 from 1.0 and from "1".
fn as_sent(settings: &Values) -> Vec<String> {
    let mut parts: Vec<String> = settings
        .iter()
        .map(|(name, value)| format!("{name}={}", serde_json::json!(value)))
        .collect();
    parts.sort();
    parts
}

/// The contents of each file that a setting names. One that cannot be read is the agent's affair.
fn named_files(settings: &Values, cell: &Cell) -> Vec<String> {
    let part = |(name, value): (&str, &Value)| {
        let Value::Text(text) = value else { return None };
        let path = Some(cell.files.folder.join(text)).filter(|path| path.is_file())?;
        Some(format!("{name}#{:032x}", cell.files.hash(&path).ok()?))
    };
    let mut parts: Vec<String> = settings.iter().filter_map(part).collect();
    parts.sort();
    parts
}

/// XXH3-128 of the parts, each after its length.
fn hash(parts: &[String]) -> u128 {
    xxh3_128(
        parts.iter().map(|part| format!("{}:{part}", part.len())).collect::<String>().as_bytes(),
    )
}
