//! Appending records to the journal.
//!
//! Each process appends to a file of its own, since shared appends race on network file systems.
//! Nothing ever rewrites or truncates one.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard};
use std::time::SystemTime;

use super::record::{Record, RunContext, Topic};
use crate::support::atomic_write::unique_stamp;
use crate::support::error::{Error, Result};
use crate::support::privacy::this_host_label;

/// The extension of a journal file.
pub const EXTENSION: &str = "journal";

/// Appends to this process's own file, which is made when there is first something to put in it.
pub struct Writer {
    path: PathBuf,
    context: RunContext,
    file: Mutex<Option<File>>,
}

impl Writer {
    pub(super) fn new(folder: &Path, context: RunContext) -> Self {
        let name = format!("{}-{}.{EXTENSION}", unique_stamp(), this_host_label());
        Self {
            path: folder.join(name),
            context,
            file: Mutex::default(),
        }
    }

    /// Appends a record. Once this returns, the record survives even if the process is killed.
    pub fn append(&self, record: &Record) -> Result<()> {
        let written = self.write(record).map_err(Error::io("write", &self.path));
        self.check_still_exists().and(written)
    }

    /// Writes a record, after making the file with its start record if need be.
    fn write(&self, record: &Record) -> io::Result<()> {
        let mut file = self.lock_file();
        if let Some(file) = &mut *file {
            return file.write_all(&record.0);
        }
        let start = Record::new("", 0..0, Topic::Start(self.context.clone()), &());
        let file = file.insert(File::create_new(&self.path)?);
        file.write_all(&[&start.0[..], &record.0].concat())
    }

    /// The file, or `None` if it has not been made yet.
    fn lock_file(&self) -> MutexGuard<'_, Option<File>> {
        self.file.lock().expect("writing does not panic")
    }

    /// Fails if the file has been deleted. Writing to a deleted file gives no error by itself.
    fn check_still_exists(&self) -> Result<()> {
        let is_made = self.lock_file().is_some();
        if is_made && self.path.try_exists().is_ok_and(|exists| !exists) {
            return Err(Error::failure(format!(
                "{} was deleted while this run wrote to it, perhaps by another run with --fresh, \
                 so its results are lost; run it again",
                self.path.display()
            )));
        }
        Ok(())
    }

    /// Makes the file now, so that the journal knows when this run took place even if it stores nothing.
    pub fn open(&self) -> Result<()> {
        self.append(&Record(Vec::new()))
    }

    /// Notes that the run is still under way, so that the time of a kill is known later.
    pub fn heartbeat(&self) {
        if let Some(file) = &*self.lock_file() {
            // If this fails, the run's own last output is at worst taken for a sign of change.
            let _ = file.set_modified(SystemTime::now());
        }
    }

    /// Records when the run ended, unless it has stored nothing.
    pub fn close(&self) -> Result<()> {
        if self.lock_file().is_none() {
            return Ok(());
        }
        self.append(&Record::new("", 0..0, Topic::End(SystemTime::now()), &()))
    }
}
