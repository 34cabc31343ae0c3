//! Records a simulation's reply as the metrics of its trial.

use std::borrow::Cow;
use std::fmt;
use std::sync::Once;

use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use crate::model::experiment::{MAX_VALUE, POSITION_MARK, Trial, YES_NO_MARK};
use crate::model::spec::Values;
use crate::programs::json_metrics::{MAX_METRICS, as_number, is_valid_name};
use crate::programs::workers::{quoted, standard_json};
use crate::support::error::{Error, Result};
use crate::support::warnings::warning;

/// The metric of a reply that is one number.
const LONE_METRIC: &str = "value";
/// Room for a mark and a metric's name, so that building a column's name allocates only once.
const COLUMN_NAME_BYTES: usize = 64;

/// Checks replies and records their numbers.
pub struct MetricRecorder {
    /// Whether the harness records `time` itself.
    is_timed: bool,
    param_warning: Once,
}

/// A name in a reply. It is borrowed from the line, unless it has escapes.
#[derive(Deserialize)]
struct Name<'a>(#[serde(borrow)] Cow<'a, str>);

/// The entries of a reply, in the order in which they were written.
struct Entries<'a>(Vec<(Name<'a>, Value)>);

impl MetricRecorder {
    pub fn new(is_timed: bool) -> Self {
        Self {
            is_timed,
            param_warning: Once::new(),
        }
    }

    /// Records the metrics in the line `reply`. `params` are those of the trial's cell.
    pub fn record(&self, reply: &[u8], params: &Values, trial: &mut Trial) -> Result<()> {
        if reply.trim_ascii() == b"null" {
            return Err(wrong_shape("the reply is null (None)"));
        }
        if let Ok(entries) = Entries::parse(reply) {
            return self.record_entries(&entries, reply, params, trial);
        }
        let json = standard_json(reply)?;
        self.record_entries(&Entries::parse(json.as_bytes())?, reply, params, trial)
    }

    fn record_entries(
        &self,
        entries: &Entries,
        reply: &[u8],
        params: &Values,
        trial: &mut Trial,
    ) -> Result<()> {
        if entries.0.len() > MAX_METRICS {
            return Err(Error::failure(format!(
                "the reply has more than the limit of {MAX_METRICS} metrics"
            )));
        }
        let mut column = String::with_capacity(COLUMN_NAME_BYTES);
        let mut position = 0;
        for (Name(name), value) in &entries.0 {
            if !self.is_metric(name, value, params, trial)? {
                continue;
            }
            if let Some(number) = number(name, value, reply)? {
                trial.record_extra(name, number);
                trial.record_extra(marked(POSITION_MARK, name, &mut column), position.into());
                if value.is_boolean() {
                    trial.record_extra(marked(YES_NO_MARK, name, &mut column), 1.0);
                }
            }
            position += 1;
        }
        if position == 0 {
            return Err(wrong_shape(format_args!(
                "the reply {} has no metrics",
                quoted(reply)
            )));
        }
        Ok(())
    }

    /// Whether an entry is a metric, as opposed to a part of the request that the reply repeats.
    fn is_metric(&self, name: &str, value: &Value, params: &Values, trial: &Trial) -> Result<bool> {
        if name == "trial" && *value != trial.number() {
            return Err(Error::failure(format!(
                "the reply to trial {} says that `trial` is {value}; if that is a metric, rename it",
                trial.number()
            )));
        }
        if !is_valid_name(name) || (self.is_timed && name == "time") {
            return Err(Error::failure(format!(
                "a metric cannot be called {name:?} here; rename it"
            )));
        }
        let Some(param) = params.find(name) else {
            return Ok(!matches!(name, "trial" | "seed"));
        };
        let is_repeated = match param.number() {
            Some(number) => value.as_f64() == Some(number),
            None => serde_json::json!(param) == *value,
        };
        if !is_repeated {
            self.param_warning.call_once(|| {
                warning!("the metric `{name}` is left out, because a parameter has that name; rename one of them");
            });
        }
        Ok(false)
    }
}

/// The number that a metric's `value` stands for, or `None` if it is null.
fn number(name: &str, value: &Value, reply: &[u8]) -> Result<Option<f64>> {
    if value.is_null() {
        return Ok(None);
    }
    match as_number(value) {
        Some(number) if number.abs() <= MAX_VALUE => Ok(Some(number)),
        Some(number) => Err(Error::failure(format!(
            "the metric `{name}` is {number:e}, which is beyond the limit of ±{MAX_VALUE:e}"
        ))),
        None if reply.trim_ascii_start().starts_with(b"{") => Err(wrong_shape(format_args!(
            "`{name}` is not a number in the reply {}",
            quoted(reply)
        ))),
        None => Err(wrong_shape(format_args!("the reply is {}", quoted(reply)))),
    }
}

fn wrong_shape(problem: impl fmt::Display) -> Error {
    Error::failure(format!(
        "{problem}; a simulation gives one number, or a dict (a JSON object) of numbers and booleans"
    ))
}

/// The name of the column that has `mark` for the metric `name`, built in `buffer`.
fn marked<'a>(mark: &str, name: &str, buffer: &'a mut String) -> &'a str {
    buffer.clear();
    buffer.push_str(mark);
    buffer.push_str(name);
    buffer
}

impl<'a> Entries<'a> {
    /// Reads a JSON object. Any other JSON value becomes the one entry [`LONE_METRIC`].
    fn parse(json: &'a [u8]) -> serde_json::Result<Self> {
        if json.trim_ascii_start().starts_with(b"{") {
            return serde_json::from_slice(json);
        }
        Ok(Self(vec![(
            Name(LONE_METRIC.into()),
            serde_json::from_slice(json)?,
        )]))
    }
}

impl<'de> Deserialize<'de> for Entries<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(EntriesVisitor)
    }
}

struct EntriesVisitor;

impl<'de> Visitor<'de> for EntriesVisitor {
    type Value = Entries<'de>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let mut entries = Vec::new();
        while let Some(entry) = map.next_entry()? {
            entries.push(entry);
        }
        Ok(Entries(entries))
    }
}
