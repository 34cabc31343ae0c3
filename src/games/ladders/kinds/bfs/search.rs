//! The two breadth-first searches under test: the textbook version, and a version without a visited
//! set that student reports often use.

use std::collections::VecDeque;

use crate::games::ladders::board::track::{Track, TrackSquare};
use crate::games::ladders::rules::Finish;

/// The faces of the die.
const FACES: u8 = 6;
/// The node limit of the tree search. It is enough for any game of seven rolls, and takes about 60
/// MB.
const MAX_TREE_NODES: usize = 1_000_000;

/// What a search found.
#[derive(Debug, PartialEq, Eq)]
pub enum BfsAnswer {
    /// The dice of a shortest game.
    Dice(Vec<u8>),
    Unreachable,
    /// The search reached its node limit.
    Capped,
}

/// A search's answer and its cost.
pub struct BfsReport {
    pub answer: BfsAnswer,
    /// The number of nodes that were put in the queue.
    pub nodes: usize,
    pub queue_peak: usize,
}

/// Textbook breadth-first search. Each square enters the queue once, and records the roll that
/// first reached it.
pub fn visited(track: &Track) -> BfsReport {
    const UNSEEN: u8 = 0;
    let mut came_by = vec![UNSEEN; track.goal() as usize + 1];
    let mut came_from = vec![0; came_by.len()];
    let mut queue = CountingQueue::new(track.start);
    while let Some(square) = queue.pop() {
        for die in 1..=FACES {
            let next = track.after(square, die, Finish::Exact);
            if came_by[next as usize] == UNSEEN && next != track.start {
                came_by[next as usize] = die;
                came_from[next as usize] = square;
                queue.push(next);
            }
            if next == track.goal() {
                let back = std::iter::successors(Some(next), |&at: &TrackSquare| {
                    Some(came_from[at as usize])
                });
                let squares = back.take_while(|&at| at != track.start);
                let mut dice: Vec<u8> = squares.map(|at| came_by[at as usize]).collect();
                dice.reverse();
                return queue.report(BfsAnswer::Dice(dice));
            }
        }
    }
    queue.report(BfsAnswer::Unreachable)
}

/// Breadth-first search with no visited set. Every node enqueues all six children, each with its
/// own copy of the dice so far.
pub fn tree(track: &Track) -> BfsReport {
    let mut queue = CountingQueue::new((track.start, Vec::new()));
    while let Some((square, so_far)) = queue.pop() {
        for die in 1..=FACES {
            if queue.nodes == MAX_TREE_NODES {
                return queue.report(BfsAnswer::Capped);
            }
            let next = track.after(square, die, Finish::Exact);
            let dice = [&so_far[..], &[die]].concat();
            let found = (next == track.goal()).then(|| dice.clone());
            queue.push((next, dice));
            if let Some(dice) = found {
                return queue.report(BfsAnswer::Dice(dice));
            }
        }
    }
    unreachable!("every node has children, so the queue never empties")
}

/// A queue that records its total number of nodes and its peak length.
struct CountingQueue<T> {
    waiting: VecDeque<T>,
    nodes: usize,
    peak: usize,
}

impl<T> CountingQueue<T> {
    fn new(root: T) -> Self {
        Self {
            waiting: VecDeque::from([root]),
            nodes: 1,
            peak: 1,
        }
    }

    fn push(&mut self, node: T) {
        self.waiting.push_back(node);
        self.nodes += 1;
        self.peak = self.peak.max(self.waiting.len());
    }

    fn pop(&mut self) -> Option<T> {
        self.waiting.pop_front()
    }

    fn report(self, answer: BfsAnswer) -> BfsReport {
        BfsReport {
            answer,
            nodes: self.nodes,
            queue_peak: self.peak,
        }
    }
}
