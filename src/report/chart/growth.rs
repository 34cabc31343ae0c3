//! Builds the chart of growth: the data with its fitted curve, and beside it the data divided by
//! the claimed curve.

use indexmap::IndexSet;

use super::charted::{Charted, Data};
use super::labels::{bend_legend_entry, metric_axis};
use super::pens::Pens;
use crate::model::scene::PALETTE;
use crate::model::spec::Metric;
use crate::model::wording::listed;
use crate::pipeline::analysis::ClaimVerdict;
use crate::pipeline::extension::GrowthComparison;
use crate::pipeline::results::Selection;
use crate::report::draw::{Axis, Dot, Figure, LegendEntry, Mark, Panel, Pen, Swatch};
use crate::stats::growth::{Claim, Finding, Growth, Line, SeriesPoint, Stat, typeset};
use crate::stats::interval::Estimate;

const MAX_FIGURES_PER_CLAIM: usize = 4;
/// A fitted curve is drawn as this many straight segments, which is enough to look smooth.
const CURVE_SEGMENTS: u8 = 48;
/// An error bar extends this many standard errors on each side of a mean.
const ERROR_BAR_HALF_WIDTH: f64 = 2.0;
/// The axis of ratios covers at least this range, so that a drift of a few per cent looks level.
const MIN_RATIO_RANGE: [f64; 2] = [0.5, 2.0];

/// The subject of a chart of growth.
pub struct GrowthChart<'a> {
    pub metric: &'a Metric,
    /// The names of the size parameters.
    pub sizes: &'a [String],
    pub stat: Stat,
    pub claim: Option<&'a Claim>,
}

/// One line of measurements on the chart, with its fit.
struct FittedLine<'a> {
    line: &'a Line,
    growth: &'a Growth,
    /// The line's text in the legend.
    label: String,
    group_pen: Pen,
}

/// Builds the charts for the `verdicts` on one claim. Each chart takes as many verdicts as it has
/// colours for.
pub fn claim_charts<'a>(whole: &Selection<'a>, verdicts: &[&ClaimVerdict]) -> Vec<Charted<'a>> {
    let study = whole.study;
    let Some(first) = verdicts.first() else {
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
    let mut group_factors = whole.varying.clone();
    group_factors.retain(|factor| !first.spec.over.contains(factor));

    if verdicts.len() > 1 {
        // A value that the claim's `where` fixes tells no two of its lines apart.
        let firsts = verdicts.iter().filter_map(|verdict| verdict.cells.first());
        let differing = study.varying(&firsts.copied().collect::<Vec<_>>());
        group_factors.retain(|factor| differing.contains(factor));
    }

    let mut charts = Vec::new();
    for verdicts in verdicts.chunks(chart.most_groups()) {
        let mut shown = whole.clone();
        shown.cells = verdicts
            .iter()
            .flat_map(|verdict| verdict.cells.clone())
            .collect();
        let pens = Pens::new(study).by_series(&shown, &group_factors);
        let mut groups = Vec::new();
        for verdict in verdicts {
            if let Some(&cell) = verdict.cells.first() {
                let name = study.nickname(cell, &group_factors);
                groups.push((name, &verdict.finding, pens[&cell]));
            }
        }
        if let Some(figure) = chart.figure(&groups) {
            let data = Data::Summaries(shown, vec![metric]);
            charts.push(Charted { figure, data });
        }
        if charts.len() == MAX_FIGURES_PER_CLAIM {
            break;
        }
    }
    charts
}

/// Builds the chart on which an extension compares how several series grow.
pub fn comparison_chart<'a>(
    whole: &Selection<'a>,
    comparison: &GrowthComparison,
) -> Option<Charted<'a>> {
    let metric = whole.metric(&comparison.metric.name)?;
    let chart = GrowthChart {
        metric,
        sizes: &comparison.sizes,
        stat: Stat::Mean,
        claim: None,
    };
    let mut groups = Vec::new();
    let mut looks = IndexSet::new();
    for (name, finding) in &comparison.series {
        // Series with the same name and class share a pen, and an entry in the legend.
        let (index, _) = looks.insert_full((name, &finding.growth().best));
        groups.push((name.clone(), finding, Pen::nth(index)));
    }
    let mut shown = whole.clone();
    shown.cells = comparison.cells.clone();
    Some(Charted {
        figure: chart.figure(&groups)?,
        data: Data::Summaries(shown, vec![metric]),
    })
}

impl GrowthChart<'_> {
    /// Returns how many groups one figure has colours for. With several size parameters, a group
    /// has several lines, and each line needs a colour.
    pub fn most_groups(&self) -> usize {
        if self.sizes.len() == 1 {
            PALETTE.len()
        } else {
            (PALETTE.len() / (self.sizes.len() + 1)).max(1)
        }
    }

    /// Builds the figure from each group's name, finding and pen. Returns `None` if no group has
    /// any points.
    pub fn figure(&self, groups: &[(String, &Finding, Pen)]) -> Option<Figure> {
        let mut lines = Vec::new();
        for (name, finding, pen) in groups {
            for (line, growth) in &finding.lines {
                let label = legend_label(name, finding, line, growth);
                lines.push(FittedLine {
                    line,
                    growth,
                    label,
                    group_pen: *pen,
                });
            }
        }
        let size_axis = self.size_axis(&lines)?;

        let mut legend = Vec::new();
        let mut labels = IndexSet::new();
        let mut data = Vec::new();
        let mut ratios = Vec::new();
        let drawable = lines.iter().filter(|fitted| !fitted.points().is_empty());
        for (index, fitted) in drawable.enumerate() {
            let pen = if self.sizes.len() == 1 {
                fitted.group_pen
            } else {
                Pen::nth(index)
            };
            if labels.insert(&fitted.label) {
                legend.push(LegendEntry::new(&fitted.label, Swatch::Series(pen)));
            }
            data.push(Mark::Line(fitted.curve(size_axis.is_log), pen));
            data.extend(fitted.points().iter().map(|point| dot(point, pen)));
            if self.claim.is_some() {
                ratios.extend(fitted.ratio_marks(pen));
            }
        }
        if ratios.iter().any(|mark| matches!(mark, Mark::Ring(..))) {
            legend.push(bend_legend_entry());
        }

        let value_axis = metric_axis(self.metric, true);
        let mut panels = vec![Panel::new(
            "Data and best fit".into(),
            size_axis.clone(),
            value_axis,
            data,
        )];
        let mut footnote = self.note_on_markers(&lines);
        if let Some(claim) = self.claim
            && !ratios.is_empty()
        {
            let ratio_axis = Axis {
                title: "Relative to first size".into(),
                is_log: true,
                must_cover: MIN_RATIO_RANGE.to_vec(),
                ..Axis::default()
            };
            let title = typeset(&ratio_panel_title(claim, &lines));
            panels.push(Panel::new(title, size_axis, ratio_axis, ratios));
            footnote += " The ratio to the claimed curve levels off if the data grows as claimed, \
                and keeps rising if it grows faster.";
        }
        Some(Figure {
            title: self.title(),
            footnote,
            legend,
            colour_scale: None,
            panels,
            shares_value_axis: false,
        })
    }

    fn title(&self) -> String {
        let qualifier = self.stat.qualifier();
        let metric = &self.metric.name;
        let sizes = listed(self.sizes);
        match self.claim {
            Some(claim) => {
                let claim = typeset(&claim.to_string());
                format!("Claim: {qualifier}{metric} is {claim} in {sizes}")
            }
            None => format!("How {qualifier}{metric} grows with {sizes}"),
        }
    }

    /// Returns the x axis, or `None` if the lines have no points.
    fn size_axis(&self, lines: &[FittedLine]) -> Option<Axis> {
        let mut levels: Vec<f64> = lines
            .iter()
            .flat_map(FittedLine::points)
            .map(|point| point.n)
            .collect();
        levels.sort_by(f64::total_cmp);
        levels.dedup();
        // An exponential is a straight line only if the x axis is linear.
        let all_exponential = lines.iter().all(|fitted| fitted.growth.base.is_some());
        let is_log = *levels.first()? > 0.0 && !all_exponential;
        let title = match self.sizes {
            [size] if size != "n" => format!("n = {size}"),
            _ => "n".to_owned(),
        };
        Some(Axis {
            title,
            is_log,
            levels,
            ..Axis::default()
        })
    }

    /// Returns the part of the footnote that says what the markers are.
    fn note_on_markers(&self, lines: &[FittedLine]) -> String {
        let points = || lines.iter().flat_map(FittedLine::points);
        let mut note = String::from(match self.stat {
            Stat::Mean if points().all(|point| point.error == 0.0) => {
                "Markers are the measurements."
            }
            Stat::Mean => "Markers are means, and bars are two standard errors.",
            Stat::Median => "Markers are medians, and bars are two standard errors.",
            Stat::Min => "Each marker is the smallest value seen at its size.",
            Stat::Max => "Each marker is the worst value seen at its size.",
        });
        if points().any(|point| point.value == 0.0) {
            note += " Values of 0 cannot be shown on a log scale.";
        }
        note
    }
}

impl FittedLine<'_> {
    fn points(&self) -> &[SeriesPoint] {
        self.line.series.points()
    }

    /// Samples the fitted curve at sizes that are evenly spaced on the x axis.
    fn curve(&self, is_log_x: bool) -> Vec<(f64, f64)> {
        let points = self.points();
        let last = points[points.len() - 1].n;
        let Some(first) = points
            .iter()
            .map(|point| point.n)
            .find(|&n| self.growth.fitted(n).is_some())
        else {
            return Vec::new();
        };
        // A fit that gives the smallest sizes little weight can fall far below the data there,
        // which would stretch the y axis. That part of the curve is left out.
        let min_value = points
            .iter()
            .map(|point| point.value)
            .fold(f64::INFINITY, f64::min)
            / 2.0;
        let mut curve = Vec::new();
        for step in 0..=CURVE_SEGMENTS {
            let fraction = f64::from(step) / f64::from(CURVE_SEGMENTS);
            let n = if is_log_x {
                first * (last / first).powf(fraction)
            } else {
                first + (last - first) * fraction
            };
            if let Some(value) = self.growth.fitted(n)
                && value >= min_value
            {
                curve.push((n, value));
            }
        }
        curve
    }

    /// Returns the marks for the data divided by the claimed curve, with a ring at any bend.
    fn ratio_marks(&self, pen: Pen) -> Vec<Mark> {
        let ratios = self.line.ratios(self.growth);
        if ratios.is_empty() {
            return Vec::new();
        }
        let path = ratios.iter().map(|point| (point.n, point.value)).collect();
        let mut marks = vec![Mark::Line(path, pen)];
        marks.extend(ratios.iter().map(|point| dot(point, pen)));
        if let Some(n) = self.line.bend(self.growth)
            && let Some(point) = ratios.iter().find(|point| point.n == n)
        {
            marks.push(Mark::Ring(point.n, point.value));
        }
        marks
    }
}

/// Returns a title such as `Data ÷ n log n`.
fn ratio_panel_title(claim: &Claim, lines: &[FittedLine]) -> String {
    let has_fixed_part = lines
        .iter()
        .any(|fitted| fitted.line.fixed_part(fitted.growth).is_some());
    let dividend = if has_fixed_part {
        "(Data − fixed part)"
    } else {
        "Data"
    };
    let has_claimed_curve = lines
        .iter()
        .any(|fitted| fitted.line.ln_claimed(1.0).is_some());
    let divisor = if has_claimed_curve {
        claim.curve()
    } else {
        "(fitted base)^n"
    };
    if divisor.contains(['+', '-']) {
        format!("{dividend} ÷ ({divisor})")
    } else {
        format!("{dividend} ÷ {divisor}")
    }
}

/// Returns a label such as `merge: supported (best fit n log n)`. A verdict covers all of a
/// group's lines, so only the first line's label gives it.
fn legend_label(group: &str, finding: &Finding, line: &Line, growth: &Growth) -> String {
    let name = [group, &line.label]
        .into_iter()
        .filter(|part| !part.is_empty())
        .collect::<Vec<_>>()
        .join(", ");
    let is_first_line = std::ptr::eq(line, &finding.lines[0].0);
    let verdict = if is_first_line { finding.verdict } else { None };
    let outcome = match (verdict, growth.best.as_deref().map(typeset)) {
        (Some(verdict), Some(best)) => format!("{verdict} (best fit {best})"),
        (Some(verdict), None) => verdict.to_string(),
        (None, Some(best)) => format!("best fit {best}"),
        (None, None) => "no single best fit".to_owned(),
    };
    if name.is_empty() {
        outcome
    } else {
        format!("{name}: {outcome}")
    }
}

/// Returns the marker and error bar of one measurement.
fn dot(point: &SeriesPoint, pen: Pen) -> Mark {
    let half_width = ERROR_BAR_HALF_WIDTH * point.error;
    let estimate = Estimate {
        value: Some(point.value),
        low: Some(point.value - half_width),
        high: Some(point.value + half_width),
    };
    let dot = Dot {
        position: point.n,
        estimate,
        is_hollow: false,
    };
    Mark::Dot(dot, pen)
}
