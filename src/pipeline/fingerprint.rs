//! The part of a cell's identity that comes from a user's program, and the files behind it.

use std::path::{Path, PathBuf};

use crate::model::experiment::Files;
use crate::pipeline::nodes::{Checked, Place};

/// The words of a command and the hashes of its files, as they go into a cell's identity.
#[derive(Clone, Default, PartialEq)]
pub struct Fingerprint {
    /// The words and hashes that go into the identity, in order.
    pub parts: Vec<String>,
    /// The files and folders whose hashes are among the parts.
    pub paths: Vec<PathBuf>,
}

impl Fingerprint {
    pub fn of_words(words: Vec<String>) -> Self {
        Self {
            parts: words,
            paths: Vec::new(),
        }
    }

    /// Adds the hash of a file or a folder. An error points at `place`.
    pub fn add_file(&mut self, path: &Path, place: &Place, files: &Files) -> Checked<()> {
        let hash = files.hash(path).map_err(|error| place.fault(error))?;
        self.parts.push(format!("{hash:032x}"));
        self.paths.push(files.folder.join(path));
        Ok(())
    }

    /// Appends the parts and the paths of `other`.
    pub fn extend(&mut self, other: Self) {
        self.parts.extend(other.parts);
        self.paths.extend(other.paths);
    }
}
