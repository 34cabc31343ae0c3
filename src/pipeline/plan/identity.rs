//! What a cell is known by: a hash of all that its results depend on.
//!
//! Stored results and every random stream depend on these recipes, so they never change.

use std::path::PathBuf;

use xxhash_rust::xxh3::xxh3_128;

use super::cells::CellMaker;
use super::grid::seated;
use crate::model::experiment::{AgentSource, Cell};
use crate::model::spec::{Kind, Value, Values};
use crate::pipeline::nodes::Checked;

pub struct Identity {
    pub id: String,
    /// Names the family of random streams that its trials draw on. Treatments are no part of it.
    pub world_key: u64,
    /// The hashed files and folders that a user's program reads for itself.
    pub paths: Vec<PathBuf>,
}

/// The cell must have been checked, so that the files it reads and its own revisions are known.
pub fn of(cell: &Cell, kind: &Kind, seed: u64, maker: &CellMaker) -> Checked<Identity> {
    let mut parts = vec![seed.to_string(), kind.name.clone()];
    parts.extend(describe(&cell.world, cell));
    let world_key = hash(&parts) as u64;
    parts.push(kind.revision.to_string());
    parts.extend(
        cell.remarks
            .borrow()
            .revisions
            .iter()
            .map(|change| format!("revised: {change}")),
    );
    parts.extend(describe(&cell.values.significant(&maker.params), cell));
    let mut paths = Vec::new();
    for (param, agent) in seated(&maker.params, &cell.values, &maker.agents) {
        parts.extend(agent.fingerprint.parts.iter().cloned());
        paths.extend(agent.fingerprint.paths.iter().cloned());
        let spec = cell.agent(param);
        let settings = spec.settings(cell.values.has_clock(&maker.params));
        parts.extend(match spec.source {
            AgentSource::Rust(_) => describe(&settings.significant(&agent.settings), cell),
            AgentSource::Program(..) => {
                [as_sent(settings), named_files(settings, cell, &mut paths)].concat()
            }
        });
    }
    if let Some(program) = &maker.program {
        let fingerprint = program.fingerprint(&cell.values, &cell.files)?;
        parts.extend(fingerprint.parts);
        paths.extend(fingerprint.paths);
    }
    Ok(Identity {
        id: format!("{:032x}", hash(&parts)),
        world_key,
        paths,
    })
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
/// The files are added to `paths`.
fn named_files(settings: &Values, cell: &Cell, paths: &mut Vec<PathBuf>) -> Vec<String> {
    let mut parts = Vec::new();
    for (name, value) in settings.iter() {
        let Value::Text(text) = value else { continue };
        let path = cell.files.folder.join(text);
        if path.is_file()
            && let Ok(hash) = cell.files.hash(&path)
        {
            parts.push(format!("{name}#{hash:032x}"));
            paths.push(path);
        }
    }
    parts.sort();
    parts
}

/// XXH3-128 of the parts, each after its length.
fn hash(parts: &[String]) -> u128 {
    xxh3_128(
        parts
            .iter()
            .map(|part| format!("{}:{part}", part.len()))
            .collect::<String>()
            .as_bytes(),
    )
}
