//! Parses the metrics that a program reports as JSON on its last line of output.

use serde_json::Value;

use crate::model::experiment::{MAX_VALUE, YES_NO_MARK};
use crate::programs::counter::HIDDEN_COLUMNS;
use crate::programs::json_metrics::{MAX_METRICS, MAX_QUOTED_CHARS, as_number};
use crate::support::child::MAX_LINE_BYTES;
use crate::support::error::{Error, Result};
use crate::support::input;

/// The keys that are ignored in a report, because the harness sets those values itself.
const RESERVED_KEYS: [&str; 4] = ["trial", "seed", "cpu", "rss"];
/// The keys under which logging libraries put a record's severity.
const LEVEL_KEYS: [&str; 5] = ["level", "lvl", "levelname", "severity", "log.level"];
/// The keys under which logging libraries put a record's text.
const MESSAGE_KEYS: [&str; 3] = ["msg", "message", "event"];
/// The usual names of severities, in lower case.
const LEVEL_NAMES: [&str; 9] = [
    "trace", "debug", "info", "notice", "warn", "warning", "error", "critical", "fatal",
];
/// The keys of the numbers that logging libraries add to every record.
const LOG_KEYS: [&str; 6] = ["time", "ts", "timestamp", "level", "pid", "v"];

type JsonObject = serde_json::Map<String, Value>;

/// The numbers in the JSON object on the last line of a program's output.
#[derive(Debug, Default, PartialEq)]
pub struct ReportedNumbers {
    /// The value of `time`, which is a timing only if the program ran for at least that long.
    pub time: Option<f64>,
    /// The other numbers by name, with booleans as 0 or 1. Each boolean also has an entry whose
    /// name starts with [`YES_NO_MARK`], which marks it as a yes/no metric.
    pub numbers: Vec<(String, f64)>,
}

impl ReportedNumbers {
    /// Parses a program's `output`. The result is empty if the last line is not a JSON object.
    pub fn parse(output: &[u8]) -> Result<Self> {
        let mut object = last_object(output)?;
        if is_log_record(&object) {
            object.retain(|key, _| !LOG_KEYS.contains(&key.as_str()));
        }
        object.retain(|key, _| {
            !RESERVED_KEYS.contains(&key.as_str()) && !HIDDEN_COLUMNS.contains(&key.as_str())
        });
        let time = object.remove("time").and_then(|time| time.as_f64());
        let mut numbers: Vec<_> = object.iter().filter_map(named_number).collect();
        if numbers.len() > MAX_METRICS {
            return Err(Error::failure(format!(
                "the program reports more than the limit of {MAX_METRICS} numbers"
            )));
        }
        if let Some(time) = time
            && time < 0.0
        {
            return Err(out_of_range("time", time));
        }
        if let Some((name, number)) = numbers.iter().find(|(_, number)| number.abs() > MAX_VALUE) {
            return Err(out_of_range(name, *number));
        }
        let booleans = object.iter().filter(|(_, value)| value.is_boolean());
        numbers.extend(booleans.map(|(name, _)| (format!("{YES_NO_MARK}{name}"), 1.0)));
        Ok(Self { time, numbers })
    }
}

/// Returns the JSON object on the last line of `output`, or an empty one if there is none.
fn last_object(output: &[u8]) -> Result<JsonObject> {
    let line = output
        .trim_ascii_end()
        .rsplit(|&byte| byte == b'\n')
        .next()
        .unwrap_or_default();
    if line.len() >= MAX_LINE_BYTES && line.ends_with(b"}") {
        let limit = MAX_LINE_BYTES >> 20;
        return Err(Error::failure(format!(
            "the last line of output is longer than the limit of {limit} MiB"
        )));
    }
    let line = input::decode(line.trim_ascii_start());
    if !line.starts_with('{') {
        return Ok(JsonObject::new());
    }
    serde_json::from_str(&line).map_err(|error| {
        let start: String = line.chars().take(MAX_QUOTED_CHARS).collect();
        Error::failure(format!(
            "the last line of output looks like JSON but is not ({error}): {start}"
        ))
    })
}

/// Whether a logging library wrote the object, so that its `time` is a timestamp and not a
/// duration. `level` could also be a game's level, so it must be a severity or come with a message.
fn is_log_record(object: &JsonObject) -> bool {
    let Some(level) = LEVEL_KEYS.iter().find_map(|&key| object.get(key)) else {
        return false;
    };
    let is_severity = |name: &str| LEVEL_NAMES.contains(&name.to_lowercase().as_str());
    level.as_str().is_some_and(is_severity)
        || MESSAGE_KEYS
            .iter()
            .any(|&key| object.get(key).is_some_and(Value::is_string))
}

/// Converts an entry whose value is a number or a boolean. Other entries give `None`.
fn named_number((name, value): (&String, &Value)) -> Option<(String, f64)> {
    Some((name.clone(), as_number(value)?))
}

fn out_of_range(name: &str, number: f64) -> Error {
    Error::failure(format!(
        "the program reports {name:?} as {number:e}, which is out of range"
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_object_on_the_last_line_gives_numbers() {
        let read =
            |output: &str| ReportedNumbers::parse(output.as_bytes()).map(|report| report.numbers);
        let numbers =
            read("sorting\r\n{\"ok\": true, \"name\": \"x\", \"swaps\": 1e3}\r\n\n").unwrap();
        let expected = [("ok", 1.0), ("swaps", 1000.0), ("#yes/no ok", 1.0)];
        assert_eq!(
            numbers,
            expected.map(|(name, number)| (name.to_owned(), number))
        );
        assert_eq!(read("{\"swaps\": 1}\ndone").unwrap(), []);
        assert!(read("{'swaps': 1}").is_err());
    }

    #[test]
    fn a_log_record_gives_no_time_and_our_own_names_are_not_taken() {
        let swaps = vec![("swaps".to_owned(), 3.0)];
        for line in [
            r#"{"level": "INFO", "time": 0.001, "swaps": 3}"#,
            r#"{"level": 30, "time": 1700000000000, "pid": 7, "msg": "done", "swaps": 3}"#,
            r#"{"time": "2024-05-01T10:00:00Z", "swaps": 3}"#,
            r#"{"time": true, "cpu": false, "rss": 1e300, "swaps": 3}"#,
        ] {
            let expected = ReportedNumbers {
                time: None,
                numbers: swaps.clone(),
            };
            assert_eq!(
                ReportedNumbers::parse(line.as_bytes()).unwrap(),
                expected,
                "{line}"
            );
        }
        let game_level = ReportedNumbers::parse(br#"{"level": 3, "time": 0.5}"#).unwrap();
        assert_eq!(
            game_level,
            ReportedNumbers {
                time: Some(0.5),
                numbers: vec![("level".into(), 3.0)]
            }
        );
    }
}
