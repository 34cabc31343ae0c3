//! Counts of the trials that a mean leaves out or cuts short, which every output shows beside it.

use std::iter::Sum;

use super::run::Results;
use crate::model::spec::{CellId, Metric, MetricRole, Scale};
use crate::support::console::counted;

/// The numbers of trials that a mean leaves out or cuts short, by reason.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct MissingData {
    /// Trials that a budget cut short. They count as far as they got.
    pub capped: u64,
    pub failed: u64,
    /// Trials that have not been run.
    pub missing: u64,
    /// Games that never end, and so have no value.
    pub unfinished: u64,
    /// Trials in which a user's program left out a number that it reported in other trials.
    pub unreported: u64,
}

/// How one sort of missing data is shown.
struct MissingDataLabel {
    count: u64,
    /// "with" if the mean includes the trials, and "without" if it leaves them out.
    preposition: &'static str,
    noun: &'static str,
    /// The sign that follows a number in a table.
    mark: char,
    /// The footnote that explains the mark.
    meaning: &'static str,
}

impl Results {
    /// The trials that the mean of `metric` in `cell` leaves out or cuts short.
    pub(crate) fn missing_data(&self, cell: CellId, metric: &Metric) -> MissingData {
        if self.replicates(cell).is_some() {
            return self
                .per_replicate()
                .missing_data_of(&self.members(cell), metric);
        }
        let merged = &self.cells[cell];
        let mut missing_data = MissingData {
            failed: merged.failed,
            missing: merged.missing_count(),
            ..MissingData::default()
        };
        if let Some(summary) = self.summary(cell, &metric.name) {
            missing_data.capped = self.capped_trials(cell, metric, summary.count);
            missing_data.unfinished = self.unfinished_games(cell, summary.count);
            missing_data.unreported = self.unreported_trials(cell, metric);
        }
        missing_data
    }

    /// The total of [`missing_data`](Self::missing_data) over `cells`.
    pub(crate) fn missing_data_of(&self, cells: &[CellId], metric: &Metric) -> MissingData {
        cells
            .iter()
            .map(|&cell| self.missing_data(cell, metric))
            .sum()
    }

    /// The number of successful trials in which a user's program gave no value for `metric`.
    ///
    /// The count is 0 for a metric that the kind declares, because a kind omits a value by design: a game
    /// that was lost has no number of steps to a win.
    pub(crate) fn unreported_trials(&self, cell: CellId, metric: &Metric) -> u64 {
        if self.declared_index(&metric.name).is_some() {
            return 0;
        }
        let merged = &self.cells[cell];
        let values = self
            .summary(cell, &metric.name)
            .map_or(0, |summary| summary.count);
        let accounted_for = values + merged.failed + merged.missing_count();
        self.study.cells[cell].trials.saturating_sub(accounted_for)
    }

    /// The number of capped trials among a metric's `values`.
    fn capped_trials(&self, cell: CellId, metric: &Metric, values: u64) -> u64 {
        match self.capped_marker(cell) {
            // How a trial ended is known even if it was capped. And a number that only some trials
            // have, such as the length of a won game, does not come from the capped ones.
            Some(marker) if metric.scale != Scale::YesNo && values == marker.count => {
                marker.nonzero
            }
            _ => 0,
        }
    }

    /// The number of unfinished games, if they are just the trials that lack one of `values`.
    fn unfinished_games(&self, cell: CellId, values: u64) -> u64 {
        let marker = self.study.metric_with(MetricRole::MarksUnfinished);
        match marker.and_then(|marker| self.summary(cell, &marker.name)) {
            Some(marker) if values == marker.count - marker.nonzero => marker.nonzero,
            _ => 0,
        }
    }
}

impl MissingData {
    /// Whether every count is 0.
    pub fn is_none(self) -> bool {
        self == Self::default()
    }

    /// The counts in words, such as "with 3 capped trials, without 1 failed trial". The text is empty
    /// if every count is 0.
    pub fn words(self) -> String {
        let parts: Vec<String> = self
            .labels()
            .map(|label| format!("{} {}", label.preposition, counted(label.count, label.noun)))
            .collect();
        parts.join(", ")
    }

    /// The [`words`](Self::words) in brackets, to follow a number in a sentence.
    pub fn aside(self) -> String {
        if self.is_none() {
            String::new()
        } else {
            format!(" ({})", self.words())
        }
    }

    /// The footnote marks to follow a number in a table.
    pub fn marks(self) -> String {
        self.labels().map(|label| label.mark).collect()
    }

    /// The footnotes that explain the [`marks`](Self::marks).
    pub fn keys(self) -> Vec<String> {
        self.labels()
            .map(|label| format!("{} {}", label.mark, label.meaning))
            .collect()
    }

    /// The labels of the counts that are not 0.
    fn labels(self) -> impl Iterator<Item = MissingDataLabel> {
        let labels = [
            MissingDataLabel {
                count: self.capped,
                preposition: "with",
                noun: "capped trial",
                mark: '†',
                meaning: "Some trials were capped: stopped at a limit.",
            },
            MissingDataLabel {
                count: self.failed,
                preposition: "without",
                noun: "failed trial",
                mark: '*',
                meaning: "This mean leaves out trials that failed.",
            },
            MissingDataLabel {
                count: self.missing,
                preposition: "without",
                noun: "missing trial",
                mark: '‡',
                meaning: "Some trials have not been run.",
            },
            MissingDataLabel {
                count: self.unfinished,
                preposition: "without",
                noun: "unfinished game",
                mark: '§',
                meaning: "This mean leaves out games that never end.",
            },
            MissingDataLabel {
                count: self.unreported,
                preposition: "without",
                noun: "unreported value",
                mark: '¶',
                meaning: "This mean leaves out trials that reported no value.",
            },
        ];
        labels.into_iter().filter(|label| label.count > 0)
    }
}

impl Sum for MissingData {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), |total, part| Self {
            capped: total.capped + part.capped,
            failed: total.failed + part.failed,
            missing: total.missing + part.missing,
            unfinished: total.unfinished + part.unfinished,
            unreported: total.unreported + part.unreported,
        })
    }
}
