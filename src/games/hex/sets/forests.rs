//! The textbook union-find structures, and a win detector that works with any of them.

use super::detector::{StepCounter, WinDetector};
use crate::games::hex::board::{Colour, Hexagon};

/// An element of a union-find: a cell or an edge of the board.
type SetElement = u32;

/// A union-find structure that counts the parent links it follows.
pub trait DisjointSets {
    fn singletons(count: usize) -> Self;
    fn find(&mut self, node: SetElement, steps: &mut impl StepCounter) -> SetElement;
    fn union(&mut self, a: SetElement, b: SetElement, steps: &mut impl StepCounter);
}

/// A win detector on top of the union-find `S`, with one node for each cell followed by one for
/// each of the four edges.
pub struct UnionFindDetector<S> {
    side: usize,
    stones: Vec<Option<Colour>>,
    sets: S,
}

impl<S: DisjointSets> WinDetector for UnionFindDetector<S> {
    fn new(side: usize) -> Self {
        Self {
            side,
            stones: vec![None; side * side],
            sets: S::singletons(side * side + 4),
        }
    }

    fn place(&mut self, hexagon: Hexagon, colour: Colour, steps: &mut impl StepCounter) -> bool {
        let Self {
            side,
            ref mut stones,
            ref mut sets,
        } = *self;
        let stone = hexagon.index(side);
        stones[stone] = Some(colour);
        for neighbour in hexagon
            .neighbours(side)
            .map(|neighbour| neighbour.index(side))
        {
            if stones[neighbour] == Some(colour) {
                sets.union(stone as SetElement, neighbour as SetElement, steps);
            }
        }
        let edges = [0, 1].map(|edge| (stones.len() + 2 * colour as usize + edge) as SetElement);
        for (edge, touched) in edges.into_iter().zip(hexagon.on_edges(colour, side)) {
            if touched {
                sets.union(stone as SetElement, edge, steps);
            }
        }
        sets.find(edges[0], steps) == sets.find(edges[1], steps)
    }
}

/// A forest with neither optimisation.
pub type Naive = Forest<false, false>;
/// A forest with path compression.
pub type Compress = Forest<true, false>;
/// A forest with union by rank.
pub type Rank = Forest<false, true>;
/// A forest with both union by rank and path compression.
pub type RankCompress = Forest<true, true>;

/// A disjoint-set forest, with optional path compression and union by rank. Without ranks, a union
/// makes the first root a child of the second.
pub struct Forest<const COMPRESS: bool, const RANK: bool> {
    parents: Vec<SetElement>,
    ranks: Vec<u8>,
}

impl<const COMPRESS: bool, const RANK: bool> DisjointSets for Forest<COMPRESS, RANK> {
    fn singletons(count: usize) -> Self {
        Self {
            parents: (0..count as SetElement).collect(),
            ranks: vec![0; if RANK { count } else { 0 }],
        }
    }

    fn find(&mut self, mut node: SetElement, steps: &mut impl StepCounter) -> SetElement {
        let mut root = node;
        while self.parents[root as usize] != root {
            root = self.parents[root as usize];
            steps.add(1);
        }
        // The second pass goes over the same links, so they are not counted again.
        while COMPRESS && node != root {
            node = std::mem::replace(&mut self.parents[node as usize], root);
        }
        root
    }

    fn union(&mut self, a: SetElement, b: SetElement, steps: &mut impl StepCounter) {
        let mut child = self.find(a, steps) as usize;
        let mut parent = self.find(b, steps) as usize;
        if RANK && child != parent {
            if self.ranks[child] > self.ranks[parent] {
                std::mem::swap(&mut child, &mut parent);
            } else if self.ranks[child] == self.ranks[parent] {
                self.ranks[parent] += 1;
            }
        }
        self.parents[child] = parent as SetElement;
    }
}

/// Rem's algorithm. No node has a higher number than its parent, so a union can climb both paths at
/// once, splice them together as it goes, and stop where they meet.
pub struct Rem {
    parents: Vec<SetElement>,
}

impl DisjointSets for Rem {
    fn singletons(count: usize) -> Self {
        Self {
            parents: (0..count as SetElement).collect(),
        }
    }

    fn find(&mut self, mut node: SetElement, steps: &mut impl StepCounter) -> SetElement {
        while self.parents[node as usize] != node {
            node = self.parents[node as usize];
            steps.add(1);
        }
        node
    }

    fn union(&mut self, mut a: SetElement, mut b: SetElement, steps: &mut impl StepCounter) {
        let parents = &mut self.parents;
        loop {
            let mut parent_a = parents[a as usize];
            let mut parent_b = parents[b as usize];
            if parent_a == parent_b {
                // Both links were read to learn this, though neither is climbed.
                steps.add(u64::from(parent_a != a) + u64::from(parent_b != b));
                return;
            }
            if parent_a > parent_b {
                std::mem::swap(&mut a, &mut b);
                std::mem::swap(&mut parent_a, &mut parent_b);
            }
            parents[a as usize] = parent_b;
            if parent_a == a {
                steps.add(u64::from(parent_b != b));
                return;
            }
            a = parent_a;
            steps.add(1);
        }
    }
}
