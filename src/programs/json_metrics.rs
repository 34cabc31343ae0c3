//! The rules that all kinds share for the metrics that a user's code reports as JSON.

use serde_json::Value;

/// Each metric has rows in the tables and a section in the report, so there is a limit.
pub const MAX_METRICS: usize = 100;
/// An error quotes this many characters of a line of output.
pub const MAX_QUOTED_CHARS: usize = 120;

/// A JSON number, or 1 and 0 for true and false.
pub fn as_number(value: &Value) -> Option<f64> {
    value.as_f64().or(value.as_bool().map(f64::from))
}

/// Whether a metric may have this name. Names that start with `#` belong to hidden columns.
pub fn is_valid_name(name: &str) -> bool {
    !name.is_empty() && !name.starts_with('#')
}
