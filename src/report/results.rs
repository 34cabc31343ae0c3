//! Merging the journal into results for each cell of a study, always in the order of the trials.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::digest::Digest;
use crate::error::Result;
use crate::spec::{CellSpec, Metric, Scale, Study, blocks};
use crate::stats::growth::Point;
use crate::stats::tally::Tally;
use crate::store::{Journal, Rows, Topic};

pub struct Results<'a> {
    pub study: &'a Study,
    /// Those that a user's program reported, then those declared.
    pub metrics: Vec<Metric>,
    pub cells: Vec<CellResults>,
    /// The factors that the config sweeps.
    pub varying: Vec<usize>,
}

#[derive(Default)]
pub struct CellResults {
    /// By metric, for those that the cell has.
    pub digests: BTreeMap<String, Digest>,
    pub rows: Option<Rows>,
    /// Trials that failed and have not succeeded since.
    pub failed: u64,
    /// Trials that have never been run.
    pub missing: Vec<Range<u64>>,
    /// Every failed attempt: trial and error.
    pub failures: Vec<(u64, String)>,
}

impl<'a> Results<'a> {
    pub fn gather(study: &'a Study, journal: &Journal) -> Result<Self> {
        let cells = study.cells.iter().map(|cell| CellResults::gather(study, cell, journal));
        let cells = cells.collect::<Result<Vec<_>>>()?;
        let names: BTreeSet<&String> = cells.iter().flat_map(|cell| cell.digests.keys()).collect();
        let reported = names
            .into_iter()
            .filter(|&name| study.metrics.iter().all(|metric| metric.name != *name));
        let had = study
            .metrics
            .iter()
            .filter(|metric| study.cells.iter().any(|cell| !cell.lacks.contains(&metric.name)));
        let metrics = reported.map(|name| Metric::reported(name)).chain(had.cloned()).collect();
        Ok(Self { study, metrics, cells, varying: study.varying(&study.all_cells()) })
    }

    pub fn metric(&self, name: &str) -> Option<&Metric> {
        self.metrics.iter().find(|metric| metric.name == name)
    }

    pub fn digest(&self, cell: usize, metric: &str) -> Option<&Digest> {
        self.cells[cell].digests.get(metric)
    }

    pub fn mean(&self, cell: usize, metric: &str) -> Option<f64> {
        self.digest(cell, metric)?.mean()
    }

    /// A metric's mean against the cell's value of the factor `over`.
    pub fn point(&self, cell: usize, over: usize, metric: &str) -> Option<Point> {
        let (n, digest) =
            (self.study.cells[cell].values[over].as_ref()?.number()?, self.digest(cell, metric)?);
        let standard_error = digest.sd.unwrap_or(0.0) / (digest.count as f64).sqrt();
        Some(Point { n, mean: digest.mean()?, standard_error })
    }

    /// The metrics that the config charts or makes claims about, then those that the kind marks.
    /// One that is the same in every trial of a sweep comes last.
    pub fn headlines(&self) -> Vec<&Metric> {
        let any_marked = self.metrics.iter().any(|metric| metric.is_headline);
        let marked = self
            .metrics
            .iter()
            .filter(|metric| metric.is_headline || !any_marked)
            .map(|metric| &metric.name);
        let charted = self.study.own_charts.iter().flat_map(|chart| &chart.metrics);
        let claimed = self.study.claims.iter().map(|claim| &claim.metric);
        let mut seen = BTreeSet::new();
        let names = charted.chain(claimed).chain(marked).filter(|name| seen.insert(*name));
        let mut headlines: Vec<&Metric> = names.filter_map(|name| self.metric(name)).collect();
        headlines.sort_by_cached_key(|metric| self.constant(metric).is_some());
        headlines
    }

    /// The one value that a metric has in every trial of several cells, if it has only one.
    pub fn constant(&self, metric: &Metric) -> Option<f64> {
        let mut ranges = (0..self.cells.len()).map(|cell| {
            let spread = self.digest(cell, &metric.name)?.spread.as_ref()?;
            (spread.min == spread.max).then_some(spread.min)
        });
        ranges
            .next()?
            .filter(|&first| self.cells.len() > 1 && ranges.all(|other| other == Some(first)))
    }

    pub fn is_complete(&self) -> bool {
        self.cells.iter().all(CellResults::is_complete)
    }

    /// Whether a budget cut any of the cell's trials short.
    pub fn is_capped(&self, cell: usize) -> bool {
        let mut markers = self.metrics.iter().filter(|metric| metric.marks_capped);
        markers.any(|metric| self.mean(cell, &metric.name).is_some_and(|share| share > 0.0))
    }

    /// The hosts that ran the trials of `cells`, where rows are kept.
    pub fn hosts(&self, cells: &[usize]) -> BTreeSet<&str> {
        let rows = cells.iter().filter_map(|&cell| self.cells[cell].rows.as_ref());
        rows.flat_map(|rows| rows.hosts.iter().map(String::as_str)).collect()
    }

    /// The swept factors besides one.
    pub fn varying_but(&self, left_out: usize) -> Vec<usize> {
        self.varying.iter().copied().filter(|&factor| factor != left_out).collect()
    }

    /// What sets a cell apart from the others. It is empty for the only one.
    pub fn label(&self, cell: usize) -> String {
        self.study.describe(cell, &self.varying)
    }
}

impl CellResults {
    fn gather(study: &Study, spec: &CellSpec, journal: &Journal) -> Result<Self> {
        let mut cell = Self::default();
        for stored in journal.records(&spec.id) {
            if stored.topic == Topic::Failure && stored.trials.start <= study.trials {
                cell.failures.push((stored.trials.start, journal.body(stored)?));
            }
        }
        let tallies = match study.journals_rows() {
            true => cell.merge_rows(study, spec, journal)?,
            false => cell.merge_blocks(study, spec, journal)?,
        };
        let reported =
            tallies.keys().filter(|&name| study.metrics.iter().all(|metric| metric.name != *name));
        // A program's number that is named like a parameter is ignored.
        let reported = reported.filter(|name| study.factor(name).is_none());
        let reported: Vec<Metric> = reported.map(|name| Metric::reported(name)).collect();
        let empty = Tally::default();
        for metric in study
            .metrics
            .iter()
            .chain(&reported)
            .filter(|metric| !spec.lacks.contains(&metric.name))
        {
            let tally = |name| tallies.get(name).unwrap_or(&empty);
            let digest = match &metric.scale {
                Scale::Elo(score) => Digest::elo(tally(score)),
                _ => {
                    let values = cell.rows.as_ref().map(|rows| rows.values(&metric.name));
                    Digest::new(
                        metric,
                        tally(&metric.name),
                        values,
                        spec.theory.means.get(&metric.name).copied(),
                    )
                }
            };
            cell.digests.insert(metric.name.clone(), digest);
        }
        Ok(cell)
    }

    fn merge_rows(
        &mut self,
        study: &Study,
        spec: &CellSpec,
        journal: &Journal,
    ) -> Result<BTreeMap<String, Tally>> {
        let trials = 1..study.trials + 1;
        journal.coverage(&spec.id).gaps(&trials).into_iter().for_each(|gap| self.note_absent(gap));
        let rows = self.rows.insert(journal.rows(&spec.id, &trials)?);
        Ok(tally_rows(rows).collect())
    }

    fn merge_blocks(
        &mut self,
        study: &Study,
        spec: &CellSpec,
        journal: &Journal,
    ) -> Result<BTreeMap<String, Tally>> {
        let coverage = journal.coverage(&spec.id);
        let mut tallies = BTreeMap::<String, Tally>::new();
        for block in blocks(study.trials, spec.is_batch) {
            let found: Vec<(String, Tally)> = if coverage.gaps(&block).is_empty() {
                tally_rows(&journal.rows(&spec.id, &block)?).collect()
            } else if let Some((stored, failed)) = journal.block(&spec.id, &block) {
                self.failed += failed;
                journal.body(stored)?
            } else {
                self.note_absent(block);
                continue;
            };
            found
                .into_iter()
                .for_each(|(metric, tally)| tallies.entry(metric).or_default().merge(&tally));
        }
        Ok(tallies)
    }

    /// Sorts trials that have no result into those that failed and those never run.
    fn note_absent(&mut self, trials: Range<u64>) {
        let from = self.failures.partition_point(|failure| failure.0 < trials.start);
        let failed = self.failures[from..]
            .iter()
            .map(|failure| failure.0)
            .take_while(|&trial| trial < trials.end);
        let mut next = trials.start;
        for stop in failed.collect::<BTreeSet<u64>>().into_iter().chain([trials.end]) {
            match self.missing.last_mut() {
                _ if next == stop => {}
                Some(last) if last.end == next => last.end = stop,
                _ => self.missing.push(next..stop),
            }
            self.failed += u64::from(stop < trials.end);
            next = stop + 1;
        }
    }

    pub fn missing_count(&self) -> u64 {
        self.missing.iter().map(|trials| trials.end - trials.start).sum()
    }

    pub fn is_complete(&self) -> bool {
        self.failed == 0 && self.missing.is_empty()
    }
}

fn tally_rows(rows: &Rows) -> impl Iterator<Item = (String, Tally)> {
    rows.columns.keys().map(|metric| (metric.clone(), rows.values(metric).collect()))
}
