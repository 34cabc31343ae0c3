//! What `growth` prints.

use std::path::Path;

use serde::Serialize;

use crate::model::spec::Metric;
use crate::model::wording;
use crate::pipeline::analysis::Analysis;
use crate::programs::size_search::{Answer, Aspect, Survey};
use crate::programs::{Counter, rss_hides_growth};
use crate::report::{fit_for_a_terminal, painted};
use crate::stats::growth::{Claim, Finding, Verdict};
use crate::support::console::{grouped, note, outln, print_columns};
use crate::support::error::Result;
use crate::support::warnings::warning;

/// A size that takes this many times as long as the last may well hang.
const SUDDEN: f64 = 100.0;

pub struct Summary<'a> {
    survey: &'a Survey<'a>,
    answer: &'a Answer,
    analysis: &'a Analysis<'a>,
    time: Part<'a>,
    space: Part<'a>,
}

struct Part<'a> {
    metric: &'a Metric,
    claim: Option<&'a Claim>,
    finding: Finding,
    /// The metric could not have shown growth at these sizes, so it gives no class.
    is_blind: bool,
}

#[derive(Serialize)]
struct Json<'a> {
    time: JsonPart<'a>,
    space: JsonPart<'a>,
}

#[derive(Serialize)]
struct JsonPart<'a> {
    metric: &'a str,
    best: Option<&'a str>,
    plausible: &'a [String],
    exponent: Option<f64>,
    verdict: Option<String>,
}

impl<'a> Summary<'a> {
    pub fn new(survey: &'a Survey<'a>, answer: &'a Answer, analysis: &'a Analysis<'a>) -> Self {
        let [time, space] = [Aspect::Time, Aspect::Space].map(|aspect| {
            let (metric, claim) = (answer.metric(aspect), survey.question.claim(aspect));
            let mut finding = survey.finding(&answer.sweep, metric, aspect);
            // The report's note also says what the metric leaves out.
            if let Some(judged) = analysis
                .verdicts
                .iter()
                .find(|it| it.spec.metric == metric.name)
            {
                finding.verdict = claim.map(|_| judged.verdict());
                finding.note = judged.note().to_owned();
            }
            let is_blind = metric.name == "rss"
                && rss_hides_growth(&survey.readings(&answer.sweep, Counter::Heap));
            Part {
                metric,
                claim,
                finding,
                is_blind,
            }
        });
        Self {
            survey,
            answer,
            analysis,
            time,
            space,
        }
    }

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
        if as_json {
            let json = Json {
                time: self.time.json(),
                space: self.space.json(),
            };
            outln!("{}", serde_json::to_string_pretty(&json)?);
            note!(
                "Time: {}\nSpace: {}",
                self.time.finding.note,
                self.space.finding.note
            );
            remarks.iter().for_each(|remark| note!("{remark}"));
        } else {
            print_columns(&self.table());
            self.time.print("Time");
            self.space.print("Space");
            outln!();
            remarks.iter().for_each(|remark| outln!("{remark}"));
        }
        if let Some(drawback) = &self.answer.drawback {
            warning!("{}", fit_for_a_terminal(drawback));
            self.analysis
                .caveats
                .iter()
                .for_each(|caveat| warning!("{caveat}"));
        }
        Ok(())
    }

    fn table(&self) -> Vec<Vec<String>> {
        let (results, time) = (self.analysis.results, Metric::time());
        let mut metrics = vec![self.time.metric, self.space.metric, &time];
        metrics.truncate(if *self.time.metric == time { 2 } else { 3 });
        let header = ["n"]
            .into_iter()
            .chain(metrics.iter().map(|metric| metric.name.as_str()));
        let row = |(cell, &n): (_, &u64)| {
            let field = |metric: &&Metric| {
                let summary = results.summary(cell, &metric.name);
                summary
                    .map(|it| wording::estimate(metric, it.estimate()))
                    .unwrap_or_default()
            };
            [grouped(n)]
                .into_iter()
                .chain(metrics.iter().map(field))
                .collect()
        };
        let rows = results.cells.keys().zip(&self.answer.sweep.sizes).map(row);
        [header.map(str::to_owned).collect()]
            .into_iter()
            .chain(rows)
            .collect()
    }

    fn remarks(&self) -> Vec<String> {
        let (survey, sweep) = (self.survey, &self.answer.sweep);
        let ceiling = survey.failed.iter().next().map(|(&n, error)| {
            fit_for_a_terminal(&format!("n = {} was left out, since {error}", grouped(n)))
        });
        // A size that is slow because it is large needs no remark.
        let slow = survey.too_slow.filter(|&(n, seconds)| {
            let largest = survey.largest();
            n > largest && n <= 2 * largest && seconds > SUDDEN * survey.work(largest)
        });
        let slow = slow.map(|(n, seconds)| {
            let time = wording::amount(&Metric::time(), seconds);
            format!(
                "n = {} was left out, since it was still running after {time}.",
                grouped(n)
            )
        });
        let stack = survey
            .counted
            .iter()
            .rfind(|(key, counted)| key.1 == Counter::Stack && !counted.is_incomplete);
        let stack =
            stack
                .filter(|_| self.space.metric.name != "stack")
                .map(|(&(n, _), counted)| {
                    let bytes = wording::amount(&Counter::Stack.metric(), counted.value);
                    format!("The stack peaks at {bytes} at n = {}.", grouped(n))
                });
        let elsewhere = (!sweep.counters.is_empty() && self.space.metric.name == "rss").then(|| {
            "Space goes by rss, because Valgrind saw little or none of the program's memory. It cannot see static arrays, mapped pages, or the heap of a static or Go program.".to_owned()
        });
        [stack, elsewhere, ceiling, slow]
            .into_iter()
            .flatten()
            .collect()
    }
}

impl Part<'_> {
    fn print(&self, aspect: &str) {
        let growth = self.finding.growth();
        let class = match (&growth.best, &growth.plausible[..]) {
            _ if self.is_blind => "unknown".to_owned(),
            (Some(best), [_]) => best.clone(),
            (_, []) => growth.best_curve().unwrap_or("unknown").to_owned(),
            (_, [lowest, .., highest]) if growth.plausible.len() > 2 => {
                format!("{lowest} to {highest}")
            }
            (_, classes) => classes.join(" or "),
        };
        let verdict = self.claim.zip(self.finding.verdict);
        let verdict = verdict.map(|(claim, verdict)| format!(" {claim} is {}.", painted(verdict)));
        outln!(
            "\n{aspect}: {class}, by {}.{}",
            self.metric.name,
            verdict.unwrap_or_default()
        );
        outln!("  {}", self.finding.note);
    }

    fn json(&self) -> JsonPart<'_> {
        let growth = self.finding.growth();
        let (metric, verdict) = (
            &self.metric.name,
            self.finding.verdict.map(|it| it.to_string()),
        );
        if self.is_blind {
            return JsonPart {
                metric,
                best: None,
                plausible: &[],
                exponent: None,
                verdict,
            };
        }
        JsonPart {
            metric,
            best: growth.best.as_deref(),
            plausible: &growth.plausible,
            exponent: growth.exponent,
            verdict,
        }
    }
}
