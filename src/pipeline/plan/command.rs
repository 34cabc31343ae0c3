//! A user's program in a config: its words, its time limit and the files that it depends on.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf, is_separator};
use std::sync::Mutex;
use std::time::Duration;

use super::code;
use super::fingerprint::Fingerprint;
use crate::model::experiment::Files;
use crate::pipeline::nodes::{Checked, Item, Node, Place};
use crate::support::child::Command;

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
            Item::Value(value) => Ok(with_home_expanded(value.to_string())),
            _ => Err(node.expected("text in quotes")),
        };
        let words = words.iter().map(word).collect::<Checked<_>>()?;
        let folder = files.folder.clone();
        let command = Command {
            words,
            folder,
            timeout,
            ..Command::default()
        };
        Ok(Self {
            command,
            place,
            followed: Mutex::default(),
        })
    }

    /// Whether a parameter is filled into its words.
    pub fn takes(&self, param: &str) -> bool {
        self.command
            .words
            .iter()
            .any(|word| word.contains(&format!("{{{param}}}")))
    }

    /// Everything that its results depend on, when it is run as `words`.
    pub fn fingerprint(
        &self,
        words: &[String],
        inputs: Fingerprint,
        files: &Files,
    ) -> Checked<Fingerprint> {
        let program = find_program(&words[0], &files.folder).ok_or_else(|| {
            let folder = files.folder.display();
            let remedy = if words.len() == 1 && words[0].contains(' ') {
                "no shell splits a command, so give each of its words apart".to_owned()
            } else if code::is_script(&files.folder.join(&words[0])) {
                "put its interpreter, such as python3, before it".to_owned()
            } else {
                format!("name one on PATH, or a path such as \"./name\" from {folder}")
            };
            self.place
                .fault(format!("cannot find the program {:?}; {remedy}", words[0]))
        })?;
        let mut fingerprint = Fingerprint::of_words(self.command.words.clone());
        fingerprint.extend(inputs);
        if !code::is_of_the_system(&program) {
            fingerprint.add_file(&program, &self.place, files)?;
            files.mark_as_code(&program);
        }
        fingerprint.extend(self.files_in_arguments(&words[1..], files)?);
        let entries = code::entries(&program, words, &files.folder);
        let mut followed = self.followed.lock().expect("reading code does not panic");
        for path in followed
            .entry(entries)
            .or_insert_with_key(|it| code::follow(it, &files.folder))
        {
            if !fingerprint.paths.contains(path) {
                fingerprint.add_file(path, &self.place, files)?;
            }
            // A program that a script runs may be one that the script builds.
            if code::is_script(path) {
                files.mark_as_code(path);
            }
        }
        Ok(fingerprint)
    }

    /// An argument may be a file, or end in one, as `--model=best.pt` does.
    pub fn files_in_arguments(&self, arguments: &[String], files: &Files) -> Checked<Fingerprint> {
        let mut fingerprint = Fingerprint::default();
        for word in arguments {
            let after_equals = word.split_once('=').map(|(_, value)| value);
            for name in [word.as_str()].into_iter().chain(after_equals) {
                if files.folder.join(name).is_file() {
                    fingerprint.add_file(name.as_ref(), &self.place, files)?;
                }
            }
        }
        Ok(fingerprint)
    }
}

/// Puts the home folder in place of `~` at the start of a path, as a shell does.
fn with_home_expanded(word: String) -> String {
    match (word.strip_prefix("~/"), std::env::home_dir()) {
        (Some(rest), Some(home)) => home.join(rest).display().to_string(),
        _ => word,
    }
}

fn find_program(name: &str, folder: &Path) -> Option<PathBuf> {
    // One that may not be run fails in its trials, where the system says why.
    let given =
        Some(folder.join(name)).filter(|path| name.contains(is_separator) && path.is_file());
    given.or_else(|| which::which_in(name, std::env::var_os("PATH"), folder).ok())
}

pub fn seconds(node: Option<&Node>, default: u64) -> Checked<Duration> {
    node.map_or(Ok(Duration::from_secs(default)), |node| {
        node.number(0.001..=WEEK_SECONDS)
            .map(Duration::from_secs_f64)
    })
}
