//! Finds chains of stones: the chain that won a game, and a chain that one more stone would
//! complete.

use std::collections::VecDeque;
use std::iter::successors;

use super::board::{Colour, Hexagon};
use super::position::HexPosition;

/// A shortest chain of `colour` from its first edge to its second, if it has one.
pub fn winning_chain(position: &HexPosition, colour: Colour) -> Option<Vec<Hexagon>> {
    let side = position.side();
    let distances = distances_from_edge(position, colour, 1);
    let distance = |hexagon: &Hexagon| distances[hexagon.index(side)];
    let is_reached_stone =
        |hexagon: &Hexagon| position.stone(*hexagon) == Some(colour) && distance(hexagon).is_some();

    let on_first_edge = Hexagon::all(side).filter(|hexagon| hexagon.on_edges(colour, side)[0]);
    let start = on_first_edge
        .filter(is_reached_stone)
        .min_by_key(distance)?;
    let next_towards_edge = |stone: &Hexagon| {
        stone
            .neighbours(side)
            .filter(is_reached_stone)
            .find(|next| distance(next) < distance(stone))
    };
    Some(successors(Some(start), next_towards_edge).collect())
}

/// An empty cell that would complete a chain for the player to move.
pub fn winning_cell(position: &HexPosition) -> Option<Hexagon> {
    let side = position.side();
    let edges = [0, 1].map(|edge| distances_from_edge(position, position.mover(), edge));
    Hexagon::all(side).find(|&hexagon| {
        let touches_both = edges
            .iter()
            .all(|distances| distances[hexagon.index(side)].is_some());
        touches_both && position.stone(hexagon).is_none()
    })
}

/// For each cell, the smallest number of stones of `colour` that link it to that colour's `edge` (0
/// or 1), not counting the cell itself. A cell with no such link has `None`.
fn distances_from_edge(position: &HexPosition, colour: Colour, edge: usize) -> Vec<Option<usize>> {
    let side = position.side();
    let mut distances = vec![None; side * side];
    let on_edge = Hexagon::all(side).filter(|hexagon| hexagon.on_edges(colour, side)[edge]);
    let mut queue: VecDeque<_> = on_edge.map(|hexagon| (hexagon, 0)).collect();
    while let Some((hexagon, distance)) = queue.pop_front() {
        let known = &mut distances[hexagon.index(side)];
        if known.is_none() {
            *known = Some(distance);
            if position.stone(hexagon) == Some(colour) {
                queue.extend(hexagon.neighbours(side).map(|next| (next, distance + 1)));
            }
        }
    }
    distances
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::hex::state::Hex;

    #[test]
    fn the_chain_is_the_shortest_way_across() {
        let chain = Hex::after(3, false, "a1 a2 b1 a3 b2 c3 b3").chain();
        assert_eq!(
            chain.iter().map(Hexagon::to_string).collect::<Vec<_>>(),
            ["b1", "b2", "b3"]
        );
    }

    #[test]
    fn a_winning_cell_is_found_only_for_the_player_to_move() {
        let found = |moves| winning_cell(Hex::after(3, false, moves).position());
        assert_eq!(found("a1 c1 a3 c2"), Hexagon::parse("a2", 3).ok());
        assert_eq!(found("a1 c1 a3"), None);
        assert_eq!(found("a1 a3 b1 c1 c3"), Hexagon::parse("b2", 3).ok());
    }
}
