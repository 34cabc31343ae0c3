//! Chooses the one chart that shows a run's answer.

use super::charted::NamedChart;
use super::effects;
use crate::pipeline::analysis::Analysis;
use crate::report::leading_metric::answer_metric;

/// A chart with more panels than this does not fit on the first screen.
const MAX_PANELS: usize = 4;

/// The index among the `charts` of the one that goes with the answer, if there are any.
pub fn lead(analysis: &Analysis, charts: &[&NamedChart]) -> Option<usize> {
    let index = of_the_answer(analysis, charts)?;
    let effects = charts.iter().position(|chart| chart.name == effects::NAME);
    match effects {
        Some(effects) if charts[index].charted.figure.panels.len() > MAX_PANELS => Some(effects),
        _ => Some(index),
    }
}

fn of_the_answer(analysis: &Analysis, charts: &[&NamedChart]) -> Option<usize> {
    let study = &analysis.results.study;
    if charts.is_empty() {
        return None;
    }
    let Some(metric) = answer_metric(analysis.results) else {
        return Some(0);
    };
    // The extension's own charts come first, and then the config's.
    if analysis.contribution.replaces_means() || !study.own_charts.is_empty() {
        return Some(0);
    }
    // If several claims share out the cells, no one of their charts shows the whole answer.
    let claims = study.claims.iter();
    let is_claimed_once = claims.filter(|claim| claim.metric == metric.name).count() == 1;
    let shows_metric = |chart: &&NamedChart| chart.charted.metrics().first() == Some(&metric);
    let of_claim = charts
        .iter()
        .position(|chart| is_claimed_once && chart.claim.is_some() && shows_metric(chart));
    of_claim
        .or_else(|| charts.iter().position(shows_metric))
        .or(Some(0))
}
