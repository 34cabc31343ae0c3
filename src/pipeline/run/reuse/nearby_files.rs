//! Listing the files that a plan's outside code might read, beyond those in its cells' identities.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::model::experiment::Files;
use crate::pipeline::plan::{Plan, is_of_the_system, is_script};

/// The search of one folder stops after this many entries, since a config may lie in a home folder.
const MAX_ENTRIES: usize = 10_000;
const COMPILED_EXTENSIONS: [&str; 6] = ["class", "dll", "dylib", "exe", "jar", "so"];
/// The environment variables that list the folders which a program loads code from.
const SEARCH_PATH_VARIABLES: [&str; 5] = [
    "CLASSPATH",
    "DYLD_LIBRARY_PATH",
    "LD_LIBRARY_PATH",
    "NODE_PATH",
    "PYTHONPATH",
];
/// The characters, besides white space, that separate paths within one word of a command.
const PATH_DELIMITERS: &str = "=:;,*\"'<>|&()";

/// How closely a file is tied to a command.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Relation {
    /// The file only lies below the folder of the config, of a script or of an argument.
    Nearby,
    /// The command leads to the file: it is in a folder that the command names, or is a library.
    Reached,
}

/// The files that the outside code of `plan` might read, each with its closest relation.
pub fn list(plan: &Plan) -> BTreeMap<PathBuf, Relation> {
    let mut found = BTreeMap::new();
    let mut add = |paths: Vec<PathBuf>, relation: Relation| {
        for path in paths {
            let known = found.entry(path).or_insert(relation);
            *known = relation.max(*known);
        }
    };
    if plan.has_registered_code() {
        add(
            std::env::current_exe().into_iter().collect(),
            Relation::Reached,
        );
    }
    if plan.starts_children() {
        let files = plan.files();
        for (folder, relation) in folders_to_search(plan) {
            add(files_below(&folder, files), relation);
        }
        add(code_on_search_paths(files), Relation::Reached);
        add(linked_libraries(files), Relation::Reached);
    }
    found
}

fn folders_to_search(plan: &Plan) -> BTreeMap<PathBuf, Relation> {
    let files = plan.files();
    let mut named = BTreeSet::new();
    let mut nearby = BTreeSet::from([files.folder.clone()]);
    for word in plan.command_words() {
        for path in paths_in(&word, &files.folder) {
            if !path.is_dir() {
                nearby.extend(path.parent().map(Path::to_owned));
            } else if contains_folder(&path, &files.folder) {
                // `-cp .` names the config's own folder, which also holds the user's logs and notes.
                nearby.insert(path);
            } else {
                named.insert(path);
            }
        }
    }
    for script in files.watched().into_keys().filter(|path| is_script(path)) {
        nearby.extend(script.parent().map(Path::to_owned));
    }
    let mut folders = BTreeMap::new();
    folders.extend(nearby.into_iter().map(|path| (path, Relation::Nearby)));
    folders.extend(named.into_iter().map(|path| (path, Relation::Reached)));
    folders
}

/// Whether `inner` is the folder `outer` or lies below it.
fn contains_folder(outer: &Path, inner: &Path) -> bool {
    match (outer.canonicalize(), inner.canonicalize()) {
        (Ok(outer), Ok(inner)) => inner.starts_with(outer),
        _ => false,
    }
}

/// The existing paths in a word such as `--data=sets`, `lib/*:classes` or a whole shell line.
fn paths_in(word: &str, folder: &Path) -> Vec<PathBuf> {
    let pieces =
        word.split(|letter: char| letter.is_whitespace() || PATH_DELIMITERS.contains(letter));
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

/// The files below `root`, searched breadth first. Run folders and hidden files are left out.
fn files_below(root: &Path, files: &Files) -> Vec<PathBuf> {
    let mut found = Vec::new();
    let mut entries_left = MAX_ENTRIES;
    let mut queue = VecDeque::from([root.to_owned()]);
    while let Some(folder) = queue.pop_front() {
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        for entry in entries.take(entries_left) {
            entries_left -= 1;
            let path = entry.path();
            let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
            if path.is_dir() {
                if !files.is_incidental(&path) && !path.join("journal").is_dir() {
                    queue.push_back(path);
                }
            } else if path.is_file() && (!is_hidden || entry.file_name() == ".env") {
                found.push(path);
            }
        }
    }
    found
}

/// The code in the folders and archives that [`SEARCH_PATH_VARIABLES`] list.
fn code_on_search_paths(files: &Files) -> Vec<PathBuf> {
    let mut code = Vec::new();
    for list in SEARCH_PATH_VARIABLES.iter().filter_map(std::env::var_os) {
        for entry in std::env::split_paths(&list) {
            let entry = files.folder.join(entry);
            code.extend(files_below(&entry, files));
            code.push(entry);
        }
    }
    code.retain(|path| path.is_file() && is_code(path));
    code
}

/// The shared libraries that the watched programs are linked to, as Linux's `ldd` finds them.
fn linked_libraries(files: &Files) -> Vec<PathBuf> {
    let mut programs = files.watched();
    programs.retain(|path, _| !is_script(path) && which::which(path).is_ok());
    if programs.is_empty() || !cfg!(target_os = "linux") {
        return Vec::new();
    }
    // A relative run path starts from the folder in which the trials run.
    let listing = Command::new("ldd")
        .args(programs.keys())
        .current_dir(&files.folder)
        .stdin(Stdio::null())
        .output();
    let Ok(listing) = listing else {
        return Vec::new();
    };
    String::from_utf8_lossy(&listing.stdout)
        .lines()
        .filter_map(library_path)
        .map(|path| files.folder.join(path))
        .filter(|path| path.is_file())
        .collect()
}

/// The path in a line such as `libf.so => ../lib/libf.so (0x7f00)` or `../lib/libf.so (0x7f00)`.
fn library_path(line: &str) -> Option<&str> {
    let (names, _address) = line.rsplit_once(" (0x")?;
    Some(names.rsplit(" => ").next()?.trim())
}

/// Whether the file's name shows it to be a script or compiled code.
pub fn is_code(path: &Path) -> bool {
    is_compiled(path) || (path.extension().is_some() && is_script(path))
}

/// Whether the file's name shows it to be compiled code.
pub fn is_compiled(path: &Path) -> bool {
    let is_versioned_library = path.to_string_lossy().contains(".so.");
    is_versioned_library || has_extension_among(path, &COMPILED_EXTENSIONS)
}

pub fn has_extension_among(path: &Path, extensions: &[&str]) -> bool {
    let extension = path.extension().unwrap_or_default();
    extensions
        .iter()
        .any(|known| extension.eq_ignore_ascii_case(known))
}
