//! Two runs side by side, in words and as JSON.

use std::collections::{BTreeSet, HashSet};

use serde::Serialize;

use crate::model::spec::{CellId, Metric, Scale, Values};
use crate::model::wording::{self, MAX_NAMED, listed, listed_up_to};
use crate::pipeline::analysis::{MetricChange, TwoRuns};
use crate::pipeline::results::Results;
use crate::stats::interval::Estimate;
use crate::support::console::{columns, counted};

const NAMES: [&str; 2] = ["A", "B"];
const MAX_ROWS: usize = 60;

#[derive(Serialize)]
pub struct Row<'a> {
    cell: Values,
    metric: &'a str,
    a: f64,
    b: f64,
    difference: f64,
    ratio: Option<f64>,
    ci_low: Option<f64>,
    ci_high: Option<f64>,
    p_value: Option<f64>,
}

pub fn rows<'a>(two: &TwoRuns<'a>) -> Vec<Row<'a>> {
    let row = |change: &MetricChange<'a>| {
        let [a, b] = change.means;
        Row {
            cell: values(two, change.cells, |_, _| true),
            metric: &change.metric.name,
            a,
            b,
            difference: b - a,
            ratio: Some(b / a).filter(|ratio| ratio.is_finite()),
            ci_low: change.effect.estimate.low,
            ci_high: change.effect.estimate.high,
            p_value: change.effect.p_value,
        }
    };
    two.changes.iter().map(row).collect()
}

/// A shared cell's values, from either run, in the columns that are `wanted` of a run.
fn values(two: &TwoRuns, cells: [CellId; 2], wanted: impl Fn(&Results, &str) -> bool) -> Values {
    let mut values = Values::default();
    for (run, cell) in two.runs.into_iter().zip(cells) {
        for (factor, value) in run.study.factors.iter().zip(&run.study.cells[cell].values) {
            if let Some(value) = value
                && wanted(run, &factor.name)
                && values.find(&factor.name).is_none()
            {
                values.push(&factor.name, value.clone());
            }
        }
    }
    values
}

/// A table of the metrics that differ, and a sentence on those that do not.
pub fn lines(two: &TwoRuns) -> Vec<String> {
    let differs = |change: &MetricChange| {
        change.means[0] != change.means[1] || change.effect.p_value.is_some()
    };
    let differing: HashSet<&str> = two
        .changes
        .iter()
        .filter(|it| differs(it))
        .map(|it| it.metric.name.as_str())
        .collect();
    let (shown, same): (Vec<&Metric>, Vec<&Metric>) = two
        .metrics
        .iter()
        .partition(|metric| differing.contains(metric.name.as_str()));
    let mut lines = Vec::new();
    for metric in shown {
        let changes: Vec<&MetricChange> = two
            .changes
            .iter()
            .filter(|it| it.metric == metric)
            .collect();
        let change = if metric.is_measured() {
            "B ÷ A"
        } else {
            "B − A"
        };
        let header = [&metric.name, "A", "B", change].map(str::to_owned).to_vec();
        let rows = changes
            .iter()
            .take(MAX_ROWS)
            .map(|change| fields(two, change));
        lines.extend(columns(
            &[header].into_iter().chain(rows).collect::<Vec<_>>(),
        ));
        if let Some(more @ 1..) = changes.len().checked_sub(MAX_ROWS) {
            lines.push(format!(
                "  … and {} in --json",
                counted(more as u64, "more cell")
            ));
        }
        lines.push(String::new());
    }
    let is_compared = |metric: &&Metric| two.changes.iter().any(|it| it.metric == *metric);
    let same: Vec<String> = same
        .into_iter()
        .filter(is_compared)
        .map(|it| it.name.clone())
        .collect();
    lines.extend((!same.is_empty()).then(|| format!("  The same in both: {}.", listed(&same))));
    lines
}

fn fields(two: &TwoRuns, change: &MetricChange) -> Vec<String> {
    let varies = |run: &Results, name: &str| {
        run.study
            .factor(name)
            .is_some_and(|factor| run.varying.contains(&factor))
    };
    let label = values(two, change.cells, varies);
    let label: Vec<String> = label
        .iter()
        .map(|(name, value)| format!("{name} = {value}"))
        .collect();
    let [a, b] = change
        .means
        .map(|mean| wording::estimate(change.metric, Estimate::new(Some(mean), None)));
    let estimate = match change.metric.is_measured() {
        true => wording::ratio(change.effect.estimate),
        false => wording::estimate(change.metric, change.effect.estimate),
    };
    vec![
        label.join(", "),
        a,
        b,
        estimate,
        change
            .effect
            .p_value
            .map(wording::p_value)
            .unwrap_or_default(),
    ]
}

/// How the runs were compared, and what only one of them has.
pub fn remarks(two: &TwoRuns) -> Vec<String> {
    let studies = two.runs.map(|run| &run.study);
    let is_uneven =
        |&[a, b]: &[CellId; 2]| studies[0].cells[a].trials != studies[1].cells[b].trials;
    let method = match () {
        () if studies[0].seed != studies[1].seed => "The seeds differ, so trials are not paired.",
        () if !two.can_pair() => "A run kept no rows, so trials are not paired.",
        () if two.shared.iter().any(is_uneven) => {
            "Trials are paired by seed, and those that only one run has are left out."
        }
        () => "Trials are paired by seed.",
    };
    let mut remarks = vec![format!(
        "{method} ± and ranges are 95% intervals. p has Holm's correction for the number of cells, and the intervals do not."
    )];
    remarks.extend((0..2).flat_map(|side| only_in(two, side)));
    remarks
}

/// The cells, parameters and metrics of one run that the other lacks.
pub fn only_in(two: &TwoRuns, side: usize) -> Vec<String> {
    let (run, other) = (two.runs[side], two.runs[1 - side]);
    let shared: HashSet<CellId> = two.shared.iter().map(|cells| cells[side]).collect();
    // With nothing in common, a value that is fixed in each run is the likely cause.
    let apart = if shared.is_empty() || run.varying.is_empty() {
        run.study.factors_but(&[])
    } else {
        run.varying.clone()
    };
    let cells = run.cells.keys().filter(|cell| !shared.contains(cell));
    let cells = cells.map(|cell| format!("({})", run.study.describe(cell, &apart)));
    let factors = run.study.factors.iter().map(|factor| factor.name.clone());
    let metrics = run
        .metrics
        .iter()
        .filter(|it| !it.is_derived() && two.metrics.iter().all(|shared| shared.name != it.name));
    let sorts: [(&str, Vec<String>); 3] = [
        ("cell", cells.collect()),
        (
            "parameter",
            factors
                .filter(|name| other.study.factor(name).is_none())
                .collect(),
        ),
        (
            "metric",
            metrics.map(|metric| metric.name.clone()).collect(),
        ),
    ];
    let sentence = |(noun, names): (&str, Vec<String>)| {
        let count = counted(names.len() as u64, noun);
        let names = listed_up_to(MAX_NAMED, names.into_iter());
        (!names.is_empty()).then(|| format!("Only {} has {count}: {names}.", NAMES[side]))
    };
    sorts.into_iter().filter_map(sentence).collect()
}

/// What could pass for a difference between the two.
pub fn warnings(two: &TwoRuns) -> Vec<String> {
    let mut warnings = Vec::new();
    for (side, run) in two.runs.into_iter().enumerate() {
        let any = |test: &dyn Fn(CellId) -> bool| two.shared.iter().any(|cells| test(cells[side]));
        let troubles = [
            (
                any(&|cell| !run.cells[cell].is_complete()),
                "failed or missing trials, which its means leave out",
            ),
            (
                any(&|cell| {
                    two.metrics
                        .iter()
                        .any(|metric| run.missing_data(cell, metric).unreported > 0)
                }),
                "trials that reported no value for a metric, which its means leave out",
            ),
            (
                any(&|cell| run.has_faults(cell)),
                "games lost by a crash or on time, which are in its scores",
            ),
            (
                any(&|cell| run.cells[cell].distinct.is_some()),
                "trials that repeat, and intervals rest on the distinct ones",
            ),
        ];
        let found = troubles.into_iter().filter(|trouble| trouble.0);
        warnings.extend(found.map(|(_, trouble)| format!("{} has {trouble}", NAMES[side])));
    }
    if !two.metrics.iter().any(|metric| metric.is_measured()) {
        return warnings;
    }
    let [a, b] = two.runs.map(machines);
    if a != b {
        warnings.push(format!(
            "the hosts differ, so the ratios compare machines as well: A ran on {a}, and B on {b}"
        ));
    } else if two
        .changes
        .iter()
        .any(|it| it.metric.scale == Scale::Time && it.effect.p_value.is_some_and(|p| p < 0.05))
    {
        warnings.push(
            "the intervals of timings leave out the machine's drift between the two runs; \
             to rule that out, sweep both versions in one config"
                .to_owned(),
        );
    }
    warnings
}

fn machines(run: &Results) -> String {
    let reporter = &run.provenance.host;
    let hosts: BTreeSet<&str> = run.hosts(&run.study.all_cells());
    let describe = |name: &str| {
        if name == reporter.name {
            reporter.to_string()
        } else {
            name.to_owned()
        }
    };
    listed(&hosts.into_iter().map(describe).collect::<Vec<_>>())
}
