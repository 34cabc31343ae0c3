//! The cell and the agents of one game in the terminal.

use super::cells::CellMaker;
use super::design::Design;
use super::grid;
use super::node::{Node, pick};
use super::place::{Checked, Place};
use crate::model::experiment::{PlaySetup, Roster, Seat};
use crate::model::spec::Kind;

/// `seats` are "human" or agents' names. Of any sweep, the first value is taken, and the second
/// result says whether there was one.
pub fn seat(
    design: &Design,
    kind: &Kind,
    roster: &Roster,
    seats: &[&str],
) -> Checked<(PlaySetup, bool)> {
    let maker = CellMaker::new(design, kind, roster)?;
    let CellMaker { params, agents, .. } = &maker;
    let grids = grid::read(params, &design.grids, agents)?;
    let points = grid::points(params, &grids, agents)?;
    let names: Vec<&str> = agents
        .iter()
        .map(|agent| agent.name.as_str())
        .chain(["human"])
        .collect();
    let seat = |&name: &&str| {
        let chosen = pick(
            &Node::value(name, &Place::Flag("SEAT".into())),
            "agent",
            &names,
        )?;
        let Some(agent) = agents.get(chosen) else {
            return Ok(Seat::Human);
        };
        let first_level = |column: &str| {
            agent
                .sweeps
                .iter()
                .find(|(name, _)| name == column)
                .map(|(_, levels)| &levels[0].value)
        };
        Ok(Seat::Agent(agent.spec(first_level)))
    };
    let seats = seats.iter().map(seat).collect::<Checked<_>>()?;
    let cell = maker.cell(|column| points[0].value(column));
    Ok((
        PlaySetup {
            cell,
            seats,
            seed: design.seed,
        },
        points.len() > 1,
    ))
}
