//! The CSV files of a run folder. Their names and columns are kept for good.

use std::io::{self, Write};

use super::sheet::{Lead, Sheet};
use super::trials;
use crate::analysis::{Analysis, CellRatio, Pair};
use crate::error::Error;
use crate::results::{Results, Summary};
use crate::spec::{CellId, Metric, Study, Value};
use crate::stats::interval::Estimate;
use crate::stats::paired::Difference;
use crate::stats::tally::{Bin, Tally};

type WriteTable = fn(&Analysis, &mut dyn Write) -> io::Result<()>;

const SUMMARY: &str =
    "metric,unit,count,failed,mean,sd,ci_low,ci_high,min,p05,p25,median,p75,p95,max,exact";

/// Each file that this run has, and what writes it.
pub fn all(analysis: &Analysis) -> Vec<(&'static str, WriteTable)> {
    let mut tables: Vec<(&str, WriteTable)> = vec![
        ("trials.csv", |analysis, out| trials::write(analysis.results, out, false)),
        ("summary.csv", |analysis, out| summary(analysis.results, out, false)),
        ("histogram.csv", |analysis, out| histogram(analysis.results, out)),
        ("facts.csv", |analysis, out| facts(analysis.results, out)),
        ("comparisons.csv", comparisons),
        ("measurements.csv", |analysis, out| summary(analysis.results, out, true)),
        ("samples.csv", |analysis, out| trials::write(analysis.results, out, true)),
        ("claims.csv", claims),
        ("failures.csv", |analysis, out| failures(analysis.results, out)),
        ("ratios.csv", ratios),
        ("checks.csv", checks),
        ("stops.csv", |analysis, out| stops(analysis.results, out)),
        ("ratings.csv", ratings),
    ];
    let study = &analysis.results.study;
    tables.retain(|(name, _)| match *name {
        "trials.csv" => study.rows,
        "ratios.csv" => study.is_measured(),
        "checks.csv" => !study.checks.is_empty(),
        "stops.csv" => study.stop.is_some(),
        "ratings.csv" => study.round_robin.is_some(),
        _ => true,
    });
    tables
}

/// The cell's metrics that are measured, or those that are not.
fn summaries(
    results: &Results,
    cell: CellId,
    measured: bool,
) -> impl Iterator<Item = (&Metric, &Summary)> {
    let metrics = results.metrics.iter().filter(move |metric| metric.is_measured() == measured);
    metrics.filter_map(move |metric| Some((metric, results.summary(cell, &metric.name)?)))
}

fn summary(results: &Results, out: &mut dyn Write, measured: bool) -> io::Result<()> {
    let mut sheet = Sheet::new(out, &results.study, SUMMARY.split(','))?;
    for (index, cell) in results.cells.iter_enumerated() {
        let lead = Lead::of_cell(&results.study, index);
        for (metric, summary) in summaries(results, index, measured) {
            let spread = summary.spread().map_or([None; 7], |spread| {
                [
                    spread.min,
                    spread.p05,
                    spread.p25,
                    spread.median,
                    spread.p75,
                    spread.p95,
                    spread.max,
                ]
                .map(Some)
            });
            sheet
                .begin(&lead)
                .text(&metric.name)
                .text(&metric.unit)
                .count(summary.count)
                .count(cell.failed);
            sheet.numbers([
                summary.mean(),
                summary.sd(),
                summary.estimate().low,
                summary.estimate().high,
            ]);
            sheet.numbers(spread).numbers([summary.exact()]).end()?;
        }
    }
    sheet.finish()
}

fn histogram(results: &Results, out: &mut dyn Write) -> io::Result<()> {
    let mut sheet =
        Sheet::new(out, &results.study, "metric,low,high,count,exact_share".split(','))?;
    for cell in results.cells.keys() {
        let lead = Lead::of_cell(&results.study, cell);
        let tallies = results.tallies(cell).map_err(Error::into_io)?;
        for (metric, _) in summaries(results, cell, false) {
            for Bin { low, high, count } in
                tallies.get(&metric.name).map(Tally::bins).unwrap_or_default()
            {
                sheet.begin(&lead).text(&metric.name).numbers([Some(low), Some(high)]).count(count);
                sheet.numbers([results.study.cells[cell].theory.share(metric, low, high)]).end()?;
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
    let study = &analysis.results.study;
    let header = "metric,over,level_a,level_b,count,difference,ci_low,ci_high,p_value";
    let mut sheet = Sheet::new(out, study, header.split(','))?;
    for comparison in &analysis.comparisons {
        let Difference { count, mean, interval, p_value } = comparison.difference;
        begin_pair(&mut sheet, study, comparison.pair, comparison.metric);
        sheet.count(count).estimate(Estimate::new(mean, interval)).numbers([p_value]).end()?;
    }
    sheet.finish()
}

fn ratios(analysis: &Analysis, out: &mut dyn Write) -> io::Result<()> {
    let study = &analysis.results.study;
    let header = "metric,over,level_a,level_b,count,ratio,ci_low,ci_high,p_value";
    let mut sheet = Sheet::new(out, study, header.split(','))?;
    for CellRatio { pair, metric, ratio } in &analysis.ratios {
        begin_pair(&mut sheet, study, *pair, metric);
        sheet.count(ratio.count).estimate(ratio.estimate).numbers([ratio.p_value]).end()?;
    }
    sheet.finish()
}

fn begin_pair(sheet: &mut Sheet, study: &Study, Pair { over, a, b }: Pair, metric: &Metric) {
    sheet.begin(&Lead::shared(study, &[a, b], &[over]));
    sheet.text(&metric.name).text(&study.factors[over].name);
    for cell in [a, b] {
        sheet.text(&study.cells[cell].level(over).map(Value::to_string).unwrap_or_default());
    }
}

fn checks(analysis: &Analysis, out: &mut dyn Write) -> io::Result<()> {
    let study = &analysis.results.study;
    let mut sheet = Sheet::new(out, study, "metric,check,verdict,value,ci_low,ci_high".split(','))?;
    for judged in &analysis.checks {
        sheet.begin(&Lead::shared(study, judged.cell.as_slice(), &[]));
        sheet.text(&judged.spec.metric).text(&judged.limits()).text(&judged.verdict.to_string());
        sheet.estimate(judged.estimate).end()?;
    }
    sheet.finish()
}

fn stops(results: &Results, out: &mut dyn Write) -> io::Result<()> {
    let mut sheet = Sheet::new(out, &results.study, ["count", "decision", "llr", "pairs"])?;
    for (cell, stop) in results.stops.iter_enumerated() {
        let pairs = stop.pairs.map(|pairs| pairs.map(|count| count.to_string()).join(" "));
        sheet
            .begin(&Lead::of_cell(&results.study, cell))
            .count(stop.count)
            .text(&stop.decision.to_string());
        sheet.numbers([stop.llr]).text(&pairs.unwrap_or_default()).end()?;
    }
    sheet.finish()
}

fn ratings(analysis: &Analysis, out: &mut dyn Write) -> io::Result<()> {
    let (study, header) = (&analysis.results.study, "player,games,score,elo,ci_low,ci_high");
    let conditions = study.conditions();
    let mut sheet = Sheet::led_by(out, study.names(&conditions), header.split(','))?;
    for world in &analysis.standings {
        let lead = Lead::of_factors(study, world.cells[0], &conditions);
        for player in &world.players {
            sheet.begin(&lead).text(&player.name).count(player.games);
            sheet.numbers([player.score]).estimate(player.elo).end()?;
        }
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
        sheet.text(&spec.metric).text(&study.names(&spec.over).join("|")).text(&spec.text);
        sheet.text(&judged.verdict().to_string());
        sheet.text(growth.best.as_deref().unwrap_or_default()).text(&growth.plausible.join("|"));
        sheet.numbers([growth.exponent, growth.base]).text(judged.note()).end()?;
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
