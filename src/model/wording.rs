//! Numbers as a reader wants them: in a fitting unit, and to the precision that they have.

use crate::model::spec::{Metric, Scale};
use crate::stats::interval::Estimate;
pub use crate::support::console::{listed, listed_up_to};
use crate::support::digits::{at_places, places, to_places};
pub use crate::support::digits::{fixed, rounded};
use crate::support::group_by::group_by;

/// A sentence names this many cells at most. Of more, it gives the extremes.
pub const MAX_NAMED: usize = 4;

const TIME_UNITS: [(f64, &str); 4] = [(1e-9, "ns"), (1e-6, "µs"), (1e-3, "ms"), (1.0, "s")];
const MEMORY_UNITS: [(f64, &str); 4] = [(1.0, "B"), (1e3, "kB"), (1e6, "MB"), (1e9, "GB")];
const WORK_UNITS: [(f64, &str); 4] = [(1.0, ""), (1e3, "k"), (1e6, "M"), (1e9, "G")];

/// A way to write the values of one metric that are near some size.
pub struct Unit {
    pub size: f64,
    /// Follows a number directly. It is empty for a count, whose unit a heading gives.
    pub suffix: String,
}

impl Unit {
    pub fn fitting(metric: &Metric, value: f64) -> Self {
        let ladder = match metric.scale {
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
        let (size, name) = ladder
            .into_iter()
            .rev()
            .find(|unit| unit.0 <= value.abs() * 1.000_001)
            .unwrap_or(ladder[0]);
        Self {
            size,
            suffix: format!(" {name}").trim_end().to_owned(),
        }
    }
}

/// One value of a metric, such as "1.25 ms".
pub fn amount(metric: &Metric, value: f64) -> String {
    let unit = Unit::fitting(metric, value);
    format!("{}{}", rounded(value / unit.size, 4), unit.suffix)
}

/// The places that an interval's reach justifies: one figure of it, or two if the first is small.
/// A reach of 100 or more keeps two figures, and so has places below 0.
fn justified(estimate: Estimate) -> Option<i32> {
    match (estimate.high? - estimate.low?) / 2.0 {
        reach @ 100.0.. => Some(1 - reach.log10().floor() as i32),
        reach => (reach > 0.0).then(|| places(reach / 3.0, 1) as i32),
    }
}

/// `number`, rounded as the estimate that it belongs to is.
pub fn justify(number: f64, estimate: Estimate) -> f64 {
    justified(estimate).map_or(number, |places| to_places(number, places))
}

/// Such as "50.78% ± 0.01", or "0% (0.0 to 3.7)" where the interval is lopsided.
pub fn estimate(metric: &Metric, estimate: Estimate) -> String {
    let unit = Unit::fitting(metric, estimate.value.unwrap_or(0.0));
    let scaled = estimate.map(|value| value / unit.size);
    let suffix = &unit.suffix;
    match (scaled, justified(scaled)) {
        (
            Estimate {
                value: Some(value),
                low: Some(low),
                high: Some(high),
            },
            Some(decimals),
        ) => {
            let reach = (high - low) / 2.0;
            let [shown, low_shown, high_shown, reach_shown] =
                [value, low, high, reach].map(|number| at_places(number, decimals));
            if (value - low - reach).abs() > 0.1 * reach {
                let shown = if value.fract() == 0.0 && decimals > 0 {
                    fixed(value, 0)
                } else {
                    shown
                };
                format!("{shown}{suffix} ({low_shown} to {high_shown})")
            } else if metric.scale == Scale::YesNo {
                format!("{shown}{suffix} ± {reach_shown}")
            } else {
                format!("{shown} ± {reach_shown}{suffix}")
            }
        }
        (
            Estimate {
                value: Some(value), ..
            },
            _,
        ) => format!("{}{suffix}", rounded(value, 4)),
        (Estimate { low: Some(low), .. }, _) => format!("over {}{suffix}", fixed(low, 0)),
        (
            Estimate {
                high: Some(high), ..
            },
            _,
        ) => format!("under {}{suffix}", fixed(high, 0)),
        _ => "–".to_owned(),
    }
}

/// An exact value, to one more place than the estimate beside it.
pub fn exact(metric: &Metric, exact: f64, beside: Estimate) -> String {
    let unit = Unit::fitting(metric, exact);
    let value = exact / unit.size;
    let text = match justified(beside.map(|value| value / unit.size)) {
        _ if (value - value.round()).abs() < 1e-11 * value.abs() || value == 0.0 => fixed(value, 0),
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

/// Such as "Game length (turns)".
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

/// Such as "0.31 (0.29 to 0.33)".
pub fn ratio(ratio: Estimate) -> String {
    match (ratio, justified(ratio)) {
        (
            Estimate {
                value: Some(value),
                low: Some(low),
                high: Some(high),
            },
            Some(decimals),
        ) => {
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
        (
            Estimate {
                value: Some(value), ..
            },
            _,
        ) => rounded(value, 3),
        _ => "–".to_owned(),
    }
}

pub fn p_value(p_value: f64) -> String {
    if p_value < 0.001 {
        "p < 0.001".to_owned()
    } else {
        format!("p = {}", fixed(p_value, 3))
    }
}

/// `text` in at most `letters` letters, with an ellipsis for its middle if need be.
pub fn shortened(text: &str, letters: usize) -> String {
    let all: Vec<char> = text.chars().collect();
    if all.len() <= letters {
        return text.to_owned();
    }
    let (head, tail) = (&all[..(letters - 1) / 2], &all[all.len() - letters / 2..]);
    head.iter().chain(&['…']).chain(tail).collect()
}

/// Such as "supported for a and b, and refuted for c". Too many names give way to their number.
pub fn by_outcome(outcomes: &[(String, String)]) -> String {
    let groups = group_by(outcomes, |(outcome, _)| outcome.clone());
    let part = |group: &Vec<&(String, String)>| {
        let (outcome, names) = (
            &group[0].0,
            Vec::from_iter(group.iter().map(|it| it.1.clone())),
        );
        match names.len() {
            1 if names[0].is_empty() => outcome.clone(),
            1..=MAX_NAMED => format!("{outcome} for {}", listed(&names)),
            many => format!("{outcome} for {many} of the {} cases", outcomes.len()),
        }
    };
    match &Vec::from_iter(groups.iter().map(part))[..] {
        [most @ .., last] if !most.is_empty() => format!("{}, and {last}", most.join(", ")),
        few => few.concat(),
    }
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
