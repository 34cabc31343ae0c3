//! Three exact searches of the game tree: minimax, alpha-beta and `tuned`. At the same depth, all
//! three find the same value and the same move.

mod eval;
mod frontier;
mod table;
#[cfg(test)]
mod tests;
mod textbook;
mod tree;
mod tuned;

pub use eval::{Eval, Points};

use super::movegen::CheckersRules;
use super::position::{BlackToMove, Colour, Move, Position, SideToMove, WhiteToMove};
use crate::support::measure::{Deadline, StackGauge};
use textbook::{alphabeta, minimax};
use tree::{Depth, GameTree, INFINITY, ScoredPosition, WIN};
use tuned::MtdfSearch;

/// The deepest search, in plies.
pub(super) const MAX_DEPTH: u32 = 60;
/// The default limit on the transposition table, in MiB.
pub(super) const DEFAULT_TABLE_MB: usize = 16;

/// The algorithm that computes the minimax value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum MinimaxVariant {
    /// Skips the moves that cannot change the value.
    Alphabeta,
    /// Visits every node.
    Minimax,
    /// Adds iterative deepening, move ordering and a transposition table.
    Tuned,
}

/// The settings of an exact search.
#[derive(Clone, Copy, Debug)]
pub struct MinimaxConfig {
    pub algorithm: MinimaxVariant,
    pub rules: CheckersRules,
    /// The search depth in plies, from 1 to 60.
    pub depth: u32,
    pub eval: Eval,
    /// Whether captures are played out past the horizon.
    pub quiescence: bool,
    /// The limit on the transposition table of `tuned`, in MiB.
    pub table_mb: usize,
}

impl MinimaxConfig {
    /// Settings with the material evaluation, no quiescence and a table of the default size.
    pub const fn new(algorithm: MinimaxVariant, rules: CheckersRules, depth: u32) -> MinimaxConfig {
        MinimaxConfig {
            algorithm,
            rules,
            depth,
            eval: Eval::Material,
            quiescence: false,
            table_mb: DEFAULT_TABLE_MB,
        }
    }
}

/// An algorithm together with its working memory, if it needs any.
enum AlgorithmState {
    Minimax,
    Alphabeta,
    Tuned(MtdfSearch),
}

/// An exact search that is ready to run. All its working memory is allocated when it is created.
pub struct MinimaxSearcher {
    state: AlgorithmState,
    tree: GameTree,
    depth: Depth,
}

impl MinimaxSearcher {
    /// Allocates a searcher.
    ///
    /// # Panics
    /// If the depth is not from 1 to 60.
    pub fn new(config: MinimaxConfig) -> MinimaxSearcher {
        let MinimaxConfig {
            algorithm,
            rules,
            depth,
            eval,
            quiescence,
            table_mb,
        } = config;
        assert!(
            (1..=MAX_DEPTH).contains(&depth),
            "a search is 1 to {MAX_DEPTH} plies deep"
        );
        let depth = depth as Depth;
        let state = match algorithm {
            MinimaxVariant::Minimax => AlgorithmState::Minimax,
            MinimaxVariant::Alphabeta => AlgorithmState::Alphabeta,
            MinimaxVariant::Tuned => AlgorithmState::Tuned(MtdfSearch::new(depth, table_mb << 20)),
        };
        MinimaxSearcher {
            state,
            tree: GameTree {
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

    /// The number of positions visited so far, including roots and leaves.
    pub fn nodes(&self) -> u64 {
        self.tree.nodes
    }

    /// The peak stack use of the latest call of [`value`](Self::value), in bytes.
    pub(super) fn stack(&self) -> u64 {
        self.tree.stack.bytes()
    }

    /// The minimax value for Black. A win in `n` plies is `1000 - n`.
    pub fn value(&mut self, position: Position) -> Points {
        self.tree.stack = StackGauge::new();
        let for_black = match position.turn {
            Colour::Black => self.root_value(self.root(position, BlackToMove)),
            Colour::White => -self.root_value(self.root(position, WhiteToMove)),
        };
        let is_forced_result = for_black.abs() > WIN / 2;
        if is_forced_result {
            for_black - for_black.signum() * self.depth
        } else {
            for_black
        }
    }

    /// The first move in `moves` that has the best value. `moves` must hold all the legal moves,
    /// and must not be empty.
    pub(super) fn first_best(&mut self, position: Position, moves: &[Move]) -> Move {
        match (moves, position.turn) {
            (&[only], _) => only,
            (_, Colour::Black) => self.first_best_at(self.root(position, BlackToMove), moves),
            (_, Colour::White) => self.first_best_at(self.root(position, WhiteToMove), moves),
        }
    }

    /// Like [`first_best`](Self::first_best), but deepens one ply at a time and returns the move
    /// from the deepest search that finishes before `deadline`.
    pub(super) fn first_best_before(
        &mut self,
        deadline: Deadline,
        position: Position,
        moves: &[Move],
    ) -> Move {
        let max_depth = self.depth;
        let mut best = moves[0];
        self.tree.deadline = deadline;
        for depth in 1..=max_depth {
            self.depth = depth;
            let found = self.first_best(position, moves);
            if self.tree.deadline.has_passed() {
                break;
            }
            best = found;
        }
        self.depth = max_depth;
        self.tree.deadline = Deadline::default();
        best
    }

    fn root<T: SideToMove>(&self, position: Position, turn: T) -> ScoredPosition<T> {
        ScoredPosition {
            position: position.typed(turn),
            score: self.tree.eval.score(position),
        }
    }

    /// The value of the root for the side to move.
    fn root_value<T: SideToMove>(&mut self, root: ScoredPosition<T>) -> Points {
        let tree = &mut self.tree;
        let depth = self.depth;
        match &mut self.state {
            AlgorithmState::Minimax => minimax(tree, root, depth),
            AlgorithmState::Alphabeta => alphabeta(tree, root, depth, -INFINITY, INFINITY),
            AlgorithmState::Tuned(tuned) => tuned.value(tree, root, depth),
        }
    }

    /// [`first_best`](Self::first_best) for a side to move that is known at compile time.
    fn first_best_at<T: SideToMove>(&mut self, root: ScoredPosition<T>, moves: &[Move]) -> Move {
        let tree = &mut self.tree;
        let child_depth = self.depth - 1;
        if let AlgorithmState::Tuned(tuned) = &mut self.state {
            let value = tuned.value(tree, root, self.depth);
            let best = moves.iter().find(|&&legal| {
                -tuned.test(tree, tree.child(root, legal), child_depth, 1 - value) >= value
                    || tree.deadline.has_passed()
            });
            return *best.expect("some move has the value of the position");
        }
        let mut best = moves[0];
        let mut alpha = -INFINITY;
        for &legal in moves {
            let child = tree.child(root, legal);
            let value = match self.state {
                AlgorithmState::Minimax => -minimax(tree, child, child_depth),
                _ => -alphabeta(tree, child, child_depth, -INFINITY, -alpha),
            };
            if value > alpha {
                best = legal;
                alpha = value;
            }
        }
        best
    }
}
