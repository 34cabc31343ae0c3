//! From tables of parameters to the combinations of values that they sweep.

use std::collections::HashSet;

use xxhash_rust::xxh3::xxh3_128;

use super::agents::ConfiguredAgent;
use super::design::KEYS;
use super::kind_commands::KindCommands;
use super::reserved_names;
use crate::model::spec::{ByFactor, Domain, Factor, Kind, Param, Role, Value, Values};
use crate::pipeline::nodes::sweep::{
    Level, MAX_CELLS, Sweeps, combinations, levels, too_many_cells,
};
use crate::pipeline::nodes::{Checked, Node, Place, select};

/// One table of parameters, checked.
pub struct Grid {
    place: Place,
    sweeps: Sweeps,
}

/// The levels that a design gives to one cell, by column. The rest are defaults.
pub struct Point<'a>(Vec<(&'a str, &'a Level)>);

/// The kind's parameters. For a kind that runs a command, they are whatever the grids name.
pub fn params(kind: &Kind, grids: &[Node], program: Option<&KindCommands>) -> Checked<Vec<Param>> {
    let mut params = kind.params.clone();
    for grid in grids {
        for entry in grid.entries()? {
            let key = entry.key.as_str();
            let is_meant = program.is_some_and(|program| program.takes(key))
                || params.iter().any(|param| param.name == key);
            if (KEYS.contains(&key) || kind.config_keys.contains(&key)) && !is_meant {
                return Err(entry.place.fault(format!(
                    "`{key}` is no parameter; it belongs in the config, above [params]"
                )));
            }
            if program.is_none() {
                continue;
            }
            if kind.has_column(key) {
                return Err(reserved_names::refusal(key, &entry.place));
            }
            if params.iter().all(|param| param.name != entry.key) {
                params.push(Param::any(&entry.key));
            }
        }
    }
    Ok(params)
}

pub fn read(params: &[Param], tables: &[Node], agents: &[ConfiguredAgent]) -> Checked<Vec<Grid>> {
    let names: Vec<&str> = params.iter().map(|param| param.name.as_str()).collect();
    let agent_names: Vec<&str> = agents.iter().map(|agent| agent.name.as_str()).collect();
    let grid = |table: &Node| {
        let mut sweeps = Vec::new();
        for (param, node) in params
            .iter()
            .zip(select(table.entries()?, "parameter", &names)?)
        {
            if let Some(node) = node {
                sweeps.push((param.name.clone(), levels(node, param, &agent_names)?));
            }
        }
        Ok(Grid {
            place: table.place.clone(),
            sweeps,
        })
    };
    tables.iter().map(grid).collect()
}

/// The columns that every table begins with.
pub fn factors(params: &[Param], grids: &[Grid], agents: &[ConfiguredAgent]) -> ByFactor<Factor> {
    let has_column = |param: &&Param| {
        let mut given = grids.iter().flat_map(|grid| &grid.sweeps);
        !param.is_added_later || given.any(|(name, _)| *name == param.name)
    };
    let of_param = |param: &Param| {
        let role = match param.domain {
            Domain::Agent => Role::Agent,
            _ if param.is_treatment => Role::Treatment,
            _ => Role::World,
        };
        Factor {
            name: param.name.clone(),
            role,
        }
    };
    let settings = agents.iter().flat_map(|agent| &agent.sweeps);
    let settings = settings.map(|(column, _)| Factor {
        name: column.clone(),
        role: Role::Setting,
    });
    params
        .iter()
        .filter(has_column)
        .map(of_param)
        .chain(settings)
        .collect()
}

/// The union of the grids, in the order written.
pub fn points<'a>(
    params: &[Param],
    grids: &'a [Grid],
    agents: &'a [ConfiguredAgent],
) -> Checked<Vec<Point<'a>>> {
    let mut points = Vec::new();
    let mut seen = HashSet::new();
    for grid in grids {
        for given in Point::all(grid.sweeps.iter(), &grid.place)? {
            let values = with_defaults(params, |name| given.value(name));
            // An agent in both seats counts once.
            let plays = |agent: &&ConfiguredAgent| {
                seated(params, &values, agents).any(|(_, each)| each.name == agent.name)
            };
            let sweeps = agents.iter().filter(plays).flat_map(|agent| &agent.sweeps);
            for Point(settings) in Point::all(sweeps, &grid.place)? {
                let chosen = settings
                    .iter()
                    .map(|&(column, level)| (column, &level.value));
                let spelled = values
                    .iter()
                    .chain(chosen)
                    .map(|(name, value)| (name, value.canonical()));
                if seen.insert(xxh3_128(
                    format!("{:?}", Vec::from_iter(spelled)).as_bytes(),
                )) {
                    points.push(Point([&given.0[..], &settings].concat()));
                }
                if points.len() > MAX_CELLS {
                    return Err(too_many_cells(&grid.place));
                }
            }
        }
    }
    Ok(points)
}

/// Each parameter with the value that is `given` for it, or else its default.
pub fn with_defaults<'a>(params: &[Param], given: impl Fn(&str) -> Option<&'a Value>) -> Values {
    let mut values = Values::default();
    for param in params {
        match given(&param.name) {
            Some(value) => values.push(&param.name, value.clone()),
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
    agents: &'a [ConfiguredAgent],
) -> impl Iterator<Item = (&'a str, &'a ConfiguredAgent)> {
    params
        .iter()
        .filter(|param| param.names_an_agent())
        .map(|param| {
            let agent = agents
                .iter()
                .find(|agent| agent.name == values.get::<&str>(&param.name));
            (
                param.name.as_str(),
                agent.expect("a kind's default agent is one of its own"),
            )
        })
}

impl<'a> Point<'a> {
    /// Every way to take one level from each sweep.
    fn all(
        sweeps: impl Iterator<Item = &'a (String, Vec<Level>)>,
        place: &Place,
    ) -> Checked<Vec<Self>> {
        let (columns, levels): (Vec<&str>, Vec<&[Level]>) = sweeps
            .map(|(column, levels)| (column.as_str(), levels.as_slice()))
            .unzip();
        let point = |chosen: Vec<&'a Level>| Self(columns.iter().copied().zip(chosen).collect());
        Ok(combinations(&levels, place)?
            .into_iter()
            .map(point)
            .collect())
    }

    pub fn level(&self, column: &str) -> Option<&'a Level> {
        self.0
            .iter()
            .find(|(name, _)| *name == column)
            .map(|&(_, level)| level)
    }

    pub fn value(&self, column: &str) -> Option<&'a Value> {
        self.level(column).map(|level| &level.value)
    }
}
