//! JMH's CSV, JSON and text results. A score may be a rate, and all become seconds an operation.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::export::{Entry, Export, json, other_fields, printed, seconds, warn_left_out};
use super::names::Naming;
use crate::import::table::{Row, Table};
use crate::support::error::{Error, Result};

const SCORE: &str = "Score";
const MODES: [&str; 4] = ["thrpt", "avgt", "sample", "ss"];

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Run {
    #[serde(skip)]
    line: u64,
    benchmark: String,
    mode: String,
    threads: Option<u64>,
    #[serde(default)]
    params: BTreeMap<String, String>,
    primary_metric: Score,
    #[serde(skip)]
    other_fields: Vec<(String, String)>,
}

#[derive(Deserialize)]
struct Score {
    score: f64,
    #[serde(rename = "scoreUnit")]
    unit: String,
}

pub fn read(text: &str) -> Result<Export> {
    let runs: Vec<Run> = match () {
        () if text
            .trim_start()
            .strip_prefix('[')
            .is_some_and(|rest| rest.trim_start().starts_with('{')) =>
        {
            json(text)?
        }
        () if text.lines().any(is_text_header) => printed_tables(text)?,
        () => csv(text)?,
    };
    warn_left_out(&failures(text), "failed");
    let naming = Naming::of(text);
    let entry = |run: Run| {
        let Score { score, unit } = run.primary_metric;
        let time = match (unit.strip_prefix("ops/"), unit.strip_suffix("/op")) {
            (Some(unit), _) if score > 0.0 => seconds(1.0 / score, unit)?,
            (_, Some(unit)) => seconds(score, unit)?,
            _ => {
                return Err(Error::new(format!(
                    "{} has a score of {score} {unit}, which gives no time",
                    run.benchmark
                )));
            }
        };
        let mut entry = if run.params.is_empty() {
            naming.entry(run.line, &run.benchmark)
        } else {
            Entry {
                line: run.line,
                name: run.benchmark,
                ..Entry::default()
            }
        };
        entry.parameters.extend(
            run.params
                .into_iter()
                .map(|(key, value)| (format!("Param: {key}"), value)),
        );
        entry.parameters.push(("Mode".to_owned(), run.mode));
        entry.parameters.extend(
            run.threads
                .map(|threads| ("Threads".to_owned(), threads.to_string())),
        );
        entry.values = [vec![(SCORE.to_owned(), time)], run.other_fields].concat();
        Ok(entry)
    };
    let entries: Vec<Entry> = runs.into_iter().map(entry).collect::<Result<_>>()?;
    let mut export = Export::of(&entries, "Benchmark", &[SCORE])?;
    for (name, _) in &mut export.parameters {
        *name = name.trim_start_matches("Param: ").to_owned();
    }
    Ok(export)
}

/// Percentiles and a profiler's counters have rows of their own, with a colon in the name.
fn is_primary(benchmark: &str) -> bool {
    !benchmark.contains(':')
}

fn csv(text: &str) -> Result<Vec<Run>> {
    let table = Table::parse(text, &["Benchmark", "Mode", SCORE, "Unit"])?;
    let [benchmark, mode, score, unit] = table.named(["Benchmark", "Mode", SCORE, "Unit"])?;
    let threads = table.column("Threads").ok();
    let run = |row: Row| {
        let parameter = |column| {
            let name = table.name(column);
            let (_, key) = name
                .split_once(':')
                .filter(|(word, _)| word.eq_ignore_ascii_case("Param"))?;
            Some((key.trim().to_owned(), row.text(column).to_owned()))
        };
        Ok(Run {
            line: row.line(),
            benchmark: row.text(benchmark).to_owned(),
            mode: row.text(mode).to_owned(),
            threads: threads.and_then(|column| row.text(column).parse().ok()),
            params: table.columns().filter_map(parameter).collect(),
            primary_metric: Score {
                score: row.number(score)?,
                unit: row.text(unit).to_owned(),
            },
            other_fields: other_fields(&table, row, |column| {
                [benchmark, mode, score].contains(&column)
                    || table.name(column) == "Threads"
                    || parameter(column).is_some()
            }),
        })
    };
    table
        .rows()
        .filter(|row| is_primary(row.text(benchmark)))
        .map(run)
        .collect()
}

/// A line of a log without the prefix that sbt puts on it.
fn unprefixed(row: &str) -> &str {
    row.strip_prefix("[info]").unwrap_or(row).trim()
}

fn is_text_header(row: &str) -> bool {
    unprefixed(row).starts_with("Benchmark ") && row.trim_end().ends_with(" Units")
}

/// The benchmarks that a log shows to have failed, each with its parameters.
fn failures(text: &str) -> Vec<String> {
    let (mut running, mut failed) = (String::new(), Vec::new());
    for row in text.lines().map(unprefixed) {
        if let Some(name) = row.strip_prefix("# Benchmark: ") {
            running = name.to_owned();
        } else if let Some(parameters) = row.strip_prefix("# Parameters:") {
            running += parameters;
        } else if row.contains("<failure") || row.contains("<forked VM failed") {
            failed.push(running.clone());
        }
    }
    failed
}

/// The rows of every table in a log. A table ends at the first line that has no mode in it.
fn printed_tables(text: &str) -> Result<Vec<Run>> {
    let (mut runs, mut keys) = (Vec::new(), None);
    for (line, row) in (1..).zip(text.lines()) {
        let words: Vec<&str> = unprefixed(row).split_whitespace().collect();
        if is_text_header(row) {
            let in_brackets = words
                .iter()
                .filter_map(|it| it.strip_prefix('(')?.strip_suffix(')'));
            keys = Some(Vec::from_iter(in_brackets));
        } else if !words.iter().any(|word| MODES.contains(word)) {
            keys = None;
        } else if let Some(keys) = &keys
            && is_primary(words[0])
        {
            runs.push(printed_row(line, &words, keys)?);
        }
    }
    Ok(runs)
}

/// `keys` name the parameters. The count and the error may be blank, so the score is found from the
/// end of the row.
fn printed_row(line: u64, words: &[&str], keys: &[&str]) -> Result<Run> {
    let unclear = || {
        Error::new(format!(
            "line {line}: the row has no clear score; run JMH with -rf csv"
        ))
    };
    let Some(&[mode, ref numbers @ .., unit]) = words.get(1 + keys.len()..) else {
        return Err(unclear());
    };
    let score = match *numbers {
        [score] | [_, score] | [_, score, _, _]
            if MODES.contains(&mode) && !numbers.contains(&"≈") =>
        {
            score
        }
        _ => return Err(unclear()),
    };
    let given = keys
        .iter()
        .zip(&words[1..])
        .filter(|(_, value)| **value != "N/A");
    Ok(Run {
        line,
        benchmark: words[0].to_owned(),
        mode: mode.to_owned(),
        threads: None,
        params: given
            .map(|(key, value)| (key.to_string(), value.to_string()))
            .collect(),
        primary_metric: Score {
            score: printed(line, score)?,
            unit: unit.to_owned(),
        },
        other_fields: Vec::new(),
    })
}
