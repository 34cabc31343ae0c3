//! A position in the search tree: what is known of each of its moves, and which to try next.

use super::super::board::Colour;
use super::grid::{Cell, Grid};
use crate::games::cpu::with_wide_vectors;

const LANES: usize = 8;

/// So many moves, with each of their numbers side by side, for vectors to work on.
#[derive(Clone, Default)]
struct Block {
    cells: [Cell; LANES],
    /// Shares of 1, or [`STRUCK`].
    priors: [f32; LANES],
    tries: [i32; LANES],
    wins: [i32; LANES],
    /// The playouts from here in which the mover took the cell, sooner or later.
    takes: [f32; LANES],
    takes_won: [f32; LANES],
}

impl Block {
    /// The move's share of wins, with its cell's takes counted as further tries, plus a bonus that
    /// fades as it is tried.
    #[inline(always)]
    fn promise(&self, lane: usize, urge: f32) -> f32 {
        let (tries, takes) = (self.tries[lane] as f32, self.takes[lane]);
        let worth = MAX_BORROWED / (MAX_BORROWED + takes);
        let share =
            (self.wins[lane] as f32 + worth * self.takes_won[lane]) / (tries + worth * takes);
        let doubt = 1.0 / (tries + 1.0).sqrt();
        share + doubt * (EXPLORATION + self.priors[lane] * (PRIOR_BIAS + urge * doubt))
    }
}

// These were tuned together by self-play on side 11, at 25 ms a move.
/// However many a cell's takes, they count for no more than so many tries.
const MAX_BORROWED: f32 = 125.0;
const EXPLORATION: f32 = 0.013;
const PRIOR_BIAS: f32 = 2.2;
/// The weight of a prior that grows with the node's visits, so that no likely move is left for good.
const PRIOR_GROWTH: f32 = 0.3;
/// Every cell starts as if taken so often, with half of those won.
const FIRST_TAKES: f32 = 8.0;

/// The prior of a move that is never to be tried, and of a lane with no move.
const STRUCK: f32 = -1e9;

pub(super) struct Node {
    pub visits: u32,
    /// Whether its virtual connections have been looked at.
    pub is_examined: bool,
    /// A move that is proved to win.
    pub winning: Option<Cell>,
    blocks: Vec<Block>,
    pub children: Vec<Option<Box<Node>>>,
    /// Moves not yet struck out.
    open: usize,
}

impl Node {
    /// `moves` have weights in proportion to their priors.
    pub fn new(moves: &[(Cell, f32)]) -> Node {
        let total: f32 = moves.iter().map(|&(_, weight)| weight).sum();
        let block = |moves: &[(Cell, f32)]| {
            let mut block = Block {
                priors: [STRUCK; _],
                takes: [FIRST_TAKES; _],
                takes_won: [FIRST_TAKES / 2.0; _],
                ..Block::default()
            };
            for (lane, &(cell, weight)) in moves.iter().enumerate() {
                (block.cells[lane], block.priors[lane]) = (cell, weight / total);
            }
            block
        };
        Node {
            visits: 0,
            is_examined: false,
            winning: None,
            blocks: moves.chunks(LANES).map(block).collect(),
            children: moves.iter().map(|_| None).collect(),
            open: moves.len(),
        }
    }

    pub fn cell(&self, index: usize) -> Cell {
        self.blocks[index / LANES].cells[index % LANES]
    }

    pub fn tries(&self, index: usize) -> u32 {
        self.blocks[index / LANES].tries[index % LANES] as u32
    }

    fn prior(&self, index: usize) -> f32 {
        self.blocks[index / LANES].priors[index % LANES]
    }

    /// The winning move, or else the most tried, with its share of wins. A lost position has none.
    pub fn best(&self) -> Option<(Cell, f32)> {
        let wins = |index: usize| self.blocks[index / LANES].wins[index % LANES];
        let rank = |&index: &usize| (self.tries(index), wins(index), self.prior(index).to_bits());
        let most_tried = self.open_moves().max_by_key(rank);
        let share = |index| (wins(index) as f32 + 0.5) / (self.tries(index) as f32 + 1.0);
        let winning = self.winning.map(|cell| (cell, 1.0));
        winning.or(most_tried.map(|index| (self.cell(index), share(index))))
    }

    /// The moves that are not proved to lose.
    pub fn open_moves(&self) -> impl Iterator<Item = usize> {
        (0..self.children.len()).filter(|&index| self.prior(index) >= 0.0)
    }

    /// Whether the mover is proved to win or to lose.
    pub fn proof(&self) -> Option<bool> {
        if self.winning.is_some() {
            Some(true)
        } else {
            (self.open == 0).then_some(false)
        }
    }

    /// Strikes out the open moves that `loses` picks, and shares their priors among the rest.
    pub fn strike(&mut self, loses: impl Fn(Cell) -> bool) {
        let mut left = 0.0;
        for block in &mut self.blocks {
            for (prior, cell) in block.priors.iter_mut().zip(block.cells) {
                if *prior >= 0.0 && loses(cell) {
                    (*prior, self.open) = (STRUCK, self.open - 1);
                }
                left += prior.max(0.0);
            }
        }
        let priors = self.blocks.iter_mut().flat_map(|block| &mut block.priors);
        priors
            .filter(|prior| **prior > 0.0)
            .for_each(|prior| *prior /= left);
    }

    /// The move with the best blend of its own results, those of its cell, and its prior.
    pub fn most_promising(&self) -> usize {
        let urge = PRIOR_GROWTH * (self.visits as f32 + 1.0).sqrt();
        with_wide_vectors(
            true,
            #[inline(always)]
            || {
                let (mut highest, mut best) = ([f32::MIN; LANES], [0_u32; LANES]);
                for (index, block) in (0..).zip(&self.blocks) {
                    for lane in 0..LANES {
                        let promise = block.promise(lane, urge);
                        let is_higher = promise > highest[lane];
                        highest[lane] = if is_higher { promise } else { highest[lane] };
                        best[lane] = if is_higher { index } else { best[lane] };
                    }
                }
                let higher = |one: usize, other: usize| {
                    if highest[other] > highest[one] {
                        other
                    } else {
                        one
                    }
                };
                let lane = (1..LANES).fold(0, higher);
                best[lane] as usize * LANES + lane
            },
        )
    }

    pub fn record(&mut self, index: usize, has_won: bool) {
        let block = &mut self.blocks[index / LANES];
        block.tries[index % LANES] += 1;
        block.wins[index % LANES] += i32::from(has_won);
        self.visits += 1;
    }

    /// Credits every cell that `mover` holds at the end of a playout, as if it had been played first.
    pub fn record_all_moves(&mut self, end: &Grid, mover: Colour, has_won: bool) {
        for block in &mut self.blocks {
            let mut taken = [0; LANES];
            for (taken, &cell) in taken.iter_mut().zip(&block.cells) {
                *taken = i32::from(end.holds(cell, mover));
            }
            for (lane, taken) in taken.into_iter().enumerate() {
                block.takes[lane] += taken as f32;
                block.takes_won[lane] += (taken & i32::from(has_won)) as f32;
            }
        }
    }
}
