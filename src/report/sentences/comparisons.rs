//! Sentences on paired differences and ratios.

use super::narrator::Narrator;
use crate::model::spec::{CellId, Metric, MetricRole, Scale};
use crate::model::wording::{self, listed};
use crate::report::findings::{CostRatios, PairedGap, SIGNIFICANCE_LEVEL};

impl Narrator<'_> {
    pub(super) fn gap(&self, gap: &PairedGap) -> String {
        let verdict = if gap.p_value < SIGNIFICANCE_LEVEL {
            "more than chance would explain"
        } else {
            "which may be chance"
        };
        let basis = if self.results.has_replicates(&[gap.higher, gap.lower]) {
            "Over the replicates"
        } else {
            "On the same seeds"
        };
        let missing_data = self
            .results
            .missing_data_of(&[gap.higher, gap.lower], gap.metric);
        format!(
            "{basis}{}, {} is {} higher for {} than for {}{}, {verdict} ({}{}).",
            self.at_focus(),
            gap.metric.name,
            wording::gap(gap.metric, gap.estimate),
            self.name(gap.higher),
            self.name(gap.lower),
            missing_data.aside(),
            wording::p_value(gap.p_value),
            why_test_and_interval_differ(gap),
        )
    }

    pub(super) fn selection_bias(
        &self,
        metric: &Metric,
        best: CellId,
        candidates: usize,
    ) -> String {
        let remedy = if self.results.has_replicates(&[best]) {
            "new replicates"
        } else {
            "another --seed"
        };
        format!(
            "The highest {}{}, for {}, was picked as the best of {candidates}, so luck may \
             flatter it; confirm it with {remedy}.",
            metric.name,
            self.at_focus(),
            self.name(best),
        )
    }

    pub(super) fn ratios(&self, found: &CostRatios) -> String {
        let (first_metric, first_ratio) = found.ratios[0];
        let mut costs = vec![format!(
            "{} of the {} of `{}`",
            wording::ratio(first_ratio),
            cost_noun(first_metric),
            self.name(found.costlier)
        )];
        for &(metric, ratio) in &found.ratios[1..] {
            costs.push(format!(
                "{} of its {}",
                wording::ratio(ratio),
                cost_noun(metric)
            ));
        }
        let cheaper = self.name(found.cheaper);
        let mut sentence = format!("`{cheaper}` takes {}{}", listed(&costs), self.at_focus());
        if found.is_single_trial {
            sentence += ", in one trial of each";
        }
        let cells = [found.costlier, found.cheaper];
        sentence += &self.results.missing_data_of(&cells, first_metric).aside();
        match &found.objection {
            Some(caveat) => format!("{sentence}. {}", caveat.as_objection()),
            None => sentence + ".",
        }
    }
}

/// Explains a gap that is not significant although its interval excludes zero. Otherwise empty.
fn why_test_and_interval_differ(gap: &PairedGap) -> String {
    if gap.p_value < SIGNIFICANCE_LEVEL || !gap.interval_excludes_zero {
        String::new()
    } else if gap.metric.scale == Scale::YesNo {
        "; the test is stricter than the interval".to_owned()
    } else if gap.comparisons > 1 {
        let count = gap.comparisons;
        format!(" once corrected for {count} comparisons; the interval is of this one alone")
    } else {
        String::new()
    }
}

/// The noun for a metric in a phrase such as "half of the CPU time of".
fn cost_noun(metric: &Metric) -> &str {
    match metric.role {
        MetricRole::CpuTime => "CPU time",
        MetricRole::PeakResidentMemory => "resident memory",
        _ => &metric.name,
    }
}
