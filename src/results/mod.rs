//! A run folder, merged and ready for questions. Rows stay on disk, and are read as they are needed.

mod cell;
mod merge;
mod repeats;
mod run;
mod source;
mod stopping;
mod summary;

pub use cell::CellResults;
pub use run::Results;
pub use source::CellSource;
pub use stopping::{Decision, Stop, judge_stops};
pub use summary::Summary;
