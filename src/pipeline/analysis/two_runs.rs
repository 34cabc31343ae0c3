//! The cells that two runs share, and how each metric differs between them.

use std::collections::HashMap;

use rayon::prelude::*;

use super::side_by_side;
use crate::model::spec::{CellId, FactorId, Metric, Scale};
use crate::pipeline::results::Results;
use crate::stats::interval::Estimate;
use crate::stats::paired::{self, Difference};
use crate::stats::ratio::Ratio;
use crate::stats::shares::{self, Share};
use crate::stats::unpaired::{self, SampledMean};
use crate::support::error::{Error, Result};

pub struct TwoRuns<'a> {
    /// A, and then B.
    pub runs: [&'a Results; 2],
    pub shared: Vec<[CellId; 2]>,
    /// Those that both runs have.
    pub metrics: Vec<&'a Metric>,
    pub changes: Vec<Change<'a>>,
}

/// One metric in one shared cell.
pub struct Change<'a> {
    pub cells: [CellId; 2],
    pub metric: &'a Metric,
    /// Where trials are paired, these are of the trials that both have.
    pub means: [f64; 2],
    /// Of b ÷ a for a measured metric, and otherwise of b − a.
    pub estimate: Estimate,
    /// With Holm's correction among the cells.
    pub p_value: Option<f64>,
}

impl<'a> TwoRuns<'a> {
    pub fn compare(runs @ [a, b]: [&'a Results; 2]) -> Result<Self> {
        if a.study.kind != b.study.kind {
            return Err(Error::new(format!(
                "{} is of the kind {} and {} of {}, so they share no cell",
                a.folder.path.display(),
                a.study.kind,
                b.folder.path.display(),
                b.study.kind
            )));
        }
        let in_both = |metric: &'a Metric| {
            let other = b.metric(&metric.name).filter(|_| !metric.is_derived())?;
            match (&metric.scale, &other.scale) {
                // One program may print 1 where the other prints true.
                (Scale::YesNo, Scale::Number) => Some(other),
                (Scale::Number, Scale::YesNo) => Some(metric),
                (one, other) => (one == other).then_some(metric),
            }
        };
        let (shared, metrics) = (
            shared_cells(runs),
            a.metrics.iter().filter_map(in_both).collect(),
        );
        let mut two = Self {
            runs,
            shared,
            metrics,
            changes: Vec::new(),
        };
        let by_cell = two.shared.par_iter().map(|&cells| two.changes_in(cells));
        two.changes = by_cell
            .collect::<Result<Vec<_>>>()?
            .into_iter()
            .flatten()
            .collect();
        for metric in &two.metrics {
            let of_metric = two
                .changes
                .iter_mut()
                .filter(|each| each.metric.name == metric.name);
            paired::correct(of_metric.filter_map(|each| each.p_value.as_mut()).collect());
        }
        Ok(two)
    }

    /// Whether trials of one number met the same world, and their values were kept.
    pub fn can_pair(&self) -> bool {
        let [a, b] = self.runs.map(|run| &run.study);
        a.seed == b.seed && a.keeps_rows() && b.keeps_rows()
    }

    fn changes_in(&self, cells: [CellId; 2]) -> Result<Vec<Change<'a>>> {
        let sources = [0, 1].map(|side| self.runs[side].source(cells[side]));
        let sums = side_by_side::sums(sources, &self.metrics)?;
        let differences = side_by_side::differences(sources, &self.metrics)?;
        let distinct = [0, 1].map(|side| self.runs[side].cells[cells[side]].distinct);
        let change = |(index, &metric): (usize, &&'a Metric)| {
            let [a, b] = [0, 1].map(|side| self.runs[side].summary(cells[side], &metric.name));
            let (a, b) = a.zip(b)?;
            let paired_means = sums[index].means().filter(|_| self.can_pair());
            let means: [f64; 2] = paired_means.or(a.mean().zip(b.mean()))?.into();
            let of_ratio = |ratio: Ratio| (ratio.estimate, ratio.p_value);
            let of_difference = |it: Difference| (Estimate::new(it.mean, it.interval), it.p_value);
            let (estimate, p_value) = match (
                paired_means,
                a.sampled(metric.evidence(distinct[0]))
                    .zip(b.sampled(metric.evidence(distinct[1]))),
                metric.is_measured(),
            ) {
                (Some(_), _, true) => of_ratio(sums[index].ratio()),
                (Some(_), _, false) => of_difference(side_by_side::test(
                    metric,
                    &differences[index],
                    [a.range(), b.range()],
                    distinct.into_iter().flatten().min(),
                )),
                (None, Some((a, b)), true) => of_ratio(unpaired::ratio(a, b)),
                (None, Some((a, b)), false) if metric.scale == Scale::YesNo => {
                    let [a, b] = [a, b].map(|SampledMean { count, mean, .. }| Share {
                        yes: (mean * count as f64).round() as u64,
                        count,
                    });
                    of_difference(shares::unpaired(a, b))
                }
                (None, Some((a, b)), false) => of_difference(unpaired::difference(a, b)),
                (None, None, true) => of_ratio(Ratio::without_interval(1, means[0], means[1])),
                (None, None, false) => (Estimate::new(Some(means[1] - means[0]), None), None),
            };
            Some(Change {
                cells,
                metric,
                means,
                estimate,
                p_value,
            })
        };
        Ok(self.metrics.iter().enumerate().filter_map(change).collect())
    }
}

/// Those that agree on every column that both runs have.
fn shared_cells([a, b]: [&Results; 2]) -> Vec<[CellId; 2]> {
    let in_both = |factor: FactorId| Some((factor, b.study.factor(&a.study.factors[factor].name)?));
    let (of_a, of_b): (Vec<FactorId>, Vec<FactorId>) =
        a.study.factors.keys().filter_map(in_both).unzip();
    let key = |run: &Results, cell: CellId, factors: &[FactorId]| -> Vec<Option<String>> {
        let values = &run.study.cells[cell].values;
        factors
            .iter()
            .map(|&factor| Some(values[factor].as_ref()?.canonical()))
            .collect()
    };
    let mut in_b = HashMap::<_, Vec<CellId>>::new();
    b.cells
        .keys()
        .for_each(|cell| in_b.entry(key(b, cell, &of_b)).or_default().push(cell));
    let matches = |cell| {
        in_b.get(&key(a, cell, &of_a))
            .into_iter()
            .flatten()
            .map(move |&other| [cell, other])
    };
    a.cells.keys().flat_map(matches).collect()
}
