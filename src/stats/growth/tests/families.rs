//! Seeded families of series on which a fitter is tempted to refute a true claim.

use libm::{exp, log2, pow};

use super::Verdict::{Inconclusive, Refuted, Supported};
use super::*;

const ROUNDS: usize = 40;

/// A class, with the classes a log factor or more below and above it.
struct Class {
    name: &'static str,
    value: fn(f64) -> f64,
    below: &'static str,
    above: &'static str,
}

const CLASSES: [Class; 5] = [
    Class {
        name: "n",
        value: |n| n,
        below: "n / log n",
        above: "n log n",
    },
    Class {
        name: "n log n",
        value: |n| n * log2(n),
        below: "n",
        above: "n log^2 n",
    },
    Class {
        name: "n^2",
        value: |n| n * n,
        below: "n^2 / log n",
        above: "n^2 log n",
    },
    Class {
        name: "n^2 log n",
        value: |n| n * n * log2(n),
        below: "n^2",
        above: "n^2.5",
    },
    Class {
        name: "n^3",
        value: |n| n * n * n,
        below: "n^2.5",
        above: "n^3 log n",
    },
];

/// Counts the verdicts on one kind of claim over a family.
#[derive(Default)]
struct VerdictCounts {
    notes: Vec<(Verdict, String)>,
}

impl VerdictCounts {
    fn add(&mut self, data: &TestSeries, claim: &str) {
        let finding = data.judge(claim);
        let values: Vec<_> = data
            .measurements
            .iter()
            .map(|measurement| (measurement.sizes[0], measurement.value.round()))
            .collect();
        self.notes.push((
            finding.verdict.unwrap(),
            format!("{claim}: {} {values:?}", finding.note),
        ));
    }

    #[track_caller]
    fn never(&self, verdict: Verdict) {
        let wrong: Vec<_> = self.notes.iter().filter(|note| note.0 == verdict).collect();
        assert!(
            wrong.is_empty(),
            "{} of {}, such as {:?}",
            wrong.len(),
            self.notes.len(),
            wrong[0]
        );
    }

    #[track_caller]
    fn at_least(&self, percent: usize, verdict: Verdict) {
        let others: Vec<_> = self.notes.iter().filter(|note| note.0 != verdict).collect();
        let is_enough = 100 * others.len() <= (100 - percent) * self.notes.len();
        assert!(
            is_enough,
            "{} of {} differ, such as {:?}",
            others.len(),
            self.notes.len(),
            others[0]
        );
    }
}

fn theta(curve: &str) -> String {
    format!("Θ({curve})")
}

#[test]
fn exact_counts_with_lower_terms_are_told_from_a_log_factor() {
    let mut random = TestRandom::new(1);
    let mut right = VerdictCounts::default();
    let mut wrong = VerdictCounts::default();
    for class in CLASSES.iter().cycle().take(ROUNDS) {
        let [leading, linear, fixed] = [0; 3].map(|_| random.log_between(1.0, 20.0).round());
        let largest = 256 << random.below(5);
        let data = counts(doubling(4, largest), |n| {
            leading * (class.value)(n) + linear * n + fixed
        });
        right.add(&data, &theta(class.name));
        wrong.add(&data, &format!("O({})", class.below));
        wrong.add(&data, &format!("Ω({})", class.above));
    }
    right.at_least(100, Supported);
    wrong.never(Supported);
    wrong.at_least(95, Refuted);
}

#[test]
fn a_merge_sort_is_never_a_power_just_above_one() {
    let mut random = TestRandom::new(2);
    let mut right = VerdictCounts::default();
    for _ in 0..ROUNDS {
        let linear = random.between(-1.0, 25.0);
        let fixed = random.log_between(1.0, 1e4);
        // Each level of the recursion costs a little more than the last.
        let creep = random.between(0.0, 0.002);
        let cost = |n: f64| 100.0 * n * (log2(n) * pow(n, creep) + linear) + fixed;
        right.add(&counts(doubling(4, 4096), cost), "Θ(n log n)");
    }
    right.at_least(100, Supported);
}

#[test]
fn one_shift_in_the_cost_of_an_operation_refutes_nothing() {
    let mut random = TestRandom::new(3);
    let mut right = VerdictCounts::default();
    let mut wrong = VerdictCounts::default();
    for (round, class) in CLASSES.iter().cycle().take(3 * ROUNDS).enumerate() {
        let largest = 512 << random.below(5);
        let edge = random.log_between(16.0, largest as f64);
        let change = random.between(-0.4, 1.0);
        let fixed = [0.0, 30.0, 1e6][random.below(3)];
        let noise = [0.0, 0.001, 0.02][random.below(3)];
        let shifted_work = |n: f64| match round % 3 {
            _ if n <= edge => 0.0,
            0 => (class.value)(n),
            1 => (class.value)(n) - (class.value)(edge),
            _ => (class.value)(n) * (1.0 - edge / n).powi(2),
        };
        let data = repeats(doubling(4, largest), 3, |n| {
            fixed + 50.0 * ((class.value)(n) + change * shifted_work(n)) * random.factor(noise)
        });
        right.add(&data, &theta(class.name));
        wrong.add(&data, &theta(class.above));
    }
    right.never(Refuted);
    right.at_least(70, Supported);
    assert!(
        wrong
            .notes
            .iter()
            .filter(|note| note.0 == Supported)
            .count()
            <= 3
    );
}

#[test]
fn a_sum_of_two_powers_is_no_class_between_them() {
    let mut random = TestRandom::new(4);
    let mut right = VerdictCounts::default();
    let mut between = VerdictCounts::default();
    for round in 0..2 * ROUNDS {
        let (low, high) = [(1, 2), (2, 3), (1, 3), (3, 4)][round % 4];
        let largest = 128 << random.below(5);
        // The two terms are equal at this size.
        let crossing = largest as f64 * random.log_between(0.03, 4.0);
        let fixed = [0.0, 1e3, 1e8][random.below(3)];
        let noise = [0.0, 0.0, 0.003][random.below(3)];
        let data = repeats(doubling(4, largest), 3, |n| {
            fixed
                + 100.0
                    * n.powi(low)
                    * (1.0 + (n / crossing).powi(high - low))
                    * random.factor(noise)
        });
        right.add(&data, &format!("Θ(n^{high})"));
        between.add(&data, &format!("O(n^{})", f64::from(high) - 0.5));
    }
    right.never(Refuted);
    right.at_least(65, Supported);
    between.never(Supported);
}

#[test]
fn a_staircase_keeps_its_class_and_is_never_exponential() {
    let mut random = TestRandom::new(5);
    let mut right = VerdictCounts::default();
    for round in 0..2 * ROUNDS {
        let bits = 2.0 + random.below(7) as f64;
        let height = random.log_between(1.0, 64.0).round();
        let digits = |n: f64| (log2(n) / bits).floor();
        let sizes = doubling(4, 1024 << random.below(9));
        let (class, data) = match round % 4 {
            0 => ("log n", counts(sizes, |n| 1.0 + height * digits(n))),
            1 => ("n log n", counts(sizes, |n| height * n * (1.0 + digits(n)))),
            2 => ("n", counts(sizes, |n| 256.0 * (height * n / 256.0).ceil())),
            _ => (
                "n",
                counts((1..=20).map(|step| step * height as u64), |n| {
                    pow(2.0, log2(n).ceil())
                }),
            ),
        };
        right.add(&data, &theta(class));
        assert_ne!(
            data.growth().best.as_deref(),
            Some("exponential"),
            "{:?}",
            data.measurements
        );
    }
    right.never(Refuted);
}

#[test]
fn times_that_are_not_marked_as_times_refute_nothing_true() {
    let mut random = TestRandom::new(6);
    let mut right = VerdictCounts::default();
    let mut far_too_low = VerdictCounts::default();
    for (round, class) in CLASSES.iter().cycle().take(4 * ROUNDS).enumerate() {
        let sizes: Vec<u64> = match round % 3 {
            0 => doubling(1000, 16_000 << random.below(6)).collect(),
            1 => (1..=8 + random.below(12) as u64)
                .map(|step| 5000 * step)
                .collect(),
            _ => (2..=6).map(|digits| 10_u64.pow(digits)).collect(),
        };
        let cache = sizes[sizes.len() - 1] as f64 * random.log_between(0.03, 1.0);
        let slowdown = random.between(0.0, 2.0);
        let noise = random.log_between(0.01, 0.1);
        let data = repeats(sizes, [1, 5][round % 2], |n| {
            let cost_per_operation = 1.0 + slowdown * n * n / (n * n + cache * cache);
            ((class.value)(n) * cost_per_operation * random.factor(noise)).round()
        });
        right.add(&data, &theta(class.name));
        far_too_low.add(&data, &format!("O({} / n)", class.name));
    }
    right.never(Refuted);
    far_too_low.at_least(85, Refuted);
}

#[test]
fn warm_up_refutes_nothing_and_gives_no_wrong_base() {
    let mut random = TestRandom::new(7);
    let mut right = VerdictCounts::default();
    for round in 0..2 * ROUNDS {
        let noise = [Noise::Timing, Noise::Count][round % 2];
        let start = random.between(5.0, 22.0);
        let length = random.between(1.0, 8.0);
        let ln_speed_up = random.between(1.0, 4.0);
        let cost = |step: f64| exp(-ln_speed_up * ((step - start) / length).clamp(0.0, 1.0));
        let fibonacci = exact(noise, 1..=40, |n| {
            4.0 + pow(1.618, n) * cost(n) * random.factor(0.01)
        });
        right.add(&fibonacci, "Θ(1.618^n)");
        let base = fibonacci.growth().base;
        assert!(
            base.is_none_or(|base| (base - 1.618).abs() < 0.05),
            "{base:?} {start} {length}"
        );
        let sort = exact(noise, doubling(4, 65_536), |n| n * n * cost(2.5 * log2(n)));
        right.add(&sort, "Θ(n^2)");
    }
    right.never(Refuted);
}

#[test]
fn a_flat_ratio_in_noisy_counts_supports_the_claim_and_a_log_factor_does_not() {
    let mut random = TestRandom::new(8);
    let mut right = VerdictCounts::default();
    let mut wrong = VerdictCounts::default();
    for round in 0..2 * ROUNDS {
        let class = &CLASSES[2 * (round % 2)];
        let claim = format!("O({})", class.name);
        let lower = random.between(0.0, 4.0);
        let spread = random.between(0.2, 0.9);
        let mut trial =
            |n: f64| (class.value)(n) * (1.0 + lower / n) * (1.0 + random.between(-spread, spread));
        right.add(&repeats(doubling(8, 512), 30, &mut trial), &claim);
        wrong.add(
            &repeats(doubling(8, 512), 30, |n| trial(n) * log2(n)),
            &claim,
        );
    }
    right.never(Refuted);
    right.at_least(90, Supported);
    wrong.never(Supported);
}

#[test]
fn steps_that_keep_rising_are_at_least_exponential_and_have_no_base() {
    // The nodes of a search tree with six children to a node, whose depth grows as n².
    let tree = counts(2..=6, |n| pow(6.0, n * n / 6.0).round());
    assert_eq!(tree.growth().base, None);
    tree.says("O(n^2)", "at least exponential")
        .expect(Refuted, &["O(n^2)"]);
    tree.expect(Supported, &["Ω(2^n)"])
        .expect(Inconclusive, &["O(100^n)"]);
}

#[test]
fn the_nodes_of_an_uncapped_tree_search_have_no_base() {
    let mut nodes = [4.0, 19.0, 151.0, 1555.0, 48_211.0].into_iter();
    let tree = counts(2..=6, |_| nodes.next().unwrap());
    assert_eq!(tree.growth().base, None);
    tree.says("O(n^2)", "at least exponential")
        .expect(Supported, &["exponential"]);
}

#[test]
fn steps_that_rise_slowly_but_steadily_give_no_base_and_support_no_upper_bound() {
    let factorial = |n: f64| (1..=n as u64).product::<u64>() as f64;
    let listed = |first: u64, values: &[f64]| {
        let sizes = first..first + values.len() as u64;
        counts(sizes, |n| values[n as usize - first as usize])
    };
    let tree = [5.0, 24.0, 170.0, 1900.0, 32e3, 750e3, 23e6];
    // The nodes that backtracking visits to place n queens.
    let queens = [
        17.0, 54.0, 153.0, 552.0, 2057.0, 8394.0, 35_539.0, 166_926.0, 856_189.0,
    ];
    for (series, false_bound) in [
        (counts(4..=9, |n| n * factorial(n)), "O(11^n)"),
        (counts(4..=8, |n| n * factorial(n)), "O(11^n)"),
        (counts(10..=20, |n| factorial(n).sqrt()), "O(5^n)"),
        (listed(1, &tree), "O(31^n)"),
        (listed(4, &queens), "O(5^n)"),
    ] {
        assert_eq!(series.growth().base, None, "{false_bound}");
        for claim in [false_bound, "O(1000^n)"] {
            assert_ne!(series.judge(claim).verdict, Some(Supported), "{claim}");
        }
        series.expect(Supported, &["Ω(2^n)"]);
    }
}

#[test]
fn steps_that_rise_towards_a_base_keep_that_base() {
    let costs: [fn(f64) -> f64; 3] = [
        |n| pow(2.0, n) + n,
        |n| 3.0 * pow(2.0, n) - 1.0,
        |n| pow(2.0, n) + 100.0,
    ];
    for cost in costs {
        for largest in [10, 14, 24] {
            let series = counts(1..=largest, cost);
            let base = series.growth().base;
            assert!(
                base.is_some_and(|base| (base - 2.0).abs() < 0.05),
                "{base:?}"
            );
        }
        counts(1..=14, cost).expect(Supported, &["O(2^n)"]);
    }
}
