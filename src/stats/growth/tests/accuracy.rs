//! A guard against wrong verdicts, on seeded series whose true class is known.

use libm::{exp, pow};

use super::*;

const CURVES: [&str; 9] = [
    "1",
    "log n",
    "sqrt n",
    "n",
    "n log n",
    "n^2",
    "n^2 log n",
    "n^3",
    "2^n",
];
const NOISE_LEVELS: [f64; 4] = [0.0, 0.02, 0.05, 0.15];
const REPEATS: usize = 5;
const OUTLIER_RATE: f64 = 0.025;

fn tight(curve: &str) -> Claim {
    Claim::parse(&format!("Θ({curve})"), &["n"]).unwrap()
}

impl TestRandom {
    /// The curve of this rank, plus an overhead and a lower curve that together never outweigh it
    /// at the largest size.
    fn costs(&mut self, rank: usize, sizes: &[f64]) -> Vec<f64> {
        let from_one = |rank: usize| -> Vec<f64> {
            let ln_curve = |n| tight(CURVES[rank]).ln_curve(&[n]).unwrap();
            sizes
                .iter()
                .map(|&n| exp(ln_curve(n) - ln_curve(sizes[0])))
                .collect()
        };
        let leading = from_one(rank);
        let lower = from_one(rank.saturating_sub(1 + self.0.below(3)));
        let overhead = pow(10.0, self.between(-1.0, 1.0));
        let weight = self.between(-0.5, 2.0);
        let last = sizes.len() - 1;
        let scale = (leading[last] / (overhead + weight * lower[last]).abs()).min(1.0);
        leading
            .iter()
            .zip(lower)
            .map(|(leading, lower)| leading + scale * (overhead + weight * lower))
            .collect()
    }

    /// One series for each curve, range and noise level. Timings get a cliff at a random size.
    fn round(&mut self, noise: Noise) -> Vec<(&'static str, TestSeries)> {
        let mut cases = Vec::new();
        for (rank, curve) in CURVES.into_iter().enumerate() {
            let narrow = vec![4.0, 6.0, 8.0, 11.0, 14.0, 19.0, 25.0, 32.0];
            let wide = (1..=12)
                .map(|step| f64::from(if curve == "2^n" { 4 * step } else { 8 << step }))
                .collect();
            for (sizes, deviation) in [&narrow, &wide]
                .into_iter()
                .flat_map(|sizes| NOISE_LEVELS.map(|level| (sizes, level)))
            {
                let mut costs = self.costs(rank, sizes);
                if noise == Noise::Timing {
                    let edge = sizes.len() - 1 - self.0.below(sizes.len() / 2);
                    let height = self.between(2.0, 5.0);
                    costs[edge..].iter_mut().for_each(|cost| *cost *= height);
                }
                let repeats = sizes
                    .iter()
                    .zip(costs)
                    .map(|(&n, cost)| (n, self.measure(cost, deviation)));
                let class = if curve == "2^n" { "exponential" } else { curve };
                cases.push((class, TestSeries::of_repeats(noise, repeats)));
            }
        }
        cases
    }

    fn measure(&mut self, cost: f64, deviation: f64) -> Vec<f64> {
        let repeat = |_| {
            let outlier = if self.0.unit() < OUTLIER_RATE {
                self.between(2.0, 10.0)
            } else {
                1.0
            };
            cost * outlier * self.factor(deviation)
        };
        (0..REPEATS).map(repeat).collect()
    }
}

fn cases(rounds: usize, noise: Noise) -> Vec<(&'static str, TestSeries)> {
    let mut generator = TestRandom::new(1);
    (0..rounds).flat_map(|_| generator.round(noise)).collect()
}

#[test]
fn the_true_class_of_a_count_is_nearly_always_kept_and_usually_alone() {
    let results: Vec<_> = cases(8, Noise::Count)
        .into_iter()
        .map(|(class, data)| (class, data.growth()))
        .collect();
    let percent = |test: fn(&str, &Growth) -> bool| {
        let count = results
            .iter()
            .filter(|(truth, growth)| test(truth, growth))
            .count();
        100.0 * count as f64 / results.len() as f64
    };
    let right = percent(|truth, growth| growth.best.as_deref() == Some(truth));
    let kept = percent(|truth, growth| growth.plausible.iter().any(|class| class == truth));
    let alone = percent(|truth, growth| growth.plausible == [truth]);
    assert!(
        right >= 85.0 && kept >= 99.6 && alone >= 60.0,
        "{right}, {kept}, {alone}"
    );
}

#[test]
fn a_cliff_in_a_timing_refutes_no_true_claim() {
    for (class, data) in cases(5, Noise::Timing) {
        let finding = data.judge(&format!("Θ({class})"));
        assert_ne!(
            finding.verdict,
            Some(Verdict::Refuted),
            "{class}: {}",
            finding.note
        );
    }
}
