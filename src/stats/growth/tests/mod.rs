//! Tests of growth analysis through its public interface.

mod accuracy;
mod algorithms;
mod awkward;
mod claims;
mod families;
mod regressions;
mod sizes;
mod timings;

use libm::{exp, log};

use super::*;
use crate::support::random::Stream;

struct TestSeries {
    measurements: Vec<Measurement>,
    noise: Noise,
    sizes: Vec<Size>,
}

impl Claim {
    fn ln_curve(&self, sizes: &[f64]) -> Option<f64> {
        self.formula.as_ref().map(|formula| formula.ln_at(sizes))
    }
}

impl TestSeries {
    fn of_repeats(noise: Noise, repeats: impl IntoIterator<Item = (f64, Vec<f64>)>) -> TestSeries {
        let mean =
            |(n, values): (f64, Vec<f64>)| Measurement::of(vec![n], values.into_iter(), Stat::Mean);
        let sizes = vec![Size::named("n")];
        TestSeries {
            measurements: repeats.into_iter().map(mean).collect(),
            noise,
            sizes,
        }
    }

    fn judge(&self, claim: &str) -> Finding {
        let names: Vec<&String> = self.sizes.iter().map(|size| &size.name).collect();
        let claim = Claim::parse(claim, &names).unwrap();
        Finding::of(&self.measurements, self.noise, &self.sizes, Some(&claim))
    }

    fn growth(&self) -> Growth {
        Finding::of(&self.measurements, self.noise, &self.sizes, None)
            .growth()
            .clone()
    }

    #[track_caller]
    fn expect(&self, verdict: Verdict, claims: &[&str]) -> &Self {
        for claim in claims {
            let finding = self.judge(claim);
            assert_eq!(finding.verdict, Some(verdict), "{claim}: {}", finding.note);
        }
        self
    }

    #[track_caller]
    fn says(&self, claim: &str, words: &str) -> &Self {
        let note = self.judge(claim).note;
        assert!(note.contains(words), "{claim}: {note}");
        self
    }
}

/// One exact value for each size.
fn exact(
    noise: Noise,
    sizes: impl IntoIterator<Item = u64>,
    mut value: impl FnMut(f64) -> f64,
) -> TestSeries {
    TestSeries::of_repeats(
        noise,
        sizes.into_iter().map(|n| (n as f64, vec![value(n as f64)])),
    )
}

fn counts(sizes: impl IntoIterator<Item = u64>, value: impl FnMut(f64) -> f64) -> TestSeries {
    exact(Noise::Count, sizes, value)
}

fn doubling(from: u64, to: u64) -> impl Iterator<Item = u64> {
    std::iter::successors(Some(from), |n| Some(n * 2)).take_while(move |&n| n <= to)
}

/// `count` repeats of each size, of an unknown kind.
fn repeats(
    sizes: impl IntoIterator<Item = u64>,
    count: usize,
    mut trial: impl FnMut(f64) -> f64,
) -> TestSeries {
    let trials = |n: u64| (n as f64, (0..count).map(|_| trial(n as f64)).collect());
    TestSeries::of_repeats(Noise::Count, sizes.into_iter().map(trials))
}

/// Seeded random numbers for making series.
struct TestRandom(Stream);

impl TestRandom {
    fn new(seed: u64) -> TestRandom {
        TestRandom(Stream::new(seed))
    }

    fn below(&mut self, limit: usize) -> usize {
        self.0.below(limit)
    }

    fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.0.unit()
    }

    /// A number whose logarithm is uniform.
    fn log_between(&mut self, low: f64, high: f64) -> f64 {
        exp(self.between(log(low), log(high)))
    }

    /// A log-normal factor around 1, by the Box-Muller transform.
    fn factor(&mut self, deviation: f64) -> f64 {
        let radius = (-2.0 * log(1.0 - self.0.unit())).sqrt();
        exp(deviation * radius * libm::cos(std::f64::consts::TAU * self.0.unit()))
    }
}
