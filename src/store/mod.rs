//! A run folder: the manifest, which says what was asked for, and the journal of all that was done.

mod folder;
mod format1;
mod format2;
mod games;
mod journal;
mod locks;
mod manifest;
mod packed;
mod publisher;
mod receipt;
mod record;
mod rows;
mod writer;

pub use folder::RunFolder;
pub use journal::{Content, Journal, RunId, Stored};
pub use locks::Lock;
pub use manifest::{Manifest, Provenance};
pub use publisher::Publisher;
pub use record::Record;
pub use rows::{Coverage, Rows};
pub use writer::Writer;
