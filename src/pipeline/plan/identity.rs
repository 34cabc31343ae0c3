//! A cell's identity: a hash of everything that its results depend on.
//!
//! Stored results and every random stream depend on these recipes, so they never change.

use std::path::PathBuf;

use xxhash_rust::xxh3::xxh3_128;

use super::cells::CellMaker;
use super::grid::seated;
use super::{code, inputs};
use crate::model::experiment::{AgentSource, Cell};
use crate::model::spec::{Kind, Value, Values};
use crate::pipeline::extension::Dependencies;
use crate::pipeline::fingerprint::Fingerprint;
use crate::pipeline::nodes::{Checked, Place};

/// The hashes that identify a cell, and the files that went into them.
pub struct Identity {
    /// The name of the cell in the journal.
    pub id: String,
    /// The key of the cell's random streams. It leaves out treatments, so that cells which differ
    /// only in those meet the same worlds.
    pub world_key: u64,
    /// The hashed files and folders that a user's program reads for itself.
    pub paths: Vec<PathBuf>,
}

/// Computes a cell's identity. The cell must have been checked, so that the files that it reads and
/// its own revisions are known.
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
        let is_clocked = match spec.move_time {
            Some(seconds) => seconds > 0.0,
            None => cell.values.has_clock(&maker.params),
        };
        let settings = spec.settings(is_clocked);
        parts.extend(match &spec.source {
            AgentSource::Rust(registered) => {
                describe(&settings.significant(&registered.settings), cell)
            }
            AgentSource::Program(..) | AgentSource::Named => [
                describe_as_json(settings),
                named_files(settings, cell, &mut paths),
            ]
            .concat(),
        });
        if !agent.varying_inputs.is_empty() {
            // A setting hides a parameter of the same name.
            let values = settings.iter().chain(cell.values.iter()).collect();
            let inputs = inputs::fingerprint(&agent.varying_inputs, &values, &cell.files)?;
            parts.extend(inputs.parts);
            paths.extend(inputs.paths);
        }
    }
    if let Some(program) = &maker.program {
        let fingerprint = program.fingerprint(&cell.values, &cell.files)?;
        parts.extend(fingerprint.parts);
        paths.extend(fingerprint.paths);
    }
    if let Some(dependencies) = &maker.dependencies {
        let fingerprint = dependencies_fingerprint(dependencies, cell)?;
        parts.extend(fingerprint.parts);
        paths.extend(fingerprint.paths);
    }
    let sources = source_fingerprint(cell)?;
    parts.extend(sources.parts);
    paths.extend(sources.paths);
    Ok(Identity {
        id: format!("{:032x}", hash(&parts)),
        world_key,
        paths,
    })
}

/// The fingerprint of a program that is sent the cell's values, and of the files that it reads.
fn dependencies_fingerprint(dependencies: &Dependencies, cell: &Cell) -> Checked<Fingerprint> {
    let mut fingerprint = dependencies.fingerprint.clone();
    let inputs = inputs::fingerprint(&dependencies.inputs, &cell.values, &cell.files)?;
    fingerprint.extend(inputs);
    let named = named_files(&cell.values, cell, &mut fingerprint.paths);
    fingerprint.parts.extend(named);
    fingerprint.parts.extend(describe_as_json(&cell.values));
    Ok(fingerprint)
}

/// The hashes of the source files that the cell [depends on](Cell::depend_on_code).
fn source_fingerprint(cell: &Cell) -> Checked<Fingerprint> {
    let mut fingerprint = Fingerprint::default();
    for path in code::follow(&cell.remarks.borrow().code, &cell.files.folder) {
        fingerprint.add_file(&path, &Place::START, &cell.files)?;
        cell.files.mark_as_code(&path);
    }
    Ok(fingerprint)
}

/// The `values` as `name=value`, sorted. A parameter that was read as a file has the hash of the
/// file's contents in place of its path.
fn describe(values: &Values, cell: &Cell) -> Vec<String> {
    let part = |(name, value): (&str, &Value)| match cell.file_hashes.borrow().get(name) {
        Some(hash) => format!("{name}#{hash:032x}"),
        None => format!("{name}={}", value.canonical()),
    };
    let mut parts: Vec<String> = values.iter().map(part).collect();
    parts.sort();
    parts
}

/// The `settings` as `name=JSON`, sorted. JSON is what a program is sent, and it can tell 1 from
/// 1.0 and from "1".
fn describe_as_json(settings: &Values) -> Vec<String> {
    let mut parts: Vec<String> = settings
        .iter()
        .map(|(name, value)| format!("{name}={}", serde_json::json!(value)))
        .collect();
    parts.sort();
    parts
}

/// The hash of each file that a setting names, sorted. The files are also added to `paths`. An
/// unreadable file is skipped, and left for the agent to report.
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

/// The XXH3-128 hash of the parts. Each is prefixed with its length, so that their bounds count.
fn hash(parts: &[String]) -> u128 {
    xxh3_128(
        parts
            .iter()
            .map(|part| format!("{}:{part}", part.len()))
            .collect::<String>()
            .as_bytes(),
    )
}
