//! The chart of a claim: the data with its fitted curve, beside the data divided by the claimed one.

use super::arrangement::pens;
use super::labels::{bend_key, metric_axis};
use crate::analysis::ClaimVerdict;
use crate::report::draw::{Axis, Dot, Figure, Key, Mark, Panel, Pen, Sample};
use crate::results::Results;
use crate::scene::PALETTE;
use crate::stats::growth::Point;
use crate::stats::interval::Estimate;

const MAX_FIGURES: usize = 4;
const CURVE_POINTS: u8 = 48;
/// Standard errors either side of a mean.
const REACH: f64 = 2.0;

/// `verdicts` are those of one claim. Each figure takes as many as there are colours.
pub fn figures(results: &Results, verdicts: &[&ClaimVerdict]) -> Vec<Figure> {
    let drawable: Vec<&ClaimVerdict> =
        verdicts.iter().copied().filter(|judged| !judged.series.points().is_empty()).collect();
    drawable
        .chunks(PALETTE.len())
        .take(MAX_FIGURES)
        .filter_map(|verdicts| figure(results, verdicts))
        .collect()
}

fn figure(results: &Results, verdicts: &[&ClaimVerdict]) -> Option<Figure> {
    let (study, spec, claim) = (&results.study, verdicts[0].spec, &verdicts[0].claim);
    let metric = results.metric(&spec.metric)?;
    let others = results.varying_but(spec.over);
    let pens = pens(study, &others);
    let mut levels: Vec<f64> =
        verdicts.iter().flat_map(|judged| judged.series.points()).map(|point| point.n).collect();
    levels.sort_by(f64::total_cmp);
    levels.dedup();
    // An exponential is a straight line only against a linear axis.
    let is_log = levels[0] > 0.0 && !verdicts.iter().all(|judged| judged.growth.base.is_some());
    let size = &study.factors[spec.over].name;
    let position = Axis {
        title: if size == "n" { size.clone() } else { format!("n = {size}") },
        is_log,
        levels,
        ..Axis::default()
    };

    let (mut legend, mut data, mut ratios) = (Vec::new(), Vec::new(), Vec::new());
    for judged in verdicts {
        let pen = pens[judged.cells[0]];
        let group = study.nickname(judged.cells[0], &others);
        let fit =
            judged.growth.best.map(|class| format!(" (best fit {class})")).unwrap_or_default();
        let label = format!(
            "{group}{}{}{fit}",
            if group.is_empty() { "" } else { ": " },
            judged.judgement.verdict
        );
        legend.push(Key { label, sample: Sample::Dot(pen) });
        data.push(Mark::Dashes(fitted_curve(judged, is_log), pen));
        data.extend(judged.series.points().iter().map(|point| dot(point, 1.0, pen)));
        ratios.extend(ratio_marks(judged, pen));
    }
    if ratios.iter().any(|mark| matches!(mark, Mark::Ring(..))) {
        legend.push(bend_key());
    }
    let curve =
        if claim.ln_curve(2.0).is_some() { claim.curve() } else { "(fitted base)^n".to_owned() };
    let ratio = Axis { title: "Ratio to the first".into(), is_log: true, ..Axis::default() };
    Some(Figure {
        title: format!("Claim: {} is {} in {}", spec.metric, spec.text, study.factors[spec.over].name),
        caption: "Bars are two standard errors. Divided by the claimed curve, data that grows just as claimed levels off; \
                  data that grows faster keeps rising."
            .to_owned(),
        legend,
        ramp: None,
        panels: vec![
            Panel { title: "Data and best fit (dashed)".into(), position: position.clone(), value: metric_axis(metric, true), marks: data },
            Panel { title: format!("Data ÷ {curve}"), position, value: ratio, marks: ratios },
        ],
        shares_values: false,
    })
}

fn dot(point: &Point, factor: f64, pen: Pen) -> Mark {
    let reach = REACH * point.standard_error;
    let estimate = Estimate {
        value: Some(point.mean),
        low: Some(point.mean - reach),
        high: Some(point.mean + reach),
    };
    Mark::Dot(
        Dot { at: point.n, estimate: estimate.map(|value| value * factor), is_hollow: false },
        pen,
    )
}

fn fitted_curve(judged: &ClaimVerdict, is_log: bool) -> Vec<(f64, f64)> {
    let points = judged.series.points();
    let (first, last) = (points[0].n, points[points.len() - 1].n);
    let size = |step: u8| {
        let share = f64::from(step) / f64::from(CURVE_POINTS);
        if is_log { first * (last / first).powf(share) } else { first + (last - first) * share }
    };
    (0..=CURVE_POINTS).map(size).filter_map(|n| Some((n, judged.growth.fitted(n)?))).collect()
}

/// Scaled to start at 1, so that all groups share an axis and no curve overflows.
fn ratio_marks(judged: &ClaimVerdict, pen: Pen) -> Vec<Mark> {
    let ln_curve = |n: f64| judged.claim.ln_curve(n).or_else(|| Some(n * judged.growth.base?.ln()));
    let points = judged.series.points().iter().filter(|point| point.mean > 0.0);
    let points: Vec<(&Point, f64)> =
        points.filter_map(|point| Some((point, ln_curve(point.n)?))).collect();
    let Some(&(first, ln_first)) = points.first() else { return Vec::new() };
    let factor = |ln_curve: f64| (ln_first - ln_curve).exp() / first.mean;
    let line: Vec<(f64, f64)> =
        points.iter().map(|&(point, ln)| (point.n, point.mean * factor(ln))).collect();
    let bend = judged
        .claim
        .bend(&judged.series)
        .and_then(|n| line.iter().find(|point| point.0 == n).copied());
    let dots = points.iter().map(|&(point, ln)| dot(point, factor(ln), pen));
    [Mark::Line(line, pen)]
        .into_iter()
        .chain(dots)
        .chain(bend.map(|(n, ratio)| Mark::Ring(n, ratio)))
        .collect()
}
