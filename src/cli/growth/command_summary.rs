//! What `growth` prints about a command.

use std::path::Path;

use serde::Serialize;

use super::json::ResourceJson;
use crate::model::spec::{Metric, MetricRole};
use crate::model::wording;
use crate::pipeline::analysis::Analysis;
use crate::programs::size_search::{Resource, SearchOutcome, SizeSearch};
use crate::programs::{Counter, rss_hides_growth};
use crate::report::{fit_for_a_terminal, painted};
use crate::stats::growth::{Claim, Finding, Verdict};
use crate::support::console::{grouped, note, outln, print_columns};
use crate::support::error::Result;
use crate::support::warnings::warning;

/// A size that takes this many times as long as the one before may well hang.
const SUDDEN_SLOWDOWN: f64 = 100.0;

const WHY_RSS: &str = "Space goes by rss, because Valgrind saw little or none of the program's memory. \
    It cannot see static arrays, mapped pages, or the heap of a static or Go program.";

pub struct CommandSummary<'a> {
    search: &'a SizeSearch<'a>,
    outcome: &'a SearchOutcome,
    analysis: &'a Analysis<'a>,
    time: ResourceSummary<'a>,
    space: ResourceSummary<'a>,
}

/// What was found about time, or about space.
struct ResourceSummary<'a> {
    metric: &'a Metric,
    claim: Option<&'a Claim>,
    finding: Finding,
    /// The metric could not have shown growth at these sizes, so it gives no class.
    is_blind: bool,
}

#[derive(Serialize)]
struct SummaryJson {
    time: ResourceJson,
    space: ResourceJson,
}

impl<'a> CommandSummary<'a> {
    pub fn new(
        search: &'a SizeSearch<'a>,
        outcome: &'a SearchOutcome,
        analysis: &'a Analysis<'a>,
    ) -> Self {
        Self {
            search,
            outcome,
            analysis,
            time: ResourceSummary::new(Resource::Time, search, outcome, analysis),
            space: ResourceSummary::new(Resource::Space, search, outcome, analysis),
        }
    }

    /// The verdicts on the user's claims.
    pub fn verdicts(&self) -> impl Iterator<Item = Verdict> {
        [self.time.finding.verdict, self.space.finding.verdict]
            .into_iter()
            .flatten()
    }

    pub fn print(&self, as_json: bool, config: &Path) -> Result<()> {
        let mut remarks = self.remarks();
        remarks.push(format!(
            "Report: {}",
            config.with_file_name("report.html").display()
        ));
        remarks.push(format!("Config: {}", config.display()));
        let remarks = remarks.join("\n");
        if as_json {
            let json = SummaryJson {
                time: self.time.json(),
                space: self.space.json(),
            };
            outln!("{}", serde_json::to_string_pretty(&json)?);
            note!(
                "Time: {}\nSpace: {}\n{remarks}",
                self.time.finding.note,
                self.space.finding.note
            );
        } else {
            print_columns(&self.table());
            self.time.print("Time");
            self.space.print("Space");
            outln!("\n{remarks}");
        }
        if let Some(reason) = &self.outcome.why_timed {
            warning!("{}", fit_for_a_terminal(reason));
            for caveat in &self.analysis.caveats {
                warning!("{caveat}");
            }
        }
        Ok(())
    }

    /// A row for each size, with the two metrics that were judged and the wall time.
    fn table(&self) -> Vec<Vec<String>> {
        let results = self.analysis.results;
        let wall_time = Metric::time();
        let mut metrics = vec![self.time.metric, self.space.metric];
        if self.time.metric.role != MetricRole::WallTime {
            metrics.push(&wall_time);
        }
        let mut header = vec!["n".to_owned()];
        header.extend(metrics.iter().map(|metric| metric.name.clone()));
        let mut rows = vec![header];
        for (cell, &n) in results.cells.keys().zip(&self.outcome.sweep.sizes) {
            let mut row = vec![grouped(n)];
            for metric in &metrics {
                row.push(match results.summary(cell, &metric.name) {
                    Some(summary) => wording::estimate(metric, summary.estimate()),
                    None => String::new(),
                });
            }
            rows.push(row);
        }
        rows
    }

    fn remarks(&self) -> Vec<String> {
        let mut remarks = Vec::new();
        let space_role = self.space.metric.role;
        let complete_stacks = self
            .search
            .counts(Counter::Stack)
            .filter(|(_, count)| !count.is_incomplete);
        if space_role != MetricRole::PeakStack
            && let Some((n, stack)) = complete_stacks.last()
        {
            let bytes = wording::amount(&Counter::Stack.metric(), stack.value);
            remarks.push(format!("The stack peaks at {bytes} at n = {}.", grouped(n)));
        }
        if space_role == MetricRole::PeakResidentMemory && !self.outcome.sweep.counters.is_empty() {
            remarks.push(WHY_RSS.to_owned());
        }
        if let Some((&n, error)) = self.search.failed.first_key_value() {
            remarks.push(fit_for_a_terminal(&format!(
                "n = {} was left out, since {error}",
                grouped(n)
            )));
        }
        remarks.extend(self.remark_on_a_hang());
        remarks
    }

    /// A remark on a size that was suddenly far slower. One that is slow because it is large needs none.
    fn remark_on_a_hang(&self) -> Option<String> {
        let slow = self.search.timed_out?;
        let largest = self.search.largest_timed();
        let is_next_size = slow.n > largest && slow.n <= 2 * largest;
        if !is_next_size || slow.seconds <= SUDDEN_SLOWDOWN * self.search.work(largest) {
            return None;
        }
        let time = wording::amount(&Metric::time(), slow.seconds);
        Some(format!(
            "n = {} was left out, since it was still running after {time}.",
            grouped(slow.n)
        ))
    }
}

impl<'a> ResourceSummary<'a> {
    fn new(
        resource: Resource,
        search: &'a SizeSearch,
        outcome: &'a SearchOutcome,
        analysis: &Analysis,
    ) -> Self {
        let metric = outcome.metric(resource);
        let claim = search.request.claim(resource);
        let mut finding = search.finding(&outcome.sweep, metric, resource);
        // The report's verdict has been through the caveats, and its note says what the metric leaves out.
        if let Some(judged) = analysis
            .verdicts
            .iter()
            .find(|judged| judged.spec.metric == metric.name)
        {
            finding.verdict = claim.map(|_| judged.verdict());
            finding.note = judged.note().to_owned();
        }
        let is_blind = metric.role == MetricRole::PeakResidentMemory
            && rss_hides_growth(&search.readings(&outcome.sweep, Counter::Heap));
        Self {
            metric,
            claim,
            finding,
            is_blind,
        }
    }

    /// The class that fits, or the range of plausible classes, in words.
    fn class(&self) -> String {
        if self.is_blind {
            return "unknown".to_owned();
        }
        let growth = self.finding.growth();
        match (&growth.best, &growth.plausible[..]) {
            (Some(best), [_]) => best.clone(),
            (_, []) => growth.best_curve().unwrap_or("unknown").to_owned(),
            (_, [lowest, _, .., highest]) => format!("{lowest} to {highest}"),
            (_, classes) => classes.join(" or "),
        }
    }

    fn print(&self, heading: &str) {
        let mut line = format!("{heading}: {}, by {}.", self.class(), self.metric.name);
        if let Some((claim, verdict)) = self.claim.zip(self.finding.verdict) {
            line += &format!(" {claim} is {}.", painted(verdict));
        }
        outln!("\n{line}\n  {}", self.finding.note);
    }

    fn json(&self) -> ResourceJson {
        let growth = (!self.is_blind).then(|| self.finding.growth());
        ResourceJson::new(&self.metric.name, growth, self.finding.verdict)
    }
}
