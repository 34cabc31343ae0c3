//! Telling cheaply whether a file has been written to.

use std::path::Path;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

/// A file's length, and when it was last written.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct FileStamp(pub u64, pub SystemTime);

impl FileStamp {
    pub fn of(path: &Path) -> Option<Self> {
        let about = std::fs::metadata(path).ok()?;
        Some(Self(about.len(), about.modified().ok()?))
    }
}
