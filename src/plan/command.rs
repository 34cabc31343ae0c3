//! A user's program in a config: its words, its time limit and the files that it depends on.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf, is_separator};
use std::sync::Mutex;
use std::time::Duration;

use super::code;
use super::node::{Item, Node};
use super::place::{Checked, Place};
use crate::child::Command;
use crate::experiment::Files;

const WEEK_SECONDS: f64 = 604_800.0;

pub struct Program {
    pub command: Command,
    pub place: Place,
    /// The code that each list of entries leads to, which every cell would otherwise read again.
    followed: Mutex<BTreeMap<Vec<PathBuf>, Vec<PathBuf>>>,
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
        let command = Command { words, folder, timeout, ..Command::default() };
        Ok(Self { command, place, followed: Mutex::default() })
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
            let remedy = if words.len() == 1 && words[0].contains(' ') {
                "no shell splits a command, so give each of its words apart".to_owned()
            } else if code::is_script(&files.folder.join(&words[0])) {
                "put its interpreter, such as python3, before it".to_owned()
            } else {
                format!("name one on PATH, or a path such as \"./name\" from {folder}")
            };
            self.place.fault(format!("cannot find the program {:?}; {remedy}", words[0]))
        })?;
        let mut parts = [&self.command.words[..], input_hashes].concat();
        if !code::is_of_the_system(&program) {
            parts.push(hash(&program, &self.place, files)?);
            files.mark_as_code(&program);
        }
        parts.extend(self.hashes_of_arguments(&words[1..], files)?);
        let entries = code::entries(&program, words, &files.folder);
        let mut followed = self.followed.lock().expect("reading code does not panic");
        for path in followed.entry(entries).or_insert_with_key(|it| code::follow(it, &files.folder))
        {
            let hash = hash(path, &self.place, files)?;
            // A program that a script runs may be one that the script builds.
            if code::is_script(path) {
                files.mark_as_code(path);
            }
            if !parts.contains(&hash) {
                parts.push(hash);
            }
        }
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
    // One that may not be run fails in its trials, where the system says why.
    let given =
        Some(folder.join(name)).filter(|path| name.contains(is_separator) && path.is_file());
    given.or_else(|| which::which_in(name, std::env::var_os("PATH"), folder).ok())
}

pub fn seconds(node: Option<&Node>, default: u64) -> Checked<Duration> {
    node.map_or(Ok(Duration::from_secs(default)), |node| {
        node.number(0.001..=WEEK_SECONDS).map(Duration::from_secs_f64)
    })
}
