//! What a cell is known by: a hash of all that its results depend on.
//!
//! Stored results and every random stream depend on these recipes, so they never change.

use xxhash_rust::xxh3::xxh3_128;

use super::cells::CellMaker;
use super::command::Program;
use super::grid::seated;
use super::place::Checked;
use crate::experiment::{AgentSource, AgentSpec, Cell};
use crate::program::fill;
use crate::spec::{Kind, Value, Values};

const MAX_FILES_BY_TRIAL: u64 = 100_000;

pub struct Identity {
    pub id: String,
    /// Names the family of random streams that its trials draw on. Treatments are no part of it.
    pub world_key: u64,
}

/// The cell must have been checked, so that the files it reads are known.
pub fn of(cell: &Cell, kind: &Kind, seed: u64, maker: &CellMaker) -> Checked<Identity> {
    let mut parts = vec![seed.to_string(), kind.name.clone()];
    parts.extend(describe(&cell.world, cell));
    let world_key = hash(&parts) as u64;
    parts.push(kind.revision.to_string());
    parts.extend(describe(&cell.values.significant(&maker.params), cell));
    for (param, agent) in seated(&maker.params, &cell.values, &maker.agents) {
        parts.extend(agent.fingerprint.iter().cloned());
        let AgentSpec { settings, source, .. } = cell.agent(param);
        parts.extend(match source {
            AgentSource::Rust(_) => describe(&settings.significant(&agent.settings), cell),
            AgentSource::Program(_) => as_sent(settings),
        });
    }
    if let Some(program) = &maker.program {
        parts.extend(as_run(program, cell, maker.is_parallel_program)?);
    }
    Ok(Identity { id: format!("{:032x}", hash(&parts)), world_key })
}

/// A command with the cell's values filled in, and the files that it names.
fn as_run(program: &Program, cell: &Cell, is_parallel: bool) -> Checked<Vec<String>> {
    let words = |trial| {
        let filled = program.command.words.iter().map(|word| fill(word, &cell.values, 0, trial));
        filled.collect::<Result<Vec<_>, _>>().map_err(|error| program.place.fault(error))
    };
    let first = words(1)?;
    let mut parts = program.fingerprint(&first, &cell.files)?;
    // Each trial may name a file of its own. All count, so that adding trials changes nothing.
    for trial in 2..=MAX_FILES_BY_TRIAL {
        let own: Vec<String> =
            words(trial)?.into_iter().filter(|word| !first.contains(word)).collect();
        let hashes = program.hashes_of_arguments(&own, &cell.files)?;
        if hashes.is_empty() {
            break;
        }
        parts.extend(hashes);
    }
    // Timings taken side by side must not be reused as if taken alone.
    parts.push(is_parallel.to_string());
    // A program can tell "1" from "1.0".
    parts.extend(first);
    Ok(parts)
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

/// XXH3-128 of the parts, each after its length.
fn hash(parts: &[String]) -> u128 {
    xxh3_128(
        parts.iter().map(|part| format!("{}:{part}", part.len())).collect::<String>().as_bytes(),
    )
}
