//! Searching a plan's outside code for the names of files and environment variables.
//!
//! Logs, exported tables and a terminal's variables change all the time. A program that reads one
//! nearly always spells out its name, so that tells a possible input from a bystander.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use super::nearby_files::{Relation, is_code, is_compiled};
use crate::pipeline::plan::Plan;

/// The largest watched program that is searched. It allows for a binary with debug information.
const MAX_PROGRAM_BYTES: u64 = 256 << 20;
/// The largest of the other files that is searched. Larger ones are bulk data or system libraries.
const MAX_OTHER_FILE_BYTES: u64 = 1 << 20;
/// A name this long counts even as the end of a longer word, since some compilers join their
/// strings with no separator. A shorter name would match by chance, as `t.csv` does `input.csv`.
const MIN_DISTINCTIVE_LENGTH: usize = 8;
/// What comes before the extension in a file name that is put together at run time, as in
/// `*.csv`, `{n}.csv`, `name + ".csv"`, `%d.csv` and `$1.csv`.
const PATTERN_STEMS: [&str; 10] = ["*", "}", "\"", "'", "%d", "%s", "%ld", "$1", "$2", "$n"];

/// The text of a plan's commands, and of the code and small inputs that they lead to.
pub struct CodeText(String);

impl CodeText {
    pub fn read(plan: &Plan, nearby: &BTreeMap<PathBuf, Relation>) -> Self {
        let mut size_limits = BTreeMap::new();
        for (path, &relation) in nearby {
            // A script that only lies nearby may be the one that runs ludometer and redirects it.
            if is_compiled(path) || (relation == Relation::Reached && is_code(path)) {
                size_limits.insert(path.clone(), MAX_OTHER_FILE_BYTES);
            }
        }
        for (path, file) in plan.files().watched() {
            let limit = if file.is_code {
                MAX_PROGRAM_BYTES
            } else {
                MAX_OTHER_FILE_BYTES
            };
            size_limits.insert(path, limit);
        }
        let mut texts: Vec<String> = plan.command_words().into_iter().collect();
        for (path, limit) in size_limits {
            if fs::metadata(&path).is_ok_and(|metadata| metadata.len() <= limit) {
                let bytes = fs::read(path).unwrap_or_default();
                texts.push(String::from_utf8_lossy(&bytes).into_owned());
            }
        }
        Self(texts.join("\n"))
    }

    /// Whether the code has the name of the file at `relative_path`, or of the folder that it is in.
    pub fn names_file(&self, relative_path: &Path) -> bool {
        let name_of = |path: &Path| Some(path.file_name()?.to_string_lossy().into_owned());
        let folder = relative_path.parent().and_then(name_of);
        name_of(relative_path).is_some_and(|name| self.has_name(&name))
            || folder.is_some_and(|folder| {
                self.has_name(&format!("{folder}/"))
                    || self.0.contains(&format!("\"{folder}\""))
                    || self.0.contains(&format!("'{folder}'"))
            })
    }

    /// Whether the code builds file names that have the same extension as `path`.
    pub fn has_pattern_for(&self, path: &Path) -> bool {
        let Some(extension) = path.extension() else {
            return false;
        };
        self.0
            .match_indices(&format!(".{}", extension.display()))
            .any(|(start, _)| {
                PATTERN_STEMS
                    .iter()
                    .any(|stem| self.0[..start].ends_with(stem))
            })
    }

    fn has_name(&self, name: &str) -> bool {
        self.0.match_indices(name).any(|(start, _)| {
            name.len() >= MIN_DISTINCTIVE_LENGTH || !self.0[..start].ends_with(is_name_character)
        })
    }

    pub fn contains(&self, text: &str) -> bool {
        self.0.contains(text)
    }

    /// The pieces of the code, `length` bytes long, that could be the name of an environment
    /// variable: whole words, and any part of a run of capitals.
    pub fn variable_names(&self, length: usize) -> BTreeSet<&str> {
        let words = self.0.split(|letter| !is_name_character(letter));
        let mut names: BTreeSet<&str> = words.filter(|word| word.len() == length).collect();
        let is_delimiter = |letter: char| !is_name_character(letter) || letter.is_ascii_lowercase();
        for capitals in self.0.split(is_delimiter) {
            for end in length..=capitals.len() {
                names.insert(&capitals[end - length..end]);
            }
        }
        names
    }
}

fn is_name_character(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}
