//! The expert's search: principal variation search (PVS) with iterative deepening, a transposition
//! table and late move reductions.

use std::ops::ControlFlow::{Break, Continue};
use std::time::Duration;

use super::super::movegen::CheckersRules;
use super::super::position::{BlackToMove, Colour, Move, Position, SideToMove, WhiteToMove};
use super::super::state::{Checkers, MAX_IDLE_PLIES};
use super::evaluation::{Evaluator, ExpertScore, WIN};
use super::network::Network;
use super::ordering::MoveOrdering;
use super::table::{HashEntry, HashTable, PositionHash, hash_position};
use crate::support::measure::Deadline;
use crate::support::random::Stream;

/// The last iteration of deepening. The transposition table stores a depth in six bits.
const MAX_DEPTH: i32 = 60;
/// The distance from the root at which the search always stops and resolves captures.
const MAX_PLY: usize = 200;
/// How often the search reads the clock, which costs too much to read at every node.
const NODES_PER_CLOCK_CHECK: u64 = 256;
/// The approximate speed of the search. It is used only to size the table for a time limit.
const NODES_PER_SECOND: f64 = 8e6;
/// Late move reductions apply only with at least this many plies left to search.
const MIN_REDUCTION_DEPTH: i32 = 3;
/// A position can first recur after two moves by each side.
const MIN_REPETITION_PLIES: usize = 4;

/// A feature of the search that the `without` setting can turn off, to measure its worth.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum PvsFeature {
    /// No feature: `without = "nothing"` gives the full search.
    Nothing,
    /// Positions that were searched before give their score or their best move.
    Table,
    /// Steps that caused cut-offs elsewhere are tried first.
    History,
    /// Late moves are searched less deeply, unless they then look good.
    Reductions,
}

/// The budget for one move. The search stops at whichever limit it reaches first.
#[derive(Clone, Copy)]
pub struct NodeBudget {
    pub nodes: u64,
    pub time: Option<Duration>,
}

/// The best move that a search found, with its score for the side to move.
#[derive(Clone, Copy)]
pub struct ScoredMove {
    pub best: Move,
    pub score: ExpertScore,
}

/// The ply counts of one node in the search.
#[derive(Clone, Copy)]
struct PlyCounts {
    /// Plies left to search.
    depth: i32,
    /// Plies from the root.
    ply: usize,
    /// Plies since the last capture or man's move.
    idle: usize,
}

impl PlyCounts {
    /// The counts for the child that is reached by playing `played` in `position`.
    #[inline(always)]
    fn after<T: SideToMove>(self, position: Position<T>, played: Move) -> PlyCounts {
        let idle = if position.is_irreversible(played) {
            0
        } else {
            self.idle + 1
        };
        PlyCounts {
            depth: self.depth - 1,
            ply: self.ply + 1,
            idle,
        }
    }

    /// These counts with the remaining depth reduced by `plies`.
    fn reduced_by(self, plies: i32) -> PlyCounts {
        PlyCounts {
            depth: self.depth - plies,
            ..self
        }
    }
}

/// The expert's search, with the tables that it keeps for a whole game.
pub struct PvsSearcher<'a> {
    without: PvsFeature,
    evaluator: Evaluator<'a>,
    table: HashTable,
    ordering: MoveOrdering,
    rules: CheckersRules,
    /// Hashes for detecting repetition: the game's positions that could still recur, followed by
    /// the positions on the line being searched.
    line: Vec<PositionHash>,
    nodes_left: u64,
    deadline: Deadline,
}

impl<'a> PvsSearcher<'a> {
    /// A searcher that evaluates with `network`, and has the feature `without` turned off.
    pub fn new(network: &'a Network, without: PvsFeature) -> Self {
        Self {
            without,
            evaluator: Evaluator::new(network),
            table: HashTable::default(),
            ordering: MoveOrdering::new(),
            rules: CheckersRules::English,
            line: Vec::new(),
            nodes_left: 0,
            deadline: Deadline::default(),
        }
    }

    /// Searches for the best move in a game that is not over. `stream` breaks ties.
    pub fn choose(
        &mut self,
        game: &Checkers,
        limits: NodeBudget,
        stream: &mut Stream,
    ) -> ScoredMove {
        self.deadline = limits.time.map_or_else(Deadline::default, Deadline::after);
        let affordable_nodes = limits
            .time
            .map_or(f64::MAX, |time| time.as_secs_f64() * NODES_PER_SECOND);
        self.table
            .reserve(limits.nodes.min(affordable_nodes as u64));
        self.rules = game.rules;
        self.nodes_left = limits.nodes;
        self.line.clear();
        self.line
            .extend(game.idle.iter().copied().map(hash_position));
        self.line.push(hash_position(game.position));
        let mut moves = game.sorted_moves();
        stream.shuffle(&mut moves);
        let root = PlyCounts {
            depth: 0,
            ply: 0,
            idle: game.idle.len(),
        };
        let score = match game.position.turn {
            Colour::Black => self.deepen(game.position.typed(BlackToMove), &mut moves, root),
            Colour::White => self.deepen(game.position.typed(WhiteToMove), &mut moves, root),
        };
        ScoredMove {
            best: moves[0],
            score,
        }
    }

    /// Deepens the search until the budget runs out or the result is decided. Returns the best
    /// score, and leaves the best move first in `moves`.
    fn deepen<T: SideToMove>(
        &mut self,
        position: Position<T>,
        moves: &mut [Move],
        root: PlyCounts,
    ) -> ExpertScore {
        let mut best = 0;
        let max_depth = if moves.len() == 1 { 1 } else { MAX_DEPTH };
        for depth in 1..=max_depth {
            let node = PlyCounts { depth, ..root };
            for rank in 0..moves.len() {
                let alpha = if rank == 0 { -WIN } else { best };
                let score = self.try_move(position, moves[rank], rank, node, alpha, WIN);
                if self.has_stopped() {
                    return best;
                }
                if score > alpha {
                    best = score;
                    moves[..=rank].rotate_right(1);
                }
            }
            // Reductions can hide a faster win, so stop only at twice the depth of this win or
            // loss.
            if WIN - best.abs() <= depth / 2 {
                break;
            }
        }
        best
    }

    #[inline(always)]
    fn uses(&self, feature: PvsFeature) -> bool {
        self.without != feature
    }

    /// Whether the budget has run out. Scores that are returned after that are meaningless.
    #[inline(always)]
    fn has_stopped(&self) -> bool {
        self.nodes_left == 0
    }

    /// Charges one node to the budget, and empties the budget if the deadline has passed.
    #[inline(always)]
    fn count_node(&mut self) {
        self.nodes_left = self.nodes_left.saturating_sub(1);
        if self.nodes_left.is_multiple_of(NODES_PER_CLOCK_CHECK) && self.deadline.check() {
            self.nodes_left = 0;
        }
    }

    /// Searches one move and returns its score. `rank` is the number of moves tried before it.
    ///
    /// Every move but the first gets a null-window search, which shows cheaply that it is no better
    /// than `alpha`. Only a move that beats `alpha` is searched again with the full window.
    #[inline(always)]
    fn try_move<T: SideToMove>(
        &mut self,
        position: Position<T>,
        played: Move,
        rank: usize,
        node: PlyCounts,
        alpha: ExpertScore,
        beta: ExpertScore,
    ) -> ExpertScore {
        let next = position.after(played);
        let child = node.after(position, played);
        if rank > 0 {
            let reduction = self.reduction(played, rank, node.depth, beta - alpha > 1);
            let mut score = -self.search(next, child.reduced_by(reduction), -alpha - 1, -alpha);
            if score > alpha && reduction > 0 {
                score = -self.search(next, child, -alpha - 1, -alpha);
            }
            if score <= alpha || score >= beta {
                return score;
            }
        }
        -self.search(next, child, -beta, -alpha)
    }

    /// The late move reduction, in plies. It grows with the logarithms of the move's rank and of
    /// the depth, and is one ply smaller on the principal variation.
    #[inline(always)]
    fn reduction(&self, played: Move, rank: usize, depth: i32, is_principal: bool) -> i32 {
        if !self.uses(PvsFeature::Reductions) || played.is_capture() || depth < MIN_REDUCTION_DEPTH
        {
            return 0;
        }
        let lateness = (rank as u32 + 1).ilog2() * (depth as u32).ilog2();
        (lateness.div_ceil(2) as i32 - i32::from(is_principal)).clamp(0, depth - 2)
    }

    /// The position's score if that lies between `alpha` and `beta`, and otherwise a bound on it.
    fn search<T: SideToMove>(
        &mut self,
        position: Position<T>,
        node: PlyCounts,
        alpha: ExpertScore,
        beta: ExpertScore,
    ) -> ExpertScore {
        let key = hash_position(position);
        if self.is_drawn(key, node.idle) && position.can_move() {
            self.count_node();
            return 0;
        }
        if node.depth <= 0 || node.ply >= MAX_PLY {
            return self.quiesce(position, node.ply, alpha, beta);
        }
        self.count_node();
        let stored = if self.uses(PvsFeature::Table) {
            self.table.get(key, node.ply)
        } else {
            None
        };
        let is_null_window = beta - alpha == 1;
        if let Some(entry) = stored
            && is_null_window
            && entry.depth >= node.depth
            && entry.decides_null_window(beta)
        {
            return entry.score;
        }
        self.line.push(key);
        let found = self.try_moves(position, node, alpha, beta, stored.map(|entry| entry.best));
        self.line.pop();
        if !self.has_stopped() {
            self.table.put(key, node.ply, found);
        }
        found.score
    }

    /// Whether the position is drawn by the 40-move rule or by repetition. One repetition counts as
    /// a draw, because the side that wanted it can repeat again.
    #[inline(always)]
    fn is_drawn(&self, key: PositionHash, idle: usize) -> bool {
        let mut same_side = (MIN_REPETITION_PLIES..=idle)
            .step_by(2)
            .map(|back| self.line[self.line.len() - back]);
        idle >= MAX_IDLE_PLIES || same_side.any(|earlier| earlier == key)
    }

    /// Searches a position's moves in order until one causes a cut-off, and returns the entry to
    /// store in the transposition table. `first` is the generator index of the move to try first.
    #[inline(always)]
    fn try_moves<T: SideToMove>(
        &mut self,
        position: Position<T>,
        node: PlyCounts,
        alpha: ExpertScore,
        beta: ExpertScore,
        first: Option<u8>,
    ) -> HashEntry {
        let listed = self.ordering.push_moves(position, self.rules, first);
        let depth = node.depth;
        // A side with no move has lost.
        let mut score = node.ply as ExpertScore - WIN;
        let mut best = first.unwrap_or(u8::MAX);
        for (rank, index) in listed.clone().enumerate() {
            let candidate = self.ordering.pick_next(index);
            let floor = alpha.max(score);
            let found = self.try_move(position, candidate.played, rank, node, floor, beta);
            score = score.max(found);
            if self.has_stopped() {
                break;
            }
            if found > floor {
                best = candidate.generator_index;
            }
            if score >= beta {
                if self.uses(PvsFeature::History) && !candidate.played.is_capture() {
                    self.ordering
                        .record_cutoff(position, listed.start..=index, depth);
                }
                break;
            }
        }
        self.ordering.pop_moves(listed.start);
        HashEntry {
            depth,
            score,
            is_at_least: score > alpha,
            is_at_most: score < beta,
            best,
        }
    }

    /// Quiescence search: the score at the horizon, after all captures have been played out.
    fn quiesce<T: SideToMove>(
        &mut self,
        position: Position<T>,
        ply: usize,
        alpha: ExpertScore,
        beta: ExpertScore,
    ) -> ExpertScore {
        self.count_node();
        let lost = ply as ExpertScore - WIN;
        if !position.can_capture() {
            return if position.can_move() {
                self.evaluator.score(position)
            } else {
                lost
            };
        }
        let may_decline = self.rules == CheckersRules::Simple;
        let mut best = if may_decline {
            self.evaluator.score(position)
        } else {
            lost
        };
        let _stops_at_beta = position.try_captures(self.rules, &mut |capture| {
            if best >= beta || self.has_stopped() {
                return Break(());
            }
            best =
                best.max(-self.quiesce(position.after(capture), ply + 1, -beta, -alpha.max(best)));
            Continue(())
        });
        best
    }
}
