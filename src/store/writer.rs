//! Adding to the journal.
//!
//! Each process appends to a file of its own, since shared appends race on network file systems.
//! Nothing ever rewrites or truncates one.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use super::record::Record;
use crate::error::{Error, Result};
use crate::whole::{host_name, unique_stamp};

pub const EXTENSION: &str = "journal";
/// An empty file of this extension marks its namesake as one that the next run deletes.
pub const SINGLE_USE: &str = "once";

/// Appends to this process's own file, which is made when there is first something to put in it.
pub struct Writer {
    path: PathBuf,
    file: Mutex<Option<File>>,
}

impl Writer {
    pub(super) fn new(folder: &Path) -> Self {
        let name = format!("{}-{}.{EXTENSION}", unique_stamp(), host_name());
        Self { path: folder.join(name), file: Mutex::default() }
    }

    /// Once this returns, the record survives any end of this process.
    pub fn append(&self, record: &Record) -> Result<()> {
        let mut file = self.file.lock().expect("writing does not panic");
        let mut write = || match &mut *file {
            Some(file) => file.write_all(&record.0),
            None => file.insert(File::create_new(&self.path)?).write_all(&record.0),
        };
        let written = write().map_err(Error::io("write", &self.path));
        drop(file);
        self.check_is_there().and(written)
    }

    /// A deleted file goes on taking what is written to it.
    pub fn check_is_there(&self) -> Result<()> {
        let is_made = self.file.lock().expect("writing does not panic").is_some();
        match is_made && self.path.try_exists().is_ok_and(|exists| !exists) {
            false => Ok(()),
            true => Err(Error::failure(format!(
                "{} was deleted while this run wrote to it, perhaps by another with --fresh, \
                 so its results are lost; run it again",
                self.path.display()
            ))),
        }
    }

    /// Leaves all that it writes for reports to show, until the next run into the folder.
    pub fn forbid_reuse(&self) -> Result<()> {
        let mark = self.path.with_extension(SINGLE_USE);
        File::create(&mark).map(drop).map_err(Error::io("write", &mark))
    }
}
