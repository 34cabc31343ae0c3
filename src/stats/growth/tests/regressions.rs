//! Series on which a true claim is easy to refute by mistake. Their files are in `series/`.

use super::Verdict::{Refuted, Supported};
use super::*;

/// Reads a table with the columns `n` and `value`, in which repeats are adjacent.
fn read(noise: Noise, table: &str) -> TestSeries {
    let mut rows: Vec<(f64, f64)> = Vec::new();
    for line in table.lines().skip(1) {
        let (n, value) = line.split_once(',').unwrap();
        rows.push((n.parse().unwrap(), value.parse().unwrap()));
    }
    let sizes = rows.chunk_by(|a, b| a.0 == b.0);
    TestSeries::of_repeats(
        noise,
        sizes.map(|rows| (rows[0].0, rows.iter().map(|row| row.1).collect())),
    )
}

#[test]
fn no_true_claim_is_refuted_whatever_the_values_are_taken_for() {
    let cases = [
        (include_str!("series/merge-sort-java.csv"), "Θ(n log n)"),
        (include_str!("series/slower-large-integers.csv"), "Θ(n^2)"),
        (include_str!("series/late-cube.csv"), "Θ(n^3)"),
        (include_str!("series/staircase.csv"), "Θ(log n)"),
        (include_str!("series/times-as-counts.csv"), "Θ(n^2)"),
        (include_str!("series/fibonacci-warm-up.csv"), "Θ(1.618^n)"),
    ];
    for (table, claim) in cases {
        for noise in [Noise::Count, Noise::Peak, Noise::Timing] {
            let finding = read(noise, table).judge(claim);
            assert_ne!(
                finding.verdict,
                Some(Refuted),
                "{claim}, {noise:?}: {}",
                finding.note
            );
        }
    }
}

#[test]
fn the_instructions_of_a_merge_sort_are_n_log_n() {
    let sort = read(Noise::Count, include_str!("series/merge-sort-java.csv"));
    sort.expect(Supported, &["Θ(n log n)"])
        .expect(Refuted, &["O(n)", "Ω(n^1.5)"]);
}

#[test]
fn a_square_plus_a_cube_is_not_bounded_by_a_power_between_them() {
    let sum = read(Noise::Count, include_str!("series/late-cube.csv"));
    assert_ne!(sum.judge("O(n^2.5)").verdict, Some(Supported));
}

#[test]
fn three_levels_have_no_class() {
    let growth = read(Noise::Count, include_str!("series/staircase.csv")).growth();
    assert_eq!((growth.best, growth.base), (None, None));
}

#[test]
fn a_base_is_measured_after_warm_up() {
    let growth = read(Noise::Timing, include_str!("series/fibonacci-warm-up.csv")).growth();
    assert!((growth.base.unwrap() - 1.618).abs() < 0.005, "{growth:?}");
}
