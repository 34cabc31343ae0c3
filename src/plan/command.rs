//! A user's program in a config: its words, its time limit and the files that it depends on.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::node::{Item, Node};
use super::place::{Checked, Place};
use crate::child::Command;
use crate::experiment::Files;

const WEEK_SECONDS: f64 = 604_800.0;
/// Interpreters here differ between the machines that share a run, and users do not edit them.
const SYSTEM_FOLDERS: [&str; 2] = ["/usr/bin", "/bin"];

pub struct Program {
    pub command: Command,
    pub place: Place,
}

impl Program {
    pub fn read(words: &Node, timeout: Duration, files: &Files) -> Checked<Self> {
        let place = words.place.clone();
        let words = match &words.item {
            Item::List(words) if !words.is_empty() => words,
            _ => {
                return Err(
                    words.expected(r#"a program and its arguments, as in ["python3", "bot.py"]"#)
                );
            }
        };
        let word = |node: &Node| match &node.item {
            Item::Value(value) => Ok(value.to_string()),
            _ => Err(node.expected("text in quotes")),
        };
        let words = words.iter().map(word).collect::<Checked<_>>()?;
        let folder = files.folder.clone();
        Ok(Self { command: Command { words, folder, timeout, ..Command::default() }, place })
    }

    /// Whether a parameter is filled into its words.
    pub fn takes(&self, param: &str) -> bool {
        self.command.words.iter().any(|word| word.contains(&format!("{{{param}}}")))
    }

    /// Everything that its results depend on, when it is run as `words`.
    pub fn fingerprint(
        &self,
        words: &[String],
        input_hashes: &[String],
        files: &Files,
    ) -> Checked<Vec<String>> {
        let program = find_program(&words[0], &files.folder).ok_or_else(|| {
            let folder = files.folder.display();
            self.place.fault(format!(
                "cannot find the program {:?}; name one on PATH, or a path such as \"./name\" from {folder}",
                words[0]
            ))
        })?;
        let mut parts = [&self.command.words[..], input_hashes].concat();
        if !SYSTEM_FOLDERS.iter().any(|folder| program.starts_with(folder)) {
            parts.push(hash(&program, &self.place, files)?);
        }
        parts.extend(self.hashes_of_arguments(&words[1..], files)?);
        Ok(parts)
    }

    /// An argument may be a file, or end in one, as `--model=best.pt` does.
    pub fn hashes_of_arguments(&self, arguments: &[String], files: &Files) -> Checked<Vec<String>> {
        let names = arguments
            .iter()
            .flat_map(|word| [Some(word.as_str()), word.split_once('=').map(|flag| flag.1)]);
        let paths =
            names.flatten().map(|name| files.folder.join(name)).filter(|path| path.is_file());
        paths.map(|path| hash(&path, &self.place, files)).collect()
    }
}

pub fn hash(path: &Path, place: &Place, files: &Files) -> Checked<String> {
    files.hash(path).map(|hash| format!("{hash:032x}")).map_err(|error| place.fault(error))
}

fn find_program(name: &str, folder: &Path) -> Option<PathBuf> {
    if name.contains('/') {
        // One that may not be run fails in its trials, where the system says why.
        return Some(folder.join(name)).filter(|path| path.is_file());
    }
    which::which_in(name, std::env::var_os("PATH"), folder).ok()
}

pub fn seconds(node: Option<&Node>, default: u64) -> Checked<Duration> {
    node.map_or(Ok(Duration::from_secs(default)), |node| {
        node.number(0.001..=WEEK_SECONDS).map(Duration::from_secs_f64)
    })
}
