//! The plan: checking a design cell by cell, and preparing each cell when it is about to run.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use super::cells::{CellMaker, outlines};
use super::design::Design;
use super::grid::{self, ParamGrid};
use super::resolved_cells::{CellTables, ResolvedCells};
use super::{charts, pairings, replicates, requests, reserved_names, stop, warnings};
use crate::model::experiment::{Cell, Experiment, Files};
use crate::model::spec::{
    ByCell, CellId, ExtensionData, Kind, MAX_ROWS, MAX_TRIALS, StopRule, Study, Value,
};
use crate::pipeline::extension::Setup;
use crate::pipeline::nodes::{Checked, Fault, Place};
use crate::pipeline::registry::{RegisteredKind, Registry};
use crate::support::console::grouped;
use crate::support::error::Result;
use crate::support::warnings::warning;

/// A run of more trials than this keeps no rows, unless its design asks for them.
pub const ROWS_BY_DEFAULT: u64 = 1_000_000;
/// The limit on warnings from single cells, since a sweep of boards could fill the screen.
const MAX_CELL_WARNINGS: usize = 20;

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
    /// Each cell's key for its random streams.
    pub(crate) world_keys: ByCell<u64>,
    /// Warnings about likely mistakes in the design.
    pub(crate) warnings: Vec<String>,
    /// For each hashed file or folder that a user's program reads, the cells that depend on it.
    pub(super) readers: BTreeMap<PathBuf, Vec<CellId>>,
    pub(super) registered: RegisteredKind,
    pub(super) maker: CellMaker,
    /// The experiments of the first cells, kept from their checks as far as the budget allowed.
    prepared: ByCell<Arc<dyn Experiment>>,
}

impl Plan {
    /// Checks every cell of `design`, and runs no trial.
    pub fn new(design: &Design, registry: &Registry) -> Result<Self> {
        let plan = Self::resolve(design, registry).map_err(Fault::into_error)?;
        for message in &plan.warnings {
            warning!("{message}");
        }
        Ok(plan)
    }

    /// The number of cells, which are the combinations of swept values.
    pub fn cell_count(&self) -> usize {
        self.study.cells.len()
    }

    /// The number of trials in all cells together.
    pub fn trial_count(&self) -> u64 {
        self.study.total_trials()
    }

    /// Checks `design` like [`new`](Self::new), but prints no warnings and keeps an error's place.
    pub(crate) fn resolve(design: &Design, registry: &Registry) -> Checked<Self> {
        let registered = design.registered_kind(registry)?;
        let kind = &registered.kind;
        let extension = registry.extension(kind.extension);
        let (maker, setup) = CellMaker::new(design, kind, &registry.roster_of(kind), extension)?;
        let tables = setup.grids.as_ref().unwrap_or(&design.grids);
        let grids = grid::read(&maker.params, tables, &maker.agents, &setup)?;
        let mut study = empty_study(design, kind, &maker, &setup, &grids);

        let mut cells = ResolvedCells::new(registered, &maker, &study);
        let trials = design.trial_count(kind)?;
        for point in &grid::points(&maker.params, &grids, &maker.agents)? {
            if !replicates::is_matched(point, &maker.replicates, &maker.agents)? {
                continue;
            }
            // A count for the whole design comes before that of one grid.
            let trials = match (&design.trials, point.trials) {
                (None, Some(of_the_grid)) => of_the_grid,
                _ => trials,
            };
            cells.add(point, trials, &mut study)?;
        }
        let CellTables {
            world_keys,
            readers,
            prepared,
            warnings: cell_warnings,
        } = cells.tables;
        let extension_warnings =
            extension.finish_study(&mut study, &outlines(&maker.agents, &maker.replicates));
        replicates::check(design, &study)?;
        read_stop_rule(design, kind, &setup, &mut study)?;
        decide_rows(design, &mut study)?;
        read_requests(design, kind, &maker, &setup, &mut study)?;
        reserved_names::check(&study, &setup, design)?;

        let mut warnings: Vec<String> = kind.chart_warnings().collect();
        warnings.extend(warnings::find(&study, &maker, &setup, design.is_overridden));
        warnings.extend(extension_warnings);
        warnings.extend(cell_warnings.into_iter().take(MAX_CELL_WARNINGS));
        Ok(Self {
            study,
            world_keys,
            warnings,
            readers,
            registered: registered.clone(),
            maker,
            prepared,
        })
    }

    pub(crate) fn kind(&self) -> &Kind {
        &self.registered.kind
    }

    /// Builds a cell's values and agents, as its experiment reads them.
    pub(crate) fn cell(&self, cell: CellId) -> Cell {
        let values = &self.study.cells[cell].values;
        self.maker
            .cell(|column| values[self.study.factor(column)?].as_ref())
    }

    /// A cell's experiment, ready to run. Any tables that it builds are freed when it is dropped.
    pub(crate) fn prepare(&self, cell: CellId) -> Result<Arc<dyn Experiment>> {
        match self.prepared.get(cell) {
            Some(experiment) => Ok(experiment.clone()),
            None => (self.registered.prepare)(&self.cell(cell)),
        }
    }

    /// Whether the plan's trials are timed, and so run one at a time.
    pub(crate) fn is_serial(&self) -> bool {
        let is_parallel = self
            .maker
            .program
            .as_ref()
            .is_some_and(|program| program.is_parallel);
        // A clock gives both sides the same time, so its games may run side by side.
        self.study.is_measured() && !is_parallel && !self.study.has_clock()
    }

    /// Whether each trial runs a program or a function of the user's.
    pub(crate) fn runs_user_code(&self) -> bool {
        self.kind().runs_user_code
    }

    /// Whether trials start child processes: a command, or agents that are programs.
    pub(crate) fn starts_children(&self) -> bool {
        self.runs_user_code() || !self.study.own_agents.is_empty()
    }

    /// The files that the plan's results depend on, and the folder that its paths start from.
    pub(crate) fn files(&self) -> &Files {
        &self.maker.files
    }
}

impl Design {
    /// The registry's entry for the design's kind.
    pub(crate) fn registered_kind<'a>(
        &self,
        registry: &'a Registry,
    ) -> Checked<&'a RegisteredKind> {
        registry
            .entry(self.kind.text()?)
            .map_err(|message| self.kind.place.fault(message))
    }
}

/// The study that `design` asks for, before it has any cells.
fn empty_study(
    design: &Design,
    kind: &Kind,
    maker: &CellMaker,
    setup: &Setup,
    grids: &[ParamGrid],
) -> Study {
    let outside_agents = maker.agents.iter().filter(|agent| agent.is_external());
    Study {
        kind: kind.name.clone(),
        revision: Some(kind.revision),
        title: design.title.clone(),
        seed: design.seed,
        rows: false,
        source: design.source.clone(),
        factors: grid::factors(&maker.params, grids, &maker.agents),
        replicates: maker.replicates.clone(),
        own_agents: outside_agents
            .map(|agent| Value::Text(agent.name.clone()))
            .collect(),
        agent_limits: maker
            .agents
            .iter()
            .filter_map(|agent| agent.limits())
            .collect(),
        metrics: [&kind.metrics[..], &setup.metrics].concat(),
        hidden_columns: setup.hidden_columns.clone(),
        facts: kind.facts.clone(),
        own_charts: Vec::new(),
        charts: kind.charts.clone(),
        claims: Vec::new(),
        checks: Vec::new(),
        stop: None,
        compares_cells: setup.entrants_key.is_none() && !setup.summarises_cells,
        extension: kind.extension.map(|name| ExtensionData {
            name: name.to_owned(),
            settings: setup.settings.clone(),
        }),
        games: setup.games,
        cells: ByCell::new(),
    }
}

fn read_stop_rule(design: &Design, kind: &Kind, setup: &Setup, study: &mut Study) -> Checked<()> {
    if let Some(test) = &setup.test {
        study.stop = Some(StopRule::Test(test.clone()));
    } else if let Some(table) = &design.stop {
        study.stop = Some(stop::read(table, study, kind.runs_user_code)?);
    }
    Ok(())
}

/// Reads the design's claims, checks and charts into `study`.
fn read_requests(
    design: &Design,
    kind: &Kind,
    maker: &CellMaker,
    setup: &Setup,
    study: &mut Study,
) -> Checked<()> {
    let is_overridden = design.is_overridden;
    let is_tournament = setup.entrants_key.is_some();
    for table in &design.claims {
        let claim = requests::claim(table, study, kind, maker, is_overridden)?;
        if is_tournament {
            pairings::check_none_skipped(table, &claim.only, study)?;
        }
        study.claims.push(claim);
    }
    for table in &design.checks {
        let check = requests::check(table, study, kind.runs_user_code, is_overridden)?;
        if is_tournament {
            pairings::check_none_skipped(table, &check.only, study)?;
        }
        study.checks.push(check);
    }
    for table in &design.charts {
        let chart = charts::read(table, study, kind.runs_user_code, is_overridden)?;
        study.own_charts.push(chart);
    }
    Ok(())
}

/// Decides whether each trial's row is kept, and refuses a run with too many trials.
fn decide_rows(design: &Design, study: &mut Study) -> Checked<()> {
    let total = study.total_trials();
    // Leaderboards and sequential tests are less exact without rows.
    let needs_rows = !study.compares_cells || matches!(study.stop, Some(StopRule::Test(_)));
    let default_limit = if needs_rows {
        MAX_ROWS
    } else {
        ROWS_BY_DEFAULT
    };
    study.rows = design.rows.unwrap_or(total <= default_limit);
    let (limit, runs) = if study.keeps_rows() {
        (MAX_ROWS, "a run that keeps rows or is timed")
    } else {
        (MAX_TRIALS, "a run")
    };
    if total <= limit {
        return Ok(());
    }
    let total = grouped(total);
    let limit = grouped(limit);
    let place = design
        .trials
        .as_ref()
        .map_or(&Place::START, |node| &node.place);
    Err(place.fault(format!(
        "this run has {total} trials in all, but the limit for {runs} is {limit}; use fewer \
         trials or cells"
    )))
}
