//! The kind that measures any command.

use crate::child::{self, Command, MAX_LINE_BYTES};
use crate::error::{Error, Result, unknown};
use crate::experiment::{Cell, Experiment, MAX_VALUE, Trial};
use crate::input;
use crate::spec::{Kind, Metric, Scale, Values};

const MAX_REPORTED_NUMBERS: usize = 100;

pub struct Program {
    command: Command,
    values: Values,
}

impl Experiment for Program {
    fn kind() -> Kind {
        let kind = Kind::new(
            "program",
            "Any command, in any language: its time, its memory and the numbers it reports",
        )
        .trials(5)
        .metric(Metric::time())
        .metric(Metric::new("cpu", "CPU time", "s", Scale::Time))
        .metric(Metric::new("rss", "Peak resident memory", "bytes", Scale::Memory));
        Kind { takes_command: true, ..kind }
    }

    fn prepare(cell: &Cell) -> Result<Self> {
        let command = cell.command.clone().expect("a config of this kind has a command");
        Ok(Self { command, values: cell.values.clone() })
    }

    /// It starts cold every time, and may have effects that must not be doubled.
    fn can_be_warmed_up(&self) -> bool {
        false
    }

    fn trial(&self, trial: &mut Trial) -> Result<()> {
        // Every parameter is a treatment, so the world depends on the seed and the trial alone.
        let seed = trial.world().child_seed();
        let words =
            self.command.words.iter().map(|word| fill(word, &self.values, seed, trial.number()));
        let command = Command { words: words.collect::<Result<_>>()?, ..self.command.clone() };
        let (usage, output) = child::run_to_end(&command)?;
        trial.record("time", usage.seconds);
        trial.record("cpu", usage.cpu_seconds);
        trial.record("rss", usage.peak_bytes);
        for (name, number) in reported_numbers(&output)? {
            if name == "time" && number < 0.0 || number.abs() > MAX_VALUE {
                return Err(Error::failure(format!(
                    "the program reports {name:?} as {number:e}, which is out of range"
                )));
            }
            if !["trial", "seed", "cpu", "rss"].contains(&name.as_str()) {
                trial.row.admit(&name);
                trial.record(&name, number);
            }
        }
        Ok(())
    }
}

/// Puts values in place of `{name}`, `{seed}` and `{trial}`. `{{` and `}}` are braces.
pub fn fill(word: &str, values: &Values, seed: u32, trial: u64) -> Result<String> {
    let mut filled = String::new();
    let mut rest = word;
    while let Some(start) = rest.find(['{', '}']) {
        let (plain, marked) = rest.split_at(start);
        filled += plain;
        let (brace, after) = marked.split_at(1);
        if brace == "}" || after.starts_with('{') {
            filled += brace;
            rest = after.strip_prefix(brace).unwrap_or(after);
            continue;
        }
        let (name, after) = after.split_once('}').ok_or_else(|| {
            Error::new(format!("{word:?} has an unclosed {{; write {{{{ for a brace"))
        })?;
        filled += &match (name, values.find(name)) {
            ("seed", _) => seed.to_string(),
            ("trial", _) => trial.to_string(),
            (_, Some(value)) => value.to_string(),
            (_, None) => {
                let names = values.iter().map(|(name, _)| name).chain(["seed", "trial"]);
                return Err(Error::new(format!(
                    "{} (write {{{{ for a brace)",
                    unknown("placeholder", name, names)
                )));
            }
        };
        rest = after;
    }
    Ok(filled + rest)
}

/// The numbers of a JSON object on the last line, with `true` as 1. Other output has none.
fn reported_numbers(output: &[u8]) -> Result<Vec<(String, f64)>> {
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
    let number = |(name, value): (String, serde_json::Value)| {
        Some((name, value.as_f64().or(value.as_bool().map(f64::from))?))
    };
    let numbers: Vec<_> = object.into_iter().filter_map(number).collect();
    if numbers.len() > MAX_REPORTED_NUMBERS {
        return Err(Error::failure(format!(
            "the program reports more than the limit of {MAX_REPORTED_NUMBERS} numbers"
        )));
    }
    Ok(numbers)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::spec::Value;

    #[test]
    fn placeholders_are_filled_once_and_doubled_braces_are_braces() {
        let mut values = Values::default();
        values.push("n", Value::Text("{seed}".into()));
        let filled = fill("{{{n}}}-{seed}-{trial}-{{n}}-}", &values, 9, 2).unwrap();
        assert_eq!(filled, "{{seed}}-9-2-{n}-}");
        assert!(fill("{m}", &values, 9, 2).unwrap_err().to_string().contains("placeholder \"m\""));
        assert!(fill("{n", &values, 9, 2).unwrap_err().to_string().contains("unclosed"));
    }

    #[test]
    fn only_an_object_on_the_last_line_gives_numbers() {
        let read = |output: &str| reported_numbers(output.as_bytes());
        let numbers =
            read("sorting\r\n{\"ok\": true, \"name\": \"x\", \"swaps\": 1e3}\r\n\n").unwrap();
        assert_eq!(numbers, [("ok".to_owned(), 1.0), ("swaps".to_owned(), 1000.0)]);
        assert_eq!(read("{\"swaps\": 1}\ndone").unwrap(), []);
        assert!(read("{'swaps': 1}").is_err());
    }
}
