//! What a run's data shows, as data. [`sentences`](super::sentences) puts it into words.

mod answer;
mod comparisons;
mod finding;
mod focus;
mod means;
mod rates;
mod theory;

use crate::model::spec::StopRule;
use crate::pipeline::analysis::Analysis;
pub use answer::answer;
pub use comparisons::SIGNIFICANCE_LEVEL;
pub use finding::{
    CostRatios, Deviation, GrowthRates, KnownFact, PairedGap, RivalRanking, RunFinding, SweepStep,
    TheoryAgreement, Trend,
};
pub use focus::Focus;

/// The findings that the page lists.
pub fn for_page<'a>(analysis: &'a Analysis<'a>) -> Vec<RunFinding<'a>> {
    let results = analysis.results;
    let focus = Focus::new(results);
    let mut findings = decisions(analysis);
    if !analysis.contribution.replaces_means() {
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
    if !analysis.contribution.replaces_means() {
        findings.extend(comparisons::gaps(analysis, focus));
        findings.extend(comparisons::selection_bias(results, focus));
    }
    findings.extend(comparisons::ratios(analysis, focus));
    findings.extend(rates::growth_rates(results));
    findings.extend(theory::notes(results));
    findings.extend(theory::facts(results));
    findings
}
