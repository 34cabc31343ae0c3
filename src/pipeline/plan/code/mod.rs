//! The user's own code that a command runs, as far as reading it can show.
//!
//! Too much costs only a needless run, and too little a stale result. But a file that the program
//! writes must be left out, or none of its results could ever be reused.

mod mentions;
mod python;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::support::file_stamp::FileStamp;
use crate::support::input;

const SOURCE_EXTENSIONS: [&str; 22] = [
    "py", "sh", "bash", "bat", "cmd", "ps1", "js", "mjs", "cjs", "ts", "rb", "pl", "lua", "r",
    "jl", "php", "java", "jar", "go", "c", "cpp", "rs",
];
/// A larger file is watched, and not read for what it runs.
const MAX_BYTES_READ: u64 = 1 << 20;
const MAX_FILES: usize = 2_000;

/// The files that a command's words show it to run. `program` is the file of the first word.
pub fn entries(program: &Path, words: &[String], folder: &Path) -> Vec<PathBuf> {
    let mut entries = Vec::from_iter(is_script(program).then(|| program.to_owned()));
    let mut named = words[1..].iter().map(|word| folder.join(word));
    entries.extend(named.find(|path| is_script(path)));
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

/// The `entries` and all that they lead to, in an order that does not depend on where they are.
pub fn follow(entries: &[PathBuf], folder: &Path) -> Vec<PathBuf> {
    let (mut found, mut seen) = (Vec::new(), BTreeSet::new());
    // Python also looks in these, once any module has added them to its path.
    let mut added = vec![folder.to_owned()];
    let mut waiting: Vec<(PathBuf, PathBuf)> = entries
        .iter()
        .rev()
        .map(|entry| (entry.clone(), home_of(entry)))
        .collect();
    // `home` is the folder of the script that was started, where Python looks for modules.
    while let Some((path, home)) = waiting.pop().filter(|_| found.len() < MAX_FILES) {
        if !seen.insert(path.canonicalize().ok()) {
            continue;
        }
        let (text, own) = (text_of(&path).unwrap_or_default(), parent(&path));
        let first_line = text.lines().next().unwrap_or_default();
        if has_extension(&path, "py")
            || first_line.starts_with("#!") && first_line.contains("python")
        {
            added.extend(python::added_folders(&text, &own, folder));
            let mut known = BTreeSet::new();
            added.retain(|path| known.insert(path.canonicalize().ok()));
            let folders = Vec::from_iter([&home].into_iter().chain(&added).cloned());
            let imported = python::imports(&text, &own, &folders);
            waiting.extend(imported.into_iter().map(|module| (module, home.clone())));
        } else {
            let named = mentions::find(&text, path.extension(), &[folder.to_owned(), own]);
            waiting.extend(
                named
                    .into_iter()
                    .map(|script| (script.clone(), home_of(&script))),
            );
        }
        found.push(path);
    }
    found
}

/// Whether it is code that a person writes, and not a compiler.
pub fn is_script(path: &Path) -> bool {
    // What pyenv or asdf puts in place of a program is none of the user's.
    let is_shim = parent(path).ends_with("shims");
    let has_hashbang = || text_of(path).is_some_and(|text| text.starts_with("#!"));
    let is_source = SOURCE_EXTENSIONS
        .iter()
        .any(|extension| has_extension(path, extension));
    path.is_file()
        && !is_shim
        && !is_of_the_system(path)
        && (is_source || path.extension().is_none() && has_hashbang())
}

/// Interpreters there differ between the machines that share a run, and users do not edit them.
pub fn is_of_the_system(path: &Path) -> bool {
    let windows = std::env::var_os("SystemRoot").filter(|_| cfg!(windows));
    ["/usr/bin", "/bin"].iter().any(|folder| path.starts_with(folder))
        || windows.is_some_and(|folder| path.starts_with(folder))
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

/// Python looks beside the target of a link.
fn home_of(script: &Path) -> PathBuf {
    script.read_link().map_or(parent(script), |target| {
        parent(&parent(script).join(target))
    })
}

fn text_of(path: &Path) -> Option<String> {
    FileStamp::of(path).filter(|&FileStamp(length, _)| length <= MAX_BYTES_READ)?;
    input::read_text(path)
        .ok()
        .filter(|text| !text.contains('\0'))
}
