//! A run folder, merged and ready for questions. Rows stay on disk, and are read as they are needed.

mod cell;
mod joined;
mod merge;
mod repeats;
mod run;
mod selection;
mod shortfall;
mod source;
mod stopping;
mod summary;
mod wall_time;

pub use cell::CellResults;
pub use joined::Joined;
pub use run::Results;
pub use selection::Selection;
pub use shortfall::Shortfall;
pub use source::CellSource;
pub use stopping::{Decision, Stop, judge_stops};
pub use summary::Summary;
