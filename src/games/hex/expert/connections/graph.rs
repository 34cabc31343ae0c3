//! The board from one player's point of view: the empty cells, that player's groups of stones, and
//! the direct connections between them.

use super::super::super::board::{Colour, Hexagon};
use super::super::grid::{GridCell, PatternGrid};
use super::carrier::Carrier;

/// The number of groups that stand for the player's edges, each with the stones that touch it. They
/// are the first groups.
pub(super) const EDGE_GROUPS: usize = 2;

/// A direct connection from one empty cell to another.
#[derive(Clone, Copy)]
pub(super) struct CellLink<const WORDS: usize> {
    /// The index of the other empty cell.
    pub end: usize,
    /// The two cells inside a bridge. It is empty if the cells touch or border the same group.
    pub carrier: Carrier<WORDS>,
}

/// The input to H-search. An empty cell is identified by its index in [`PatternGrid::empties`].
pub(super) struct ConnectionGraph<const WORDS: usize> {
    /// For each group, the empty cells that touch it.
    pub borders: Vec<Vec<usize>>,
    /// For each empty cell, the empty cells that it touches, shares a group with, or has a bridge
    /// to.
    pub links: Vec<Vec<CellLink<WORDS>>>,
}

impl<const WORDS: usize> ConnectionGraph<WORDS> {
    /// Builds the graph for `colour`, or returns `None` if that player has joined its edges
    /// already.
    pub fn new(grid: &PatternGrid, colour: Colour) -> Option<Self> {
        let borders = borders(grid, colour)?;
        let mut links: Vec<_> = grid
            .empties()
            .iter()
            .map(|&cell| adjacent_and_bridge_links(grid, cell))
            .collect();
        for border in &borders[EDGE_GROUPS..] {
            for &one in border {
                links[one].retain(|link| !border.contains(&link.end));
                let others = border.iter().filter(|&&other| other != one);
                links[one].extend(others.map(|&end| CellLink {
                    end,
                    carrier: Carrier::EMPTY,
                }));
            }
        }
        Some(Self { borders, links })
    }
}

/// The links from `cell` that need no stone: to its empty neighbours, and across empty bridges.
fn adjacent_and_bridge_links<const WORDS: usize>(
    grid: &PatternGrid,
    cell: GridCell,
) -> Vec<CellLink<WORDS>> {
    let mut links = Vec::with_capacity(16);
    for direction in 0..6 {
        let next = (direction + 1) % 6;
        let [one, other] = [direction, next].map(|way| grid.neighbour(cell, way));
        if grid.is_empty(one) {
            links.push(CellLink {
                end: grid.empty_index(one),
                carrier: Carrier::EMPTY,
            });
            let across = grid.neighbour(one, next);
            if grid.is_empty(other) && grid.is_empty(across) {
                let between = Carrier::single(grid.empty_index(one))
                    | Carrier::single(grid.empty_index(other));
                links.push(CellLink {
                    end: grid.empty_index(across),
                    carrier: between,
                });
            }
        }
    }
    links
}

/// Flood-fills the groups of `colour`, edges first, and returns the empty cells that touch each.
/// Returns `None` if one group touches both edges.
fn borders(grid: &PatternGrid, colour: Colour) -> Option<Vec<Vec<usize>>> {
    let side = grid.side();
    let edge_cells = |edge: usize| {
        let on_edge = move |hexagon: &Hexagon| hexagon.on_edges(colour, side)[edge];
        Hexagon::all(side).filter(on_edge).collect::<Vec<_>>()
    };
    let holds = |hexagon: &Hexagon| grid.holds(grid.cell(*hexagon), colour);
    // For each cell, the last group whose flood fill reached it.
    let mut reached = vec![None; side * side];
    let mut borders = Vec::new();
    let seeds = [edge_cells(0), edge_cells(1)]
        .into_iter()
        .chain(Hexagon::all(side).filter(holds).map(|stone| vec![stone]));
    for mut stack in seeds {
        let group = borders.len();
        let mut border = Vec::new();
        if group >= EDGE_GROUPS && reached[stack[0].index(side)].is_some() {
            continue;
        }
        while let Some(hexagon) = stack.pop() {
            let earlier = reached[hexagon.index(side)].replace(group);
            let cell = grid.cell(hexagon);
            match earlier {
                Some(earlier) if earlier == group => {}
                Some(_) if holds(&hexagon) => return None,
                _ if holds(&hexagon) => stack.extend(hexagon.neighbours(side)),
                _ if grid.is_empty(cell) => border.push(grid.empty_index(cell)),
                _ => {}
            }
        }
        borders.push(border);
    }
    Some(borders)
}
