//! The locks of a run folder. Each is a file that holds nothing, since on Windows a locked file
//! cannot be read.
//!
//! Some network file systems have no locks, or ones that bind only their own machine. So a lock may
//! prevent a mishap, but no stored result may depend on one.

use std::fs::{File, TryLockError};

use super::folder::RunFolder;
use crate::support::error::{Error, Result};

/// The file that is locked while the manifest or the report is being replaced.
const PUBLISHING: &str = ".publishing";
/// The file that is locked while trials are being run.
const RUNNING: &str = ".running";

/// A lock on a run folder, which is held until it is dropped.
pub struct Lock(#[expect(dead_code)] File);

impl Lock {
    /// Locks the manifest and the report, waiting for any other process that is replacing them.
    pub(super) fn to_publish(folder: &RunFolder) -> Result<Self> {
        let file = open(folder, PUBLISHING)?;
        let _ = file.lock();
        Ok(Self(file))
    }

    /// Marks the folder as in use by a run. Any number of runs may hold this lock at once.
    pub fn to_run(folder: &RunFolder) -> Result<Self> {
        let file = open(folder, RUNNING)?;
        let _ = file.lock_shared();
        Ok(Self(file))
    }

    /// Locks out all runs, so that results can be deleted. It fails while a run is under way.
    pub(super) fn to_discard(folder: &RunFolder) -> Result<Self> {
        let file = open(folder, RUNNING)?;
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => Err(Error::failure(format!(
                "another run is writing to {}, and --fresh would delete its results; \
                 stop it first, or wait until it ends",
                folder.path.display()
            ))),
            _ => Ok(Self(file)),
        }
    }
}

fn open(folder: &RunFolder, name: &str) -> Result<File> {
    let mut options = File::options();
    let options = options.read(true).write(true).create(true).truncate(false);
    options
        .open(folder.path.join(name))
        .map_err(Error::io("write in", &folder.path))
}
