//! A run folder, merged and ready for questions. Rows stay on disk, and are read as they are needed.

mod cell;
mod merge;
mod run;
mod source;
mod summary;

pub use cell::CellResults;
pub use run::Results;
pub use source::CellSource;
pub use summary::Summary;
