//! Writes a driver's embedded files to disk.

use std::fs;
use std::path::Path;

use crate::support::child::Scratch;
use crate::support::error::Result;

/// A list of the paths and the texts of some files beside this one.
macro_rules! embedded {
    ($($path:literal),* $(,)?) => { [$(($path, include_str!($path))),*] };
}
pub(super) use embedded;

/// Writes each of `files`, which are paths and texts, below `folder`.
pub fn unpack(files: &[(&str, &str)], folder: &Path) -> Result<()> {
    for (name, text) in files {
        let path = folder.join(name);
        fs::create_dir_all(path.parent().unwrap_or(folder))
            .and_then(|()| fs::write(&path, text))
            .map_err(|error| Scratch::write_error(&error))?;
    }
    Ok(())
}
