//! Reading a user's command from a config, and finding the files that its results depend on.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf, is_separator};
use std::sync::Mutex;
use std::time::Duration;

use super::code;
use crate::model::experiment::Files;
use crate::pipeline::fingerprint::Fingerprint;
use crate::pipeline::nodes::{Checked, Node, NodeContent, Place};
use crate::support::child::Command;
use crate::support::input::with_home_expanded;

/// Time limits are not enforced more finely than a millisecond.
const MIN_TIMEOUT_SECONDS: f64 = 0.001;
/// One week. A longer limit is probably in the wrong unit.
const MAX_TIMEOUT_SECONDS: f64 = 604_800.0;

/// A command in a config, before its placeholders are filled in.
pub struct UserCommand {
    pub command: Command,
    pub place: Place,
    /// A cache of the source files that each list of entry points leads to, so that the code is not
    /// read again for every cell.
    code_by_entries: Mutex<BTreeMap<Vec<PathBuf>, Vec<PathBuf>>>,
}

impl UserCommand {
    pub fn read(words: &Node, timeout: Duration, files: &Files) -> Checked<Self> {
        let place = words.place.clone();
        let words = match &words.item {
            NodeContent::List(words) if !words.is_empty() => words,
            _ => {
                return Err(
                    words.expected(r#"a program and its arguments, as in ["python3", "bot.py"]"#)
                );
            }
        };
        let word = |node: &Node| match &node.item {
            NodeContent::Value(value) => Ok(with_home_expanded(value.to_string())),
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
            code_by_entries: Mutex::default(),
        })
    }

    /// Whether the command has a placeholder for `param`.
    pub fn takes(&self, param: &str) -> bool {
        self.command
            .words
            .iter()
            .any(|word| word.contains(&format!("{{{param}}}")))
    }

    /// Everything that the command's results depend on when it is run as `words`: its text, the
    /// `inputs`, its program, the files in its arguments and the code that it imports.
    pub fn fingerprint(
        &self,
        words: &[String],
        inputs: Fingerprint,
        files: &Files,
    ) -> Checked<Fingerprint> {
        let program = find_program(&words[0], &files.folder)
            .ok_or_else(|| self.place.fault(not_found_message(words, &files.folder)))?;
        let mut fingerprint = Fingerprint::of_words(self.command.words.clone());
        fingerprint.extend(inputs);
        if !code::is_of_the_system(&program) {
            fingerprint.add_file(&program, &self.place, files)?;
            files.mark_as_code(&program);
        }
        fingerprint.extend(self.files_in_arguments(&words[1..], files)?);
        let entries = code::entries(&program, words, &files.folder);
        let mut code_by_entries = self
            .code_by_entries
            .lock()
            .expect("reading code does not panic");
        for path in code_by_entries
            .entry(entries)
            .or_insert_with_key(|entries| code::follow(entries, &files.folder))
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

    /// Hashes the files that `arguments` name, either whole or after `=`, as in `--model=best.pt`.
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

/// The file that the program `name` is: a path from `folder`, or a name on `PATH`.
fn find_program(name: &str, folder: &Path) -> Option<PathBuf> {
    // A file that is not executable is accepted. It fails in its trials, where the system says why.
    let path = folder.join(name);
    if name.contains(is_separator) && path.is_file() {
        return Some(path);
    }
    which::which_in(name, std::env::var_os("PATH"), folder).ok()
}

/// The error for a command whose program does not exist, with the likeliest remedy.
fn not_found_message(words: &[String], folder: &Path) -> String {
    let name = &words[0];
    let remedy = if words.len() == 1 && name.contains(' ') {
        "commands are run without a shell, so give the program and each argument as separate strings".to_owned()
    } else if code::is_script(&folder.join(name)) {
        "put its interpreter, such as python3, before it".to_owned()
    } else {
        let folder = folder.display();
        format!("name a program on PATH, or give a path such as \"./name\", relative to {folder}")
    };
    format!("cannot find the program {name:?}; {remedy}")
}

/// Reads a time limit in seconds. Without a node, the limit is `default` seconds.
pub fn seconds(node: Option<&Node>, default: u64) -> Checked<Duration> {
    node.map_or(Ok(Duration::from_secs(default)), |node| {
        node.number(MIN_TIMEOUT_SECONDS..=MAX_TIMEOUT_SECONDS)
            .map(Duration::from_secs_f64)
    })
}
