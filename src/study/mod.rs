//! Plain data that describes a study: what is varied, what is recorded and how it is shown.

mod blocks;
mod chart;
mod kind;
mod metric;
mod outline;
mod param;
pub mod scene;
mod theory;
mod value;

pub use blocks::blocks;
pub use chart::{Chart, Form};
pub use kind::{AgentKind, Kind};
pub use metric::{Metric, Scale};
pub use outline::{CellSpec, ClaimSpec, Factor, MAX_ROWS, MAX_TRIALS, Role, Source, Study};
pub use param::{Domain, Param};
pub use theory::Theory;
pub use value::{FromValue, Value, Values};
