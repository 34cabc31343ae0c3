//! Puts a finding into sentences that a report could quote.

use std::cmp::Ordering;

use super::analysis::Growth;
use super::claim::Claim;
use super::class::{EXPONENTIAL, GrowthCurve};
use super::drift::MAX_CACHE_SLOWDOWN;
use super::exponential::StepTrend;
use super::lines::Line;
use super::series::{Measurement, Noise, SeriesPoint, Size};
use super::shape::SeriesShape;
use super::trend::{self, ERROR_BAR, MIN_SIZES, MIN_SPAN};
use super::verdict::Reason;
use crate::support::console::listed;
use crate::support::digits::rounded;

/// A size that has reached this share of its limit cannot usefully grow.
const MAX_SHARE_OF_LIMIT: f64 = 0.9;
/// A size's limit is mentioned if it is within this factor of the largest size so far.
const MAX_MENTIONED_HEADROOM: f64 = 100.0;
/// A fixed part is mentioned if it is this share of the largest value.
const MIN_MENTIONED_FIXED_PART: f64 = 0.25;
/// A shift in cost is mentioned if it is this many times the scatter, since noise can look like
/// one.
const MIN_SHIFT_PER_SCATTER: f64 = 5.0;
/// More repeats are advised if some relative error is over this.
const MAX_QUIET_ERROR: f64 = 0.01;

/// The advice for a series that has too few sizes.
pub(super) const ADD_MORE_SIZES: &str = "add more, each about double the last";

/// The advice to add larger sizes, or `None` if a size is already near its limit.
pub(super) fn ask_for_larger_sizes(sizes: &[Size], measurements: &[Measurement]) -> Option<String> {
    let mut limits = Vec::new();
    for (index, Size { name, limit }) in sizes.iter().enumerate() {
        let largest = measurements
            .iter()
            .map(|measurement| measurement.sizes[index])
            .fold(0.0, f64::max);
        match *limit {
            Some(limit) if largest >= MAX_SHARE_OF_LIMIT * limit => return None,
            Some(limit) if limit < MAX_MENTIONED_HEADROOM * largest => {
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

/// Says how the line's series grows, or why that is unknown. `advice` is from
/// [`ask_for_larger_sizes`].
pub(super) fn describe(line: &Line, growth: &Growth, advice: Option<&str>) -> String {
    let points = line.series.sized();
    let subject = match line.series.noise {
        Noise::Count | Noise::DeclaredCount => "the cost",
        Noise::Peak | Noise::Stepped => "the memory",
        Noise::Timing => "the time",
    };
    let text = match growth.shape {
        SeriesShape::TooFewSizes => format!(
            "too few sizes: {}, and at least {MIN_SIZES} are needed; {ADD_MORE_SIZES}",
            points.len()
        ),
        SeriesShape::TooNarrow => format!(
            "sizes from {} are too narrow a range; the largest must be at least {MIN_SPAN} times the smallest",
            size_range(points)
        ),
        SeriesShape::TooFewRises => format!(
            "{subject} rises at too few sizes to show a curve{}",
            advice.map_or(String::new(), |advice| format!("; {advice}"))
        ),
        SeriesShape::Constant if trend::max_value(points) == 0.0 => {
            format!("{subject} is 0 at every size from {}", size_range(points))
        }
        SeriesShape::Constant => format!("{subject} is the same at all the larger sizes"),
        SeriesShape::Falling => {
            "the values fall as n grows, so they may be a rate and not a cost".to_owned()
        }
        SeriesShape::Flat => format!(
            "{subject} is flat from n = {}, though noise could hide growth of up to {}%",
            size_range(points),
            rounded(100.0 * hidden_growth(points), 2)
        ),
        SeriesShape::Rising => {
            format!("{subject} {}{}", growth_phrase(growth), fit_details(growth))
        }
    };
    match line.label.as_str() {
        "" => sentence(&text),
        label => format!("With {label}, {text}."),
    }
}

fn size_range(points: &[SeriesPoint]) -> String {
    format!(
        "{} to {}",
        rounded(points[0].n, 4),
        rounded(points[points.len() - 1].n, 4)
    )
}

/// The share of flat data that could be growth, given its spread and its errors.
fn hidden_growth(points: &[SeriesPoint]) -> f64 {
    let larger = trend::larger_sizes(points, MIN_SIZES);
    let error = larger.iter().map(|point| point.error).fold(0.0, f64::max);
    let spread = trend::max_value(larger) - trend::min_value(larger);
    ((spread + ERROR_BAR * error) / trend::max_value(larger)).min(1.0)
}

/// The plausible curves as a predicate, such as "grows as n or n^2".
fn growth_phrase(growth: &Growth) -> String {
    match curves_in_order(growth)[..] {
        [only] if only.formula.is_number() => "levels off".to_owned(),
        [only] if only.is_exponential() && growth.steps == Some(StepTrend::Rising) => {
            "is at least exponential: the factor from one size to the next keeps rising".to_owned()
        }
        [only] => format!("grows as {}", curve_name(only, growth)),
        [low, high] if high.is_log_factor_above(low) && low.formula.is_number() => {
            "is constant, give or take a log factor".to_owned()
        }
        [low, high] if high.is_log_factor_above(low) => {
            format!(
                "grows as {}, give or take a log factor",
                curve_name(low, growth)
            )
        }
        [low, ..] if growth.steps == Some(StepTrend::Rising) => {
            format!("grows at least as {}", curve_name(low, growth))
        }
        [low, high] => {
            format!(
                "grows as {} or {}",
                curve_name(low, growth),
                curve_name(high, growth)
            )
        }
        [low, .., high] => format!(
            "grows at least as {} and at most as {}",
            curve_name(low, growth),
            curve_name(high, growth)
        ),
        [] => unreachable!("rising data has a best curve"),
    }
}

/// The plausible curves from the lowest up, with only the best of the exponentials.
fn curves_in_order(growth: &Growth) -> Vec<&GrowthCurve> {
    let mut curves: Vec<&GrowthCurve> = Vec::new();
    for curve in &growth.curves {
        if !(curve.is_exponential() && curves.iter().any(|other| other.is_exponential())) {
            let lower = curves
                .iter()
                .filter(|other| other.formula.growth_against(&curve.formula).is_lt());
            curves.insert(lower.count(), curve);
        }
    }
    curves
}

fn curve_name(curve: &GrowthCurve, growth: &Growth) -> String {
    match growth.base {
        _ if curve.formula.is_number() => "a constant".to_owned(),
        Some(base) if curve.name == EXPONENTIAL => format!("an exponential, {}^n", base_text(base)),
        None if curve.name == EXPONENTIAL || curve.is_exponential() => "an exponential".to_owned(),
        _ => curve.name.clone(),
    }
}

/// A base to three figures, or with as many more as it takes to tell it from 1.
fn base_text(base: f64) -> String {
    let leading_zeros = (-libm::log10(base - 1.0)).clamp(0.0, 12.0) as i32;
    rounded(base, 3 + leading_zeros)
}

/// Clauses for a large fixed part and for a shift in cost, if the best fit has them.
fn fit_details(growth: &Growth) -> String {
    let mut details = String::new();
    let Some(fit) = &growth.fit else {
        return details;
    };
    let share = fit.fixed_part / trend::max_value(&growth.points);
    if share >= MIN_MENTIONED_FIXED_PART {
        let percent = (100.0 * share).min(99.0);
        details += &format!(", above a fixed part that is {percent:.0}% of the largest value");
    }
    if let Some(shift) = fit.shift
        && growth
            .scatter
            .is_some_and(|scatter| shift.change.abs() > MIN_SHIFT_PER_SCATTER * scatter)
    {
        details += &format!(
            ", with each operation costing about {:.0}% {} above n = {}",
            100.0 * shift.change.abs(),
            if shift.change > 0.0 { "more" } else { "less" },
            rounded(shift.after, 4)
        );
    }
    details
}

/// Says what follows for the claim, unless [`describe`] has said it all.
pub(super) fn explain(
    claim: &Claim,
    reason: Reason,
    line: &Line,
    growth: &Growth,
    advice: Option<&str>,
) -> Option<String> {
    let curve = if claim.curve() == "1" {
        "a constant"
    } else {
        claim.curve()
    };
    let is_timing = line.series.noise == Noise::Timing;
    let remedy = remedy(line, growth, advice);
    let text = match reason {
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
        Reason::RatioRises(factor) => {
            format!(
                "divided by {curve}, it rises {} and is still rising",
                times(factor)
            )
        }
        Reason::RatioFalls(factor) => {
            format!(
                "divided by {curve}, it shrinks {} and is still shrinking",
                times(factor)
            )
        }
        Reason::Undecided => remedy,
        Reason::SeemsHigher if is_timing => format!(
            "that would be a higher order than {curve}, but caches can slow a program {MAX_CACHE_SLOWDOWN}-fold; {remedy}"
        ),
        Reason::SeemsHigher => format!(
            "that would be a higher order than {curve}, but noise or a change in the cost of an operation could explain the gap; {remedy}"
        ),
        Reason::SeemsLower if growth.shape != SeriesShape::Rising => {
            format!("a fixed part, such as start-up, could hide growth as {curve}; {remedy}")
        }
        Reason::SeemsLower if is_timing => format!(
            "that would be a lower order than {curve}, but start-up and warm-up can hide growth in a timing; {remedy}"
        ),
        Reason::SeemsLower => format!(
            "that would be a lower order than {curve}, but noise or a change in the cost of an operation could explain the gap; {remedy}"
        ),
    };
    Some(sentence(&text))
}

/// What to measure next, to settle an inconclusive claim.
pub(super) fn remedy(line: &Line, growth: &Growth, advice: Option<&str>) -> String {
    let is_timing = line.series.noise == Noise::Timing;
    let points = line.series.points();
    let mut remedies = advice.into_iter().collect::<Vec<_>>();
    if is_timing
        || points
            .iter()
            .any(|point| point.error > MAX_QUIET_ERROR * point.value)
    {
        remedies.push("add repeats");
    }
    if is_timing {
        remedies.push("count operations instead");
    } else if growth.scatter.is_none() && growth.steps != Some(StepTrend::Rising) {
        remedies.push("use sizes that double, if the cost rises in steps");
    }
    match &remedies[..] {
        [] => "these sizes cannot settle it".to_owned(),
        [only] => format!("to settle it, {only}"),
        [others @ .., last] => format!("to settle it, {}, or {last}", others.join(", ")),
    }
}

/// Returns `note` with `advice` in place of `remedy`, which may begin a sentence there.
pub(super) fn replace_remedy(note: &str, remedy: &str, advice: &str) -> String {
    let advice = format!("to settle it, {advice}");
    note.replace(&sentence(remedy), &sentence(&advice))
        .replace(remedy, &advice)
}

fn times(factor: f64) -> String {
    if factor < 1e6 {
        format!("{}×", rounded(factor, 2))
    } else {
        "over a millionfold".to_owned()
    }
}

/// `text` with a capital letter and a full stop.
fn sentence(text: &str) -> String {
    format!("{}{}.", text[..1].to_uppercase(), &text[1..])
}
