//! Checking a design cell by cell, and preparing a cell when its turn comes.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::cells::CellMaker;
use super::design::Design;
use super::duplicates::{self, Duplicates};
use super::grid::{self, Point};
use super::place::{Checked, Fault, Place};
use super::prepare_budget::PrepareBudget;
use super::{charts, contest, identity, requests, slips, stop};
use crate::model::experiment::{AgentSource, Cell, Experiment, Files, Outline};
use crate::model::spec::{
    ByCell, CellId, CellSpec, Factor, Kind, MAX_ROWS, MAX_TRIALS, StopRule, Study, Theory, Value,
};
use crate::pipeline::registry::{RegisteredKind, Registry};
use crate::programs::fill;
use crate::support::console::grouped;
use crate::support::error::{Cause, Error, Result};
use crate::support::warnings::warning;

/// A larger run keeps no rows unless its design asks for them.
pub const ROWS_BY_DEFAULT: u64 = 1_000_000;
/// A sweep of boards might otherwise fill the screen.
const MAX_DOUBTS: usize = 20;

/// A piece of code that a user supplies, and that can change without changing a cell's identity.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum OutsideCode {
    /// The command that is measured, or an experiment that a library user registered.
    Kind,
    /// A program or a registered agent, by its name in the config.
    Agent(String),
}

/// A design that has passed every check, ready for [`execute`](crate::execute).
///
/// ```
/// use ludometer::{Design, Plan, Registry};
///
/// let design = Design::new("hex.random").param("side", 3..=6).trials(500);
/// let plan = Plan::new(&design, &Registry::builtin())?;
/// assert_eq!((plan.cell_count(), plan.trial_count()), (4, 2_000));
///
/// let refused = Plan::new(&design.param("sid", [3]), &Registry::builtin()).err().unwrap();
/// assert_eq!(refused.to_string(), r#"unknown parameter "sid"; did you mean "side"?"#);
/// # Ok::<(), ludometer::Error>(())
/// ```
pub struct Plan {
    pub(crate) study: Study,
    pub(crate) world_keys: ByCell<u64>,
    /// What is allowed, but more often a slip than meant.
    pub(crate) slips: Vec<String>,
    /// For each hashed file or folder that a user's program reads, the cells that depend on it.
    readers: BTreeMap<PathBuf, Vec<CellId>>,
    registered: RegisteredKind,
    maker: CellMaker,
    /// The first cells, which were prepared for their checks and are light enough to keep.
    kept: ByCell<Arc<dyn Experiment>>,
}

impl Plan {
    /// Checks every cell of `design`, and runs no trial.
    pub fn new(design: &Design, registry: &Registry) -> Result<Self> {
        let plan = Self::resolve(design, registry).map_err(Fault::into_error)?;
        plan.slips.iter().for_each(|slip| warning!("{slip}"));
        Ok(plan)
    }

    /// How many combinations of values it has.
    pub fn cell_count(&self) -> usize {
        self.study.cells.len()
    }

    /// How many trials it has, over all its cells.
    pub fn trial_count(&self) -> u64 {
        self.study.total_trials()
    }

    pub(crate) fn resolve(design: &Design, registry: &Registry) -> Checked<Self> {
        let registered = design.registered_kind(registry)?;
        let kind = &registered.kind;
        let maker = CellMaker::new(design, kind, &registry.roster_of(kind))?;
        let contest = contest::read(design, &maker.agents)?;
        let grids = grid::read(&maker.params, &contest.grids, &maker.agents)?;
        let points = grid::points(&maker.params, &grids, &maker.agents)?;
        let trials = design.trial_count(kind)?;
        let outside = maker.agents.iter().filter(|agent| agent.is_external());
        let program = maker.program.as_ref();
        let counters = program
            .map(|program| program.counters.clone())
            .unwrap_or_default();
        let counted = counters.iter().map(|counter| counter.metric());
        let mut study = Study {
            kind: kind.name.clone(),
            revision: Some(kind.revision),
            title: design.title.clone(),
            seed: design.seed,
            rows: false,
            source: design.source.clone(),
            factors: grid::factors(&maker.params, &grids, &maker.agents),
            own_agents: outside
                .map(|agent| Value::Text(agent.name.clone()))
                .collect(),
            agent_limits: maker
                .agents
                .iter()
                .filter_map(|agent| agent.limits())
                .collect(),
            metrics: kind.metrics.iter().cloned().chain(counted).collect(),
            count_revision: if counters.is_empty() {
                0
            } else {
                crate::model::spec::COUNT_REVISION
            },
            counters,
            ignores_reported_time: false,
            runtime: program.and_then(|program| program.runtime()),
            facts: kind.facts.clone(),
            own_charts: Vec::new(),
            charts: kind.charts.clone(),
            claims: Vec::new(),
            checks: Vec::new(),
            stop: None,
            round_robin: contest.round_robin,
            games: contest.games,
            cells: ByCell::with_capacity(points.len()),
        };
        let (mut world_keys, mut kept) = (ByCell::new(), ByCell::new());
        let (allowance, mut doubts) = (PrepareBudget::start(), BTreeSet::new());
        let mut duplicates = Duplicates::default();
        let mut readers: BTreeMap<PathBuf, Vec<CellId>> = BTreeMap::new();
        for point in &points {
            let cell = maker.cell(|column| point.value(column));
            let may_keep = kept.len() == study.cells.len() && allowance.has_room(kept.len());
            let (outline, experiment) =
                check(registered, &cell).map_err(|error| blame(error, point, &maker))?;
            let identity = identity::of(&cell, kind, design.seed, &maker)?;
            let value = |Factor { name, .. }: &Factor| cell.values.find(name).or(point.value(name));
            let implied = maker
                .params
                .iter()
                .filter(|param| param.has_derived_default() && point.level(&param.name).is_none());
            let mut spec = CellSpec {
                id: identity.id,
                trials,
                values: study
                    .factors
                    .iter()
                    .map(|factor| value(factor).cloned())
                    .collect(),
                implied: implied
                    .filter_map(|param| study.factor(&param.name))
                    .collect(),
                lacks: outline.lacks,
                is_batch: outline.is_batch,
                cycle: outline.cycle,
                is_unrepeatable: outline.is_unrepeatable,
                theory: Theory::default(),
            };
            let remarks = cell.remarks.take();
            for (param, value) in remarks.settled {
                let factor = study
                    .factor(param)
                    .expect("a parameter that is settled has a column");
                // It then follows from the cell's other values.
                if !cell.is_given(param) || spec.values[factor] != value {
                    spec.implied.push(factor);
                }
                spec.values[factor] = value;
            }
            spec.implied.dedup();
            doubts.extend(remarks.doubts);
            if let Some(earlier) = duplicates.find(&spec, &study.cells) {
                if duplicates::is_preferred(&spec, &study.cells[earlier]) {
                    world_keys[earlier] = identity.world_key;
                    study.cells[earlier] = spec;
                }
                continue;
            }
            if may_keep {
                kept.extend(experiment);
            }
            for path in identity.paths {
                readers
                    .entry(path)
                    .or_default()
                    .push(study.cells.next_key());
            }
            world_keys.push(identity.world_key);
            study.cells.push(spec);
        }
        if kind.is_match() {
            drop_unused_clock(&mut study);
        }
        let rule = design
            .stop
            .as_ref()
            .map(|table| stop::read(table, &study, program.is_some()));
        study.stop = rule.transpose()?;
        settle_rows(design, &mut study)?;
        for table in &design.claims {
            study.claims.push(requests::claim(
                table,
                &study,
                &maker.params,
                program,
                design.is_overridden,
            )?);
        }
        for table in &design.checks {
            study.checks.push(requests::check(
                table,
                &study,
                program,
                design.is_overridden,
            )?);
        }
        for table in &design.charts {
            study.own_charts.push(charts::read(
                table,
                &study,
                program.is_some(),
                design.is_overridden,
            )?);
        }
        let slips = slips::find(&study, &maker, design.is_overridden);
        let slips = kind
            .slips()
            .chain(slips)
            .chain(doubts.into_iter().take(MAX_DOUBTS))
            .collect();
        Ok(Self {
            study,
            world_keys,
            slips,
            readers,
            registered: registered.clone(),
            maker,
            kept,
        })
    }

    pub(crate) fn kind(&self) -> &Kind {
        &self.registered.kind
    }

    pub(crate) fn cell(&self, cell: CellId) -> Cell {
        let values = &self.study.cells[cell].values;
        self.maker
            .cell(|column| values[self.study.factor(column)?].as_ref())
    }

    /// A cell with whatever tables it needs, which last as long as the result does.
    pub(crate) fn prepare(&self, cell: CellId) -> Result<Arc<dyn Experiment>> {
        match self.kept.get(cell) {
            Some(experiment) => Ok(experiment.clone()),
            None => (self.registered.prepare)(&self.cell(cell)),
        }
    }

    /// Whether its trials are timed, and so run one at a time.
    pub(crate) fn is_serial(&self) -> bool {
        self.kind().is_timed() && !self.maker.program.as_ref().is_some_and(|it| it.is_parallel)
    }

    pub(crate) fn has_command(&self) -> bool {
        self.maker.program.is_some()
    }

    pub(crate) fn starts_children(&self) -> bool {
        self.has_command() || !self.study.own_agents.is_empty()
    }

    /// The cells whose identity includes the hash of `file`, alone or in a folder.
    pub(crate) fn cells_reading(&self, file: &Path) -> BTreeSet<CellId> {
        file.ancestors()
            .filter_map(|path| self.readers.get(path))
            .flatten()
            .copied()
            .collect()
    }

    /// The code that a cell runs and that is not ludometer's own, in order and without repeats.
    pub(crate) fn outside_code(&self, cell: CellId) -> Vec<OutsideCode> {
        let mut code = Vec::new();
        if self.has_command() || !self.registered.is_builtin {
            code.push(OutsideCode::Kind);
        }
        for seat in self.study.seats() {
            let Some(Value::Text(name)) = &self.study.cells[cell].values[seat] else {
                continue;
            };
            let agent = self.maker.agents.iter().find(|agent| agent.name == *name);
            if agent.is_some_and(|agent| agent.source.builtin_name().is_none()) {
                code.push(OutsideCode::Agent(name.clone()));
            }
        }
        code.sort();
        code.dedup();
        code
    }

    /// Whether a library user's own experiment or agent is compiled into this program.
    pub(crate) fn has_registered_code(&self) -> bool {
        let is_registered =
            |source: &AgentSource| !source.is_program() && source.builtin_name().is_none();
        !self.registered.is_builtin || self.maker.agents.iter().any(|it| is_registered(&it.source))
    }

    /// The words of every command in the design, with each cell's values among them.
    pub(crate) fn command_words(&self) -> BTreeSet<String> {
        let mut words = BTreeSet::new();
        if let Some(measured) = &self.maker.program {
            for program in [&measured.program].into_iter().chain(&measured.generator) {
                for cell in self.study.cells.keys() {
                    let values = self.cell(cell).values;
                    let filled = program
                        .command
                        .words
                        .iter()
                        .map(|word| fill(word, &values, 0, 1));
                    words.extend(filled.flatten());
                }
            }
        }
        for agent in &self.maker.agents {
            if let AgentSource::Program(pool, _) = &agent.source {
                words.extend(pool.words().iter().cloned());
                let levels = agent.sweeps.iter().flat_map(|(_, levels)| levels);
                words.extend(levels.map(|level| level.value.to_string()));
            }
        }
        words
    }

    /// Those that its results depend on, and where its paths start.
    pub(crate) fn files(&self) -> &Files {
        &self.maker.files
    }
}

impl Design {
    pub(crate) fn registered_kind<'a>(
        &self,
        registry: &'a Registry,
    ) -> Checked<&'a RegisteredKind> {
        registry
            .entry(self.kind.text()?)
            .map_err(|message| self.kind.place.fault(message))
    }
}

/// Checks a cell as cheaply as its kind can. Where that took preparing it, it comes too.
fn check(
    registered: &RegisteredKind,
    cell: &Cell,
) -> Result<(Outline, Option<Arc<dyn Experiment>>)> {
    if let Some(outline) = (registered.outline)(cell)? {
        return Ok((outline, None));
    }
    let experiment = (registered.prepare)(cell)?;
    let names = registered.kind.metrics.iter().map(|metric| &metric.name);
    let lacks = names
        .filter(|name| !experiment.has_metric(name))
        .cloned()
        .collect();
    let (is_batch, cycle, is_unrepeatable) = (
        experiment.is_batch(),
        experiment.cycle(),
        experiment.is_unrepeatable(),
    );
    Ok((
        Outline {
            lacks,
            is_batch,
            cycle,
            is_unrepeatable,
        },
        Some(experiment),
    ))
}

/// A match with no clock measures nothing.
fn drop_unused_clock(study: &mut Study) {
    if study.cells.iter().all(|cell| !cell.lacks.is_empty()) {
        study.metrics.retain(|metric| !metric.is_measured());
        study
            .cells
            .iter_mut()
            .for_each(|cell| cell.lacks = Vec::new());
    }
}

/// Points a cell's error at the value that it is about.
fn blame(error: Error, point: &Point, maker: &CellMaker) -> Fault {
    let level = if let Cause::Param(param) = &error.cause {
        point.level(param)
    } else {
        None
    };
    let command = maker
        .program
        .as_ref()
        .map(|measured| &measured.program.place);
    level
        .map(|level| &level.place)
        .or(command)
        .unwrap_or(&Place::START)
        .fault(error)
}

/// Decides whether rows are kept, and holds the run to the limit for that.
fn settle_rows(design: &Design, study: &mut Study) -> Checked<()> {
    let total = study.total_trials();
    let goes_by_rows = study.round_robin.is_some() || matches!(study.stop, Some(StopRule::Sprt(_)));
    study.rows = design.rows.unwrap_or(
        total
            <= if goes_by_rows {
                MAX_ROWS
            } else {
                ROWS_BY_DEFAULT
            },
    );
    let (limit, runs) = match study.keeps_rows() {
        true => (MAX_ROWS, "a run that keeps rows or is timed"),
        false => (MAX_TRIALS, "a run"),
    };
    if total <= limit {
        return Ok(());
    }
    let (total, limit) = (grouped(total), grouped(limit));
    let place = design
        .trials
        .as_ref()
        .map_or(&Place::START, |node| &node.place);
    Err(place.fault(format!(
        "that is {total} trials in all, and the limit for {runs} is {limit}"
    )))
}
