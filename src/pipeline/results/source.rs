//! One cell's stored trials, read as a stream and always in their order.

use std::collections::BTreeMap;
use std::ops::Range;

use super::fallback;
use super::replicate_group::ReplicateGroup;
use crate::model::experiment::{INPUT_HASH, YES_NO_MARK};
use crate::model::spec::{CellSpec, Metric, Study, blocks};
use crate::pipeline::store::{Coverage, Journal, Rows, RunId};
use crate::stats::select::select;
use crate::stats::spread::{self, Levels, Spread};
use crate::stats::tally::{Bin, Tally};
use crate::support::error::Result;

/// At most this many values of one metric are held at once, which bounds the memory for a cell of
/// any size.
const MAX_VALUES_IN_MEMORY: u64 = 1 << 20;

/// A handle for reading one cell's trials from the journal.
#[derive(Clone, Copy)]
pub struct CellSource<'a> {
    pub(super) journal: &'a Journal,
    pub(super) spec: &'a CellSpec,
    /// Whether the study keeps each trial's values. If not, any rows in the journal only stand in
    /// for tallies.
    pub(super) keeps_rows: bool,
    /// The metrics whose extra passes, if they have any, are joined to the rows.
    metrics: &'a [Metric],
    /// The metrics that are read from their fallback columns.
    fallen_back: &'a [Metric],
    /// The columns that the kind stores beside its metrics.
    hidden_columns: &'a [String],
    /// The replicates whose means take the place of trials, in a cell that merges some.
    replicates: Option<&'a ReplicateGroup>,
}

/// The tallies of some of a cell's trials, and the trials that they leave out.
#[derive(Default)]
pub struct CellTallies {
    pub by_metric: BTreeMap<String, Tally>,
    /// The number of trials that failed within a block that has a tally.
    pub failed: u64,
    /// The other trials that have no result.
    pub absent: Vec<Range<u64>>,
}

impl CellTallies {
    /// The metric for a number that a user's program reported: a yes/no if it was printed as one.
    pub fn reported(&self, name: &str) -> Metric {
        let is_marked = self.by_metric.contains_key(&format!("{YES_NO_MARK}{name}"));
        let is_binary = |bin: &Bin| bin.low == bin.high && bin.low <= 1.0 && bin.low >= 0.0;
        let is_yes_no = is_marked
            && self
                .by_metric
                .get(name)
                .is_some_and(|tally| tally.bins().iter().all(is_binary));
        if is_yes_no {
            Metric::yes_no(name, name)
        } else {
            Metric::reported(name)
        }
    }
}

impl<'a> CellSource<'a> {
    pub(super) fn new(journal: &'a Journal, study: &'a Study, spec: &'a CellSpec) -> Self {
        Self {
            journal,
            spec,
            keeps_rows: study.keeps_rows(),
            metrics: &study.metrics,
            fallen_back: &[],
            hidden_columns: &study.hidden_columns,
            replicates: None,
        }
    }

    /// The source that reads the `fallen_back` metrics from their fallback columns.
    pub(super) fn with_fallbacks(self, fallen_back: &'a [Metric]) -> Self {
        Self {
            fallen_back,
            ..self
        }
    }

    /// The source whose rows are the means of `replicates`, if there are any.
    pub(super) fn with_replicates(self, replicates: Option<&'a ReplicateGroup>) -> Self {
        Self {
            replicates,
            keeps_rows: self.keeps_rows || replicates.is_some(),
            ..self
        }
    }

    /// Whether a column holds a measurement, which differs between runs even of a deterministic trial.
    pub(super) fn is_measured_column(self, name: &str) -> bool {
        let is_hidden = self.hidden_columns.iter().any(|hidden| hidden == name);
        let mut metrics = self.metrics.iter();
        (is_hidden && name != INPUT_HASH)
            || metrics.any(|metric| metric.name == name && metric.is_measured())
    }

    /// The rows of every metric, or of `only` one. There are none unless the study keeps rows.
    pub fn rows(self, only: Option<&str>) -> impl Iterator<Item = Result<Rows<'a>>> {
        let means = self.replicates.map(|group| Ok(group.rows()));
        means
            .into_iter()
            .chain(self.rows_of(self.trials_with_rows(), only))
    }

    /// The rows of `trials`, joined with the results of their extra passes.
    fn rows_of(
        self,
        trials: Range<u64>,
        only: Option<&str>,
    ) -> impl Iterator<Item = Result<Rows<'a>>> {
        let is_wanted = move |metric: &&Metric| only.is_none_or(|only| only == metric.name);
        let needs_other_columns = self.fallen_back.iter().any(|metric| is_wanted(&metric));
        let to_read = if needs_other_columns { None } else { only };
        self.journal
            .rows(&self.spec.id, trials, to_read)
            .map(move |rows| {
                let mut rows = rows?;
                for metric in self.fallen_back.iter().filter(is_wanted) {
                    fallback::apply(metric, &mut rows);
                }
                for metric in self.metrics.iter().filter(is_wanted) {
                    let Some(pass) = metric.extra_pass_id(&self.spec.id) else {
                        continue;
                    };
                    let values = self.extra_pass_values(&pass, &metric.name, &rows.trials)?;
                    // A program may have reported a number of that name.
                    rows.columns.retain(|(name, _)| *name != metric.name);
                    rows.columns.push((metric.name.clone(), values));
                }
                Ok(rows)
            })
    }

    /// The value of `metric` in each of `trials`, or NaN where the pass has not been run.
    fn extra_pass_values(self, pass: &str, metric: &str, trials: &Range<u64>) -> Result<Vec<f64>> {
        let mut values = vec![f64::NAN; (trials.end - trials.start) as usize];
        for rows in self.journal.rows(pass, trials.clone(), None) {
            let rows = rows?;
            for (trial, &value) in rows
                .trials
                .clone()
                .zip(rows.column(metric).unwrap_or_default())
            {
                values[(trial - trials.start) as usize] = value;
            }
        }
        Ok(values)
    }

    /// The trials that lack a row or an extra pass, given the `gaps` in the rows.
    fn incomplete_trials(self, trials: &Range<u64>, mut gaps: Vec<Range<u64>>) -> Vec<Range<u64>> {
        for pass in self
            .metrics
            .iter()
            .filter_map(|metric| metric.extra_pass_id(&self.spec.id))
        {
            gaps.extend(self.journal.coverage(&pass).gaps(trials));
        }
        gaps.sort_by_key(|gap| gap.start);
        Coverage::from_iter(gaps).into_stretches()
    }

    /// The number of the cell's trials that each run took.
    pub fn runs(self) -> BTreeMap<RunId, u64> {
        let mut runs = BTreeMap::new();
        for (run, trials) in self.journal.runs(&self.spec.id, self.trials_with_rows()) {
            *runs.entry(run).or_default() += trials;
        }
        runs
    }

    /// The number of trials that the cell should have, or of the replicates that stand for them.
    pub fn trials(self) -> u64 {
        self.replicates
            .map_or(self.spec.trials, |group| group.values.len() as u64)
    }

    /// The hosts that ran the cell's trials, if the study keeps rows.
    pub fn hosts(self) -> impl Iterator<Item = &'a str> {
        self.journal.hosts(&self.spec.id, self.trials_with_rows())
    }

    /// Every `stride`-th value that a metric has.
    pub fn values(self, metric: &str, stride: u64) -> Result<Vec<f64>> {
        let mut values = Vec::new();
        let mut seen = 0u64;
        self.scan(metric, &mut |value| {
            if seen.is_multiple_of(stride) {
                values.push(value);
            }
            seen += 1;
        })?;
        Ok(values)
    }

    /// The tallies of all the cell's trials.
    pub(super) fn tallies(self) -> Result<CellTallies> {
        let coverage = self.journal.coverage(&self.spec.id);
        let mut tallies = CellTallies::default();
        for group in self.groups() {
            self.add_group(group, None, &coverage, &mut tallies)?;
        }
        Ok(tallies)
    }

    /// The tallies of `trials`, which must be one of the [`groups`](Self::groups) unless the
    /// journal has rows.
    pub(super) fn tallies_of(self, trials: Range<u64>, only: Option<&str>) -> Result<CellTallies> {
        let coverage = self.journal.coverage(&self.spec.id);
        let mut tallies = CellTallies::default();
        // An extra pass is run only once its trial is known to be wanted, so it may not be there yet.
        let without_extra_passes = Self {
            metrics: &[],
            ..self
        };
        without_extra_passes.add_group(trials, only, &coverage, &mut tallies)?;
        Ok(tallies)
    }

    /// The ranges of trials that are tallied together. They are fixed, because the rounding of a
    /// sum of fractions depends on how it is grouped.
    pub(super) fn groups(self) -> impl Iterator<Item = Range<u64>> {
        let in_rows = self.keeps_rows.then(|| self.spec.all_trials());
        let trials_in_blocks = if self.keeps_rows { 0 } else { self.spec.trials };
        in_rows
            .into_iter()
            .chain(blocks(trials_in_blocks, self.spec.is_batch))
    }

    /// Adds one group to `tallies`, from its stored block or from its rows, whichever has more
    /// trials.
    fn add_group(
        self,
        group: Range<u64>,
        only: Option<&str>,
        coverage: &Coverage,
        tallies: &mut CellTallies,
    ) -> Result<()> {
        let gaps = coverage.gaps(&group);
        let trials_without_rows = gaps.iter().map(|gap| gap.end - gap.start).sum();
        let block = if self.keeps_rows {
            None
        } else {
            self.journal.block(&self.spec.id, &group)
        };
        let found: Vec<(String, Tally)> = match block {
            Some((stored, failed)) if failed < trials_without_rows => {
                tallies.failed += failed;
                self.journal.body(stored)?
            }
            _ => {
                tallies.absent.extend(self.incomplete_trials(&group, gaps));
                tally_rows(self.rows_of(group, only))?
            }
        };
        for (metric, tally) in found {
            tallies.by_metric.entry(metric).or_default().merge(&tally);
        }
        Ok(())
    }

    /// The range and the quantiles of a metric. They are exact if rows are kept, and otherwise as
    /// near as the bins of its `tally` allow.
    pub fn spread(self, metric: &str, tally: &Tally) -> Result<Option<Spread>> {
        let Some(range) = tally.range() else {
            return Ok(None);
        };
        let count = tally.moments().count;
        let ranks = Spread::ranks(count);
        let at_ranks = if count > MAX_VALUES_IN_MEMORY && self.rows_know_more(tally) {
            select(&ranks, |visit| self.scan(metric, visit))?
        } else {
            spread::at_ranks(&self.levels(metric, tally)?, &ranks)
        };
        Ok(Some(Spread::new(count, range, &at_ranks)))
    }

    /// A metric's values with their counts, as finely as they are known. If there are very many,
    /// this is an even sample with the minimum and the maximum.
    pub fn levels(self, metric: &str, tally: &Tally) -> Result<Levels> {
        let Some((min, max)) = tally.range() else {
            return Ok(Vec::new());
        };
        if !self.rows_know_more(tally) {
            return Ok(tally
                .bins()
                .iter()
                .map(|bin| (representative_value(bin).clamp(min, max), bin.count))
                .collect());
        }
        let stride = tally.moments().count.div_ceil(MAX_VALUES_IN_MEMORY);
        let mut values = self.values(metric, stride)?;
        if stride > 1 {
            values.extend([min, max]);
        }
        Ok(spread::levels(values))
    }

    /// Whether there are rows, and the tally has lumped some of their values together.
    pub fn rows_know_more(self, tally: &Tally) -> bool {
        self.keeps_rows && tally.bins().iter().any(|bin| bin.low < bin.high)
    }

    /// All the trials if the study keeps rows, and otherwise none.
    fn trials_with_rows(self) -> Range<u64> {
        if self.keeps_rows {
            self.spec.all_trials()
        } else {
            0..0
        }
    }

    /// Calls `visit` with each value of `metric`, in the order of the trials.
    fn scan(self, metric: &str, visit: &mut dyn FnMut(f64)) -> Result<()> {
        for rows in self.rows(Some(metric)) {
            present(rows?.column(metric).unwrap_or_default()).for_each(&mut *visit);
        }
        Ok(())
    }
}

/// The tally of each column of some rows.
fn tally_rows<'a>(chunks: impl Iterator<Item = Result<Rows<'a>>>) -> Result<Vec<(String, Tally)>> {
    let mut tallies = BTreeMap::<String, Tally>::new();
    for rows in chunks {
        for (metric, values) in rows?.columns {
            let tally = tallies.entry(metric).or_default();
            present(&values).for_each(|value| tally.add(value, 1));
        }
    }
    Ok(tallies.into_iter().collect())
}

/// The values that are not NaN, which marks a trial with no value.
fn present(values: &[f64]) -> impl Iterator<Item = f64> {
    values.iter().copied().filter(|value| !value.is_nan())
}

/// The value that stands for a bin: the middle of a range of integers, and otherwise the edge
/// nearer 0, which is exact for a value such as 0.25.
fn representative_value(bin: &Bin) -> f64 {
    match (bin.low.fract(), bin.high.fract()) {
        (0.0, 0.0) => bin.low.midpoint(bin.high),
        _ if bin.high < 0.0 => bin.high,
        _ => bin.low,
    }
}
