//! The files that one config's results depend on, each read and hashed once.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::SystemTime;

use xxhash_rust::xxh3::{Xxh3, xxh3_128};

use crate::support::error::{Error, Result};
use crate::support::file_stamp::FileStamp;
use crate::support::input;

pub struct Files {
    /// The config's folder, absolute.
    pub folder: PathBuf,
    /// Where results go. It changes with every run, so it is never an input.
    out: Option<PathBuf>,
    /// No file was read before this.
    pub opened: SystemTime,
    /// Values given on the command line, where a path may start from the current folder.
    typed: Vec<String>,
    known: Mutex<Known>,
}

#[derive(Default)]
struct Known {
    /// The files that ludometer reads itself, each with the hash of its text. A cell that is
    /// prepared again must find just what it found the first time.
    texts: BTreeMap<PathBuf, (Arc<str>, u128)>,
    /// The hashes of the bytes of the files and folders that a user's program reads.
    hashes: BTreeMap<PathBuf, u128>,
    watched: BTreeMap<PathBuf, Watched>,
}

/// A file that a user's program reads for itself, as it was when it was hashed.
#[derive(Clone)]
pub struct Watched {
    pub stamp: Option<FileStamp>,
    contents: u128,
    /// It is code that is run. Any other may be one that the program itself writes.
    pub is_code: bool,
}

impl Watched {
    pub fn has_same_contents(&self, path: &Path) -> bool {
        feed_file(path, &mut Xxh3::new()).is_ok_and(|contents| contents == self.contents)
    }
}

impl Files {
    pub fn new(folder: PathBuf, out: Option<&Path>, typed: Vec<String>) -> Self {
        let out = out.and_then(|out| out.canonicalize().ok());
        Self {
            folder,
            out,
            opened: SystemTime::now(),
            typed,
            known: Mutex::default(),
        }
    }

    /// A text file and its hash.
    pub(super) fn read(&self, name: &str) -> Result<(Arc<str>, u128)> {
        let (mut path, mut known) = (self.folder.join(name), self.known());
        if !known.texts.contains_key(&path)
            && !path.exists()
            && self.typed.iter().any(|typed| typed == name)
        {
            path = std::path::absolute(name)?;
        }
        if let Some(text) = known.texts.get(&path) {
            return Ok(text.clone());
        }
        // A checkout with Windows line ends holds the same board, and must play the same games.
        let text: Arc<str> = input::read_text(&path)?.replace("\r\n", "\n").into();
        let hash = xxh3_128(text.as_bytes());
        known.texts.insert(path, (text.clone(), hash));
        Ok((text, hash))
    }

    /// The hash of a file of any size, or of all that is in a folder.
    pub fn hash(&self, path: &Path) -> Result<u128> {
        let path = self.folder.join(path);
        if let Some(&hash) = self.known().hashes.get(&path) {
            return Ok(hash);
        }
        let mut hasher = Xxh3::new();
        self.feed(&path, &mut hasher)
            .map_err(|error| Error::new(format!("cannot read {}: {error}", path.display())))?;
        self.known().hashes.insert(path, hasher.digest128());
        Ok(hasher.digest128())
    }

    fn feed(&self, path: &Path, hasher: &mut Xxh3) -> io::Result<()> {
        let about = fs::metadata(path)?;
        if about.is_file() {
            let stamp = FileStamp::of(path);
            let watched = Watched {
                stamp,
                contents: feed_file(path, hasher)?,
                is_code: false,
            };
            self.known()
                .watched
                .entry(path.to_owned())
                .or_insert(watched);
        } else if about.is_dir() {
            let entries = fs::read_dir(path)?.map(|entry| Ok(entry?.file_name()));
            let mut names = entries.collect::<io::Result<Vec<_>>>()?;
            names.sort();
            for name in names {
                let entry = path.join(&name);
                if !self.is_incidental(&entry) {
                    hasher.update(name.as_encoded_bytes());
                    self.feed(&entry, hasher).map_err(|error| {
                        io::Error::other(format!("{}: {error}", name.display()))
                    })?;
                }
            }
        }
        Ok(())
    }

    /// Running a program can change these without changing what it does.
    pub fn is_incidental(&self, path: &Path) -> bool {
        let name = path.file_name().unwrap_or_default();
        name.as_encoded_bytes().starts_with(b".")
            || name == "__pycache__"
            || self.out.is_some() && path.canonicalize().ok() == self.out
    }

    /// For a file that has been hashed.
    pub fn mark_as_code(&self, path: &Path) {
        if let Some(watched) = self.known().watched.get_mut(path) {
            watched.is_code = true;
        }
    }

    /// Each file that was hashed, alone or in a folder. A text is not among them, as it is read once.
    pub fn watched(&self) -> BTreeMap<PathBuf, Watched> {
        self.known().watched.clone()
    }

    /// A path as a config would have it.
    pub fn name(&self, path: &Path) -> String {
        path.strip_prefix(&self.folder)
            .unwrap_or(path)
            .components()
            .as_path()
            .display()
            .to_string()
    }

    /// Each file or folder met so far, with its hash.
    pub fn hashes(&self) -> BTreeMap<PathBuf, u128> {
        let known = self.known();
        let of_texts = known
            .texts
            .iter()
            .map(|(path, (_, hash))| (path.clone(), *hash));
        of_texts.chain(known.hashes.clone()).collect()
    }

    fn known(&self) -> MutexGuard<'_, Known> {
        self.known.lock().expect("reading a file does not panic")
    }
}

/// Also gives the hash of its contents alone.
fn feed_file(path: &Path, hasher: &mut Xxh3) -> io::Result<u128> {
    let (mut file, mut chunk, mut alone) = (File::open(path)?, vec![0; 1 << 16], Xxh3::new());
    hasher.update(&file.metadata()?.len().to_le_bytes());
    while let read @ 1.. = file.read(&mut chunk)? {
        hasher.update(&chunk[..read]);
        alone.update(&chunk[..read]);
    }
    Ok(alone.digest128())
}
