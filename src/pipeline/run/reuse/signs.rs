//! Signs that a program may have changed since a run stored its results: another config, other
//! environment variables, or a changed file near the command.

use std::collections::{BTreeSet, VecDeque};
use std::fs::{self, Metadata};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use same_file::Handle;

use crate::model::experiment::Files;
use crate::pipeline::plan::{Plan, is_of_the_system, is_script};
use crate::pipeline::store::{Journal, RunContext, RunId};
use crate::support::file_stamp::FileStamp;

/// A config may lie in a home folder, so the search of each folder stops after this many entries.
const MAX_ENTRIES: usize = 10_000;
/// Files of these types are made from results, and are not read by programs that lie beside them.
const WRITE_UP_EXTENSIONS: [&str; 6] = ["html", "md", "pdf", "png", "svg", "tex"];
const COMPILED_EXTENSIONS: [&str; 6] = ["class", "dll", "dylib", "exe", "jar", "so"];
/// These variables list the folders that a program loads code from.
const SEARCH_PATHS: [&str; 5] = [
    "CLASSPATH",
    "DYLD_LIBRARY_PATH",
    "LD_LIBRARY_PATH",
    "NODE_PATH",
    "PYTHONPATH",
];

pub struct Signs<'a> {
    journal: &'a Journal,
    context: &'a RunContext,
    /// A program that runs inside this process is not affected by its config's place or environment.
    starts_children: bool,
    /// The latest first.
    changed_files: Vec<ChangedFile>,
}

struct ChangedFile {
    path: PathBuf,
    /// The path as the config would write it.
    name: String,
    changed: SystemTime,
    stamp: Option<FileStamp>,
}

impl<'a> Signs<'a> {
    /// Looks for files that have changed since the first run in `journal`.
    pub fn find(plan: &Plan, journal: &'a Journal, context: &'a RunContext) -> Self {
        let files = plan.files();
        let periods: Vec<_> = journal
            .all_runs()
            .iter()
            .filter_map(|run| run.period())
            .collect();
        let first_start = periods.first().map_or(files.opened, |period| period.start);
        let watched = watched_paths(files);
        let mut changed_files = Vec::new();
        for Candidate { path, is_named } in candidates(plan) {
            let Some(changed) = change_time(&path) else {
                continue;
            };
            if !(first_start..files.opened).contains(&changed)
                || is_output(&path, changed, &periods)
                || !is_named && is_write_up(&path)
                || is_config(&path)
                || path
                    .canonicalize()
                    .is_ok_and(|path| watched.contains(&path))
            {
                continue;
            }
            let (name, stamp) = (files.name(&path), FileStamp::of(&path));
            changed_files.push(ChangedFile {
                path,
                name,
                changed,
                stamp,
            });
        }
        changed_files.sort_by_key(|file| std::cmp::Reverse(file.changed));
        Self {
            journal,
            context,
            starts_children: plan.starts_children(),
            changed_files,
        }
    }

    pub fn has_changed_files(&self) -> bool {
        !self.changed_files.is_empty()
    }

    /// Forgets the files that the program has written since they were found. They are its output.
    pub fn forget_rewritten_files(&mut self) {
        self.changed_files
            .retain(|file| is_code(&file.path) || FileStamp::of(&file.path) == file.stamp);
    }

    /// A sign of change since `run`, as a phrase that follows "because".
    pub fn since(&self, run: RunId) -> Option<String> {
        let run = self.journal.run(run);
        if let Some(then) = &run.context
            && self.starts_children
        {
            if then.config != self.context.config {
                return Some("they came from a config in another place".to_owned());
            }
            if then.environment != self.context.environment {
                return Some("an environment variable has changed".to_owned());
            }
        }
        let start = run.period()?.start;
        let latest = self
            .changed_files
            .first()
            .filter(|file| file.changed >= start)?;
        Some(format!("{} has changed", latest.name))
    }
}

/// The files whose hashes are in the cells' identities. A change to one makes new cells by itself.
fn watched_paths(files: &Files) -> BTreeSet<PathBuf> {
    let paths = files
        .watched()
        .into_keys()
        .chain(files.hashes().into_keys());
    paths.filter_map(|path| path.canonicalize().ok()).collect()
}

struct Candidate {
    path: PathBuf,
    /// It lies in a folder that a command names, and not just near the command.
    is_named: bool,
}

/// The files that the plan's outside code might read.
fn candidates(plan: &Plan) -> Vec<Candidate> {
    let files = plan.files();
    let mut found = Vec::new();
    let mut add = |paths: Vec<PathBuf>, is_named| {
        found.extend(paths.into_iter().map(|path| Candidate { path, is_named }));
    };
    if plan.has_registered_code() {
        add(Vec::from_iter(std::env::current_exe()), true);
    }
    if !plan.starts_children() {
        return found;
    }
    let mut named = BTreeSet::new();
    let mut nearby = BTreeSet::from([files.folder.clone()]);
    for word in plan.command_words() {
        for path in paths_in(&word, &files.folder) {
            if path.is_dir() {
                named.insert(path);
            } else {
                nearby.extend(path.parent().map(Path::to_owned));
            }
        }
    }
    for script in files.watched().into_keys().filter(|path| is_script(path)) {
        nearby.extend(script.parent().map(Path::to_owned));
    }
    // `-cp .` names the config's own folder, with the user's write-ups in it.
    named.retain(|folder| !nearby.contains(folder));
    named
        .iter()
        .for_each(|folder| add(entries_below(folder, files), true));
    nearby
        .iter()
        .for_each(|folder| add(entries_below(folder, files), false));
    for list in SEARCH_PATHS.iter().filter_map(std::env::var_os) {
        for entry in std::env::split_paths(&list) {
            let entry = files.folder.join(entry);
            let mut code = entries_below(&entry, files);
            code.push(entry);
            code.retain(|path| is_code(path));
            add(code, true);
        }
    }
    found
}

/// The existing paths in a word such as `--data=sets`, `lib/*:classes` or a whole shell line.
fn paths_in(word: &str, folder: &Path) -> Vec<PathBuf> {
    let pieces =
        word.split(|letter: char| letter.is_whitespace() || "=:;,*\"'<>|&()".contains(letter));
    let mut paths = Vec::new();
    for piece in pieces.chain([word]).filter(|piece| !piece.is_empty()) {
        let path = folder.join(piece);
        let is_special = ["/dev", "/proc", "/sys"]
            .iter()
            .any(|root| path.starts_with(root));
        if path.exists() && path.parent().is_some() && !is_special && !is_of_the_system(&path) {
            paths.push(path);
        }
    }
    paths
}

/// The files and folders below `root`, the shallowest first. Run folders are left out.
fn entries_below(root: &Path, files: &Files) -> Vec<PathBuf> {
    let mut found = Vec::new();
    let mut waiting = VecDeque::from([root.to_owned()]);
    while let Some(folder) = waiting.pop_front() {
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        for entry in entries.take(MAX_ENTRIES.saturating_sub(found.len())) {
            let path = entry.path();
            let is_folder = path.is_dir();
            let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
            if is_folder && (files.is_incidental(&path) || path.join("journal").is_dir()) {
                continue;
            }
            if is_folder {
                waiting.push_back(path.clone());
            }
            if !is_hidden || entry.file_name() == ".env" {
                found.push(path);
            }
        }
    }
    found.push(root.to_owned());
    found
}

/// When a file was last written or moved into place, or when a folder was moved into place.
fn change_time(path: &Path) -> Option<SystemTime> {
    let about = fs::metadata(path).ok()?;
    let written = about.modified().ok()?;
    let moved = inode_change_time(&about);
    let relinked = fs::symlink_metadata(path).ok().filter(Metadata::is_symlink);
    let relinked = relinked.and_then(|link| link.modified().ok());
    if about.is_dir() {
        // Adding a file to a folder sets both times, and that file speaks for itself.
        return moved.filter(|&moved| moved > written).max(relinked);
    }
    moved.or(Some(written)).max(relinked)
}

/// Unlike the time of the last write, this cannot be carried over from an older file.
#[cfg(unix)]
fn inode_change_time(about: &Metadata) -> Option<SystemTime> {
    use std::os::unix::fs::MetadataExt;
    let seconds = u64::try_from(about.ctime()).ok()?;
    Some(SystemTime::UNIX_EPOCH + std::time::Duration::new(seconds, about.ctime_nsec() as u32))
}

#[cfg(not(unix))]
fn inode_change_time(about: &Metadata) -> Option<SystemTime> {
    about.modified().ok().max(about.created().ok())
}

/// Data that changed during a run is taken to be the program's output. So is the file that this
/// process prints to.
fn is_output(path: &Path, changed: SystemTime, runs: &[Range<SystemTime>]) -> bool {
    if !is_code(path) && runs.iter().any(|run| run.contains(&changed)) {
        return true;
    }
    // Opening a named pipe would block.
    let Some(Ok(file)) = path.is_file().then(|| Handle::from_path(path)) else {
        return false;
    };
    [Handle::stdout(), Handle::stderr()]
        .into_iter()
        .flatten()
        .any(|stream| stream == file)
}

fn is_code(path: &Path) -> bool {
    let is_versioned_library = path.to_string_lossy().contains(".so.");
    has_extension_among(path, &COMPILED_EXTENSIONS)
        || is_versioned_library
        || path.extension().is_some() && is_script(path)
}

fn is_write_up(path: &Path) -> bool {
    has_extension_among(path, &WRITE_UP_EXTENSIONS)
}

/// Whether the file is a config of ludometer's, which no program reads.
fn is_config(path: &Path) -> bool {
    let has_kind = |text: String| {
        text.parse::<toml::Table>()
            .is_ok_and(|it| it.contains_key("kind"))
    };
    has_extension_among(path, &["toml"])
        && crate::support::input::read_text(path).is_ok_and(has_kind)
}

fn has_extension_among(path: &Path, extensions: &[&str]) -> bool {
    let extension = path.extension().unwrap_or_default();
    extensions
        .iter()
        .any(|known| extension.eq_ignore_ascii_case(known))
}
