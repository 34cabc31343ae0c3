//! The expert's Monte Carlo tree search.

use std::time::Duration;

use super::super::board::{Colour, Hexagon};
use super::super::chain::winning_cell;
use super::super::position::{HexPosition, Move};
use super::super::state::Hex;
use super::connections::{ConnectionProof, Prover};
use super::grid::{GridCell, PatternGrid};
use super::node::{BestMove, MctsNode, WeightedMove};
use super::patterns::{MoveFeatures, PatternModel};
use super::playout;
use crate::support::measure::Deadline;
use crate::support::random::Stream;

/// The number of visits that a move needs before it gets its own node, while the tree is small.
const MIN_VISITS_TO_EXPAND: u32 = 3;
/// The number of visits after which a node's virtual connections are computed. That costs as much
/// as about twenty playouts.
const VISITS_TO_EXAMINE: u32 = 48;
/// Limits the tree's memory. The visits that a move needs before it is expanded are the playouts so
/// far, times the empty cells, divided by this. A large tree therefore grows only with the
/// logarithm of the playouts, and stays within a few hundred megabytes.
const TREE_GROWTH_SCALE: u64 = 2_000_000;
/// The limit on playouts in a position that is proved lost, where the choice matters little.
const MAX_PLAYOUTS_WHEN_LOST: u32 = 2_000;

/// A feature of the search that the `without` setting can turn off, to measure its worth.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum MctsFeature {
    /// No feature: `without = "nothing"` gives the full search.
    Nothing,
    /// A move is also judged by the playouts in which its cell was taken later.
    Rave,
    /// Moves that the patterns favour are tried sooner and more often.
    Priors,
    /// Playouts follow the patterns, and are not uniformly random.
    Playouts,
    /// Virtual connections prove positions won or lost, and prune moves that ignore a threat.
    Connections,
    /// The tree under the moves that were played is kept for the next search.
    Reuse,
    /// Whether to swap is decided by the first stone's location, and not by the search's estimate.
    Swap,
}

/// The budget for one move. The search stops at whichever limit it reaches first.
#[derive(Clone, Copy)]
pub struct PlayoutBudget {
    pub playouts: u32,
    pub time: Option<Duration>,
}

/// The best cell that a search found.
pub struct BestStone {
    pub best: Hexagon,
    /// The mover's win rate in playouts through that cell, or 0 or 1 if the result is proved.
    pub win_rate: f32,
}

/// How often a search visited one move of the root.
pub struct MoveVisits {
    pub cell: GridCell,
    pub visits: u32,
}

/// The tree of the previous search, with the position at its root.
struct PreviousSearch {
    position: HexPosition,
    root: MctsNode,
}

/// The expert's search, with the state that it keeps from move to move.
pub struct MctsSearcher<'a> {
    patterns: &'a PatternModel,
    without: MctsFeature,
    stream: Stream,
    prover: Prover,
    /// The number of visits that a move currently needs before it gets its own node.
    visits_to_expand: u32,
    /// Whether the root is proved lost. Proofs are then turned off, because they would prune every
    /// move.
    is_root_lost: bool,
    previous_search: Option<PreviousSearch>,
}

impl<'a> MctsSearcher<'a> {
    /// A searcher that is guided by `patterns`, and has the feature `without` turned off.
    pub fn new(patterns: &'a PatternModel, without: MctsFeature, stream: Stream) -> Self {
        let prover = Prover::default();
        Self {
            patterns,
            without,
            stream,
            prover,
            visits_to_expand: 0,
            is_root_lost: false,
            previous_search: None,
        }
    }

    pub(super) fn uses(&self, feature: MctsFeature) -> bool {
        self.without != feature
    }

    /// Searches for the best stone in a game that is not over.
    pub fn choose(
        &mut self,
        game: &Hex,
        PlayoutBudget { playouts, time }: PlayoutBudget,
    ) -> BestStone {
        let mut deadline = time.map_or_else(Deadline::default, Deadline::after);
        if let Some(best) = winning_cell(game.position()) {
            self.previous_search = None;
            return BestStone {
                best,
                win_rate: 1.0,
            };
        }
        let grid = PatternGrid::from_game(game);
        let mut root = self
            .reuse_subtree(game, &grid)
            .unwrap_or_else(|| self.expand(&grid));
        self.run_playouts(&mut root, &grid, playouts, &mut deadline);
        let best = root.best().unwrap_or_else(|| BestMove {
            cell: self.best_losing_move(&grid, playouts, &mut deadline),
            win_rate: 0.0,
        });
        self.previous_search = Some(PreviousSearch {
            position: *game.position(),
            root,
        });
        BestStone {
            best: grid.hexagon(best.cell),
            win_rate: best.win_rate,
        }
    }

    /// The visits to each unpruned move in the last search, which the trainer learns from. If a
    /// move was proved to win, it alone is returned, with one visit.
    pub fn root_visits(&self) -> Vec<MoveVisits> {
        let Some(PreviousSearch { root, .. }) = &self.previous_search else {
            return Vec::new();
        };
        if let Some(cell) = root.winning {
            return vec![MoveVisits { cell, visits: 1 }];
        }
        root.open_moves()
            .map(|index| MoveVisits {
                cell: root.cell(index),
                visits: root.move_visits(index),
            })
            .collect()
    }

    /// The previous search's subtree for the current position, if that search was one or two stones
    /// ago.
    fn reuse_subtree(&mut self, game: &Hex, grid: &PatternGrid) -> Option<MctsNode> {
        let previous = self.previous_search.take()?;
        if !self.uses(MctsFeature::Reuse) {
            return None;
        }
        let mut position = previous.position;
        let mut node = previous.root;
        let plies_since = if position.mover() == game.mover() {
            2
        } else {
            1
        };
        for &played in game
            .moves
            .get(game.moves.len().checked_sub(plies_since)?..)?
        {
            let Move::Stone(hexagon) = played else {
                return None;
            };
            let index = node
                .open_moves()
                .find(|&index| node.cell(index) == grid.cell(hexagon))?;
            node = *node.children[index].take()?;
            position.play(played);
        }
        (position == *game.position()).then_some(node)
    }

    /// Runs playouts until the budget is used up or the root's result is proved.
    fn run_playouts(
        &mut self,
        root: &mut MctsNode,
        start: &PatternGrid,
        playouts: u32,
        deadline: &mut Deadline,
    ) {
        let mut grid = start.clone();
        self.examine(root, start);
        for _ in 0..playouts {
            if root.proved_result().is_some() || deadline.check() {
                break;
            }
            let size = u64::from(root.visits) * start.empties().len() as u64;
            self.visits_to_expand = ((size / TREE_GROWTH_SCALE) as u32).max(MIN_VISITS_TO_EXPAND);
            grid.reset(start);
            self.descend(root, &mut grid);
        }
    }

    /// In a lost position, finds the move that does best in playouts, because the opponent may
    /// still make a mistake.
    fn best_losing_move(
        &mut self,
        grid: &PatternGrid,
        playouts: u32,
        deadline: &mut Deadline,
    ) -> GridCell {
        self.is_root_lost = true;
        let mut root = self.expand(grid);
        self.run_playouts(
            &mut root,
            grid,
            playouts.min(MAX_PLAYOUTS_WHEN_LOST),
            deadline,
        );
        self.is_root_lost = false;
        root.best().expect("only connections prune moves").cell
    }

    /// Runs one iteration from `node`: selects moves down to a leaf, plays out from there, updates
    /// the statistics, and returns the winner.
    fn descend(&mut self, node: &mut MctsNode, grid: &mut PatternGrid) -> Colour {
        let mover = grid.mover();
        if node.visits >= VISITS_TO_EXAMINE {
            self.examine(node, grid);
        }
        if let Some(wins) = node.proved_result() {
            return if wins { mover } else { mover.other() };
        }
        let index = node.select_move();
        let cell = node.cell(index);
        grid.play(cell);
        let should_expand =
            node.move_visits(index) >= self.visits_to_expand && !grid.empties().is_empty();
        if should_expand && node.children[index].is_none() {
            node.children[index] = Some(Box::new(self.expand(grid)));
        }
        let (winner, proved_result) = match &mut node.children[index] {
            Some(child) => (self.descend(child, grid), child.proved_result()),
            None => (self.play_out(grid), None),
        };
        node.record(index, winner == mover);
        match proved_result {
            Some(true) => node.prune(|other| other == cell),
            Some(false) => node.winning = Some(cell),
            None if self.uses(MctsFeature::Rave) => {
                node.record_all_moves(grid, mover, winner == mover)
            }
            None => {}
        }
        winner
    }

    fn play_out(&mut self, grid: &mut PatternGrid) -> Colour {
        if self.uses(MctsFeature::Playouts) {
            playout::by_patterns(grid, self.patterns, &mut self.stream)
        } else {
            playout::at_random(grid, &mut self.stream)
        }
    }

    /// Creates the node for a position, with a prior for each empty cell.
    fn expand(&self, grid: &PatternGrid) -> MctsNode {
        let mut moves = Vec::with_capacity(grid.empties().len());
        for &cell in grid.empties() {
            let weight = if self.uses(MctsFeature::Priors) {
                self.patterns.prior(MoveFeatures::new(grid, cell))
            } else {
                1.0
            };
            moves.push(WeightedMove { cell, weight });
        }
        MctsNode::new(&moves)
    }

    /// Computes a node's virtual connections, once, and applies what they prove.
    fn examine(&mut self, node: &mut MctsNode, grid: &PatternGrid) {
        if node.is_examined || self.is_root_lost || !self.uses(MctsFeature::Connections) {
            return;
        }
        node.is_examined = true;
        match self.prover.examine(grid) {
            ConnectionProof::Wins(cell) => node.winning = Some(cell),
            ConnectionProof::MustPlay(cells) => node.prune(|cell| !cells.contains(&cell)),
            ConnectionProof::Open => {}
        }
    }
}
