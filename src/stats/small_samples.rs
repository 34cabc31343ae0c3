//! Measures the coverage of intervals and the false positive rate of tests at 5, 10 and 30 trials.
//! `docs/methods/statistics.md` has the figures, which `--nocapture` prints.
#![expect(clippy::print_stdout)]

use itertools::Itertools;

use super::interval::Interval;
use super::shares::{self, Share};
use super::tally::Tally;
use super::unpaired::{self, SampledMean};
use super::{paired, skew};
use crate::support::random::Stream;

const SAMPLES: u64 = 4_000;
const TRIALS: [u64; 3] = [5, 10, 30];

type Sampler = fn(&mut Stream) -> f64;

fn normal(stream: &mut Stream) -> f64 {
    libm::sqrt(2.0 * exponential(stream)) * libm::cos(std::f64::consts::TAU * stream.unit())
}

fn exponential(stream: &mut Stream) -> f64 {
    -libm::log(1.0 - stream.unit())
}

/// The distributions to test, each with its name, a sampler and its true mean.
const DISTRIBUTIONS: [(&str, Sampler, f64); 3] = [
    ("normal", |stream| 10.0 + normal(stream), 10.0),
    ("exponential", exponential, 1.0),
    ("log-normal", |stream| libm::exp(normal(stream)), 1.648_721),
];

fn how_often(name: &str, trials: u64, happens: impl Fn(&mut Stream) -> bool) -> f64 {
    let count = (0..SAMPLES)
        .filter(|&seed| happens(&mut Stream::keyed(trials, seed)))
        .count();
    let share = count as f64 / SAMPLES as f64;
    println!("{name}, {trials} trials: {:.1}%", 100.0 * share);
    share
}

fn covers(interval: Option<Interval>, truth: f64) -> bool {
    interval.is_some_and(|interval| (interval.low..=interval.high).contains(&truth))
}

fn is_significant(p_value: Option<f64>) -> bool {
    p_value.is_some_and(|p_value| p_value < 0.05)
}

#[test]
fn the_interval_of_a_mean_covers_or_usually_gets_a_skew_warning() {
    for ((name, draw, truth), trials) in DISTRIBUTIONS.into_iter().cartesian_product(TRIALS) {
        let sample = |stream: &mut Stream| (0..trials).map(|_| draw(stream)).collect::<Tally>();
        let covered = how_often(&format!("{name} mean covered"), trials, |stream| {
            covers(Interval::of_mean(&sample(stream).moments()), truth)
        });
        let warned = how_often(&format!("{name} mean warned of"), trials, |stream| {
            let tally = sample(stream);
            let moments = tally.moments();
            skew::is_too_skewed(
                trials,
                moments.mean,
                moments.sd().unwrap(),
                tally.range().unwrap(),
            )
        });
        match name {
            "normal" => assert!((0.94..0.96).contains(&covered) && warned < 0.05),
            _ => assert!(covered > 0.8 && warned > 0.55),
        }
    }
}

#[test]
fn equal_treatments_differ_in_no_more_than_one_test_in_twenty() {
    for ((name, draw, _), trials) in DISTRIBUTIONS.into_iter().cartesian_product(TRIALS) {
        let sample = |stream: &mut Stream| (0..trials).map(|_| draw(stream)).collect::<Vec<_>>();
        let paired_result = how_often(&format!("{name} paired alarm"), trials, |stream| {
            is_significant(paired::compare(&sample(stream), &sample(stream)).p_value)
        });
        let unpaired_result = how_often(&format!("{name} unpaired alarm"), trials, |stream| {
            let [a, b] = [(); 2].map(|()| {
                let moments = sample(stream).into_iter().collect::<Tally>().moments();
                SampledMean {
                    count: trials,
                    mean: moments.mean,
                    error: moments.standard_error().unwrap(),
                }
            });
            is_significant(unpaired::difference(a, b).p_value)
        });
        assert!(paired_result < 0.06 && unpaired_result < 0.06);
    }
}

#[test]
fn intervals_and_tests_of_shares_hold_however_rare_a_yes_is() {
    for (chance, trials) in [0.5, 0.2, 0.05].into_iter().cartesian_product(TRIALS) {
        let sample =
            |stream: &mut Stream, chance| (0..trials).map(|_| stream.unit() < chance).collect_vec();
        let share = |stream: &mut Stream, chance| Share {
            yes: sample(stream, chance)
                .into_iter()
                .filter(|&yes| yes)
                .count() as u64,
            count: trials,
        };
        let paired_result = |stream: &mut Stream, other| {
            let pairs = sample(stream, chance)
                .into_iter()
                .zip(sample(stream, other))
                .collect_vec();
            let count = |pair| pairs.iter().filter(|&&other| other == pair).count() as u64;
            shares::paired(count((false, true)), count((true, false)), trials)
        };
        let unpaired_result = |stream: &mut Stream, other| {
            shares::unpaired(share(stream, chance), share(stream, other))
        };
        let rate = |what: &str, happens: &dyn Fn(&mut Stream) -> bool| {
            how_often(&format!("share of {chance} {what}"), trials, happens)
        };
        let single_interval = |stream: &mut Stream| {
            Interval::of_share(share(stream, chance).yes as f64 / trials as f64, trials)
        };
        assert!(
            rate("covered", &|stream| covers(
                Some(single_interval(stream)),
                chance
            )) > 0.9
        );
        assert!(
            rate("paired, covered", &|stream| covers(
                paired_result(stream, 0.6).interval,
                0.6 - chance
            )) > 0.92
        );
        assert!(
            rate("unpaired, covered", &|stream| covers(
                unpaired_result(stream, 0.6).interval,
                0.6 - chance
            )) > 0.92
        );
        assert!(
            rate("paired alarm", &|stream| is_significant(
                paired_result(stream, chance).p_value
            )) < 0.05
        );
        assert!(
            rate("unpaired alarm", &|stream| is_significant(
                unpaired_result(stream, chance).p_value
            )) < 0.05
        );
    }
}
