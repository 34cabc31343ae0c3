//! What a trial of a function records.

use super::target::Language;
use crate::model::spec::{Metric, MetricRole, Scale};
use crate::programs::counter::Counter;

/// The hidden column for how long counting a Python call took, in lines.
pub const EFFORT_COLUMN: &str = "#effort";
/// The hidden column for the items that a Python call passed to code whose cost is not known.
pub const UNPRICED_COLUMN: &str = "#unpriced";
/// The hidden column for the bits of the largest integer that a Python call computed.
pub const BITS_COLUMN: &str = "#bits";
pub const HIDDEN_COLUMNS: [&str; 3] = [EFFORT_COLUMN, UNPRICED_COLUMN, BITS_COLUMN];

pub fn steps() -> Metric {
    Metric::count("steps", "Steps of the call", "steps")
        .lower_is_better()
        .headline()
}

pub fn instructions() -> Metric {
    Metric {
        extra_pass: None,
        ..Counter::Instructions.metric().headline()
    }
}

pub fn memory() -> Metric {
    Metric::new("memory", "Peak memory of the call", "bytes", Scale::Memory)
        .role(MetricRole::ObjectMemory)
        .headline()
}

pub fn depth() -> Metric {
    Metric::count("depth", "Depth of recursion", "calls")
}

pub fn allocated() -> Metric {
    Metric::new(
        "allocated",
        "Memory allocated, with the stack",
        "bytes",
        Scale::Memory,
    )
    .role(MetricRole::ObjectMemory)
    .headline()
}

/// The metrics by which claims about a function are judged.
#[derive(Clone, PartialEq)]
pub struct JudgedMetrics {
    pub time: Metric,
    pub space: Metric,
}

impl JudgedMetrics {
    pub fn new(language: Language, uses_valgrind: bool) -> Self {
        let (time, space) = match language {
            Language::Python => (steps(), memory()),
            _ if uses_valgrind => (instructions(), allocated()),
            _ => (Metric::time(), allocated()),
        };
        Self { time, space }
    }

    /// Whether a trial that has these metrics records the metric `name`.
    pub fn records(&self, name: &str) -> bool {
        let has_depth = self.time == steps();
        name == "time"
            || name == self.time.name
            || name == self.space.name
            || (has_depth && name == "depth")
    }
}
