//! The `tuned` win detector: a union-find specialised to Hex, with few unpredictable branches.
//!
//! Two adjacent neighbours of the same colour are in one group already, so a new stone needs to
//! join only one stone from each unbroken *arc* of its own colour around it. Three moves in four
//! have one arc or none, and so copy a label or take a new one without a find. Only the other moves
//! merge groups, and only they can win. The sets contain labels and not cells, which makes the
//! forest a quarter of the size.

use std::hint::select_unpredictable;

use super::detector::{StepCounter, WinDetector};
use crate::games::cpu::prefetch;
use crate::games::hex::board::{Colour, Hexagon};

/// A node of the forest. In a union the lower label stays the root, because it is older and so
/// probably has the larger tree.
type GroupLabel = u32;

/// The labels of Red's and Blue's two edges. They are the lowest labels, so a group that touches an
/// edge has that edge as its root.
const EDGES: [[GroupLabel; 2]; 2] = [[0, 1], [2, 3]];
/// The lowest label that does not belong to an edge.
const FIRST_FREE: GroupLabel = 4;

/// For each ring of six bits, the set bits that follow a clear bit, each of which starts an arc.
const ARC_STARTS: [u8; 64] = {
    // A full ring is one arc with no natural start, so its entry stays 1.
    let mut table = [1; 64];
    let mut ring = 0;
    while ring < 63 {
        table[ring as usize] = ring & !(ring << 1 | ring >> 5);
        ring += 1;
    }
    table
};

/// A cell's label, packed above one bit for each colour so that a single read gives both.
#[derive(Clone, Copy)]
struct LabelledStone(u32);

const EMPTY: LabelledStone = LabelledStone(0);

impl LabelledStone {
    #[inline]
    fn new(colour: Colour, label: GroupLabel) -> Self {
        Self(label << 2 | 1 << colour as u32)
    }

    #[inline]
    fn label(self) -> GroupLabel {
        self.0 >> 2
    }
}

/// The `tuned` win detector. Its board has a border of stones that represent the edges, so no cell
/// is a special case.
#[derive(Clone)]
pub struct ArcUnionFind {
    /// The side of the board, including the border.
    width: usize,
    stones: Vec<LabelledStone>,
    parents: Vec<GroupLabel>,
    next_label: GroupLabel,
}

impl WinDetector for ArcUnionFind {
    fn new(side: usize) -> Self {
        let width = side + 2;
        let mut stones = vec![EMPTY; width * width];
        for along in 1..=side {
            let red = [along, (side + 1) * width + along];
            let blue = [along * width, along * width + side + 1];
            for (colour, cells) in [(Colour::Red, red), (Colour::Blue, blue)] {
                for (cell, edge) in cells.into_iter().zip(EDGES[colour as usize]) {
                    stones[cell] = LabelledStone::new(colour, edge);
                }
            }
        }
        // Stones of one colour that took new labels touch neither each other nor that colour's
        // edges. At most a third of the cells can hold such stones.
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
    fn place(&mut self, hexagon: Hexagon, colour: Colour, steps: &mut impl StepCounter) -> bool {
        let neighbours = self.neighbours(hexagon);
        let mut arcs = arc_starts(&neighbours, colour);
        let first_arc_label = |arcs: u8| neighbours[arcs.trailing_zeros() as usize % 8].label();

        let is_isolated = arcs == 0;
        let mut label = select_unpredictable(is_isolated, self.next_label, first_arc_label(arcs));
        self.parents[self.next_label as usize] = self.next_label;
        self.next_label += GroupLabel::from(is_isolated);
        steps.add(u64::from(!is_isolated));

        arcs &= arcs.wrapping_sub(1);
        if arcs != 0 {
            label = find(&mut self.parents, label, steps);
            while arcs != 0 {
                steps.add(1);
                let other = find(&mut self.parents, first_arc_label(arcs), steps);
                let root = label.min(other);
                let child = label.max(other);
                if [root, child] == EDGES[colour as usize] {
                    return true;
                }
                self.parents[child as usize] = root;
                label = root;
                arcs &= arcs - 1;
            }
        }
        let cell = self.upper_left(hexagon) + self.width;
        self.stones[cell] = LabelledStone::new(colour, label);
        false
    }

    #[inline(always)]
    fn prefetch_cell(&self, hexagon: Hexagon) {
        for row in 0..3 {
            prefetch(&self.stones, self.upper_left(hexagon) + row * self.width);
        }
    }
}

impl ArcUnionFind {
    /// The index in `stones` of a cell's upper left neighbour.
    #[inline(always)]
    fn upper_left(&self, hexagon: Hexagon) -> usize {
        hexagon.index(self.width) + 1
    }

    /// A cell's neighbours clockwise from the upper left, padded to eight so that any three-bit
    /// index is in bounds.
    #[inline(always)]
    fn neighbours(&self, hexagon: Hexagon) -> [LabelledStone; 8] {
        // The offsets of the cell itself and of its lower right neighbour.
        let own = self.width;
        let below = 2 * self.width;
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
fn arc_starts(neighbours: &[LabelledStone; 8], colour: Colour) -> u8 {
    let ring = neighbours
        .iter()
        .rev()
        .fold(0, |ring, stone| 2 * ring + (stone.0 & 1 << colour as u32));
    ARC_STARTS[(ring >> colour as u32) as usize % 64]
}

/// The root of `label`, with path compression. Nearly every path has at most two links, so two are
/// followed unconditionally. That is safe because a root is its own parent.
#[inline(always)]
fn find(parents: &mut [GroupLabel], label: GroupLabel, steps: &mut impl StepCounter) -> GroupLabel {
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
