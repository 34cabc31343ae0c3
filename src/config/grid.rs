//! From tables of parameters to the combinations of values that they sweep.

use std::collections::HashSet;

use super::agents::Agent;
use super::command::Program;
use super::document::{COMMAND_KEYS, KEYS};
use super::node::{Checked, Node, Place, select};
use super::sweep::{Level, MAX_CELLS, combinations, levels, too_many_cells};
use crate::spec::{Domain, Factor, Kind, Param, Role, Value, Values};

/// One cell's values, before its experiment has seen them.
pub struct Point {
    pub params: Values,
    /// The agents' settings that the config gives, by column.
    pub settings: Values,
    /// Where each parameter that the config gives was written.
    pub places: Vec<(String, Place)>,
}

/// The kind's parameters. For a kind that runs a command, they are whatever the grids name.
pub fn params(kind: &Kind, grids: &[Node], program: Option<&Program>) -> Checked<Vec<Param>> {
    let mut params = kind.params.clone();
    for grid in grids {
        for entry in grid.entries()? {
            let key = entry.key.as_str();
            let is_meant = program.is_some_and(|program| program.takes(key))
                || params.iter().any(|param| param.name == key);
            if (KEYS.contains(&key) || program.is_some() && COMMAND_KEYS.contains(&key))
                && !is_meant
            {
                return Err(entry.place.fault(format!(
                    "`{key}` is no parameter; it belongs in the config, above [params]"
                )));
            }
            if program.is_none() {
                continue;
            }
            if kind.has_column(&entry.key) {
                return Err(entry.place.fault(format!(
                    "a parameter cannot be named {:?}, since the results have such a column; rename it",
                    entry.key
                )));
            }
            if params.iter().all(|param| param.name != entry.key) {
                params.push(Param::any(&entry.key));
            }
        }
    }
    Ok(params)
}

pub fn factors(params: &[Param], agents: &[Agent]) -> Vec<Factor> {
    let of_param = |param: &Param| {
        let role = match param.domain {
            Domain::Agent => Role::Agent,
            _ if param.is_treatment => Role::Treatment,
            _ => Role::World,
        };
        Factor { name: param.name.clone(), role }
    };
    let settings = agents.iter().flat_map(|agent| {
        agent
            .sweeps
            .iter()
            .map(|(setting, _)| Factor { name: agent.column(setting), role: Role::Setting })
    });
    params.iter().map(of_param).chain(settings).collect()
}

/// The union of the grids, in the order written.
pub fn points(params: &[Param], grids: &[Node], agents: &[Agent]) -> Checked<Vec<Point>> {
    let names: Vec<&str> = params.iter().map(|param| param.name.as_str()).collect();
    let agent_names: Vec<&str> = agents.iter().map(|agent| agent.name.as_str()).collect();
    let mut points = Vec::new();
    let mut seen = HashSet::new();
    for grid in grids {
        let mut sweeps = Vec::new();
        for (param, node) in params.iter().zip(select(grid.entries()?, "parameter", &names)?) {
            if let Some(node) = node {
                sweeps.push((param.name.clone(), levels(node, param, &agent_names)?));
            }
        }
        for given in named_combinations(&sweeps, &grid.place)? {
            let values = with_defaults(params, &given);
            let places: Vec<_> = given
                .iter()
                .map(|(name, level)| ((*name).to_owned(), level.place.clone()))
                .collect();
            let sweeps = setting_sweeps(params, &values, agents);
            for chosen in named_combinations(&sweeps, &grid.place)? {
                let mut settings = Values::default();
                chosen
                    .iter()
                    .for_each(|(column, level)| settings.push(*column, level.value.clone()));
                let all = values.iter().chain(settings.iter());
                if seen.insert(
                    all.map(|(name, value)| format!("{name}={:?}", value.canonical()))
                        .collect::<String>(),
                ) {
                    points.push(Point { params: values.clone(), settings, places: places.clone() });
                }
                if points.len() > MAX_CELLS {
                    return Err(too_many_cells(&grid.place));
                }
            }
        }
    }
    Ok(points)
}

type Named<'a> = Vec<(&'a str, &'a Level)>;

fn named_combinations<'a>(
    sweeps: &'a [(String, Vec<Level>)],
    place: &Place,
) -> Checked<Vec<Named<'a>>> {
    let levels: Vec<&[Level]> = sweeps.iter().map(|(_, levels)| levels.as_slice()).collect();
    let name = |combination: Vec<&'a Level>| {
        sweeps.iter().map(|(name, _)| name.as_str()).zip(combination).collect()
    };
    Ok(combinations(&levels, place)?.into_iter().map(name).collect())
}

fn with_defaults(params: &[Param], given: &Named) -> Values {
    let mut values = Values::default();
    for param in params {
        match given.iter().find(|(name, _)| *name == param.name) {
            Some((_, level)) => values.push(&param.name, level.value.clone()),
            // A name that another grid made up has no value here.
            None if matches!(param.domain, Domain::Any) => {}
            None => values.push(&param.name, param.default_value(&values)),
        }
    }
    values
}

/// Each parameter that names an agent, with that agent.
pub fn seated<'a>(
    params: &'a [Param],
    values: &'a Values,
    agents: &'a [Agent],
) -> impl Iterator<Item = (&'a str, &'a Agent)> {
    params.iter().filter(|param| matches!(param.domain, Domain::Agent)).map(|param| {
        let Some(Value::Text(name)) = values.find(&param.name) else {
            unreachable!("agents go by name")
        };
        let agent = agents.iter().find(|agent| agent.name == *name);
        (param.name.as_str(), agent.expect("a kind's default agent is one of its own"))
    })
}

/// The swept settings of the agents that play, by column. One in both seats counts once.
fn setting_sweeps(
    params: &[Param],
    values: &Values,
    agents: &[Agent],
) -> Vec<(String, Vec<Level>)> {
    let plays =
        |agent: &&Agent| seated(params, values, agents).any(|(_, each)| each.name == agent.name);
    let sweeps = agents.iter().filter(plays).flat_map(|agent| {
        agent.sweeps.iter().map(|(setting, levels)| (agent.column(setting), levels.clone()))
    });
    sweeps.collect()
}

impl Point {
    pub fn place(&self, param: &str) -> Option<&Place> {
        self.places.iter().find(|(name, _)| name == param).map(|(_, place)| place)
    }

    pub fn value(&self, column: &str) -> Option<&Value> {
        self.params.find(column).or_else(|| self.settings.find(column))
    }
}
