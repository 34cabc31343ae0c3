//! The textbook disjoint-set forests, and the one plain way in which a game uses them all.

use super::referee::{Referee, Steps};
use crate::games::hex::board::{Colour, Hexagon};

type Node = u32;

pub trait DisjointSets {
    fn singletons(count: usize) -> Self;
    fn find(&mut self, node: Node, steps: &mut impl Steps) -> Node;
    fn union(&mut self, a: Node, b: Node, steps: &mut impl Steps);
}

/// A node for each cell, and after them one for each of the four edges.
pub struct Joined<S> {
    side: usize,
    stones: Vec<Option<Colour>>,
    sets: S,
}

impl<S: DisjointSets> Referee for Joined<S> {
    fn new(side: usize) -> Self {
        Self {
            side,
            stones: vec![None; side * side],
            sets: S::singletons(side * side + 4),
        }
    }

    fn place(&mut self, hexagon: Hexagon, colour: Colour, steps: &mut impl Steps) -> bool {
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
                sets.union(stone as Node, neighbour as Node, steps);
            }
        }
        let edges = [0, 1].map(|edge| (stones.len() + 2 * colour as usize + edge) as Node);
        for (edge, touched) in edges.into_iter().zip(hexagon.on_edges(colour, side)) {
            if touched {
                sets.union(stone as Node, edge, steps);
            }
        }
        sets.find(edges[0], steps) == sets.find(edges[1], steps)
    }
}

pub type Naive = Forest<false, false>;
pub type Compress = Forest<true, false>;
pub type Rank = Forest<false, true>;
pub type RankCompress = Forest<true, true>;

/// Trees of parent links. Without ranks, a union hangs the first root under the second.
pub struct Forest<const COMPRESS: bool, const RANK: bool> {
    parents: Vec<Node>,
    ranks: Vec<u8>,
}

impl<const COMPRESS: bool, const RANK: bool> DisjointSets for Forest<COMPRESS, RANK> {
    fn singletons(count: usize) -> Self {
        Self {
            parents: (0..count as Node).collect(),
            ranks: vec![0; if RANK { count } else { 0 }],
        }
    }

    fn find(&mut self, mut node: Node, steps: &mut impl Steps) -> Node {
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

    fn union(&mut self, a: Node, b: Node, steps: &mut impl Steps) {
        let (mut child, mut parent) = (self.find(a, steps) as usize, self.find(b, steps) as usize);
        if RANK && child != parent {
            if self.ranks[child] > self.ranks[parent] {
                (child, parent) = (parent, child);
            } else if self.ranks[child] == self.ranks[parent] {
                self.ranks[parent] += 1;
            }
        }
        self.parents[child] = parent as Node;
    }
}

/// Rem's algorithm: no node is numbered above its parent, so a union can climb both paths at once,
/// splice them together as it goes, and stop where they meet.
pub struct Rem {
    parents: Vec<Node>,
}

impl DisjointSets for Rem {
    fn singletons(count: usize) -> Self {
        Self {
            parents: (0..count as Node).collect(),
        }
    }

    fn find(&mut self, mut node: Node, steps: &mut impl Steps) -> Node {
        while self.parents[node as usize] != node {
            node = self.parents[node as usize];
            steps.add(1);
        }
        node
    }

    fn union(&mut self, mut a: Node, mut b: Node, steps: &mut impl Steps) {
        let parents = &mut self.parents;
        loop {
            let (mut above_a, mut above_b) = (parents[a as usize], parents[b as usize]);
            if above_a == above_b {
                // Both links were read to learn this, though neither is climbed.
                steps.add(u64::from(above_a != a) + u64::from(above_b != b));
                return;
            }
            if above_a > above_b {
                (a, b, above_a, above_b) = (b, a, above_b, above_a);
            }
            parents[a as usize] = above_b;
            if above_a == a {
                steps.add(u64::from(above_b != b));
                return;
            }
            a = above_a;
            steps.add(1);
        }
    }
}
