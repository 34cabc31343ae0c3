//! The CSV files of a run folder. Their names and columns are kept for good.

use std::io::{self, Write};

use super::sheet::{Lead, Sheet};
use super::trials;
use crate::model::spec::{CellId, Metric, Study, Value};
use crate::model::wording;
use crate::pipeline::analysis::{Analysis, Comparison, Pair, StopVerdict};
use crate::pipeline::results::{Results, Selection};
use crate::stats::interval::Estimate;
use crate::stats::spread::Spread;
use crate::stats::tally::{Bin, Tally};
use crate::support::error::Error;

type WriteTable = fn(&Analysis, &mut dyn Write) -> io::Result<()>;

pub const SUMMARY: &str =
    "metric,unit,count,failed,mean,sd,ci_low,ci_high,min,p05,p25,median,p75,p95,max,exact";

#[derive(Clone, Copy, PartialEq)]
pub enum Precision {
    Full,
    /// A mean, its interval and its sd have the digits that the interval justifies.
    Justified,
}

pub struct SummaryRow<'a> {
    pub cell: CellId,
    pub metric: &'a Metric,
    pub count: u64,
    pub failed: u64,
    /// The columns from `mean` on.
    pub numbers: [Option<f64>; 12],
}

/// The name of the file that has the summary of `metric`.
pub fn summary_file(metric: &Metric) -> &'static str {
    if metric.is_measured() {
        "measurements.csv"
    } else {
        "summary.csv"
    }
}

/// Each file that a run of `study` has, and what writes it.
pub fn all(study: &Study) -> Vec<(&'static str, WriteTable)> {
    let mut tables: Vec<(&str, WriteTable)> = vec![
        ("trials.csv", |analysis, out| {
            trials::write(analysis.results, out, false)
        }),
        ("summary.csv", |analysis, out| {
            summary(analysis.results, out, false)
        }),
        ("histogram.csv", |analysis, out| {
            bins(
                &analysis.results.whole(),
                &metrics(analysis.results, false),
                out,
            )
        }),
        ("facts.csv", |analysis, out| facts(analysis.results, out)),
        ("comparisons.csv", comparisons),
        ("measurements.csv", |analysis, out| {
            summary(analysis.results, out, true)
        }),
        ("samples.csv", |analysis, out| {
            trials::write(analysis.results, out, true)
        }),
        ("claims.csv", claims),
        ("failures.csv", |analysis, out| {
            failures(analysis.results, out)
        }),
        ("ratios.csv", ratios),
        ("checks.csv", checks),
        ("stops.csv", stops),
    ];
    tables.retain(|(name, _)| match *name {
        "trials.csv" => study.rows,
        "ratios.csv" => study.is_measured(),
        "checks.csv" => !study.checks.is_empty(),
        "stops.csv" => study.stop.is_some(),
        _ => true,
    });
    tables
}

/// Those that are measured, or those that are not.
fn metrics(results: &Results, measured: bool) -> Vec<&Metric> {
    results
        .metrics
        .iter()
        .filter(|metric| metric.is_measured() == measured)
        .collect()
}

fn summary(results: &Results, out: &mut dyn Write, measured: bool) -> io::Result<()> {
    summaries(
        &results.whole(),
        &metrics(results, measured),
        Precision::Full,
        out,
    )
}

pub fn summary_rows<'a>(
    shown: &'a Selection,
    metrics: &'a [&Metric],
    precision: Precision,
) -> impl Iterator<Item = SummaryRow<'a>> {
    let row = move |cell: CellId, metric: &'a Metric| {
        let (found, summary) = (shown.cell(cell), shown.cell(cell).summary(&metric.name)?);
        let estimate @ Estimate { value, low, high } = summary.estimate();
        let mut numbers = [None; 12];
        numbers[..4].copy_from_slice(&[value, summary.sd(), low, high].map(
            |number| match precision {
                Precision::Full => number,
                Precision::Justified => number.map(|number| wording::justify(number, estimate)),
            },
        ));
        if let Some(Spread {
            min,
            p05,
            p25,
            median,
            p75,
            p95,
            max,
        }) = summary.spread()
        {
            numbers[4..11].copy_from_slice(&[min, p05, p25, median, p75, p95, max].map(Some));
        }
        numbers[11] = summary.exact();
        let failed = found.results.cells[found.id].failed;
        Some(SummaryRow {
            cell,
            metric,
            count: summary.count,
            failed,
            numbers,
        })
    };
    shown
        .cells
        .iter()
        .flat_map(move |&cell| metrics.iter().filter_map(move |metric| row(cell, metric)))
}

pub fn summaries(
    shown: &Selection,
    metrics: &[&Metric],
    precision: Precision,
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut sheet = Sheet::new(out, shown.study, SUMMARY.split(','))?;
    let mut rows = summary_rows(shown, metrics, precision).peekable();
    while let Some(cell) = rows.peek().map(|row| row.cell) {
        let lead = Lead::of_cell(shown.study, cell);
        while let Some(row) = rows.next_if(|row| row.cell == cell) {
            sheet
                .begin(&lead)
                .text(&row.metric.name)
                .text(&row.metric.unit);
            sheet
                .count(row.count)
                .count(row.failed)
                .numbers(row.numbers)
                .end()?;
        }
    }
    sheet.finish()
}

pub fn bins(shown: &Selection, metrics: &[&Metric], out: &mut dyn Write) -> io::Result<()> {
    let study = shown.study;
    let mut sheet = Sheet::new(out, study, "metric,low,high,count,exact_share".split(','))?;
    for &cell in &shown.cells {
        let (lead, found) = (Lead::of_cell(study, cell), shown.cell(cell));
        let tallies = found.results.tallies(found.id).map_err(Error::into_io)?;
        for metric in metrics
            .iter()
            .filter(|metric| found.summary(&metric.name).is_some())
        {
            for Bin { low, high, count } in tallies
                .get(&metric.name)
                .map(Tally::bins)
                .unwrap_or_default()
            {
                sheet
                    .begin(&lead)
                    .text(&metric.name)
                    .numbers([Some(low), Some(high)])
                    .count(count);
                sheet
                    .numbers([study.cells[cell].theory.share(metric, low, high)])
                    .end()?;
            }
        }
    }
    sheet.finish()
}

fn facts(results: &Results, out: &mut dyn Write) -> io::Result<()> {
    let mut sheet = Sheet::new(out, &results.study, ["fact", "value"])?;
    for (index, cell) in results.study.cells.iter_enumerated() {
        let lead = Lead::of_cell(&results.study, index);
        for (name, _) in &results.study.facts {
            sheet
                .begin(&lead)
                .text(name)
                .text(cell.theory.facts.get(name).map_or("", String::as_str))
                .end()?;
        }
    }
    sheet.finish()
}

fn comparisons(analysis: &Analysis, out: &mut dyn Write) -> io::Result<()> {
    let header = "metric,over,level_a,level_b,count,difference,ci_low,ci_high,p_value";
    write_comparisons(&analysis.results.study, header, &analysis.comparisons, out)
}

fn ratios(analysis: &Analysis, out: &mut dyn Write) -> io::Result<()> {
    let header = "metric,over,level_a,level_b,count,ratio,ci_low,ci_high,p_value";
    write_comparisons(&analysis.results.study, header, &analysis.ratios, out)
}

fn write_comparisons(
    study: &Study,
    header: &str,
    comparisons: &[Comparison],
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut sheet = Sheet::new(out, study, header.split(','))?;
    for comparison in comparisons {
        begin_pair(&mut sheet, study, comparison.pair, comparison.metric);
        sheet
            .count(comparison.effect.count)
            .estimate(comparison.effect.estimate)
            .numbers([comparison.effect.p_value])
            .end()?;
    }
    sheet.finish()
}

fn begin_pair(sheet: &mut Sheet, study: &Study, Pair { over, a, b }: Pair, metric: &Metric) {
    sheet.begin(&Lead::shared(study, &[a, b], &[over]));
    sheet.text(&metric.name).text(&study.factors[over].name);
    for cell in [a, b] {
        sheet.text(
            &study.cells[cell]
                .level(over)
                .map(Value::to_string)
                .unwrap_or_default(),
        );
    }
}

fn checks(analysis: &Analysis, out: &mut dyn Write) -> io::Result<()> {
    let study = &analysis.results.study;
    let mut sheet = Sheet::new(
        out,
        study,
        "metric,check,verdict,value,ci_low,ci_high".split(','),
    )?;
    for judged in &analysis.checks {
        sheet.begin(&Lead::shared(study, judged.cell.as_slice(), &[]));
        sheet
            .text(&judged.spec.metric)
            .text(&judged.limits())
            .text(&judged.verdict.to_string());
        sheet.estimate(judged.estimate).end()?;
    }
    sheet.finish()
}

fn stops(analysis: &Analysis, out: &mut dyn Write) -> io::Result<()> {
    let results = analysis.results;
    let mut sheet = Sheet::new(out, &results.study, ["count", "decision", "llr", "pairs"])?;
    for (cell, StopVerdict { stop, .. }) in analysis.stops.iter_enumerated() {
        let pairs = stop
            .test
            .map(|state| state.counts.map(|count| count.to_string()).join(" "));
        sheet
            .begin(&Lead::of_cell(&results.study, cell))
            .count(stop.count)
            .text(&stop.decision.to_string());
        sheet
            .numbers([stop.test.map(|state| state.log_likelihood_ratio)])
            .text(&pairs.unwrap_or_default())
            .end()?;
    }
    sheet.finish()
}

fn claims(analysis: &Analysis, out: &mut dyn Write) -> io::Result<()> {
    let study = &analysis.results.study;
    let mut sheet = Sheet::new(
        out,
        study,
        "metric,over,claim,verdict,best,plausible,exponent,base,note".split(','),
    )?;
    for judged in &analysis.verdicts {
        let (spec, growth) = (judged.spec, judged.finding.growth());
        sheet.begin(&Lead::shared(study, &judged.cells, &spec.over));
        sheet
            .text(&spec.metric)
            .text(&study.names(&spec.over).join("|"))
            .text(&spec.text);
        sheet.text(&judged.verdict().to_string());
        sheet
            .text(growth.best.as_deref().unwrap_or_default())
            .text(&growth.plausible.join("|"));
        sheet
            .numbers([growth.exponent, growth.base])
            .text(judged.note())
            .end()?;
    }
    sheet.finish()
}

fn failures(results: &Results, out: &mut dyn Write) -> io::Result<()> {
    let mut sheet = Sheet::new(out, &results.study, ["trial", "error"])?;
    for (index, cell) in results.cells.iter_enumerated() {
        let lead = Lead::of_cell(&results.study, index);
        for (trial, error) in &cell.failures {
            sheet.begin(&lead).count(*trial).text(error).end()?;
        }
    }
    sheet.finish()
}
