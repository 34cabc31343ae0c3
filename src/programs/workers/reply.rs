//! Reads a worker's reply, which is one line of JSON.

use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::Value;

use crate::programs::json_metrics::MAX_QUOTED_CHARS;
use crate::support::error::{Error, Result};
use crate::support::input;

/// Parses a reply. JSON has no NaN or infinity, but most languages print them: NaN becomes `null`,
/// and infinity is an error.
pub fn parse_reply(line: &[u8]) -> Result<Value> {
    parse_as(line)
}

/// Whether each of the `lines` is a reply in JSON. It builds no values, so it is quick.
pub(super) fn is_json_lines(lines: &[u8]) -> bool {
    let mut lines = lines.split_inclusive(|&byte| byte == b'\n');
    lines.all(|line| parse_as::<IgnoredAny>(line).is_ok())
}

fn parse_as<T: DeserializeOwned>(line: &[u8]) -> Result<T> {
    if let Ok(reply) = serde_json::from_slice(line) {
        return Ok(reply);
    }
    serde_json::from_str(&standard_json(line)?).map_err(|error| not_json(line, &error))
}

/// A reply with `null` in place of each NaN. It is an error unless the result is JSON.
pub fn standard_json(line: &[u8]) -> Result<String> {
    let json = with_null_for_nan(&input::decode(line)).ok_or_else(|| {
        Error::failure(format!(
            "the reply has an infinite number, which cannot be averaged: {}; give a finite number, \
             or null (None) for no value",
            quoted(line)
        ))
    })?;
    serde_json::from_str::<Value>(&json).map_err(|error| not_json(line, &error))?;
    Ok(json)
}

fn not_json(line: &[u8], error: &serde_json::Error) -> Error {
    Error::failure(format!("the reply {} is not JSON ({error})", quoted(line)))
}

/// `json` with `null` for each NaN outside its strings, or `None` if it has an infinity there.
fn with_null_for_nan(json: &str) -> Option<String> {
    let mut replaced = String::new();
    let mut rest = json;
    while !rest.is_empty() {
        let (token, after) = rest.split_at(token_length(rest));
        match token.trim_start_matches(['+', '-']).to_lowercase().as_str() {
            "nan" => replaced += "null",
            "inf" | "infinity" => return None,
            _ => replaced += token,
        }
        rest = after;
    }
    Some(replaced)
}

/// The length in bytes of the string, the word or the single character at the start of `json`.
fn token_length(json: &str) -> usize {
    if json.starts_with('"') {
        let mut is_escaped = false;
        for (index, byte) in json.bytes().enumerate().skip(1) {
            if byte == b'"' && !is_escaped {
                return index + 1;
            }
            is_escaped = byte == b'\\' && !is_escaped;
        }
        return json.len();
    }
    let is_punctuation = |c: char| c.is_ascii_whitespace() || "{}[]:,\"".contains(c);
    json.find(is_punctuation).unwrap_or(json.len()).max(1)
}

/// The start of a line, in backticks, for an error message.
pub fn quoted(line: &[u8]) -> String {
    let text = input::decode(line);
    let text = text.trim();
    let start: String = text
        .chars()
        .take_while(|&c| c != '\n')
        .take(MAX_QUOTED_CHARS)
        .collect();
    let ellipsis = if start.len() < text.len() { "…" } else { "" };
    format!("`{start}{ellipsis}`")
}

pub(super) fn count_lines(bytes: &[u8]) -> usize {
    bytes.iter().filter(|&&byte| byte == b'\n').count()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn nan_is_null_and_infinity_is_refused_but_not_inside_strings() {
        let reply =
            parse_reply(br#"{"nan": NaN, "a \" inf\\": [-nan,1e3], "b": "Infinity"}"#).unwrap();
        assert_eq!(
            reply,
            json!({"nan": null, "a \" inf\\": [null, 1e3], "b": "Infinity"})
        );
        for line in [
            "{\"a\": -Infinity}",
            "inf",
            "[+Inf]",
            "{'a': 1}",
            "",
            "1e999",
        ] {
            assert!(parse_reply(line.as_bytes()).is_err(), "{line}");
        }
    }
}
