//! The results of one cell, as a library user sees them.

use super::missing_data::MissingData;
use super::run::Results;
use super::source::CellSource;
use super::summary::Summary;
use crate::model::spec::{CellId, Metric, Value};
use crate::stats::elo;
use crate::stats::interval::Estimate;
use crate::stats::tally::Tally;
use crate::support::error::{Error, Result, unknown};

/// The results for one combination of values. [`Results`] has an example.
#[derive(Clone, Copy)]
pub struct CellResults<'a> {
    pub(crate) results: &'a Results,
    pub(crate) id: CellId,
}

impl Results {
    /// The results of each cell, in the order of the plan.
    pub fn cells(&self) -> impl ExactSizeIterator<Item = CellResults<'_>> {
        self.cells
            .keys()
            .map(|id| CellResults { results: self, id })
    }
}

impl<'a> CellResults<'a> {
    /// The value of a parameter, or of a setting that the design gives, such as `astar.node_cap`.
    pub fn value(self, column: &str) -> Option<&'a Value> {
        let study = &self.results.study;
        study.cells[self.id].values[study.factor(column)?].as_ref()
    }

    /// The values that set the cell apart from the others, such as "size = 10, agent = astar".
    pub fn label(self) -> String {
        self.results.label(self.id)
    }

    /// The summary of a metric, or `None` if the cell does not have that metric.
    pub fn summary(self, metric: &str) -> Option<&'a Summary> {
        self.results.summary(self.id, metric)
    }

    /// Each trial that has a value for `metric`, with that value. The run must keep rows.
    /// A cell that is taken over replicates gives their means, numbered from 1.
    pub fn values(self, metric: &str) -> Result<Vec<(u64, f64)>> {
        let Self { results, id } = self;
        if !results.study.keeps_rows() {
            return Err(Error::new(
                "this run does not store the values of each trial; set `rows = true` to store them",
            ));
        }
        let recorded = results
            .metrics
            .iter()
            .filter(|known| !known.is_rating())
            .map(|known| &known.name);
        if recorded.clone().all(|name| name != metric) {
            return Err(Error::new(unknown("metric", metric, recorded)));
        }
        let mut values = Vec::new();
        for rows in results.source(id).rows(Some(metric)) {
            let rows = rows?;
            let column = rows.column(metric).unwrap_or_default().iter().copied();
            values.extend(
                rows.trials
                    .clone()
                    .zip(column)
                    .filter(|(_, value)| !value.is_nan()),
            );
        }
        Ok(values)
    }

    /// The trial number and the error of every failed attempt, including those that later
    /// succeeded.
    pub fn failures(self) -> &'a [(u64, String)] {
        &self.results.cells[self.id].failures
    }

    /// Whether every trial of the cell has a result.
    pub fn is_complete(self) -> bool {
        self.results.cells[self.id].is_complete()
    }

    /// The mean of `metric`, with an interval that a verdict may rest on.
    pub(crate) fn mean_for_verdicts(self, metric: &Metric) -> Estimate {
        let Some(summary) = self.summary(&metric.name) else {
            return Estimate::default();
        };
        match self.shared_error(metric) {
            Some(error) if metric.is_rating() => self.rating_with_error(metric, error),
            Some(error) => summary.estimate().with_further_error(error),
            None => summary.estimate_for_verdicts(metric, self.distinct()),
        }
    }

    /// The standard error in `metric` that all the cell's replicates share, if it is not negligible.
    pub(crate) fn shared_error(self, metric: &Metric) -> Option<f64> {
        let group = self.results.replicates(self.id)?;
        group.shared_errors.get(metric.recorded_name()).copied()
    }

    /// A rating whose score has a further standard `error`.
    fn rating_with_error(self, rating: &Metric, error: f64) -> Estimate {
        let score = self.summary(rating.recorded_name()).map(Summary::estimate);
        let score = score.unwrap_or_default().with_further_error(error);
        Estimate {
            value: score.value.and_then(elo::lead),
            low: score.low.and_then(elo::lead),
            high: score.high.and_then(elo::lead),
        }
    }

    /// The values of the replicates that the cell is taken over, if it is.
    pub(crate) fn replicate_values(self) -> Option<&'a [String]> {
        Some(&self.results.replicates(self.id)?.values)
    }

    /// The number of distinct trials, if the others only repeat them.
    pub(crate) fn distinct(self) -> Option<u64> {
        self.results.cells[self.id].distinct
    }

    /// The cell's stored trials.
    pub(crate) fn source(self) -> CellSource<'a> {
        self.results.source(self.id)
    }

    /// The histogram of a metric's values, which is empty if it has none.
    pub(crate) fn tally(self, metric: &Metric) -> Result<Tally> {
        Ok(self
            .results
            .tallies(self.id)?
            .remove(&metric.name)
            .unwrap_or_default())
    }

    /// The trials that the mean of `metric` leaves out or cuts short.
    pub(crate) fn missing_data(self, metric: &Metric) -> MissingData {
        self.results.missing_data(self.id, metric)
    }
}
