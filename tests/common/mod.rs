//! Running the real binary in a scratch folder, and reading what it wrote.
// Each test file uses its own part of this.
#![allow(dead_code)]

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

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

#[derive(Debug)]
pub struct Ran {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

/// One row of a CSV, by column.
#[derive(Debug, PartialEq)]
pub struct Row(pub BTreeMap<String, String>);

/// A path from the root of the repository.
pub fn in_repo(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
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
            let (from, to) = (format!("{folder}/{file}"), format!("{name}/{file}"));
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

    /// Runs one of the crate's examples, building it if need be.
    pub fn example(&self, name: &str, args: &[&str]) -> Ran {
        let mut cargo = Command::new(env!("CARGO"));
        cargo
            .args([
                "run",
                "--locked",
                "--quiet",
                "--example",
                name,
                "--manifest-path",
            ])
            .arg(in_repo("Cargo.toml"));
        Ran::of(cargo.arg("--").args(args).current_dir(self.0.path()))
    }

    /// Runs with `input` on standard input.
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

impl Ran {
    pub fn of(command: &mut Command) -> Self {
        command.output().unwrap().into()
    }

    #[track_caller]
    pub fn exits(&self, status: i32) -> &Self {
        assert_eq!(
            self.status,
            Some(status),
            "\n{}\n{}",
            self.stdout,
            self.stderr
        );
        self
    }

    #[track_caller]
    pub fn prints(&self, text: &str) -> &Self {
        assert!(
            self.stdout.contains(text),
            "no {text:?} in:\n{}",
            self.stdout
        );
        self
    }

    /// On standard error.
    #[track_caller]
    pub fn warns(&self, text: &str) -> &Self {
        assert!(
            self.stderr.contains(text),
            "no {text:?} in:\n{}",
            self.stderr
        );
        self
    }
}

impl From<std::process::Output> for Ran {
    fn from(output: std::process::Output) -> Self {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self {
            status: output.status.code(),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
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
