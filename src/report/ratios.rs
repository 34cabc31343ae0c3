//! Which of the treatments costs less, and by what factor, in sentences.

use super::focus::{Focus, is_rival};
use crate::model::spec::{CellId, Metric, MetricRole};
use crate::model::wording::{self, MAX_NAMED, listed};
use crate::pipeline::analysis::{Analysis, Comparison};
use crate::pipeline::caveat::Conclusion;

/// For the cells that are next to each other in the first measured metric, from the cheapest.
pub fn sentences(analysis: &Analysis) -> Vec<String> {
    let results = analysis.results;
    let Some(first) = analysis
        .ratios
        .first()
        .filter(|_| !results.study.has_clock())
    else {
        return Vec::new();
    };
    let focus = Focus::new(results);
    let ranked = focus.ranked(results, &first.metric.name);
    let sentence = |pair: &[(CellId, f64)]| {
        let (dear, cheap) = (pair[0].0, pair[1].0);
        // Along a sweep of sizes, it is no news that the smaller costs less.
        let is_theirs = |each: &&Comparison| {
            each.is_between([dear, cheap])
                && (ranked.len() == 2 || is_rival(&results.study, each.pair.over))
        };
        let mut ratios = analysis.ratios.iter().filter(is_theirs).filter_map(|each| {
            let ratio = each.estimate_for(cheap);
            ratio.value.map(|_| (wording::ratio(ratio), each.metric))
        });
        let (ratio, metric) = ratios.next()?;
        let [dear_name, cheap_name] = [dear, cheap].map(|cell| focus.name(results, cell));
        let lead = format!("{ratio} of the {} of `{dear_name}`", noun(metric));
        let rest = ratios.map(|(ratio, metric)| format!("{ratio} of its {}", noun(metric)));
        let parts = listed(&[lead].into_iter().chain(rest).collect::<Vec<_>>());
        // Failed and capped trials are named beside the number instead.
        let cells = [dear, cheap];
        let conclusion = Conclusion {
            is_lower_bound: true,
            ..Conclusion::new(metric, &cells, false)
        };
        let obstacle = analysis
            .gate
            .objection(conclusion)
            .map(|caveat| format!(" {}", caveat.as_objection()))
            .unwrap_or_default();
        let aside = results.missing_data_of(&[dear, cheap], metric).aside();
        let is_single = |cell| {
            results
                .summary(cell, &metric.name)
                .is_some_and(|it| it.count == 1)
        };
        let single = if is_single(dear) && is_single(cheap) {
            ", in one trial of each"
        } else {
            ""
        };
        Some(format!(
            "`{cheap_name}` takes {parts}{}{single}{aside}.{obstacle}",
            focus.setting
        ))
    };
    ranked
        .windows(2)
        .rev()
        .filter_map(sentence)
        .take(MAX_NAMED - 1)
        .collect()
}

/// What the metric is called in "half of the time of".
fn noun(metric: &Metric) -> &str {
    match metric.role {
        MetricRole::CpuTime => "CPU time",
        MetricRole::PeakResidentMemory => "resident memory",
        _ => &metric.name,
    }
}
