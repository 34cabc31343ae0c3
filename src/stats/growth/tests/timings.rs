//! Timings with warm-up, overhead, caches and noise.

use super::Verdict::{Inconclusive, Refuted, Supported};
use super::*;

fn times(sizes: impl IntoIterator<Item = u64>, values: &[f64]) -> TestSeries {
    let mut values = values.iter();
    exact(Noise::Timing, sizes, |_| *values.next().unwrap())
}

#[test]
fn warm_up_and_overhead_refute_nothing() {
    let warm_up = times(
        [200, 400, 1000, 4000, 12_000],
        &[2500.0, 115.25, 415.24, 638.18, 2323.0],
    );
    warm_up.expect(Inconclusive, &["Θ(n log n)"]);
    let swamped = exact(Noise::Timing, doubling(16, 4096), |n| 0.02 + 3e-8 * n);
    swamped
        .expect(Inconclusive, &["Θ(n)"])
        .says("Θ(n)", "start-up");
    let overhead = exact(Noise::Timing, doubling(2, 131_072), |n| 5e-3 + 2e-8 * n * n);
    overhead
        .expect(Supported, &["Θ(n^2)"])
        .expect(Refuted, &["O(n log n)", "Θ(n^3)", "exponential"]);
}

#[test]
fn a_bend_is_no_higher_class() {
    let sort = times(
        [100, 1000, 10_000, 100_000, 1_000_000],
        &[0.0066439, 0.091685, 1.3022, 18.603, 368.73],
    );
    assert_eq!(sort.growth().best.as_deref(), Some("n log n"));
    sort.expect(Supported, &["O(n log n)"])
        .expect(Refuted, &["O(log n)"]);
    assert_ne!(sort.judge("Ω(n^1.5)").verdict, Some(Supported));
}

#[test]
fn a_cache_cliff_refutes_nothing_and_is_marked() {
    let cliff = exact(Noise::Timing, doubling(16, 16_384), |n| {
        n * if n < 1000.0 { 1.0 } else { 9.0 }
    });
    let finding = cliff.judge("O(n)");
    let (line, growth) = &finding.lines[0];
    assert_ne!(finding.verdict, Some(Refuted));
    assert_eq!(line.bend(growth), Some(1024.0));
    // Milliseconds for a walk of 4n dependent loads, each of which becomes 31 times slower.
    let chase = [
        0.06, 0.083, 0.218, 0.455, 1.04, 2.47, 9.38, 21.3, 258.0, 656.0,
    ];
    times(doubling(2048, 1 << 20), &chase).expect(Inconclusive, &["O(n)", "Ω(n log n)"]);
}

#[test]
fn a_log_factor_that_cannot_be_seen_is_said_so() {
    let sort = exact(Noise::Timing, doubling(4096, 1 << 21), |n| n.powf(1.04));
    sort.expect(Supported, &["O(n log n)", "Ω(n)"])
        .expect(Inconclusive, &["O(n)", "Θ(n log n)"]);
    sort.says("O(n)", "The time grows as n, give or take a log factor.");
}

#[test]
fn noise_leaves_a_loose_bound_supported() {
    let values = [
        25.0, 130.0, 360.0, 2160.0, 7040.0, 21_760.0, 133_120.0, 368_640.0, 2.048e6, 6.2259e6,
    ];
    times(doubling(500, 256_000), &values)
        .expect(Supported, &["O(n^3)"])
        .expect(Refuted, &["O(n)"]);
}

#[test]
fn a_flat_timing_is_constant_from_a_size_of_one() {
    let sizes = (0..7).map(|step| 8_u64.pow(step));
    times(sizes, &[505.0, 483.0, 500.0, 502.0, 508.0, 503.0, 485.0]).expect(Supported, &["O(1)"]);
}

#[test]
fn one_slow_repeat_changes_no_verdict() {
    let repeats = |n: u64| {
        let time = (n * n) as f64;
        (
            n as f64,
            vec![
                time,
                time,
                time,
                time,
                if n == 4096 { 9.0 * time } else { time },
            ],
        )
    };
    TestSeries::of_repeats(Noise::Timing, doubling(16, 4096).map(repeats))
        .expect(Supported, &["O(n^3)", "Ω(n)"]);
}
