//! Says what was found, in sentences that a report could quote.

use std::cmp::Ordering;

use super::analysis::{Growth, Shape};
use super::claim::Claim;
use super::class::Curve;
use super::drift::CACHES;
use super::formula::N;
use super::lines::Line;
use super::series::{Measurement, Noise, Size};
use super::trend::{self, FEWEST_SIZES, LEAST_SPAN};
use super::verdict::Reason;
use crate::console::listed;
use crate::digits::rounded;

/// How to ask for larger sizes, unless one is already near its limit.
pub(super) fn larger_sizes(sizes: &[Size], measurements: &[Measurement]) -> Option<String> {
    let mut limits = Vec::new();
    for (index, Size { name, limit }) in sizes.iter().enumerate() {
        let largest = measurements.iter().map(|each| each.sizes[index]).fold(0.0, f64::max);
        match *limit {
            Some(limit) if largest >= 0.9 * limit => return None,
            Some(limit) if limit < 100.0 * largest => {
                limits.push(format!("{name} goes up to {}", rounded(limit, 4)))
            }
            _ => {}
        }
    }
    Some(if limits.is_empty() {
        "add larger sizes".to_owned()
    } else {
        format!("add larger sizes ({})", listed(&limits))
    })
}

/// What the line's series grows as, or why that is unknown. `larger` is from [`larger_sizes`].
pub(super) fn describe(line: &Line, growth: &Growth, larger: Option<&str>) -> String {
    let points = line.series.sized();
    let subject = match line.series.noise {
        Noise::Count | Noise::Instructions | Noise::Scatter => "the cost",
        Noise::Peak => "the memory",
        Noise::Timing => "the time",
    };
    let range =
        || format!("{} to {}", rounded(points[0].n, 4), rounded(points[points.len() - 1].n, 4));
    let sentence = match growth.shape {
        Shape::TooFewSizes => format!(
            "too few sizes: {}, where {FEWEST_SIZES} is the least; add more, each about double the last",
            points.len()
        ),
        Shape::TooNarrow => {
            format!(
                "sizes from {} are too narrow a range; the largest must be {LEAST_SPAN} times the smallest",
                range()
            )
        }
        Shape::RisesTooLate => format!(
            "too few sizes rise above the smallest values to show a curve{}",
            larger.map_or(String::new(), |larger| format!("; {larger}"))
        ),
        Shape::Same if trend::greatest(points) == 0.0 => {
            format!("{subject} is 0 at every size from {}", range())
        }
        Shape::Same => format!("{subject} is the same at all the larger sizes"),
        Shape::Falling => {
            "the values fall as n grows, as a rate would; a claim is about a cost".to_owned()
        }
        Shape::Flat => {
            let larger = trend::larger_sizes(points, FEWEST_SIZES);
            let error = larger.iter().map(|point| point.error).fold(0.0, f64::max);
            let hidden = (trend::greatest(larger) - trend::least(larger) + 2.0 * error)
                / trend::greatest(larger);
            format!(
                "{subject} is flat from n = {}, though growth of up to {}% of it could hide in the noise",
                range(),
                rounded(100.0 * hidden.min(1.0), 2)
            )
        }
        Shape::Rising => {
            format!("{subject} {}{}", grows(growth), above_base(growth, trend::greatest(points)))
        }
    };
    match line.label.as_str() {
        "" => capitalised(&sentence),
        label => format!("With {label}, {sentence}."),
    }
}

fn grows(growth: &Growth) -> String {
    let mut curves: Vec<&Curve> = Vec::new();
    for curve in &growth.curves {
        if !curves.iter().any(|other| other.is_exponential() && curve.is_exponential()) {
            let place = curves
                .iter()
                .filter(|other| other.formula.growth_against(&curve.formula).is_lt())
                .count();
            curves.insert(place, curve);
        }
    }
    let name = |curve: &Curve| match growth.base {
        _ if curve.formula.is_number() => "a constant".to_owned(),
        Some(base) if curve.is_class() && curve.is_exponential() => {
            format!("an exponential, {}^n", rounded(base, 3))
        }
        _ if curve.name == super::class::EXPONENTIAL => "an exponential".to_owned(),
        _ => curve.name.clone(),
    };
    let is_log_apart = |low: &Curve, high: &Curve| {
        low.formula.clone().times(N.log()).growth_against(&high.formula).is_eq()
    };
    match curves[..] {
        [only] if only.formula.is_number() => "levels off".to_owned(),
        [only] => format!("grows as {}", name(only)),
        [low, high] if is_log_apart(low, high) && low.formula.is_number() => {
            "is constant, give or take a log factor".to_owned()
        }
        [low, high] if is_log_apart(low, high) => {
            format!("grows as {}, give or take a log factor", name(low))
        }
        [low, high] => format!("grows as {} or {}", name(low), name(high)),
        [low, .., high] => format!("grows at least as {} and at most as {}", name(low), name(high)),
        [] => unreachable!("rising data has a best curve"),
    }
}

fn above_base(growth: &Growth, greatest: f64) -> String {
    let share = growth.fit.as_ref().map_or(0.0, |fit| fit.base / greatest);
    if share < 0.25 {
        return String::new();
    }
    format!(", above a fixed part that is {:.0}% of the largest value", (100.0 * share).min(99.0))
}

/// What follows for the claim, where [`describe`] has not said it all.
pub(super) fn explain(
    claim: &Claim,
    reason: Reason,
    line: &Line,
    growth: &Growth,
    larger: Option<&str>,
) -> Option<String> {
    let curve = if claim.curve() == "1" { "a constant" } else { claim.curve() };
    let is_timing = line.series.noise == Noise::Timing;
    let is_noisy =
        is_timing || line.series.points().iter().any(|point| point.error > 0.01 * point.value);
    let remedies = [
        larger,
        is_noisy.then_some("add repeats"),
        is_timing.then_some("count operations instead"),
        (line.series.noise.is_count() && !growth.is_close)
            .then_some("let the sizes double, if the cost rises in steps"),
    ];
    let remedy = match &remedies.into_iter().flatten().collect::<Vec<_>>()[..] {
        [] => "these sizes cannot settle it".to_owned(),
        [only] => format!("to settle it, {only}"),
        [most @ .., last] => format!("to settle it, {}, or {last}", most.join(", ")),
    };
    let times = |factor: f64| {
        if factor < 1e6 {
            format!("{}×", rounded(factor, 2))
        } else {
            "over a millionfold".to_owned()
        }
    };
    let sentence = match reason {
        Reason::TooLittleData | Reason::Holds(Ordering::Equal) => return None,
        Reason::Holds(Ordering::Less) => {
            format!("that is a lower order than {curve}, so the bound holds but is not tight")
        }
        Reason::Holds(Ordering::Greater) => {
            format!("that is a higher order than {curve}, so the bound holds but is not tight")
        }
        Reason::Fails(Ordering::Less) => format!("that is a lower order than {curve}"),
        Reason::Fails(Ordering::Greater) => format!("that is a higher order than {curve}"),
        Reason::Fails(Ordering::Equal) => format!("that is not the order of {curve}"),
        Reason::Drifts(factor) if factor > 1.0 => {
            format!("divided by {curve}, it rises {} and is still rising", times(factor))
        }
        Reason::Drifts(factor) => {
            format!("divided by {curve}, it shrinks {} and is still shrinking", times(1.0 / factor))
        }
        Reason::Split => remedy,
        Reason::MayBeCaches if is_timing => {
            format!(
                "that would be a higher order than {curve}, but caches can slow a program {CACHES}-fold; {remedy}"
            )
        }
        Reason::MayBeCaches => format!(
            "that would be a higher order than {curve}, but no curve fits closely; {remedy}"
        ),
        Reason::MayBeHidden if is_timing && growth.shape == Shape::Rising => {
            format!(
                "that would be a lower order than {curve}, but start-up and warm-up flatten a timing; {remedy}"
            )
        }
        Reason::MayBeHidden if growth.shape == Shape::Rising => {
            format!("that would be a lower order than {curve}, but no curve fits closely; {remedy}")
        }
        Reason::MayBeHidden => {
            format!("a fixed part, such as start-up, could hide growth as {curve}; {remedy}")
        }
    };
    Some(capitalised(&sentence))
}

/// With its full stop.
fn capitalised(sentence: &str) -> String {
    format!("{}{}.", sentence[..1].to_uppercase(), &sentence[1..])
}
