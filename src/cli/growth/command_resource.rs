//! What `growth` found about a command's time, or about its space.

use super::command_advice;
use super::json::ResourceJson;
use crate::model::spec::{Metric, MetricRole};
use crate::pipeline::analysis::Analysis;
use crate::programs::size_search::{Resource, SearchOutcome, SizeSearch};
use crate::programs::{Counter, heap_hides_growth, rss_hides_growth};
use crate::report::painted;
use crate::stats::growth::{Claim, Finding, Growth, Verdict, typeset};
use crate::support::console::outln;

pub struct ResourceSummary<'a> {
    pub metric: &'a Metric,
    /// What the metric measured, such as "instructions in sort_items".
    measure: String,
    claim: Option<&'a Claim>,
    /// The finding, with the verdict of the report.
    pub finding: Finding,
    pub note: String,
    /// Whether the data and the verdict back the classes that were fitted. If not, none is named.
    is_backed: bool,
}

impl<'a> ResourceSummary<'a> {
    pub fn new(
        resource: Resource,
        search: &'a SizeSearch,
        outcome: &'a SearchOutcome,
        analysis: &Analysis,
    ) -> Self {
        let request = search.request;
        let metric = outcome.metric(resource);
        let claim = request.claim(resource);
        let mut finding = search.finding(&outcome.sweep, metric, resource);
        let readings = search.readings(&outcome.sweep, Counter::Heap);
        let mut is_backed = match metric.role {
            MetricRole::PeakResidentMemory => !rss_hides_growth(&readings),
            MetricRole::PeakHeap => !heap_hides_growth(&readings),
            _ => true,
        };
        // The report has judged the claim, or else the class that fits best, and has applied the caveats.
        let mut note = command_advice::note(search, outcome, resource, &finding);
        let mut verdicts = analysis.verdicts.iter();
        if let Some(judged) = verdicts.find(|judged| judged.spec.metric == metric.name) {
            let by_data_alone = search.verdict_on(&outcome.sweep, metric, &judged.claim);
            is_backed &= by_data_alone == Some(judged.verdict())
                && !casts_doubt(judged.verdict(), finding.growth());
            finding.verdict = claim.map(|_| judged.verdict());
            note = judged.note().to_owned();
        }
        let measure = match &request.function {
            Some(function) if resource == Resource::Time => {
                format!("{} in {function}", metric.name)
            }
            _ => metric.name.clone(),
        };
        Self {
            metric,
            measure,
            claim,
            finding,
            note,
            is_backed,
        }
    }

    /// The growth, if its classes may be named.
    pub fn growth(&self) -> Option<&Growth> {
        self.is_backed.then(|| self.finding.growth())
    }

    /// The class that fits, or the range of plausible classes, in words.
    fn class(&self) -> String {
        let Some(growth) = self.growth() else {
            return "unknown".to_owned();
        };
        match (&growth.best, &growth.plausible[..]) {
            (Some(best), [_]) => best.clone(),
            (None, [_]) => "unknown".to_owned(),
            (_, []) => growth.best_curve().unwrap_or("unknown").to_owned(),
            (_, [lowest, _, .., highest]) => format!("{lowest} to {highest}"),
            (_, classes) => classes.join(" or "),
        }
    }

    /// Prints the headline, the note, and the fitted formula unless that is a constant.
    pub fn print(&self, heading: &str) {
        let mut line = format!("{heading}: {}, by {}.", self.class(), self.measure);
        if let Some((claim, verdict)) = self.claim.zip(self.finding.verdict) {
            line += &format!(" {claim} is {}.", painted(verdict));
        }
        outln!("\n{line}\n  {}", self.note);
        if let Some(growth) = self.growth()
            && growth.best.as_deref() != Some("1")
            && let Some(formula) = growth.formula()
        {
            let fit = format!(
                "{} ≈ {} {}",
                self.metric.name,
                typeset(&formula),
                self.metric.unit
            );
            outln!("  Best fit: {}", fit.trim_end());
        }
    }

    pub fn json(&self) -> ResourceJson {
        ResourceJson::new(&self.metric.name, self.growth(), self.finding.verdict)
    }
}

/// Whether `verdict` leaves open what the classes of `growth` would seem to settle. A range of
/// classes shows its own doubt, but a constant may be no more than a start-up that hides the rest.
fn casts_doubt(verdict: Verdict, growth: &Growth) -> bool {
    verdict == Verdict::Inconclusive
        && (growth.plausible.len() == 1 || growth.best.as_deref() == Some("1"))
}
