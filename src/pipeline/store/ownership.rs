//! Tells the files that ludometer wrote in a run folder from those that the user wrote or edited.
//!
//! The listing `.written` has lines of a file's name, a tab and a mark. A mark is a checksum of
//! content that we wrote, or the length and time of such a file, which saves reading it again.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File, Metadata};
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};
use std::time::{Duration, SystemTime};

use xxhash_rust::xxh3::Xxh3;

use super::folder::RunFolder;
use crate::support::atomic_write::write_atomically;
use crate::support::error::{Error, Result};

const LISTING: &str = ".written";
/// Marks a file that may be replaced, but is never deleted for being absent from a report.
const KEEP: &str = "keep";
/// The longest pause between two files of a folder that is being copied.
const MAX_PAUSE_IN_A_COPY: Duration = Duration::from_secs(2);
/// The longest pause between two files of a report that is being made.
const MAX_PAUSE_IN_A_REPORT: Duration = Duration::from_secs(60);
/// The slowest that a file is taken to be copied, which is that of a poor network.
const MIN_BYTES_PER_SECOND: u64 = 1 << 20;

/// The marks of the files that ludometer wrote, by their names within the run folder.
pub(super) struct OwnFiles {
    folder: PathBuf,
    marks: BTreeMap<String, BTreeSet<String>>,
    /// Whether the listing on disk lacks some of the marks, which were inferred from file times.
    is_inferred: bool,
}

impl OwnFiles {
    pub fn read(folder: &RunFolder) -> Self {
        let mut files = Self {
            folder: folder.path.clone(),
            marks: BTreeMap::new(),
            is_inferred: false,
        };
        let Ok(listing) = fs::read_to_string(folder.path.join(LISTING)) else {
            files.is_inferred = true;
            if folder.has_been_used() {
                files.infer_without_listing();
            }
            return files;
        };
        let mut unmarked = Vec::new();
        for line in listing.lines() {
            let (name, mark) = line.split_once('\t').unwrap_or((line, ""));
            let mut parts = Path::new(name).components();
            if name.is_empty() || !parts.all(|part| matches!(part, Component::Normal(_))) {
                continue;
            }
            if mark.is_empty() {
                unmarked.push(name.to_owned());
            } else {
                files.add(name, [mark.to_owned()]);
            }
        }
        if !unmarked.is_empty() {
            files.is_inferred = true;
            files.infer_from_names(unmarked);
        }
        files
    }

    /// Fails if writing the file `name` would lose something of the user's.
    pub fn check(&self, name: &str) -> Result<()> {
        let path = self.folder.join(name);
        if fs::symlink_metadata(&path).is_err() || self.is_unedited(name) {
            return Ok(());
        }
        Err(Error::new(format!(
            "{} was not written by ludometer or has been edited since, and the report would \
             replace it; move it, choose another --out, or replace it with --force",
            path.display()
        )))
    }

    /// Whether ludometer wrote the file `name`, and it now holds something else.
    pub fn is_edited(&self, name: &str) -> bool {
        self.marks.contains_key(name) && self.check(name).is_err()
    }

    fn is_unedited(&self, name: &str) -> bool {
        let path = self.folder.join(name);
        let Some(marks) = self.marks.get(name) else {
            return false;
        };
        let is_known = |mark: io::Result<String>| mark.is_ok_and(|mark| marks.contains(&mark));
        path.is_file() && (is_known(stamp(&path)) || is_known(checksum(&path)))
    }

    /// Stores any inferred marks, before our own writing changes the times that they rest on.
    pub fn save_if_inferred(&self) -> Result<()> {
        if self.is_inferred {
            self.save()?;
        }
        Ok(())
    }

    /// Deletes the unedited files that are not `current`, and drops outdated marks.
    /// An edited file stays, and is the user's from now on.
    pub fn retire_all_but(mut self, current: &BTreeMap<String, Vec<String>>) -> Result<()> {
        let earlier: Vec<String> = self.marks.keys().cloned().collect();
        for name in earlier {
            if !current.contains_key(&name) {
                if self.marks[&name].contains(KEEP) {
                    continue;
                }
                if self.is_unedited(&name) {
                    let path = self.folder.join(&name);
                    fs::remove_file(&path).map_err(Error::io("delete", &path))?;
                }
            }
            self.marks.remove(&name);
        }
        for (name, marks) in current {
            self.add(name, marks.iter().cloned());
        }
        self.save()
    }

    /// Writes the file `name` atomically, lists it, and returns its marks.
    pub fn write(
        &self,
        name: &str,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<Vec<String>> {
        let path = self.folder.join(name);
        let mut marks = Vec::new();
        write_atomically(&path, |out| {
            let mut out = ChecksumWriter::new(out);
            fill(&mut out)?;
            marks.push(out.checksum());
            // Listed before the file is in place, so that a kill leaves no unlisted file of ours.
            self.append(name, &marks[0])
        })?;
        marks.extend(stamp(&path));
        Ok(marks)
    }

    /// Lists the file `name` as one that [`retire_all_but`](Self::retire_all_but) never deletes.
    pub fn keep(&self, name: &str) -> Result<()> {
        self.append(name, KEEP)
            .map_err(Error::io("write in", &self.folder))
    }

    fn append(&self, name: &str, mark: &str) -> io::Result<()> {
        let path = self.folder.join(LISTING);
        let mut listing = File::options().append(true).create(true).open(path)?;
        listing.write_all(format!("{name}\t{mark}\n").as_bytes())
    }

    fn save(&self) -> Result<()> {
        write_atomically(&self.folder.join(LISTING), |out| {
            for (name, marks) in &self.marks {
                for mark in marks {
                    writeln!(out, "{name}\t{mark}")?;
                }
            }
            Ok(())
        })
    }

    fn add(&mut self, name: &str, marks: impl IntoIterator<Item = String>) {
        self.marks.entry(name.to_owned()).or_default().extend(marks);
    }

    /// Takes the present content of the file `name` for ours.
    fn adopt(&mut self, name: &str) {
        let path = self.folder.join(name);
        self.add(name, stamp(&path).into_iter().chain(checksum(&path)));
    }

    /// Earlier releases listed bare names, and wrote the listing last. A file that is newer than
    /// the listing has therefore been edited, unless both were made by copying the folder.
    fn infer_from_names(&mut self, names: Vec<String>) {
        let listing = fs::metadata(self.folder.join(LISTING));
        let Ok(listed) = listing.and_then(|listing| listing.modified()) else {
            return;
        };
        let files = self.oldest_first(names);
        let end = end_of_burst(&files, listed, MAX_PAUSE_IN_A_COPY);
        for file in files {
            let created = file.metadata.created();
            let is_edited_in_place =
                file.modified > listed && created.is_ok_and(|created| created < listed);
            if file.modified <= end && !is_edited_in_place {
                self.adopt(&file.name);
            }
        }
    }

    /// A folder that was copied without its hidden files still holds our report. Its files are
    /// those that are no newer than most of the others.
    fn infer_without_listing(&mut self) {
        let mut names = Vec::new();
        for prefix in ["", "charts/"] {
            let entries = fs::read_dir(self.folder.join(prefix)).into_iter().flatten();
            for entry in entries.flatten() {
                names.push(format!("{prefix}{}", entry.file_name().to_string_lossy()));
            }
        }
        let files = self.oldest_first(names);
        let Some(median) = files.get(files.len() / 2) else {
            return;
        };
        let end = end_of_burst(&files, median.modified, MAX_PAUSE_IN_A_REPORT);
        for file in files.iter().filter(|file| file.modified <= end) {
            self.adopt(&file.name);
            self.add(&file.name, [KEEP.to_owned()]);
        }
    }

    fn oldest_first(&self, names: Vec<String>) -> Vec<DatedFile> {
        let mut files = Vec::new();
        for name in names {
            if let Ok(metadata) = fs::symlink_metadata(self.folder.join(&name))
                && let Ok(modified) = metadata.modified()
                && metadata.is_file()
            {
                files.push(DatedFile {
                    name,
                    modified,
                    metadata,
                });
            }
        }
        files.sort_by_key(|file| file.modified);
        files
    }
}

struct DatedFile {
    name: String,
    modified: SystemTime,
    metadata: Metadata,
}

/// The time of the last of the `files` that were written one after another from `start` on.
fn end_of_burst(files: &[DatedFile], start: SystemTime, max_pause: Duration) -> SystemTime {
    let mut end = start;
    for file in files {
        let writing = Duration::from_secs(file.metadata.len() / MIN_BYTES_PER_SECOND);
        if file.modified <= end + max_pause + writing {
            end = end.max(file.modified);
        }
    }
    end
}

/// A mark made of the file's length and modification time.
fn stamp(path: &Path) -> io::Result<String> {
    let metadata = fs::metadata(path)?;
    let modified = metadata.modified()?.duration_since(SystemTime::UNIX_EPOCH);
    let nanos = modified.unwrap_or_default().as_nanos();
    Ok(format!("{}@{nanos}", metadata.len()))
}

/// A mark made of the file's content.
fn checksum(path: &Path) -> io::Result<String> {
    let mut out = ChecksumWriter::new(io::sink());
    io::copy(&mut File::open(path)?, &mut out)?;
    Ok(out.checksum())
}

/// Takes the checksum of the bytes that pass through to `out`.
struct ChecksumWriter<W> {
    out: W,
    hasher: Xxh3,
}

impl<W> ChecksumWriter<W> {
    fn new(out: W) -> Self {
        let hasher = Xxh3::new();
        Self { out, hasher }
    }

    fn checksum(&self) -> String {
        format!("{:016x}", self.hasher.digest())
    }
}

impl<W: Write> Write for ChecksumWriter<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let count = self.out.write(bytes)?;
        self.hasher.update(&bytes[..count]);
        Ok(count)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
