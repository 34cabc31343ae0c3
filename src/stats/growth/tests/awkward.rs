//! Counts that are short, flat, stepped, on a base or absurd get honest answers.

use super::Verdict::{Inconclusive, Refuted, Supported};
use super::*;

#[test]
fn too_little_data_is_inconclusive_and_says_what_to_add() {
    let cases = [
        (counts([], |n| n), "Too few sizes: 0"),
        (counts([1, 100, 10_000], |n| n * n), "Too few sizes: 3"),
        (
            counts(100..=110, |n| n * n),
            "at least 4 times the smallest",
        ),
        (
            counts(doubling(1, 256), |n| n.max(64.0)),
            "rises at too few sizes",
        ),
    ];
    for (data, advice) in cases {
        data.expect(Inconclusive, &["O(n)", "O(n^2)", "exponential"])
            .says("O(n)", advice);
    }
}

#[test]
fn four_exact_counts_from_a_size_of_one_settle_a_claim() {
    counts(1..=4, |n| n * n)
        .expect(Supported, &["Θ(n^2)"])
        .expect(Refuted, &["O(n)", "Θ(n^3)"]);
    counts(doubling(1, 16), |n| n * n.log2()).expect(Supported, &["Θ(n log n)"]);
    counts(0..=5, |n| n * (n - 1.0) / 2.0).expect(Supported, &["Θ(n^2)"]);
}

#[test]
fn a_base_hides_nothing() {
    for base in [5e3, 1e9] {
        let line = counts(doubling(2, 256), |n| base + n);
        line.expect(Supported, &["Θ(n)"])
            .expect(Refuted, &["O(1)", "O(log n)", "Ω(n log n)"]);
        assert!((line.growth().exponent.unwrap() - 1.0).abs() < 1e-3);
    }
    let late_heap = exact(Noise::Peak, doubling(16, 1 << 20), |n| {
        (1e6 + 8.0 * n).max(1.05e6)
    });
    late_heap.expect(Supported, &["Θ(n)"]);

    let mut stream = Stream::new(1);
    let noisy = counts(doubling(64, 32_768), |n| {
        1.4e8 * (1.0 + 1e-3 * stream.unit()) + 900.0 * n
    });
    noisy
        .expect(Supported, &["Θ(n)"])
        .says("Θ(n)", "above a fixed part that is 83%");
}

#[test]
fn a_higher_term_that_is_still_small_settles_nothing() {
    let late = |largest| counts(doubling(2, largest), |n| n * n + 1000.0 * n);
    late(256)
        .expect(Inconclusive, &["O(n log n)", "Θ(n^2)"])
        .expect(Supported, &["O(n^2)"]);
    assert_eq!(
        late(256).growth().best,
        None,
        "n^2 would stand beside a slope of 1.1"
    );
    late(8192).expect(Supported, &["Θ(n^2)"]);
}

#[test]
fn zeros_constants_and_plateaus_are_constant() {
    for curve in [|_| 0.0, |_| 7.0, |n: f64| 3.0 - 4.0 / n] {
        let data = counts(doubling(4, 512), curve);
        data.expect(Supported, &["O(1)", "O(log n)"])
            .expect(Refuted, &["Ω(log n)"]);
    }
}

#[test]
fn flat_data_refutes_no_growth_that_could_hide_in_it() {
    let mut stream = Stream::new(1);
    let noisy = counts(doubling(4, 512), |n| 2e6 * (1.0 + 0.02 * stream.unit()) + n);
    noisy.says("O(1)", "noise could hide growth");
    for data in [noisy, exact(Noise::Peak, doubling(4, 512), |_| 0.0)] {
        data.expect(Supported, &["O(1)"])
            .expect(Inconclusive, &["Θ(n)"]);
    }
}

#[test]
fn a_falling_count_meets_any_upper_bound() {
    for data in [
        counts(1..=8, |n| 8.0 / (n * n)),
        counts(1..=8, |n| (5.0 - n).max(0.0)),
    ] {
        data.expect(Supported, &["O(1)"])
            .says("O(1)", "The values fall");
    }
}

#[test]
fn a_staircase_is_judged_roughly_unless_the_sizes_double_too() {
    let capacity = |n: f64| (n as u64).next_power_of_two() as f64;
    let stairs = counts((100..=2000).step_by(100), capacity);
    stairs
        .expect(Inconclusive, &["Θ(n)"])
        .says("Θ(n)", "use sizes that double");
    counts(doubling(100, 3200), capacity).expect(Supported, &["Θ(n)"]);
}

#[test]
fn repeats_give_their_arithmetic_mean_or_their_greatest() {
    let of = |stat| Measurement::of(vec![1.0], [0.0, 0.0, 0.0, 8.0].into_iter(), stat);
    assert_eq!((of(Stat::Mean).value, of(Stat::Mean).error), (2.0, 2.0));
    assert_eq!((of(Stat::Max).value, of(Stat::Max).error), (8.0, 0.0));
}

#[test]
fn very_many_sizes_are_pooled() {
    let data = counts(1..=50_000, |n| 5.0 * n * n);
    assert!(data.judge("O(1)").lines[0].0.series.points().len() <= 201);
    data.expect(Supported, &["Θ(n^2)"]);
}

#[test]
fn advice_stays_within_the_limit_of_a_size() {
    let mut data = counts(doubling(2, 256), |n| n * n + 1000.0 * n);
    data.sizes[0].limit = Some(2048.0);
    data.says("Θ(n^2)", "add larger sizes (n goes up to 2,048)");
    data.sizes[0].limit = Some(256.0);
    data.says("Θ(n^2)", "These sizes cannot settle it");
}

#[test]
fn no_data_makes_the_analysis_panic_or_print_a_non_number() {
    const VALUES: [f64; 11] = [
        0.0,
        1e-300,
        0.5,
        1.0,
        2.0,
        3.0,
        10.0,
        1e3,
        1e15,
        1e300,
        f64::NAN,
    ];
    let mut stream = Stream::new(1);
    for round in 0..1_200 {
        let count = stream.below(14);
        let width = 1 + usize::from(round % 5 == 0);
        let mut value = || VALUES[stream.below(VALUES.len())];
        let mut measurement = |_| {
            let sizes = (0..width).map(|_| value()).collect();
            Measurement::of(sizes, [value(), value()].into_iter(), Stat::Mean)
        };
        let data = TestSeries {
            measurements: (0..count).map(&mut measurement).collect(),
            noise: [Noise::Count, Noise::Timing, Noise::Peak][round / 4 % 3],
            sizes: ["n", "m"][..width]
                .iter()
                .map(|name| Size::named(name))
                .collect(),
        };
        let finding = data.judge(["O(1)", "Θ(n log n)", "Ω(2^n)", "Θ(n!)"][round % 4]);
        let growth = finding.growth();
        let note = &finding.note;
        assert!(
            growth
                .exponent
                .into_iter()
                .chain(growth.base)
                .all(f64::is_finite),
            "{:?}",
            data.measurements
        );
        assert!(
            !note.is_empty() && !note.contains("NaN") && !note.contains("inf"),
            "{note}"
        );
    }
}

/// Both series come from Python, whose integers get more expensive above 256, and again above 2⁶⁰.
#[test]
fn an_operation_that_gets_dearer_is_no_log_factor() {
    let thousands = |sizes: &[u64], values: &[f64]| {
        let mut values = values.iter();
        exact(Noise::Count, sizes.to_vec(), |_| {
            1e3 * values.next().unwrap()
        })
    };
    let edit_distance = thousands(
        &[8, 16, 32, 64, 128, 256, 384, 512, 768, 1_024, 1_536],
        &[
            141_434., 141_956., 143_995., 152_027., 183_958., 310_712., 538_804., 884_826.,
            1_885_050., 3_291_706., 7_335_415.,
        ],
    );
    edit_distance.expect(Verdict::Supported, &["Θ(n²)"]);
    let filling_a_dict = thousands(
        &[11, 12, 13, 14, 15, 16, 17, 18].map(|power| 1 << power),
        &[
            57_936., 63_094., 73_440., 95_127., 138_681., 230_757., 438_183., 852_307.,
        ],
    );
    filling_a_dict.expect(Verdict::Inconclusive, &["Θ(n)"]);
    let sizes = (8..16).map(|power| 1 << power);
    exact(Noise::Count, sizes, |n| {
        5e7 + n * (2_000.0 + 50.0 * n.log2())
    })
    .expect(Verdict::Refuted, &["O(n)"]);
}

#[test]
fn a_peak_that_moves_to_another_phase_keeps_its_class() {
    let sizes = (3..12).map(|power| 1 << power).chain([3_072]);
    exact(Noise::Peak, sizes, |n| (4_096.0 + 24.0 * n).max(32.0 * n))
        .expect(Verdict::Supported, &["Θ(n)"]);
}
