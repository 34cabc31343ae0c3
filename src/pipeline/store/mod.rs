//! Reading and writing a run folder: its manifest, which describes the study, and its journal,
//! which holds every result.

mod folder;
mod format3;
mod games;
mod journal;
mod locks;
mod manifest;
mod migrations;
mod ownership;
mod packed;
mod publisher;
mod receipt;
mod record;
mod rows;
mod runs;
mod writer;

pub use folder::RunFolder;
pub use journal::{Content, Journal, Stored};
pub use locks::Lock;
pub use manifest::{Manifest, Provenance};
pub use publisher::Publisher;
pub use record::Record;
pub use rows::{Coverage, Rows};
pub use runs::RunId;
pub use writer::Writer;
