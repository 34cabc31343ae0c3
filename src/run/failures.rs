//! When to stop running a cell that keeps failing.

use std::collections::BTreeSet;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use crate::console::grouped;
use crate::error::{Cause, Error};
use crate::spec::{ByCell, CellId, Role, Study, Value};

/// A cell that fails this often is dropped from the run, before it fills the disk.
const MAX_FAILURES: u64 = 10_000;
/// An agent that has been given up on in this many cells, and works in none, is dropped from all.
const MAX_HOPELESS_CELLS: usize = 3;

pub struct FailureWatch<'a> {
    study: &'a Study,
    cells: ByCell<CellFailures>,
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
    /// `has_results` says whether an earlier run has a success for a cell.
    pub fn new(study: &'a Study, has_results: impl Fn(CellId) -> bool) -> Self {
        let record = |cell| CellFailures {
            has_succeeded: has_results(cell).into(),
            ..CellFailures::default()
        };
        Self { study, cells: study.cells.keys().map(record).collect() }
    }

    #[inline]
    pub fn has_given_up(&self, cell: CellId) -> bool {
        self.cells[cell].given_up.get().is_some()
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
        let Cause::Agent { name, blame } = &error.cause else { return };
        if record.blame.fetch_add(*blame, Relaxed) + blame < 100
            || record.has_succeeded.load(Relaxed)
        {
            return;
        }
        let reason =
            || format!("gave up on agent {name:?} where it fails every time; see failures.csv");
        record.given_up.get_or_init(reason);
        let its_cells: Vec<&CellFailures> = self.cells_of(name).collect();
        let hopeless = its_cells.iter().filter(|record| record.given_up.get().is_some()).count();
        if hopeless >= MAX_HOPELESS_CELLS
            && !its_cells.iter().any(|record| record.has_succeeded.load(Relaxed))
        {
            its_cells.iter().for_each(|record| _ = record.given_up.get_or_init(reason));
        }
    }

    fn cells_of(&self, agent: &str) -> impl Iterator<Item = &CellFailures> {
        let agent = Some(Value::Text(agent.to_owned()));
        let cells = self.study.cells.iter().zip(&self.cells).filter(move |(spec, _)| {
            self.study
                .factors
                .iter()
                .zip(&spec.values)
                .any(|(factor, value)| factor.role == Role::Agent && *value == agent)
        });
        cells.map(|(_, record)| record)
    }

    pub fn failures(&self) -> u64 {
        self.cells.iter().map(|record| record.failures.load(Relaxed)).sum()
    }

    /// Why some cells were left unfinished.
    pub fn reasons(&self) -> BTreeSet<String> {
        self.cells.iter().filter_map(|record| record.given_up.get().cloned()).collect()
    }
}
