//! Reads the JSON that pytest-benchmark writes for `--benchmark-json` and `--benchmark-save`.

use itertools::Itertools;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::export::{Export, ExportEntry, parse_json, seconds_field};
use super::names::NameParser;
use crate::support::error::Result;

const TIMES: [&str; 6] = ["mean", "median", "min", "max", "stddev", "iqr"];
/// How the tool starts the text of a parameter that JSON cannot hold, such as a function.
const UNSERIALIZABLE: &str = "UNSERIALIZABLE[";

#[derive(Deserialize)]
struct PytestReport {
    benchmarks: Vec<PytestBenchmark>,
}

#[derive(Deserialize)]
struct PytestBenchmark {
    /// Such as `test_sorts.py::test_sort[merge-1000]`.
    fullname: Option<String>,
    name: String,
    params: Option<Map<String, Value>>,
    stats: Map<String, Value>,
    #[serde(default)]
    extra_info: Map<String, Value>,
}

pub fn read(text: &str) -> Result<Export> {
    let report: PytestReport = parse_json(text)?;
    let names = report.benchmarks.iter().map(|benchmark| &benchmark.name);
    let name_parser = NameParser::for_file(&names.format("\n").to_string());
    let mut entries = Vec::new();
    for benchmark in &report.benchmarks {
        let mut entry = benchmark.name_and_parameters(&name_parser);
        for name in TIMES {
            if let Some(time) = benchmark.stats.get(name).and_then(Value::as_f64) {
                entry.add_value(name, seconds_field(time, "s")?);
            }
        }
        entry.add_numbers(&benchmark.extra_info);
        entries.push(entry);
    }
    Export::from_entries(&entries, "name", &TIMES)
}

impl PytestBenchmark {
    fn name_and_parameters(&self, name_parser: &NameParser) -> ExportEntry {
        let full_name = self.fullname.as_ref().unwrap_or(&self.name);
        let (path, id) = full_name.split_once('[').unwrap_or((full_name, ""));
        let (file, test) = path.split_once("::").unwrap_or(("", path));
        let mut entry = match &self.params {
            Some(params) => ExportEntry {
                name: test.to_owned(),
                parameters: parameters(params, id.strip_suffix(']').unwrap_or(id)),
                ..ExportEntry::default()
            },
            None => name_parser.parse(0, test),
        };
        // Two files may each have a test of this name.
        entry.add_parameter("test file", file);
        entry
    }
}

/// The name and the text of each parameter. One with no short text, such as a list, is given the
/// part of the test's `id` that the others do not account for.
fn parameters(params: &Map<String, Value>, id: &str) -> Vec<(String, String)> {
    let mut id_parts = id.split('-').collect_vec();
    for text in params.values().filter_map(short_text) {
        let is_same = |part: &&str| part.eq_ignore_ascii_case(&text);
        if let Some(index) = id_parts.iter().position(is_same) {
            id_parts.remove(index);
        }
    }
    let text = |value| short_text(value).unwrap_or_else(|| id_parts.join("-"));
    params
        .iter()
        .map(|(name, value)| (name.clone(), text(value)))
        .collect()
}

/// The text of a number, a string or a boolean, or the name of a function.
fn short_text(value: &Value) -> Option<String> {
    match value {
        Value::Array(_) | Value::Object(_) => None,
        Value::Null => Some("None".to_owned()),
        Value::String(text) if text.starts_with(UNSERIALIZABLE) => {
            let (_, rest) = text.split_once("function ")?;
            let name = rest.split([' ', '>']).next()?;
            // Every lambda has the same name, and so has every closure of one factory.
            (!name.contains('<')).then(|| name.to_owned())
        }
        Value::String(text) => Some(text.clone()),
        Value::Bool(_) | Value::Number(_) => Some(value.to_string()),
    }
}
