//! The sorts of finding, and the data that each carries.

use super::sweep::Sweep;
use crate::model::spec::{CellId, FactorId, Metric};
use crate::pipeline::analysis::{CheckVerdict, ClaimVerdict, Contrast};
use crate::pipeline::caveat::Caveat;
use crate::pipeline::results::Summary;
use crate::stats::interval::Estimate;

/// One thing that a report says about a run.
pub enum RunFinding<'a> {
    /// A sentence that the kind's extension has already worded.
    FromExtension(&'a str),
    /// What a `[stop]` rule on precision decided in each cell.
    PrecisionStop {
        metric: &'a str,
        within: f64,
    },
    /// A metric has the same value in every trial.
    Constant {
        metric: &'a Metric,
        value: f64,
    },
    /// A metric's mean in each of a few cells of the `Focus`.
    Means {
        metric: &'a Metric,
        cells: Vec<CellId>,
    },
    /// The lowest and the highest of a metric's means in the many cells of the `Focus`.
    MeanRange {
        metric: &'a Metric,
        lowest: CellId,
        highest: CellId,
    },
    /// The cells with the highest and the lowest mean, in a run that has no rivals to rank.
    Extremes {
        metric: &'a Metric,
        highest: CellId,
        lowest: CellId,
    },
    /// The means of a family of metrics in one cell, such as each seat's chance of winning.
    Family {
        cell: CellId,
        metrics: Vec<&'a Metric>,
    },
    Trend(Trend<'a>),
    Ranking(RivalRanking<'a>),
    Gap(Gap<'a>),
    /// The best of several noisy means was picked, so it owes some of its merit to luck.
    SelectionBias(RivalRanking<'a>),
    /// How much each parameter of a sweep matters.
    Effects(&'a Sweep<'a>),
    Ratios(CostRatios<'a>),
    GrowthRates(GrowthRates<'a>),
    /// A note from theory, with the cells that it applies to.
    TheoryNote {
        note: &'a str,
        cells: Vec<CellId>,
    },
    Facts(Vec<KnownFact<'a>>),
    TheoryAgreement(TheoryAgreement<'a>),
    Claims(&'a [ClaimVerdict<'a>]),
    /// How many checks passed, with the first that did not, or else the first of all.
    Checks {
        total: usize,
        passed: usize,
        example: &'a CheckVerdict<'a>,
    },
}

/// The measured costs of one cell as fractions of those of a more expensive cell.
pub struct CostRatios<'a> {
    /// The ratio in the metric that ranks the cells.
    pub gap: Gap<'a>,
    /// The ratio of each other measured metric in which the cells differ.
    pub others: Vec<(&'a Metric, Estimate)>,
    /// A reason to distrust the first ratio.
    pub objection: Option<Caveat>,
}

/// How far one cell is ahead of another.
#[derive(Clone)]
pub struct Gap<'a> {
    pub metric: &'a Metric,
    pub better: CellId,
    pub worse: CellId,
    /// The factors by which the two cells are named.
    pub compared: Vec<FactorId>,
    /// The other factors that vary in the run, in which the two cells agree.
    pub conditions: Vec<FactorId>,
    /// The better cell against the worse.
    pub contrast: Contrast,
}

/// Cells under the same conditions, in the order of a metric's mean.
#[derive(Clone)]
pub struct RivalRanking<'a> {
    pub metric: &'a Metric,
    /// At least two cells, the best first. Where neither direction is better, that is the highest.
    pub cells: Vec<CellId>,
    /// The factors that tell the cells apart.
    pub compared: Vec<FactorId>,
    /// The factors that vary in the run, but have one value in these cells.
    pub conditions: Vec<FactorId>,
    /// The comparisons that matter.
    pub gaps: Vec<Gap<'a>>,
    /// The cell that theory ranks first, if it gives every mean.
    pub exact_best: Option<CellId>,
}

/// How each level of an even sweep follows from the one before.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SweepStep {
    AddOne,
    Double,
}

/// A metric that rises or falls along the one swept number, and never clearly turns back.
pub struct Trend<'a> {
    pub metric: &'a Metric,
    pub is_rising: bool,
    pub first: CellId,
    pub last: CellId,
    /// For a rating over an even sweep, the sort of step and the mean size of the change at each.
    pub change_per_step: Option<(SweepStep, Estimate)>,
}

/// The factor by which a metric grows at each step, in each series of a chart.
pub struct GrowthRates<'a> {
    /// The chart's name for the factor.
    pub name: &'a str,
    /// The factors that tell the series apart.
    pub series_factors: Vec<FactorId>,
    /// The first cell of each series, with the series' rate.
    pub rates: Vec<(CellId, f64)>,
}

/// A simulated mean beside the exact one.
pub struct Deviation<'a> {
    pub cell: CellId,
    pub metric: &'a Metric,
    pub summary: &'a Summary,
    pub exact: f64,
    /// The mean minus the exact value.
    pub gap: f64,
    /// The size of the gap, in half-widths of the interval on the side of the exact value.
    pub half_widths: f64,
}

/// Something that is known without any trial.
pub struct KnownFact<'a> {
    pub label: &'a str,
    /// The value in each cell, or a single value that all the cells share.
    pub values: Vec<&'a str>,
}

/// How the simulated means compare with the exact ones.
pub struct TheoryAgreement<'a> {
    /// The number of intervals that hold the exact value.
    pub hits: usize,
    /// The means whose intervals miss the exact value, the widest miss first.
    pub misses: Vec<Deviation<'a>>,
}
