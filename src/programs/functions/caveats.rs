//! What the measurements of a function cannot show, and the verdicts that this holds back.

use super::arguments::{Argument, Arguments};
use super::metrics::{self, BITS_COLUMN, EFFORT_COLUMN, UNPRICED_COLUMN};
use crate::model::spec::{CellId, FactorId};
use crate::pipeline::caveat::{Caveat, CaveatKind, Conclusion, HoldsBack};
use crate::pipeline::results::Results;
use crate::programs::profile::Profile;
use crate::stats::growth::{Finding, SeriesPoint, Verdict};

const UNSEEN: CaveatKind = CaveatKind {
    name: "what a function's measurements cannot show",
    holds_back: HoldsBack::Everything,
    objection: None,
};
/// Integers with this many bits cost noticeably more than a machine word does.
const MIN_BIG_INTEGER_BITS: f64 = 256.0;
/// Code of unknown cost matters once the items that it is given, for each step, rise by this factor.
const MIN_UNPRICED_RISE: f64 = 1.25;
/// A cost that falls by this factor as the size grows depends on more than the size.
const MIN_ERRATIC_FACTOR: f64 = 3.0;
/// A line of Python often takes this long by itself, so a quicker call hides no work.
const MAX_SECONDS_PER_LINE: f64 = 1.5e-7;
/// A shorter time than this can come from cold caches alone.
const MIN_TELLING_SECONDS: f64 = 2e-4;

/// The reason that a verdict on a claim cannot stand, if there is one.
pub fn for_claim(results: &Results, conclusion: Conclusion) -> Option<Caveat> {
    let Conclusion { metric, cells, .. } = conclusion;
    let evidence = conclusion.growth?;
    let (claim, finding) = (evidence.claim, evidence.finding);
    let verdict = finding
        .verdict
        .filter(|&verdict| verdict != Verdict::Inconclusive)?;
    let is_too_low = verdict == Verdict::Refuted && !finding.exceeds_claim();
    let needs_all_the_work =
        is_too_low || (verdict == Verdict::Supported && claim.has_upper_bound());

    let objection = if *metric == metrics::steps()
        && needs_all_the_work
        && let Some(hidden) = hidden_work(results, cells, &evidence.spec.over, finding)
    {
        hidden
    } else if *metric == metrics::allocated()
        && (verdict == Verdict::Refuted || claim.has_lower_bound())
    {
        "the measurement includes all the memory that the call allocates, even garbage, so it is only an upper bound. It can support an O claim, but cannot refute any claim.".to_owned()
    } else if *metric == metrics::memory()
        && finding.exceeds_claim()
        && has_big_integers(results, cells)
    {
        "the function's integers grow larger than a machine word, and claims about space usually ignore the memory of their digits."
            .to_owned()
    } else if finding.exceeds_claim() && is_erratic(finding) {
        "the cost jumps up and down from one size to the next, and its peaks may still satisfy the claim."
            .to_owned()
    } else if finding.exceeds_claim()
        && takes_only_its_size(results, cells[0])
        && has_slight_rise(finding)
    {
        "the cost does not even double over all the sizes. The rise may come from a bounded loop, such as one over the bits of an integer."
            .to_owned()
    } else if is_too_low
        && evidence.spec.worst_of.is_some()
        && !takes_only_its_size(results, cells[0])
    {
        "a worse input than those tried may exist. To judge the claim on one shape of input only, use --case.".to_owned()
    } else {
        return None;
    };
    Some(Caveat::new(UNSEEN, objection).on_metric(&metric.name))
}

/// Whether the cost falls steeply somewhere, and the data ÷ the claim ends no higher than it has been.
fn is_erratic(finding: &Finding) -> bool {
    let (line, growth) = &finding.lines[0];
    let has_fall = line
        .series
        .points()
        .array_windows()
        .any(|[a, b]| a.value > MIN_ERRATIC_FACTOR * b.value);
    let ratios = line.ratios(growth);
    let (earlier, later) = ratios.split_at(ratios.len() / 2);
    let peak = |ratios: &[SeriesPoint]| ratios.iter().map(|ratio| ratio.value).fold(0.0, f64::max);
    has_fall && peak(later) < MIN_ERRATIC_FACTOR * peak(earlier)
}

/// Whether the cost at the largest size is less than twice that at the smallest.
fn has_slight_rise(finding: &Finding) -> bool {
    let points = finding.lines[0].0.series.points();
    points[points.len() - 1].value < 2.0 * points[0].value
}

/// Whether the function's only argument is its size, so that no other input exists.
fn takes_only_its_size(results: &Results, cell: CellId) -> bool {
    let study = &results.study;
    let text = study
        .factor("args")
        .and_then(|args| study.cells[cell].values[args].as_ref());
    let arguments = text.and_then(|text| Arguments::parse(&text.to_string()).ok());
    arguments.is_some_and(|arguments| matches!(arguments.list[..], [Argument::Size(_)]))
}

pub fn has_big_integers(results: &Results, cells: &[CellId]) -> bool {
    cells
        .iter()
        .any(|&cell| hidden_value(results, cell, BITS_COLUMN) >= MIN_BIG_INTEGER_BITS)
}

/// A sentence that names the line whose work the steps leave out, if they leave any out. `cells` are
/// those of one function, and `worst` is how its steps grow at worst.
pub fn hidden_work(
    results: &Results,
    cells: &[CellId],
    sizes: &[FactorId],
    worst: &Finding,
) -> Option<String> {
    let study = &results.study;
    let (line, growth) = worst.steepest();
    for mut series in study.group(cells, &study.factors_but(sizes)) {
        let size = |cell: CellId| study.cells[cell].number(sizes[line.axis]).unwrap_or(0.0);
        series.retain(|&cell| {
            let own: Vec<f64> = sizes
                .iter()
                .filter_map(|&size| study.cells[cell].number(size))
                .collect();
            results.cells[cell].is_complete() && (sizes.len() == 1 || line.members.contains(&own))
        });
        series.sort_by(|&a, &b| size(a).total_cmp(&size(b)));
        let Some(&largest) = series.last() else {
            continue;
        };

        let unpriced_share = |cell| {
            let steps = results.mean(cell, "steps").unwrap_or(0.0).max(1.0);
            1.0 + hidden_value(results, cell, UNPRICED_COLUMN) / steps
        };
        if unpriced_share(largest) >= MIN_UNPRICED_RISE * unpriced_share(series[series.len() / 2]) {
            let line = suspect_line(results, largest);
            return Some(format!(
                "{line} passes more and more data to code whose steps cannot be counted, so the true cost may grow faster."
            ));
        }
        let timing = |&cell: &CellId| {
            let (fastest, _) = results.summary(cell, "time")?.range()?;
            Some(SeriesPoint {
                n: size(cell),
                value: fastest,
                error: 0.0,
            })
        };
        let timings: Vec<SeriesPoint> = series.iter().filter_map(timing).collect();
        let explained = MIN_TELLING_SECONDS
            + MAX_SECONDS_PER_LINE * hidden_value(results, largest, EFFORT_COLUMN);
        if timings.last().is_some_and(|last| last.value > explained)
            && !has_big_integers(results, &series)
            && growth.outgrown_by(&timings).is_some()
        {
            let line = suspect_line(results, largest);
            return Some(format!(
                "the time for each step keeps rising, so {line} may do work that is not counted as steps."
            ));
        }
    }
    None
}

/// The line of a cell's profile that calls the most code of unknown cost, or else that runs the most.
fn suspect_line(results: &Results, cell: CellId) -> String {
    let profile: Profile = results
        .attachment(cell, &metrics::steps())
        .ok()
        .flatten()
        .unwrap_or_default();
    let suspect = profile.iter().max_by(|a, b| {
        a.unpriced
            .total_cmp(&b.unpriced)
            .then(a.cost.total_cmp(&b.cost))
    });
    match suspect {
        Some(site) => format!("{} (`{}`)", site.place(), site.code.trim()),
        None => "some line".to_owned(),
    }
}

/// The greatest value of a hidden column in a cell, or 0 if it has none.
fn hidden_value(results: &Results, cell: CellId, column: &str) -> f64 {
    let tallies = results.tallies(cell).unwrap_or_default();
    tallies
        .get(column)
        .and_then(|tally| tally.range())
        .map_or(0.0, |(_, max)| max)
}
