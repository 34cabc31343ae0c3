//! Detects cheaply whether a file has changed.

use std::path::Path;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

/// A file's length and modification time.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct FileStamp(pub u64, pub SystemTime);

impl FileStamp {
    /// Reads the stamp of the file at `path`, or returns `None` if that fails.
    pub fn of(path: &Path) -> Option<Self> {
        let metadata = std::fs::metadata(path).ok()?;
        Some(Self(metadata.len(), metadata.modified().ok()?))
    }
}
