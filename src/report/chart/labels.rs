//! The axes, keys and phrases that several forms of chart share.

use crate::model::spec::{CellId, Chart, Metric, trial_range};
use crate::pipeline::results::{MissingData, Selection};
use crate::report::draw::{Axis, Figure, Key, Sample};
use crate::stats::growth::BEND;

/// Not "exact", which is also a rule of snakes and ladders.
pub const THEORY: &str = "theory";

/// How many trials stand behind each mark: "98 to 100 trials each (without 2 failed trials in all)".
pub fn trial_counts(shown: &Selection, metric: &Metric, cells: &[CellId]) -> String {
    let counts = cells
        .iter()
        .filter_map(|&cell| Some(shown.summary(cell, metric)?.count));
    let missing_data: MissingData = cells
        .iter()
        .map(|&cell| shown.cell(cell).missing_data(metric))
        .sum();
    match cells.len() {
        1 => trial_range(counts) + &missing_data.aside(),
        _ if missing_data.is_none() => format!("{} each", trial_range(counts)),
        _ => format!(
            "{} each ({} in all)",
            trial_range(counts),
            missing_data.words()
        ),
    }
}

/// For a title, the players of a match whom no axis or key names: ": mine against mcts".
pub fn fixed_seats(shown: &Selection) -> String {
    let (study, cell) = (shown.study, &shown.study.cells[shown.cells[0]]);
    let name = |seat| cell.level(seat).filter(|_| !shown.varying.contains(&seat));
    match Vec::from_iter(study.seats().into_iter().map(name))[..] {
        [Some(agent), Some(opponent)] => format!(": {agent} against {opponent}"),
        [Some(agent), None] => format!(", for {agent}"),
        [None, Some(opponent)] => format!(", against {opponent}"),
        _ => String::new(),
    }
}

pub fn bend_key() -> Key {
    Key {
        label: format!("from here, over {BEND}× the least so far"),
        sample: Sample::Ring,
    }
}

pub fn metric_axis(metric: &Metric, is_log: bool) -> Axis {
    Axis {
        title: metric.label.clone(),
        metric: Some(metric.clone()),
        is_log,
        ..Axis::default()
    }
}

/// Puts the user's own words in place of ours.
pub fn apply(chart: &Chart, figure: &mut Figure) {
    figure.title = chart
        .title
        .clone()
        .unwrap_or(std::mem::take(&mut figure.title));
    for panel in &mut figure.panels {
        for (axis, label) in [
            (&mut panel.position, &chart.x_label),
            (&mut panel.value, &chart.y_label),
        ] {
            if let Some(label) = label {
                (axis.title, axis.has_own_title) = (label.clone(), true);
                panel.prefers_upright = true;
            }
        }
    }
}
