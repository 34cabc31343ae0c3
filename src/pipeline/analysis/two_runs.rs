//! The cells that two runs share, and how each metric differs between the runs.

use std::collections::HashMap;

use rayon::prelude::*;

use super::two_cells::{self, Effect, MeansAndEffect, TwoCells, correct_p_values};
use crate::model::spec::{CellId, FactorId, Metric, Scale};
use crate::pipeline::results::{CellResults, Results};
use crate::support::error::{Error, Result};

/// What `ludometer compare` finds for run B against run A.
pub struct TwoRuns<'a> {
    /// Run A, then run B.
    pub runs: [&'a Results; 2],
    /// The cells that the runs share, each as its id in A and its id in B.
    pub shared: Vec<[CellId; 2]>,
    /// The metrics that both runs have.
    pub metrics: Vec<&'a Metric>,
    pub changes: Vec<MetricChange<'a>>,
}

/// How one metric differs between two runs in one shared cell.
pub struct MetricChange<'a> {
    /// The cell's id in A and its id in B.
    pub cells: [CellId; 2],
    pub metric: &'a Metric,
    /// The means in A and in B. If trials are paired, they cover only the trials that both have.
    pub means: [f64; 2],
    /// The effect of B against A. Its p-value has Holm's correction among the cells.
    pub effect: Effect,
}

impl<'a> TwoRuns<'a> {
    /// Compares every cell that the two runs share. The runs must be of the same kind.
    pub fn compare(runs: [&'a Results; 2]) -> Result<Self> {
        let [a, b] = runs;
        if a.study.kind != b.study.kind {
            return Err(Error::new(format!(
                "{} is a run of {} and {} is a run of {}, so they have no cell in common",
                a.folder.path.display(),
                a.study.kind,
                b.folder.path.display(),
                b.study.kind
            )));
        }
        let shared = shared_cells(a, b);
        let metrics = shared_metrics(a, b);
        let changes_by_cell: Vec<Vec<MetricChange>> = shared
            .par_iter()
            .map(|&cells| changes_in_cell(runs, cells, &metrics))
            .collect::<Result<_>>()?;
        let mut changes: Vec<MetricChange> = changes_by_cell.into_iter().flatten().collect();
        correct_p_values(
            changes
                .iter_mut()
                .map(|change| (change.metric, &mut change.effect)),
        );
        Ok(Self {
            runs,
            shared,
            metrics,
            changes,
        })
    }

    /// Whether trials with the same number met the same world in both runs, and their values were kept.
    pub fn can_pair(&self) -> bool {
        two_cells::can_pair(self.runs[0], self.runs[1])
    }
}

fn changes_in_cell<'a>(
    runs: [&'a Results; 2],
    cells: [CellId; 2],
    metrics: &[&'a Metric],
) -> Result<Vec<MetricChange<'a>>> {
    let [a, b] = [0, 1].map(|side| CellResults {
        results: runs[side],
        id: cells[side],
    });
    let compared = TwoCells { a, b }.means_and_effects(metrics)?;
    let mut changes = Vec::new();
    for (&metric, compared) in metrics.iter().zip(compared) {
        if let Some(MeansAndEffect { means, effect }) = compared {
            changes.push(MetricChange {
                cells,
                metric,
                means,
                effect,
            });
        }
    }
    Ok(changes)
}

/// The recorded metrics that have the same name and a compatible scale in both runs.
fn shared_metrics<'a>(a: &'a Results, b: &'a Results) -> Vec<&'a Metric> {
    let mut metrics = Vec::new();
    for in_a in a.metrics.iter().filter(|metric| !metric.is_rating()) {
        let Some(in_b) = b.metric(&in_a.name) else {
            continue;
        };
        match (&in_a.scale, &in_b.scale) {
            // One program may print 1 where the other prints true.
            (Scale::YesNo, Scale::Number) => metrics.push(in_b),
            (Scale::Number, Scale::YesNo) => metrics.push(in_a),
            _ if in_a.scale == in_b.scale => metrics.push(in_a),
            _ => {}
        }
    }
    metrics
}

/// The pairs of cells that agree on every factor that both runs have.
fn shared_cells(a: &Results, b: &Results) -> Vec<[CellId; 2]> {
    let mut factors_in_a = Vec::new();
    let mut factors_in_b = Vec::new();
    for (in_a, factor) in a.study.factors.iter_enumerated() {
        if let Some(in_b) = b.study.factor(&factor.name) {
            factors_in_a.push(in_a);
            factors_in_b.push(in_b);
        }
    }
    let mut cells_in_b = HashMap::<_, Vec<CellId>>::new();
    for cell in b.cells.keys() {
        let key = canonical_values(b, cell, &factors_in_b);
        cells_in_b.entry(key).or_default().push(cell);
    }
    let mut shared = Vec::new();
    for cell in a.cells.keys() {
        if let Some(matches) = cells_in_b.get(&canonical_values(a, cell, &factors_in_a)) {
            shared.extend(matches.iter().map(|&other| [cell, other]));
        }
    }
    shared
}

/// A cell's value of each of `factors`, in a form that is equal for equal values in any run.
fn canonical_values(run: &Results, cell: CellId, factors: &[FactorId]) -> Vec<Option<String>> {
    let values = &run.study.cells[cell].values;
    factors
        .iter()
        .map(|&factor| Some(values[factor].as_ref()?.canonical()))
        .collect()
}
