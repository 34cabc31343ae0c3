//! A mergeable summary of one metric's values, whose size does not grow with their number.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// Each integer from 0 to just below this has a bin of its own.
const SMALL_INTEGER_LIMIT: usize = 4096;
/// 2⁵², from which on consecutive `f64` values are consecutive integers.
const INTEGER_SHIFT: f64 = (1u64 << 52) as f64;
/// Other values share a bin if they agree in sign, exponent and the top seven bits of the mantissa,
/// which makes a bin under 0.8% wide.
const BIN_SHIFT: u32 = 45;
/// For integers up to this size, the sum and the sum of squares of 2⁴⁰ trials fit 128 bits.
const MAX_EXACT_INTEGER: f64 = (1u64 << 40) as f64;

/// A histogram of values, with their moments and range.
///
/// Integers are summed exactly, so their order and grouping cannot matter. Fractions are rounded,
/// so tallies must be merged in a fixed order. The names of the fields are part of the stored
/// format.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tally {
    /// How often each small integer occurred, indexed by the integer.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    small: Vec<u64>,
    /// All other values, if there are any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    rest: Option<Box<OtherValues>>,
}

/// The values of a tally that are not small integers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct OtherValues {
    /// The count in each bin, by [`bin_key`].
    bins: BTreeMap<i32, u64>,
    min: f64,
    max: f64,
    whole: IntegerSums,
    fractional: Moments,
}

/// The exact count, sum and sum of squares of some integers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
struct IntegerSums {
    count: u64,
    sum: i128,
    squares: i128,
}

/// The count, mean and variance of some values.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Moments {
    pub count: u64,
    pub mean: f64,
    /// The sum of squared deviations from the mean.
    spread: f64,
}

/// One bin of a histogram. It includes `high` only if all the tally's values are integers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bin {
    pub low: f64,
    pub high: f64,
    pub count: u64,
}

impl Tally {
    /// Adds `times` copies of a finite `value`.
    #[inline]
    pub fn add(&mut self, value: f64, times: u64) {
        // Adding 2⁵² leaves a small integer in the low bits, which is much faster than a cast.
        let shifted = value + INTEGER_SHIFT;
        let index = shifted.to_bits().wrapping_sub(INTEGER_SHIFT.to_bits()) as usize;
        match self.small.get_mut(index) {
            Some(count) if shifted - INTEGER_SHIFT == value => *count += times,
            _ => self.add_slow(value, times),
        }
    }

    /// Adds a value that has no slot in `small` yet, or is not a small integer.
    fn add_slow(&mut self, value: f64, times: u64) {
        if times == 0 {
            return;
        }
        if is_small(value) {
            self.small
                .resize(self.small.len().max(value as usize + 1), 0);
            self.small[value as usize] += times;
            return;
        }
        let rest = self.rest.get_or_insert_with(OtherValues::empty);
        *rest.bins.entry(bin_key(value)).or_default() += times;
        rest.min = rest.min.min(value);
        rest.max = rest.max.max(value);
        if value.abs() <= MAX_EXACT_INTEGER && value as i64 as f64 == value {
            rest.whole.merge(IntegerSums::repeated(value as i64, times));
        } else {
            rest.fractional.merge(Moments {
                count: times,
                mean: value,
                spread: 0.0,
            });
        }
    }

    pub fn merge(&mut self, other: &Self) {
        self.small
            .resize(self.small.len().max(other.small.len()), 0);
        for (count, more) in self.small.iter_mut().zip(&other.small) {
            *count += more;
        }
        if let Some(more) = &other.rest {
            let rest = self.rest.get_or_insert_with(OtherValues::empty);
            for (&key, count) in &more.bins {
                *rest.bins.entry(key).or_default() += count;
            }
            rest.min = rest.min.min(more.min);
            rest.max = rest.max.max(more.max);
            rest.whole.merge(more.whole);
            rest.fractional.merge(more.fractional);
        }
    }

    pub fn moments(&self) -> Moments {
        let mut sums = self
            .rest
            .as_ref()
            .map(|rest| rest.whole)
            .unwrap_or_default();
        for (value, &times) in self.small.iter().enumerate() {
            sums.merge(IntegerSums::repeated(value as i64, times));
        }
        let mut moments = sums.moments();
        if let Some(rest) = &self.rest {
            moments.merge(rest.fractional);
        }
        moments
    }

    /// How many of the values are 0.
    pub fn zeros(&self) -> u64 {
        self.small.first().copied().unwrap_or(0)
    }

    /// The minimum and maximum, or `None` if the tally is empty.
    pub fn range(&self) -> Option<(f64, f64)> {
        let small = self.small_bins().map(|bin| (bin.low, bin.high));
        let rest = self.rest.iter().map(|rest| (rest.min, rest.max));
        small
            .chain(rest)
            .reduce(|(min, max), (low, high)| (min.min(low), max.max(high)))
    }

    /// The nonempty bins, in increasing order.
    pub fn bins(&self) -> Vec<Bin> {
        let mut bins: Vec<Bin> = self.small_bins().collect();
        if let Some(rest) = &self.rest {
            let whole = rest.fractional.count == 0;
            bins.extend(rest.bins.iter().map(|(&key, &count)| {
                let (low, high) = bin_edges(key, whole);
                Bin { low, high, count }
            }));
            bins.sort_by(|a, b| a.low.total_cmp(&b.low));
        }
        bins
    }

    fn small_bins(&self) -> impl Iterator<Item = Bin> {
        let filled = self
            .small
            .iter()
            .enumerate()
            .filter(|(_, count)| **count > 0);
        filled.map(|(value, &count)| Bin {
            low: value as f64,
            high: value as f64,
            count,
        })
    }
}

impl FromIterator<f64> for Tally {
    fn from_iter<I: IntoIterator<Item = f64>>(values: I) -> Self {
        let mut tally = Self::default();
        for value in values {
            tally.add(value, 1);
        }
        tally
    }
}

fn is_small(value: f64) -> bool {
    (0.0..SMALL_INTEGER_LIMIT as f64).contains(&value) && value as usize as f64 == value
}

/// The key of the bin that holds `value`. Keys sort as values do, so negative values have negative
/// keys.
fn bin_key(value: f64) -> i32 {
    let magnitude = (value.abs().to_bits() >> BIN_SHIFT) as i32;
    if value < 0.0 { !magnitude } else { magnitude }
}

/// The lower and upper edges of a bin. If `whole` is set, they are the first and last integers in
/// it.
fn bin_edges(key: i32, whole: bool) -> (f64, f64) {
    let magnitude = if key < 0 { !key } else { key } as u64;
    let near = f64::from_bits(magnitude << BIN_SHIFT);
    let far = f64::from_bits((magnitude + 1) << BIN_SHIFT).min(f64::MAX);
    let (near, far) = if whole {
        (near.ceil(), far.ceil() - 1.0)
    } else {
        (near, far)
    };
    if key < 0 { (-far, -near) } else { (near, far) }
}

impl OtherValues {
    fn empty() -> Box<Self> {
        Box::new(Self {
            bins: BTreeMap::new(),
            min: f64::MAX,
            max: f64::MIN,
            whole: IntegerSums::default(),
            fractional: Moments::default(),
        })
    }
}

impl IntegerSums {
    /// The sums of `times` copies of `value`.
    fn repeated(value: i64, times: u64) -> Self {
        let sum = i128::from(value) * i128::from(times);
        Self {
            count: times,
            sum,
            squares: sum * i128::from(value),
        }
    }

    fn merge(&mut self, other: Self) {
        self.count += other.count;
        self.sum += other.sum;
        self.squares += other.squares;
    }

    fn moments(self) -> Moments {
        if self.count == 0 {
            return Moments::default();
        }
        // Centring on an integer near the mean, in exact arithmetic, avoids catastrophic
        // cancellation.
        let count = i128::from(self.count);
        let centre = self.sum / count;
        let offset = self.sum - centre * count;
        let squares = self.squares - centre * (self.sum + offset);
        let spread = squares as f64 - (offset * offset) as f64 / count as f64;
        let mean = if offset == 0 {
            centre as f64
        } else {
            self.sum as f64 / count as f64
        };
        Moments {
            count: self.count,
            mean,
            spread: spread.max(0.0),
        }
    }
}

impl Moments {
    /// Combines the moments of two groups, by Chan's formula.
    fn merge(&mut self, other: Self) {
        if self.count == 0 {
            *self = other;
        } else if other.count > 0 {
            let share = other.count as f64 / (self.count + other.count) as f64;
            let difference = other.mean - self.mean;
            self.spread += other.spread + difference * difference * self.count as f64 * share;
            self.mean += difference * share;
            self.count += other.count;
        }
    }

    /// The sample standard deviation, which needs two values.
    pub fn sd(&self) -> Option<f64> {
        (self.count > 1).then(|| (self.spread / (self.count - 1) as f64).sqrt())
    }

    pub fn new(count: u64, mean: f64, sd: f64) -> Self {
        Self {
            count,
            mean,
            spread: sd * sd * count.saturating_sub(1) as f64,
        }
    }

    /// The moments with an effective sample size of `distinct`, for when the other values are only
    /// copies.
    pub fn with_effective_count(self, distinct: Option<u64>) -> Self {
        match distinct {
            Some(count) if count < self.count => Self {
                count,
                spread: self.spread * count as f64 / self.count as f64,
                ..self
            },
            _ => self,
        }
    }

    pub fn standard_error(&self) -> Option<f64> {
        Some(self.sd()? / (self.count as f64).sqrt())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::support::random::Stream;

    fn mixed_values(stream: &mut Stream, whole: bool) -> Vec<f64> {
        let scale = [5.0, 3e3, 1e6, 1e11][stream.below(4)];
        let values = (0..2 + stream.below(200)).map(|_| (stream.unit() - 0.2) * scale);
        values
            .map(|value| if whole { value.round() } else { value })
            .collect()
    }

    #[test]
    fn moments_and_bins_equal_the_plain_two_pass_answer() {
        let mut stream = Stream::new(1);
        for round in 0..400 {
            let values = mixed_values(&mut stream, round % 2 == 0);
            let tally: Tally = values.iter().copied().collect();
            let count = values.len() as f64;
            let mean = values.iter().sum::<f64>() / count;
            let variance = values.iter().map(|v| (v - mean).powi(2)).sum::<f64>() / (count - 1.0);
            let moments = tally.moments();
            assert!((moments.mean - mean).abs() <= 1e-12 * (1.0 + variance.sqrt()));
            assert!((moments.sd().unwrap() - variance.sqrt()).abs() <= 1e-12 * variance.sqrt());
            for bin in tally.bins() {
                let inside = values
                    .iter()
                    .filter(|&&v| bin.low <= v && v <= bin.high)
                    .count();
                assert_eq!(bin.count, inside as u64, "{bin:?}");
            }
        }
    }

    #[test]
    fn whole_numbers_give_the_same_tally_however_they_are_split() {
        let mut stream = Stream::new(2);
        for _ in 0..200 {
            let values = mixed_values(&mut stream, true);
            let (front, back) = values.split_at(stream.below(values.len()));
            let mut merged: Tally = back.iter().copied().collect();
            merged.merge(&front.iter().copied().collect());
            assert_eq!(merged, values.iter().copied().collect());
        }
    }

    #[test]
    fn a_small_spread_about_a_large_mean_survives() {
        let tally: Tally = [1e12, 1e12 + 1.0, 1e12 + 2.0].into_iter().collect();
        assert_eq!(
            (tally.moments().mean, tally.moments().sd()),
            (1e12 + 1.0, Some(1.0))
        );
    }
}
