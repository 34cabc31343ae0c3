//! What a run says when it reuses the results of a user's program, which may read any file at all.

use std::collections::{BTreeSet, VecDeque};
use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::experiment::Files;
use crate::plan::{Plan, is_script};
use crate::spec::CellSpec;
use crate::stamp::Stamp;
use crate::store::Journal;
use crate::warnings::warning;
use crate::wording::listed_up_to;

const MOST_NAMED: usize = 6;
/// A config may lie in a home folder, so the search is cut short.
const MOST_ENTRIES: usize = 5_000;
const DEEPEST: usize = 3;
/// What these hold is no part of the user's own work.
const FOREIGN_FOLDERS: [&str; 2] = ["node_modules", "target"];
const MARKS_OF_FOREIGN_FOLDERS: [&str; 2] = ["pyvenv.cfg", "journal"];
/// Such files come of results, and do not go into them.
const WRITE_UPS: [&str; 9] = ["html", "log", "md", "pdf", "pdn", "png", "sgf", "svg", "tex"];

/// Says what is watched, if `journal` has results of a program for `plan`. It warns of other files
/// that have changed since those were stored.
pub fn review(plan: &Plan, journal: &Journal) -> Option<String> {
    let (study, files, seats) = (&plan.study, plan.files(), plan.study.seats());
    let is_of_a_program = |cell: &&CellSpec| {
        plan.has_command() || seats.iter().any(|&seat| cell.has_one_of(seat, &study.own_agents))
    };
    let reused =
        study.cells.iter().filter(is_of_a_program).filter(|it| journal.has_results(&it.id));
    let oldest = reused.flat_map(|cell| journal.records(&cell.id)).map(|it| it.run).min()?;
    let runs: Vec<_> = journal.spans().filter(|(run, _)| *run >= oldest).map(|it| it.1).collect();
    let changed = changed_nearby(files, &runs);
    if !changed.is_empty() {
        warning!(
            "{} changed after the reused results were stored, and {} not watched. If the program \
             depends on such a file, add it to `inputs`, or run with --fresh",
            names(files, &changed),
            if changed.len() == 1 { "is" } else { "are" }
        );
    }
    let mut watched: Vec<PathBuf> = files.hashes().into_keys().collect();
    watched.sort_by_key(|path| !path.starts_with(&files.folder));
    let watched = if watched.is_empty() { "no file".to_owned() } else { names(files, &watched) };
    Some(format!("watching {watched}; name anything else that the program reads in `inputs`"))
}

/// Code comes first. The `runs` are oldest first, and data that changed during one is its own output.
fn changed_nearby(files: &Files, runs: &[Range<SystemTime>]) -> Vec<PathBuf> {
    let watched = files.watched().into_keys().chain(files.hashes().into_keys());
    let watched: BTreeSet<_> = watched.filter_map(|path| path.canonicalize().ok()).collect();
    let is_suspect = |path: &PathBuf| {
        // An empty or a brand-new file is most often where this run's own output goes.
        let Some(Stamp(1.., when)) = Stamp::of(path) else { return false };
        let is_later = runs.first().is_some_and(|run| (run.start..files.opened).contains(&when));
        is_later
            && (is_script(path) || !runs.iter().any(|run| (run.start..=run.end).contains(&when)))
            && !is_write_up_or_config(path)
            && path.canonicalize().is_ok_and(|path| !watched.contains(&path))
    };
    let mut changed: Vec<PathBuf> = nearby(files).into_iter().filter(is_suspect).collect();
    changed.sort_by_cached_key(|path| (!is_script(path), path.clone()));
    changed
}

/// The files in and below the config's folder, and those of its scripts.
fn nearby(files: &Files) -> Vec<PathBuf> {
    let scripts = files.watched().into_keys().filter(|path| is_script(path));
    let homes = scripts.filter_map(|script| Some(script.parent()?.to_owned()));
    let mut waiting: VecDeque<_> =
        [files.folder.clone()].into_iter().chain(homes).map(|folder| (folder, 0)).collect();
    let (mut seen, mut found) = (BTreeSet::new(), Vec::new());
    while let Some((folder, depth)) = waiting.pop_front() {
        if !seen.insert(folder.canonicalize().ok()) {
            continue;
        }
        let entries = fs::read_dir(&folder).into_iter().flatten().flatten().map(|it| it.path());
        let room = MOST_ENTRIES.saturating_sub(found.len() + waiting.len() + seen.len());
        for path in entries.take(room).filter(|path| !files.is_incidental(path)) {
            if !path.is_dir() {
                found.push(path);
            } else if depth < DEEPEST && !is_foreign(&path) {
                waiting.push_back((path, depth + 1));
            }
        }
    }
    found
}

fn is_foreign(folder: &Path) -> bool {
    FOREIGN_FOLDERS.iter().any(|name| folder.ends_with(name))
        || MARKS_OF_FOREIGN_FOLDERS.iter().any(|mark| folder.join(mark).exists())
}

fn is_write_up_or_config(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    let has_kind = |text: String| text.lines().any(|line| line.trim_start().starts_with("kind"));
    WRITE_UPS.iter().any(|each| extension == *each)
        || extension == "toml" && crate::input::read_text(path).is_ok_and(has_kind)
}

fn names(files: &Files, paths: &[PathBuf]) -> String {
    listed_up_to(MOST_NAMED, paths.iter().map(|path| files.name(path)))
}
