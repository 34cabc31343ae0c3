//! Reads JMH's CSV, JSON and text results. Scores, including rates, become seconds per operation.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::export::{
    Export, ExportEntry, other_fields, parse_json, parse_printed_number, seconds_field,
    warn_left_out,
};
use super::names::NameParser;
use crate::import::table::InputTable;
use crate::support::error::{Error, Result};

const SCORE: &str = "Score";
const MODES: [&str; 4] = ["thrpt", "avgt", "sample", "ss"];

/// One result, from any of the three formats.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct JmhRun {
    #[serde(skip)]
    line: u64,
    benchmark: String,
    mode: String,
    threads: Option<u64>,
    #[serde(default)]
    params: BTreeMap<String, String>,
    primary_metric: JmhScore,
    #[serde(skip)]
    other_fields: Vec<(String, String)>,
}

#[derive(Deserialize)]
struct JmhScore {
    score: f64,
    #[serde(rename = "scoreUnit")]
    unit: String,
}

pub fn read(text: &str) -> Result<Export> {
    let after_bracket = text.trim_start().strip_prefix('[');
    let is_json = after_bracket.is_some_and(|rest| rest.trim_start().starts_with('{'));
    let runs: Vec<JmhRun> = if is_json {
        parse_json(text)?
    } else if text.lines().any(is_text_header) {
        read_text_tables(text)?
    } else {
        read_csv(text)?
    };
    warn_left_out(&failures(text), "failed");
    let name_parser = NameParser::for_file(text);
    let entries: Vec<ExportEntry> = runs
        .into_iter()
        .map(|run| to_entry(run, &name_parser))
        .collect::<Result<_>>()?;
    let mut export = Export::from_entries(&entries, "Benchmark", &[SCORE])?;
    for parameter in &mut export.parameters {
        parameter.name = parameter.name.trim_start_matches("Param: ").to_owned();
    }
    Ok(export)
}

fn to_entry(run: JmhRun, name_parser: &NameParser) -> Result<ExportEntry> {
    let JmhScore { score, unit } = run.primary_metric;
    let time = match (unit.strip_prefix("ops/"), unit.strip_suffix("/op")) {
        (Some(unit), _) if score > 0.0 => seconds_field(1.0 / score, unit)?,
        (_, Some(unit)) => seconds_field(score, unit)?,
        _ => {
            return Err(Error::new(format!(
                "{} has a score of {score} {unit}, which gives no time",
                run.benchmark
            )));
        }
    };
    let mut entry = if run.params.is_empty() {
        name_parser.parse(run.line, &run.benchmark)
    } else {
        ExportEntry {
            line: run.line,
            name: run.benchmark,
            ..ExportEntry::default()
        }
    };
    for (key, value) in run.params {
        entry.add_parameter(format!("Param: {key}"), value);
    }
    entry.add_parameter("Mode", run.mode);
    if let Some(threads) = run.threads {
        entry.add_parameter("Threads", threads.to_string());
    }
    entry.add_value(SCORE, time);
    entry.values.extend(run.other_fields);
    Ok(entry)
}

/// Whether a row holds a benchmark's main score. Rows for percentiles and for a profiler's counters
/// have a colon in the name.
fn is_primary(benchmark: &str) -> bool {
    !benchmark.contains(':')
}

fn read_csv(text: &str) -> Result<Vec<JmhRun>> {
    let table = InputTable::parse(text, &["Benchmark", "Mode", SCORE, "Unit"])?;
    let [benchmark, mode, score, unit] = table.named(["Benchmark", "Mode", SCORE, "Unit"])?;
    let threads = table.column("Threads").ok();
    let mut runs = Vec::new();
    for row in table.rows().filter(|row| is_primary(row.text(benchmark))) {
        let mut params = BTreeMap::new();
        for column in table.columns() {
            if let Some(name) = parameter_name(&table.name(column)) {
                params.insert(name.to_owned(), row.text(column).to_owned());
            }
        }
        let is_used = |column| {
            let heading = table.name(column);
            [benchmark, mode, score].contains(&column)
                || heading == "Threads"
                || parameter_name(&heading).is_some()
        };
        runs.push(JmhRun {
            line: row.line(),
            benchmark: row.text(benchmark).to_owned(),
            mode: row.text(mode).to_owned(),
            threads: threads.and_then(|column| row.text(column).parse().ok()),
            params,
            primary_metric: JmhScore {
                score: row.number(score)?,
                unit: row.text(unit).to_owned(),
            },
            other_fields: other_fields(&table, row, is_used),
        });
    }
    Ok(runs)
}

/// The parameter's name in a CSV heading such as `Param: size`.
fn parameter_name(heading: &str) -> Option<&str> {
    let (word, name) = heading.split_once(':')?;
    word.eq_ignore_ascii_case("Param").then_some(name.trim())
}

/// A line of a log without the prefix that sbt puts on it.
fn strip_log_prefix(row: &str) -> &str {
    row.strip_prefix("[info]").unwrap_or(row).trim()
}

fn is_text_header(row: &str) -> bool {
    let mut words = strip_log_prefix(row).split_whitespace();
    words.next() == Some("Benchmark") && words.next_back() == Some("Units")
}

/// The benchmarks that a log shows to have failed, each with its parameters.
fn failures(text: &str) -> Vec<String> {
    let mut running = String::new();
    let mut failed = Vec::new();
    for row in text.lines().map(strip_log_prefix) {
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
fn read_text_tables(text: &str) -> Result<Vec<JmhRun>> {
    let mut runs = Vec::new();
    let mut keys = None;
    for (line, row) in (1..).zip(text.lines()) {
        let words: Vec<&str> = strip_log_prefix(row).split_whitespace().collect();
        if is_text_header(row) {
            let in_brackets = words
                .iter()
                .filter_map(|word| word.strip_prefix('(')?.strip_suffix(')'));
            keys = Some(in_brackets.collect::<Vec<_>>());
        } else if !words.iter().any(|word| MODES.contains(word)) {
            keys = None;
        } else if let Some(keys) = &keys
            && is_primary(words[0])
        {
            runs.push(read_text_row(line, &words, keys)?);
        }
    }
    Ok(runs)
}

/// Parses one row of a text table, whose parameters are named by `keys`. The count and the error
/// may be blank, so the position of the score depends on how many numbers the row has.
fn read_text_row(line: u64, words: &[&str], keys: &[&str]) -> Result<JmhRun> {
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
    Ok(JmhRun {
        line,
        benchmark: words[0].to_owned(),
        mode: mode.to_owned(),
        threads: None,
        params: given
            .map(|(key, value)| (key.to_string(), value.to_string()))
            .collect(),
        primary_metric: JmhScore {
            score: parse_printed_number(line, score)?,
            unit: unit.to_owned(),
        },
        other_fields: Vec::new(),
    })
}
