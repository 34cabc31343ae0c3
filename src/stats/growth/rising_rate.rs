//! Whether the growth rate of a series is still rising at its largest sizes, as that of n! is.
//!
//! A rate is the logarithm of the factor by which the value grows when the size grows by 1. An
//! exponential has a constant rate. Over a few sizes, n! is close to some exponential, so the rise
//! shows only in the trend of the rates.

use libm::{exp, expm1, log};

use super::series::SeriesPoint;
use super::trend::{self, ERROR_BAR, MIN_SIZES};

/// The trend is read over the larger sizes, and again over this many last sizes.
const LAST_SIZES: usize = 6;
/// A rise of less than this share of the last rate is ignored. The rate of n! rises by more from
/// n = 15 to 20.
const MIN_RISE: f64 = 0.04;
/// The rates must rise by this many times their scatter about a straight line.
const MIN_RISE_PER_SCATTER: f64 = 4.0;
/// Removing the fixed part magnifies noise, so the rates without it are held to less.
const MIN_RISE_PER_SCATTER_WITHOUT_FIXED_PART: f64 = 2.0;
/// A rate has settled if it seems set to rise by less than this share, as that of 2ⁿ + n soon does.
const MAX_SETTLED_RISE: f64 = 0.03;
/// This many halvings find a rate to about the precision of an `f64`.
const BISECTION_STEPS: usize = 60;

/// The growth rate around the size `n`.
#[derive(Clone, Copy)]
struct LocalRate {
    n: f64,
    rate: f64,
}

/// The least-squares line through some rates.
struct RateTrend {
    /// The mean of the sizes.
    middle: f64,
    slope: f64,
    /// The standard deviation of the rates about the line.
    scatter: f64,
}

/// Whether the rate of `points` rises clearly, and shows no sign of settling.
pub fn keeps_rising(points: &[SeriesPoint]) -> bool {
    let points = trend::positive(points);
    let last_sizes = &points[points.len().saturating_sub(LAST_SIZES)..];
    points.len() >= MIN_SIZES
        && (rises_throughout(trend::larger_sizes(points, LAST_SIZES))
            || rises_throughout(last_sizes))
}

fn rises_throughout(points: &[SeriesPoint]) -> bool {
    let rates: Vec<LocalRate> = points
        .windows(2)
        .map(|two| rate_between(two[0], two[1]))
        .collect();
    let last = points.len() - 1;
    let rise = rates[last - 1].rate - rates[0].rate;
    let error = rate_error(points[0], points[1]).hypot(rate_error(points[last - 1], points[last]));
    if rise <= ERROR_BAR * error || !rises_clearly(&rates, MIN_RISE_PER_SCATTER) {
        return false;
    }
    // The rate of 1000 + 2ⁿ rises too, but only because its fixed part fades.
    let rates: Option<Vec<LocalRate>> = points.windows(3).map(rate_without_fixed_part).collect();
    rates.is_some_and(|rates| {
        rises_clearly(&rates, MIN_RISE_PER_SCATTER_WITHOUT_FIXED_PART) && !settles(&rates)
    })
}

fn rate_between(from: SeriesPoint, to: SeriesPoint) -> LocalRate {
    LocalRate {
        n: from.n.midpoint(to.n),
        rate: log(to.value / from.value) / (to.n - from.n),
    }
}

/// The standard error of [`rate_between`].
fn rate_error(from: SeriesPoint, to: SeriesPoint) -> f64 {
    (from.error / from.value).hypot(to.error / to.value) / (to.n - from.n)
}

/// The rate r of the curve a + c·eʳⁿ through three points, or `None` unless they bend upwards.
fn rate_without_fixed_part(three: &[SeriesPoint]) -> Option<LocalRate> {
    let first_gap = three[1].n - three[0].n;
    let second_gap = three[2].n - three[1].n;
    let first_gain = three[1].value - three[0].value;
    let second_gain = three[2].value - three[1].value;
    if first_gain <= 0.0 || second_gain / second_gap <= first_gain / first_gap {
        return None;
    }
    // The logarithm of the second gain ÷ the first, on a curve with this rate. It rises with the rate.
    let ln_gain_ratio =
        |rate: f64| rate * second_gap + log(expm1(-rate * second_gap) / expm1(-rate * first_gap));
    let target = log(second_gain / first_gain);
    let mut low = 0.0;
    // The second term of `ln_gain_ratio` lies between 0 and the logarithm of the gaps' ratio.
    let mut high = (target + log(first_gap / second_gap).max(0.0)) / second_gap;
    for _ in 0..BISECTION_STEPS {
        let middle = high.midpoint(low);
        if ln_gain_ratio(middle) < target {
            low = middle;
        } else {
            high = middle;
        }
    }
    Some(LocalRate {
        n: three[1].n,
        rate: high,
    })
}

fn rises_clearly(rates: &[LocalRate], min_rise_per_scatter: f64) -> bool {
    let last = rates[rates.len() - 1];
    let trend = RateTrend::fit(rates);
    let rise = trend.slope * (last.n - rates[0].n);
    rise > MIN_RISE * last.rate && rise > min_rise_per_scatter * trend.scatter
}

/// Whether little of the rise would be left, if it went on slowing as it does from the first half of
/// the rates to the second.
fn settles(rates: &[LocalRate]) -> bool {
    let half = rates.len() / 2;
    let early = RateTrend::fit(&rates[..=half]);
    let late = RateTrend::fit(&rates[rates.len() - half - 1..]);
    if late.slope <= 0.0 {
        return true;
    }
    if late.slope >= early.slope {
        return false;
    }
    let last = rates[rates.len() - 1];
    let decay = log(early.slope / late.slope) / (late.middle - early.middle);
    let last_slope = late.slope * exp(-decay * (last.n - late.middle));
    last_slope / decay <= MAX_SETTLED_RISE * last.rate
}

impl RateTrend {
    /// Fits the line to two or more rates.
    fn fit(rates: &[LocalRate]) -> Self {
        let count = rates.len() as f64;
        let middle = rates.iter().map(|local| local.n).sum::<f64>() / count;
        let mean = rates.iter().map(|local| local.rate).sum::<f64>() / count;
        let mut covariance = 0.0;
        let mut variance = 0.0;
        for local in rates {
            covariance += (local.n - middle) * (local.rate - mean);
            variance += (local.n - middle).powi(2);
        }
        let slope = covariance / variance;
        let residual = |local: &LocalRate| local.rate - mean - slope * (local.n - middle);
        let squares: f64 = rates.iter().map(|local| residual(local).powi(2)).sum();
        Self {
            middle,
            slope,
            scatter: (squares / (count - 2.0).max(1.0)).sqrt(),
        }
    }
}
