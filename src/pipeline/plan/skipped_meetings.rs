//! Refuses a `where` that would judge only some of a player's games in a tournament.
//!
//! A tournament stores each meeting of players once, in one order of the seats. A check on
//! `agent = "mine"` would pass without looking at the pairings in which `mine` is the `opponent`.

use itertools::Itertools;

use crate::model::spec::{CellSpec, FactorId, Filter, Study};
use crate::pipeline::nodes::{Checked, Node};

/// Fails if the `filter` of the claim or check in `table` leaves out a cell only because of the order
/// of its players.
pub fn refuse(table: &Node, filter: &Filter, study: &Study) -> Checked<()> {
    let seats = study.seats();
    let skipped = study.cells.keys().find(|&cell| {
        let cell = &study.cells[cell];
        !cell.passes(filter) && passes_in_some_order(cell, filter, &seats)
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

/// Whether `cell` would pass `filter` if its players could change seats.
fn passes_in_some_order(cell: &CellSpec, filter: &Filter, seats: &[FactorId]) -> bool {
    let (on_seats, on_others): (Filter, Filter) = filter
        .iter()
        .cloned()
        .partition(|(factor, _)| seats.contains(factor));
    let mut orders = seats.iter().permutations(on_seats.len());
    cell.passes(&on_others)
        && orders.any(|order| {
            let mut conditions = order.into_iter().zip(&on_seats);
            conditions.all(|(&seat, (_, players))| cell.has_one_of(seat, players))
        })
}
