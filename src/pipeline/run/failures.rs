//! Decides when to stop running a cell that keeps failing.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, OnceLock};

use crate::model::spec::{ByCell, CellId, MetricRole, Study, Value};
use crate::pipeline::store::Journal;
use crate::support::console::{counted, grouped};
use crate::support::error::{Cause, Error};
use crate::support::warnings::warning;

/// A cell that fails this often is dropped from the run, before it fills the disk.
const MAX_FAILURES: u64 = 10_000;
/// Each failure of an agent carries a share of this much blame. An agent that has never worked in a
/// cell is given up on there once the shares add up to it.
const MAX_BLAME: u64 = 100;
/// An agent that has been given up on in this many cells, and works in none, is dropped from all.
const MAX_HOPELESS_CELLS: usize = 3;
/// The user is warned at once when an agent has lost this many games by a crash or on time.
const FAULTS_BEFORE_A_WARNING: u64 = 3;

/// Counts the failures of a run, for all its threads.
pub struct FailureWatch<'a> {
    study: &'a Study,
    cells: ByCell<CellFailures>,
    /// For each agent, the number of games that it has lost by a crash or on time.
    faults: Mutex<BTreeMap<String, u64>>,
    deferred: Mutex<Vec<DeferredFailure>>,
}

/// A trial in which an agent broke down before it was known to work at all. If the agent later
/// turns out to work, the trial is played again and the agent loses that game.
pub struct DeferredFailure {
    pub cell: CellId,
    pub trial: u64,
    pub error: Error,
}

#[derive(Default)]
struct CellFailures {
    has_succeeded: AtomicBool,
    failures: AtomicU64,
    /// See [`MAX_BLAME`].
    blame: AtomicU64,
    /// Why the cell was given up on, if it was.
    given_up: OnceLock<String>,
}

impl<'a> FailureWatch<'a> {
    /// A cell that has results in `journal` is known to work.
    pub fn new(study: &'a Study, journal: &Journal) -> Self {
        let cells = study.cells.iter().map(|cell| CellFailures {
            has_succeeded: journal.has_results(&cell.id).into(),
            ..CellFailures::default()
        });
        Self {
            study,
            cells: cells.collect(),
            faults: Mutex::default(),
            deferred: Mutex::default(),
        }
    }

    #[inline]
    pub fn has_succeeded(&self, cell: CellId) -> bool {
        self.cells[cell].has_succeeded.load(Relaxed)
    }

    #[inline]
    pub fn has_given_up(&self, cell: CellId) -> bool {
        let record = &self.cells[cell];
        // A slow trial can succeed after quicker ones have failed.
        record.given_up.get().is_some()
            && (!self.has_succeeded(cell) || record.failures.load(Relaxed) >= MAX_FAILURES)
    }

    #[inline]
    pub fn note_success(&self, cell: CellId) {
        // Reading first keeps the threads from fighting over this cache line.
        let has_succeeded = &self.cells[cell].has_succeeded;
        if !has_succeeded.load(Relaxed) {
            has_succeeded.store(true, Relaxed);
        }
    }

    /// Counts a failed trial, and gives up on its cell or its agent if there have been too many.
    pub fn note_failure(&self, cell: CellId, error: &Error) {
        let record = &self.cells[cell];
        if record.failures.fetch_add(1, Relaxed) + 1 >= MAX_FAILURES {
            record.given_up.get_or_init(|| {
                format!("gave up on a cell after {} failures", grouped(MAX_FAILURES))
            });
        }
        match &error.cause {
            Cause::Agent { name, blame, .. } if self.add_blame(cell, *blame) => {
                self.give_up_on_agent(name, cell);
            }
            Cause::Worker { blame } if self.add_blame(cell, *blame) => {
                let reason = "gave up on the cells in which every trial fails; see failures.csv";
                record.given_up.get_or_init(|| reason.to_owned());
            }
            _ => {}
        }
    }

    /// Adds to a cell's blame, and returns whether the cell is now hopeless.
    fn add_blame(&self, cell: CellId, blame: u64) -> bool {
        let total = self.cells[cell].blame.fetch_add(blame, Relaxed) + blame;
        total >= MAX_BLAME && !self.has_succeeded(cell)
    }

    /// Gives up on an agent in `cell`, and in all its cells if it is hopeless in several.
    fn give_up_on_agent(&self, agent: &str, cell: CellId) {
        let reason = || {
            format!(
                "gave up on agent {agent:?} in the cells where it fails every time; see \
                failures.csv"
            )
        };
        self.cells[cell].given_up.get_or_init(reason);
        let agents_cells = self.cells_of(agent);
        let hopeless = agents_cells
            .iter()
            .filter(|&&cell| self.cells[cell].given_up.get().is_some());
        let works_somewhere = agents_cells.iter().any(|&cell| self.has_succeeded(cell));
        if hopeless.count() >= MAX_HOPELESS_CELLS && !works_somewhere {
            for cell in agents_cells {
                self.cells[cell].given_up.get_or_init(reason);
            }
        }
    }

    /// The cells in which `agent` plays.
    fn cells_of(&self, agent: &str) -> Vec<CellId> {
        let agent = Some(Value::Text(agent.to_owned()));
        let seats = self.study.seats();
        let mut cells = Vec::new();
        for (cell, spec) in self.study.cells.iter_enumerated() {
            if seats.iter().any(|&seat| spec.values[seat] == agent) {
                cells.push(cell);
            }
        }
        cells
    }

    /// Counts a game that an agent lost by a crash or on time.
    pub fn note_fault(&self, error: &Error) {
        let Cause::Agent { name, .. } = &error.cause else {
            return;
        };
        let mut faults = self.faults.lock().expect("counting does not panic");
        let count = faults.entry(name.clone()).or_default();
        *count += 1;
        if *count == FAULTS_BEFORE_A_WARNING {
            warning!(
                "{}. It has lost {} by a crash or on time, and the run continues; see failures.csv",
                error.gist(),
                counted(*count, "game")
            );
        }
    }

    /// Holds back a failure that may yet prove to be a lost game. Returns whether this is one.
    pub fn defer(&self, cell: CellId, trial: u64, error: &Error) -> bool {
        let counts_faults = self.study.metric_with(MetricRole::CountsFaults).is_some();
        let is_deferred = counts_faults && matches!(error.cause, Cause::Agent { .. });
        if is_deferred {
            self.deferred().push(DeferredFailure {
                cell,
                trial,
                error: error.clone(),
            });
        }
        is_deferred
    }

    /// The cells with deferred failures that have neither worked nor been given up on.
    pub fn unproven(&self) -> BTreeSet<CellId> {
        let deferred = self.deferred();
        let cells = deferred.iter().map(|failure| failure.cell);
        cells
            .filter(|&cell| !self.has_succeeded(cell) && !self.has_given_up(cell))
            .collect()
    }

    /// Returns the deferred failures that stand, and the number of trials that are to be played again.
    pub fn resolve_deferred(&self) -> (Vec<DeferredFailure>, u64) {
        let mut standing = Vec::new();
        let mut to_replay = 0;
        for failure in self.deferred().drain(..) {
            if self.has_succeeded(failure.cell) {
                self.cells[failure.cell].failures.fetch_sub(1, Relaxed);
                to_replay += 1;
            } else {
                standing.push(failure);
            }
        }
        (standing, to_replay)
    }

    fn deferred(&self) -> MutexGuard<'_, Vec<DeferredFailure>> {
        self.deferred.lock().expect("pushing does not panic")
    }

    /// The number of games that agents lost by a crash or on time.
    pub fn fault_count(&self) -> u64 {
        self.faults
            .lock()
            .expect("counting does not panic")
            .values()
            .sum()
    }

    /// The number of failed trials.
    pub fn failure_count(&self) -> u64 {
        self.cells
            .iter()
            .map(|record| record.failures.load(Relaxed))
            .sum()
    }

    /// Why some cells were left unfinished.
    pub fn reasons(&self) -> BTreeSet<String> {
        let dropped = self.cells.keys().filter(|&cell| self.has_given_up(cell));
        dropped
            .filter_map(|cell| self.cells[cell].given_up.get().cloned())
            .collect()
    }
}
