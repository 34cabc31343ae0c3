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
use super::runs::CHANGED_INPUT_MARK;
use crate::support::atomic_write::{sweep_partials, write_atomically};
use crate::support::error::{Error, Result};

/// Lists the files of the last report, so that the next can replace them and leave the user's.
const LISTING: &str = ".written";

/// Which of the files in a run folder a report may replace.
enum Ownership {
    All,
    Listed(BTreeSet<String>),
}

impl Ownership {
    fn read(folder: &RunFolder) -> Self {
        match fs::read_to_string(folder.path.join(LISTING)) {
            Ok(listing) => Self::Listed(listing.lines().map(str::to_owned).collect()),
            // A run folder that was copied without its hidden files still holds our report.
            Err(_) if folder.has_been_used() => Self::All,
            Err(_) => Self::Listed(BTreeSet::new()),
        }
    }

    fn check(&self, folder: &RunFolder, name: &str) -> Result<()> {
        let path = folder.path.join(name);
        match self {
            Self::Listed(ours) if !ours.contains(name) && path.exists() => {
                Err(Error::new(format!(
                    "{} was not written by ludometer, and the report would replace it; \
                 move it, choose another --out, or replace it with --force",
                    path.display()
                )))
            }
            _ => Ok(()),
        }
    }
}

impl RunFolder {
    /// Fails if a report that writes these files would replace one of the user's.
    pub fn check_may_write<'a>(&self, names: impl IntoIterator<Item = &'a str>) -> Result<()> {
        let ownership = Ownership::read(self);
        names
            .into_iter()
            .try_for_each(|name| ownership.check(self, name))
    }
}

/// The right to replace a folder's manifest and report, held by one process at a time.
pub struct Publisher<'a> {
    pub folder: &'a RunFolder,
    _lock: Lock,
    written: Mutex<BTreeSet<String>>,
    ownership: Ownership,
}

impl<'a> Publisher<'a> {
    /// Makes the folder if need be, and waits for any other process that is publishing there.
    /// With `force`, it may replace files that ludometer did not write.
    pub fn of(folder: &'a RunFolder, force: bool) -> Result<Self> {
        let journal = folder.journal_path();
        fs::create_dir_all(&journal).map_err(Error::io("make", &journal))?;
        let lock = Lock::to_publish(folder)?;
        sweep_partials(&folder.path);
        sweep_partials(&folder.path.join("charts"));
        if !folder.has_been_used() {
            // From now on, a file that is not in the listing is known to be the user's.
            append_to_listing(folder, "")?;
        }
        let ownership = if force {
            Ownership::All
        } else {
            Ownership::read(folder)
        };
        Ok(Self {
            folder,
            _lock: lock,
            written: Mutex::default(),
            ownership,
        })
    }

    pub fn write_manifest(&self, manifest: &Manifest) -> Result<()> {
        write_atomically(&self.folder.manifest_path(), |out| {
            manifest.write(out, &self.folder.path)
        })
    }

    /// The files of the report that it has written so far.
    pub(super) fn written(&self) -> Vec<String> {
        self.written
            .lock()
            .expect("inserting cannot panic")
            .iter()
            .cloned()
            .collect()
    }

    /// Writes a file of the report, named from the folder.
    pub fn write(
        &self,
        name: &str,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        let mut written = self.written.lock().expect("inserting cannot panic");
        if !written.contains(name) {
            self.ownership.check(self.folder, name)?;
            append_to_listing(self.folder, &format!("{name}\n"))?;
            written.insert(name.to_owned());
        }
        drop(written);
        write_atomically(&self.folder.path.join(name), fill)
    }

    /// Deletes the files of earlier reports that this publisher has not replaced.
    pub fn retire_earlier(&self) -> Result<()> {
        let current = self.written.lock().expect("inserting cannot panic");
        let path = self.folder.path.join(LISTING);
        for name in fs::read_to_string(&path).unwrap_or_default().lines() {
            let is_inside = Path::new(name)
                .components()
                .all(|part| matches!(part, Component::Normal(_)));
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
        for path in Journal::files(&self.folder.journal_path())? {
            remove(&path)?;
            remove(&path.with_extension(CHANGED_INPUT_MARK))?;
        }
        self.retire_earlier()
    }
}

fn append_to_listing(folder: &RunFolder, lines: &str) -> Result<()> {
    File::options()
        .append(true)
        .create(true)
        .open(folder.path.join(LISTING))
        .and_then(|mut file| file.write_all(lines.as_bytes()))
        .map_err(Error::io("write in", &folder.path))
}

fn remove(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() != io::ErrorKind::NotFound => {
            Err(Error::io("delete", path)(error))
        }
        _ => Ok(()),
    }
}
