//! Compares the means of two independent samples, by Welch's method.

use libm::hypot;

use super::interval::{Interval, p_value, t_quantile};
use super::paired::Difference;
use super::ratio::Ratio;

/// The mean of two or more values.
#[derive(Clone, Copy)]
pub struct SampledMean {
    pub count: u64,
    pub mean: f64,
    /// The standard error.
    pub error: f64,
}

/// The difference b − a, with Welch's interval and test.
pub fn difference(a: SampledMean, b: SampledMean) -> Difference {
    let mean = b.mean - a.mean;
    let (error, degrees_of_freedom) = welch_error(a, b);
    let half_width = t_quantile(degrees_of_freedom) * error;
    Difference {
        count: a.count.min(b.count),
        mean: Some(mean),
        interval: Some(Interval {
            low: mean - half_width,
            high: mean + half_width,
        }),
        p_value: (error > 0.0).then(|| p_value(mean / error, degrees_of_freedom)),
    }
}

/// The ratio b ÷ a, with an interval and a test by the delta method.
pub fn ratio(a: SampledMean, b: SampledMean) -> Ratio {
    let (error, degrees_of_freedom) = welch_error(
        SampledMean {
            error: a.error * b.mean / a.mean,
            ..a
        },
        b,
    );
    Ratio::without_interval(a.count.min(b.count), a.mean, b.mean)
        .with_error(error / a.mean, degrees_of_freedom)
}

/// The standard error of a difference, and its Welch–Satterthwaite degrees of freedom, rounded
/// down.
fn welch_error(a: SampledMean, b: SampledMean) -> (f64, u64) {
    let error = hypot(a.error, b.error);
    let part = |sample: SampledMean| (sample.error / error).powi(4) / (sample.count - 1) as f64;
    // The small addition stops a whole number from being rounded down by floating-point error.
    let degrees_of_freedom = (1.0 / (part(a) + part(b)) + 1e-9) as u64;
    (error, degrees_of_freedom.max(1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn students_sleep_data_give_welchs_test() {
        // R's t.test(extra ~ group, sleep) has 17.8 degrees of freedom: −0.205 to 3.365, p =
        // 0.0794.
        let group = |mean, sd: f64| SampledMean {
            count: 10,
            mean,
            error: sd / 10f64.sqrt(),
        };
        let found = difference(group(0.75, 1.789_010), group(2.33, 2.002_249));
        let Interval { low, high } = found.interval.unwrap();
        assert!((low + 0.205).abs() < 0.01 && (high - 3.365).abs() < 0.01);
        assert!((found.p_value.unwrap() - 0.0794).abs() < 0.001);
    }
}
