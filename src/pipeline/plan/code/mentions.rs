//! Finding the scripts and programs that a script names, in any language.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::{has_extension, is_of_the_system, is_script, python};

/// The most folders in which a name is looked up. Each `cd` in a script adds some.
const MAX_FOLDERS: usize = 16;

/// The runnable files that `text` names, less those that it writes. Paths start from any of
/// `folders`. `extension` is the script's own, which its imports may leave out.
pub fn find(text: &str, extension: Option<&OsStr>, folders: &[PathBuf]) -> Vec<PathBuf> {
    let mut folders = folders.to_vec();
    let mut found = Vec::new();
    let mut written = Vec::new();
    for line in text.lines().filter(|line| !is_comment(line)) {
        let is_import = line.contains("require") || line.contains("import");
        let implied_extension = if is_import { extension } else { None };
        let mut previous_word = String::new();
        let mut follows_cd = false;
        for word in words(line) {
            let paths = possible_paths(&word, &folders);
            if previous_word == "-o" {
                written.extend(paths);
            } else if previous_word == "-m" {
                found.extend(python::run_module(&word, &folders));
            } else if follows_cd && paths.iter().any(|path| path.is_dir()) {
                add_folders(paths, &mut folders);
            } else {
                found.extend(runnable_files(paths, implied_extension));
            }
            follows_cd |= word == "cd";
            previous_word = word;
        }
    }
    found.retain(|path| !written.contains(path));
    found
}

fn is_comment(line: &str) -> bool {
    let line = line.trim_start();
    line.starts_with('#') || line.starts_with("//")
}

/// Adds the new folders among `paths` to `folders`, up to [`MAX_FOLDERS`].
fn add_folders(mut paths: Vec<PathBuf>, folders: &mut Vec<PathBuf>) {
    paths.retain(|path| path.is_dir() && !folders.contains(path));
    paths.truncate(MAX_FOLDERS.saturating_sub(folders.len()));
    folders.extend(paths);
}

/// The runnable files among `paths`, as they are and with `extension` added.
fn runnable_files(mut paths: Vec<PathBuf>, extension: Option<&OsStr>) -> Vec<PathBuf> {
    if let Some(extension) = extension {
        let extended: Vec<_> = paths
            .iter()
            .map(|path| path.with_added_extension(extension))
            .collect();
        paths.extend(extended);
    }
    paths.retain(|path| is_runnable(path));
    paths
}

/// The words of a line that may be paths, with `-o` in place of each redirection.
/// A path with spaces in it is found only if it is quoted.
fn words(line: &str) -> Vec<String> {
    let is_path_character = |letter: char| letter.is_alphanumeric() || "._-+/\\".contains(letter);
    let line = line.replace("=>", " ").replace('>', " -o ");
    let plain = line
        .split(|letter| !is_path_character(letter))
        .filter(|word| !word.is_empty());
    let quoted = line
        .split(['"', '\''])
        .skip(1)
        .step_by(2)
        .filter(|text| text.contains(' '));
    plain.chain(quoted).map(str::to_owned).collect()
}

/// The paths that `word` may mean from each of `folders`. The word is also tried without its first
/// part, which may be a variable, as in `$HERE/bot.py`.
fn possible_paths(word: &str, folders: &[PathBuf]) -> Vec<PathBuf> {
    let mut names = vec![word];
    if let Some((_, rest)) = word.split_once(['/', '\\']) {
        names.push(rest);
    }
    // What is left of a URL would send Windows to look for a server.
    names.retain(|name| !name.starts_with("//"));
    names
        .into_iter()
        .flat_map(|name| folders.iter().map(move |folder| folder.join(name)))
        .collect()
}

/// Whether `path` is a script or an executable of the user's.
fn is_runnable(path: &Path) -> bool {
    let is_named_like_a_program =
        path.extension().is_none() || has_extension(path, "exe") || path.ends_with("a.out");
    let is_program = || path.is_file() && !is_of_the_system(path) && which::which(path).is_ok();
    is_script(path) || (is_named_like_a_program && is_program())
}
