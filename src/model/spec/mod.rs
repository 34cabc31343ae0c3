//! Plain data: what a kind declares, and a study with its cells resolved.

mod blocks;
mod chart;
mod check;
mod contest;
mod counter;
mod ids;
mod kind;
mod metric;
mod param;
mod redaction;
mod study;
mod theory;
mod value;

pub use blocks::blocks;
pub use chart::{Chart, Form, Look};
pub use check::{CheckSpec, Filter};
pub use contest::{AgentLimits, Keep, RoundRobin, StopRule};
pub use counter::{
    COUNT_REVISION, Count, Counter, HIDDEN_COLUMNS, INCOMPLETE_COLUMN, KERNEL_TIME_COLUMN,
    REJECTED_TIME_COLUMN, WALL_TIME_COLUMN,
};
pub use ids::{ByCell, ByFactor, CellId, FactorId};
pub use kind::Kind;
pub use metric::{Metric, Scale};
pub use param::{Domain, Param};
pub use study::{
    CellSpec, ClaimSpec, Factor, MAX_ROWS, MAX_TRIALS, Role, Source, Study, trial_range,
};
pub use theory::Theory;
pub use value::{FromValue, Value, Values, choice_name};
