//! Choosing among the pairings of a round robin, or the tables of a game with more seats.
//!
//! Each set of players is stored once, in one order of the seats. So `agent = "mine"`, taken
//! literally, would leave out the pairings in which `mine` is the `opponent`.

use itertools::Itertools;

use super::filter;
use crate::model::spec::{CellId, CellSpec, FactorId, Filter, Role, Study, Value};
use crate::pipeline::nodes::{Checked, Node};
use crate::support::error::Result;

/// The cells of a round robin that each `--where` selects. A player is found in either seat. A
/// condition on one player's setting keeps the pairings of the other players.
pub fn of_flags(flags: &[String], study: &Study) -> Result<Vec<CellId>> {
    let seats = study.seats();
    let with_seats_swapped = |cell: &CellSpec| {
        let mut swapped = cell.clone();
        swapped.values.set(seats[0], cell.values[seats[1]].clone());
        swapped.values.set(seats[1], cell.values[seats[0]].clone());
        swapped
    };
    let mut both_ways = study.clone();
    both_ways
        .cells
        .extend(study.cells.iter().map(with_seats_swapped));
    let filter = filter::of_flags(flags, &both_ways)?;
    let mut cells = study.all_cells();
    cells.retain(|&cell| {
        let cell = &study.cells[cell];
        let conditions = filter.iter().filter(|(factor, _)| {
            study.factors[*factor].role != Role::Setting || cell.values[*factor].is_some()
        });
        passes_in_some_order(cell, conditions, &seats)
    });
    Ok(cells)
}

/// Fails if the `filter` of the claim or check in `table` leaves out a cell only because of the order
/// of its players.
pub fn check_none_skipped(table: &Node, filter: &Filter, study: &Study) -> Checked<()> {
    let seats = study.seats();
    let skipped = study.cells.keys().find(|&cell| {
        let cell = &study.cells[cell];
        !cell.passes(filter) && passes_in_some_order(cell, filter.iter(), &seats)
    });
    let Some(skipped) = skipped else {
        return Ok(());
    };
    let advice = if seats.len() == 2 {
        "To judge all the pairings of one player, list it first in `players` and select it as \
         `agent`. To judge one pairing, give both its `agent` and its `opponent`"
    } else {
        "Give the player in every seat of the table that you want to judge"
    };
    Err(table.place.fault(format!(
        "this `where` would skip the games with {}, because the players are stored in that order. \
         {advice}",
        study.describe(skipped, &seats)
    )))
}

/// Whether `cell` would meet all the `conditions` if its players could change seats.
fn passes_in_some_order<'a>(
    cell: &CellSpec,
    conditions: impl Iterator<Item = &'a (FactorId, Vec<Value>)>,
    seats: &[FactorId],
) -> bool {
    let mut wanted_players = Vec::new();
    for (factor, values) in conditions {
        if seats.contains(factor) {
            wanted_players.push(values);
        } else if !cell.has_one_of(*factor, values) {
            return false;
        }
    }
    let mut orders = seats.iter().permutations(wanted_players.len());
    orders.any(|order| {
        let mut seated = order.into_iter().zip(&wanted_players);
        seated.all(|(&seat, players)| cell.has_one_of(seat, players))
    })
}
