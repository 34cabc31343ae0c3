//! The board as one side can use it: the empty cells, its groups, and which of them touch.

use super::super::super::board::{Colour, Hexagon};
use super::super::grid::{Cell, Grid};
use super::carrier::Carrier;

/// The first two groups are the side's edges, with the stones that touch them.
pub(super) const EDGES: usize = 2;

pub(super) struct Graph<const WORDS: usize> {
    /// For each group, the empty cells beside it, by their places among the grid's.
    pub borders: Vec<Vec<usize>>,
    /// For each empty cell, those that it touches, shares a group with, or has a bridge to.
    pub links: Vec<Vec<(usize, Carrier<WORDS>)>>,
}

impl<const WORDS: usize> Graph<WORDS> {
    /// `None` if the side has joined its edges already.
    pub fn of(grid: &Grid, colour: Colour) -> Option<Self> {
        let borders = borders(grid, colour)?;
        let mut links: Vec<_> = grid
            .empties()
            .iter()
            .map(|&cell| bare_links(grid, cell))
            .collect();
        for border in &borders[EDGES..] {
            for &one in border {
                links[one].retain(|(other, _)| !border.contains(other));
                let others = border.iter().filter(|&&other| other != one);
                links[one].extend(others.map(|&other| (other, Carrier::NONE)));
            }
        }
        Some(Self { borders, links })
    }
}

fn bare_links<const WORDS: usize>(grid: &Grid, cell: Cell) -> Vec<(usize, Carrier<WORDS>)> {
    let mut links = Vec::with_capacity(16);
    for direction in 0..6 {
        let next = (direction + 1) % 6;
        let [one, other] = [direction, next].map(|way| grid.neighbour(cell, way));
        if grid.is_empty(one) {
            links.push((grid.place(one), Carrier::NONE));
            let across = grid.neighbour(one, next);
            if grid.is_empty(other) && grid.is_empty(across) {
                let between = Carrier::of(grid.place(one)) | Carrier::of(grid.place(other));
                links.push((grid.place(across), between));
            }
        }
    }
    links
}

fn borders(grid: &Grid, colour: Colour) -> Option<Vec<Vec<usize>>> {
    let side = grid.side();
    let along = |edge: usize| {
        let on_edge = move |hexagon: &Hexagon| hexagon.on_edges(colour, side)[edge];
        Hexagon::all(side).filter(on_edge).collect::<Vec<_>>()
    };
    let holds = |hexagon: &Hexagon| grid.holds(grid.cell(*hexagon), colour);
    // The last group that came to each cell.
    let mut reached = vec![None; side * side];
    let mut borders = Vec::new();
    let seeds = [along(0), along(1)]
        .into_iter()
        .chain(Hexagon::all(side).filter(holds).map(|stone| vec![stone]));
    for mut waiting in seeds {
        let (group, mut border) = (borders.len(), Vec::new());
        if group >= EDGES && reached[waiting[0].index(side)].is_some() {
            continue;
        }
        while let Some(hexagon) = waiting.pop() {
            let (earlier, cell) = (
                reached[hexagon.index(side)].replace(group),
                grid.cell(hexagon),
            );
            match earlier {
                Some(earlier) if earlier == group => {}
                Some(_) if holds(&hexagon) => return None,
                _ if holds(&hexagon) => waiting.extend(hexagon.neighbours(side)),
                _ if grid.is_empty(cell) => border.push(grid.place(cell)),
                _ => {}
            }
        }
        borders.push(border);
    }
    Some(borders)
}
