//! What a run's data shows, as data. [`sentences`](super::sentences) puts it into words.

mod answer;
mod comparisons;
mod focus;
mod means;
mod rates;
mod theory;

use crate::model::spec::{CellId, Metric, StopRule};
use crate::pipeline::analysis::{Analysis, CheckVerdict, ClaimVerdict};
pub use answer::answer;
pub use comparisons::{CostRatios, PairedGap, SIGNIFICANCE_LEVEL};
pub use focus::Focus;
pub use means::{RivalRanking, SweepStep, Trend};
pub use rates::GrowthRates;
pub use theory::{Deviation, KnownFact, TheoryAgreement};

/// One thing that a report says about a run.
pub enum RunFinding<'a> {
    /// A sentence that the kind's extension has already worded.
    FromExtension(&'a str),
    /// What a `[stop]` rule on precision decided in each cell.
    PrecisionStop {
        metric: &'a str,
        within: f64,
    },
    /// A metric has the same value in every trial.
    Constant {
        metric: &'a Metric,
        value: f64,
    },
    /// A metric's mean in each of a few cells of the [`Focus`].
    Means {
        metric: &'a Metric,
        cells: Vec<CellId>,
    },
    /// The lowest and the highest of a metric's means in the many cells of the [`Focus`].
    MeanRange {
        metric: &'a Metric,
        lowest: CellId,
        highest: CellId,
    },
    /// The cells with the highest and the lowest mean, in a run that has no rivals to rank.
    Extremes {
        metric: &'a Metric,
        highest: CellId,
        lowest: CellId,
    },
    /// The means of a family of metrics in one cell, such as each seat's chance of winning.
    Family {
        cell: CellId,
        metrics: Vec<&'a Metric>,
    },
    Trend(Trend<'a>),
    Ranking(RivalRanking<'a>),
    Gap(PairedGap<'a>),
    /// The highest of several noisy means was picked, so it owes some of its height to luck.
    SelectionBias {
        metric: &'a Metric,
        best: CellId,
        candidates: usize,
    },
    Ratios(CostRatios<'a>),
    GrowthRates(GrowthRates<'a>),
    /// A note from theory, with the cells that it applies to.
    TheoryNote {
        note: &'a str,
        cells: Vec<CellId>,
    },
    Facts(Vec<KnownFact<'a>>),
    TheoryAgreement(TheoryAgreement<'a>),
    Claims(&'a [ClaimVerdict<'a>]),
    /// How many checks passed, with the first that did not, or else the first of all.
    Checks {
        total: usize,
        passed: usize,
        example: &'a CheckVerdict<'a>,
    },
}

/// The findings that the page lists.
pub fn for_page<'a>(analysis: &'a Analysis<'a>) -> Vec<RunFinding<'a>> {
    let results = analysis.results;
    let focus = Focus::new(results);
    let mut findings = decisions(analysis);
    // A leaderboard says more than any one of its cells.
    if analysis.contribution.leaderboard.is_none() {
        for metric in results.headlines() {
            findings.extend(means::overview(results, &focus, metric));
        }
    }
    findings.extend(beyond_the_means(analysis, &focus));
    findings.extend(theory::agreement(results));
    findings
}

/// The findings that the terminal shows, below a table that already has the means.
pub fn for_terminal<'a>(analysis: &'a Analysis<'a>) -> Vec<RunFinding<'a>> {
    let mut findings = decisions(analysis);
    findings.extend(beyond_the_means(analysis, &Focus::new(analysis.results)));
    findings
}

/// What a stop rule decided, and what the kind's extension found.
fn decisions<'a>(analysis: &'a Analysis<'a>) -> Vec<RunFinding<'a>> {
    let mut findings = Vec::new();
    if let Some(StopRule::Precision { metric, within }) = &analysis.results.study.stop {
        let within = *within;
        findings.push(RunFinding::PrecisionStop { metric, within });
    }
    for sentence in &analysis.contribution.findings {
        findings.push(RunFinding::FromExtension(sentence));
    }
    findings
}

fn beyond_the_means<'a>(analysis: &'a Analysis<'a>, focus: &Focus) -> Vec<RunFinding<'a>> {
    let results = analysis.results;
    let mut findings = Vec::new();
    if analysis.contribution.leaderboard.is_none() {
        findings.extend(comparisons::gaps(analysis, focus));
        findings.extend(comparisons::selection_bias(results, focus));
    }
    findings.extend(comparisons::ratios(analysis, focus));
    findings.extend(rates::growth_rates(results));
    findings.extend(theory::notes(results));
    findings.extend(theory::facts(results));
    findings
}
