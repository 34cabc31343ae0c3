//! The output of the `compare` command: two runs side by side, in words or as JSON.

use std::collections::HashSet;

use serde::Serialize;

use crate::model::spec::{CellId, Metric, Scale, Values};
use crate::model::table::{Field, Tabular};
use crate::model::wording::{self, MAX_NAMED, listed, listed_up_to};
use crate::pipeline::analysis::{MetricChange, SIGNIFICANCE_LEVEL, TwoRuns};
use crate::pipeline::results::Results;
use crate::stats::interval::Estimate;
use crate::support::console::counted;

const RUN_NAMES: [&str; 2] = ["A", "B"];
/// A metric's table is cut off after this many cells. `--json` has them all.
const MAX_ROWS: usize = 60;

/// One metric in one shared cell, as `--json` prints it.
#[derive(Serialize)]
pub struct JsonChange<'a> {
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

pub fn json_rows<'a>(both: &TwoRuns<'a>) -> Vec<JsonChange<'a>> {
    let mut rows = Vec::new();
    for change in &both.changes {
        let [a, b] = change.means;
        rows.push(JsonChange {
            cell: factor_values(both, change.cells, |_, _| true),
            metric: &change.metric.name,
            a,
            b,
            difference: b - a,
            ratio: Some(b / a).filter(|ratio| ratio.is_finite()),
            ci_low: change.effect.estimate.low,
            ci_high: change.effect.estimate.high,
            p_value: change.effect.p_value,
        });
    }
    rows
}

/// A shared cell's values from either run, for the factors of each run that `is_wanted` names.
fn factor_values(
    both: &TwoRuns,
    cells: [CellId; 2],
    is_wanted: impl Fn(&Results, &str) -> bool,
) -> Values {
    let mut values = Values::default();
    for (run, cell) in both.runs.into_iter().zip(cells) {
        for (factor, value) in run
            .study
            .factors
            .iter()
            .zip(run.study.cells[cell].values.iter())
        {
            if let Some(value) = value
                && is_wanted(run, &factor.name)
                && values.find(&factor.name).is_none()
            {
                values.push(&factor.name, value.clone());
            }
        }
    }
    values
}

/// A table for each metric that differs, and a sentence on the metrics that do not.
pub fn lines(both: &TwoRuns) -> Vec<String> {
    let differs = |change: &&MetricChange| {
        change.means[0] != change.means[1] || change.effect.p_value.is_some()
    };
    let mut lines = Vec::new();
    let mut unchanged = Vec::new();
    for &metric in &both.metrics {
        let mut changes: Vec<&MetricChange> = both.changes.iter().collect();
        changes.retain(|change| change.metric == metric);
        if changes.iter().any(differs) {
            lines.extend(table(both, metric, &changes).text_lines());
            lines.push(String::new());
        } else if !changes.is_empty() {
            unchanged.push(metric.name.clone());
        }
    }
    if !unchanged.is_empty() {
        lines.push(format!("  The same in both: {}.", listed(&unchanged)));
    }
    lines
}

fn table(both: &TwoRuns, metric: &Metric, changes: &[&MetricChange]) -> Tabular {
    let effect = if metric.is_measured() {
        "B ÷ A"
    } else {
        "B − A"
    };
    let shown = changes.iter().take(MAX_ROWS);
    let mut table = Tabular {
        headings: [&metric.name, "A", "B", effect, ""]
            .map(str::to_owned)
            .to_vec(),
        rows: shown.map(|change| row(both, change)).collect(),
        notes: Vec::new(),
    };
    if changes.len() > MAX_ROWS {
        let more = counted((changes.len() - MAX_ROWS) as u64, "more cell");
        table.notes.push(format!("… and {more} in --json"));
    }
    table
}

fn row(both: &TwoRuns, change: &MetricChange) -> Vec<Field> {
    let is_varying = |run: &Results, name: &str| {
        let factor = run.study.factor(name);
        factor.is_some_and(|factor| run.varying.contains(&factor))
    };
    let label: Vec<String> = factor_values(both, change.cells, is_varying)
        .iter()
        .map(|(name, value)| format!("{name} = {value}"))
        .collect();
    let [a, b] = change
        .means
        .map(|mean| Field::estimate(change.metric, Estimate::new(Some(mean), None)));
    let estimate = change.effect.estimate;
    let effect = if change.metric.is_measured() {
        Field::interval(wording::ratio(estimate), estimate)
    } else {
        Field::estimate(change.metric, estimate)
    };
    let p_value = Field::number(change.effect.p_value, wording::p_value);
    vec![Field::text(label.join(", ")), a, b, effect, p_value]
}

/// How the runs were compared, and what only one of them has.
pub fn remarks(both: &TwoRuns) -> Vec<String> {
    let [a, b] = both.runs.map(|run| &run.study);
    let has_unequal_trials =
        |&[in_a, in_b]: &[CellId; 2]| a.cells[in_a].trials != b.cells[in_b].trials;
    let method = if !(a.replicates.is_empty() && b.replicates.is_empty()) {
        "Cells with replicates are compared by their means: in pairs if both runs have the same values, \
         and otherwise as independent samples."
    } else if a.seed != b.seed {
        "The seeds differ, so trials are not paired."
    } else if !both.can_pair() {
        "One of the runs did not store each trial's values, so trials are not paired."
    } else if both.shared.iter().any(has_unequal_trials) {
        "Trials are paired by seed, and those that only one run has are left out."
    } else {
        "Trials are paired by seed."
    };
    let mut remarks = vec![format!(
        "{method} ± and ranges are 95% intervals. p-values have Holm's correction for the number \
         of cells; the intervals do not."
    )];
    remarks.extend(unshared(both));
    remarks
}

/// Sentences on the cells, parameters and metrics that only one of the runs has.
pub fn unshared(both: &TwoRuns) -> Vec<String> {
    [only_in(both, 0), only_in(both, 1)].concat()
}

fn only_in(both: &TwoRuns, side: usize) -> Vec<String> {
    let run = both.runs[side];
    let other = both.runs[1 - side];
    let shared: HashSet<CellId> = both.shared.iter().map(|cells| cells[side]).collect();
    // If the runs share no cell, the likely cause is a value that is fixed in each run.
    let named_factors = if shared.is_empty() || run.varying.is_empty() {
        run.study.factors_but(&[])
    } else {
        run.varying.clone()
    };
    let cells: Vec<String> = run
        .cells
        .keys()
        .filter(|cell| !shared.contains(cell))
        .map(|cell| format!("({})", run.study.describe(cell, &named_factors)))
        .collect();
    let parameters = run
        .study
        .factors
        .iter()
        .filter(|factor| other.study.factor(&factor.name).is_none())
        .map(|factor| factor.name.clone())
        .collect();
    let is_shared = |metric: &Metric| both.metrics.iter().any(|shared| shared.name == metric.name);
    let metrics = run
        .metrics
        .iter()
        .filter(|metric| !metric.is_rating() && !is_shared(metric))
        .map(|metric| metric.name.clone())
        .collect();
    let mut sentences = Vec::new();
    for (noun, names) in [
        ("cell", cells),
        ("parameter", parameters),
        ("metric", metrics),
    ] {
        if !names.is_empty() {
            let count = counted(names.len() as u64, noun);
            let names = listed_up_to(MAX_NAMED, names.into_iter());
            sentences.push(format!("Only {} has {count}: {names}.", RUN_NAMES[side]));
        }
    }
    sentences
}

/// Warnings of whatever could pass for a real difference between the runs.
pub fn warnings(both: &TwoRuns) -> Vec<String> {
    let mut warnings = Vec::new();
    for (side, name) in RUN_NAMES.into_iter().enumerate() {
        for problem in problems(both, side) {
            warnings.push(format!("{name} has {problem}"));
        }
    }
    if !both.metrics.iter().any(|metric| metric.is_measured()) {
        return warnings;
    }
    let is_significant_timing = |change: &MetricChange| {
        let p_value = change.effect.p_value;
        change.metric.scale == Scale::Time && p_value.is_some_and(|p| p < SIGNIFICANCE_LEVEL)
    };
    let [a, b] = both.runs.map(hosts);
    if a != b {
        warnings.push(format!(
            "the hosts differ, so the ratios compare machines as well: A ran on {a}, and B on {b}"
        ));
    } else if both.changes.iter().any(is_significant_timing) {
        warnings.push(
            "the intervals of timings leave out the machine's drift between the two runs; \
             to rule that out, sweep both versions in one config"
                .to_owned(),
        );
    }
    warnings
}

/// What is wrong with the trials of one run's shared cells.
fn problems(both: &TwoRuns, side: usize) -> Vec<&'static str> {
    let run = both.runs[side];
    let cells = || both.shared.iter().map(|cells| cells[side]);
    let lacks_values = |cell| {
        let mut metrics = both.metrics.iter();
        metrics.any(|metric| run.missing_data(cell, metric).unreported > 0)
    };
    let mut problems = Vec::new();
    if cells().any(|cell| !run.cells[cell].is_complete()) {
        problems.push("failed or missing trials, which its means leave out");
    }
    if cells().any(lacks_values) {
        problems.push("trials that reported no value for a metric, which its means leave out");
    }
    if cells().any(|cell| run.has_faults(cell)) {
        problems.push("games lost by a crash or on time, which count in its scores");
    }
    if cells().any(|cell| run.cells[cell].distinct.is_some()) {
        problems.push("trials that repeat, so its intervals use only the distinct trials");
    }
    problems
}

/// The hosts that ran the trials, with details for the one that the manifest describes.
fn hosts(run: &Results) -> String {
    let described = &run.provenance.host;
    let mut hosts = Vec::new();
    for name in run.hosts(&run.study.all_cells()) {
        if name == described.name {
            hosts.push(described.to_string());
        } else {
            hosts.push(name.to_owned());
        }
    }
    listed(&hosts)
}
