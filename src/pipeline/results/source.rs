//! One cell's stored trials, read as a stream and always in their order.

use std::collections::BTreeMap;
use std::ops::Range;

use super::fallback;
use crate::model::experiment::{INPUT_HASH, YES_NO_MARK};
use crate::model::spec::{CellSpec, Metric, Study, blocks};
use crate::pipeline::store::{Coverage, Journal, Rows, RunId};
use crate::stats::select::select;
use crate::stats::spread::{self, Levels, Spread};
use crate::stats::tally::{Bin, Tally};
use crate::support::error::Result;

/// The most values of one metric that are ever held at once.
const MAX_HELD: u64 = 1 << 20;

#[derive(Clone, Copy)]
pub struct CellSource<'a> {
    pub(super) journal: &'a Journal,
    pub(super) spec: &'a CellSpec,
    /// Otherwise, any rows that the journal has only stand in for tallies.
    pub(super) keeps_rows: bool,
    /// The metrics whose extra passes, if they have any, are joined to the rows.
    metrics: &'a [Metric],
    /// The metrics that are read from their fallback columns.
    fallen_back: &'a [Metric],
    /// The columns that the kind stores beside its metrics.
    hidden_columns: &'a [String],
}

#[derive(Default)]
pub struct Tallies {
    pub by_metric: BTreeMap<String, Tally>,
    /// Trials that failed within a block that has a tally.
    pub failed: u64,
    /// Other trials that have no result.
    pub absent: Vec<Range<u64>>,
}

impl Tallies {
    /// What is known of a number that only a user's program has named.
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
        }
    }

    pub(super) fn with_fallbacks(self, fallen_back: &'a [Metric]) -> Self {
        Self {
            fallen_back,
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

    /// For every metric, or `only` one. There are none unless the study keeps rows.
    pub fn rows(self, only: Option<&str>) -> impl Iterator<Item = Result<Rows<'a>>> {
        self.rows_of(self.trials_with_rows(), only)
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
    fn incomplete(self, trials: &Range<u64>, mut gaps: Vec<Range<u64>>) -> Vec<Range<u64>> {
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

    /// How many of the trials each run took.
    pub fn runs(self) -> BTreeMap<RunId, u64> {
        let mut runs = BTreeMap::new();
        for (run, trials) in self.journal.runs(&self.spec.id, self.trials_with_rows()) {
            *runs.entry(run).or_default() += trials;
        }
        runs
    }

    pub fn trials(self) -> u64 {
        self.spec.trials
    }

    pub fn hosts(self) -> impl Iterator<Item = &'a str> {
        self.journal.hosts(&self.spec.id, self.trials_with_rows())
    }

    /// Every `stride`-th value that a metric has.
    pub fn values(self, metric: &str, stride: u64) -> Result<Vec<f64>> {
        let (mut values, mut seen) = (Vec::new(), 0u64);
        self.scan(metric, &mut |value| {
            values.extend(seen.is_multiple_of(stride).then_some(value));
            seen += 1;
        })?;
        Ok(values)
    }

    pub(super) fn tallies(self) -> Result<Tallies> {
        let (coverage, mut tallies) = (self.journal.coverage(&self.spec.id), Tallies::default());
        self.groups()
            .try_for_each(|group| self.add_group(group, None, &coverage, &mut tallies))?;
        Ok(tallies)
    }

    /// Of one of the [`groups`](Self::groups) or, where the journal has rows, of any trials.
    pub(super) fn tallies_of(self, trials: Range<u64>, only: Option<&str>) -> Result<Tallies> {
        let (coverage, mut tallies) = (self.journal.coverage(&self.spec.id), Tallies::default());
        // An extra pass is run only once its trial is known to be wanted.
        Self {
            metrics: &[],
            ..self
        }
        .add_group(trials, only, &coverage, &mut tallies)?;
        Ok(tallies)
    }

    /// Fractions round differently as they are grouped, so the groups are fixed.
    pub(super) fn groups(self) -> impl Iterator<Item = Range<u64>> {
        let whole = self.keeps_rows.then(|| self.spec.all_trials());
        let in_blocks = if self.keeps_rows { 0 } else { self.spec.trials };
        whole
            .into_iter()
            .chain(blocks(in_blocks, self.spec.is_batch))
    }

    fn add_group(
        self,
        group: Range<u64>,
        only: Option<&str>,
        coverage: &Coverage,
        tallies: &mut Tallies,
    ) -> Result<()> {
        let gaps = coverage.gaps(&group);
        let lacking = gaps.iter().map(|gap| gap.end - gap.start).sum();
        let block = self
            .journal
            .block(&self.spec.id, &group)
            .filter(|_| !self.keeps_rows);
        let found: Vec<(String, Tally)> = match block {
            Some((stored, failed)) if failed < lacking => {
                tallies.failed += failed;
                self.journal.body(stored)?
            }
            _ => {
                tallies.absent.extend(self.incomplete(&group, gaps));
                tally_rows(self.rows_of(group, only))?
            }
        };
        for (metric, tally) in found {
            tallies.by_metric.entry(metric).or_default().merge(&tally);
        }
        Ok(())
    }

    /// Exact where rows are kept, and otherwise as near as the tally's bins allow.
    pub fn spread(self, metric: &str, tally: &Tally) -> Result<Option<Spread>> {
        let Some(range) = tally.range() else {
            return Ok(None);
        };
        let count = tally.moments().count;
        let ranks = Spread::ranks(count);
        let at_ranks = match count > MAX_HELD && self.rows_know_more(tally) {
            true => select(&ranks, |each| self.scan(metric, each))?,
            false => spread::at_ranks(&self.levels(metric, tally)?, &ranks),
        };
        Ok(Some(Spread::new(count, range, &at_ranks)))
    }

    /// A metric's values as finely as they are known. Of very many, an even sample with the extremes.
    pub fn levels(self, metric: &str, tally: &Tally) -> Result<Levels> {
        let Some((min, max)) = tally.range() else {
            return Ok(Vec::new());
        };
        if !self.rows_know_more(tally) {
            return Ok(tally
                .bins()
                .iter()
                .map(|bin| (typical(bin).clamp(min, max), bin.count))
                .collect());
        }
        let stride = tally.moments().count.div_ceil(MAX_HELD);
        let mut values = self.values(metric, stride)?;
        values.extend([min, max].iter().filter(|_| stride > 1));
        Ok(spread::levels(values))
    }

    /// Whether there are rows, and the tally has lumped some of their values together.
    pub fn rows_know_more(self, tally: &Tally) -> bool {
        self.keeps_rows && tally.bins().iter().any(|bin| bin.low < bin.high)
    }

    fn trials_with_rows(self) -> Range<u64> {
        if self.keeps_rows {
            self.spec.all_trials()
        } else {
            0..0
        }
    }

    fn scan(self, metric: &str, each: &mut dyn FnMut(f64)) -> Result<()> {
        for rows in self.rows(Some(metric)) {
            present(rows?.column(metric).unwrap_or_default()).for_each(&mut *each);
        }
        Ok(())
    }
}

fn tally_rows<'a>(all: impl Iterator<Item = Result<Rows<'a>>>) -> Result<Vec<(String, Tally)>> {
    let mut tallies = BTreeMap::<String, Tally>::new();
    for rows in all {
        for (metric, values) in rows?.columns {
            let tally = tallies.entry(metric).or_default();
            present(&values).for_each(|value| tally.add(value, 1));
        }
    }
    Ok(tallies.into_iter().collect())
}

fn present(values: &[f64]) -> impl Iterator<Item = f64> {
    values.iter().copied().filter(|value| !value.is_nan())
}

/// The middle of a run of whole numbers. Otherwise the edge nearer 0, which is exact for a value
/// such as 0.25.
fn typical(bin: &Bin) -> f64 {
    match (bin.low.fract(), bin.high.fract()) {
        (0.0, 0.0) => bin.low.midpoint(bin.high),
        _ if bin.high < 0.0 => bin.high,
        _ => bin.low,
    }
}
