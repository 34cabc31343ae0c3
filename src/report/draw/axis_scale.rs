//! Chooses an axis's range and ticks, and maps data onto the axis for plotters.

use std::ops::Range;

use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter};

use super::figure::Axis;
use super::text::printable;
use crate::model::spec::{Metric, Scale};
use crate::model::wording::{DisplayUnit, amount, fixed, rounded};

/// The space beyond the data at each end of an axis, as a fraction of the data's range.
const PADDING: f64 = 0.05;
/// A range below this fraction of the values is rounding error, so the data counts as constant.
const MIN_RELATIVE_RANGE: f64 = 1e-9;
const MAX_LINEAR_TICKS: usize = 11;
/// A log axis whose ends differ by no more than this factor gets linear ticks, since it would
/// have too few of its own.
const MAX_RATIO_FOR_LINEAR_TICKS: f64 = 8.0;
/// Swept values are used as ticks only if each gap is at least this fraction of a label's room.
const MIN_LEVEL_SPACING: f64 = 0.8;
/// Magnitudes are clamped to these limits, so that no sum or ratio overflows.
const MIN_MAGNITUDE: f64 = 1e-150;
const MAX_MAGNITUDE: f64 = 1e150;

/// An axis fitted to its data. plotters' own axes hang on an infinite range and have no units.
#[derive(Clone)]
pub struct AxisScale {
    /// The axis's title, with any unit.
    pub title: String,
    ticks: Vec<AxisTick>,
    is_log: bool,
    /// The value at the left or bottom end, as a base-10 logarithm on a log axis.
    start: f64,
    /// The value at the right or top end, as a base-10 logarithm on a log axis.
    end: f64,
}

#[derive(Clone)]
struct AxisTick {
    value: f64,
    /// The label, which is empty for a minor tick.
    label: String,
}

impl AxisTick {
    fn new(value: f64, label: String) -> Self {
        Self { value, label }
    }
}

impl AxisScale {
    /// Fits `axis` to `data`, with room for about `max_labels` labels.
    pub fn new(axis: &Axis, data: &[f64], max_labels: usize) -> Self {
        let max_labels = max_labels.max(2);
        if axis.names.is_empty() {
            Self::numeric(axis, data, max_labels)
        } else {
            Self::categorical(axis, max_labels)
        }
    }

    /// Returns a scale whose named rows run downwards. The caller draws the names.
    pub fn for_rows(axis: &Axis) -> Self {
        let rows = axis.names.len();
        Self {
            title: axis.title.clone(),
            ticks: (0..rows)
                .map(|row| AxisTick::new(row as f64, String::new()))
                .collect(),
            is_log: false,
            start: rows as f64 - 0.5,
            end: -0.5,
        }
    }

    fn categorical(axis: &Axis, max_labels: usize) -> Self {
        let ticks = axis
            .names
            .iter()
            .enumerate()
            .step_by(axis.names.len().div_ceil(max_labels))
            .map(|(index, name)| AxisTick::new(index as f64, printable(name)))
            .collect();
        Self {
            title: axis.title.clone(),
            ticks,
            is_log: false,
            start: -0.5,
            end: axis.names.len() as f64 - 0.5,
        }
    }

    fn numeric(axis: &Axis, data: &[f64], max_labels: usize) -> Self {
        let is_log = axis.is_log && data.iter().any(|&value| value > 0.0);
        let mut scale = Self {
            title: String::new(),
            ticks: Vec::new(),
            is_log,
            start: 0.0,
            end: 1.0,
        };
        scale.fit_range(&[data, &axis.must_cover].concat());
        let Range {
            start: low,
            end: high,
        } = scale.range();
        let metric = axis.metric.as_ref();
        let mut unit = metric.map(|metric| metric.unit.clone()).unwrap_or_default();
        if scale.has_room_for(&axis.levels, max_labels) {
            scale.ticks = axis
                .levels
                .iter()
                .map(|&level| AxisTick::new(level, rounded(level, 6)))
                .collect();
        } else if is_log && high / low > MAX_RATIO_FOR_LINEAR_TICKS {
            scale.ticks = log_ticks(axis, low, high, max_labels);
            if metric.is_some_and(has_display_unit) {
                // Each label carries its own unit.
                unit.clear();
            }
        } else {
            let display_unit =
                metric.map(|metric| DisplayUnit::fitting(metric, high.abs().max(low.abs())));
            let integers_only =
                !axis.levels.is_empty() && axis.levels.iter().all(|level| level.fract() == 0.0);
            scale.ticks = linear_ticks(
                low,
                high,
                max_labels.min(MAX_LINEAR_TICKS),
                display_unit.as_ref().map_or(1.0, |unit| unit.size),
                integers_only,
            );
            if let Some(display_unit) = display_unit
                && !display_unit.suffix.is_empty()
            {
                unit = display_unit.suffix.trim().to_owned();
            }
        }
        scale.title = title_with_unit(axis, &unit, is_log);
        scale
    }

    /// Whether the swept `levels` are few enough, and far enough apart, to be the ticks.
    fn has_room_for(&self, levels: &[f64], max_labels: usize) -> bool {
        let min_gap = MIN_LEVEL_SPACING / max_labels as f64;
        (2..=max_labels).contains(&levels.len())
            && levels
                .windows(2)
                .all(|pair| self.fraction(pair[1]) - self.fraction(pair[0]) >= min_gap)
    }

    /// Returns each label with its place along the axis, from 0 to 1.
    pub fn labels(&self) -> impl Iterator<Item = (f64, &str)> {
        self.ticks
            .iter()
            .filter(|tick| !tick.label.is_empty())
            .map(|tick| (self.fraction(tick.value), tick.label.as_str()))
    }

    /// Drops each label that would overlap the one before, on an axis of `length` pixels.
    /// `label_size` measures a label along the axis. Returns how many labels were dropped.
    pub fn drop_overlapping_labels(
        &mut self,
        length: f64,
        label_size: impl Fn(&str) -> f64,
    ) -> usize {
        let mut previous_end = f64::MIN;
        let mut dropped = 0;
        for index in 0..self.ticks.len() {
            let centre = self.fraction(self.ticks[index].value) * length;
            let label = &mut self.ticks[index].label;
            if label.is_empty() {
                continue;
            }
            let half_size = label_size(label) / 2.0;
            if centre - half_size >= previous_end {
                previous_end = centre + half_size;
            } else {
                label.clear();
                dropped += 1;
            }
        }
        dropped
    }

    /// Sets the range to cover `data`, with some padding at each end.
    fn fit_range(&mut self, data: &[f64]) {
        let mut low = f64::MAX;
        let mut high = f64::MIN;
        for &value in data.iter().filter(|&&value| self.can_show(value)) {
            let value = self.transform(value);
            low = low.min(value);
            high = high.max(value);
        }
        if low > high {
            low = 0.0;
            high = 1.0;
        }
        let magnitude = high.abs().max(MIN_MAGNITUDE);
        // Constant data has no range, so it gets half a unit or a tenth of its value each side.
        let padding = if high - low > MIN_RELATIVE_RANGE * magnitude {
            PADDING * (high - low)
        } else if self.is_log || high == 0.0 {
            0.5
        } else {
            0.1 * magnitude
        };
        self.start = low - padding;
        self.end = high + padding;
    }

    /// Makes a linear axis start at exactly 0, so that bars stand on it.
    pub fn start_at_zero(&mut self) {
        if !self.is_log {
            self.start = 0.0;
            self.ticks.retain(|tick| tick.value >= 0.0);
        }
    }

    /// Converts a value to the units of `start` and `end`.
    fn transform(&self, value: f64) -> f64 {
        if self.is_log {
            value.clamp(MIN_MAGNITUDE, MAX_MAGNITUDE).log10()
        } else {
            value.clamp(-MAX_MAGNITUDE, MAX_MAGNITUDE)
        }
    }

    /// Whether `value` is finite and, on a log axis, positive.
    pub fn can_show(&self, value: f64) -> bool {
        value.is_finite() && (!self.is_log || value > 0.0)
    }

    /// Returns the place of `value` along the axis, clamped to between 0 and 1.
    fn fraction(&self, value: f64) -> f64 {
        ((self.transform(value) - self.start) / (self.end - self.start)).clamp(0.0, 1.0)
    }
}

impl Ranged for AxisScale {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, (from, to): (i32, i32)) -> i32 {
        from + (self.fraction(*value) * f64::from(to - from)).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        // plotters also asks for the points of a minor grid, which these charts do not have.
        if hint.weight().allow_light_points() {
            return Vec::new();
        }
        self.ticks.iter().map(|tick| tick.value).collect()
    }

    fn range(&self) -> Range<f64> {
        if self.is_log {
            10f64.powf(self.start)..10f64.powf(self.end)
        } else {
            self.start..self.end
        }
    }
}

impl ValueFormatter<f64> for AxisScale {
    fn format_ext(&self, value: &f64) -> String {
        self.ticks
            .iter()
            .find(|tick| tick.value == *value)
            .map(|tick| tick.label.clone())
            .unwrap_or_default()
    }
}

/// Whether a metric's values are rescaled for display, as to milliseconds or percentages.
fn has_display_unit(metric: &Metric) -> bool {
    metric.is_measured() || metric.scale == Scale::YesNo
}

/// Returns a title such as "Time (ms, log scale)". A title that the user wrote gets only a unit,
/// and only if the values are rescaled for display.
fn title_with_unit(axis: &Axis, unit: &str, is_log: bool) -> String {
    let title_has_unit = axis
        .title
        .to_lowercase()
        .split([' ', '(', ')', '[', ']', ',', '/'])
        .any(|word| word == unit.to_lowercase());
    let may_add_unit = !axis.has_user_title || axis.metric.as_ref().is_some_and(has_display_unit);
    let mut notes = Vec::new();
    if may_add_unit && !unit.is_empty() && !title_has_unit {
        notes.push(unit);
    }
    if is_log && !axis.has_user_title {
        notes.push("log scale");
    }
    if notes.is_empty() {
        return axis.title.clone();
    }
    format!("{} ({})", axis.title, notes.join(", "))
        .trim_start()
        .to_owned()
}

/// Returns evenly spaced ticks whose step is 1, 2 or 5 times a power of ten. The step and the
/// labels are in multiples of `unit`.
fn linear_ticks(
    low: f64,
    high: f64,
    max_labels: usize,
    unit: f64,
    integers_only: bool,
) -> Vec<AxisTick> {
    let low = low / unit;
    let high = high / unit;
    let min_step = ((high - low) / max_labels as f64).max(if integers_only { 1.0 } else { 0.0 });
    let power = 10f64.powf(min_step.log10().floor());
    let step = [1.0, 2.0, 5.0]
        .into_iter()
        .map(|digit| digit * power)
        .find(|&step| step >= min_step)
        .unwrap_or(10.0 * power);
    // The small addition keeps rounding error from giving a step such as 0.1 a second decimal.
    let decimals = (-(step.log10() + 1e-9).floor()).max(0.0) as usize;
    let label = |value: f64| match step {
        1e6..1e12 if value != 0.0 => format!("{}M", fixed(value / 1e6, 0)),
        _ => fixed(value, decimals),
    };
    let multiples = (low / step).ceil() as i64..=(high / step).floor() as i64;
    multiples
        .map(|multiple| multiple as f64 * step)
        .map(|value| AxisTick::new(value * unit, label(value)))
        .collect()
}

/// Returns ticks at the powers of ten, and at 2 and 5 times each where there is room.
fn log_ticks(axis: &Axis, low: f64, high: f64, max_labels: usize) -> Vec<AxisTick> {
    let decades = (high / low).log10();
    let digits: &[f64] = if 3.0 * decades <= max_labels as f64 + 1.0 || decades < 2.0 {
        &[1.0, 2.0, 5.0]
    } else {
        &[1.0]
    };
    let decades_per_label = (decades / max_labels as f64).ceil() as i32;
    // Very small and very large numbers are written as powers, if every tick is a power of ten.
    let writes_all_digits = (low > 1e-4 && high < 1e6) || digits.len() > 1;
    let mut ticks = Vec::new();
    for power in low.log10().floor() as i32..=high.log10().ceil() as i32 {
        for digit in digits {
            let value = digit * 10f64.powi(power);
            if !(low..=high).contains(&value) {
                continue;
            }
            let label = if power % decades_per_label != 0 {
                String::new()
            } else if let Some(metric) = &axis.metric
                && has_display_unit(metric)
            {
                amount(metric, value)
            } else if writes_all_digits {
                rounded(value, 1)
            } else {
                format!("10{}", superscript(power))
            };
            ticks.push(AxisTick::new(value, label));
        }
    }
    ticks
}

fn superscript(power: i32) -> String {
    const DIGITS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];
    let raised = |digit: char| {
        digit
            .to_digit(10)
            .map_or('⁻', |digit| DIGITS[digit as usize])
    };
    power.to_string().chars().map(raised).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(axis: &Axis, data: &[f64]) -> Vec<String> {
        AxisScale::new(axis, data, 6)
            .ticks
            .into_iter()
            .map(|tick| tick.label)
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
        assert_eq!(
            AxisScale::new(&time, &[0.0011, 0.0019], 6).title,
            "Time (ms)"
        );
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
        for (a, b, is_log) in itertools::iproduct!(extremes, extremes, [true, false]) {
            let scale = AxisScale::new(
                &Axis {
                    is_log,
                    ..Axis::default()
                },
                &[a, b],
                6,
            );
            let labelled = scale
                .ticks
                .iter()
                .filter(|tick| !tick.label.is_empty())
                .count();
            assert!(
                (1..=8).contains(&labelled),
                "{labelled} ticks for {a}, {b}, {is_log}"
            );
            assert!(!scale.can_show(a) || (0.0..=1.0).contains(&scale.fraction(a)));
        }
    }
}
