//! A file that the user names for a command's output. It never replaces a file of the user's own.

pub mod stamp;

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use crate::report::render::extension;
use crate::support::atomic_write::write_atomically;
use crate::support::error::{Error, Result};

/// A larger file is no figure, page or board of ours, and is not worth reading to find that out.
const MAX_OWN_BYTES: u64 = 256 << 20;

/// A path that has been checked not to hold a file of the user's.
pub struct OutputFile {
    path: PathBuf,
    /// Whether `--force` was given, so that any file may be replaced.
    force: bool,
}

impl OutputFile {
    /// Fails if the user's own file is at `path`, so that no work is done for nothing.
    pub fn new(path: &Path, force: bool) -> Result<Self> {
        let file = Self {
            path: path.to_owned(),
            force,
        };
        file.check()?;
        Ok(file)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Writes `content`, which is in the format that the file's extension names, with a stamp that
    /// lets a later command replace it.
    pub fn write(&self, content: &[u8]) -> Result<()> {
        // The user may have saved a file there while the command worked.
        self.check()?;
        let stamped = stamp::add(content, &extension(&self.path));
        write_atomically(&self.path, |out| out.write_all(&stamped))
    }

    fn check(&self) -> Result<()> {
        let path = &self.path;
        let metadata = match fs::symlink_metadata(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(()),
            other => other.map_err(Error::io("write", path))?,
        };
        if metadata.is_dir() {
            return Err(Error::new(format!(
                "{} is a folder; name a file",
                path.display()
            )));
        }
        if self.force || (metadata.is_file() && metadata.len() <= MAX_OWN_BYTES && self.is_ours()) {
            return Ok(());
        }
        Err(Error::new(format!(
            "{} already exists, and ludometer did not write it or it has been edited since; \
             choose another name, or add --force to replace it",
            path.display()
        )))
    }

    /// Whether ludometer wrote the file and nobody has edited it.
    /// An empty file, such as `mktemp` makes, has nothing to lose and counts as ours.
    fn is_ours(&self) -> bool {
        let Ok(bytes) = fs::read(&self.path) else {
            return false;
        };
        bytes.is_empty() || stamp::is_intact(&bytes, &extension(&self.path))
    }
}
