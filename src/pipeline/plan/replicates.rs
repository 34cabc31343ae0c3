//! Reads the key `replicates`, and refuses designs whose replicates could give no honest interval.

use std::collections::BTreeSet;

use super::agents::ConfiguredAgent;
use super::design::Design;
use super::grid::SweepPoint;
use crate::model::spec::{Kind, Study};
use crate::pipeline::nodes::sweep::Level;
use crate::pipeline::nodes::{Checked, Node};
use crate::support::error::{position, unknown_among};

/// The columns that the design makes replicates: a parameter, or a setting in each agent that
/// sweeps one of that name.
pub fn columns(design: &Design, kind: &Kind, agents: &[ConfiguredAgent]) -> Checked<Vec<String>> {
    let Some(node) = &design.replicates else {
        return Ok(Vec::new());
    };
    let name = node.text().map_err(|_| {
        node.expected(r#"the name of a swept parameter or setting, such as "bot.seed""#)
    })?;
    if let Some(stop) = &design.stop {
        return Err(stop.place.fault(
            "`[stop]` cannot be used with `replicates`, because more trials do not reduce the \
             uncertainty that comes from having few replicates; remove one of the two",
        ));
    }
    let mut known = Vec::new();
    for grid in &design.grids {
        known.extend(grid.entries()?.iter().map(|entry| entry.key.as_str()));
    }
    known.extend(kind.params.iter().map(|param| param.name.as_str()));
    if let Some(index) = position(name, known.iter().copied()) {
        return parameter(known[index], node, kind).map(|column| vec![column]);
    }

    let mut columns = Vec::new();
    let mut is_named = false;
    let setting_name = name.rsplit('.').next().unwrap_or(name);
    for agent in agents {
        for (column, levels) in &agent.sweeps {
            known.push(column);
            let setting = &column[agent.name.len() + 1..];
            let is_this_column = column.eq_ignore_ascii_case(name);
            let is_namesake = setting.eq_ignore_ascii_case(setting_name);
            if is_this_column && levels.len() < 2 {
                return Err(node.place.fault(too_few_values(column, "")));
            }
            if is_this_column || (is_namesake && levels.len() > 1) {
                columns.push(column.clone());
            }
            is_named |= is_this_column || setting.eq_ignore_ascii_case(name);
        }
    }
    if !is_named {
        let known: BTreeSet<&str> = known.into_iter().collect();
        let message = unknown_among("parameter or setting", name, known.iter().copied());
        return Err(node.place.fault(message));
    }
    if columns.is_empty() {
        return Err(node.place.fault(too_few_values(name, "")));
    }
    Ok(columns)
}

/// The column of the parameter `name`, spelled as the kind declares it.
fn parameter(name: &str, node: &Node, kind: &Kind) -> Checked<String> {
    let names = kind.params.iter().map(|param| param.name.as_str());
    let Some(param) = position(name, names).map(|index| &kind.params[index]) else {
        return Ok(name.to_owned());
    };
    if param.names_an_agent() {
        return Err(node.place.fault(format!(
            "`{name}` chooses a player, and cannot be a replicate; sweep a setting of one agent, \
             such as its model file, and name that"
        )));
    }
    Ok(param.name.clone())
}

/// Whether the replicate `columns` that a point has all have one value. Two agents with replicates
/// meet only at equal values, since cells that shared a replicate would not be independent.
pub fn is_matched(
    point: &SweepPoint,
    columns: &[String],
    agents: &[ConfiguredAgent],
) -> Checked<bool> {
    let mut levels = columns
        .iter()
        .filter_map(|column| Some((column, point.level(column)?)));
    let Some((first_column, first)) = levels.next() else {
        return Ok(true);
    };
    for (column, level) in levels {
        if values_of(column, agents) != values_of(first_column, agents) {
            return Err(level.place.fault(format!(
                "agents with replicates play each other only at equal values, so give `{column}` \
                 the same values as `{first_column}`"
            )));
        }
        if canonical(level) != canonical(first) {
            return Ok(false);
        }
    }
    Ok(true)
}

fn canonical(level: &Level) -> String {
    level.value.canonical()
}

/// The values that the config gives to the setting in `column`.
fn values_of(column: &str, agents: &[ConfiguredAgent]) -> BTreeSet<String> {
    let sweeps = agents.iter().flat_map(|agent| &agent.sweeps);
    let own = sweeps.filter(|(name, _)| name == column);
    own.flat_map(|(_, levels)| levels).map(canonical).collect()
}

/// Checks that some cells are replicates, and that each has another beside it.
pub fn check(design: &Design, study: &Study) -> Checked<()> {
    let Some(node) = &design.replicates else {
        return Ok(());
    };
    let name = node.text()?;
    let mut groups = study.replicate_groups();
    groups.retain(|group| study.replicate_value(group[0]).is_some());
    // `--set` may have taken the agent out of the sweep.
    if groups.is_empty() && !design.is_overridden {
        return Err(node.place.fault(format!(
            "no cell has a value of `{name}`; give it two or more, and if it is a setting, let its agent play"
        )));
    }
    let Some(lone) = groups.iter().find(|group| group.len() < 2) else {
        return Ok(());
    };
    let mut others = study.varying(&study.all_cells());
    others.retain(|factor| !study.replicate_factors().contains(factor));
    let mut place = study.describe(lone[0], &others);
    if !place.is_empty() {
        place.insert_str(0, " with ");
    }
    Err(node.place.fault(too_few_values(name, &place)))
}

fn too_few_values(name: &str, place: &str) -> String {
    format!(
        "`{name}` has only one value{place}, and an interval over replicates needs two or more; \
         add values, or remove `replicates`"
    )
}
