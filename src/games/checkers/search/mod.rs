//! Three searches of one game tree. At one depth they all find the same value and the same move.

mod eval;
mod frontier;
mod table;
#[cfg(test)]
mod tests;
mod textbook;
mod tree;
mod tuned;

pub use eval::{Eval, Value};

use super::movegen::Rules;
use super::position::{BlackToMove, Colour, Move, Position, Turn, WhiteToMove};
use crate::support::measure::{Deadline, StackGauge};
use textbook::{alphabeta, minimax};
use tree::{Depth, INFINITY, Node, Tree, WIN};
use tuned::Tuned;

/// The deepest search, in plies.
pub(super) const MAX_DEPTH: u32 = 60;
pub(super) const DEFAULT_TABLE_MB: usize = 16;

/// A way to search.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Algorithm {
    /// Skips the moves that cannot change the value.
    Alphabeta,
    /// Visits every node.
    Minimax,
    /// Adds iterative deepening, move ordering and a transposition table.
    Tuned,
}

/// Everything that defines a search.
#[derive(Clone, Copy, Debug)]
pub struct Search {
    pub algorithm: Algorithm,
    pub rules: Rules,
    /// In plies, from 1 to 60.
    pub depth: u32,
    pub eval: Eval,
    /// Whether captures are played out past the horizon.
    pub quiescence: bool,
    /// The most memory for the table of `tuned`, in MiB.
    pub table_mb: usize,
}

impl Search {
    /// A search by the material count, with no quiescence and a table of the default size.
    pub const fn new(algorithm: Algorithm, rules: Rules, depth: u32) -> Search {
        Search {
            algorithm,
            rules,
            depth,
            eval: Eval::Material,
            quiescence: false,
            table_mb: DEFAULT_TABLE_MB,
        }
    }
}

enum Method {
    Minimax,
    Alphabeta,
    Tuned(Tuned),
}

/// A search with its working memory, all of which is allocated when it is made.
pub struct Searcher {
    method: Method,
    tree: Tree,
    depth: Depth,
}

impl Searcher {
    pub fn new(search: Search) -> Searcher {
        let Search {
            algorithm,
            rules,
            depth,
            eval,
            quiescence,
            table_mb,
        } = search;
        assert!(
            (1..=MAX_DEPTH).contains(&depth),
            "a search is 1 to {MAX_DEPTH} plies deep"
        );
        let depth = depth as Depth;
        let method = match algorithm {
            Algorithm::Minimax => Method::Minimax,
            Algorithm::Alphabeta => Method::Alphabeta,
            Algorithm::Tuned => Method::Tuned(Tuned::new(depth, table_mb << 20)),
        };
        Searcher {
            method,
            tree: Tree {
                rules,
                eval,
                quiescence,
                nodes: 0,
                stack: StackGauge::new(),
                deadline: Deadline::default(),
            },
            depth,
        }
    }

    /// The positions visited so far, roots and leaves included.
    pub fn nodes(&self) -> u64 {
        self.tree.nodes
    }

    /// The most bytes of stack that the latest call of `value` used.
    pub(super) fn stack(&self) -> u64 {
        self.tree.stack.bytes()
    }

    /// The minimax value for Black. A win in `n` plies is `1000 - n`.
    pub fn value(&mut self, position: Position) -> Value {
        self.tree.stack = StackGauge::new();
        let for_black = match position.turn {
            Colour::Black => self.root_value(self.root(position, BlackToMove)),
            Colour::White => -self.root_value(self.root(position, WhiteToMove)),
        };
        let decided = for_black.abs() > WIN / 2;
        if decided {
            for_black - for_black.signum() * self.depth
        } else {
            for_black
        }
    }

    /// The first of the best moves, given all the legal ones, of which there is at least one.
    pub(super) fn first_best(&mut self, position: Position, moves: &[Move]) -> Move {
        match (moves, position.turn) {
            (&[only], _) => only,
            (_, Colour::Black) => self.first_best_at(self.root(position, BlackToMove), moves),
            (_, Colour::White) => self.first_best_at(self.root(position, WhiteToMove), moves),
        }
    }

    /// The same, from the deepest search that ends in time.
    pub(super) fn first_best_by(
        &mut self,
        deadline: Deadline,
        position: Position,
        moves: &[Move],
    ) -> Move {
        let (deepest, mut best) = (self.depth, moves[0]);
        self.tree.deadline = deadline;
        for depth in 1..=deepest {
            self.depth = depth;
            let found = self.first_best(position, moves);
            if self.tree.deadline.has_passed() {
                break;
            }
            best = found;
        }
        (self.depth, self.tree.deadline) = (deepest, Deadline::default());
        best
    }

    fn root<T: Turn>(&self, position: Position, turn: T) -> Node<T> {
        Node {
            position: position.typed(turn),
            score: self.tree.eval.of(position),
        }
    }

    fn root_value<T: Turn>(&mut self, root: Node<T>) -> Value {
        let (tree, depth) = (&mut self.tree, self.depth);
        match &mut self.method {
            Method::Minimax => minimax(tree, root, depth),
            Method::Alphabeta => alphabeta(tree, root, depth, -INFINITY, INFINITY),
            Method::Tuned(tuned) => tuned.value(tree, root, depth),
        }
    }

    fn first_best_at<T: Turn>(&mut self, root: Node<T>, moves: &[Move]) -> Move {
        let (tree, below) = (&mut self.tree, self.depth - 1);
        if let Method::Tuned(tuned) = &mut self.method {
            let value = tuned.value(tree, root, self.depth);
            let best = moves.iter().find(|&&legal| {
                -tuned.test(tree, tree.child(root, legal), below, 1 - value) >= value
                    || tree.deadline.has_passed()
            });
            return *best.expect("some move has the value of the position");
        }
        let (mut best, mut alpha) = (moves[0], -INFINITY);
        for &legal in moves {
            let child = tree.child(root, legal);
            let value = match self.method {
                Method::Minimax => -minimax(tree, child, below),
                _ => -alphabeta(tree, child, below, -INFINITY, -alpha),
            };
            if value > alpha {
                (best, alpha) = (legal, value);
            }
        }
        best
    }
}
