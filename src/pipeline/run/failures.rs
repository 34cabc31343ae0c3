//! When to stop running a cell that keeps failing.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};

use crate::model::spec::{ByCell, CellId, MetricRole, Role, Study, Value};
use crate::pipeline::store::Journal;
use crate::support::console::{counted, grouped};
use crate::support::error::{Cause, Error};
use crate::support::warnings::warning;

/// A cell that fails this often is dropped from the run, before it fills the disk.
const MAX_FAILURES: u64 = 10_000;
/// An agent that has been given up on in this many cells, and works in none, is dropped from all.
const MAX_HOPELESS_CELLS: usize = 3;
/// The user is told, there and then, of an agent that has lost this many games by a fault.
const FAULTS_WORTH_A_WARNING: u64 = 3;

pub struct FailureWatch<'a> {
    study: &'a Study,
    cells: ByCell<CellFailures>,
    /// By agent, the games that it has lost by a crash or on time.
    faults: Mutex<BTreeMap<String, u64>>,
    /// The trials of a match whose agent broke down before any was known to work: cell, trial and
    /// error. If it turns out to, they are played again, and it loses those games.
    doubtful: Mutex<Vec<(CellId, u64, Error)>>,
}

#[derive(Default)]
struct CellFailures {
    has_succeeded: AtomicBool,
    failures: AtomicU64,
    /// How much of its chance, in hundredths, an agent that has never worked has used up.
    blame: AtomicU64,
    given_up: OnceLock<String>,
}

impl<'a> FailureWatch<'a> {
    /// A cell that has results in `journal` is known to work.
    pub fn new(study: &'a Study, journal: &Journal) -> Self {
        let record = |cell: CellId| CellFailures {
            has_succeeded: journal.has_results(&study.cells[cell].id).into(),
            ..CellFailures::default()
        };
        let cells = study.cells.keys().map(record).collect();
        Self {
            study,
            cells,
            faults: Mutex::default(),
            doubtful: Mutex::default(),
        }
    }

    #[inline]
    pub fn has_succeeded(&self, cell: CellId) -> bool {
        self.cells[cell].has_succeeded.load(Relaxed)
    }

    pub fn note_fault(&self, error: &Error) {
        let Cause::Agent { name, .. } = &error.cause else {
            return;
        };
        let mut faults = self.faults.lock().expect("counting does not panic");
        let count = faults.entry(name.clone()).or_default();
        *count += 1;
        if *count == FAULTS_WORTH_A_WARNING {
            let (games, reason) = (counted(*count, "game"), error.gist());
            warning!(
                "{reason}. It has lost {games} by a crash or on time, and plays on; see failures.csv"
            );
        }
    }

    /// Takes charge of a failure that may yet prove to be a lost game, and says if this is one.
    pub fn doubts(&self, cell: CellId, trial: u64, error: &Error) -> bool {
        let is_doubtful = self.study.metric_with(MetricRole::CountsFaults).is_some()
            && matches!(error.cause, Cause::Agent { .. });
        if is_doubtful {
            self.doubtful.lock().expect("pushing does not panic").push((
                cell,
                trial,
                error.clone(),
            ));
        }
        is_doubtful
    }

    /// The cells that have doubtful trials, and that have neither worked nor been given up on.
    pub fn unproven(&self) -> BTreeSet<CellId> {
        let doubtful = self.doubtful.lock().expect("pushing does not panic");
        let cells = doubtful.iter().map(|doubt| doubt.0);
        cells
            .filter(|&cell| !self.has_succeeded(cell) && !self.has_given_up(cell))
            .collect()
    }

    /// Gives the doubtful trials that stay failures, and the number that are to be played again.
    pub fn settle_doubts(&self) -> (Vec<(CellId, u64, Error)>, u64) {
        let doubtful = std::mem::take(&mut *self.doubtful.lock().expect("pushing does not panic"));
        let (again, failed): (Vec<_>, Vec<_>) = doubtful
            .into_iter()
            .partition(|doubt| self.has_succeeded(doubt.0));
        again
            .iter()
            .for_each(|doubt| _ = self.cells[doubt.0].failures.fetch_sub(1, Relaxed));
        (failed, again.len() as u64)
    }

    pub fn faults(&self) -> u64 {
        self.faults
            .lock()
            .expect("counting does not panic")
            .values()
            .sum()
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

    pub fn note_failure(&self, cell: CellId, error: &Error) {
        let record = &self.cells[cell];
        if record.failures.fetch_add(1, Relaxed) + 1 >= MAX_FAILURES {
            record.given_up.get_or_init(|| {
                format!("gave up on a cell after {} failures", grouped(MAX_FAILURES))
            });
        }
        let Cause::Agent { name, blame, .. } = &error.cause else {
            return;
        };
        if record.blame.fetch_add(*blame, Relaxed) + blame < 100
            || record.has_succeeded.load(Relaxed)
        {
            return;
        }
        let reason =
            || format!("gave up on agent {name:?} where it fails every time; see failures.csv");
        record.given_up.get_or_init(reason);
        let its_cells: Vec<&CellFailures> = self.cells_of(name).collect();
        let hopeless = its_cells
            .iter()
            .filter(|record| record.given_up.get().is_some())
            .count();
        if hopeless >= MAX_HOPELESS_CELLS
            && !its_cells
                .iter()
                .any(|record| record.has_succeeded.load(Relaxed))
        {
            its_cells
                .iter()
                .for_each(|record| _ = record.given_up.get_or_init(reason));
        }
    }

    fn cells_of(&self, agent: &str) -> impl Iterator<Item = &CellFailures> {
        let agent = Some(Value::Text(agent.to_owned()));
        let cells = self
            .study
            .cells
            .iter()
            .zip(&self.cells)
            .filter(move |(spec, _)| {
                self.study
                    .factors
                    .iter()
                    .zip(&spec.values)
                    .any(|(factor, value)| factor.role == Role::Agent && *value == agent)
            });
        cells.map(|(_, record)| record)
    }

    pub fn failures(&self) -> u64 {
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
