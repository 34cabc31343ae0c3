//! The units that a number in a table may have after it.

/// What a unit measures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    /// It has no unit, or only a multiplier such as `k`.
    Number,
    Seconds,
    Bytes,
}

/// Each with its spellings in lower case, and its size in seconds or bytes.
const UNITS: [(&[&str], Measure, f64); 14] = [
    (&["ps"], Measure::Seconds, 1e-12),
    (&["ns", "nsec", "nanoseconds"], Measure::Seconds, 1e-9),
    (
        &["us", "µs", "μs", "usec", "microseconds"],
        Measure::Seconds,
        1e-6,
    ),
    (&["ms", "msec", "milliseconds"], Measure::Seconds, 1e-3),
    (
        &["s", "sec", "secs", "second", "seconds"],
        Measure::Seconds,
        1.0,
    ),
    (
        &["min", "mins", "minute", "minutes"],
        Measure::Seconds,
        60.0,
    ),
    (&["h", "hr", "hour", "hours"], Measure::Seconds, 3600.0),
    (&["b", "bytes"], Measure::Bytes, 1.0),
    (&["kb"], Measure::Bytes, 1e3),
    (&["mb"], Measure::Bytes, 1e6),
    (&["gb"], Measure::Bytes, 1e9),
    (&["kib"], Measure::Bytes, 1024.0),
    (&["mib"], Measure::Bytes, 1_048_576.0),
    (&["gib"], Measure::Bytes, 1_073_741_824.0),
];

/// What the unit of this name measures, and its size.
pub fn named(name: &str) -> Option<(Measure, f64)> {
    match name {
        "" => Some((Measure::Number, 1.0)),
        "k" | "K" => Some((Measure::Number, 1e3)),
        // A small m could be minutes or millions.
        "M" => Some((Measure::Number, 1e6)),
        "G" => Some((Measure::Number, 1e9)),
        _ => {
            let name = name.to_lowercase();
            UNITS
                .iter()
                .find(|unit| unit.0.contains(&name.as_str()))
                .map(|unit| (unit.1, unit.2))
        }
    }
}

/// Whether a word between spaces is a unit. Most single letters are more likely to be labels.
pub(super) fn is_named(word: &str) -> bool {
    named(word).is_some() && (word.len() > 1 || word == "s")
}

/// A field's number, and the letters after it. `1.5 ± 0.1 ns/op` is 1.5 and ns.
pub fn split(field: &str) -> (&str, &str) {
    fn plain(field: &str) -> (&str, &str) {
        let field = field.strip_suffix("/op").unwrap_or(field);
        let number = field.trim_end_matches(char::is_alphabetic);
        (number.trim_end(), &field[number.len()..])
    }
    match field
        .split_once('±')
        .map(|(value, error)| (plain(value.trim_end()), plain(error)))
    {
        Some(((number, ""), (_, unit))) | Some(((number, unit), _)) => (number, unit),
        None => plain(field),
    }
}
