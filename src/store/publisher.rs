//! Replacing a run folder's manifest and report, and deleting only our own files.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Component, Path};
use std::sync::Mutex;

use super::folder::RunFolder;
use super::journal::Journal;
use super::locks::Lock;
use super::manifest::Manifest;
use super::writer::SINGLE_USE;
use crate::error::{Error, Result};
use crate::whole::{sweep_partials, write_whole};

/// Lists the files of the last report, so that the next can replace them and leave the user's.
const LISTING: &str = ".written";

/// The right to replace a folder's manifest and report, held by one process at a time.
pub struct Publisher<'a> {
    pub folder: &'a RunFolder,
    _lock: Lock,
    written: Mutex<BTreeSet<String>>,
}

impl<'a> Publisher<'a> {
    /// Makes the folder if need be, and waits for any other process that is publishing there.
    pub fn of(folder: &'a RunFolder) -> Result<Self> {
        let journal = folder.journal_path();
        fs::create_dir_all(&journal).map_err(Error::io("make", &journal))?;
        let lock = Lock::to_publish(folder)?;
        sweep_partials(&folder.path);
        sweep_partials(&folder.path.join("charts"));
        Ok(Self { folder, _lock: lock, written: Mutex::default() })
    }

    pub fn write_manifest(&self, manifest: &Manifest) -> Result<()> {
        write_whole(&self.folder.manifest_path(), |out| manifest.write(out))
    }

    /// The files of the report that it has written so far.
    pub(super) fn written(&self) -> Vec<String> {
        self.written.lock().expect("inserting cannot panic").iter().cloned().collect()
    }

    /// Writes a file of the report, named from the folder.
    pub fn write(
        &self,
        name: &str,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        let mut written = self.written.lock().expect("inserting cannot panic");
        written.insert(name.to_owned());
        let listing =
            File::options().append(true).create(true).open(self.folder.path.join(LISTING));
        let listed = listing.and_then(|mut file| file.write_all(format!("{name}\n").as_bytes()));
        listed.map_err(Error::io("write in", &self.folder.path))?;
        drop(written);
        write_whole(&self.folder.path.join(name), fill)
    }

    /// Deletes the files of earlier reports that this publisher has not replaced.
    pub fn retire_earlier(&self) -> Result<()> {
        let current = self.written.lock().expect("inserting cannot panic");
        let path = self.folder.path.join(LISTING);
        for name in fs::read_to_string(&path).unwrap_or_default().lines() {
            let is_inside =
                Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
            if is_inside && !name.is_empty() && !current.contains(name) {
                remove(&self.folder.path.join(name))?;
            }
        }
        let names: String = current.iter().map(|name| format!("{name}\n")).collect();
        fs::write(&path, names).map_err(Error::io("write", &path))
    }

    /// Deletes all stored results, and nothing that someone else put here.
    pub fn discard(&self) -> Result<()> {
        let _no_run_under_way = Lock::to_discard(self.folder)?;
        self.discard_single_use()?;
        Journal::files(&self.folder.journal_path())?.iter().try_for_each(|path| remove(path))?;
        self.retire_earlier()
    }

    /// Deletes the results that were [kept for one report](super::Writer::forbid_reuse).
    pub fn discard_single_use(&self) -> Result<()> {
        for path in Journal::files(&self.folder.journal_path())? {
            let mark = path.with_extension(SINGLE_USE);
            if mark.exists() {
                remove(&path)?;
                remove(&mark)?;
            }
        }
        Ok(())
    }
}

fn remove(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() != io::ErrorKind::NotFound => {
            Err(Error::io("delete", path)(error))
        }
        _ => Ok(()),
    }
}
