//! What is amiss with the trials behind a number, to be said wherever it is quoted.

use std::iter::Sum;

use super::run::Results;
use super::summary::Summary;
use crate::model::spec::{CellId, Metric, MetricRole, Scale};
use crate::support::console::counted;

/// Counts of trials.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct MissingData {
    /// Cut short by a budget, and counted as far as they got.
    pub capped: u64,
    pub failed: u64,
    pub missing: u64,
    pub unfinished: u64,
}

impl Results {
    pub(crate) fn missing_data(&self, cell: CellId, metric: &Metric) -> MissingData {
        let (found, count) = (
            &self.cells[cell],
            self.summary(cell, &metric.name).map(|it| it.count),
        );
        // How a trial ended is known even if it was capped. And a number that only some trials have, such as
        // the length of a won game, is not theirs.
        let is_cut = metric.scale != Scale::YesNo && count == self.capping(cell).map(|it| it.count);
        let capped = self
            .capping(cell)
            .filter(|_| is_cut)
            .map_or(0, |summary| summary.nonzero);
        let lacks_them = |marker: &&Summary| count == Some(marker.count - marker.nonzero);
        let unfinished = self
            .study
            .metric_with(MetricRole::MarksUnfinished)
            .and_then(|marker| self.summary(cell, &marker.name))
            .filter(lacks_them)
            .map_or(0, |it| it.nonzero);
        MissingData {
            capped,
            failed: found.failed,
            missing: found.missing_count(),
            unfinished,
        }
    }

    pub(crate) fn missing_data_of(&self, cells: &[CellId], metric: &Metric) -> MissingData {
        cells
            .iter()
            .map(|&cell| self.missing_data(cell, metric))
            .sum()
    }
}

impl MissingData {
    pub fn is_none(self) -> bool {
        self == Self::default()
    }

    /// Such as "with 3 capped trials, without 1 failed trial". It is empty if nothing is amiss.
    pub fn words(self) -> String {
        let parts = [
            (self.capped, "with", "capped trial"),
            (self.failed, "without", "failed trial"),
            (self.missing, "without", "missing trial"),
            (self.unfinished, "without", "unfinished game"),
        ];
        let parts = parts.into_iter().filter(|part| part.0 > 0);
        Vec::from_iter(parts.map(|(count, with, noun)| format!("{with} {}", counted(count, noun))))
            .join(", ")
    }

    /// The same in brackets, to follow a number.
    pub fn aside(self) -> String {
        if self.is_none() {
            String::new()
        } else {
            format!(" ({})", self.words())
        }
    }

    /// To follow a number in a table, and be explained by [`keys`](Self::keys).
    pub fn marks(self) -> String {
        self.signs().map(|(sign, _)| sign).collect()
    }

    pub fn keys(self) -> Vec<String> {
        self.signs()
            .map(|(sign, meaning)| format!("{sign} {meaning}"))
            .collect()
    }

    fn signs(self) -> impl Iterator<Item = (char, &'static str)> {
        let signs = [
            (
                self.failed,
                ('*', "This mean leaves out trials that failed."),
            ),
            (
                self.capped,
                ('†', "Some trials were capped: stopped at a limit."),
            ),
            (self.missing, ('‡', "Some trials have not been run.")),
            (
                self.unfinished,
                ('§', "This mean leaves out games that never end."),
            ),
        ];
        signs
            .into_iter()
            .filter(|(count, _)| *count > 0)
            .map(|(_, sign)| sign)
    }
}

impl Sum for MissingData {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::default(), |sum, each| Self {
            capped: sum.capped + each.capped,
            failed: sum.failed + each.failed,
            missing: sum.missing + each.missing,
            unfinished: sum.unfinished + each.unfinished,
        })
    }
}
