//! From a config file to a plan: validated cells, each ready to run.

mod agents;
mod cells;
mod command;
mod document;
mod doubts;
mod frozen;
mod grid;
mod node;
mod requests;
mod sitting;
mod sweep;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use crate::console::grouped;
use crate::error::{Error, Result};
use crate::experiment::Files;
use crate::input;
use crate::registry::Registry;
use crate::spec::{Kind, MAX_ROWS, MAX_TRIALS, Source, Study, Value};
use cells::Context;
pub use cells::Prepared;
use command::Program;
use document::{Document, kind_node};
use frozen::Frozen;
use node::{Checked, Node, Place};
pub use sitting::sitting;

/// A larger run keeps no rows unless its config asks for them.
const ROWS_BY_DEFAULT: u64 = 1_000_000;
const PROGRAM_SECONDS: u64 = 60;

/// What the command line says that bears on a config's meaning.
#[derive(Default)]
pub struct Overrides<'a> {
    pub trials: Option<u64>,
    pub seed: Option<u64>,
    pub sets: &'a [String],
    pub portable: bool,
    pub out: Option<&'a Path>,
}

pub struct Plan {
    pub study: Study,
    /// In the order of the study's cells.
    pub cells: Vec<Prepared>,
    /// Its trials are timed, and so run one at a time.
    pub is_serial: bool,
    /// Warnings for the user.
    pub doubts: Vec<String>,
    files: Rc<Files>,
}

impl Plan {
    pub fn load(path: &Path, registry: &Registry, overrides: &Overrides) -> Result<Self> {
        Self::parse(&input::read_text(path)?, path, registry, overrides)
    }

    pub fn parse(
        text: &str,
        path: &Path,
        registry: &Registry,
        overrides: &Overrides,
    ) -> Result<Self> {
        let source = Source {
            file_name: path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            text: frozen::original(text).to_owned(),
            flags: overrides.flags(),
        };
        let folder = folder_of(path)?;
        let plan = Node::parse_document(text)
            .and_then(|root| read(&root, source, folder, registry, overrides));
        plan.map_err(|fault| fault.locate(path, text))
    }

    /// Each file or folder that its results depend on, with its hash.
    pub fn inputs(&self) -> BTreeMap<PathBuf, u128> {
        self.files.hashes()
    }

    /// The config as text that means the same from any folder, and refuses changed inputs.
    pub fn frozen(&self) -> String {
        frozen::freeze(&self.study.source.text, &self.files.folder, &self.inputs())
    }
}

impl Overrides<'_> {
    /// The arguments that change results.
    pub fn flags(&self) -> Vec<String> {
        let numbers = [("trials", self.trials), ("seed", self.seed)];
        let numbers = numbers
            .into_iter()
            .filter_map(|(name, value)| Some([format!("--{name}"), value?.to_string()]));
        numbers
            .chain(self.sets.iter().map(|set| ["--set".to_owned(), set.clone()]))
            .flatten()
            .collect()
    }
}

fn folder_of(config: &Path) -> Result<PathBuf> {
    let folder =
        config.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
    std::path::absolute(folder).map_err(Error::io("find", folder))
}

fn read(
    root: &Node,
    source: Source,
    folder: PathBuf,
    registry: &Registry,
    overrides: &Overrides,
) -> Checked<Plan> {
    let named = kind_node(root)?;
    let entry = registry.entry(named.text()?).map_err(|message| named.place.fault(message))?;
    let kind = &entry.kind;
    let mut document = Document::new(root, kind)?;
    for assignment in overrides.sets {
        document.set(assignment, kind)?;
    }
    let frozen = document.get("frozen").map(Frozen::read).transpose()?;
    let folder = frozen.as_ref().map_or(folder, |frozen| frozen.folder.clone());
    let files = Rc::new(Files::new(folder, overrides.out, document.typed.clone()));
    let program = kind.runs_command.then(|| read_program(root, &document, &files)).transpose()?;
    let is_parallel_program = document.get("parallel").map_or(Ok(false), Node::flag)?;
    let agents = agents::read(kind, &registry.agents_of(kind), &document.agents, &files)?;
    let params = grid::params(kind, &document.grids, program.as_ref())?;
    let points = grid::points(&params, &document.grids, &agents)?;
    let (trials, rows) = size(&document, kind, points.len() as u64, overrides)?;
    let seed = document.get("seed").map_or(Ok(1), |seed| seed.int(0..=i64::MAX))? as u64;
    let seed = overrides.seed.unwrap_or(seed);

    let factors = grid::factors(&params, &agents);
    let context = Context {
        params: &params,
        agents: &agents,
        program: program.as_ref(),
        is_parallel_program,
        files: files.clone(),
        seed,
        portable: overrides.portable,
    };
    let prepared = points.iter().map(|point| context.prepare(entry, point, &factors));
    let (specs, cells) = prepared.collect::<Checked<_>>()?;
    frozen.map_or(Ok(()), |frozen| frozen.check(&files.hashes()))?;

    let stem = Path::new(&source.file_name).file_stem().unwrap_or_default().to_string_lossy();
    let mut study = Study {
        kind: kind.name.clone(),
        title: document.get("title").map_or(Ok(&*stem), Node::text)?.to_owned(),
        seed,
        trials,
        rows,
        runs_command: kind.runs_command,
        source,
        factors,
        own_agents: agents
            .iter()
            .filter(|agent| agent.is_external())
            .map(|agent| Value::Text(agent.name.clone()))
            .collect(),
        metrics: kind.metrics.clone(),
        facts: kind.facts.clone(),
        own_charts: Vec::new(),
        charts: kind.charts.clone(),
        claims: Vec::new(),
        cells: specs,
    };
    let is_overridden = !overrides.sets.is_empty();
    for table in document.tables("claims") {
        study.claims.push(requests::claim(table, &study, program.as_ref(), is_overridden)?);
    }
    for table in document.tables("charts") {
        study.own_charts.push(requests::chart(table, &study)?);
    }
    let doubts = doubts::doubts(&study, &agents, program.as_ref(), is_overridden);
    Ok(Plan { study, cells, doubts, is_serial: kind.is_timed() && !is_parallel_program, files })
}

fn read_program(root: &Node, document: &Document, files: &Files) -> Checked<Program> {
    let timeout = command::seconds(document.get("timeout"), PROGRAM_SECONDS)?;
    Program::read(
        root.needs("command", document.get("command"))?,
        document.get("inputs"),
        timeout,
        files,
    )
}

/// The trials for each cell, and whether rows are kept.
fn size(
    document: &Document,
    kind: &Kind,
    cells: u64,
    overrides: &Overrides,
) -> Checked<(u64, bool)> {
    let written = document.get("trials");
    let trials = written
        .map(|node| node.int(1..=MAX_TRIALS as i64).map_err(|fault| fault.about("trials")))
        .transpose()?;
    let (trials, place) = match overrides.trials {
        Some(trials) => (trials, Place::Flag(format!("--trials {trials}"))),
        None => (
            trials.map_or(kind.trials, |trials| trials as u64),
            written.map_or(Place::START, |node| node.place.clone()),
        ),
    };
    let total = trials.saturating_mul(cells);
    let rows = document.get("rows").map_or(Ok(total <= ROWS_BY_DEFAULT), Node::flag)?;
    let (limit, runs) = match rows || kind.is_timed() {
        true => (MAX_ROWS, "a run that keeps rows or is timed"),
        false => (MAX_TRIALS, "a run"),
    };
    if total > limit {
        let (total, limit) = (grouped(total), grouped(limit));
        return Err(place
            .fault(format!("that is {total} trials in all, and the limit for {runs} is {limit}")));
    }
    Ok((trials, rows))
}
