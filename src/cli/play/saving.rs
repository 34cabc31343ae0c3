//! Saves the record of a game in the terminal.

use std::path::{Path, PathBuf};

use crate::model::scene::Transcript;
use crate::report::output_file::OutputFile;
use crate::support::error::{Error, Result};
use crate::support::input::with_home_expanded;

pub struct RecordSaver {
    /// The game's name, which begins the default name of a file.
    game: &'static str,
    /// Whether any file may be replaced.
    force: bool,
    /// The files that this game has been saved to.
    saved_paths: Vec<PathBuf>,
}

impl RecordSaver {
    pub fn new(game: &'static str, force: bool) -> Self {
        Self {
            game,
            force,
            saved_paths: Vec::new(),
        }
    }

    /// Writes the record to the file that the person named, or else to a new one, and returns its
    /// path.
    pub fn save(&mut self, transcript: &Transcript, file: Option<&str>) -> Result<PathBuf> {
        let path = match file {
            Some(file) => typed_path(file, &transcript.extension)?,
            None => self.free_path(&transcript.extension),
        };
        // Unlike a figure, an earlier game cannot be made again, so it is kept even though
        // ludometer wrote it.
        if exists(&path) && !self.force && !self.saved_paths.contains(&path) {
            return Err(Error::new(format!(
                "{} already exists; choose another name. To replace files, start `play` with --force",
                path.display()
            )));
        }
        let text = format!("{}\n", transcript.text.trim_end());
        OutputFile::new(&path, self.force)?.write(text.as_bytes())?;
        self.saved_paths.push(path.clone());
        Ok(path)
    }

    fn free_path(&self, extension: &str) -> PathBuf {
        (1u64..)
            .map(|number| PathBuf::from(format!("{}-{number}.{extension}", self.game)))
            .find(|path| !exists(path))
            .expect("some number is free")
    }
}

/// The path that a typed name stands for. It gets `extension` if it has none.
fn typed_path(file: &str, extension: &str) -> Result<PathBuf> {
    let path = PathBuf::from(with_home_expanded(file.to_owned()));
    match path.extension() {
        None => Ok(path.with_extension(extension)),
        Some(given) if given.eq_ignore_ascii_case(extension) => Ok(path),
        Some(_) => Err(Error::new(format!(
            "this game is saved as .{extension}; try save {}",
            path.with_extension(extension).display()
        ))),
    }
}

/// Whether anything is at `path`, even a broken link.
fn exists(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}
