//! The chart of a claim: the data with its fitted curve, beside the data divided by the claimed one.

use super::charted::{Charted, Data};
use super::labels::{bend_key, metric_axis};
use super::pens::Pens;
use crate::model::scene::PALETTE;
use crate::model::spec::Metric;
use crate::model::wording::listed;
use crate::pipeline::analysis::ClaimVerdict;
use crate::pipeline::results::Selection;
use crate::report::draw::{Axis, Dot, Figure, Key, Mark, Panel, Pen, Sample};
use crate::stats::growth::{Claim, Finding, Growth, Line, SeriesPoint, Stat};
use crate::stats::interval::Estimate;

const MAX_FIGURES: usize = 4;
const CURVE_POINTS: u8 = 48;
/// Standard errors either side of a mean.
const REACH: f64 = 2.0;

/// What a chart of growth is about.
pub struct GrowthChart<'a> {
    pub metric: &'a Metric,
    pub sizes: &'a [String],
    pub stat: Stat,
    pub claim: Option<&'a Claim>,
}

/// `verdicts` are those of one claim. Each figure takes as many as there are colours for.
pub fn figures<'a>(whole: &Selection<'a>, verdicts: &[&ClaimVerdict]) -> Vec<Charted<'a>> {
    let (study, Some(first)) = (whole.study, verdicts.first()) else {
        return Vec::new();
    };
    let Some(metric) = whole.metric(&first.spec.metric) else {
        return Vec::new();
    };
    let sizes = study.names(&first.spec.over);
    let chart = GrowthChart {
        metric,
        sizes: &sizes,
        stat: first.spec.stat,
        claim: Some(&first.claim),
    };
    let mut others = whole.varying.clone();
    others.retain(|factor| !first.spec.over.contains(factor));
    let charted = |verdicts: &[&ClaimVerdict]| {
        let mut shown = whole.clone();
        shown.cells = verdicts
            .iter()
            .flat_map(|judged| judged.cells.clone())
            .collect();
        let pens = Pens::new(study).of_series(&shown, &others);
        let groups = verdicts.iter().filter_map(|judged| {
            let cell = *judged.cells.first()?;
            Some((study.nickname(cell, &others), &judged.finding, pens[&cell]))
        });
        let figure = chart.figure(&Vec::from_iter(groups))?;
        Some(Charted {
            figure,
            data: Data::Summaries(shown, vec![metric]),
        })
    };
    verdicts
        .chunks(chart.most_groups())
        .filter_map(charted)
        .take(MAX_FIGURES)
        .collect()
}

impl GrowthChart<'_> {
    /// With several sizes a group has several lines, and the colours go to those.
    pub fn most_groups(&self) -> usize {
        if self.sizes.len() == 1 {
            PALETTE.len()
        } else {
            (PALETTE.len() / (self.sizes.len() + 1)).max(1)
        }
    }

    /// `None` if no group has any points.
    pub fn figure(&self, groups: &[(String, &Finding, Pen)]) -> Option<Figure> {
        let lines = || {
            groups
                .iter()
                .flat_map(|group| group.1.lines.iter().map(move |line| (group, line)))
        };
        let mut levels: Vec<f64> = lines()
            .flat_map(|(_, (line, _))| line.series.points())
            .map(|point| point.n)
            .collect();
        levels.sort_by(f64::total_cmp);
        levels.dedup();
        // An exponential is a straight line only against a linear axis.
        let is_log =
            *levels.first()? > 0.0 && !lines().all(|(_, (_, growth))| growth.base.is_some());
        let title = match self.sizes {
            [size] if size != "n" => format!("n = {size}"),
            _ => "n".to_owned(),
        };
        let position = Axis {
            title,
            is_log,
            levels,
            ..Axis::default()
        };

        let (mut legend, mut data, mut ratios) = (Vec::new(), Vec::new(), Vec::new());
        let drawable = lines().filter(|(_, (line, _))| !line.series.points().is_empty());
        for (index, ((name, finding, pen), (line, growth))) in drawable.enumerate() {
            let pen = if self.sizes.len() == 1 {
                *pen
            } else {
                Pen::nth(index)
            };
            legend.push(Key {
                label: label(name, finding, line, growth),
                sample: Sample::Series(pen),
            });
            data.push(Mark::Line(fitted_curve(line, growth, is_log), pen));
            data.extend(line.series.points().iter().map(|point| dot(point, pen)));
            if self.claim.is_some() {
                ratios.extend(ratio_marks(line, growth, pen));
            }
        }
        if ratios.iter().any(|mark| matches!(mark, Mark::Ring(..))) {
            legend.push(bend_key());
        }
        let value = metric_axis(self.metric, true);
        let mut panels = vec![Panel::new(
            "Data and best fit".into(),
            position.clone(),
            value,
            data,
        )];
        let points = || lines().flat_map(|(_, (line, _))| line.series.points());
        let mut footnote = String::from(match self.stat {
            Stat::Mean if points().all(|point| point.error == 0.0) => {
                "Markers are the measurements."
            }
            Stat::Mean => "Markers are means, and bars are two standard errors.",
            Stat::Max => "Each marker is the worst value seen at its size.",
        });
        if points().any(|point| point.value == 0.0) {
            footnote += " Values of 0 have no place on the log scale.";
        }
        if let Some(claim) = self.claim.filter(|_| !ratios.is_empty()) {
            let curve = if lines().any(|(_, (line, _))| line.ln_claimed(1.0).is_some()) {
                claim.curve()
            } else {
                "(fitted base)^n"
            };
            let curve = if curve.contains(['+', '-']) {
                format!("({curve})")
            } else {
                curve.to_owned()
            };
            let value = Axis {
                title: "Ratio to the first".into(),
                is_log: true,
                ..Axis::default()
            };
            let has_fixed_part =
                lines().any(|(_, (line, growth))| line.fixed_part(growth).is_some());
            let data = if has_fixed_part {
                "(Data − fixed part)"
            } else {
                "Data"
            };
            panels.push(Panel::new(
                format!("{data} ÷ {curve}"),
                position,
                value,
                ratios,
            ));
            footnote += " Divided by the claimed curve, data that grows just as claimed levels off; data of a higher order keeps rising.";
        }
        let (worst, sizes) = (self.stat.qualifier(), listed(self.sizes));
        let title = match self.claim {
            Some(claim) => format!("Claim: {worst}{} is {claim} in {sizes}", self.metric.name),
            None => format!("How {worst}{} grows with {sizes}", self.metric.name),
        };
        Some(Figure {
            title,
            footnote,
            legend,
            ramp: None,
            panels,
            shares_values: false,
        })
    }
}

/// Such as `merge: supported (best fit n log n)`. A verdict is of all a group's lines together.
fn label(group: &str, finding: &Finding, line: &Line, growth: &Growth) -> String {
    let name = [group, &line.label]
        .into_iter()
        .filter(|part| !part.is_empty())
        .collect::<Vec<_>>()
        .join(", ");
    let verdict = finding
        .verdict
        .filter(|_| std::ptr::eq(line, &finding.lines[0].0));
    let outcome = match (verdict, &growth.best) {
        (Some(verdict), Some(best)) => format!("{verdict} (best fit {best})"),
        (Some(verdict), None) => verdict.to_string(),
        (None, Some(best)) => format!("best fit {best}"),
        (None, None) => "no one class fits best".to_owned(),
    };
    if name.is_empty() {
        outcome
    } else {
        format!("{name}: {outcome}")
    }
}

fn dot(point: &SeriesPoint, pen: Pen) -> Mark {
    let reach = REACH * point.error;
    let estimate = Estimate {
        value: Some(point.value),
        low: Some(point.value - reach),
        high: Some(point.value + reach),
    };
    Mark::Dot(
        Dot {
            at: point.n,
            estimate,
            is_hollow: false,
        },
        pen,
    )
}

fn fitted_curve(line: &Line, growth: &Growth, is_log: bool) -> Vec<(f64, f64)> {
    let points = line.series.points();
    let last = points[points.len() - 1].n;
    let Some(first) = points
        .iter()
        .map(|point| point.n)
        .find(|&n| growth.fitted(n).is_some())
    else {
        return Vec::new();
    };
    let size = |step: u8| {
        let share = f64::from(step) / f64::from(CURVE_POINTS);
        if is_log {
            first * (last / first).powf(share)
        } else {
            first + (last - first) * share
        }
    };
    // A fit that cares little for the smallest sizes can dive there, and would take the axis with it.
    let floor = points
        .iter()
        .map(|point| point.value)
        .fold(f64::INFINITY, f64::min)
        / 2.0;
    let curve = (0..=CURVE_POINTS)
        .map(size)
        .filter_map(|n| Some((n, growth.fitted(n)?)));
    curve.filter(|&(_, value)| value >= floor).collect()
}

fn ratio_marks(line: &Line, growth: &Growth, pen: Pen) -> Vec<Mark> {
    let ratios = line.ratios(growth);
    let bend = line
        .bend(growth)
        .and_then(|n| ratios.iter().find(|point| point.n == n));
    let path = (!ratios.is_empty()).then(|| {
        Mark::Line(
            ratios.iter().map(|point| (point.n, point.value)).collect(),
            pen,
        )
    });
    let dots = ratios.iter().map(|point| dot(point, pen));
    path.into_iter()
        .chain(dots)
        .chain(bend.map(|point| Mark::Ring(point.n, point.value)))
        .collect()
}
