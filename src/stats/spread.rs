//! Percentiles and box plots, from values in rising order.

/// No box plot needs more dots on one side than this.
const MAX_OUTLIERS: usize = 20;

#[derive(Clone, Debug, PartialEq)]
pub struct Spread {
    pub min: f64,
    pub p05: f64,
    pub p25: f64,
    pub median: f64,
    pub p75: f64,
    pub p95: f64,
    pub max: f64,
    /// The furthest values within one and a half box heights of the box.
    pub whiskers: (f64, f64),
    /// An even sample of the values beyond the whiskers, with the extremes.
    pub outliers: Vec<f64>,
}

impl Spread {
    /// `levels` are values in rising order, each with how often it occurs.
    pub fn of(levels: &[(f64, u64)]) -> Option<Self> {
        let (min, max) = (levels.first()?.0, levels.last()?.0);
        let [p05, p25, median, p75, p95] =
            [5, 25, 50, 75, 95].map(|percent| percentile(levels, percent));
        let reach = 1.5 * (p75 - p25);
        let low = levels.partition_point(|level| level.0 < p25 - reach).min(levels.len() - 1);
        let high = levels.partition_point(|level| level.0 <= p75 + reach).max(low + 1);
        let (below, above) = (&levels[..low], &levels[high..]);
        let stride = |side: &[(f64, u64)]| side.len().div_ceil(MAX_OUTLIERS).max(1);
        let outliers =
            below.iter().step_by(stride(below)).chain(above.iter().rev().step_by(stride(above)));
        let outliers = outliers.map(|level| level.0).collect();
        Some(Self {
            min,
            p05,
            p25,
            median,
            p75,
            p95,
            max,
            whiskers: (levels[low].0, levels[high - 1].0),
            outliers,
        })
    }
}

/// Interpolates between ranks, as spreadsheets, R and numpy do by default.
fn percentile(levels: &[(f64, u64)], percent: u64) -> f64 {
    let hundredths = (levels.iter().map(|level| level.1).sum::<u64>() - 1) * percent;
    let at = |rank: u64| {
        let mut passed = 0;
        let found = levels.iter().find(|level| {
            passed += level.1;
            passed > rank
        });
        found.expect("the rank is below the count").0
    };
    let (below, above) = (at(hundredths / 100), at(hundredths.div_ceil(100)));
    below + (above - below) * (hundredths % 100) as f64 / 100.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_are_numpys_and_whiskers_end_on_data() {
        // numpy.percentile([1, 2, 2, 2, 3, 5, 8, 40], [5, 25, 50, 75, 95])
        let spread =
            Spread::of(&[(1.0, 1), (2.0, 3), (3.0, 1), (5.0, 1), (8.0, 1), (40.0, 1)]).unwrap();
        assert_eq!(
            [spread.p05, spread.p25, spread.median, spread.p75, spread.p95],
            [1.35, 2.0, 2.5, 5.75, 28.8]
        );
        assert_eq!((spread.whiskers, spread.outliers), ((1.0, 8.0), vec![40.0]));
        assert_eq!(Spread::of(&[(7.0, 1)]).unwrap().whiskers, (7.0, 7.0));
    }
}
