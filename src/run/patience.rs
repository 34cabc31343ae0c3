//! When to stop running a cell that keeps failing.

use std::collections::BTreeSet;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use crate::console::grouped;
use crate::error::{Cause, Error};
use crate::spec::{Role, Study, Value};

/// A cell that fails this often is dropped from the run, before it fills the disk.
const MAX_FAILURES: u64 = 10_000;
/// An agent that has been given up on in this many cells, and works in none, is dropped from all.
const MAX_HOPELESS_CELLS: usize = 3;

pub struct Patience<'a> {
    study: &'a Study,
    cells: Vec<Standing>,
}

#[derive(Default)]
struct Standing {
    has_succeeded: AtomicBool,
    failures: AtomicU64,
    /// How much of its chance, in hundredths, an agent that has never worked has used up.
    blame: AtomicU64,
    given_up: OnceLock<String>,
}

impl<'a> Patience<'a> {
    /// `has_results` says whether an earlier run has a success for a cell.
    pub fn new(study: &'a Study, has_results: impl Fn(usize) -> bool) -> Self {
        let standing =
            |cell| Standing { has_succeeded: has_results(cell).into(), ..Standing::default() };
        Self { study, cells: (0..study.cells.len()).map(standing).collect() }
    }

    #[inline]
    pub fn has_given_up(&self, cell: usize) -> bool {
        self.cells[cell].given_up.get().is_some()
    }

    #[inline]
    pub fn note_success(&self, cell: usize) {
        // Reading first keeps the threads from fighting over this cache line.
        let has_succeeded = &self.cells[cell].has_succeeded;
        if !has_succeeded.load(Relaxed) {
            has_succeeded.store(true, Relaxed);
        }
    }

    pub fn note_failure(&self, cell: usize, error: &Error) {
        let standing = &self.cells[cell];
        if standing.failures.fetch_add(1, Relaxed) + 1 >= MAX_FAILURES {
            standing.given_up.get_or_init(|| {
                format!("gave up on a cell after {} failures", grouped(MAX_FAILURES))
            });
        }
        let Cause::Agent { name, blame } = &error.cause else { return };
        if standing.blame.fetch_add(*blame, Relaxed) + blame < 100
            || standing.has_succeeded.load(Relaxed)
        {
            return;
        }
        let reason =
            || format!("gave up on agent {name:?} where it fails every time; see failures.csv");
        standing.given_up.get_or_init(reason);
        let its_cells: Vec<&Standing> = self.cells_of(name).collect();
        let hopeless =
            its_cells.iter().filter(|standing| standing.given_up.get().is_some()).count();
        if hopeless >= MAX_HOPELESS_CELLS
            && !its_cells.iter().any(|standing| standing.has_succeeded.load(Relaxed))
        {
            its_cells.iter().for_each(|standing| _ = standing.given_up.get_or_init(reason));
        }
    }

    fn cells_of(&self, agent: &str) -> impl Iterator<Item = &Standing> {
        let agent = Some(Value::Text(agent.to_owned()));
        let cells = self.study.cells.iter().zip(&self.cells).filter(move |(spec, _)| {
            self.study
                .factors
                .iter()
                .zip(&spec.values)
                .any(|(factor, value)| factor.role == Role::Agent && *value == agent)
        });
        cells.map(|(_, standing)| standing)
    }

    pub fn failures(&self) -> u64 {
        self.cells.iter().map(|standing| standing.failures.load(Relaxed)).sum()
    }

    /// Why some cells were left unfinished.
    pub fn reasons(&self) -> BTreeSet<String> {
        self.cells.iter().filter_map(|standing| standing.given_up.get().cloned()).collect()
    }
}
