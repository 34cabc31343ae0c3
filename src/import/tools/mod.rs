//! Detects which benchmarking tool wrote a file, and converts its export into a plain table.

mod criterion;
mod export;
mod go;
mod google;
pub(super) mod hyperfine;
mod jmh;
mod names;
mod pytest;

use crate::import::table::Section;
use crate::support::error::{Error, Result};
pub use export::Export;

/// The number of lines that are searched for a tool's header. A log may have other output first.
const MAX_DETECTION_LINES: usize = 500;

/// A benchmarking tool.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum BenchmarkTool {
    Hyperfine,
    GoogleBenchmark,
    Jmh,
    Go,
    Criterion,
    PytestBenchmark,
}

impl BenchmarkTool {
    /// The tool that wrote `text`, or `None` if the format is not recognised.
    pub fn detect(text: &str) -> Option<BenchmarkTool> {
        let first_lines: Vec<&str> = text.lines().take(MAX_DETECTION_LINES).collect();
        let is_json = text.trim_start().starts_with(['{', '[']);
        let has_keys =
            |keys: &[&str]| is_json && keys.iter().all(|key| text.contains(&format!("\"{key}\"")));
        let has_words = |words: &[&str]| first_lines.iter().any(|line| has_all_words(line, words));
        if has_keys(&["benchmarks", "stats", "rounds"]) {
            Some(BenchmarkTool::PytestBenchmark)
        } else if has_keys(&["results", "command"])
            || has_words(&["command", "stddev", "median", "user", "system"])
            || first_lines
                .iter()
                .any(|line| hyperfine::is_version_2_header(line))
        {
            Some(BenchmarkTool::Hyperfine)
        } else if has_keys(&["benchmarks", "real_time"])
            || has_words(&["name", "real_time", "cpu_time", "iterations"])
            || has_words(&["Benchmark", "Time", "CPU", "Iterations"])
        {
            Some(BenchmarkTool::GoogleBenchmark)
        } else if has_keys(&["primaryMetric"])
            || has_words(&["#", "JMH", "version:"])
            || has_words(&["Benchmark", "Mode", "Score", "Unit"])
            || has_words(&["Benchmark", "Mode", "Score", "Units"])
        {
            Some(BenchmarkTool::Jmh)
        } else if go::has_results(&first_lines) {
            Some(BenchmarkTool::Go)
        } else if has_words(&["sample_measured_value", "iteration_count"])
            || first_lines
                .iter()
                .any(|line| line.contains(criterion::TIME_MARKER))
        {
            Some(BenchmarkTool::Criterion)
        } else {
            None
        }
    }

    /// Parses `text` as this tool's export, with a section for each run of the tool.
    pub fn read(self, text: &str) -> Result<Export> {
        let (export, formats) = match self {
            BenchmarkTool::Hyperfine => (
                hyperfine::read(text),
                "hyperfine's --export-csv or --export-json",
            ),
            BenchmarkTool::GoogleBenchmark => (
                google::read(text),
                "Google Benchmark's JSON, CSV or console output",
            ),
            BenchmarkTool::Jmh => (jmh::read(text), "JMH's CSV, JSON or text results"),
            BenchmarkTool::Go => (go::read(text), "the output of go test -bench"),
            BenchmarkTool::Criterion => (
                criterion::read(text),
                "criterion's raw.csv or its console output",
            ),
            BenchmarkTool::PytestBenchmark => {
                (pytest::read(text), "pytest-benchmark's --benchmark-json")
            }
        };
        let mut export =
            export.map_err(|error| Error::new(format!("{error} (read as {formats})")))?;
        if export.table.rows().len() == 0 {
            return Err(Error::new(format!("it has no results, read as {formats}")));
        }
        let starts = (1..)
            .zip(text.lines())
            .filter(|&(line, row)| line == 1 || self.separates_runs(row));
        export.table.sections = starts
            .map(|(line, _)| Section {
                line,
                ..Section::default()
            })
            .collect();
        Ok(export)
    }

    /// Whether the tool sums up its own repeats, in columns called `mean`, `median`, `min` and `max`.
    pub fn has_a_column_for_each_stat(self) -> bool {
        matches!(
            self,
            BenchmarkTool::Hyperfine | BenchmarkTool::PytestBenchmark
        )
    }

    /// Whether a line stands between two runs of the tool, in a file that joins their output.
    fn separates_runs(self, row: &str) -> bool {
        let row = row
            .trim_start_matches("[info]")
            .trim_start_matches([' ', '"']);
        let starts: &[&str] = match self {
            BenchmarkTool::Hyperfine => &["command,", "command;"],
            BenchmarkTool::GoogleBenchmark => &["Benchmark ", "name,"],
            BenchmarkTool::Jmh => &["Benchmark ", "Benchmark\"", "Benchmark,"],
            BenchmarkTool::Go => &["goos:", "ok ", "FAIL\t"],
            BenchmarkTool::Criterion => &["Running "],
            BenchmarkTool::PytestBenchmark => &[],
        };
        starts.iter().any(|start| row.starts_with(start))
    }
}

/// Whether each of `words` is a word or a field of `line`, in any letter case.
fn has_all_words(line: &str, words: &[&str]) -> bool {
    let is_separator = |c: char| c.is_whitespace() || ",;\"|".contains(c);
    words.iter().all(|word| {
        line.split(is_separator)
            .any(|found| found.eq_ignore_ascii_case(word))
    })
}
