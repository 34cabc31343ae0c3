//! Plain data: what a kind declares, and a study with its cells resolved.

mod agent_limits;
mod blocks;
mod cell_values;
mod chart;
mod check;
mod estimator;
mod ids;
mod keep;
mod kind;
mod metric;
mod param;
mod redaction;
mod stop_rule;
mod study;
mod theory;
mod value;

pub use agent_limits::AgentLimits;
pub use blocks::blocks;
pub use cell_values::CellValues;
pub use chart::{Chart, ChartStyle, Form};
pub use check::{CheckSpec, Filter};
pub use estimator::Sampling;
pub use ids::{ByCell, ByFactor, CellId, FactorId};
pub use keep::Keep;
pub use kind::Kind;
pub use metric::{Fallback, Metric, MetricDirection, MetricRole, Scale, cell_of_extra_pass};
pub use param::{Domain, Param};
pub use stop_rule::{SequentialTest, StopRule, TestState};
pub use study::{
    CellSpec, ClaimSpec, ExtensionData, Factor, MAX_ROWS, MAX_TRIALS, Role, Source, Study,
    count_range_of, trial_range,
};
pub use theory::Theory;
pub use value::{FromValue, Value, Values, choice_name};
