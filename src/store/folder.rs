//! The files of a run folder: writing them whole, and deleting only our own.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Component, Path, PathBuf};
use std::sync::Mutex;
use std::time::SystemTime;

use super::{Journal, Manifest, Writer};
use crate::error::{Error, Result};

const MANIFEST: &str = "manifest.json";
const JOURNAL: &str = "journal";
/// Lists the files of the last report, so that the next can replace them and leave the user's.
/// It is also the file that is locked.
const LISTING: &str = ".written";
const PARTIAL: &str = "partial";

pub struct RunFolder {
    pub path: PathBuf,
}

/// The right to replace a folder's manifest and report, held by one process at a time.
pub struct Publisher<'a> {
    pub folder: &'a RunFolder,
    listing: File,
    written: Mutex<BTreeSet<String>>,
}

impl RunFolder {
    pub fn new(path: PathBuf) -> Self {
        Self { path }
    }

    pub fn manifest(&self) -> Result<Option<Manifest>> {
        let path = self.path.join(MANIFEST);
        match fs::read(&path) {
            Ok(bytes) => Manifest::parse(&bytes, &path).map(Some),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(error) => Err(Error::io("read", &path)(error)),
        }
    }

    pub fn journal(&self) -> Result<Journal> {
        Journal::read(&self.path.join(JOURNAL))
    }

    pub fn writer(&self) -> Writer {
        Writer::new(self.path.join(JOURNAL))
    }

    /// Makes the folder if need be, and waits for any other process that is publishing there.
    pub fn publisher(&self) -> Result<Publisher<'_>> {
        let journal = self.path.join(JOURNAL);
        fs::create_dir_all(&journal).map_err(Error::io("make", &journal))?;
        let path = self.path.join(LISTING);
        let listing = File::options().append(true).create(true).open(&path);
        let listing = listing.map_err(Error::io("write in", &self.path))?;
        // Some network file systems have no locks. Each file is still whole there.
        if listing.lock().is_ok() {
            [self.path.clone(), self.path.join("charts")]
                .iter()
                .for_each(|folder| sweep_partials(folder));
        }
        Ok(Publisher { folder: self, listing, written: Mutex::default() })
    }
}

impl Publisher<'_> {
    pub fn write_manifest(&self, manifest: &Manifest) -> Result<()> {
        write_whole(&self.folder.path.join(MANIFEST), |out| {
            serde_json::to_writer_pretty(&mut *out, manifest)?;
            writeln!(out)
        })
    }

    /// Writes a file of the report, named from the folder.
    pub fn write(
        &self,
        name: &str,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        self.written.lock().expect("inserting cannot panic").insert(name.to_owned());
        let listed = (&self.listing).write_all(format!("{name}\n").as_bytes());
        listed.map_err(Error::io("write in", &self.folder.path))?;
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
        let rewritten =
            self.listing.set_len(0).and_then(|()| (&self.listing).write_all(names.as_bytes()));
        rewritten.map_err(Error::io("write", &path))
    }

    /// Deletes all stored results, and nothing that someone else put here.
    pub fn discard(&self) -> Result<()> {
        Journal::files(&self.folder.path.join(JOURNAL))?
            .iter()
            .try_for_each(|path| remove(path))?;
        self.retire_earlier()
    }
}

/// Writes a file aside and renames it, so that no reader ever sees a part of it.
pub fn write_whole(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let aside = path.with_file_name(format!(".{name}.{}.{PARTIAL}", unique_stamp()));
    let write = || {
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        let mut out = BufWriter::with_capacity(1 << 16, File::create(&aside)?);
        fill(&mut out)?;
        out.flush()?;
        fs::rename(&aside, path)
    };
    write().map_err(|error| {
        let _ = fs::remove_file(&aside);
        Error::io("write", path)(error)
    })
}

/// Sorts by time, and differs between processes.
pub fn unique_stamp() -> String {
    let nanos = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos();
    format!("{nanos}-{}", std::process::id())
}

/// Deletes what a killed process was in the middle of writing.
fn sweep_partials(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        if name.starts_with('.') && name.ends_with(&format!(".{PARTIAL}")) {
            let _ = fs::remove_file(entry.path());
        }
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
