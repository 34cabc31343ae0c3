//! What can be counted in a run of a program under Valgrind.

use super::{Metric, Scale};

/// Raise this when a change gives different counts, so that stored ones are taken again.
pub const COUNT_REVISION: u32 = 1;

/// The journal's column for the CPU time that a program's timed trial spent in the kernel.
pub const KERNEL_TIME_COLUMN: &str = "#kernel time";
/// The journal's column for the wall time of a trial whose `time` is the one that it reported.
pub const WALL_TIME_COLUMN: &str = "#wall time";
/// The journal's column that marks a trial which reported a `time` that cannot be a timing.
pub const REJECTED_TIME_COLUMN: &str = "#rejected time";
/// The journal's column that marks an incomplete [`Count`].
pub const INCOMPLETE_COLUMN: &str = "#incomplete";
/// The columns that are stored beside a program's metrics, and are not metrics themselves.
pub const HIDDEN_COLUMNS: [&str; 3] = [KERNEL_TIME_COLUMN, WALL_TIME_COLUMN, REJECTED_TIME_COLUMN];

/// What Valgrind counted in one trial.
#[derive(Clone, Copy, Debug)]
pub struct Count {
    pub value: f64,
    /// Valgrind is known to have missed a part, such as a killed process or a static program's heap.
    pub is_incomplete: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Counter {
    Instructions,
    Heap,
    Stack,
}

impl Counter {
    pub const ALL: [Self; 3] = [Self::Instructions, Self::Heap, Self::Stack];

    /// Of its metric.
    pub fn name(self) -> &'static str {
        match self {
            Self::Instructions => "instructions",
            Self::Heap => "heap",
            Self::Stack => "stack",
        }
    }

    pub fn metric(self) -> Metric {
        match self {
            Self::Instructions => Metric::new(self.name(), "Instruction count", "", Scale::Work),
            Self::Heap => Metric::heap(),
            Self::Stack => Metric::new(self.name(), "Peak stack", "bytes", Scale::Memory),
        }
    }

    /// The identity of the cell that a [`journal_id`](Self::journal_id) belongs to. Other ids give `None`.
    pub fn cell_of(journal_id: &str) -> Option<&str> {
        Some(journal_id.split_once('/')?.0)
    }

    /// What the journal knows these counts of a cell by. They are stored apart from its timings,
    /// so that either can be added to a run without taking the other again.
    pub fn journal_id(self, cell: &str, revision: u32) -> String {
        match revision {
            0 => format!("{cell}/{}", self.name()),
            _ => format!("{cell}/{}/{revision}", self.name()),
        }
    }
}
