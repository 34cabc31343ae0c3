//! The axes, legend entries and phrases that several forms of chart share.

use crate::model::spec::{CellId, Chart, Metric, count_range_of, trial_range};
use crate::pipeline::results::{MissingData, Selection};
use crate::report::draw::{Axis, Figure, LegendEntry, Swatch};
use crate::stats::growth::BEND;

/// The legend's label for theoretical values. "Exact" could be mistaken for a parameter's value.
pub const THEORY: &str = "theory";

/// Says how many trials are behind each mark, as in "98 to 100 trials each (without 2 failed
/// trials in all)".
pub fn trial_counts(shown: &Selection, metric: &Metric, cells: &[CellId]) -> String {
    let counts = count_range(shown, metric, cells);
    let missing_data: MissingData = cells
        .iter()
        .map(|&cell| shown.cell(cell).missing_data(metric))
        .sum();
    match cells.len() {
        1 => counts + &missing_data.aside(),
        _ if missing_data.is_none() => format!("{counts} each"),
        _ => format!("{counts} each ({} in all)", missing_data.words()),
    }
}

/// The numbers of values in `cells`, such as "100 trials" or "5 replicates or 100 trials".
fn count_range(shown: &Selection, metric: &Metric, cells: &[CellId]) -> String {
    let mut replicates = Vec::new();
    let mut trials = Vec::new();
    for &cell in cells {
        let count = shown.summary(cell, metric).map(|summary| summary.count);
        match shown.cell(cell).replicate_values() {
            Some(_) => replicates.extend(count),
            None => trials.extend(count),
        }
    }
    let of_trials = trial_range(trials.iter().copied());
    let of_replicates = count_range_of("replicate", replicates.iter().copied());
    match (replicates.is_empty(), trials.is_empty()) {
        (true, _) => of_trials,
        (false, true) => of_replicates,
        (false, false) => format!("{of_replicates} or {of_trials}"),
    }
}

/// Returns a suffix for the title, such as ": mine against mcts", that names the agents that are
/// the same in every cell shown. No axis or legend entry names those.
pub fn fixed_agents_suffix(shown: &Selection) -> String {
    let study = shown.study;
    let first_cell = &study.cells[shown.cells[0]];
    let fixed_agent = |seat| {
        if shown.varying.contains(&seat) {
            None
        } else {
            first_cell.level(seat)
        }
    };
    let agents: Vec<_> = study.seats().into_iter().map(fixed_agent).collect();
    match agents[..] {
        [Some(agent), Some(opponent)] => format!(": {agent} against {opponent}"),
        [Some(agent), None] => format!(", for {agent}"),
        [None, Some(opponent)] => format!(", against {opponent}"),
        _ => String::new(),
    }
}

/// Returns the legend entry for the ring that marks where timings bend upwards.
pub fn bend_legend_entry() -> LegendEntry {
    LegendEntry {
        label: format!("from here, over {BEND}× the earlier minimum"),
        swatch: Swatch::Ring,
    }
}

/// Returns an axis with the metric's label and unit.
pub fn metric_axis(metric: &Metric, is_log: bool) -> Axis {
    Axis {
        title: metric.label.clone(),
        metric: Some(metric.clone()),
        is_log,
        ..Axis::default()
    }
}

/// Replaces the figure's title and axis titles with any that `chart` gives.
pub fn apply_user_labels(chart: &Chart, figure: &mut Figure) {
    if let Some(title) = &chart.title {
        figure.title = title.clone();
    }
    for panel in &mut figure.panels {
        for (axis, label) in [
            (&mut panel.position, &chart.x_label),
            (&mut panel.value, &chart.y_label),
        ] {
            if let Some(label) = label {
                axis.title = label.clone();
                axis.has_user_title = true;
                panel.prefers_vertical = true;
            }
        }
    }
}
