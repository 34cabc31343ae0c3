//! The CSV files of a run folder. Their names and columns never change.

use std::io::{self, Write};

use super::comparisons::{self, EffectKind};
use super::csv::{CsvWriter, FactorFields};
use super::summary::{self, Precision};
use super::trials;
use crate::model::spec::{Metric, Study};
use crate::model::table::TableColumn;
use crate::pipeline::analysis::{Analysis, CheckVerdict, ClaimVerdict};
use crate::pipeline::results::{Results, Selection, Stop};
use crate::stats::tally::{Bin, Tally};
use crate::support::error::Error;

/// A CSV file that a run folder may have.
#[derive(Clone, Copy)]
pub enum CsvFile {
    Trials,
    Summary,
    Histogram,
    Facts,
    Comparisons,
    Measurements,
    Samples,
    Claims,
    Failures,
    Ratios,
    Checks,
    Stops,
    Replicates,
}

impl CsvFile {
    const ALL: [Self; 13] = [
        Self::Trials,
        Self::Summary,
        Self::Histogram,
        Self::Facts,
        Self::Comparisons,
        Self::Measurements,
        Self::Samples,
        Self::Claims,
        Self::Failures,
        Self::Ratios,
        Self::Checks,
        Self::Stops,
        Self::Replicates,
    ];

    /// The files that a run of `study` has.
    pub fn all_for(study: &Study) -> Vec<Self> {
        let is_written = |file: &Self| match file {
            Self::Trials => study.rows,
            Self::Ratios => study.is_measured(),
            Self::Checks => !study.checks.is_empty(),
            Self::Stops => study.stop.is_some(),
            Self::Replicates => !study.replicates.is_empty(),
            _ => true,
        };
        Self::ALL.into_iter().filter(is_written).collect()
    }

    /// The file that has the summary of `metric`.
    pub fn summarising(metric: &Metric) -> Self {
        if metric.is_measured() {
            Self::Measurements
        } else {
            Self::Summary
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Trials => "trials.csv",
            Self::Summary => "summary.csv",
            Self::Histogram => "histogram.csv",
            Self::Facts => "facts.csv",
            Self::Comparisons => "comparisons.csv",
            Self::Measurements => "measurements.csv",
            Self::Samples => "samples.csv",
            Self::Claims => "claims.csv",
            Self::Failures => "failures.csv",
            Self::Ratios => "ratios.csv",
            Self::Checks => "checks.csv",
            Self::Stops => "stops.csv",
            Self::Replicates => "replicates.csv",
        }
    }

    pub fn write(self, analysis: &Analysis, out: &mut dyn Write) -> io::Result<()> {
        let results = analysis.results;
        let each = results.per_replicate();
        let (measured, repeatable): (Vec<&Metric>, Vec<&Metric>) = results
            .metrics
            .iter()
            .partition(|metric| metric.is_measured());
        match self {
            Self::Trials => trials::write_trials(each, &repeatable, out),
            Self::Samples => trials::write_samples(each, &measured, out),
            Self::Summary => {
                summary::write_csv(&results.whole(), &repeatable, Precision::Full, out)
            }
            Self::Measurements => {
                summary::write_csv(&results.whole(), &measured, Precision::Full, out)
            }
            Self::Histogram => write_histogram(&results.whole(), &repeatable, out),
            Self::Facts => write_facts(&each.study, out),
            Self::Comparisons => {
                comparisons::write_csv(results, EffectKind::Difference, &analysis.comparisons, out)
            }
            Self::Ratios => {
                comparisons::write_csv(results, EffectKind::Ratio, &analysis.ratios, out)
            }
            Self::Claims => write_claims(analysis, out),
            Self::Checks => write_checks(analysis, out),
            Self::Failures => write_failures(each, out),
            Self::Stops => write_stops(analysis, out),
            Self::Replicates => {
                let metrics: Vec<&Metric> = each.metrics.iter().collect();
                summary::write_csv(&each.whole(), &metrics, Precision::Full, out)
            }
        }
    }
}

struct BinRow<'a> {
    metric: &'a Metric,
    bin: Bin,
    /// The share of trials that theory puts in the bin.
    exact_share: Option<f64>,
}

/// Writes the bins of the `metrics` in every selected cell.
pub fn write_histogram(
    selection: &Selection,
    metrics: &[&Metric],
    out: &mut dyn Write,
) -> io::Result<()> {
    type BinColumn<'a> = TableColumn<BinRow<'a>>;
    let columns = [
        BinColumn::text("metric", |row| row.metric.name.clone()),
        BinColumn::number("low", |row| Some(row.bin.low)),
        BinColumn::number("high", |row| Some(row.bin.high)),
        BinColumn::count("count", |row| row.bin.count),
        BinColumn::number("exact_share", |row| row.exact_share),
    ];
    let study = selection.study;
    let mut writer = CsvWriter::new(out, study, &columns)?;
    for &cell in &selection.cells {
        let factors = FactorFields::for_cell(study, cell);
        let in_run = selection.cell(cell);
        let tallies = in_run.results.tallies(in_run.id).map_err(Error::into_io)?;
        for &metric in metrics {
            if in_run.summary(&metric.name).is_none() {
                continue;
            }
            let bins = tallies.get(&metric.name).map(Tally::bins);
            for bin in bins.unwrap_or_default() {
                let exact_share = study.cells[cell].theory.share(metric, bin.low, bin.high);
                writer.write_row(
                    &factors,
                    &columns,
                    &BinRow {
                        metric,
                        bin,
                        exact_share,
                    },
                )?;
            }
        }
    }
    writer.finish()
}

struct FactRow<'a> {
    name: &'a str,
    value: Option<&'a String>,
}

fn write_facts(study: &Study, out: &mut dyn Write) -> io::Result<()> {
    type FactColumn<'a> = TableColumn<FactRow<'a>>;
    let columns = [
        FactColumn::text("fact", |row| row.name.to_owned()),
        FactColumn::text("value", |row| row.value.cloned().unwrap_or_default()),
    ];
    let mut writer = CsvWriter::new(out, study, &columns)?;
    for (cell, spec) in study.cells.iter_enumerated() {
        let factors = FactorFields::for_cell(study, cell);
        for (name, _label) in &study.facts {
            let value = spec.theory.facts.get(name);
            writer.write_row(&factors, &columns, &FactRow { name, value })?;
        }
    }
    writer.finish()
}

fn write_checks(analysis: &Analysis, out: &mut dyn Write) -> io::Result<()> {
    type CheckColumn<'a> = TableColumn<CheckVerdict<'a>>;
    let columns = [
        CheckColumn::text("metric", |check| check.spec.metric.clone()),
        CheckColumn::text("check", CheckVerdict::limits),
        CheckColumn::text("verdict", |check| check.verdict.to_string()),
        CheckColumn::number("value", |check| check.estimate.value),
        CheckColumn::number("ci_low", |check| check.estimate.low),
        CheckColumn::number("ci_high", |check| check.estimate.high),
    ];
    let study = &analysis.results.study;
    let mut writer = CsvWriter::new(out, study, &columns)?;
    for check in &analysis.checks {
        let factors = FactorFields::shared_by(study, check.cell.as_slice(), &[]);
        writer.write_row(&factors, &columns, check)?;
    }
    writer.finish()
}

fn write_stops(analysis: &Analysis, out: &mut dyn Write) -> io::Result<()> {
    type StopColumn = TableColumn<Stop>;
    let columns = [
        StopColumn::count("count", |stop| stop.count),
        StopColumn::text("decision", |stop| stop.decision.to_string()),
        StopColumn::number("llr", |stop| Some(stop.test?.log_likelihood_ratio)),
        StopColumn::text("pairs", |stop| match stop.test {
            Some(test) => test.counts.map(|count| count.to_string()).join(" "),
            None => String::new(),
        }),
    ];
    let study = &analysis.results.study;
    let mut writer = CsvWriter::new(out, study, &columns)?;
    for (cell, verdict) in analysis.stops.iter_enumerated() {
        writer.write_row(
            &FactorFields::for_cell(study, cell),
            &columns,
            &verdict.stop,
        )?;
    }
    writer.finish()
}

struct ClaimRow<'a> {
    study: &'a Study,
    claim: &'a ClaimVerdict<'a>,
}

fn write_claims(analysis: &Analysis, out: &mut dyn Write) -> io::Result<()> {
    type ClaimColumn<'a> = TableColumn<ClaimRow<'a>>;
    let columns = [
        ClaimColumn::text("metric", |row| row.claim.spec.metric.clone()),
        ClaimColumn::text("over", |row| {
            row.study.names(&row.claim.spec.over).join("|")
        }),
        ClaimColumn::text("claim", |row| row.claim.spec.text.clone()),
        ClaimColumn::text("verdict", |row| row.claim.verdict().to_string()),
        ClaimColumn::text("best", |row| {
            row.claim.finding.growth().best.clone().unwrap_or_default()
        }),
        ClaimColumn::text("plausible", |row| {
            row.claim.finding.growth().plausible.join("|")
        }),
        ClaimColumn::number("exponent", |row| row.claim.finding.growth().exponent),
        ClaimColumn::number("base", |row| row.claim.finding.growth().base),
        ClaimColumn::text("note", |row| row.claim.note().to_owned()),
    ];
    let study = &analysis.results.study;
    let mut writer = CsvWriter::new(out, study, &columns)?;
    for claim in &analysis.verdicts {
        let factors = FactorFields::shared_by(study, &claim.cells, &claim.spec.over);
        writer.write_row(&factors, &columns, &ClaimRow { study, claim })?;
    }
    writer.finish()
}

/// A failed attempt at a trial.
pub struct FailureRow<'a> {
    pub trial: u64,
    pub error: &'a str,
}

type FailureColumn<'a> = TableColumn<FailureRow<'a>>;

/// The columns of `failures.csv`, and of the page's table of failures.
pub fn failure_columns<'a>() -> [FailureColumn<'a>; 2] {
    [
        FailureColumn::count("trial", |row| row.trial),
        FailureColumn::text("error", |row| row.error.to_owned()),
    ]
}

fn write_failures(results: &Results, out: &mut dyn Write) -> io::Result<()> {
    let columns = failure_columns();
    let mut writer = CsvWriter::new(out, &results.study, &columns)?;
    for (cell, merged) in results.cells.iter_enumerated() {
        let factors = FactorFields::for_cell(&results.study, cell);
        for (trial, error) in &merged.failures {
            writer.write_row(
                &factors,
                &columns,
                &FailureRow {
                    trial: *trial,
                    error,
                },
            )?;
        }
    }
    writer.finish()
}
