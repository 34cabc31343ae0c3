//! Handing each combination of values to its experiment, and giving it an identity.

use std::cell::RefCell;
use std::rc::Rc;

use xxhash_rust::xxh3::xxh3_128;

use super::agents::Agent;
use super::command::Program;
use super::grid::{Point, seated};
use super::node::{Checked, Place};
use crate::error::Cause;
use crate::experiment::{AgentSource, AgentSpec, Cell, Experiment, Files};
use crate::program::fill;
use crate::registry::Entry;
use crate::spec::{CellSpec, Factor, Param, Theory, Value, Values};

const MAX_FILES_BY_TRIAL: u64 = 100_000;

/// A cell that is ready to run.
pub struct Prepared {
    pub experiment: Box<dyn Experiment>,
    /// Names the family of random streams that its trials draw on.
    pub world_key: u64,
}

/// What all the cells of one config share.
pub struct Context<'a> {
    pub params: &'a [Param],
    pub agents: &'a [Agent],
    pub program: Option<&'a Program>,
    /// Timings taken side by side must not be reused as if taken alone.
    pub is_parallel_program: bool,
    pub files: Rc<Files>,
    pub seed: u64,
    pub portable: bool,
}

impl Context<'_> {
    pub fn cell(&self, point: &Point) -> Cell {
        let mut world = Values::default();
        for param in self.params.iter().filter(|param| !param.is_treatment) {
            point
                .params
                .find(&param.name)
                .into_iter()
                .for_each(|value| world.push(&param.name, value.clone()));
        }
        let agents = seated(self.params, &point.params, self.agents);
        Cell {
            values: point.params.clone(),
            world,
            agents: agents
                .map(|(param, agent)| (param.to_owned(), agent.spec(&point.settings)))
                .collect(),
            command: self.program.map(|program| program.command.clone()),
            portable: self.portable,
            files: self.files.clone(),
            read: RefCell::default(),
        }
    }

    pub fn prepare(
        &self,
        entry: &Entry,
        point: &Point,
        factors: &[Factor],
    ) -> Checked<(CellSpec, Prepared)> {
        let cell = self.cell(point);
        let experiment = (entry.prepare)(&cell).map_err(|error| {
            let place = match &error.cause {
                Cause::Param(param) => point.place(param),
                _ => None,
            };
            place
                .or(self.program.map(|program| &program.place))
                .unwrap_or(&Place::START)
                .fault(error)
        })?;
        let mut parts = vec![self.seed.to_string(), entry.kind.name.clone()];
        parts.extend(describe(&cell.world, &cell));
        let world_key = hash(&parts) as u64;
        parts.push(entry.kind.revision.to_string());
        parts.extend(self.treatments(&cell)?);

        let is_implied =
            |param: &Param| param.has_derived_default() && point.place(&param.name).is_none();
        let lacked =
            entry.kind.metrics.iter().filter(|metric| !experiment.has_metric(&metric.name));
        let spec = CellSpec {
            id: format!("{:032x}", hash(&parts)),
            values: factors.iter().map(|factor| point.value(&factor.name).cloned()).collect(),
            implied: (0..self.params.len())
                .filter(|&index| is_implied(&self.params[index]))
                .collect(),
            lacks: lacked.map(|metric| metric.name.clone()).collect(),
            is_batch: experiment.is_batch(),
            theory: Theory::default(),
        };
        Ok((spec, Prepared { experiment, world_key }))
    }

    /// The rest of what a cell's results depend on.
    fn treatments(&self, cell: &Cell) -> Checked<Vec<String>> {
        let mut parts = describe(&cell.values, cell);
        for (param, agent) in seated(self.params, &cell.values, self.agents) {
            parts.extend(agent.fingerprint.iter().cloned());
            let AgentSpec { settings, source, .. } = cell.agent(param);
            parts.extend(match source {
                AgentSource::Rust(_) => describe(settings, cell),
                AgentSource::Program(_) => as_sent(settings),
            });
        }
        if let Some(program) = self.program {
            let words = |trial| {
                let filled =
                    program.command.words.iter().map(|word| fill(word, &cell.values, 0, trial));
                filled.collect::<Result<Vec<_>, _>>().map_err(|error| program.place.fault(error))
            };
            let first = words(1)?;
            parts.extend(program.fingerprint(&first, &self.files)?);
            // Each trial may name a file of its own. All count, so that adding trials changes nothing.
            for trial in 2..=MAX_FILES_BY_TRIAL {
                let own: Vec<String> =
                    words(trial)?.into_iter().filter(|word| !first.contains(word)).collect();
                let hashes = program.hashes_of_arguments(&own, &self.files)?;
                if hashes.is_empty() {
                    break;
                }
                parts.extend(hashes);
            }
            parts.push(self.is_parallel_program.to_string());
            // A program can tell "1" from "1.0".
            parts.extend(first);
        }
        Ok(parts)
    }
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
