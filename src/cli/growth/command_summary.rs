//! What `growth` prints about a command.

use std::path::Path;

use serde::Serialize;

use super::command_advice;
use super::command_resource::ResourceSummary;
use super::json::{HotspotJson, ResourceJson};
use crate::model::spec::{Metric, MetricRole};
use crate::model::wording::{self, rough_duration, roughly};
use crate::pipeline::analysis::Analysis;
use crate::programs::profile::Hotspots;
use crate::programs::size_search::{Resource, SearchOutcome, SizeSearch, predict};
use crate::programs::{Counter, function_hotspots, size_factor};
use crate::report::fit_for_a_terminal;
use crate::stats::growth::{Verdict, typeset};
use crate::support::console::{grouped, note, outln, print_columns};
use crate::support::error::Result;
use crate::support::warnings::warning;

/// A size that takes this many times as long as the one before may well hang.
const SUDDEN_SLOWDOWN: f64 = 100.0;

/// The terminal shows at most this many hotspots, and after the first only those with this share.
const MAX_HOTSPOTS: usize = 3;
const MIN_HOTSPOT_SHARE: f64 = 0.05;

const WHY_RSS: &str = "Space is measured as peak resident memory (rss), because Valgrind saw \
    little or none of the program's memory. Valgrind cannot see static arrays, memory-mapped \
    pages, or the heap of a statically linked or Go program.";

pub struct CommandSummary<'a> {
    search: &'a SizeSearch<'a>,
    outcome: &'a SearchOutcome,
    analysis: &'a Analysis<'a>,
    time: ResourceSummary<'a>,
    space: ResourceSummary<'a>,
    /// Where the growth is. It is empty unless a function was named.
    hotspots: Hotspots,
}

#[derive(Serialize)]
struct SummaryJson {
    target: String,
    time: ResourceJson,
    space: ResourceJson,
    /// Always empty, since a command makes its own input.
    cases: serde_json::Map<String, serde_json::Value>,
    hotspots: Vec<HotspotJson>,
}

impl<'a> CommandSummary<'a> {
    pub fn new(
        search: &'a SizeSearch<'a>,
        outcome: &'a SearchOutcome,
        analysis: &'a Analysis<'a>,
    ) -> Result<Self> {
        let results = analysis.results;
        let hotspots = match size_factor(results) {
            Some(size) if search.request.function.is_some() => {
                function_hotspots(results, &results.study.all_cells(), size)?
            }
            _ => Hotspots::default(),
        };
        Ok(Self {
            hotspots,
            search,
            outcome,
            analysis,
            time: ResourceSummary::new(Resource::Time, search, outcome, analysis),
            space: ResourceSummary::new(Resource::Space, search, outcome, analysis),
        })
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
                target: self.search.request.command_line(),
                time: self.time.json(),
                space: self.space.json(),
                cases: serde_json::Map::new(),
                hotspots: HotspotJson::list(&self.hotspots),
            };
            outln!("{}", serde_json::to_string_pretty(&json)?);
            note!(
                "Time: {}\nSpace: {}\n{remarks}",
                self.time.note,
                self.space.note
            );
        } else {
            print_columns(&self.table());
            self.time.print("Time");
            if let Some(prediction) = self.prediction() {
                outln!("  {prediction}");
            }
            self.print_hotspots();
            self.space.print("Space");
            outln!("\n{remarks}");
        }
        if let Some(reason) = &self.outcome.why_timed {
            warning!("{}", fit_for_a_terminal(reason));
            for caveat in &self.analysis.caveats {
                warning!(
                    "{}",
                    command_advice::caveat(self.search, self.outcome, caveat)
                );
            }
        }
        Ok(())
    }

    /// A sentence that says what the fitted formula predicts for a larger size.
    fn prediction(&self) -> Option<String> {
        let prediction = predict(self.search, self.outcome, self.time.growth()?)?;
        let amount = match prediction.seconds {
            Some(seconds) => format!("{} on this machine", rough_duration(seconds)),
            None => format!("{} {}", roughly(prediction.value), self.time.metric.name),
        };
        Some(format!(
            "At n = {}, that predicts about {amount}.",
            grouped(prediction.n)
        ))
    }

    /// Prints the functions that contribute most to the growth.
    fn print_hotspots(&self) {
        for (rank, hotspot) in self
            .hotspots
            .ranked()
            .into_iter()
            .take(MAX_HOTSPOTS)
            .enumerate()
        {
            if rank > 0 && hotspot.share < MIN_HOTSPOT_SHARE {
                continue;
            }
            let site = &hotspot.site;
            let mut place = site.function.clone();
            if let Some(file) = Path::new(&site.file).file_name() {
                place += &format!(" ({})", file.display());
            }
            outln!(
                "  In {place}: {}, {} of the instructions",
                typeset(&hotspot.class),
                wording::share(hotspot.share)
            );
        }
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
        if self.search.request.function.is_some() {
            remarks.push("Space and the wall time are those of the whole program.".to_owned());
        }
        remarks.extend(command_advice::function_form(
            self.search,
            self.outcome,
            &self.time.finding,
        ));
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
