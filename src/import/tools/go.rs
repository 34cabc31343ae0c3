//! The output of `go test -bench`: a name, a count of iterations, then values with their units.
//!
//! Go prints the name before it runs a benchmark and the rest afterwards, so whatever the benchmark
//! prints comes between the two.

use std::collections::HashSet;

use super::export::{Export, printed, seconds, warn_left_out};
use super::names::Naming;
use crate::support::error::Result;
use crate::support::warnings::warning;

const TIME: &str = "ns/op";
const PREFIX: &str = "Benchmark";

/// Whether these lines have the name of a benchmark and a time.
pub fn has_results(lines: &[&str]) -> bool {
    lines
        .iter()
        .any(|line| line.starts_with(PREFIX) || started_name(line).is_some())
        && lines.iter().any(|line| measurements(line).is_some())
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Benchmark<'a> {
    package: &'a str,
    name: &'a str,
}

struct Run<'a> {
    line: u64,
    benchmark: Benchmark<'a>,
    /// A value, its unit, the next value and so on.
    measurements: Vec<&'a str>,
}

pub fn read(text: &str) -> Result<Export> {
    let (runs, naming) = (successful_runs(text), Naming::of(text));
    // Go adds the number of processors to each name, unless it is 1. So it may be the size that is there.
    let has_size_besides = |(name, _): (&str, &str)| !naming.entry(0, name).parameters.is_empty();
    let has_processors = runs
        .iter()
        .any(|run| split_processors(run.benchmark.name).is_some_and(has_size_besides));
    let mut entries = Vec::new();
    for Run {
        line,
        benchmark: Benchmark { package, name },
        measurements,
    } in runs
    {
        let split = if has_processors {
            split_processors(name)
        } else {
            None
        };
        let (name, processors) = split.unwrap_or((name, "1"));
        let mut entry = naming.entry(line, name);
        entry
            .parameters
            .push(("cpu".to_owned(), processors.to_owned()));
        entry
            .parameters
            .push(("pkg".to_owned(), package.to_owned()));
        for &[value, unit] in measurements.as_chunks().0 {
            let value = if unit == TIME {
                seconds(printed(line, value)?, "ns")?
            } else {
                value.to_owned()
            };
            entry.values.push((unit.to_owned(), value));
        }
        entries.push(entry);
    }
    Export::of(&entries, "name", &[TIME])
}

/// Warns of each benchmark that failed, was skipped or never finished.
fn successful_runs(text: &str) -> Vec<Run<'_>> {
    let (mut runs, mut failed, mut unfinished) = (Vec::new(), Vec::new(), Vec::new());
    let (mut package, mut running) = ("", None);
    for (line, row) in (1..).zip(text.lines()) {
        if let Some(name) = row.strip_prefix("pkg: ") {
            package = name.trim();
            unfinished.extend(running.take());
        } else if let Some(name) = failed_name(row) {
            failed.push(Benchmark { package, name });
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
                .filter(|word| word.starts_with(PREFIX));
            match running.take().or(own_name) {
                Some(name) => runs.push(Run {
                    line,
                    benchmark: Benchmark { package, name },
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
    let failed: HashSet<Benchmark> = failed.into_iter().collect();
    runs.retain(|Run { benchmark, .. }| {
        let name = split_processors(benchmark.name).map_or(benchmark.name, |(name, _)| name);
        !failed.contains(benchmark) && !failed.contains(&Benchmark { name, ..*benchmark })
    });
    runs
}

/// The name that Go prints as it starts a benchmark. Output with no line end may come before it.
fn started_name(row: &str) -> Option<&str> {
    let (before_tab, _) = row.split_once('\t').or_else(|| row.split_once("  "))?;
    let word = before_tab.split_whitespace().next_back()?;
    let name = &word[word.find(PREFIX)?..];
    let is_name = name[PREFIX.len()..].starts_with(|letter: char| !letter.is_lowercase());
    (is_name && !row.trim_start().starts_with("---")).then_some(name)
}

fn failed_name(row: &str) -> Option<&str> {
    let (_, rest) = row
        .split_once("--- FAIL: ")
        .or_else(|| row.split_once("--- SKIP: "))?;
    rest.split_whitespace()
        .next()
        .filter(|name| name.starts_with(PREFIX))
}

/// Go also reports the parent of a benchmark that failed, though its other children are sound.
fn innermost_names<'a>(failed: &[Benchmark<'a>]) -> Vec<&'a str> {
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
        .rposition(|&word| word == TIME)?
        .checked_sub(1)?;
    while first > 2 && is_number(words[first - 2]) && !is_number(words[first - 1]) {
        first -= 2;
    }
    let has_count = first > 0 && words[first - 1].ends_with(|sign: char| sign.is_ascii_digit());
    has_count.then(|| words.split_off(first))
}

fn split_processors(name: &str) -> Option<(&str, &str)> {
    name.rsplit_once('-')
        .filter(|(_, count)| count.parse::<u16>().is_ok())
}
