//! The findings that answer a run's question.
//!
//! The title is free text, so the question is taken from what the config asks for: a test, ratings,
//! claims, checks, charts, or else the leading metric.

use std::collections::HashSet;

use super::finding::RunFinding;
use super::sweep::Sweep;
use super::{means, rates};
use crate::model::spec::{CellId, Chart};
use crate::pipeline::analysis::{Analysis, CheckVerdict};
use crate::report::leading_metric::{answer_metric, leading_metric};
use crate::stats::growth::Verdict;
use crate::support::error::Result;
use crate::support::group_by::group_by;

/// The findings that answer the run's question, the most direct first.
pub fn answer<'a>(
    analysis: &'a Analysis<'a>,
    sweep: Option<&'a Sweep<'a>>,
) -> Result<Vec<RunFinding<'a>>> {
    let results = analysis.results;
    let study = &results.study;
    let leading = leading_metric(results).map(|metric| &metric.name);
    let mut findings = vec![RunFinding::Claims(&analysis.verdicts)];
    findings.extend(checks(&analysis.checks));
    let names_a_rate = |chart: &Chart| chart.rate.is_some() && chart.metrics.first() == leading;
    if study.charts.iter().any(names_a_rate) {
        findings.extend(rates::growth_rates(results));
    }
    // Claims say it all, unless they are all about the leading metric and leave some cells out.
    let claimed: HashSet<&CellId> = analysis
        .verdicts
        .iter()
        .flat_map(|claim| &claim.cells)
        .collect();
    let only_leading = study
        .claims
        .iter()
        .all(|claim| Some(&claim.metric) == leading);
    if only_leading && claimed.len() < results.cells.len() {
        findings.extend(from_means(analysis)?);
        findings.extend(sweep.map(RunFinding::Effects));
    }
    Ok(findings)
}

fn checks<'a>(checks: &'a [CheckVerdict<'a>]) -> Option<RunFinding<'a>> {
    let has_passed = |check: &&CheckVerdict| check.verdict == Verdict::Supported;
    let first_failed = checks.iter().find(|check| !has_passed(check));
    Some(RunFinding::Checks {
        total: checks.len(),
        passed: checks.iter().filter(has_passed).count(),
        example: first_failed.or(checks.first())?,
    })
}

/// The answer of a plain sweep: what the config's charts show, or else the rating or leading metric.
fn from_means<'a>(analysis: &'a Analysis<'a>) -> Result<Vec<RunFinding<'a>>> {
    let results = analysis.results;
    let study = &results.study;
    let mut findings = Vec::new();
    if !study.own_charts.is_empty() {
        for same_metrics in group_by(&study.own_charts, |chart| &chart.metrics) {
            findings.extend(from_chart(analysis, same_metrics[0])?);
        }
        return Ok(findings);
    }
    if let Some(metric) = answer_metric(results) {
        findings.extend(means::main_pattern(analysis, metric)?);
    }
    for chart in &study.charts {
        let metrics = chart.metrics.iter().filter_map(|name| results.metric(name));
        if metrics.filter(|metric| metric.is_headline).count() > 1 {
            findings.extend(from_chart(analysis, chart)?);
        }
    }
    Ok(findings)
}

fn from_chart<'a>(analysis: &'a Analysis<'a>, chart: &Chart) -> Result<Vec<RunFinding<'a>>> {
    let results = analysis.results;
    let [name] = &chart.metrics[..] else {
        return Ok(Vec::from_iter(means::family(results, &chart.metrics)));
    };
    match results.metric(name) {
        Some(metric) => means::main_pattern(analysis, metric),
        None => Ok(Vec::new()),
    }
}
