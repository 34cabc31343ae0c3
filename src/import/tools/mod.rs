//! The exports of benchmarking tools, each turned into a plain table of costs.

mod criterion;
mod export;
mod go;
mod google;
pub(super) mod hyperfine;
mod jmh;
mod names;

use crate::import::table::Section;
use crate::support::error::{Error, Result};
pub use export::Export;

/// Enough of a file to tell whose it is.
const OPENING_LINES: usize = 500;

/// A benchmarking tool.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Tool {
    Hyperfine,
    GoogleBenchmark,
    Jmh,
    Go,
    Criterion,
}

impl Tool {
    /// The tool that wrote `text`, if one did.
    pub fn of(text: &str) -> Option<Tool> {
        let opening: Vec<&str> = text.lines().take(OPENING_LINES).collect();
        let is_json = text.trim_start().starts_with(['{', '[']);
        let has_keys =
            |keys: &[&str]| is_json && keys.iter().all(|key| text.contains(&format!("\"{key}\"")));
        let has_words = |words: &[&str]| {
            opening.iter().any(|line| {
                let in_line = || line.split(|c: char| c.is_whitespace() || ",;\"|".contains(c));
                words
                    .iter()
                    .all(|word| in_line().any(|each| each.eq_ignore_ascii_case(word)))
            })
        };
        Some(match () {
            () if has_keys(&["results", "command"])
                || has_words(&["command", "stddev", "median", "user", "system"])
                || opening
                    .iter()
                    .any(|line| hyperfine::has_second_layout(line)) =>
            {
                Tool::Hyperfine
            }
            () if has_keys(&["benchmarks", "real_time"])
                || has_words(&["name", "real_time", "cpu_time", "iterations"])
                || has_words(&["Benchmark", "Time", "CPU", "Iterations"]) =>
            {
                Tool::GoogleBenchmark
            }
            () if has_keys(&["primaryMetric"])
                || has_words(&["#", "JMH", "version:"])
                || has_words(&["Benchmark", "Mode", "Score", "Unit"])
                || has_words(&["Benchmark", "Mode", "Score", "Units"]) =>
            {
                Tool::Jmh
            }
            () if go::has_results(&opening) => Tool::Go,
            () if has_words(&["sample_measured_value", "iteration_count"])
                || opening.iter().any(|line| line.contains(criterion::TIME)) =>
            {
                Tool::Criterion
            }
            () => return None,
        })
    }

    pub fn read(self, text: &str) -> Result<Export> {
        let (export, forms) = match self {
            Tool::Hyperfine => (
                hyperfine::read(text),
                "hyperfine's --export-csv or --export-json",
            ),
            Tool::GoogleBenchmark => (
                google::read(text),
                "Google Benchmark's JSON, CSV or console output",
            ),
            Tool::Jmh => (jmh::read(text), "JMH's CSV, JSON or text results"),
            Tool::Go => (go::read(text), "the output of go test -bench"),
            Tool::Criterion => (
                criterion::read(text),
                "criterion's raw.csv or its console output",
            ),
        };
        let mut export =
            export.map_err(|error| Error::new(format!("{error} (read as {forms})")))?;
        if export.table.rows().len() == 0 {
            return Err(Error::new(format!("it has no results, read as {forms}")));
        }
        let starts = (1..)
            .zip(text.lines())
            .filter(|&(line, row)| line == 1 || self.divides_runs(row));
        export.table.sections = starts
            .map(|(line, _)| Section {
                line,
                ..Section::default()
            })
            .collect();
        Ok(export)
    }

    /// Whether a line stands between two runs of the tool, in a file that joins their output.
    fn divides_runs(self, row: &str) -> bool {
        let row = row
            .trim_start_matches("[info]")
            .trim_start_matches([' ', '"']);
        let starts: &[&str] = match self {
            Tool::Hyperfine => &["command,", "command;"],
            Tool::GoogleBenchmark => &["Benchmark ", "name,"],
            Tool::Jmh => &["Benchmark ", "Benchmark\"", "Benchmark,"],
            Tool::Go => &["goos:", "ok ", "FAIL\t"],
            Tool::Criterion => &["Running "],
        };
        starts.iter().any(|start| row.starts_with(start))
    }
}
