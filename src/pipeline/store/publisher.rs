//! Replacing a run folder's manifest and report, and deleting only our own files.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Write};
use std::path::Path;
use std::sync::Mutex;

use super::folder::RunFolder;
use super::journal::Journal;
use super::locks::Lock;
use super::manifest::Manifest;
use super::ownership::OwnFiles;
use super::runs::CHANGED_INPUT_MARK;
use crate::support::atomic_write::{sweep_partials, unique_stamp};
use crate::support::error::{Error, Result};
use crate::support::warnings::warning;

const MANIFEST: &str = "manifest.json";

impl RunFolder {
    /// Fails if a report that writes these files would replace one of the user's.
    pub fn check_may_write<'a>(&self, names: impl IntoIterator<Item = &'a str>) -> Result<()> {
        let own_files = OwnFiles::read(self);
        for name in names {
            if own_files.check(name).is_err() {
                // Another process may have replaced the file since the listing was read.
                OwnFiles::read(self).check(name)?;
            }
        }
        Ok(())
    }
}

/// The right to replace a folder's manifest and report, held by one process at a time.
pub struct Publisher<'a> {
    pub folder: &'a RunFolder,
    _lock: Lock,
    /// The files written so far, with the marks that identify their content.
    written: Mutex<BTreeMap<String, Vec<String>>>,
    own_files: OwnFiles,
    force: bool,
}

impl<'a> Publisher<'a> {
    /// Makes the folder if need be, and waits for any other process that is publishing there.
    /// With `force`, it may replace files that the user wrote or edited.
    pub fn of(folder: &'a RunFolder, force: bool) -> Result<Self> {
        let journal = folder.journal_path();
        fs::create_dir_all(&journal).map_err(Error::io("make", &journal))?;
        let lock = Lock::to_publish(folder)?;
        sweep_partials(&folder.path);
        sweep_partials(&folder.path.join("charts"));
        let own_files = OwnFiles::read(folder);
        own_files.save_if_inferred()?;
        Ok(Self {
            folder,
            _lock: lock,
            written: Mutex::default(),
            own_files,
            force,
        })
    }

    /// Replaces the manifest. One that the user has edited is kept beside it, unless forced.
    pub fn write_manifest(&self, manifest: &Manifest) -> Result<()> {
        let path = self.folder.manifest_path();
        if !self.force && OwnFiles::read(self.folder).is_edited(MANIFEST) {
            let copy = path.with_extension(format!("edited-{}.json", unique_stamp()));
            fs::copy(&path, &copy).map_err(Error::io("write", &copy))?;
            warning!(
                "the manifest had been edited; that version is now {}",
                copy.display()
            );
        }
        self.own_files
            .write(MANIFEST, |out| manifest.write(out, &self.folder.path))?;
        self.own_files.keep(MANIFEST)
    }

    /// The names of the files that this publisher has written so far.
    pub(super) fn written(&self) -> Vec<String> {
        self.written
            .lock()
            .expect("inserting cannot panic")
            .keys()
            .cloned()
            .collect()
    }

    /// Writes one file of the report. `name` is relative to the run folder.
    pub fn write(
        &self,
        name: &str,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        if !self.force && !self.written().iter().any(|written| written == name) {
            self.own_files.check(name)?;
        }
        let marks = self.own_files.write(name, fill)?;
        let mut written = self.written.lock().expect("inserting cannot panic");
        written.insert(name.to_owned(), marks);
        Ok(())
    }

    /// Deletes the unedited files of earlier reports that this publisher has not replaced.
    pub fn retire_earlier(&self) -> Result<()> {
        let current = self.written.lock().expect("inserting cannot panic");
        OwnFiles::read(self.folder).retire_all_but(&current)
    }

    /// Deletes all stored results, and nothing that someone else put here.
    pub fn discard(&self) -> Result<()> {
        let _no_run_under_way = Lock::to_discard(self.folder)?;
        for path in Journal::files(&self.folder.journal_path())? {
            remove(&path)?;
            remove(&path.with_extension(CHANGED_INPUT_MARK))?;
        }
        self.retire_earlier()
    }
}

/// Deletes a file, if it exists.
fn remove(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() != io::ErrorKind::NotFound => {
            Err(Error::io("delete", path)(error))
        }
        _ => Ok(()),
    }
}
