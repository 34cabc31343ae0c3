//! What can be counted in a run of a program under Valgrind.

use super::{Metric, Scale};

/// The journal's column for the CPU time that a timed trial spent in the kernel. It is no metric.
pub const KERNEL_TIME_COLUMN: &str = "#kernel time";
/// The journal's column that marks a count of which Valgrind lost a part.
pub const INCOMPLETE_COLUMN: &str = "#incomplete";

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

    /// What the journal knows these counts of a cell by. They are stored apart from its timings,
    /// so that either can be added to a run without taking the other again.
    pub fn journal_id(self, cell: &str) -> String {
        format!("{cell}/{}", self.name())
    }
}
