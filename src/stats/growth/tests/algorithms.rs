//! Real operation counts get their textbook classes.

use libm::{log2, pow};

use super::Verdict::{Inconclusive, Refuted, Supported};
use super::*;
use crate::random::Stream;

/// The comparisons that `sort` makes on five shuffles of each size.
fn comparisons(sizes: impl Iterator<Item = u64>, sort: fn(&mut [u64]) -> u64) -> Series {
    let mut stream = Stream::new(7);
    let mut trial = |n| {
        let mut items: Vec<u64> = (0..n).collect();
        stream.shuffle(&mut items);
        let count = sort(&mut items);
        assert!(items.is_sorted());
        count as f64
    };
    Series::of_repeats(
        sizes.map(|n| (n as f64, (0..5).map(|_| trial(n)).collect())).collect(),
        Noise::Count,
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
    let Some((&mut pivot, rest)) = items.split_last_mut() else { return 0 };
    let (mut smaller, count) = (0, rest.len());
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
    expect(&insertion, Supported, &["Θ(n^2)", "O(n^3)", "Ω(n log n)"]);
    expect(&insertion, Refuted, &["O(n log n)", "Θ(n^3)", "exponential"]);
    let quick = comparisons(doubling(2, 16_384), quicksort);
    expect(&quick, Supported, &["Θ(n log n)", "O(n^2)"]);
    expect(&quick, Refuted, &["O(n)", "Ω(n^2)"]);
}

#[test]
fn exact_formulas_get_their_class_alone() {
    let cases = [
        (Class::Log, counts((1..8).map(|digits| 10_u64.pow(digits)), |n| log2(n).floor() + 1.0)),
        (Class::Square, counts(0..20, |n| n * (n - 1.0) / 2.0)),
        (Class::Cube, counts(doubling(2, 128), |n| n * n * (2.0 * n - 1.0))),
        (Class::Cube, counts(1..30, |n| n * (n - 1.0) * (n - 2.0) / 6.0)),
        // The mean steps for a fixed cycle to fill a Snake board.
        (Class::Quartic, counts((4..=20).step_by(2), |n| (n * n - 2.0) * (n * n + 1.0) / 4.0)),
    ];
    for (class, series) in cases {
        assert_eq!(analyse(&series).plausible, [class]);
    }
}

#[test]
fn the_fitted_curve_passes_through_exact_data() {
    let growth = analyse(&counts(doubling(4, 512), |n| 3.0 * n * n + 5.0 * n + 7.0));
    assert!((growth.fitted(100.0).unwrap() - 30_507.0).abs() < 1e-3);
    assert!((growth.exponent.unwrap() - 2.0).abs() < 0.02);
    assert_eq!(growth.base, None);
}

#[test]
fn naive_fibonacci_grows_by_the_golden_ratio() {
    fn calls(n: f64) -> f64 {
        if n < 2.0 { 1.0 } else { 1.0 + calls(n - 1.0) + calls(n - 2.0) }
    }
    let series = counts(1..=24, calls);
    assert!((analyse(&series).base.unwrap() - 1.618).abs() < 0.01);
    expect(&series, Supported, &["exponential", "O(2^n)", "Θ(1.62^n)"]);
    expect(&series, Refuted, &["Θ(2^n)", "O(1.5^n)", "O(n^4)"]);
    assert!(judge("O(2^n)", &series).note.contains("not tight"));
}

#[test]
fn game_trees_are_exponential_despite_a_wobble() {
    const CHECKERS_PERFT: [f64; 9] =
        [1.0, 7.0, 49.0, 302.0, 1469.0, 7361.0, 36768.0, 179_740.0, 845_931.0];
    let minimax = counts(1..=8, |depth| CHECKERS_PERFT[..=depth as usize].iter().sum());
    expect(&minimax, Supported, &["exponential", "O(7^n)"]);
    expect(&minimax, Refuted, &["O(2^n)"]);
    // Knuth and Moore's count for alpha-beta with perfect ordering.
    for moves in [7.0_f64, 30.0] {
        let leaves =
            |depth: f64| pow(moves, (depth / 2.0).ceil()) + pow(moves, (depth / 2.0).floor()) - 1.0;
        let growth = analyse(&counts(1..=10, leaves));
        assert_eq!(growth.plausible, [Class::Exponential]);
        assert!((growth.base.unwrap() / moves.sqrt() - 1.0).abs() < 0.06, "{growth:?}");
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
    let points = nodes.map(|(n, mean, standard_error)| Point { n, mean, standard_error });
    let growth = analyse(&Series::of_means(points.to_vec(), Noise::Count));
    assert!(growth.plausible.contains(&Class::Square), "{growth:?}");
}

#[test]
fn a_power_between_classes_supports_neither_exactly() {
    let karatsuba = counts(doubling(4, 4096), |n| pow(n, log2(3.0)));
    expect(&karatsuba, Supported, &["O(n^2)", "Ω(n^1.5)"]);
    expect(&karatsuba, Inconclusive, &["O(n^1.5)", "Θ(n^2)"]);
    assert!(judge("O(n^1.5)", &karatsuba).note.contains("n^1.58"));
}

#[test]
fn what_is_beyond_every_class_is_not_taken_for_an_exponential() {
    let fifth_power = counts(doubling(2, 256), |n| n.powi(5));
    assert_eq!(analyse(&fifth_power).plausible, []);
    expect(&fifth_power, Refuted, &["O(n^4)", "exponential"]);
    let factorial = counts(1..=10, |n| libm::tgamma(n + 1.0));
    expect(&factorial, Inconclusive, &["O(10^n)"]);
    expect(&factorial, Refuted, &["O(2^n)"]);
}
