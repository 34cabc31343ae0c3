//! Percentiles, and the whiskers of a box plot.

/// The percentiles that a [`Spread`] holds.
const PERCENTS: [u64; 5] = [5, 25, 50, 75, 95];
/// Tukey's limit on the length of a whisker, in interquartile ranges.
const WHISKER_IQRS: f64 = 1.5;
/// The maximum number of outliers to draw on each side of a box plot.
const MAX_OUTLIERS: usize = 20;

/// Distinct values in increasing order, each with how often it occurs.
pub type Levels = Vec<(f64, u64)>;

/// The range and percentiles of some values.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spread {
    pub min: f64,
    pub p05: f64,
    pub p25: f64,
    pub median: f64,
    pub p75: f64,
    pub p95: f64,
    pub max: f64,
}

/// The whiskers and outliers of a box plot.
#[derive(Clone, Debug, PartialEq)]
pub struct Whiskers {
    /// The lowest and highest values within 1.5 interquartile ranges of the box.
    pub ends: (f64, f64),
    /// An evenly spaced sample of the values beyond the whiskers, including the extremes.
    pub outliers: Vec<f64>,
}

impl Spread {
    pub fn constant(value: f64) -> Self {
        let [min, p05, p25, median, p75, p95, max] = [value; 7];
        Self {
            min,
            p05,
            p25,
            median,
            p75,
            p95,
            max,
        }
    }

    /// The ranks, from 0, that the percentiles of `count` values lie between.
    pub fn ranks(count: u64) -> Vec<u64> {
        let hundredths = PERCENTS.map(|percent| (count - 1) * percent);
        hundredths
            .iter()
            .flat_map(|rank| [rank / 100, rank.div_ceil(100)])
            .collect()
    }

    /// Computes the percentiles from the `values` at the [`ranks`](Self::ranks). It interpolates as
    /// spreadsheets, R and numpy do by default.
    pub fn new(count: u64, (min, max): (f64, f64), values: &[f64]) -> Self {
        let [p05, p25, median, p75, p95] = std::array::from_fn(|index| {
            let below = values[2 * index];
            let above = values[2 * index + 1];
            below + (above - below) * ((count - 1) * PERCENTS[index] % 100) as f64 / 100.0
        });
        Self {
            min,
            p05,
            p25,
            median,
            p75,
            p95,
            max,
        }
    }
}

impl Whiskers {
    /// Computes the whiskers from `levels`, which must not be empty.
    pub fn new(levels: &[(f64, u64)], &Spread { p25, p75, .. }: &Spread) -> Self {
        let max_length = WHISKER_IQRS * (p75 - p25);
        let low = levels
            .partition_point(|&(value, _)| value < p25 - max_length)
            .min(levels.len() - 1);
        let high = levels
            .partition_point(|&(value, _)| value <= p75 + max_length)
            .max(low + 1);
        let below = &levels[..low];
        let above = &levels[high..];
        let stride = |side: &[(f64, u64)]| side.len().div_ceil(MAX_OUTLIERS).max(1);
        let outliers = below
            .iter()
            .step_by(stride(below))
            .chain(above.iter().rev().step_by(stride(above)));
        let outliers = outliers.map(|&(value, _)| value).collect();
        Self {
            ends: (levels[low].0, levels[high - 1].0),
            outliers,
        }
    }
}

/// Sorts `values` and counts the equal ones.
pub fn levels(mut values: Vec<f64>) -> Levels {
    values.sort_unstable_by(f64::total_cmp);
    values
        .chunk_by(|a, b| a == b)
        .map(|equal| (equal[0], equal.len() as u64))
        .collect()
}

/// The value at each of `ranks`, from 0.
pub fn at_ranks(levels: &[(f64, u64)], ranks: &[u64]) -> Vec<f64> {
    ranks.iter().map(|&rank| at_rank(levels, rank)).collect()
}

fn at_rank(levels: &[(f64, u64)], rank: u64) -> f64 {
    let mut passed = 0;
    for &(value, count) in levels {
        passed += count;
        if passed > rank {
            return value;
        }
    }
    unreachable!("the rank is below the count")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_are_numpys_and_whiskers_end_on_data() {
        // numpy.percentile([1, 2, 2, 2, 3, 5, 8, 40], [5, 25, 50, 75, 95])
        let levels = levels(vec![8.0, 2.0, 40.0, 2.0, 3.0, 5.0, 1.0, 2.0]);
        let spread = Spread::new(8, (1.0, 40.0), &at_ranks(&levels, &Spread::ranks(8)));
        assert_eq!(
            [
                spread.p05,
                spread.p25,
                spread.median,
                spread.p75,
                spread.p95
            ],
            [1.35, 2.0, 2.5, 5.75, 28.8]
        );
        assert_eq!(
            Whiskers::new(&levels, &spread),
            Whiskers {
                ends: (1.0, 8.0),
                outliers: vec![40.0]
            }
        );
        let lone = Spread::new(1, (7.0, 7.0), &at_ranks(&[(7.0, 1)], &Spread::ranks(1)));
        assert_eq!(Whiskers::new(&[(7.0, 1)], &lone).ends, (7.0, 7.0));
    }
}
