//! Formatting numbers for readers: in a fitting unit, and to the precision that they have.

use crate::model::spec::{Metric, Scale};
use crate::stats::interval::Estimate;
pub use crate::support::console::{listed, listed_up_to};
use crate::support::digits::{at_places, places, to_places};
pub use crate::support::digits::{fixed, rounded};
use crate::support::group_by::group_by;

/// The most cells that a sentence names. If there are more, it gives the extremes.
pub const MAX_NAMED: usize = 4;

/// A value that falls short of a unit only by rounding error is still written in that unit.
const UNIT_TOLERANCE: f64 = 1.000_001;
/// An interval is written with ± if the value is within this share of a half-width of its middle.
const MAX_ASYMMETRY: f64 = 0.1;
/// An exact value within this relative error of a whole number is written as that number.
const WHOLE_NUMBER_TOLERANCE: f64 = 1e-11;

// Each unit is its size in the metric's own unit, and its symbol.
const TIME_UNITS: [(f64, &str); 4] = [(1e-9, "ns"), (1e-6, "µs"), (1e-3, "ms"), (1.0, "s")];
const MEMORY_UNITS: [(f64, &str); 4] = [(1.0, "B"), (1e3, "kB"), (1e6, "MB"), (1e9, "GB")];
const WORK_UNITS: [(f64, &str); 4] = [(1.0, ""), (1e3, "k"), (1e6, "M"), (1e9, "G")];

/// A unit for writing the values of a metric, such as milliseconds.
pub struct DisplayUnit {
    /// The size of the unit in the metric's own unit: 0.001 for milliseconds.
    pub size: f64,
    /// The text that directly follows a number. It is empty for a count, whose unit a heading
    /// gives.
    pub suffix: String,
}

impl DisplayUnit {
    /// The largest of the metric's units in which `value` is at least 1, or else the smallest.
    pub fn fitting(metric: &Metric, value: f64) -> Self {
        let units = match metric.scale {
            Scale::Time => TIME_UNITS,
            Scale::Memory => MEMORY_UNITS,
            Scale::Work => WORK_UNITS,
            Scale::YesNo => {
                return Self {
                    size: 0.01,
                    suffix: "%".to_owned(),
                };
            }
            Scale::Number | Scale::Rating(_) => {
                return Self {
                    size: 1.0,
                    suffix: String::new(),
                };
            }
        };
        let (size, name) = units
            .into_iter()
            .rev()
            .find(|&(size, _)| size <= value.abs() * UNIT_TOLERANCE)
            .unwrap_or(units[0]);
        Self {
            size,
            suffix: format!(" {name}").trim_end().to_owned(),
        }
    }
}

/// One value of a metric, such as "1.25 ms".
pub fn amount(metric: &Metric, value: f64) -> String {
    let unit = DisplayUnit::fitting(metric, value);
    format!("{}{}", rounded(value / unit.size, 4), unit.suffix)
}

/// The decimal places that an interval justifies: one significant figure of its half-width, or two
/// if the first is small. A half-width of 100 or more keeps two figures, so its places are
/// negative.
fn justified_places(estimate: Estimate) -> Option<i32> {
    let half_width = (estimate.high? - estimate.low?) / 2.0;
    if half_width >= 100.0 {
        Some(1 - half_width.log10().floor() as i32)
    } else if half_width > 0.0 {
        Some(places(half_width / 3.0, 1) as i32)
    } else {
        None
    }
}

/// Rounds `number` to the places that the interval of `estimate` justifies.
pub fn justify(number: f64, estimate: Estimate) -> f64 {
    justified_places(estimate).map_or(number, |places| to_places(number, places))
}

/// An estimate with its interval, such as "50.78% ± 0.01", or "0% (0.0 to 3.7)" if the interval is
/// asymmetric.
pub fn estimate(metric: &Metric, estimate: Estimate) -> String {
    let unit = DisplayUnit::fitting(metric, estimate.value.unwrap_or(0.0));
    estimate_in(&unit, metric, estimate)
}

/// An [`estimate`] in a given unit.
pub fn estimate_in(unit: &DisplayUnit, metric: &Metric, estimate: Estimate) -> String {
    let scaled = estimate.map(|value| value / unit.size);
    let suffix = &unit.suffix;
    let Some(value) = scaled.value else {
        return match (scaled.low, scaled.high) {
            (Some(low), _) => format!("over {}{suffix}", fixed(low, 0)),
            (None, Some(high)) => format!("under {}{suffix}", fixed(high, 0)),
            (None, None) => "–".to_owned(),
        };
    };
    let (Some(low), Some(high), Some(decimals)) =
        (scaled.low, scaled.high, justified_places(scaled))
    else {
        return format!("{}{suffix}", rounded(value, 4));
    };
    let half_width = (high - low) / 2.0;
    let mut shown = at_places(value, decimals);
    if (value - low - half_width).abs() > MAX_ASYMMETRY * half_width {
        if value.fract() == 0.0 && decimals > 0 {
            shown = fixed(value, 0);
        }
        let low = at_places(low, decimals);
        let high = at_places(high, decimals);
        return format!("{shown}{suffix} ({low} to {high})");
    }
    let half_width = at_places(half_width, decimals);
    if metric.scale == Scale::YesNo {
        format!("{shown}{suffix} ± {half_width}")
    } else {
        format!("{shown} ± {half_width}{suffix}")
    }
}

/// An exact value, to one more place than the estimate beside it.
pub fn exact(metric: &Metric, exact: f64, beside: Estimate) -> String {
    let unit = DisplayUnit::fitting(metric, exact);
    let value = exact / unit.size;
    let text = match justified_places(beside.map(|value| value / unit.size)) {
        _ if (value - value.round()).abs() < WHOLE_NUMBER_TOLERANCE * value.abs()
            || value == 0.0 =>
        {
            fixed(value, 0)
        }
        Some(decimals) => fixed(
            value,
            ((decimals + 1).max(0) as usize).max(places(value, 2)),
        ),
        None => rounded(value, 6),
    };
    format!("{text}{}", unit.suffix)
}

/// The word that follows an estimate in a sentence, with its space.
pub fn unit_word(metric: &Metric) -> String {
    match metric.scale {
        Scale::Number | Scale::Rating(_) if !metric.unit.is_empty() => format!(" {}", metric.unit),
        _ => String::new(),
    }
}

/// A difference between two means, with its unit.
pub fn gap(metric: &Metric, gap: Estimate) -> String {
    match metric.scale {
        Scale::YesNo => estimate(metric, gap).replace('%', "") + " percentage points",
        _ => estimate(metric, gap) + &unit_word(metric),
    }
}

/// A metric's label with its unit, such as "Game length (turns)".
pub fn heading(metric: &Metric) -> String {
    match unit_word(metric).trim() {
        "" => metric.label.clone(),
        unit => format!("{} ({unit})", metric.label),
    }
}

/// A label without its capital, unless its first word has others, as "CPU" does.
pub fn mid_sentence(label: &str) -> String {
    let mut letters = label.chars();
    match letters.next() {
        Some(first) if letters.clone().next().is_some_and(char::is_lowercase) => {
            first.to_lowercase().chain(letters).collect()
        }
        _ => label.to_owned(),
    }
}

/// `text` with a capital letter at its start.
pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    let first = letters.next().into_iter().flat_map(char::to_uppercase);
    first.chain(letters).collect()
}

/// A description as a sentence, with a capital letter and one full stop.
pub fn as_sentence(text: &str) -> String {
    format!("{}.", capitalised(text.trim_end_matches('.')))
}

/// A ratio with its interval, such as "0.31 (0.29 to 0.33)".
pub fn ratio(ratio: Estimate) -> String {
    let Some(value) = ratio.value else {
        return "–".to_owned();
    };
    let (Some(low), Some(high), Some(decimals)) = (ratio.low, ratio.high, justified_places(ratio))
    else {
        return rounded(value, 3);
    };
    if decimals < 0 && low >= 10f64.powi(-decimals) {
        let [value, low, high] = [value, low, high].map(|end| fixed(to_places(end, decimals), 0));
        return format!("{value} ({low} to {high})");
    }
    // An interval may be far wider than its low end, or far narrower than anyone cares.
    let decimals = (decimals.max(0) as usize)
        .max(places(low, 1))
        .min(places(value, 4));
    let [value, low, high] = [value, low, high].map(|number| fixed(number, decimals));
    if low == high {
        value
    } else {
        format!("{value} ({low} to {high})")
    }
}

/// A share from 0 to 1 as a whole percentage, such as "49%" or "<1%".
pub fn share(share: f64) -> String {
    if share > 0.0 && share < 0.005 {
        return "<1%".to_owned();
    }
    format!("{:.0}%", 100.0 * share)
}

/// A p-value as text, such as "p = 0.012" or "p < 0.001".
pub fn p_value(p_value: f64) -> String {
    if p_value < 0.001 {
        "p < 0.001".to_owned()
    } else {
        format!("p = {}", fixed(p_value, 3))
    }
}

/// Shortens `text` to at most `letters` characters, by putting an ellipsis in place of its middle.
pub fn shortened(text: &str, letters: usize) -> String {
    let all: Vec<char> = text.chars().collect();
    if all.len() <= letters {
        return text.to_owned();
    }
    let head = &all[..(letters - 1) / 2];
    let tail = &all[all.len() - letters / 2..];
    head.iter().chain(&['…']).chain(tail).collect()
}

/// Lists pairs of an outcome and a case's name, such as "supported for a and b, and refuted for c".
/// More than [`MAX_NAMED`] cases of one outcome are counted instead of named.
pub fn by_outcome(outcomes: &[(String, String)]) -> String {
    let mut parts = Vec::new();
    for group in group_by(outcomes, |(outcome, _)| outcome.clone()) {
        let (outcome, _) = group[0];
        let names: Vec<String> = group.iter().map(|(_, name)| name.clone()).collect();
        parts.push(match names.len() {
            1 if names[0].is_empty() => outcome.clone(),
            1..=MAX_NAMED => format!("{outcome} for {}", listed(&names)),
            count => format!("{outcome} for {count} of the {} cases", outcomes.len()),
        });
    }
    match parts.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{}, and {last}", others.join(", ")),
        _ => parts.concat(),
    }
}

/// A time to two figures, in a unit from nanoseconds to years.
pub fn rough_duration(seconds: f64) -> String {
    const LONG_UNITS: [(&str, f64); 4] = [
        ("years", 365.25 * 86_400.0),
        ("days", 86_400.0),
        ("hours", 3_600.0),
        ("minutes", 60.0),
    ];
    match LONG_UNITS.iter().find(|(_, size)| seconds >= 2.0 * size) {
        Some((unit, size)) => format!("{} {unit}", roughly(seconds / size)),
        None => amount(&Metric::time(), to_figures(seconds, 2)),
    }
}

/// A number to two figures, with an exponent if it is too long to read.
pub fn roughly(number: f64) -> String {
    const MAX_WRITTEN_OUT: f64 = 1e12;
    if number < MAX_WRITTEN_OUT {
        rounded(to_figures(number, 2), 2)
    } else {
        format!("{number:.1e}")
    }
}

/// Rounds `number` to this many significant `figures`.
pub fn to_figures(number: f64, figures: usize) -> f64 {
    let decimals = figures - 1;
    format!("{number:.decimals$e}").parse().unwrap_or(number)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn within(value: f64, low: f64, high: f64) -> Estimate {
        Estimate {
            value: Some(value),
            low: Some(low),
            high: Some(high),
        }
    }

    #[test]
    fn a_tiny_mean_has_only_the_figures_that_its_interval_justifies() {
        let [value, low, high] = [3.04e-8, 2.52e-8, 3.56e-8].map(Some);
        let shown = estimate(&Metric::number("x", "x", ""), Estimate { value, low, high });
        assert_eq!(shown, "3.0e−8 ± 5e−9");
    }

    #[test]
    fn a_large_ratio_has_only_the_figures_that_its_interval_justifies() {
        let narrow = within(10_674.0, 9_497.0, 11_997.0);
        assert_eq!(ratio(narrow), "10,700 (9,500 to 12,000)");
        assert_eq!(ratio(within(300.0, 4.0, 9_000.0)), "300 (4 to 9,000)");
    }

    #[test]
    fn an_estimate_shows_the_places_that_its_interval_earns() {
        let (share, count) = (Metric::yes_no("w", "W"), Metric::number("n", "N", ""));
        let win = within(0.507_81, 0.507_41, 0.508_21);
        assert_eq!(estimate(&share, win), "50.78% ± 0.04");
        assert_eq!(exact(&share, 0.507_802_77, win), "50.780%");
        assert_eq!(estimate(&share, within(0.0, 0.0, 0.037)), "0% (0.0 to 3.7)");
        assert_eq!(
            estimate(&count, within(43_210.4, 43_100.0, 43_320.8)),
            "43,210 ± 110"
        );
        let wide = within(4_193_767.0, 4_143_853.0, 4_243_681.0);
        assert_eq!(estimate(&count, wide), "4,194,000 ± 50,000");
        assert_eq!(justify(0.507_81, win), 0.5078);
        assert_eq!(estimate(&count, within(-7.0, -7.0, -7.0)), "−7");
        assert_eq!(
            estimate(&Metric::time(), within(1.25e-3, 1.2e-3, 1.3e-3)),
            "1.25 ± 0.05 ms"
        );
        assert_eq!(
            estimate(
                &count,
                Estimate {
                    low: Some(566.2),
                    ..Estimate::default()
                }
            ),
            "over 566"
        );
    }
}
