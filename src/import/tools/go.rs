//! Reads the output of `go test -bench`: a name, a count of iterations, then values with their
//! units.
//!
//! Go prints the name before it runs a benchmark and the rest afterwards, so whatever the benchmark
//! prints comes between the two.

use std::collections::HashSet;

use super::export::{Export, parse_printed_number, seconds_field, warn_left_out};
use super::names::NameParser;
use crate::support::error::Result;
use crate::support::warnings::warning;

const TIME_UNIT: &str = "ns/op";
const NAME_PREFIX: &str = "Benchmark";

/// Whether these lines have the name of a benchmark and a time.
pub fn has_results(lines: &[&str]) -> bool {
    lines
        .iter()
        .any(|line| line.starts_with(NAME_PREFIX) || started_name(line).is_some())
        && lines.iter().any(|line| measurements(line).is_some())
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct BenchmarkId<'a> {
    package: &'a str,
    name: &'a str,
}

struct GoRun<'a> {
    line: u64,
    benchmark: BenchmarkId<'a>,
    /// Values alternating with their units.
    measurements: Vec<&'a str>,
}

pub fn read(text: &str) -> Result<Export> {
    let runs = successful_runs(text);
    let name_parser = NameParser::for_file(text);
    // Go appends `-N` to each name for N processors, unless N is 1. A final number could therefore
    // be a size. It is taken for the processor count only if some name has another number too.
    let has_size_besides =
        |(name, _): (&str, &str)| !name_parser.parse(0, name).parameters.is_empty();
    let has_processors = runs
        .iter()
        .any(|run| split_processors(run.benchmark.name).is_some_and(has_size_besides));
    let mut entries = Vec::new();
    for GoRun {
        line,
        benchmark: BenchmarkId { package, name },
        measurements,
    } in runs
    {
        let split = if has_processors {
            split_processors(name)
        } else {
            None
        };
        let (name, processors) = split.unwrap_or((name, "1"));
        let mut entry = name_parser.parse(line, name);
        entry.add_parameter("cpu", processors);
        entry.add_parameter("pkg", package);
        for &[value, unit] in measurements.as_chunks().0 {
            let value = if unit == TIME_UNIT {
                seconds_field(parse_printed_number(line, value)?, "ns")?
            } else {
                value.to_owned()
            };
            entry.add_value(unit, value);
        }
        entries.push(entry);
    }
    Export::from_entries(&entries, "name", &[TIME_UNIT])
}

/// The results in `text`. Warns about each benchmark that failed, was skipped or never finished.
fn successful_runs(text: &str) -> Vec<GoRun<'_>> {
    let mut runs = Vec::new();
    let mut failed = Vec::new();
    let mut unfinished = Vec::new();
    let mut package = "";
    let mut running = None;
    for (line, row) in (1..).zip(text.lines()) {
        if let Some(name) = row.strip_prefix("pkg: ") {
            package = name.trim();
            unfinished.extend(running.take());
        } else if let Some(name) = failed_name(row) {
            failed.push(BenchmarkId { package, name });
            running = None;
        } else {
            if let Some(name) = started_name(row) {
                unfinished.extend(running.replace(name));
            }
            let Some(measurements) = measurements(row) else {
                continue;
            };
            let own_name = row
                .split_whitespace()
                .next()
                .filter(|word| word.starts_with(NAME_PREFIX));
            match running.take().or(own_name) {
                Some(name) => runs.push(GoRun {
                    line,
                    benchmark: BenchmarkId { package, name },
                    measurements,
                }),
                None => warning!(
                    "left out the result on line {line}, which follows no benchmark's name"
                ),
            }
        }
    }
    unfinished.extend(running);
    warn_left_out(&unfinished, "never finished");
    warn_left_out(&innermost_names(&failed), "failed or skipped");
    let failed: HashSet<BenchmarkId> = failed.into_iter().collect();
    runs.retain(|GoRun { benchmark, .. }| {
        let name = split_processors(benchmark.name).map_or(benchmark.name, |(name, _)| name);
        !failed.contains(benchmark) && !failed.contains(&BenchmarkId { name, ..*benchmark })
    });
    runs
}

/// The name that Go prints as it starts a benchmark. Output with no line end may come before it.
fn started_name(row: &str) -> Option<&str> {
    let (before_tab, _) = row.split_once('\t').or_else(|| row.split_once("  "))?;
    let word = before_tab.split_whitespace().next_back()?;
    let name = &word[word.find(NAME_PREFIX)?..];
    let is_name = name[NAME_PREFIX.len()..].starts_with(|letter: char| !letter.is_lowercase());
    (is_name && !row.trim_start().starts_with("---")).then_some(name)
}

/// The name of the benchmark, if `row` reports that one failed or was skipped.
fn failed_name(row: &str) -> Option<&str> {
    let (_, rest) = row
        .split_once("--- FAIL: ")
        .or_else(|| row.split_once("--- SKIP: "))?;
    rest.split_whitespace()
        .next()
        .filter(|name| name.starts_with(NAME_PREFIX))
}

/// The names of failed benchmarks without their parents. Go also reports the parent as failed,
/// although its other children are valid.
fn innermost_names<'a>(failed: &[BenchmarkId<'a>]) -> Vec<&'a str> {
    let parents: HashSet<&str> = failed
        .iter()
        .filter_map(|benchmark| Some(benchmark.name.rsplit_once('/')?.0))
        .collect();
    failed
        .iter()
        .map(|benchmark| benchmark.name)
        .filter(|name| !parents.contains(name))
        .collect()
}

/// The values and units that follow the count of iterations, if the row has a time among them.
fn measurements(row: &str) -> Option<Vec<&str>> {
    let mut words: Vec<&str> = row.split_whitespace().collect();
    let is_number = |word: &str| word.parse::<f64>().is_ok();
    let mut first = words
        .iter()
        .rposition(|&word| word == TIME_UNIT)?
        .checked_sub(1)?;
    while first > 2 && is_number(words[first - 2]) && !is_number(words[first - 1]) {
        first -= 2;
    }
    let has_count = first > 0 && words[first - 1].ends_with(|c: char| c.is_ascii_digit());
    if has_count {
        Some(words.split_off(first))
    } else {
        None
    }
}

/// Splits a name such as `BenchmarkSort-8` into the rest and the processor count.
fn split_processors(name: &str) -> Option<(&str, &str)> {
    name.rsplit_once('-')
        .filter(|(_, count)| count.parse::<u16>().is_ok())
}
