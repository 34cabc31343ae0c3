//! Our fastest move-by-move union-find, built to take few unpredictable branches.
//!
//! Like neighbours that touch each other are in one group already, so a stone needs to meet only one
//! of each unbroken *arc* of them. Three moves in four see one arc or none: they copy a label or take
//! a new one, with no find. Only the rest join groups, and only they can win. The sets hold labels,
//! not cells, which makes the forest a quarter of the size.

use std::hint::select_unpredictable;

use super::referee::{Referee, Steps};
use crate::games::cpu::prefetch;
use crate::games::hex::board::{Colour, Hexagon};

/// A node of the forest. The lower of two roots stays the root: it is older, so likely the larger.
type Label = u32;

/// The edges have the lowest labels, so a group that touches an edge has that edge as its root.
const EDGES: [[Label; 2]; 2] = [[0, 1], [2, 3]];
const FIRST_FREE: Label = 4;

/// For each ring of six bits, those that are set and follow one that is not.
const ARC_STARTS: [u8; 64] = {
    // A full ring is one arc that starts nowhere, so it keeps this 1.
    let mut table = [1; 64];
    let mut ring = 0;
    while ring < 63 {
        table[ring as usize] = ring & !(ring << 1 | ring >> 5);
        ring += 1;
    }
    table
};

/// A label above a bit for each colour, so that one read tells both.
#[derive(Clone, Copy)]
struct Stone(u32);

const EMPTY: Stone = Stone(0);

impl Stone {
    #[inline]
    fn new(colour: Colour, label: Label) -> Self {
        Self(label << 2 | 1 << colour as u32)
    }

    #[inline]
    fn label(self) -> Label {
        self.0 >> 2
    }
}

/// The board has a border of stones that stand for the edges, so no cell is a special case.
#[derive(Clone)]
pub struct Tuned {
    width: usize,
    stones: Vec<Stone>,
    parents: Vec<Label>,
    next_label: Label,
}

impl Referee for Tuned {
    fn new(side: usize) -> Self {
        let width = side + 2;
        let mut stones = vec![EMPTY; width * width];
        for along in 1..=side {
            let red = [along, (side + 1) * width + along];
            let blue = [along * width, along * width + side + 1];
            for (colour, cells) in [(Colour::Red, red), (Colour::Blue, blue)] {
                for (cell, edge) in cells.into_iter().zip(EDGES[colour as usize]) {
                    stones[cell] = Stone::new(colour, edge);
                }
            }
        }
        // The stones of a colour that took new labels touch neither each other nor that colour's
        // edges, and no more than a third of the cells can do that.
        let mut parents = vec![0; FIRST_FREE as usize + 2 * (side * side / 3) + 1];
        parents[..FIRST_FREE as usize].copy_from_slice(EDGES.as_flattened());
        Self {
            width,
            stones,
            parents,
            next_label: FIRST_FREE,
        }
    }

    #[inline(always)]
    fn place(&mut self, hexagon: Hexagon, colour: Colour, steps: &mut impl Steps) -> bool {
        let around = self.around(hexagon);
        let mut arcs = arc_starts(&around, colour);
        let first_of = |arcs: u8| around[arcs.trailing_zeros() as usize % 8].label();

        let alone = arcs == 0;
        let mut label = select_unpredictable(alone, self.next_label, first_of(arcs));
        self.parents[self.next_label as usize] = self.next_label;
        self.next_label += Label::from(alone);
        steps.add(u64::from(!alone));

        arcs &= arcs.wrapping_sub(1);
        if arcs != 0 {
            label = find(&mut self.parents, label, steps);
            while arcs != 0 {
                steps.add(1);
                let other = find(&mut self.parents, first_of(arcs), steps);
                let (root, child) = (label.min(other), label.max(other));
                if [root, child] == EDGES[colour as usize] {
                    return true;
                }
                self.parents[child as usize] = root;
                label = root;
                arcs &= arcs - 1;
            }
        }
        let cell = self.upper_left(hexagon) + self.width;
        self.stones[cell] = Stone::new(colour, label);
        false
    }

    #[inline(always)]
    fn expect(&self, hexagon: Hexagon) {
        for row in 0..3 {
            prefetch(&self.stones, self.upper_left(hexagon) + row * self.width);
        }
    }
}

impl Tuned {
    #[inline(always)]
    fn upper_left(&self, hexagon: Hexagon) -> usize {
        hexagon.index(self.width) + 1
    }

    /// The neighbours clockwise from the upper left, filled out so that any three bits index them.
    #[inline(always)]
    fn around(&self, hexagon: Hexagon) -> [Stone; 8] {
        let (own, below) = (self.width, 2 * self.width);
        let near = &self.stones[self.upper_left(hexagon)..][..=below];
        [
            near[0],
            near[1],
            near[own + 1],
            near[below],
            near[below - 1],
            near[own - 1],
            EMPTY,
            EMPTY,
        ]
    }
}

/// A bit for the first neighbour of each arc of `colour`.
#[inline(always)]
fn arc_starts(around: &[Stone; 8], colour: Colour) -> u8 {
    let like = around
        .iter()
        .rev()
        .fold(0, |like, stone| 2 * like + (stone.0 & 1 << colour as u32));
    ARC_STARTS[(like >> colour as u32) as usize % 64]
}

/// Nearly every path has two links at most, so two are followed without asking; a root is its own parent.
#[inline(always)]
fn find(parents: &mut [Label], label: Label, steps: &mut impl Steps) -> Label {
    let parent = parents[label as usize];
    let mut root = parents[parent as usize];
    steps.add(u64::from(parent != label) + u64::from(root != parent));
    while parents[root as usize] != root {
        root = parents[root as usize];
        steps.add(1);
    }
    parents[parent as usize] = root;
    parents[label as usize] = root;
    root
}
