//! Merging one cell's stored trials into what is kept in memory: its summaries and its gaps.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::repeats::Repeats;
use super::replicate_group::ReplicateGroup;
use super::source::{CellSource, CellTallies};
use super::summary::Summary;
use crate::model::experiment::{PLAY_HASH, POSITION_MARK, YES_NO_MARK};
use crate::model::spec::{CellSpec, Metric, Scale, Study};
use crate::pipeline::store::Content;
use crate::stats::tally::Tally;
use crate::support::error::Result;
use crate::support::privacy::Redactor;

/// With fewer rows than this, tallying them again is cheaper than keeping the tallies in memory.
const MIN_ROWS_TO_KEEP_TALLIES: u64 = 100_000;

/// The summaries of one cell's metrics, and the trials that they leave out.
#[derive(Clone, Default)]
pub struct MergedCell {
    /// The summaries of the study's metrics, in order, with `None` for a metric that the cell lacks.
    pub(super) declared: Vec<Option<Summary>>,
    /// The numbers that a user's program reported and the kind does not declare, by name.
    pub(super) reported: BTreeMap<String, ReportedMetric>,
    /// The tallies by metric, if they would be expensive to make again.
    pub(super) tallies: Option<BTreeMap<String, Tally>>,
    /// The number of trials that failed and have not succeeded since.
    pub failed: u64,
    /// The trials that have never been run.
    pub missing: Vec<Range<u64>>,
    /// The trial number and the error of every failed attempt, and of every game lost by a fault.
    pub failures: Vec<(u64, String)>,
    /// The number of distinct trials, if the others only repeat them.
    pub distinct: Option<u64>,
    /// The replicates whose means the summaries are of, if they are not of trials.
    pub(super) replicates: Option<Box<ReplicateGroup>>,
}

/// A number that a user's program reported in one cell.
#[derive(Clone)]
pub(super) struct ReportedMetric {
    /// Whether the program printed it as `true` or `false`.
    pub is_yes_no: bool,
    /// The most metrics that the program reported before it, if the kind records that.
    pub position: Option<u64>,
    pub summary: Summary,
}

impl MergedCell {
    /// Reads and summarises the cell's stored trials.
    pub(super) fn new(study: &Study, source: CellSource, redactor: &Redactor) -> Result<Self> {
        let spec = source.spec;
        let tallies = source.tallies()?;
        let repeats = Repeats::of(source)?;
        let mut cell = Self {
            declared: Vec::with_capacity(study.metrics.len()),
            failed: tallies.failed,
            failures: read_failures(source, redactor)?,
            distinct: repeats.distinct(spec.trials),
            ..Self::default()
        };
        for trials in &tallies.absent {
            cell.add_absent(trials.clone());
        }
        for metric in &study.metrics {
            let summary = if spec.lacks.contains(&metric.name) {
                None
            } else {
                Some(summarise(metric, source, &tallies, repeats)?)
            };
            cell.declared.push(summary);
        }
        for (name, tally) in &tallies.by_metric {
            if is_reported_column(study, spec, name) && tally.range().is_some() {
                let metric = tallies.reported(name);
                let positions = tallies.by_metric.get(&format!("{POSITION_MARK}{name}"));
                let reported = ReportedMetric {
                    position: positions.and_then(Tally::range).map(|(_, max)| max as u64),
                    is_yes_no: metric.scale == Scale::YesNo,
                    summary: summarise(&metric, source, &tallies, repeats)?,
                };
                cell.reported.insert(name.clone(), reported);
            }
        }
        if source.keeps_rows && spec.trials >= MIN_ROWS_TO_KEEP_TALLIES {
            cell.tallies = Some(tallies.by_metric);
        }
        Ok(cell)
    }

    /// The summaries of all the metrics that the cell has.
    pub fn summaries(&self) -> impl Iterator<Item = &Summary> {
        let reported = self.reported.values().map(|reported| &reported.summary);
        self.declared.iter().flatten().chain(reported)
    }

    /// Counts each of `trials`, which have no result, as failed or as missing.
    fn add_absent(&mut self, trials: Range<u64>) {
        let first = self
            .failures
            .partition_point(|(trial, _)| *trial < trials.start);
        let failed: BTreeSet<u64> = self.failures[first..]
            .iter()
            .map(|(trial, _)| *trial)
            .take_while(|&trial| trial < trials.end)
            .collect();
        self.failed += failed.len() as u64;
        let mut next = trials.start;
        for trial in failed {
            self.add_missing(next..trial);
            next = trial + 1;
        }
        self.add_missing(next..trials.end);
    }

    /// Appends `trials` to the missing ones, joining ranges that touch.
    fn add_missing(&mut self, trials: Range<u64>) {
        if trials.is_empty() {
            return;
        }
        match self.missing.last_mut() {
            Some(last) if last.end == trials.start => last.end = trials.end,
            _ => self.missing.push(trials),
        }
    }

    /// The error of the last failed attempt, or nothing if there was none.
    pub fn last_error(&self) -> &str {
        self.failures.last().map_or("", |(_, error)| error)
    }

    /// The number of trials that have never been run.
    pub fn missing_count(&self) -> u64 {
        self.missing
            .iter()
            .map(|trials| trials.end - trials.start)
            .sum()
    }

    /// Whether every trial has a result.
    pub fn is_complete(&self) -> bool {
        self.failed == 0 && self.missing.is_empty()
    }
}

/// The trial number and the error of each failure in the journal, in the order of the trials.
fn read_failures(source: CellSource, redactor: &Redactor) -> Result<Vec<(u64, String)>> {
    let CellSource { journal, spec, .. } = source;
    let mut failures = Vec::new();
    for record in journal.records(&spec.id) {
        if record.content == Content::Failure && record.trials.start <= spec.trials {
            // The journals of formats 1 and 2 hold errors as the program printed them.
            let error: String = journal.body(record)?;
            failures.push((record.trials.start, redactor.redact_error(&error)));
        }
    }
    Ok(failures)
}

fn summarise(
    metric: &Metric,
    source: CellSource,
    tallies: &CellTallies,
    repeats: Repeats,
) -> Result<Summary> {
    let empty = Tally::default();
    let tally = tallies
        .by_metric
        .get(metric.recorded_name())
        .unwrap_or(&empty);
    let spread = if metric.is_rating() {
        None
    } else {
        source.spread(&metric.name, tally)?
    };
    let sampling = repeats.sampling(&metric.name, source.trials());
    Ok(Summary::new(metric, tally, sampling, spread))
}

/// Whether a stored column holds a number that a user's program reported. A number that is named like
/// a parameter is ignored.
fn is_reported_column(study: &Study, spec: &CellSpec, name: &String) -> bool {
    let is_declared = study.metrics.iter().any(|metric| metric.name == *name);
    let is_hidden = name.starts_with(YES_NO_MARK)
        || name.starts_with(POSITION_MARK)
        || study.hidden_columns.contains(name)
        || (spec.cycle.is_some() && name == PLAY_HASH);
    !is_declared && !is_hidden && study.factor(name).is_none()
}
