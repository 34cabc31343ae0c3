//! Reading a run folder into summaries of each cell. Rows stay on disk, and are read as they are needed.

mod cell;
mod fallback;
mod joined;
mod merge;
mod missing_data;
mod repeats;
mod replicate_group;
mod replicate_merge;
mod replicates;
mod run;
mod selection;
mod source;
mod stopping;
mod summary;

pub use cell::CellResults;
pub use joined::Joined;
pub use missing_data::MissingData;
pub use run::Results;
pub use selection::Selection;
pub use stopping::{Decision, Stop, judge_stops};
pub use summary::Summary;
