//! What can be counted in a run of a program under Valgrind, and the journal's columns that help to
//! judge those counts and timings.

use xxhash_rust::xxh3::xxh3_64;

use crate::model::experiment::INPUT_HASH;
use crate::model::spec::{Metric, Scale};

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
/// The journal's column for the instructions of the whole program, beside a count inside a function.
pub const PROGRAM_INSTRUCTIONS_COLUMN: &str = "#program instructions";
/// What separates the name of a count's pass from the hash of the function that it is confined to.
const FUNCTION_PASS_MARK: &str = "/function-";
/// The columns that are stored beside a timed trial's metrics, and are not metrics themselves.
/// [`INCOMPLETE_COLUMN`] is not among them, because it is stored with a count.
pub const HIDDEN_COLUMNS: [&str; 4] = [
    INPUT_HASH,
    KERNEL_TIME_COLUMN,
    WALL_TIME_COLUMN,
    REJECTED_TIME_COLUMN,
];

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

    /// The name of the counter's metric.
    pub fn name(self) -> &'static str {
        match self {
            Self::Instructions => "instructions",
            Self::Heap => "heap",
            Self::Stack => "stack",
        }
    }

    /// The counter that `metric` comes from, if it is one of Valgrind's counts.
    pub fn of(metric: &Metric) -> Option<Self> {
        if metric.extra_pass.is_some() {
            Self::named(&metric.name)
        } else {
            None
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|counter| counter.name() == name)
    }

    /// The counter's metric. It has a pass of its own, so that counts can be added to a run without
    /// taking its timings again.
    pub fn metric(self) -> Metric {
        let metric = match self {
            Self::Instructions => Metric::new(self.name(), "Instruction count", "", Scale::Work),
            Self::Heap => Metric::heap(),
            Self::Stack => Metric::stack(),
        };
        Metric {
            extra_pass: Some(format!("{}/{COUNT_REVISION}", self.name())),
            ..metric
        }
    }

    /// The counter's metric in a run that may name a `function`, which confines only instructions.
    /// Each function has its own pass, so one's stored counts are never taken for another's.
    pub fn metric_in(self, function: Option<&str>) -> Metric {
        let mut metric = self.metric();
        if let (Self::Instructions, Some(function), Some(pass)) =
            (self, function, &mut metric.extra_pass)
        {
            *pass += &format!("{FUNCTION_PASS_MARK}{:016x}", xxh3_64(function.as_bytes()));
            metric.label += &format!(" in {function}");
        }
        metric
    }
}

/// Whether `metric` counts the instructions inside one function, and not those of a whole program.
pub fn is_inside_function(metric: &Metric) -> bool {
    let pass = metric.extra_pass.as_ref();
    pass.is_some_and(|pass| pass.contains(FUNCTION_PASS_MARK))
}
