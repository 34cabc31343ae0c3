//! Finding the user's own code that a command runs, as far as reading that code can show.
//!
//! Finding too many files costs only a needless run, and finding too few risks a stale result. But a
//! file that the program writes must be left out, or none of its results could ever be reused.

mod mentions;
mod python;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::support::input;

const SOURCE_EXTENSIONS: [&str; 22] = [
    "py", "sh", "bash", "bat", "cmd", "ps1", "js", "mjs", "cjs", "ts", "rb", "pl", "lua", "r",
    "jl", "php", "java", "jar", "go", "c", "cpp", "rs",
];
/// The largest file that is searched for the code that it runs. A larger one is only watched.
const MAX_BYTES_READ: u64 = 1 << 20;
/// The most files that one command is followed to, which bounds the time that planning takes.
const MAX_FILES: usize = 2_000;

/// The files that a command's words show it to run. `program` is the file of the first word.
pub fn entries(program: &Path, words: &[String], folder: &Path) -> Vec<PathBuf> {
    let mut entries = Vec::new();
    if is_script(program) {
        entries.push(program.to_owned());
    }
    let mut arguments = words[1..].iter().map(|word| folder.join(word));
    entries.extend(arguments.find(|path| is_script(path)));
    let folders = [folder.to_owned()];
    let is_python = words.iter().any(|word| python::is_interpreter(word));
    for [flag, word] in words.array_windows() {
        match flag.as_str() {
            "-m" => entries.extend(python::run_module(word, &folders)),
            "-c" if is_python => entries.extend(python::imports(word, folder, &folders)),
            "-c" | "-ec" | "-lc" | "-e" | "/c" | "/C" | "-Command" => {
                entries.extend(mentions::find(word, None, &folders));
            }
            _ => {}
        }
    }
    entries
}

/// A file that has yet to be searched for the code that it runs.
struct PendingFile {
    path: PathBuf,
    /// The folder of the script that was started, where Python looks for modules.
    script_folder: PathBuf,
}

impl PendingFile {
    /// A file that is started as a program, and not imported.
    fn started(path: PathBuf) -> Self {
        // Python looks beside the target of a link.
        let script_folder = match path.read_link() {
            Ok(target) => parent(&parent(&path).join(target)),
            Err(_) => parent(&path),
        };
        Self {
            path,
            script_folder,
        }
    }
}

/// The `entries` and all the code that they lead to, in an order that does not depend on where the
/// project is. `folder` is the one in which the command runs.
pub fn follow(entries: &[PathBuf], folder: &Path) -> Vec<PathBuf> {
    let mut found = Vec::new();
    let mut seen = BTreeSet::new();
    // Python also looks in these folders, once any module has added them to its path.
    let mut python_path = vec![folder.to_owned()];
    let mut stack: Vec<_> = entries
        .iter()
        .rev()
        .cloned()
        .map(PendingFile::started)
        .collect();
    while found.len() < MAX_FILES
        && let Some(PendingFile {
            path,
            script_folder,
        }) = stack.pop()
    {
        if !seen.insert(path.canonicalize().ok()) {
            continue;
        }
        let text = source_text(&path).unwrap_or_default();
        let own_folder = parent(&path);
        if is_python_source(&path, &text) {
            python_path.extend(python::added_folders(&text, &own_folder, folder));
            let mut distinct = BTreeSet::new();
            python_path.retain(|path| distinct.insert(path.canonicalize().ok()));
            let mut folders = vec![script_folder.clone()];
            folders.extend_from_slice(&python_path);
            for module in python::imports(&text, &own_folder, &folders) {
                stack.push(PendingFile {
                    path: module,
                    script_folder: script_folder.clone(),
                });
            }
        } else {
            let named = mentions::find(&text, path.extension(), &[folder.to_owned(), own_folder]);
            stack.extend(named.into_iter().map(PendingFile::started));
        }
        found.push(path);
    }
    found
}

fn is_python_source(path: &Path, text: &str) -> bool {
    let first_line = text.lines().next().unwrap_or_default();
    has_extension(path, "py") || (first_line.starts_with("#!") && first_line.contains("python"))
}

/// Whether `path` is a source file or a script of the user's, as opposed to a compiled program.
pub fn is_script(path: &Path) -> bool {
    // A shim that pyenv or asdf puts in place of a program is not the user's code.
    let is_shim = parent(path).ends_with("shims");
    let has_hashbang = || source_text(path).is_some_and(|text| text.starts_with("#!"));
    let is_source = SOURCE_EXTENSIONS
        .iter()
        .any(|extension| has_extension(path, extension));
    path.is_file()
        && !is_shim
        && !is_of_the_system(path)
        && (is_source || (path.extension().is_none() && has_hashbang()))
}

/// Whether `path` is one of the operating system's programs. Those are not watched: they differ
/// between the machines that share a run, and users do not edit them.
pub fn is_of_the_system(path: &Path) -> bool {
    let windows_folder = if cfg!(windows) {
        std::env::var_os("SystemRoot")
    } else {
        None
    };
    ["/usr/bin", "/bin"].iter().any(|folder| path.starts_with(folder))
        || windows_folder.is_some_and(|folder| path.starts_with(folder))
        // What the Microsoft Store puts on the PATH cannot be read.
        || path.iter().any(|folder| folder == "WindowsApps")
}

fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

fn parent(path: &Path) -> PathBuf {
    path.parent().unwrap_or(path).to_owned()
}

/// The text of a file, unless it is binary or larger than [`MAX_BYTES_READ`].
fn source_text(path: &Path) -> Option<String> {
    if path.metadata().ok()?.len() > MAX_BYTES_READ {
        return None;
    }
    input::read_text(path)
        .ok()
        .filter(|text| !text.contains('\0'))
}
