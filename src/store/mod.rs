//! A run folder: the manifest, which says what was asked for, and the journal of all that was done.

mod folder;
mod journal;
mod manifest;
mod record;
mod rows;

pub use folder::{Publisher, RunFolder, unique_stamp, write_whole};
pub use journal::{Journal, Stored, Writer};
pub use manifest::Manifest;
pub use record::{Record, Topic};
pub use rows::{Coverage, Rows};
