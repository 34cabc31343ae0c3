//! Signs that outside code may have changed since a run stored its results.
//!
//! Each run stores a [`RunSnapshot`] of the environment variables and of the files near its commands.
//! A later run compares that with its own surroundings.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::code_text::CodeText;
use super::environment::{self, HashedVariable};
use super::nearby_files::{self, Relation, has_extension_among, is_code, is_compiled};
use crate::pipeline::plan::Plan;
use crate::pipeline::store::{Journal, RunId};
use crate::support::error::Result;
use crate::support::file_stamp::FileStamp;
use crate::support::input;

/// A file up to this size is known by its contents. A larger one is known by its length and its
/// modification time, since reading thousands of them would slow every run.
const MAX_HASHED_BYTES: u64 = 16 << 10;
/// The types of file that ludometer writes, or that its output is redirected to. A file with no
/// extension is treated as one of them.
const OUTPUT_EXTENSIONS: [&str; 16] = [
    "csv", "err", "gif", "html", "json", "log", "md", "out", "pdf", "pdn", "png", "sgf", "svg",
    "tex", "tsv", "txt",
];
/// If more files than this have changed, that is a sign in itself. Searching the code for each of
/// their names would be slow.
const MAX_FILES_LOOKED_UP: usize = 1_000;

/// The surroundings of a run's outside code, as they were before its first trial.
#[derive(Serialize, Deserialize)]
pub struct RunSnapshot {
    variables: Vec<HashedVariable>,
    /// The version of each nearby file, by the hash of its path from the config's folder. Neither
    /// changes when the whole project is moved.
    files: BTreeMap<u32, u32>,
}

impl RunSnapshot {
    pub fn take(plan: &Plan) -> Self {
        let mut files = BTreeMap::new();
        for path in nearby_files::list(plan).keys() {
            if let Some(version) = file_version(path) {
                files.insert(path_key(&plan.files().name(path)), version);
            }
        }
        Self {
            variables: environment::hashed_variables(),
            files,
        }
    }
}

fn path_key(name: &str) -> u32 {
    xxh3_64(name.as_bytes()) as u32
}

/// A hash that changes when the file does. See [`MAX_HASHED_BYTES`].
fn file_version(path: &Path) -> Option<u32> {
    let stamp @ FileStamp(length, _) = FileStamp::of(path)?;
    let bytes = if length <= MAX_HASHED_BYTES {
        fs::read(path).ok()?
    } else {
        serde_json::to_vec(&stamp).ok()?
    };
    Some(xxh3_64(&bytes) as u32)
}

/// The signs of change since each of some runs.
pub struct Signs {
    by_run: BTreeMap<RunId, RunSigns>,
}

/// The signs of change since one run.
struct RunSigns {
    /// A change of config or of environment, as a phrase that follows "because".
    context_change: Option<String>,
    changed_files: Vec<NearbyFile>,
}

/// A file that the outside code might read, as it is now.
#[derive(Clone)]
struct NearbyFile {
    path: PathBuf,
    /// The path as the config would write it.
    name: String,
    relation: Relation,
    stamp: FileStamp,
    version: u32,
}

impl NearbyFile {
    fn modified(&self) -> SystemTime {
        self.stamp.1
    }
}

impl Signs {
    /// Compares the present surroundings with those of each of `runs`.
    pub fn find(plan: &Plan, journal: &Journal, runs: BTreeSet<RunId>) -> Result<Self> {
        let surroundings = Surroundings::read(plan, journal);
        let mut by_run = BTreeMap::new();
        for run in runs {
            let snapshot: Option<RunSnapshot> = journal.snapshot(run)?;
            let signs = RunSigns {
                context_change: surroundings.context_change(run, snapshot.as_ref()),
                changed_files: surroundings.changed_files(run, snapshot.as_ref()),
            };
            by_run.insert(run, signs);
        }
        Ok(Self { by_run })
    }

    pub fn has_changed_files(&self) -> bool {
        self.by_run
            .values()
            .any(|signs| !signs.changed_files.is_empty())
    }

    /// Forgets the files that the program has written since they were found. They are its output.
    pub fn forget_rewritten_files(&mut self) {
        for signs in self.by_run.values_mut() {
            signs.changed_files.retain(|file| {
                is_code(&file.path) || FileStamp::of(&file.path) == Some(file.stamp)
            });
        }
    }

    /// A sign of change since `run`, as a phrase that follows "because".
    pub fn since(&self, run: RunId) -> Option<String> {
        let signs = self.by_run.get(&run)?;
        if signs.context_change.is_some() {
            return signs.context_change.clone();
        }
        let latest = signs
            .changed_files
            .iter()
            .max_by_key(|file| file.modified())?;
        Some(format!("{} has changed", latest.name))
    }
}

/// The present surroundings of a plan's outside code.
struct Surroundings<'a> {
    plan: &'a Plan,
    journal: &'a Journal,
    listing: BTreeMap<PathBuf, Relation>,
    /// The files of `listing` that are neither watched nor known to be a program's output.
    files: Vec<NearbyFile>,
    code_text: OnceCell<CodeText>,
}

impl<'a> Surroundings<'a> {
    fn read(plan: &'a Plan, journal: &'a Journal) -> Self {
        let listing = nearby_files::list(plan);
        let watched = watched_paths(plan);
        let runs = journal.all_runs().iter();
        let periods: Vec<_> = runs.filter_map(|run| run.period()).collect();
        let mut files = Vec::new();
        for (path, &relation) in &listing {
            let (Some(stamp), Some(version)) = (FileStamp::of(path), file_version(path)) else {
                continue;
            };
            let file = NearbyFile {
                path: path.clone(),
                name: plan.files().name(path),
                relation,
                stamp,
                version,
            };
            let is_watched = path
                .canonicalize()
                .is_ok_and(|path| watched.contains(&path));
            if !is_watched && !is_program_output(&file, &periods) {
                files.push(file);
            }
        }
        Self {
            plan,
            journal,
            listing,
            files,
            code_text: OnceCell::new(),
        }
    }

    fn code_text(&self) -> &CodeText {
        self.code_text
            .get_or_init(|| CodeText::read(self.plan, &self.listing))
    }

    /// Describes a change of config or of environment since `run`.
    fn context_change(&self, run: RunId, snapshot: Option<&RunSnapshot>) -> Option<String> {
        // Code that runs inside this process does not depend on its config's place or environment.
        if !self.plan.starts_children() {
            return None;
        }
        // A config that is no longer in its old place has been moved, and is not another one.
        let old_config = self.journal.run(run).config_path();
        let new_config = self
            .plan
            .study
            .source
            .as_ref()
            .and_then(|source| source.path());
        if let (Some(old), Some(new)) = (old_config, new_config)
            && same_file::is_same_file(old, new).is_ok_and(|is_same| !is_same)
        {
            return Some("they came from a config in another place".to_owned());
        }
        environment::find_change(&snapshot?.variables, || self.code_text())
    }

    /// The files that have changed or appeared since `run`, and that its code may read.
    /// Runs of formats 1 and 2 have no snapshot, so only the modification times can tell.
    fn changed_files(&self, run: RunId, snapshot: Option<&RunSnapshot>) -> Vec<NearbyFile> {
        let start = self.journal.run(run).period().map(|period| period.start);
        let mut changed = Vec::new();
        let mut files_looked_up = 0;
        for file in &self.files {
            let old_version =
                snapshot.and_then(|snapshot| snapshot.files.get(&path_key(&file.name)));
            let has_changed = match old_version {
                Some(&version) => version != file.version,
                None => start.is_some_and(|start| file.modified() >= start),
            };
            if !has_changed || is_config(&file.path) {
                continue;
            }
            files_looked_up += 1;
            let is_new = snapshot.is_some() && old_version.is_none();
            if files_looked_up > MAX_FILES_LOOKED_UP || self.may_be_read(file, is_new) {
                changed.push(file.clone());
            }
        }
        changed
    }

    /// Whether the code may read `file`. A new file, or one of a type that ludometer's own output
    /// has, counts only if something ties it to the code.
    fn may_be_read(&self, file: &NearbyFile, is_new: bool) -> bool {
        if file.relation == Relation::Reached
            || is_compiled(&file.path)
            || file.path.ends_with(".env")
        {
            return true;
        }
        if !is_new && (!has_output_type(&file.path) || self.code_text().has_pattern_for(&file.path))
        {
            return true;
        }
        self.code_text().names_file(Path::new(&file.name))
    }
}

/// The files whose hashes are in the cells' identities. A change to one makes new cells by itself.
fn watched_paths(plan: &Plan) -> BTreeSet<PathBuf> {
    let files = plan.files();
    let paths = files
        .watched()
        .into_keys()
        .chain(files.hashes().into_keys());
    paths.filter_map(|path| path.canonicalize().ok()).collect()
}

/// Whether the file is data that was last written during a run, and so is taken to be its output.
fn is_program_output(file: &NearbyFile, run_periods: &[Range<SystemTime>]) -> bool {
    run_periods
        .iter()
        .any(|period| period.contains(&file.modified()))
        && !is_code(&file.path)
}

fn has_output_type(path: &Path) -> bool {
    match path.extension() {
        Some(_) => has_extension_among(path, &OUTPUT_EXTENSIONS),
        None => which::which(path).is_err(),
    }
}

/// Whether the file is a ludometer config, which no program reads.
fn is_config(path: &Path) -> bool {
    if !has_extension_among(path, &["toml"]) {
        return false;
    }
    let text = input::read_text(path).unwrap_or_default();
    text.parse::<toml::Table>()
        .is_ok_and(|table| table.contains_key("kind"))
}
