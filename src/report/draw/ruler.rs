//! Choosing an axis's range and its round ticks, as coordinates for plotters.

use std::ops::Range;

use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter};

use super::figure::Axis;
use super::text::printable;
use crate::model::spec::Scale;
use crate::model::wording::{DisplayUnit, amount, fixed, rounded};

/// Room left beyond the data at each end, as a share of the range.
const PADDING: f64 = 0.05;
const MAX_LINEAR_TICKS: usize = 11;
/// Sizes outside these are drawn as if they were these, so that no sum overflows.
const TINY: f64 = 1e-150;
const HUGE: f64 = 1e150;

/// An axis fitted to its data. plotters' own hang on an infinite range, and know no units.
#[derive(Clone)]
pub struct Ruler {
    pub title: String,
    /// Each with its label, which a minor tick lacks.
    ticks: Vec<(f64, String)>,
    is_log: bool,
    low: f64,
    high: f64,
}

impl Ruler {
    /// `most` is how many labels there is room for.
    pub fn new(axis: &Axis, data: &[f64], most: usize) -> Self {
        let most = most.max(2);
        if !axis.names.is_empty() {
            let names = axis
                .names
                .iter()
                .enumerate()
                .step_by(axis.names.len().div_ceil(most));
            let ticks = names
                .map(|(index, name)| (index as f64, printable(name)))
                .collect();
            return Self {
                title: axis.title.clone(),
                ticks,
                is_log: false,
                low: -0.5,
                high: axis.names.len() as f64 - 0.5,
            };
        }
        let is_log = axis.is_log && data.iter().any(|&value| value > 0.0);
        let mut ruler = Self {
            title: axis.title.clone(),
            ticks: Vec::new(),
            is_log,
            low: 0.0,
            high: 1.0,
        };
        ruler.span(data);
        let Range {
            start: low,
            end: high,
        } = ruler.range();
        let fits_levels = axis.levels.len() >= 2 && axis.levels.len() <= most && {
            let shares: Vec<f64> = axis
                .levels
                .iter()
                .map(|&level| ruler.share(level))
                .collect();
            shares
                .windows(2)
                .all(|pair| pair[1] - pair[0] >= 0.8 / most as f64)
        };
        let mut unit = axis
            .metric
            .as_ref()
            .map(|metric| metric.unit.clone())
            .unwrap_or_default();
        if fits_levels {
            ruler.ticks = axis
                .levels
                .iter()
                .map(|&level| (level, rounded(level, 6)))
                .collect();
        } else if is_log && high / low > 8.0 {
            ruler.ticks = log_ticks(axis, low, high, most);
            if axis
                .metric
                .as_ref()
                .is_some_and(|metric| metric.is_measured() || metric.scale == Scale::YesNo)
            {
                unit.clear();
            }
        } else {
            let scale = axis
                .metric
                .as_ref()
                .map(|metric| DisplayUnit::fitting(metric, high.abs().max(low.abs())));
            let is_whole =
                !axis.levels.is_empty() && axis.levels.iter().all(|level| level.fract() == 0.0);
            ruler.ticks = linear_ticks(
                low,
                high,
                most.min(MAX_LINEAR_TICKS),
                scale.as_ref().map_or(1.0, |unit| unit.size),
                is_whole,
            );
            if let Some(scale) = scale.filter(|scale| !scale.suffix.is_empty()) {
                unit = scale.suffix.trim().to_owned();
            }
        }
        ruler.title = titled(axis, &unit, is_log);
        ruler
    }

    /// For a list that runs downwards, and whose labels are drawn apart.
    pub fn of_rows(axis: &Axis) -> Self {
        let ticks = (0..axis.names.len())
            .map(|row| (row as f64, String::new()))
            .collect();
        let low = axis.names.len() as f64 - 0.5;
        Self {
            title: axis.title.clone(),
            ticks,
            is_log: false,
            low,
            high: -0.5,
        }
    }

    /// Each with how far along the axis it is.
    pub fn labels(&self) -> impl Iterator<Item = (f64, &str)> {
        let labelled = self.ticks.iter().filter(|tick| !tick.1.is_empty());
        labelled.map(|(value, label)| (self.share(*value), label.as_str()))
    }

    /// Drops each label that would touch the one before, on an axis of `length`. True if none would.
    pub fn thin(&mut self, length: f64, extent: impl Fn(&str) -> f64) -> bool {
        let (mut taken, mut is_whole) = (f64::MIN, true);
        for index in 0..self.ticks.len() {
            let middle = self.share(self.ticks[index].0) * length;
            let label = &mut self.ticks[index].1;
            let reach = extent(label) / 2.0;
            if label.is_empty() {
                continue;
            } else if middle - reach >= taken {
                taken = middle + reach;
            } else {
                label.clear();
                is_whole = false;
            }
        }
        is_whole
    }

    fn span(&mut self, data: &[f64]) {
        let placed = data
            .iter()
            .filter(|&&value| self.shows(value))
            .map(|&value| self.transform(value));
        let (low, high) = placed.fold((f64::MAX, f64::MIN), |(low, high), value| {
            (low.min(value), high.max(value))
        });
        let (low, high) = if low > high { (0.0, 1.0) } else { (low, high) };
        let padding = match high - low {
            range if range > 1e-9 * high.abs().max(TINY) => PADDING * range,
            _ if self.is_log || high == 0.0 => 0.5,
            _ => 0.1 * high.abs().max(TINY),
        };
        (self.low, self.high) = (low - padding, high + padding);
    }

    /// For bars, which stand on the axis.
    pub fn start_at_zero(&mut self) {
        if !self.is_log {
            self.low = 0.0;
            self.ticks.retain(|tick| tick.0 >= 0.0);
        }
    }

    fn transform(&self, value: f64) -> f64 {
        if self.is_log {
            value.clamp(TINY, HUGE).log10()
        } else {
            value.clamp(-HUGE, HUGE)
        }
    }

    pub fn shows(&self, value: f64) -> bool {
        value.is_finite() && (!self.is_log || value > 0.0)
    }

    /// How far along the axis a value is, from 0 to 1. One beyond an end is at that end.
    fn share(&self, value: f64) -> f64 {
        ((self.transform(value) - self.low) / (self.high - self.low)).clamp(0.0, 1.0)
    }
}

impl Ranged for Ruler {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, (from, to): (i32, i32)) -> i32 {
        from + (self.share(*value) * f64::from(to - from)).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        let is_for_a_finer_grid = hint.weight().allow_light_points();
        self.ticks
            .iter()
            .map(|tick| tick.0)
            .filter(|_| !is_for_a_finer_grid)
            .collect()
    }

    fn range(&self) -> Range<f64> {
        let [low, high] =
            [self.low, self.high].map(|end| if self.is_log { 10f64.powf(end) } else { end });
        low..high
    }
}

impl ValueFormatter<f64> for Ruler {
    fn format_ext(&self, value: &f64) -> String {
        self.ticks
            .iter()
            .find(|tick| tick.0 == *value)
            .map(|tick| tick.1.clone())
            .unwrap_or_default()
    }
}

/// Such as "Time (ms, log scale)". A user's own title gets only a unit that the ticks leave unsaid.
fn titled(axis: &Axis, unit: &str, is_log: bool) -> String {
    let title = axis.title.to_lowercase();
    let is_a_word = |word: &str| word == unit.to_lowercase();
    let is_scaled = axis
        .metric
        .as_ref()
        .is_some_and(|it| it.is_measured() || it.scale == Scale::YesNo);
    let is_said = unit.is_empty()
        || title
            .split([' ', '(', ')', '[', ']', ',', '/'])
            .any(is_a_word)
        || axis.has_own_title && !is_scaled;
    let notes = [
        (!is_said).then_some(unit),
        (is_log && !axis.has_own_title).then_some("log scale"),
    ];
    match Vec::from_iter(notes.into_iter().flatten()).join(", ") {
        notes if notes.is_empty() => axis.title.clone(),
        notes => format!("{} ({notes})", axis.title).trim_start().to_owned(),
    }
}

/// Multiples of 1, 2 or 5 times a power of ten, counted in `unit`s.
fn linear_ticks(low: f64, high: f64, most: usize, unit: f64, is_whole: bool) -> Vec<(f64, String)> {
    let (low, high) = (low / unit, high / unit);
    let least = ((high - low) / most as f64).max(if is_whole { 1.0 } else { 0.0 });
    let power = 10f64.powf(least.log10().floor());
    let step = [1.0, 2.0, 5.0]
        .into_iter()
        .map(|digit| digit * power)
        .find(|&step| step >= least)
        .unwrap_or(10.0 * power);
    let decimals = (-(step.log10() + 1e-9).floor()).max(0.0) as usize;
    let label = |value: f64| match step {
        1e6..1e12 if value != 0.0 => format!("{}M", fixed(value / 1e6, 0)),
        _ => fixed(value, decimals),
    };
    let multiples = (low / step).ceil() as i64..=(high / step).floor() as i64;
    multiples
        .map(|multiple| multiple as f64 * step)
        .map(|value| (value * unit, label(value)))
        .collect()
}

/// Powers of ten, with 2 and 5 between them where there is room.
fn log_ticks(axis: &Axis, low: f64, high: f64, most: usize) -> Vec<(f64, String)> {
    let decades = (high / low).log10();
    let digits: &[f64] = if 3.0 * decades <= most as f64 + 1.0 || decades < 2.0 {
        &[1.0, 2.0, 5.0]
    } else {
        &[1.0]
    };
    let stride = (decades / most as f64).ceil() as i32;
    let is_plain = low > 1e-4 && high < 1e6 || digits.len() > 1;
    let mut ticks = Vec::new();
    for power in low.log10().floor() as i32..=high.log10().ceil() as i32 {
        for value in digits
            .iter()
            .map(|digit| digit * 10f64.powi(power))
            .filter(|value| (low..=high).contains(value))
        {
            let label = match &axis.metric {
                _ if power % stride != 0 => String::new(),
                Some(metric) if metric.is_measured() || metric.scale == Scale::YesNo => {
                    amount(metric, value)
                }
                _ if is_plain => rounded(value, 1),
                _ => format!("10{}", superscript(power)),
            };
            ticks.push((value, label));
        }
    }
    ticks
}

fn superscript(power: i32) -> String {
    const DIGITS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];
    power
        .to_string()
        .chars()
        .map(|digit| {
            digit
                .to_digit(10)
                .map_or('⁻', |digit| DIGITS[digit as usize])
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::spec::Metric;

    fn labels(axis: &Axis, data: &[f64]) -> Vec<String> {
        Ruler::new(axis, data, 6)
            .ticks
            .into_iter()
            .map(|tick| tick.1)
            .collect()
    }

    #[test]
    fn ticks_are_round_and_in_a_fitting_unit() {
        let time = Axis {
            title: "Time".into(),
            metric: Some(Metric::time()),
            ..Axis::default()
        };
        assert_eq!(
            labels(&time, &[0.0011, 0.0019]),
            ["1.2", "1.4", "1.6", "1.8"]
        );
        assert_eq!(Ruler::new(&time, &[0.0011, 0.0019], 6).title, "Time (ms)");
        assert_eq!(
            labels(
                &Axis {
                    is_log: true,
                    ..time
                },
                &[1e-4, 0.1]
            ),
            ["100 µs", "1 ms", "10 ms", "100 ms"]
        );
        assert_eq!(
            labels(
                &Axis {
                    is_log: true,
                    ..Axis::default()
                },
                &[2e4, 3e7]
            ),
            ["10⁵", "10⁶", "10⁷"]
        );
    }

    #[test]
    fn any_data_gives_a_few_ticks_and_places_on_the_axis() {
        let extremes = [
            0.0,
            1.0,
            -3.0,
            1e-300,
            1e300,
            f64::MAX,
            f64::MIN,
            f64::NAN,
            f64::INFINITY,
            1e15 + 1.0,
            1e15,
        ];
        for (a, b, is_log) in extremes.iter().flat_map(|&a| {
            extremes
                .iter()
                .flat_map(move |&b| [(a, b, true), (a, b, false)])
        }) {
            let ruler = Ruler::new(
                &Axis {
                    is_log,
                    ..Axis::default()
                },
                &[a, b],
                6,
            );
            let labelled = ruler.ticks.iter().filter(|tick| !tick.1.is_empty()).count();
            assert!(
                (1..=8).contains(&labelled),
                "{labelled} ticks for {a}, {b}, {is_log}"
            );
            assert!(!ruler.shows(a) || (0.0..=1.0).contains(&ruler.share(a)));
        }
    }
}
