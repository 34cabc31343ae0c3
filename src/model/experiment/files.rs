//! The files that one config's results depend on, each read and hashed once.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard};

use xxhash_rust::xxh3::{Xxh3, xxh3_128};

use crate::support::error::{Error, Result};
use crate::support::file_stamp::FileStamp;
use crate::support::input;

/// The size of the buffer through which a file is hashed.
const READ_BUFFER_BYTES: usize = 1 << 16;

/// A cache of the input files of one config, shared by all of its cells.
pub struct Files {
    /// The absolute path of the config's folder.
    pub folder: PathBuf,
    /// The results folder. Its contents change with every run, so it is never an input.
    out: Option<PathBuf>,
    /// The values given on the command line. A path among them may be relative to the current
    /// folder instead of the config's.
    typed: Vec<String>,
    cache: Mutex<FileCache>,
}

/// The files that have been read or hashed so far.
#[derive(Default)]
struct FileCache {
    /// The files that ludometer reads itself. Their text is kept, because a cell that is prepared
    /// again must read exactly what it read the first time.
    texts: BTreeMap<PathBuf, HashedText>,
    /// The hashes of the bytes of the files and folders that a user's program reads.
    hashes: BTreeMap<PathBuf, u128>,
    /// Each single file behind `hashes`, including those inside folders.
    watched: BTreeMap<PathBuf, WatchedFile>,
}

/// The text of a file, and the hash of that text.
#[derive(Clone)]
pub(super) struct HashedText {
    pub text: Arc<str>,
    pub hash: u128,
}

/// A file that a user's program reads for itself, as it was when it was hashed.
#[derive(Clone)]
pub struct WatchedFile {
    pub stamp: Option<FileStamp>,
    content_hash: u128,
    /// Whether the file is code that is run. Any other file may be one that the program writes.
    pub is_code: bool,
}

impl WatchedFile {
    /// Whether the file at `path` still holds what it held when it was hashed.
    pub fn has_same_contents(&self, path: &Path) -> bool {
        hash_file_into(path, &mut Xxh3::new()).is_ok_and(|hash| hash == self.content_hash)
    }
}

impl Files {
    pub fn new(folder: PathBuf, out: Option<&Path>, typed: Vec<String>) -> Self {
        let out = out.and_then(|out| out.canonicalize().ok());
        Self {
            folder,
            out,
            typed,
            cache: Mutex::default(),
        }
    }

    /// Reads the text file that a parameter names, or returns the cached text.
    pub(super) fn read(&self, name: &str) -> Result<HashedText> {
        let mut path = self.folder.join(name);
        let mut cache = self.cache();
        if !cache.texts.contains_key(&path)
            && !path.exists()
            && self.typed.iter().any(|typed| typed == name)
        {
            path = std::path::absolute(name)?;
        }
        if let Some(text) = cache.texts.get(&path) {
            return Ok(text.clone());
        }
        // A checkout with Windows line ends holds the same board, and must play the same games.
        let text: Arc<str> = input::read_text(&path)?.replace("\r\n", "\n").into();
        let hash = xxh3_128(text.as_bytes());
        let hashed = HashedText { text, hash };
        cache.texts.insert(path, hashed.clone());
        Ok(hashed)
    }

    /// The hash of a file of any size, or of all that is in a folder.
    pub fn hash(&self, path: &Path) -> Result<u128> {
        let path = self.folder.join(path);
        if let Some(&hash) = self.cache().hashes.get(&path) {
            return Ok(hash);
        }
        let mut hasher = Xxh3::new();
        self.hash_path_into(&path, &mut hasher)
            .map_err(|error| Error::new(format!("cannot read {}: {error}", path.display())))?;
        self.cache().hashes.insert(path, hasher.digest128());
        Ok(hasher.digest128())
    }

    /// Adds a file, or a folder's names and contents in sorted order, to `hasher`. Each file is
    /// also recorded as watched.
    fn hash_path_into(&self, path: &Path, hasher: &mut Xxh3) -> io::Result<()> {
        let metadata = fs::metadata(path)?;
        if metadata.is_file() {
            let stamp = FileStamp::of(path);
            let watched = WatchedFile {
                stamp,
                content_hash: hash_file_into(path, hasher)?,
                is_code: false,
            };
            self.cache()
                .watched
                .entry(path.to_owned())
                .or_insert(watched);
        } else if metadata.is_dir() {
            let entries = fs::read_dir(path)?.map(|entry| Ok(entry?.file_name()));
            let mut names = entries.collect::<io::Result<Vec<_>>>()?;
            names.sort();
            for name in names {
                let entry = path.join(&name);
                if !self.is_incidental(&entry) {
                    hasher.update(name.as_encoded_bytes());
                    self.hash_path_into(&entry, hasher).map_err(|error| {
                        io::Error::other(format!("{}: {error}", name.display()))
                    })?;
                }
            }
        }
        Ok(())
    }

    /// Whether `path` is a hidden file, Python's cache or the results folder. Running a program can
    /// change these without changing what the program does, so they are not hashed.
    pub fn is_incidental(&self, path: &Path) -> bool {
        let name = path.file_name().unwrap_or_default();
        name.as_encoded_bytes().starts_with(b".")
            || name == "__pycache__"
            || (self.out.is_some() && path.canonicalize().ok() == self.out)
    }

    /// Marks a file that has already been hashed as code that is run.
    pub fn mark_as_code(&self, path: &Path) {
        if let Some(watched) = self.cache().watched.get_mut(path) {
            watched.is_code = true;
        }
    }

    /// Each file that was hashed, alone or in a folder. The texts that ludometer reads itself are
    /// left out: they are read only once, so a later change cannot affect the run.
    pub fn watched(&self) -> BTreeMap<PathBuf, WatchedFile> {
        self.cache().watched.clone()
    }

    /// `path` as a config would write it: relative to the config's folder, if it is inside it.
    pub fn name(&self, path: &Path) -> String {
        path.strip_prefix(&self.folder)
            .unwrap_or(path)
            .components()
            .as_path()
            .display()
            .to_string()
    }

    /// Each file or folder that has been read or hashed so far, with its hash.
    pub fn hashes(&self) -> BTreeMap<PathBuf, u128> {
        let cache = self.cache();
        let text_hashes = cache
            .texts
            .iter()
            .map(|(path, text)| (path.clone(), text.hash));
        text_hashes.chain(cache.hashes.clone()).collect()
    }

    fn cache(&self) -> MutexGuard<'_, FileCache> {
        self.cache.lock().expect("reading a file does not panic")
    }
}

/// Adds a file's length and contents to `hasher`, and returns a separate hash of the contents alone.
fn hash_file_into(path: &Path, hasher: &mut Xxh3) -> io::Result<u128> {
    let mut file = File::open(path)?;
    let mut chunk = vec![0; READ_BUFFER_BYTES];
    let mut content_hasher = Xxh3::new();
    hasher.update(&file.metadata()?.len().to_le_bytes());
    loop {
        let length = file.read(&mut chunk)?;
        if length == 0 {
            return Ok(content_hasher.digest128());
        }
        hasher.update(&chunk[..length]);
        content_hasher.update(&chunk[..length]);
    }
}
