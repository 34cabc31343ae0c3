//! Reads Google Benchmark's JSON, CSV and console output.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use serde_json::Value;

use super::export::{Export, parse_json, parse_printed_number, seconds_field, warn_left_out};
use super::names::NameParser;
use crate::import::table::{InputRow, InputTable};
use crate::support::error::Result;

const TIMES: [&str; 2] = ["real_time", "cpu_time"];
/// The suffixes on the names of rows that summarise repetitions.
const AGGREGATE_SUFFIXES: [&str; 6] = ["_mean", "_median", "_stddev", "_cv", "_BigO", "_RMS"];

/// One result, from any of the three formats.
#[derive(Default, Deserialize)]
#[serde(default)]
struct GoogleRun {
    #[serde(skip)]
    line: u64,
    name: String,
    aggregate_name: Option<String>,
    real_time: Option<f64>,
    cpu_time: Option<f64>,
    time_unit: Option<String>,
    error_occurred: bool,
    skipped: bool,
    #[serde(flatten)]
    counters: BTreeMap<String, Value>,
}

impl GoogleRun {
    /// Splits the name into the benchmark and, for a summary row, the statistic that it holds.
    fn split_name(&self) -> (&str, Option<&str>) {
        let declared = self.aggregate_name.as_ref().map(|name| format!("_{name}"));
        let mut suffixes = declared.as_deref().into_iter().chain(AGGREGATE_SUFFIXES);
        let run = suffixes.find_map(|suffix| self.name.strip_suffix(suffix));
        match run {
            Some(run) => (run, Some(&self.name[run.len() + 1..])),
            None => (&self.name, None),
        }
    }
}

pub fn read(text: &str) -> Result<Export> {
    #[derive(Deserialize)]
    struct GoogleReport {
        benchmarks: Vec<GoogleRun>,
    }
    let mut runs = if text.trim_start().starts_with('{') {
        parse_json::<GoogleReport>(text)?.benchmarks
    } else if text.contains("cpu_time") {
        read_csv(text)?
    } else {
        read_console(text)?
    };
    let failed = runs.extract_if(.., |run| run.error_occurred || run.skipped);
    let failed: Vec<String> = failed.map(|run| run.name).collect();
    warn_left_out(&failed, "failed or skipped");
    let name_parser = NameParser::for_file(text);
    let names = runs.iter().map(GoogleRun::split_name);
    let repeated: BTreeSet<&str> = names
        .filter(|(_, aggregate)| aggregate.is_none())
        .map(|(name, _)| name)
        .collect();
    let mut entries = Vec::new();
    for run in &runs {
        let (name, aggregate) = run.split_name();
        // Summary rows are skipped, except for the mean of a benchmark whose repetitions are not
        // listed.
        if aggregate.is_some_and(|aggregate| aggregate != "mean" || repeated.contains(name)) {
            continue;
        }
        let mut entry = name_parser.parse(run.line, name);
        for (key, time) in TIMES.into_iter().zip([run.real_time, run.cpu_time]) {
            let field = match time {
                Some(time) => seconds_field(time, run.time_unit.as_deref().unwrap_or("ns"))?,
                None => String::new(),
            };
            entry.add_value(key, field);
        }
        entry.add_numbers(&run.counters);
        entries.push(entry);
    }
    Export::from_entries(&entries, "name", &TIMES)
}

fn read_csv(text: &str) -> Result<Vec<GoogleRun>> {
    let table = InputTable::parse(text, &["name", "real_time", "cpu_time"])?;
    table.rows().map(|row| csv_run(&table, row)).collect()
}

fn csv_run(table: &InputTable, row: InputRow) -> Result<GoogleRun> {
    let text = |name| table.column(name).map_or("", |column| row.text(column));
    let time = |name| {
        if text(name).is_empty() {
            return Ok(None);
        }
        row.number(table.column(name)?).map(Some)
    };
    let counters = table
        .columns()
        .filter(|&column| !TIMES.contains(&table.name(column).as_str()));
    Ok(GoogleRun {
        line: row.line(),
        name: text("name").to_owned(),
        real_time: time("real_time")?,
        cpu_time: time("cpu_time")?,
        time_unit: Some(text("time_unit").to_owned()).filter(|unit| !unit.is_empty()),
        error_occurred: text("error_occurred").eq_ignore_ascii_case("true"),
        skipped: !text("error_message").is_empty(),
        counters: counters
            .filter_map(|column| Some((table.name(column), row.number(column).ok()?.into())))
            .collect(),
        ..GoogleRun::default()
    })
}

/// Reads console output. A name may contain spaces, so a result is recognised by its two times in
/// the same unit.
fn read_console(text: &str) -> Result<Vec<GoogleRun>> {
    let mut runs = Vec::new();
    for (line, row) in (1..).zip(text.lines()) {
        let words: Vec<&str> = row.split_whitespace().collect();
        let are_times = |four: &[&str]| four[1] == four[3] && seconds_field(0.0, four[1]).is_ok();
        if let Some((name, _)) = row
            .split_once("ERROR OCCURRED")
            .or(row.split_once("SKIPPED"))
        {
            runs.push(GoogleRun {
                name: name.trim().to_owned(),
                skipped: true,
                ..GoogleRun::default()
            });
        } else if let Some(index) = words.windows(4).position(are_times) {
            runs.push(GoogleRun {
                line,
                name: words[..index].join(" "),
                real_time: Some(parse_printed_number(line, words[index])?),
                cpu_time: Some(parse_printed_number(line, words[index + 2])?),
                time_unit: Some(words[index + 1].to_owned()),
                ..GoogleRun::default()
            });
        }
    }
    Ok(runs)
}
