//! The scripts and programs that a script names, in any language.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::{has_extension, is_of_the_system, is_script, python};

/// Of those that a script may have gone to with `cd`.
const MAX_FOLDERS: usize = 16;

/// `extension` is the script's own, which its imports may leave out. Paths start from any of `folders`.
pub fn find(text: &str, extension: Option<&OsStr>, folders: &[PathBuf]) -> Vec<PathBuf> {
    let (mut folders, mut found, mut written) = (folders.to_vec(), Vec::new(), Vec::new());
    let is_code = |line: &&str| {
        !["#", "//"]
            .iter()
            .any(|mark| line.trim_start().starts_with(mark))
    };
    for line in text.lines().filter(is_code) {
        let implied = extension.filter(|_| line.contains("require") || line.contains("import"));
        let (mut previous, mut has_moved) = (String::new(), false);
        for word in words(line) {
            let paths = places(&word, &folders);
            match previous.as_str() {
                "-o" => written.extend(paths),
                "-m" => found.extend(python::run_module(&word, &folders)),
                _ if has_moved && paths.iter().any(|path| path.is_dir()) => {
                    let is_new = |path: &PathBuf| path.is_dir() && !folders.contains(path);
                    let room = MAX_FOLDERS.saturating_sub(folders.len());
                    folders.extend(Vec::from_iter(paths.into_iter().filter(is_new).take(room)));
                }
                _ => {
                    let whole = |path: &PathBuf| Some(path.with_added_extension(implied?));
                    let wholes: Vec<_> = paths.iter().filter_map(whole).collect();
                    found.extend(
                        paths
                            .into_iter()
                            .chain(wholes)
                            .filter(|path| is_runnable(path)),
                    );
                }
            }
            has_moved |= word == "cd";
            previous = word;
        }
    }
    found.retain(|path| !written.contains(path));
    found
}

/// All that may be a path, with `-o` in place of a redirection. One with spaces needs quotes.
fn words(line: &str) -> Vec<String> {
    let is_part = |sign: char| sign.is_alphanumeric() || "._-+/\\".contains(sign);
    let line = line.replace("=>", " ").replace('>', " -o ");
    let plain = line
        .split(|sign| !is_part(sign))
        .filter(|word| !word.is_empty());
    let quoted = line
        .split(['"', '\''])
        .skip(1)
        .step_by(2)
        .filter(|text| text.contains(' '));
    plain.chain(quoted).map(str::to_owned).collect()
}

/// In `$HERE/bot.py`, only the end is known.
fn places(word: &str, folders: &[PathBuf]) -> Vec<PathBuf> {
    let ends = word
        .match_indices(['/', '\\'])
        .take(1)
        .map(|(index, _)| &word[index + 1..]);
    // What is left of a URL would send Windows to look for a server.
    let names = [word]
        .into_iter()
        .chain(ends)
        .filter(|name| !name.starts_with("//"));
    names
        .flat_map(|name| folders.iter().map(move |folder| folder.join(name)))
        .collect()
}

fn is_runnable(path: &Path) -> bool {
    let is_named_like_a_program =
        path.extension().is_none() || has_extension(path, "exe") || path.ends_with("a.out");
    let is_program = || path.is_file() && !is_of_the_system(path) && which::which(path).is_ok();
    is_script(path) || is_named_like_a_program && is_program()
}
