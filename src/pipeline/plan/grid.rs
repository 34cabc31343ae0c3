//! Expanding tables of parameters into the combinations of values that they sweep.

use std::collections::{BTreeMap, HashSet};
use std::hash::Hash;

use xxhash_rust::xxh3::Xxh3;

use super::agents::ConfiguredAgent;
use super::design::KEYS;
use super::kind_commands::KindCommands;
use super::lineup::Lineup;
use super::reserved_names;
use crate::model::spec::{ByFactor, Domain, Factor, Kind, MAX_TRIALS, Param, Role, Value, Values};
use crate::pipeline::extension::Setup;
use crate::pipeline::nodes::sweep::{
    Level, MAX_CELLS, Sweeps, combinations, levels, too_many_cells,
};
use crate::pipeline::nodes::{Checked, Node, Place, select};

/// The key by which a grid sets its own number of trials, where its kind allows that.
const TRIALS: &str = "trials";

/// One checked `[params]` table.
pub struct ParamGrid {
    place: Place,
    sweeps: Sweeps,
    trials: Option<u64>,
}

/// The levels that a design gives to one cell, by column name. Other columns take their defaults.
pub struct SweepPoint<'a> {
    levels: Vec<(&'a str, &'a Level)>,
    /// The number of trials that the point's own grid asks for.
    pub trials: Option<u64>,
}

/// The kind's parameters. For a kind that runs a user's code, they include whatever the grids name.
pub fn params(
    kind: &Kind,
    grids: &[Node],
    program: Option<&KindCommands>,
    setup: &Setup,
) -> Checked<Vec<Param>> {
    let mut params = setup.params.as_ref().unwrap_or(&kind.params).clone();
    for grid in grids {
        for entry in grid.entries()? {
            let key = entry.key.as_str();
            if key == TRIALS && setup.grids_set_trials {
                continue;
            }
            let is_a_param = program.is_some_and(|program| program.takes(key))
                || params.iter().any(|param| param.name == key)
                // A user's own parameter may count replicates. The key of that name is text.
                || (key == "replicates" && kind.runs_user_code && entry.node.text().is_err());
            if (KEYS.contains(&key) || kind.config_keys.contains(&key)) && !is_a_param {
                return Err(entry.place.fault(format!(
                    "`{key}` is not a parameter; put it at the top of the config, above [params]"
                )));
            }
            if !kind.runs_user_code {
                continue;
            }
            if kind.is_reserved_name(key) {
                return Err(reserved_names::refusal(key, &entry.place));
            }
            if params.iter().all(|param| param.name != entry.key) {
                params.push(Param::any(&entry.key));
            }
        }
    }
    Ok(params)
}

/// Checks each `[params]` table against the declared parameters.
pub fn read(
    params: &[Param],
    tables: &[Node],
    agents: &[ConfiguredAgent],
    setup: &Setup,
) -> Checked<Vec<ParamGrid>> {
    let mut names: Vec<&str> = params.iter().map(|param| param.name.as_str()).collect();
    if setup.grids_set_trials {
        names.push(TRIALS);
    }
    let agent_names: Vec<&str> = agents.iter().map(|agent| agent.name.as_str()).collect();
    let mut grids = Vec::new();
    for table in tables {
        let nodes = select(table.entries()?, "parameter", &names)?;
        let trials = nodes.get(params.len()).copied().flatten();
        let trials = trials
            .map(|node| node.int(1..=MAX_TRIALS as i64))
            .transpose()?;
        let mut sweeps = Vec::new();
        for (param, node) in params.iter().zip(nodes) {
            if let Some(node) = node {
                sweeps.push((param.name.clone(), levels(node, param, &agent_names)?));
            }
        }
        grids.push(ParamGrid {
            place: table.place.clone(),
            sweeps,
            trials: trials.map(|count| count as u64),
        });
    }
    Ok(grids)
}

/// The study's factors: the parameters, and then the settings that the design gives to agents.
pub fn factors(
    params: &[Param],
    grids: &[ParamGrid],
    agents: &[ConfiguredAgent],
) -> ByFactor<Factor> {
    let mut factors = ByFactor::new();
    for param in params {
        let mut sweeps = grids.iter().flat_map(|grid| &grid.sweeps);
        if param.is_added_later && !sweeps.any(|(name, _)| *name == param.name) {
            continue;
        }
        let role = match param.domain {
            Domain::Agent => Role::Agent,
            _ if param.is_treatment => Role::Treatment,
            _ => Role::World,
        };
        let mut factor = declared_factor(&param.name, role, param);
        if role == Role::Agent {
            factor.meanings = agent_meanings(&param.name, grids, agents);
        }
        factors.push(factor);
    }
    for agent in agents {
        for (setting, column) in agent.given_settings() {
            factors.push(declared_factor(&column, Role::Setting, setting));
        }
    }
    factors
}

fn declared_factor(name: &str, role: Role, param: &Param) -> Factor {
    Factor {
        about: param.about.clone(),
        unit: param.unit.clone(),
        meanings: param.meanings.clone(),
        ..Factor::new(name.to_owned(), role)
    }
}

/// The description of each registered agent that the `grids` put in `seat`.
fn agent_meanings(
    seat: &str,
    grids: &[ParamGrid],
    agents: &[ConfiguredAgent],
) -> BTreeMap<String, String> {
    let sweeps = grids.iter().flat_map(|grid| &grid.sweeps);
    let seated: HashSet<String> = sweeps
        .filter(|(name, _)| name == seat)
        .flat_map(|(_, levels)| levels)
        .map(|level| level.value.to_string())
        .collect();
    agents
        .iter()
        .filter(|agent| seated.contains(&agent.name))
        .filter_map(|agent| Some((agent.name.clone(), agent.about()?)))
        .collect()
}

/// Every point of every grid, in the order written and without repeats. Each is crossed with the
/// swept settings of the agents that play in it.
pub fn points<'a>(
    params: &[Param],
    grids: &'a [ParamGrid],
    agents: &'a Lineup,
) -> Checked<Vec<SweepPoint<'a>>> {
    let mut points = Vec::new();
    let mut seen = HashSet::new();
    for grid in grids {
        for given in SweepPoint::all(grid.sweeps.iter(), &grid.place)? {
            let values = with_defaults(params, |name| given.value(name));
            let names = seated(params, &values, agents).map(|(_, agent)| agent.name.as_str());
            let sweeps = agents.in_order(names).flat_map(|agent| &agent.sweeps);
            for settings in SweepPoint::all(sweeps, &grid.place)? {
                if seen.insert(point_hash(&values, &settings.levels)) {
                    points.push(SweepPoint {
                        levels: [&given.levels[..], &settings.levels].concat(),
                        trials: grid.trials,
                    });
                }
                if points.len() > MAX_CELLS {
                    return Err(too_many_cells(&grid.place));
                }
            }
        }
    }
    Ok(points)
}

/// A hash that is equal for two points that have the same values, whether given or by default.
fn point_hash(params: &Values, settings: &[(&str, &Level)]) -> u128 {
    let settings = settings
        .iter()
        .map(|&(column, level)| (column, &level.value));
    let canonical: Vec<_> = params
        .iter()
        .chain(settings)
        .map(|(name, value)| (name, value.canonical()))
        .collect();
    let mut hasher = Xxh3::new();
    canonical.hash(&mut hasher);
    hasher.digest128()
}

/// Each parameter with the value that is `given` for it, or else its default.
pub fn with_defaults<'a>(params: &[Param], given: impl Fn(&str) -> Option<&'a Value>) -> Values {
    let mut values = Values::default();
    for param in params {
        match given(&param.name) {
            Some(value) => values.push(&param.name, value.clone()),
            // A command's parameter that only another grid names has no default.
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
    agents: &'a Lineup,
) -> impl Iterator<Item = (&'a str, &'a ConfiguredAgent)> {
    params
        .iter()
        .filter(|param| param.names_an_agent())
        .map(|param| {
            let agent = agents.named(values.get(&param.name));
            (
                param.name.as_str(),
                agent.expect("a kind's default agent is one of its own"),
            )
        })
}

impl<'a> SweepPoint<'a> {
    /// The points of the Cartesian product of `sweeps`.
    fn all(
        sweeps: impl Iterator<Item = &'a (String, Vec<Level>)>,
        place: &Place,
    ) -> Checked<Vec<Self>> {
        let (columns, levels): (Vec<&str>, Vec<&[Level]>) = sweeps
            .map(|(column, levels)| (column.as_str(), levels.as_slice()))
            .unzip();
        let point = |chosen: Vec<&'a Level>| Self {
            levels: columns.iter().copied().zip(chosen).collect(),
            trials: None,
        };
        Ok(combinations(&levels, place)?
            .into_iter()
            .map(point)
            .collect())
    }

    pub fn level(&self, column: &str) -> Option<&'a Level> {
        self.levels
            .iter()
            .find(|(name, _)| *name == column)
            .map(|&(_, level)| level)
    }

    /// Each column that the design gives a value to, with that value.
    pub fn values(&self) -> impl Iterator<Item = (&str, &Value)> {
        let levels = self.levels.iter();
        levels.map(|&(column, level)| (column, &level.value))
    }

    pub fn value(&self, column: &str) -> Option<&'a Value> {
        self.level(column).map(|level| &level.value)
    }
}
