//! Real operation counts get their textbook classes.

use libm::{log2, pow};

use super::Verdict::{Refuted, Supported};
use super::*;

/// The comparisons that `sort` makes on five shuffles of each size.
fn comparisons(sizes: impl Iterator<Item = u64>, sort: fn(&mut [u64]) -> u64) -> TestSeries {
    let mut stream = Stream::new(7);
    let mut trial = |n| {
        let mut items: Vec<u64> = (0..n).collect();
        stream.shuffle(&mut items);
        let count = sort(&mut items);
        assert!(items.is_sorted());
        count as f64
    };
    TestSeries::of_repeats(
        Noise::Count,
        sizes.map(|n| (n as f64, (0..5).map(|_| trial(n)).collect())),
    )
}

fn insertion_sort(items: &mut [u64]) -> u64 {
    let mut count = 0;
    for end in 1..items.len() {
        for index in (0..end).rev() {
            count += 1;
            if items[index] < items[index + 1] {
                break;
            }
            items.swap(index, index + 1);
        }
    }
    count
}

fn quicksort(items: &mut [u64]) -> u64 {
    let Some((&mut pivot, rest)) = items.split_last_mut() else {
        return 0;
    };
    let mut smaller = 0;
    let count = rest.len();
    for index in 0..count {
        if rest[index] < pivot {
            rest.swap(index, smaller);
            smaller += 1;
        }
    }
    items.swap(smaller, count);
    count as u64 + quicksort(&mut items[..smaller]) + quicksort(&mut items[smaller + 1..])
}

#[test]
fn sorts_are_told_apart_by_their_comparisons() {
    let insertion = comparisons(doubling(8, 2048), insertion_sort);
    insertion.expect(Supported, &["Θ(n^2)", "O(n^3)", "Ω(n log n)"]);
    insertion.expect(Refuted, &["O(n log n)", "Θ(n^3)", "exponential"]);
    let quick = comparisons(doubling(2, 16_384), quicksort);
    quick.expect(Supported, &["Θ(n log n)", "O(n^2)"]);
    quick.expect(Refuted, &["O(n)", "Ω(n^2)"]);
}

#[test]
fn exact_formulas_get_their_class_alone() {
    let cases = [
        (
            "log n",
            counts((1..8).map(|digits| 10_u64.pow(digits)), |n| {
                log2(n).floor() + 1.0
            }),
        ),
        ("n^2", counts(0..20, |n| n * (n - 1.0) / 2.0)),
        ("n^3", counts(doubling(2, 128), |n| n * n * (2.0 * n - 1.0))),
        ("n^3", counts(1..30, |n| n * (n - 1.0) * (n - 2.0) / 6.0)),
        // The mean steps for a fixed cycle to fill a Snake board.
        (
            "n^4",
            counts((4..=20).step_by(2), |n| (n * n - 2.0) * (n * n + 1.0) / 4.0),
        ),
    ];
    for (class, series) in cases {
        assert_eq!(series.growth().plausible, [class]);
    }
}

#[test]
fn the_fitted_curve_passes_through_exact_data() {
    let growth = counts(doubling(4, 512), |n| 3.0 * n * n + 5.0 * n + 7.0).growth();
    assert!((growth.fitted(100.0).unwrap() - 30_507.0).abs() < 1e-3);
    assert!((growth.exponent.unwrap() - 2.0).abs() < 0.02);
    assert_eq!(growth.base, None);
}

#[test]
fn the_fit_has_the_coefficients_of_an_exact_formula_however_small_its_terms() {
    let data = counts(doubling(4, 4096), |n| 700.0 * n * log2(n) + 2.0 * n + 1.0);
    let fit = data.growth().fit.unwrap();
    // Both curves are 2 at n = 2.
    let found = [
        fit.terms[0].at(2.0) / 2.0,
        fit.terms[1].at(2.0) / 2.0,
        fit.fixed_part,
    ];
    for (found, right) in found.into_iter().zip([700.0, 2.0, 1.0]) {
        assert!((found - right).abs() < 1e-4, "{fit:?}");
    }
}

#[test]
fn naive_fibonacci_grows_by_the_golden_ratio() {
    fn calls(n: f64) -> f64 {
        if n < 2.0 {
            1.0
        } else {
            1.0 + calls(n - 1.0) + calls(n - 2.0)
        }
    }
    let series = counts(1..=24, calls);
    assert!((series.growth().base.unwrap() - 1.618).abs() < 0.01);
    series.expect(Supported, &["exponential", "O(2^n)", "Θ(1.62^n)"]);
    series.expect(Refuted, &["Θ(2^n)", "O(1.5^n)", "O(n^4)"]);
    series.says("O(2^n)", "not tight");
}

#[test]
fn game_trees_are_exponential_despite_a_wobble() {
    const CHECKERS_PERFT: [f64; 9] = [
        1.0, 7.0, 49.0, 302.0, 1469.0, 7361.0, 36768.0, 179_740.0, 845_931.0,
    ];
    let minimax = counts(1..=8, |depth| {
        CHECKERS_PERFT[..=depth as usize].iter().sum()
    });
    minimax.expect(Supported, &["exponential", "O(7^n)"]);
    minimax.expect(Refuted, &["O(2^n)"]);
    // Knuth and Moore's count for alpha-beta with perfect ordering.
    for moves in [7.0_f64, 30.0] {
        let leaves =
            |depth: f64| pow(moves, (depth / 2.0).ceil()) + pow(moves, (depth / 2.0).floor()) - 1.0;
        let growth = counts(1..=10, leaves).growth();
        assert_eq!(growth.plausible, ["exponential"], "{:?}", growth.plausible);
        assert!(
            (growth.base.unwrap() / moves.sqrt() - 1.0).abs() < 0.06,
            "{growth:?}"
        );
    }
}

#[test]
fn tiny_boards_do_not_refute_that_breadth_first_search_is_quadratic() {
    // Nodes on 150 random boards of each side. Fitted as they stand, n^2 log n wins clearly.
    let nodes = [
        (2.0, 3.85, 0.04),
        (4.0, 13.91, 0.21),
        (8.0, 40.61, 1.36),
        (16.0, 137.26, 5.18),
        (32.0, 485.80, 21.99),
        (64.0, 1940.41, 87.64),
        (128.0, 7187.75, 348.12),
        (256.0, 27617.93, 1434.08),
        (512.0, 125738.09, 5631.70),
    ];
    let measurements = nodes.map(|(n, value, error)| Measurement {
        sizes: vec![n],
        value,
        error,
    });
    let growth = TestSeries {
        measurements: measurements.into(),
        ..counts([], |n| n)
    }
    .growth();
    assert!(growth.plausible.contains(&"n^2".to_owned()), "{growth:?}");
}

#[test]
fn a_curve_that_is_no_class_is_told_from_its_neighbours() {
    fn factorial(n: f64) -> f64 {
        libm::tgamma(n + 1.0)
    }
    // Karatsuba's additions and products; Batcher's comparators; the crossings-out of a sieve.
    let karatsuba = counts(doubling(4, 4096), |n| 7.0 * pow(n, log2(3.0)) - 6.0 * n);
    let bitonic = counts(doubling(4, 65_536), |n| n * log2(n) * (log2(n) + 1.0) / 4.0);
    let sieve = counts(doubling(64, 1 << 20), crossings_out);
    let held_karp = counts(2..=16, |n| (n - 1.0) * pow(2.0, n) + 1.0);
    let permutations = counts(1..=10, |n| (std::f64::consts::E * factorial(n)).floor());
    let fifth_power = counts(doubling(2, 256), |n| n.powi(5) + n);
    let cases = [
        (karatsuba, "n^1.585", "n^1.5", "n^2"),
        (bitonic, "n log^2 n", "n log n", "n^1.5"),
        (sieve, "n log log n", "n", "n log n"),
        (held_karp, "n 2^n", "2^n", "3^n"),
        (permutations, "n!", "4^n", "n^n"),
        (fifth_power, "n^5", "n^4", "2^n"),
    ];
    for (data, own, below, above) in cases {
        data.expect(
            Supported,
            &[
                &format!("Θ({own})"),
                &format!("O({above})"),
                &format!("Ω({below})"),
            ],
        );
        data.expect(Refuted, &[&format!("O({below})"), &format!("Θ({above})")]);
    }
}

fn crossings_out(n: f64) -> f64 {
    let mut is_crossed = vec![false; n as usize + 1];
    let mut count = 0;
    for prime in 2..is_crossed.len() {
        if !is_crossed[prime] {
            for multiple in (2 * prime..is_crossed.len()).step_by(prime) {
                (is_crossed[multiple], count) = (true, count + 1);
            }
        }
    }
    f64::from(count)
}

#[test]
fn a_power_between_the_classes_is_named_and_has_no_best_class() {
    let strassen = counts(doubling(2, 1024), |n| pow(n, log2(7.0)));
    strassen
        .says("O(n^3)", "grows as n^2.81")
        .expect(Supported, &["Θ(n^2.8)", "Θ(n^log2(7))"]);
    assert_eq!(strassen.growth().best, None);
}
