//! How often intervals cover the truth, and tests raise a false alarm, at 5, 10 and 30 trials.
//! `docs/results.md` has the figures, which `--nocapture` prints.
#![expect(clippy::print_stdout)]

use super::interval::Interval;
use super::shares::{self, Share};
use super::tally::Tally;
use super::unpaired::{self, SampledMean};
use super::{paired, skew};
use crate::support::random::Stream;

const SAMPLES: u64 = 4_000;
const TRIALS: [u64; 3] = [5, 10, 30];

type Draw = fn(&mut Stream) -> f64;

fn normal(stream: &mut Stream) -> f64 {
    libm::sqrt(2.0 * exponential(stream)) * libm::cos(std::f64::consts::TAU * stream.unit())
}

fn exponential(stream: &mut Stream) -> f64 {
    -libm::log(1.0 - stream.unit())
}

/// Each with its mean.
const SHAPES: [(&str, Draw, f64); 3] = [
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
    interval.is_some_and(|it| (it.low..=it.high).contains(&truth))
}

fn is_alarm(p_value: Option<f64>) -> bool {
    p_value.is_some_and(|p_value| p_value < 0.05)
}

#[test]
fn a_means_interval_holds_or_is_mostly_warned_of() {
    for ((name, draw, truth), trials) in SHAPES.into_iter().flat_map(|it| TRIALS.map(|n| (it, n))) {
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
fn two_like_treatments_differ_in_no_more_than_one_test_in_twenty() {
    for ((name, draw, _), trials) in SHAPES.into_iter().flat_map(|it| TRIALS.map(|n| (it, n))) {
        let sample = |stream: &mut Stream| (0..trials).map(|_| draw(stream)).collect::<Vec<_>>();
        let in_pairs = how_often(&format!("{name} paired alarm"), trials, |stream| {
            is_alarm(paired::compare(&sample(stream), &sample(stream)).p_value)
        });
        let apart = how_often(&format!("{name} unpaired alarm"), trials, |stream| {
            let [a, b] = [(); 2].map(|()| {
                let moments = sample(stream).into_iter().collect::<Tally>().moments();
                SampledMean {
                    count: trials,
                    mean: moments.mean,
                    error: moments.standard_error().unwrap(),
                }
            });
            is_alarm(unpaired::difference(a, b).p_value)
        });
        assert!(in_pairs < 0.06 && apart < 0.06);
    }
}

#[test]
fn shares_hold_however_rare_a_yes_is() {
    for (chance, trials) in [0.5, 0.2, 0.05]
        .into_iter()
        .flat_map(|it| TRIALS.map(|n| (it, n)))
    {
        let sample = |stream: &mut Stream, chance| {
            Vec::from_iter((0..trials).map(|_| stream.unit() < chance))
        };
        let share = |stream: &mut Stream, chance| Share {
            yes: sample(stream, chance)
                .into_iter()
                .filter(|&yes| yes)
                .count() as u64,
            count: trials,
        };
        let in_pairs = |stream: &mut Stream, other| {
            let pairs = Vec::from_iter(
                sample(stream, chance)
                    .into_iter()
                    .zip(sample(stream, other)),
            );
            let count = |pair| pairs.iter().filter(|&&each| each == pair).count() as u64;
            shares::paired(count((false, true)), count((true, false)), trials)
        };
        let apart = |stream: &mut Stream, other| {
            shares::unpaired(share(stream, chance), share(stream, other))
        };
        let rate = |what: &str, happens: &dyn Fn(&mut Stream) -> bool| {
            how_often(&format!("share of {chance} {what}"), trials, happens)
        };
        let alone = |stream: &mut Stream| {
            Interval::of_share(share(stream, chance).yes as f64 / trials as f64, trials)
        };
        assert!(rate("covered", &|stream| covers(Some(alone(stream)), chance)) > 0.9);
        assert!(
            rate("paired, covered", &|it| covers(
                in_pairs(it, 0.6).interval,
                0.6 - chance
            )) > 0.92
        );
        assert!(
            rate("unpaired, covered", &|it| covers(
                apart(it, 0.6).interval,
                0.6 - chance
            )) > 0.92
        );
        assert!(
            rate("paired alarm", &|stream| is_alarm(
                in_pairs(stream, chance).p_value
            )) < 0.05
        );
        assert!(
            rate("unpaired alarm", &|stream| is_alarm(
                apart(stream, chance).p_value
            )) < 0.05
        );
    }
}
