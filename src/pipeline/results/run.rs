//! The results of a whole run.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;
use serde::de::DeserializeOwned;

use super::fallback;
use super::merge::MergedCell;
use super::source::CellSource;
use super::stopping::{Stop, judge_stops};
use super::summary::Summary;
use crate::model::spec::{ByCell, CellId, FactorId, Metric, MetricRole, Study};
use crate::pipeline::store::{Content, Journal, Manifest, Provenance, RunFolder, RunId};
use crate::stats::growth::{Measurement, Stat};
use crate::stats::tally::Tally;
use crate::support::error::Result;
use crate::support::privacy::Redactor;
use crate::support::threads;

/// What a run folder holds for the plan last run there.
///
/// ```
/// use ludometer::{Design, Plan, Registry, Results, RunOptions, execute};
///
/// # let folder = tempfile::tempdir()?;
/// let design = Design::new("hex.random").param("side", [2, 3]).trials(20_000);
/// execute(&Plan::new(&design, &Registry::builtin())?, &folder, RunOptions::default())?;
///
/// let results = Results::read(&folder)?;
/// assert!(results.is_complete());
/// for cell in results.cells() {
///     let moves = cell.summary("moves").unwrap();
///     println!("{}: {:?} within {:?}", cell.label(), moves.mean(), moves.interval());
///     assert!((moves.mean().unwrap() - moves.exact().unwrap()).abs() < 0.05);
///     assert_eq!(cell.values("moves")?.len() as u64, moves.count());
/// }
/// assert_eq!(results.cells().last().unwrap().value("side"), Some(&3.into()));
/// # Ok::<(), ludometer::Error>(())
/// ```
pub struct Results {
    pub(crate) folder: RunFolder,
    pub(crate) provenance: Provenance,
    pub(crate) redactor: Redactor,
    pub(crate) study: Study,
    pub(crate) journal: Arc<Journal>,
    /// Every metric of the run, whether the kind declares it or a program reported it.
    pub(crate) metrics: Vec<Metric>,
    pub(crate) cells: ByCell<MergedCell>,
    /// Where the `[stop]` rule ends each cell. It is empty if the study has no rule.
    pub(crate) stops: ByCell<Stop>,
    /// The metrics that are read from their fallback columns.
    pub(super) fallen_back: Vec<Metric>,
    /// The factors that the config sweeps.
    pub(crate) varying: Vec<FactorId>,
    /// The results of each replicate, if the cells here are taken over replicates.
    pub(super) per_replicate: Option<Box<PerReplicate>>,
}

/// The results from before replicates were merged.
pub(super) struct PerReplicate {
    pub results: Results,
    /// For each merged cell, its cells in `results`.
    pub members: ByCell<Vec<CellId>>,
}

impl Results {
    /// Reads a run folder of any released format, without changing it.
    pub fn read(folder: impl AsRef<Path>) -> Result<Self> {
        let folder = RunFolder::new(folder.as_ref());
        Self::merge(&folder, folder.manifest()?)
    }

    /// Merges the trials that `folder` stores for the cells of `manifest`.
    pub(crate) fn merge(folder: &RunFolder, manifest: Manifest) -> Result<Self> {
        let Manifest {
            provenance,
            mut study,
            redactor,
        } = manifest;
        let journal = folder.journal(&study)?;
        journal.warn_of_damage(None)?;
        let fallen_back = fallback::triggered(&study, &journal)?;
        let stops = threads::install(None, || judge_stops(&study, &journal))?;
        study.end_at(&stops);
        let merge = |spec| {
            let source = CellSource::new(&journal, &study, spec).with_fallbacks(&fallen_back);
            MergedCell::new(&study, source, &redactor)
        };
        let cells: Vec<MergedCell> =
            threads::install(None, || study.cells.raw.par_iter().map(merge).collect())?;
        let metrics = all_metrics(&study, &cells);
        let varying = study.varying(&study.all_cells());
        let results = Self {
            folder: folder.clone(),
            provenance,
            redactor,
            study,
            journal: Arc::new(journal),
            metrics,
            cells: cells.into(),
            stops,
            fallen_back,
            varying,
            per_replicate: None,
        };
        results.over_replicates()
    }

    /// A cell's stored trials.
    pub(crate) fn source(&self, cell: CellId) -> CellSource<'_> {
        CellSource::new(&self.journal, &self.study, &self.study.cells[cell])
            .with_fallbacks(&self.fallen_back)
            .with_replicates(self.replicates(cell))
    }

    /// A cell's tallies, by metric.
    pub(crate) fn tallies(&self, cell: CellId) -> Result<BTreeMap<String, Tally>> {
        match &self.cells[cell].tallies {
            Some(tallies) => Ok(tallies.clone()),
            None => Ok(self.source(cell).tallies()?.by_metric),
        }
    }

    /// The data that the first trial of a cell attached when it measured `metric`, if it attached any.
    pub(crate) fn attachment<T: DeserializeOwned>(
        &self,
        cell: CellId,
        metric: &Metric,
    ) -> Result<Option<T>> {
        let cell_id = &self.study.cells[cell].id;
        let id = metric.extra_pass_id(cell_id).unwrap_or(cell_id.clone());
        let mut records = self.journal.records(&id).iter();
        let first = records.find(|record| record.content == Content::Attachment);
        first.map(|record| self.journal.body(record)).transpose()
    }

    pub(crate) fn metric(&self, name: &str) -> Option<&Metric> {
        self.metrics.iter().find(|metric| metric.name == name)
    }

    /// The position of a metric among those that the kind declares.
    pub(super) fn declared_index(&self, name: &str) -> Option<usize> {
        let declared = &self.study.metrics;
        declared.iter().position(|metric| metric.name == name)
    }

    /// The summary of a metric in a cell, or `None` if the cell does not have that metric.
    pub(crate) fn summary(&self, cell: CellId, metric: &str) -> Option<&Summary> {
        let cell = &self.cells[cell];
        match self.declared_index(metric) {
            Some(index) => cell.declared[index].as_ref(),
            None => cell.reported.get(metric).map(|reported| &reported.summary),
        }
    }

    /// Whether a claim, a check or the `[stop]` rule rests on the value of `metric` in `cell`.
    pub(crate) fn is_judged(&self, cell: CellId, metric: &str) -> bool {
        let spec = &self.study.cells[cell];
        let mut claims = self.study.claims.iter();
        let stop = self.study.stop.as_ref();
        claims.any(|claim| claim.metric == metric && spec.passes(&claim.only))
            || self.is_checked(cell, metric)
            || stop.is_some_and(|rule| rule.metric() == metric)
    }

    /// Whether a check rests on the value of `metric` in `cell`, as its subject or its baseline.
    pub(crate) fn is_checked(&self, cell: CellId, metric: &str) -> bool {
        let spec = &self.study.cells[cell];
        self.study.checks.iter().any(|check| {
            let is_baseline = !check.against.is_empty() && spec.passes(&check.against);
            check.metric == metric && (is_baseline || spec.passes(&check.only))
        })
    }

    pub(crate) fn mean(&self, cell: CellId, metric: &str) -> Option<f64> {
        self.summary(cell, metric)?.mean()
    }

    /// A cell's value of a metric as a point of a growth curve, whose sizes are the factors `over`.
    pub(crate) fn measurement(
        &self,
        cell: CellId,
        over: &[FactorId],
        metric: &str,
        stat: Stat,
    ) -> Option<Measurement> {
        let size = |&factor: &FactorId| self.study.cells[cell].values[factor].as_ref()?.number();
        let sizes = over.iter().map(size).collect::<Option<_>>()?;
        let summary = self.summary(cell, metric)?;
        let (value, error) = match stat {
            Stat::Mean => {
                let distinct = self.cells[cell].distinct.filter(|&count| count > 1);
                let error = summary.sampled(distinct).map_or(0.0, |mean| mean.error);
                (summary.mean()?, error)
            }
            Stat::Median => (summary.median()?, 0.0),
            Stat::Min => (summary.range()?.0, 0.0),
            Stat::Max => (self.greatest_value(cell, metric)?, 0.0),
        };
        Some(Measurement {
            sizes,
            value,
            error,
        })
    }

    /// The greatest value of `metric` in any one trial of a cell.
    fn greatest_value(&self, cell: CellId, metric: &str) -> Option<f64> {
        let each = self.per_replicate();
        let members = self.members(cell).into_iter();
        let ranges = members.filter_map(|member| each.summary(member, metric)?.range());
        ranges.map(|(_, max)| max).reduce(f64::max)
    }

    /// The metrics that the report leads with. First come those that the config charts, claims or
    /// checks, and then those that the kind marks, led by the metric of its first chart. A metric
    /// that is the same in every trial of a sweep comes last.
    pub(crate) fn headlines(&self) -> Vec<&Metric> {
        let any_marked = self.metrics.iter().any(|metric| metric.is_headline);
        let mut marked: Vec<&Metric> = self.metrics.iter().collect();
        if any_marked {
            marked.retain(|metric| metric.is_headline);
        }
        let first_charted = self
            .study
            .charts
            .first()
            .and_then(|chart| chart.metrics.first());
        marked.sort_by_key(|metric| Some(&metric.name) != first_charted || metric.is_rating());
        let marked = marked.into_iter().map(|metric| &metric.name);
        let charted = self
            .study
            .own_charts
            .iter()
            .flat_map(|chart| &chart.metrics);
        let claimed = self.study.claims.iter().map(|claim| &claim.metric);
        let checked = self.study.checks.iter().map(|check| &check.metric);
        let mut seen = BTreeSet::new();
        let names = charted
            .chain(claimed)
            .chain(checked)
            .chain(marked)
            .filter(|name| seen.insert(*name));
        let mut headlines: Vec<&Metric> = names.filter_map(|name| self.metric(name)).collect();
        headlines.sort_by_cached_key(|metric| self.constant(metric).is_some());
        headlines
    }

    /// The value of a metric, if the run has several cells and it is the same in all their trials.
    pub(crate) fn constant(&self, metric: &Metric) -> Option<f64> {
        if self.cells.len() < 2 {
            return None;
        }
        let each = self.per_replicate();
        let mut constant = None;
        for cell in each.cells.keys() {
            let (min, max) = each.summary(cell, &metric.name)?.range()?;
            if min != max || *constant.get_or_insert(min) != min {
                return None;
            }
        }
        constant
    }

    /// Whether every trial has a result.
    pub fn is_complete(&self) -> bool {
        self.cells.iter().all(MergedCell::is_complete)
    }

    /// Whether an agent crashed or ran out of time in any trial of the cell that has a result.
    pub(crate) fn has_faults(&self, cell: CellId) -> bool {
        let mut counts = self
            .metrics
            .iter()
            .filter(|metric| metric.role == MetricRole::CountsFaults);
        counts.any(|metric| {
            self.summary(cell, &metric.name)
                .is_some_and(|summary| summary.nonzero > 0)
        })
    }

    /// Whether a budget cut any of the cell's trials short.
    pub(crate) fn is_capped(&self, cell: CellId) -> bool {
        self.capped_marker(cell).is_some()
    }

    /// The summary of the metric that marks some of the cell's trials as capped, if one does.
    pub(super) fn capped_marker(&self, cell: CellId) -> Option<&Summary> {
        let markers = self
            .metrics
            .iter()
            .filter(|metric| metric.role == MetricRole::MarksCapped);
        markers
            .filter_map(|metric| self.summary(cell, &metric.name))
            .find(|summary| summary.nonzero > 0)
    }

    /// The hosts that ran the trials of `cells`, if the study keeps rows.
    pub(crate) fn hosts(&self, cells: &[CellId]) -> BTreeSet<&str> {
        self.members_of(cells)
            .into_iter()
            .flat_map(|cell| self.per_replicate().source(cell).hosts())
            .collect()
    }

    /// The runs that took the trials of `cells`, oldest first.
    pub(crate) fn runs(&self, cells: &[CellId]) -> BTreeSet<RunId> {
        self.members_of(cells)
            .into_iter()
            .flat_map(|cell| self.per_replicate().source(cell).runs().into_keys())
            .collect()
    }

    /// The swept factors, except those that are `left_out`.
    pub(crate) fn varying_but(&self, left_out: &[FactorId]) -> Vec<FactorId> {
        self.varying
            .iter()
            .copied()
            .filter(|factor| !left_out.contains(factor))
            .collect()
    }

    /// The values that set a cell apart from the others. The text is empty if the run has only one
    /// cell.
    pub(crate) fn label(&self, cell: CellId) -> String {
        self.study.describe(cell, &self.varying)
    }

    /// A cell's label as it goes in a sentence, such as " with depth = 3".
    pub(crate) fn place(&self, cell: CellId) -> String {
        let label = self.label(cell);
        if label.is_empty() {
            label
        } else {
            format!(" with {label}")
        }
    }
}

/// The declared metrics that some cell has, with the numbers that users' programs reported. A measured
/// program's own numbers come first, since they are its subject, and an agent's come last.
fn all_metrics(study: &Study, cells: &[MergedCell]) -> Vec<Metric> {
    let mut declared = study.metrics.clone();
    declared.retain(|metric| {
        study
            .cells
            .iter()
            .any(|cell| !cell.lacks.contains(&metric.name))
    });
    let names: BTreeSet<&String> = cells.iter().flat_map(|cell| cell.reported.keys()).collect();
    let mut names: Vec<&String> = names.into_iter().collect();
    names.sort_by_cached_key(|&name| {
        let in_cells = cells.iter().filter_map(|cell| cell.reported.get(name));
        in_cells.filter_map(|metric| metric.position).max()
    });
    let mut reported = Vec::new();
    for name in names {
        let mut in_cells = cells.iter().filter_map(|cell| cell.reported.get(name));
        reported.push(if in_cells.all(|metric| metric.is_yes_no) {
            Metric::yes_no(name, name)
        } else {
            Metric::reported(name)
        });
    }
    if study.seats().is_empty() {
        [reported, declared].concat()
    } else {
        [declared, reported].concat()
    }
}
