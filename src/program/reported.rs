//! The numbers that a program prints about itself.

use crate::child::MAX_LINE_BYTES;
use crate::error::{Error, Result};
use crate::experiment::{MAX_VALUE, YES_NO_MARK};
use crate::input;

const MAX_REPORTED_NUMBERS: usize = 100;
/// These are ours to give.
const IGNORED: [&str; 4] = ["trial", "seed", "cpu", "rss"];

/// The numbers of a JSON object on the last line, with `true` as 1 and its mark. Other output has none.
pub fn reported_numbers(output: &[u8]) -> Result<Vec<(String, f64)>> {
    let line = output.trim_ascii_end().rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
    if line.len() >= MAX_LINE_BYTES && line.ends_with(b"}") {
        let limit = MAX_LINE_BYTES >> 20;
        return Err(Error::failure(format!(
            "the last line of output is longer than the limit of {limit} MiB"
        )));
    }
    let line = input::decode(line.trim_ascii_start());
    if !line.starts_with('{') {
        return Ok(Vec::new());
    }
    let object: serde_json::Map<String, serde_json::Value> =
        serde_json::from_str(&line).map_err(|error| {
            let start: String = line.chars().take(120).collect();
            Error::failure(format!(
                "the last line of output looks like JSON but is not ({error}): {start}"
            ))
        })?;
    let number = |(name, value): (&String, &serde_json::Value)| {
        Some((name.clone(), value.as_f64().or(value.as_bool().map(f64::from))?))
    };
    let mut numbers: Vec<_> = object.iter().filter_map(number).collect();
    if numbers.len() > MAX_REPORTED_NUMBERS {
        return Err(Error::failure(format!(
            "the program reports more than the limit of {MAX_REPORTED_NUMBERS} numbers"
        )));
    }
    let is_out_of_range = |(name, number): &&(String, f64)| {
        name == "time" && *number < 0.0 || number.abs() > MAX_VALUE
    };
    if let Some((name, number)) = numbers.iter().find(is_out_of_range) {
        return Err(Error::failure(format!(
            "the program reports {name:?} as {number:e}, which is out of range"
        )));
    }
    numbers.retain(|(name, _)| !IGNORED.contains(&name.as_str()));
    let yes_or_no = object.iter().filter(|(_, value)| value.is_boolean());
    numbers.extend(yes_or_no.map(|(name, _)| (format!("{YES_NO_MARK}{name}"), 1.0)));
    Ok(numbers)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_object_on_the_last_line_gives_numbers() {
        let read = |output: &str| reported_numbers(output.as_bytes());
        let numbers =
            read("sorting\r\n{\"ok\": true, \"name\": \"x\", \"swaps\": 1e3}\r\n\n").unwrap();
        let expected = [("ok", 1.0), ("swaps", 1000.0), ("#yes/no ok", 1.0)];
        assert_eq!(numbers, expected.map(|(name, number)| (name.to_owned(), number)));
        assert_eq!(read("{\"swaps\": 1}\ndone").unwrap(), []);
        assert!(read("{'swaps': 1}").is_err());
    }
}
