//! Resolves the cell and the players of one game in the terminal.

use super::agents::ConfiguredAgent;
use super::cells::CellMaker;
use super::design::Design;
use super::grid;
use crate::model::experiment::{PlaySetup, Roster, Seat};
use crate::model::spec::Kind;
use crate::pipeline::extension::NoExtension;
use crate::pipeline::extension::Setup;
use crate::pipeline::nodes::{Checked, Node, Place, pick};

/// Sets up a terminal game, where each of `seats` is "human" or an agent's name. A swept parameter
/// or setting takes its first value. The returned flag says whether the design had such a sweep.
pub fn seat(
    design: &Design,
    kind: &Kind,
    roster: &Roster,
    seats: &[&str],
) -> Checked<(PlaySetup, bool)> {
    // One game needs nothing from the keys that shape a whole study.
    let (maker, _) = CellMaker::new(design, kind, roster, &NoExtension)?;
    let CellMaker { params, agents, .. } = &maker;
    let grids = grid::read(params, &design.grids, agents, &Setup::default())?;
    let points = grid::points(params, &grids, agents)?;
    let seats = seats
        .iter()
        .map(|name| find_player(name, agents))
        .collect::<Checked<_>>()?;
    let setup = PlaySetup {
        cell: maker.cell(|column| points[0].value(column)),
        seats,
        adviser: None,
        seed: design.seed,
    };
    let is_sweep = points.len() > 1;
    Ok((setup, is_sweep))
}

/// The person or the agent that `name` on the command line refers to.
fn find_player(name: &str, agents: &[ConfiguredAgent]) -> Checked<Seat> {
    let mut names: Vec<&str> = agents.iter().map(|agent| agent.name.as_str()).collect();
    names.push("human");
    let argument = Node::value(name, &Place::Flag("SEAT".into()));
    let Some(agent) = agents.get(pick(&argument, "agent", &names)?) else {
        return Ok(Seat::Human);
    };
    let first_value = |column: &str| {
        let (_, levels) = agent.sweeps.iter().find(|(name, _)| name == column)?;
        Some(&levels[0].value)
    };
    Ok(Seat::Agent(agent.spec(first_value)))
}
