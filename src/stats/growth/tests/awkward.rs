//! Series that are short, flat, stepped, disturbed or absurd get honest answers.

use super::Verdict::{Inconclusive, Refuted, Supported};
use super::*;
use crate::random::Stream;

#[test]
fn too_little_data_is_inconclusive_and_says_what_to_add() {
    let cases = [
        (counts([], |n| n), "Too few sizes"),
        (counts([1, 100, 10_000], |n| n * n), "Too few sizes"),
        (counts(100..=110, |n| n * n), "add sizes up to 400"),
    ];
    for (series, advice) in cases {
        expect(&series, Inconclusive, &["O(n)", "O(n^2)", "exponential"]);
        assert!(judge("O(n)", &series).note.contains(advice));
    }
}

#[test]
fn zeros_constants_and_plateaus_are_constant() {
    for curve in [|_| 0.0, |_| 7.0, |n: f64| 3.0 - 4.0 / n, |n: f64| 3.0 + 8.0 / n] {
        let series = counts(doubling(4, 512), curve);
        expect(&series, Supported, &["O(1)", "O(log n)"]);
        expect(&series, Refuted, &["Ω(log n)"]);
    }
}

#[test]
fn a_falling_series_meets_any_upper_bound() {
    for series in [counts(1..=8, |n| 8.0 / (n * n)), counts(1..=8, |n| (5.0 - n).max(0.0))] {
        expect(&series, Supported, &["O(1)"]);
    }
}

#[test]
fn a_staircase_fits_no_class_unless_the_sizes_double_too() {
    let capacity = |n: f64| (n as u64).next_power_of_two() as f64;
    let stairs = counts((100..=2000).step_by(100), capacity);
    assert_eq!(analyse(&stairs).plausible, []);
    expect(&stairs, Inconclusive, &["O(n)"]);
    assert!(judge("O(n)", &stairs).note.contains("sizes that double"));
    expect(&counts(doubling(100, 3200), capacity), Supported, &["Θ(n)"]);
}

#[test]
fn a_cache_cliff_refutes_nothing_but_a_wrong_class_does() {
    let cliff =
        series(Noise::Timing, doubling(16, 16_384), |n| n * if n < 1000.0 { 1.0 } else { 9.0 });
    assert_ne!(judge("O(n)", &cliff).verdict, Refuted);
    assert_eq!("O(n)".parse::<Claim>().unwrap().bend(&cliff), Some(1024.0));

    let quadratic = |largest| series(Noise::Timing, doubling(64, largest), |n| 1e-4 + 1e-8 * n * n);
    expect(&quadratic(16_384), Refuted, &["O(n log n)"]);
    expect(&quadratic(2048), Inconclusive, &["O(n log n)"]);
    assert!(judge("O(n log n)", &quadratic(2048)).note.contains("caches"));
}

#[test]
fn start_up_time_does_not_refute_a_true_claim() {
    let swamped = series(Noise::Timing, doubling(16, 4096), |n| 0.02 + 3e-8 * n);
    expect(&swamped, Inconclusive, &["Θ(n)"]);
}

#[test]
fn an_outlier_among_repeats_is_dropped_whatever_their_order() {
    let repeats = vec![(2.0, vec![8.0, 80.0]), (1.0, vec![4.0, 4.0, 4.0]), (2.0, vec![8.0])];
    let series = Series::of_repeats(repeats, Noise::Count);
    let means: Vec<_> = series.points().iter().map(|point| (point.n, point.mean.round())).collect();
    assert_eq!(means, [(1.0, 4.0), (2.0, 8.0)]);
}

#[test]
fn a_size_with_many_repeats_keeps_its_own_wide_spread() {
    let steady = |n| (n, vec![5.0; 30]);
    let varied = (4.0, [1.0, 10.0, 1000.0].repeat(10));
    let series = Series::of_repeats(vec![steady(1.0), steady(2.0), varied], Noise::Count);
    assert!((series.points()[2].mean - libm::cbrt(10_000.0)).abs() < 1e-9);
    assert!(series.points()[0].standard_error < 1e-9);
}

#[test]
fn repeats_with_zeros_among_them_get_their_arithmetic_mean() {
    let series = Series::of_repeats(vec![(1.0, vec![0.0, 0.0, 0.0, 8.0])], Noise::Count);
    assert_eq!(series.points(), [Point { n: 1.0, mean: 2.0, standard_error: 2.0 }]);
}

#[test]
fn very_many_sizes_are_pooled() {
    let series = counts(1..=50_000, |n| 5.0 * n * n);
    assert!(series.points().len() < 1_000);
    expect(&series, Supported, &["Θ(n^2)"]);
}

#[test]
fn no_series_makes_the_analysis_panic_or_print_a_non_number() {
    const VALUES: [f64; 12] =
        [0.0, -1.0, 1e-300, 0.5, 1.0, 2.0, 3.0, 10.0, 1e3, 1e15, 1e300, f64::NAN];
    let claims = ["O(1)", "Θ(n log n)", "Ω(2^n)", "exponential"]
        .map(|claim| claim.parse::<Claim>().unwrap());
    let mut stream = Stream::new(1);
    for round in 0..1_500 {
        let sizes = stream.below(12);
        // Most rounds leave out the values that would cut a series short.
        let skipped = if round % 4 == 0 { 0 } else { 2 };
        let mut value = || VALUES[skipped + stream.below(VALUES.len() - skipped)];
        let repeats = (0..sizes).map(|_| (value(), vec![value(), value()])).collect();
        let series = Series::of_repeats(repeats, [Noise::Count, Noise::Timing][round % 2]);
        let growth = analyse(&series);
        assert!(growth.exponent.into_iter().chain(growth.base).all(f64::is_finite), "{series:?}");
        for claim in &claims {
            let note = claim.judge(&series, &growth).note;
            assert!(!note.is_empty() && !note.contains("NaN"), "{note}");
        }
    }
}
