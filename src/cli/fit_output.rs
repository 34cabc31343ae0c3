//! What `fit` prints, as text or as JSON.

use serde::Serialize;

use super::growth_json::GrowthJson;
use crate::import::Group;
use crate::import::table::unit::Measure;
use crate::model::spec::Metric;
use crate::model::wording::{amount, fixed, listed, rough_duration, rounded};
use crate::stats::growth::{
    Claim, Finding, Growth, Line, NoPrediction, Prediction, Stat, Verdict, typeset,
};
use crate::support::console::{note, outln, print_columns};
use crate::support::error::Result;

/// A series with more sizes than this is summed up without its table.
const MAX_ROWS_SHOWN: usize = 24;
/// A larger prediction is written with an exponent.
const MAX_WRITTEN_OUT: f64 = 1e12;

/// One group of a file's measurements, and the growth that was found in it.
pub struct GroupFit<'a> {
    pub group: &'a Group,
    /// The group's name, followed by its column's name if several columns were fitted.
    pub name: Option<String>,
    pub metric: Metric,
    pub finding: Finding,
}

#[derive(Serialize)]
struct GroupJson<'a> {
    group: Option<&'a str>,
    #[serde(flatten)]
    growth: GrowthJson,
    /// Left out without `--at`, and null if no prediction can be made.
    #[serde(skip_serializing_if = "Option::is_none")]
    prediction: Option<Option<Prediction>>,
}

pub fn print_text(
    fits: &[GroupFit],
    sizes: &[String],
    stat: Stat,
    claim: Option<&Claim>,
    at: Option<f64>,
) {
    for (index, fit) in fits.iter().enumerate() {
        if index > 0 {
            outln!();
        }
        let metric = &fit.group.metric;
        let qualifier = if metric == stat.name() {
            ""
        } else {
            stat.qualifier()
        };
        let mut heading = format!("{qualifier}{metric} against {}", listed(sizes));
        if let Some(name) = &fit.group.name {
            heading += &format!(", for {name:?}");
        }
        outln!("{heading}");
        for (line, growth) in &fit.finding.lines {
            print_line(&fit.metric, line, growth, &sizes[0], claim);
        }
        print_formula(fit, sizes);
        if let Some(n) = at {
            outln!("{}", prediction_sentence(fit, &sizes[0], n));
        }
        let note = &fit.finding.note;
        match claim.zip(fit.finding.verdict) {
            Some((claim, verdict)) => outln!("{claim} is {verdict}. {note}"),
            None => outln!("{note}"),
        }
    }
}

fn print_formula(fit: &GroupFit, sizes: &[String]) {
    let Some(formula) = fit.finding.formula(sizes) else {
        return;
    };
    let unit = match fit.group.measure {
        Measure::Number => "",
        Measure::Seconds => ", in seconds",
        Measure::Bytes => ", in bytes",
    };
    let meaning_of_n = match sizes {
        [size] if !size.eq_ignore_ascii_case("n") => format!(", where n is {size}"),
        _ => String::new(),
    };
    outln!("Best fit{unit}: {}{meaning_of_n}", typeset(&formula));
}

/// The predicted value where `size` is `n`, or the reason that there is none.
fn prediction_sentence(fit: &GroupFit, size: &str, n: f64) -> String {
    let place = format!("{size} = {}", rounded(n, 6));
    let reason = match fit.finding.growth().predict(n) {
        Ok(Prediction { value, low, high }) => {
            let [value, low, high] = [value, low, high].map(|value| predicted_amount(fit, value));
            if low == high {
                return format!("Predicted at {place}: {value}");
            }
            return format!("Predicted at {place}: {value} (likely {low} to {high})");
        }
        Err(NoPrediction::NoCurve) => "no curve could be fitted".to_owned(),
        Err(NoPrediction::BelowFit(smallest)) => {
            format!("the curve describes sizes from {} up", rounded(smallest, 6))
        }
        Err(NoPrediction::OutOfRange) => "that is too far from the measured sizes".to_owned(),
    };
    format!("No prediction at {place}: {reason}.")
}

/// A predicted value, to fewer figures than a measured one.
fn predicted_amount(fit: &GroupFit, value: f64) -> String {
    if fit.group.measure == Measure::Seconds {
        return rough_duration(value);
    }
    let three_figures = format!("{value:.2e}");
    match three_figures.parse() {
        Ok(rounded @ ..MAX_WRITTEN_OUT) => amount(&fit.metric, rounded),
        _ if fit.metric.unit.is_empty() => three_figures,
        _ => format!("{three_figures} {}", fit.metric.unit),
    }
}

/// Prints one series with its best class. With several sizes, each way of growing them is a series.
fn print_line(metric: &Metric, line: &Line, growth: &Growth, size: &str, claim: Option<&Claim>) {
    let mut size_heading = size;
    if !line.label.is_empty() {
        outln!("With {}:", line.label);
        size_heading = "n";
    }
    if line.series.points().len() <= MAX_ROWS_SHOWN {
        print_columns(&table(metric, line, growth, size_heading, claim));
    }
    match (&growth.best, growth.exponent) {
        (Some(best), Some(slope)) => {
            outln!("Best class: {best} (log-log slope {})", fixed(slope, 2))
        }
        (Some(best), None) => outln!("Best class: {best}"),
        (None, _) => {}
    }
}

/// The value at each size and, if the claim is a curve, the value divided by that curve.
fn table(
    metric: &Metric,
    line: &Line,
    growth: &Growth,
    size: &str,
    claim: Option<&Claim>,
) -> Vec<Vec<String>> {
    let mut header = vec![size.to_owned(), metric.name.clone()];
    let mut bend = None;
    if let Some(claim) = claim
        && line.ln_claimed(1.0).is_some()
    {
        header.push(format!("divided by {}", claim.curve()));
        bend = line.bend(growth);
    }
    let mut rows = vec![header];
    for point in line.series.points() {
        let mut row = vec![rounded(point.n, 6), amount(metric, point.value)];
        if let Some(ln_claimed) = line.ln_claimed(point.n) {
            let ratio = point.value / libm::exp(ln_claimed);
            row.push(if ratio.is_finite() {
                amount(metric, ratio)
            } else {
                String::new()
            });
        }
        if bend == Some(point.n) {
            row.push("<- rises from here".to_owned());
        }
        rows.push(row);
    }
    rows
}

pub fn print_json(fits: &[GroupFit], sizes: &[String], at: Option<f64>) -> Result<()> {
    let mut objects = Vec::new();
    for fit in fits {
        let finding = &fit.finding;
        let growth = finding.growth();
        let is_undecided = match finding.verdict {
            Some(verdict) => verdict == Verdict::Inconclusive,
            None => growth.best.is_none(),
        };
        if is_undecided {
            print_reason(fit, &finding.note);
        }
        let prediction = at.map(|n| growth.predict(n).ok());
        if let (Some(n), Some(None)) = (at, prediction) {
            print_reason(fit, &prediction_sentence(fit, &sizes[0], n));
        }
        objects.push(GroupJson {
            group: fit.name.as_deref(),
            growth: GrowthJson {
                formula: finding.formula(sizes),
                ..GrowthJson::new(Some(growth), finding.verdict)
            },
            prediction,
        });
    }
    outln!("{}", serde_json::to_string_pretty(&objects)?);
    Ok(())
}

/// The JSON has no field for a reason, so that goes to standard error.
fn print_reason(fit: &GroupFit, reason: &str) {
    match &fit.name {
        Some(name) => note!("{name:?}: {reason}"),
        None => note!("{reason}"),
    }
}
