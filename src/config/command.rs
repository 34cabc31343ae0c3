//! A user's program in a config: its words, its time limit and the files that it depends on.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::node::{Checked, Item, Node, Place};
use crate::child::Command;
use crate::experiment::Files;

const WEEK_SECONDS: f64 = 604_800.0;
/// Interpreters here differ between the machines that share a run, and users do not edit them.
const SYSTEM_FOLDERS: [&str; 2] = ["/usr/bin", "/bin"];

pub struct Program {
    pub command: Command,
    pub place: Place,
    input_hashes: Vec<u128>,
}

impl Program {
    pub fn read(
        words: &Node,
        inputs: Option<&Node>,
        timeout: Duration,
        files: &Files,
    ) -> Checked<Self> {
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
        let hash = |node: &Node| {
            files.hash(Path::new(node.text()?)).map_err(|error| node.place.fault(error))
        };
        let input_hashes =
            inputs.map_or(&[][..], Node::one_or_many).iter().map(hash).collect::<Checked<_>>()?;
        Ok(Self {
            command: Command { words, folder: files.folder.clone(), timeout },
            place,
            input_hashes,
        })
    }

    /// Everything that its results depend on, when it is run as `words`.
    pub fn fingerprint(&self, words: &[String], files: &Files) -> Checked<Vec<String>> {
        let program = find_program(&words[0], &files.folder).ok_or_else(|| {
            let folder = files.folder.display();
            self.place.fault(format!(
                "cannot find the program {:?}; name one on PATH, or a path such as \"./name\" from {folder}",
                words[0]
            ))
        })?;
        let is_system = SYSTEM_FOLDERS.iter().any(|folder| program.starts_with(folder));
        // An argument may be a file, or end in one, as `--model=best.pt` does.
        let named = words[1..]
            .iter()
            .flat_map(|word| [Some(word.as_str()), word.split_once('=').map(|flag| flag.1)]);
        let named =
            named.flatten().map(|name| files.folder.join(name)).filter(|path| path.is_file());
        let mut hashes = self.input_hashes.clone();
        for path in (!is_system).then_some(program).into_iter().chain(named) {
            hashes.push(files.hash(&path).map_err(|error| self.place.fault(error))?);
        }
        Ok(self
            .command
            .words
            .iter()
            .cloned()
            .chain(hashes.iter().map(|hash| format!("{hash:032x}")))
            .collect())
    }
}

fn find_program(name: &str, folder: &Path) -> Option<PathBuf> {
    if name.contains('/') {
        return Some(folder.join(name)).filter(|path| path.is_file());
    }
    let path = std::env::var_os("PATH").unwrap_or_default();
    std::env::split_paths(&path)
        .map(|each| folder.join(each).join(name))
        .find(|path| path.is_file())
}

pub fn seconds(node: Option<&Node>, default: u64) -> Checked<Duration> {
    node.map_or(Ok(Duration::from_secs(default)), |node| {
        node.number(0.001..=WEEK_SECONDS).map(Duration::from_secs_f64)
    })
}
