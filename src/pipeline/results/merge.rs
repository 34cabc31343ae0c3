//! The little that is kept in memory of one cell: its summaries, and what it lacks.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::repeats::Repeats;
use super::source::CellSource;
use super::summary::Summary;
use crate::model::experiment::{PLAY_HASH, YES_NO_MARK};
use crate::model::spec::{Metric, Scale, Study};
use crate::pipeline::store::Content;
use crate::stats::tally::Tally;
use crate::support::error::Result;
use crate::support::privacy::Redactor;

const MIN_ROWS_TO_KEEP_TALLIES: u64 = 100_000;

#[derive(Default)]
pub struct MergedCell {
    /// In the order of the study's metrics, with `None` for one that the cell lacks.
    pub(super) declared: Vec<Option<Summary>>,
    /// The numbers that only a user's program knows of.
    pub(super) reported: BTreeMap<String, Reported>,
    /// Kept only where they are dear to make again.
    pub(super) tallies: Option<BTreeMap<String, Tally>>,
    /// Trials that failed and have not succeeded since.
    pub failed: u64,
    /// Trials that have never been run.
    pub missing: Vec<Range<u64>>,
    /// Every failed attempt, and every game lost by a fault: trial and error.
    pub failures: Vec<(u64, String)>,
    /// How many of its trials differ, if the rest only repeat them.
    pub distinct: Option<u64>,
}

pub(super) struct Reported {
    pub is_yes_no: bool,
    pub summary: Summary,
}

impl MergedCell {
    pub(super) fn new(study: &Study, source: CellSource, redactor: &Redactor) -> Result<Self> {
        let (CellSource { journal, spec, .. }, tallies) = (source, source.tallies()?);
        let declared = Vec::with_capacity(study.metrics.len());
        let repeats = Repeats::of(source)?;
        let distinct = repeats.distinct(spec.trials);
        let mut cell = Self {
            declared,
            failed: tallies.failed,
            distinct,
            ..Self::default()
        };
        for stored in journal.records(&spec.id) {
            if stored.content == Content::Failure && stored.trials.start <= spec.trials {
                // The journals of formats 1 and 2 hold errors as the program printed them.
                let error: String = journal.body(stored)?;
                cell.failures
                    .push((stored.trials.start, redactor.redact_error(&error)));
            }
        }
        tallies
            .absent
            .iter()
            .cloned()
            .for_each(|trials| cell.note_absent(trials));

        let empty = Tally::default();
        let tally = |name: &str| tallies.by_metric.get(name).unwrap_or(&empty);
        let summarise = |metric @ Metric { name, .. }: &Metric| -> Result<Summary> {
            let sampling = repeats.sampling(name, spec.trials);
            let values = tally(metric.recorded_name());
            let spread = if metric.is_derived() {
                None
            } else {
                source.spread(name, values)?
            };
            Ok(Summary::new(metric, values, sampling, spread))
        };
        for metric in &study.metrics {
            let is_had = !spec.lacks.contains(&metric.name);
            cell.declared
                .push(is_had.then(|| summarise(metric)).transpose()?);
        }
        for (name, tally) in &tallies.by_metric {
            // A program's number that is named like a parameter is ignored.
            let is_taken = study.metrics.iter().any(|metric| metric.name == *name)
                || study.factor(name).is_some()
                || name.starts_with(YES_NO_MARK)
                || study.hidden_columns.contains(name)
                || spec.cycle.is_some() && name == PLAY_HASH;
            if !is_taken && tally.range().is_some() {
                let metric = tallies.reported(name);
                let is_yes_no = metric.scale == Scale::YesNo;
                cell.reported.insert(
                    name.clone(),
                    Reported {
                        is_yes_no,
                        summary: summarise(&metric)?,
                    },
                );
            }
        }
        let are_dear = source.keeps_rows && spec.trials >= MIN_ROWS_TO_KEEP_TALLIES;
        Ok(Self {
            tallies: are_dear.then_some(tallies.by_metric),
            ..cell
        })
    }

    pub fn summaries(&self) -> impl Iterator<Item = &Summary> {
        self.declared
            .iter()
            .flatten()
            .chain(self.reported.values().map(|it| &it.summary))
    }

    /// Sorts trials that have no result into those that failed and those never run.
    fn note_absent(&mut self, trials: Range<u64>) {
        let from = self
            .failures
            .partition_point(|failure| failure.0 < trials.start);
        let failed = self.failures[from..]
            .iter()
            .map(|failure| failure.0)
            .take_while(|&trial| trial < trials.end);
        let mut next = trials.start;
        for stop in failed
            .collect::<BTreeSet<u64>>()
            .into_iter()
            .chain([trials.end])
        {
            match self.missing.last_mut() {
                _ if next == stop => {}
                Some(last) if last.end == next => last.end = stop,
                _ => self.missing.push(next..stop),
            }
            self.failed += u64::from(stop < trials.end);
            next = stop + 1;
        }
    }

    /// The error of the last failed attempt, or nothing if there was none.
    pub fn last_error(&self) -> &str {
        self.failures.last().map_or("", |(_, error)| error)
    }

    pub fn missing_count(&self) -> u64 {
        self.missing
            .iter()
            .map(|trials| trials.end - trials.start)
            .sum()
    }

    pub fn is_complete(&self) -> bool {
        self.failed == 0 && self.missing.is_empty()
    }
}
