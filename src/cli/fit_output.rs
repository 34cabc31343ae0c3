//! What `fit` prints, as text or as JSON.

use serde::Serialize;

use crate::import::Group;
use crate::model::spec::Metric;
use crate::model::wording::{amount, fixed, listed, rounded};
use crate::stats::growth::{Claim, Finding, Growth, Line, Stat, Verdict};
use crate::support::console::{note, outln, print_columns};
use crate::support::error::Result;

/// A series with more sizes than this is summed up without its table.
const MAX_ROWS_SHOWN: usize = 24;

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
    best: Option<&'a str>,
    plausible: &'a [String],
    exponent: Option<f64>,
    base: Option<f64>,
    verdict: Option<String>,
}

pub fn print_text(fits: &[GroupFit], sizes: &[String], stat: Stat, claim: Option<&Claim>) {
    for (index, fit) in fits.iter().enumerate() {
        if index > 0 {
            outln!();
        }
        let mut heading = format!(
            "{}{} against {}",
            stat.qualifier(),
            fit.group.metric,
            listed(sizes)
        );
        if let Some(name) = &fit.group.name {
            heading += &format!(", for {name:?}");
        }
        outln!("{heading}");
        for (line, growth) in &fit.finding.lines {
            print_line(&fit.metric, line, growth, &sizes[0], claim);
        }
        let note = &fit.finding.note;
        match claim.zip(fit.finding.verdict) {
            Some((claim, verdict)) => outln!("{claim} is {verdict}. {note}"),
            None => outln!("{note}"),
        }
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

pub fn print_json(fits: &[GroupFit]) -> Result<()> {
    let mut objects = Vec::new();
    for GroupFit { name, finding, .. } in fits {
        let growth = finding.growth();
        let is_undecided = match finding.verdict {
            Some(verdict) => verdict == Verdict::Inconclusive,
            None => growth.best.is_none(),
        };
        // The JSON has no field for the reason, so that goes to standard error.
        if is_undecided {
            match name {
                Some(name) => note!("{name:?}: {}", finding.note),
                None => note!("{}", finding.note),
            }
        }
        objects.push(GroupJson {
            group: name.as_deref(),
            best: growth.best.as_deref(),
            plausible: &growth.plausible,
            exponent: growth.exponent,
            base: growth.base,
            verdict: finding.verdict.as_ref().map(Verdict::to_string),
        });
    }
    outln!("{}", serde_json::to_string_pretty(&objects)?);
    Ok(())
}
