//! Google Benchmark's JSON, CSV and console output.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use serde_json::Value;

use super::export::{Export, json, printed, seconds, warn_left_out};
use super::names::Naming;
use crate::import::table::{Row, Table};
use crate::support::error::Result;

const TIMES: [&str; 2] = ["real_time", "cpu_time"];
/// The ends of the names of rows that sum up other rows.
const AGGREGATES: [&str; 6] = ["_mean", "_median", "_stddev", "_cv", "_BigO", "_RMS"];

/// A row of any of the three forms.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Run {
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

impl Run {
    /// The name of what was run, and which statistic of its repeats this is, if any.
    fn split_name(&self) -> (&str, Option<&str>) {
        let own = self.aggregate_name.as_ref().map(|name| format!("_{name}"));
        let mut ends = own.as_deref().into_iter().chain(AGGREGATES);
        let run = ends.find_map(|end| self.name.strip_suffix(end));
        run.map_or((&self.name, None), |run| {
            (run, Some(&self.name[run.len() + 1..]))
        })
    }
}

pub fn read(text: &str) -> Result<Export> {
    #[derive(Deserialize)]
    struct Report {
        benchmarks: Vec<Run>,
    }
    let mut runs = match () {
        // The tool writes a ratio of zeros so, which JSON does not allow.
        () if text.trim_start().starts_with('{') => {
            json::<Report>(&text.replace(": NaN", ": null").replace(": -NaN", ": null"))?.benchmarks
        }
        () if text.contains("cpu_time") => csv(text)?,
        () => console(text)?,
    };
    let failed = runs.extract_if(.., |run| run.error_occurred || run.skipped);
    warn_left_out(
        &Vec::from_iter(failed.map(|run| run.name)),
        "had an error or a skip",
    );
    let naming = Naming::of(text);
    let names = runs.iter().map(Run::split_name);
    let repeated: BTreeSet<&str> = names
        .filter(|name| name.1.is_none())
        .map(|name| name.0)
        .collect();
    let mut entries = Vec::new();
    for run in &runs {
        let (name, aggregate) = run.split_name();
        // A report of aggregates alone still has the means.
        if aggregate.is_some_and(|aggregate| aggregate != "mean" || repeated.contains(name)) {
            continue;
        }
        let mut entry = naming.entry(run.line, name);
        for (key, time) in TIMES.into_iter().zip([run.real_time, run.cpu_time]) {
            let time = time.map(|time| seconds(time, run.time_unit.as_deref().unwrap_or("ns")));
            entry
                .values
                .push((key.to_owned(), time.transpose()?.unwrap_or_default()));
        }
        let is_new = |key: &String| entry.parameters.iter().all(|(other, _)| other != key);
        let counters = run
            .counters
            .iter()
            .filter(|(key, value)| value.is_number() && is_new(key));
        entry
            .values
            .extend(counters.map(|(key, value)| (key.clone(), value.to_string())));
        entries.push(entry);
    }
    Export::of(&entries, "name", &TIMES)
}

fn csv(text: &str) -> Result<Vec<Run>> {
    let table = Table::parse(text, &["name", "real_time", "cpu_time"])?;
    let run = |row: Row| {
        let text = |name| table.column(name).map_or("", |column| row.text(column));
        let time = |name| {
            (!text(name).is_empty())
                .then(|| row.number(table.column(name)?))
                .transpose()
        };
        let counters = table
            .columns()
            .filter(|&column| !TIMES.contains(&table.name(column).as_str()));
        Ok(Run {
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
            ..Run::default()
        })
    };
    table.rows().map(run).collect()
}

/// A name may have spaces in it, so a row is known by its two times in one unit.
fn console(text: &str) -> Result<Vec<Run>> {
    let mut runs = Vec::new();
    for (line, row) in (1..).zip(text.lines()) {
        let words: Vec<&str> = row.split_whitespace().collect();
        let are_times = |four: &[&str]| four[1] == four[3] && seconds(0.0, four[1]).is_ok();
        if let Some((name, _)) = row
            .split_once("ERROR OCCURRED")
            .or(row.split_once("SKIPPED"))
        {
            runs.push(Run {
                name: name.trim().to_owned(),
                skipped: true,
                ..Run::default()
            });
        } else if let Some(at) = words.windows(4).position(are_times) {
            runs.push(Run {
                line,
                name: words[..at].join(" "),
                real_time: Some(printed(line, words[at])?),
                cpu_time: Some(printed(line, words[at + 2])?),
                time_unit: Some(words[at + 1].to_owned()),
                ..Run::default()
            });
        }
    }
    Ok(runs)
}
