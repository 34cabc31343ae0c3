//! Adding to the journal.
//!
//! Each process appends to a file of its own, since shared appends race on network file systems.
//! Nothing ever rewrites or truncates one.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::SystemTime;

use super::record::{Record, RunContext, Topic};
use crate::support::atomic_write::unique_stamp;
use crate::support::error::{Error, Result};
use crate::support::privacy::this_host_label;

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

    /// Once this returns, the record survives any end of this process.
    pub fn append(&self, record: &Record) -> Result<()> {
        let mut file = self.file.lock().expect("writing does not panic");
        let mut write = || match &mut *file {
            Some(file) => file.write_all(&record.0),
            None => {
                let start = Record::new("", 0..0, Topic::Start(self.context.clone()), &());
                let file = file.insert(File::create_new(&self.path)?);
                file.write_all(&[&start.0[..], &record.0].concat())
            }
        };
        let written = write().map_err(Error::io("write", &self.path));
        drop(file);
        self.check_is_there().and(written)
    }

    /// A deleted file goes on taking what is written to it.
    fn check_is_there(&self) -> Result<()> {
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

    /// Makes the file now, so that the journal knows when this run took place even if it stores nothing.
    pub fn open(&self) -> Result<()> {
        self.append(&Record(Vec::new()))
    }

    /// Notes that the run is still under way, so that the time of a kill is known later.
    pub fn heartbeat(&self) {
        if let Some(file) = &*self.file.lock().expect("writing does not panic") {
            // Without it, the run's own last output is at worst taken for a sign of change.
            let _ = file.set_modified(SystemTime::now());
        }
    }

    /// Records when the run ended, unless it has stored nothing.
    pub fn close(&self) -> Result<()> {
        if self.file.lock().expect("writing does not panic").is_none() {
            return Ok(());
        }
        self.append(&Record::new("", 0..0, Topic::End(SystemTime::now()), &()))
    }
}
