//! Running the real binary in a scratch folder, and reading what it wrote.
// Each test file uses its own part of this module.
#![allow(dead_code, unused_imports, unused_macros)]

mod html;
mod journal;
mod keywords;
mod output;
mod tools;

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

pub use html::{element_text, html_text};
pub use keywords::{assert_line_with, assert_mentions, has_line_with, mentions};
pub use output::{PlannedTrials, Ran, TrialCounts, without_elapsed_time};
pub use tools::has_tools;
pub(crate) use tools::require_tools;

/// The files that depend on nothing but the config and the seed.
pub const REPRODUCIBLE: [&str; 7] = [
    "summary.csv",
    "trials.csv",
    "histogram.csv",
    "facts.csv",
    "comparisons.csv",
    "stops.csv",
    "ratings.csv",
];

/// A scratch folder, deleted when dropped. Commands start in it.
pub struct Lab(tempfile::TempDir);

/// One row of a CSV, by column.
#[derive(Debug, PartialEq)]
pub struct Row(pub BTreeMap<String, String>);

/// A path from the root of the repository.
pub fn in_repo(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The binary of one of the crate's examples, which `cargo test` builds beside the tests.
pub fn example_path(name: &str) -> PathBuf {
    // Tests are in `target/PROFILE/deps`, and examples in `target/PROFILE/examples`.
    let test = std::env::current_exe().unwrap();
    let examples = test.parent().unwrap().with_file_name("examples");
    let example = examples.join(format!("{name}{}", std::env::consts::EXE_SUFFIX));
    assert!(
        example.is_file(),
        "{} has not been built. `cargo test` builds the examples unless it is given a target \
         such as --test; in that case, run `cargo build --examples` first.",
        example.display()
    );
    example
}

impl Lab {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
        self
    }

    /// Copies a folder of the repository.
    pub fn copy_in(&self, folder: &str, name: &str) -> &Self {
        for entry in fs::read_dir(in_repo(folder)).unwrap().flatten() {
            let file = entry.file_name().into_string().unwrap();
            let from = format!("{folder}/{file}");
            let to = format!("{name}/{file}");
            if entry.path().is_dir() {
                self.copy_in(&from, &to)
            } else {
                self.write(&to, fs::read(entry.path()).unwrap())
            };
        }
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_ludometer"));
        command
            .args(args)
            .current_dir(self.0.path())
            .stdin(Stdio::null());
        command
    }

    pub fn ludometer(&self, args: &[&str]) -> Ran {
        Ran::of(&mut self.command(args))
    }

    /// Runs one of the crate's examples.
    pub fn example(&self, name: &str, args: &[&str]) -> Ran {
        Ran::of(
            Command::new(example_path(name))
                .args(args)
                .current_dir(self.0.path())
                .stdin(Stdio::null()),
        )
    }

    /// Runs ludometer with `input` on standard input.
    pub fn piped(&self, args: &[&str], input: &str) -> Ran {
        let mut command = self.command(args);
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        // The game may end before it has read everything.
        let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
        child.wait_with_output().unwrap().into()
    }

    /// Saves `config` as `x.toml` and runs it, into `results/x`.
    pub fn run(&self, config: &str, flags: &[&str]) -> Ran {
        self.write("x.toml", config)
            .ludometer(&[&["run", "x.toml"], flags].concat())
    }

    /// The manifest of `results/x`.
    pub fn manifest(&self) -> serde_json::Value {
        serde_json::from_str(&self.read("results/x/manifest.json")).unwrap()
    }

    /// A table of `results/x`.
    pub fn table(&self, name: &str) -> Vec<Row> {
        self.csv(&format!("results/x/{name}"))
    }

    pub fn csv(&self, name: &str) -> Vec<Row> {
        let text = self.read(name);
        csv::Reader::from_reader(text.as_bytes())
            .deserialize()
            .map(|row| Row(row.unwrap()))
            .collect()
    }

    /// The one row of a table of `results/x` that has these fields.
    pub fn row(&self, table: &str, fields: &[(&str, &str)]) -> Row {
        let mut rows = self.table(table);
        rows.retain(|row| {
            fields
                .iter()
                .all(|&(column, value)| row.text(column) == value)
        });
        assert_eq!(rows.len(), 1, "rows of {table} with {fields:?}");
        rows.remove(0)
    }

    /// The number of games in a PDN file. Asserts that `checkers check` finds them all legal.
    #[track_caller]
    pub fn count_legal_games(&self, file: &str) -> u64 {
        let found = self
            .ludometer(&["checkers", "check", file, "--json"])
            .exits(0)
            .json();
        assert_eq!(found["problems"], serde_json::json!([]));
        found["games"].as_u64().unwrap()
    }

    /// The text of a run folder's reproducible files.
    pub fn reproducible(&self, folder: &str) -> Vec<Option<String>> {
        assert!(
            self.path(folder).join("summary.csv").exists(),
            "{folder} has no summary"
        );
        REPRODUCIBLE
            .iter()
            .map(|name| fs::read_to_string(self.path(folder).join(name)).ok())
            .collect()
    }
}

impl Row {
    #[track_caller]
    pub fn text(&self, column: &str) -> &str {
        self.0
            .get(column)
            .unwrap_or_else(|| panic!("no column {column} in {self:?}"))
    }

    #[track_caller]
    pub fn number(&self, column: &str) -> f64 {
        self.text(column)
            .parse()
            .unwrap_or_else(|_| panic!("{column} is no number in {self:?}"))
    }
}
