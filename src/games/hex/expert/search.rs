//! The expert's Monte Carlo tree search.

use std::time::Duration;

use super::super::board::{Colour, Hexagon};
use super::super::chain::winning_cell;
use super::super::position::{Move, Position};
use super::super::state::Hex;
use super::connections::{Prover, Verdict};
use super::grid::{Cell, Grid};
use super::node::Node;
use super::patterns::{Clues, Patterns};
use super::playout;
use crate::support::measure::Deadline;
use crate::support::random::Stream;

const MIN_TRIES_TO_EXPAND: u32 = 3;
/// Finding a position's connections takes as long as some twenty playouts.
const VISITS_TO_EXAMINE: u32 = 48;
/// Once playouts times empty cells reach this, moves need ever more tries to get a node. The tree
/// then grows only with the logarithm of the playouts, and stays within some hundreds of megabytes.
const ROOMY_TREE: u64 = 2_000_000;
const MAX_PLAYOUTS_WHEN_LOST: u32 = 2_000;

/// What can be left out of the search.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Idea {
    Nothing,
    /// A move is also judged by the playouts in which its cell was taken later.
    Rave,
    /// Moves that the patterns favour are tried sooner and more often.
    Priors,
    /// Playouts follow the patterns, and are not uniformly random.
    Playouts,
    /// Virtual connections prove positions won or lost, and strike out moves that ignore a threat.
    Connections,
    /// The tree under the moves that were played is kept for the next search.
    Reuse,
    /// A first stone is swapped for where it is, and not for the search's estimate.
    Swap,
}

/// A search stops at whichever comes first.
#[derive(Clone, Copy)]
pub struct Limits {
    pub playouts: u32,
    pub time: Option<Duration>,
}

pub struct Choice {
    pub best: Hexagon,
    /// The share of playouts through it that the mover won, or 0 or 1 if that is proved.
    pub chance: f32,
}

pub struct Searcher<'a> {
    patterns: &'a Patterns,
    without: Idea,
    stream: Stream,
    prover: Prover,
    /// A move gets a node once it has been tried so often.
    tries_to_expand: u32,
    /// The position is proved lost, so proofs would leave no move to choose.
    is_resisting: bool,
    /// The last search's position, and its tree.
    last: Option<(Position, Node)>,
}

impl<'a> Searcher<'a> {
    pub fn new(patterns: &'a Patterns, without: Idea, stream: Stream) -> Self {
        let prover = Prover::default();
        Self {
            patterns,
            without,
            stream,
            prover,
            tries_to_expand: 0,
            is_resisting: false,
            last: None,
        }
    }

    pub(super) fn uses(&self, idea: Idea) -> bool {
        self.without != idea
    }

    /// The best stone found in a game that is not over.
    pub fn choose(&mut self, game: &Hex, Limits { playouts, time }: Limits) -> Choice {
        let mut deadline = time.map_or_else(Deadline::default, Deadline::after);
        if let Some(best) = winning_cell(game.position()) {
            self.last = None;
            return Choice { best, chance: 1.0 };
        }
        let grid = Grid::of(game);
        let mut root = self
            .kept_tree(game, &grid)
            .unwrap_or_else(|| self.expand(&grid));
        self.grow(&mut root, &grid, playouts, &mut deadline);
        let (best, chance) = match root.best() {
            Some(best) => best,
            None => (self.resist(&grid, playouts, &mut deadline), 0.0),
        };
        self.last = Some((*game.position(), root));
        Choice {
            best: grid.hexagon(best),
            chance,
        }
    }

    /// How often the last search tried each move that it left open, or else its winning move.
    pub fn tries(&self) -> Vec<(Cell, u32)> {
        let Some((_, root)) = &self.last else {
            return Vec::new();
        };
        let tried = || {
            root.open_moves()
                .map(|index| (root.cell(index), root.tries(index)))
                .collect()
        };
        root.winning.map_or_else(tried, |cell| vec![(cell, 1)])
    }

    /// What the last search knows of this position, if it came one or two stones before.
    fn kept_tree(&mut self, game: &Hex, grid: &Grid) -> Option<Node> {
        let (mut position, mut node) = self.last.take().filter(|_| self.uses(Idea::Reuse))?;
        let since = if position.mover() == game.mover() {
            2
        } else {
            1
        };
        for &played in game.moves.get(game.moves.len().checked_sub(since)?..)? {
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

    /// Runs playouts until they or the time are used up, or the root is settled.
    fn grow(&mut self, root: &mut Node, start: &Grid, playouts: u32, deadline: &mut Deadline) {
        let mut grid = start.clone();
        self.examine(root, start);
        for _ in 0..playouts {
            if root.proof().is_some() || deadline.check() {
                break;
            }
            let size = u64::from(root.visits) * start.empties().len() as u64;
            self.tries_to_expand = ((size / ROOMY_TREE) as u32).max(MIN_TRIES_TO_EXPAND);
            grid.reset(start);
            self.descend(root, &mut grid);
        }
    }

    /// In a lost position, the move that does best in playouts, since the other side may yet err.
    fn resist(&mut self, grid: &Grid, playouts: u32, deadline: &mut Deadline) -> Cell {
        self.is_resisting = true;
        let mut root = self.expand(grid);
        self.grow(
            &mut root,
            grid,
            playouts.min(MAX_PLAYOUTS_WHEN_LOST),
            deadline,
        );
        self.is_resisting = false;
        root.best().expect("only connections strike out moves").0
    }

    /// Follows the most promising moves, plays out from the edge of the tree, and returns the winner.
    fn descend(&mut self, node: &mut Node, grid: &mut Grid) -> Colour {
        let mover = grid.mover();
        if node.visits >= VISITS_TO_EXAMINE {
            self.examine(node, grid);
        }
        if let Some(wins) = node.proof() {
            return if wins { mover } else { mover.other() };
        }
        let index = node.most_promising();
        let cell = node.cell(index);
        grid.play(cell);
        let is_due = node.tries(index) >= self.tries_to_expand && !grid.empties().is_empty();
        if is_due && node.children[index].is_none() {
            node.children[index] = Some(Box::new(self.expand(grid)));
        }
        let (winner, proof) = match &mut node.children[index] {
            Some(child) => (self.descend(child, grid), child.proof()),
            None => (self.play_out(grid), None),
        };
        node.record(index, winner == mover);
        match proof {
            Some(true) => node.strike(|each| each == cell),
            Some(false) => node.winning = Some(cell),
            None if self.uses(Idea::Rave) => node.record_all_moves(grid, mover, winner == mover),
            None => {}
        }
        winner
    }

    fn play_out(&mut self, grid: &mut Grid) -> Colour {
        match self.uses(Idea::Playouts) {
            true => playout::by_patterns(grid, self.patterns, &mut self.stream),
            false => playout::at_random(grid, &mut self.stream),
        }
    }

    fn expand(&self, grid: &Grid) -> Node {
        let weight = |cell| match self.uses(Idea::Priors) {
            true => self.patterns.prior(Clues::of(grid, cell)),
            false => 1.0,
        };
        let moves: Vec<_> = grid
            .empties()
            .iter()
            .map(|&cell| (cell, weight(cell)))
            .collect();
        Node::new(&moves)
    }

    fn examine(&mut self, node: &mut Node, grid: &Grid) {
        if node.is_examined || self.is_resisting || !self.uses(Idea::Connections) {
            return;
        }
        node.is_examined = true;
        match self.prover.examine(grid) {
            Verdict::Wins(cell) => node.winning = Some(cell),
            Verdict::MustPlay(cells) => node.strike(|cell| !cells.contains(&cell)),
            Verdict::Open => {}
        }
    }
}
