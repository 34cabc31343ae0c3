//! The units that a number in a table may have after it.

/// What a unit measures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    /// A plain number, with no unit or only a multiplier such as `k`.
    Number,
    Seconds,
    Bytes,
}

/// The known units: their spellings in lower case, what they measure, and their size in seconds or
/// bytes.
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

/// What the named unit measures, and its size in seconds or bytes.
pub fn lookup(name: &str) -> Option<(Measure, f64)> {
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
                .find(|(spellings, ..)| spellings.contains(&name.as_str()))
                .map(|&(_, measure, size)| (measure, size))
        }
    }
}

/// Whether a separate word is a unit. Single letters other than `s` are more likely to be labels.
pub(super) fn is_unit(word: &str) -> bool {
    lookup(word).is_some() && (word.len() > 1 || word == "s")
}

/// Splits a field into its number and its unit. `1.5 ± 0.1 ns/op` gives `1.5` and `ns`.
pub fn split(field: &str) -> (&str, &str) {
    fn split_suffix(field: &str) -> (&str, &str) {
        let field = field.strip_suffix("/op").unwrap_or(field);
        let number = field.trim_end_matches(char::is_alphabetic);
        (number.trim_end(), &field[number.len()..])
    }
    let Some((value, error)) = field.split_once('±') else {
        return split_suffix(field);
    };
    let (number, unit) = split_suffix(value.trim_end());
    let (_, error_unit) = split_suffix(error);
    (number, if unit.is_empty() { error_unit } else { unit })
}
