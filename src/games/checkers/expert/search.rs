//! The expert's search: iterative deepening over a principal variation search that spends little
//! on lines that look bad.

use std::ops::ControlFlow::{Break, Continue};
use std::time::Duration;

use super::super::movegen::Rules;
use super::super::position::{BlackToMove, Colour, Move, Position, Turn, WhiteToMove};
use super::super::state::{Checkers, MAX_IDLE_PLIES};
use super::evaluation::{Evaluator, Score, WIN};
use super::network::Network;
use super::ordering::Ordering;
use super::table::{Entry, Key, Table, key};
use crate::support::measure::Deadline;
use crate::support::random::Stream;

const MAX_DEPTH: i32 = 60;
const MAX_PLY: usize = 200;
const NODES_BETWEEN_LOOKS: u64 = 256;
/// Roughly. It only sizes the table.
const NODES_A_SECOND: f64 = 8e6;

/// What can be left out of the search.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Idea {
    Nothing,
    /// Positions that were searched before give their score or their best move.
    Table,
    /// Steps that caused cut-offs elsewhere are tried first.
    History,
    /// Late moves are searched less deeply, unless they then look good.
    Reductions,
}

/// A search stops at whichever comes first.
#[derive(Clone, Copy)]
pub struct Limits {
    pub nodes: u64,
    pub time: Option<Duration>,
}

#[derive(Clone, Copy)]
pub struct Choice {
    pub best: Move,
    pub score: Score,
}

/// Where a position stands in the search.
#[derive(Clone, Copy)]
struct Node {
    /// Plies left to search.
    depth: i32,
    /// Plies from the root.
    ply: usize,
    /// Plies since the last capture or man's move.
    idle: usize,
}

impl Node {
    #[inline(always)]
    fn after<T: Turn>(self, position: Position<T>, played: Move) -> Node {
        let idle = if position.is_changed_for_good_by(played) {
            0
        } else {
            self.idle + 1
        };
        Node {
            depth: self.depth - 1,
            ply: self.ply + 1,
            idle,
        }
    }

    /// The same with so many plies fewer to search.
    fn less(self, plies: i32) -> Node {
        Node {
            depth: self.depth - plies,
            ..self
        }
    }
}

pub struct Searcher<'a> {
    without: Idea,
    evaluator: Evaluator<'a>,
    table: Table,
    ordering: Ordering,
    rules: Rules,
    /// The positions that could come round again: the game's, and then those of the line.
    line: Vec<Key>,
    nodes_left: u64,
    deadline: Deadline,
}

impl<'a> Searcher<'a> {
    pub fn new(network: &'a Network, without: Idea) -> Self {
        Self {
            without,
            evaluator: Evaluator::new(network),
            table: Table::default(),
            ordering: Ordering::new(),
            rules: Rules::English,
            line: Vec::new(),
            nodes_left: 0,
            deadline: Deadline::default(),
        }
    }

    /// The best move found in a game that is not over. `stream` settles ties.
    pub fn choose(&mut self, game: &Checkers, limits: Limits, stream: &mut Stream) -> Choice {
        self.deadline = limits.time.map_or_else(Deadline::default, Deadline::after);
        let in_time = limits
            .time
            .map_or(f64::MAX, |time| time.as_secs_f64() * NODES_A_SECOND);
        self.table.reserve(limits.nodes.min(in_time as u64));
        (self.rules, self.nodes_left) = (game.rules, limits.nodes);
        self.line.clear();
        self.line.extend(
            game.idle
                .iter()
                .chain([&game.position])
                .map(|&each| key(each)),
        );
        let mut moves = game.sorted_moves();
        stream.shuffle(&mut moves);
        let root = Node {
            depth: 0,
            ply: 0,
            idle: game.idle.len(),
        };
        let score = match game.position.turn {
            Colour::Black => self.deepen(game.position.typed(BlackToMove), &mut moves, root),
            Colour::White => self.deepen(game.position.typed(WhiteToMove), &mut moves, root),
        };
        Choice {
            best: moves[0],
            score,
        }
    }

    /// Searches ever deeper until it must stop, and keeps the best move first.
    fn deepen<T: Turn>(&mut self, position: Position<T>, moves: &mut [Move], root: Node) -> Score {
        let mut best = 0;
        for depth in 1..=if moves.len() == 1 { 1 } else { MAX_DEPTH } {
            let node = Node { depth, ..root };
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
            // Reductions could still hide a quicker win, until the search is well past this one.
            if WIN - best.abs() <= depth / 2 {
                break;
            }
        }
        best
    }

    #[inline(always)]
    fn uses(&self, idea: Idea) -> bool {
        self.without != idea
    }

    /// Once it has, scores mean nothing.
    #[inline(always)]
    fn has_stopped(&self) -> bool {
        self.nodes_left == 0
    }

    #[inline(always)]
    fn count_node(&mut self) {
        self.nodes_left = self.nodes_left.saturating_sub(1);
        if self.nodes_left.is_multiple_of(NODES_BETWEEN_LOOKS) && self.deadline.check() {
            self.nodes_left = 0;
        }
    }

    /// The score of the move that is tried in this `rank`. After the first, a narrow window shows
    /// cheaply that a move is no better than `alpha`, and only one that is gets a full search.
    #[inline(always)]
    fn try_move<T: Turn>(
        &mut self,
        position: Position<T>,
        played: Move,
        rank: usize,
        node: Node,
        alpha: Score,
        beta: Score,
    ) -> Score {
        let (next, child) = (position.after(played), node.after(position, played));
        if rank > 0 {
            let reduction = self.reduction(played, rank, node.depth, beta - alpha > 1);
            let mut score = -self.search(next, child.less(reduction), -alpha - 1, -alpha);
            if score > alpha && reduction > 0 {
                score = -self.search(next, child, -alpha - 1, -alpha);
            }
            if score <= alpha || score >= beta {
                return score;
            }
        }
        -self.search(next, child, -beta, -alpha)
    }

    #[inline(always)]
    fn reduction(&self, played: Move, rank: usize, depth: i32, is_principal: bool) -> i32 {
        if !self.uses(Idea::Reductions) || played.is_capture() || depth < 3 {
            return 0;
        }
        let lateness = (rank as u32 + 1).ilog2() * (depth as u32).ilog2();
        (lateness.div_ceil(2) as i32 - i32::from(is_principal)).clamp(0, depth - 2)
    }

    /// The score if it is between `alpha` and `beta`, or else a bound beyond them.
    fn search<T: Turn>(
        &mut self,
        position: Position<T>,
        node: Node,
        alpha: Score,
        beta: Score,
    ) -> Score {
        let key = key(position);
        if self.is_drawn(key, node.idle) && position.can_move() {
            self.count_node();
            return 0;
        }
        if node.depth <= 0 || node.ply >= MAX_PLY {
            return self.settle(position, node.ply, alpha, beta);
        }
        self.count_node();
        let known = self
            .table
            .get(key, node.ply)
            .filter(|_| self.uses(Idea::Table));
        if let Some(Entry {
            depth,
            score,
            is_at_least,
            is_at_most,
            ..
        }) = known
            && beta - alpha == 1
            && depth >= node.depth
            && if score >= beta {
                is_at_least
            } else {
                is_at_most
            }
        {
            return score;
        }
        self.line.push(key);
        let found = self.try_moves(position, node, alpha, beta, known.map(|entry| entry.best));
        self.line.pop();
        if !self.has_stopped() {
            self.table.put(key, node.ply, found);
        }
        found.score
    }

    /// One repetition counts as a draw, since whoever wanted it can have another.
    #[inline(always)]
    fn is_drawn(&self, key: Key, idle: usize) -> bool {
        let mut same_side = (4..=idle)
            .step_by(2)
            .map(|back| self.line[self.line.len() - back]);
        idle >= MAX_IDLE_PLIES || same_side.any(|earlier| earlier == key)
    }

    #[inline(always)]
    fn try_moves<T: Turn>(
        &mut self,
        position: Position<T>,
        node: Node,
        alpha: Score,
        beta: Score,
        first: Option<u8>,
    ) -> Entry {
        let listed = self.ordering.list(position, self.rules, first);
        let depth = node.depth;
        let (mut score, mut best) = (node.ply as Score - WIN, first.unwrap_or(u8::MAX));
        for (rank, index) in listed.clone().enumerate() {
            let (candidate, floor) = (self.ordering.pick(index), alpha.max(score));
            let found = self.try_move(position, candidate.played, rank, node, floor, beta);
            score = score.max(found);
            if self.has_stopped() {
                break;
            }
            if found > floor {
                best = candidate.place;
            }
            if score >= beta {
                if self.uses(Idea::History) && !candidate.played.is_capture() {
                    self.ordering.reward(position, listed.start..=index, depth);
                }
                break;
            }
        }
        self.ordering.forget(listed.start);
        let (is_at_least, is_at_most) = (score > alpha, score < beta);
        Entry {
            depth,
            score,
            is_at_least,
            is_at_most,
            best,
        }
    }

    /// The score at the horizon, once the captures have been played out.
    fn settle<T: Turn>(
        &mut self,
        position: Position<T>,
        ply: usize,
        alpha: Score,
        beta: Score,
    ) -> Score {
        self.count_node();
        let lost = ply as Score - WIN;
        if !position.can_capture() {
            return if position.can_move() {
                self.evaluator.score(position)
            } else {
                lost
            };
        }
        let may_decline = self.rules == Rules::Simple;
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
                best.max(-self.settle(position.after(capture), ply + 1, -beta, -alpha.max(best)));
            Continue(())
        });
        best
    }
}
