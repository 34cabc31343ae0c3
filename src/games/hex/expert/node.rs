//! A node of the expert's search tree: the statistics of each move, and the choice of the next to
//! try.
//!
//! Each move also has RAVE (all-moves-as-first) statistics, which count the playouts in which the
//! mover played its cell at any later time.

use super::super::board::Colour;
use super::grid::{GridCell, PatternGrid};
use crate::games::cpu::with_wide_vectors;

/// The number of moves in a block, which is the number of `f32`s in a 256-bit vector.
const LANES: usize = 8;

/// The statistics of [`LANES`] moves, stored field by field so that loops over them vectorise.
#[derive(Clone, Default)]
struct MoveBlock {
    cells: [GridCell; LANES],
    /// Prior probabilities, or [`PRUNED`].
    priors: [f32; LANES],
    visits: [i32; LANES],
    wins: [i32; LANES],
    /// The playouts from this node in which the mover played the cell at any time.
    rave_visits: [f32; LANES],
    /// The number of those playouts that the mover won.
    rave_wins: [f32; LANES],
}

impl MoveBlock {
    /// A block of up to [`LANES`] unvisited moves. `total_weight` is the sum over the whole node.
    fn new(moves: &[WeightedMove], total_weight: f32) -> MoveBlock {
        let mut block = MoveBlock {
            priors: [PRUNED; _],
            rave_visits: [INITIAL_RAVE_VISITS; _],
            rave_wins: [INITIAL_RAVE_VISITS / 2.0; _],
            ..MoveBlock::default()
        };
        for (lane, weighted) in moves.iter().enumerate() {
            block.cells[lane] = weighted.cell;
            block.priors[lane] = weighted.weight / total_weight;
        }
        block
    }

    /// A move's selection score: its win rate, with RAVE playouts counted as extra visits, plus an
    /// exploration bonus that shrinks as the move is visited.
    #[inline(always)]
    fn selection_score(&self, lane: usize, growth_weight: f32) -> f32 {
        let visits = self.visits[lane] as f32;
        let rave_visits = self.rave_visits[lane];
        let rave_weight = MAX_RAVE_VISITS / (MAX_RAVE_VISITS + rave_visits);
        let win_rate = (self.wins[lane] as f32 + rave_weight * self.rave_wins[lane])
            / (visits + rave_weight * rave_visits);
        let uncertainty = 1.0 / (visits + 1.0).sqrt();
        win_rate
            + uncertainty
                * (EXPLORATION + self.priors[lane] * (PRIOR_BIAS + growth_weight * uncertainty))
    }
}

// The next five constants were tuned together by self-play on side 11, at 25 ms a move.
/// The most visits that a cell's RAVE playouts can be worth, however many there are.
const MAX_RAVE_VISITS: f32 = 125.0;
/// The exploration bonus that every move gets, whatever its prior.
const EXPLORATION: f32 = 0.013;
/// The weight of a move's prior in its exploration bonus.
const PRIOR_BIAS: f32 = 2.2;
/// The weight of a second prior term, which grows with the node's visits so that no likely move is
/// abandoned for ever.
const PRIOR_GROWTH: f32 = 0.3;
/// The number of RAVE playouts that every cell starts with, half of them won.
const INITIAL_RAVE_VISITS: f32 = 8.0;

/// The prior of a move that is proved to lose, and of an unused lane. Neither is ever selected.
const PRUNED: f32 = -1e9;

/// A move's cell, with a weight in proportion to its prior probability.
pub(super) struct WeightedMove {
    pub cell: GridCell,
    pub weight: f32,
}

/// The move that a node recommends.
pub(super) struct BestMove {
    pub cell: GridCell,
    /// The estimated probability that the mover wins, which is 1 for a proved win.
    pub win_rate: f32,
}

/// A position in the search tree. A move is identified by its index in the list given to `new`.
pub(super) struct MctsNode {
    pub visits: u32,
    /// Whether the position's virtual connections have been computed.
    pub is_examined: bool,
    /// A move that is proved to win.
    pub winning: Option<GridCell>,
    blocks: Vec<MoveBlock>,
    /// For each move, the node after it, if that has been expanded.
    pub children: Vec<Option<Box<MctsNode>>>,
    /// The number of moves that have not been pruned.
    open_count: usize,
}

impl MctsNode {
    /// An unvisited node with the given moves, whose weights are normalised to priors.
    pub fn new(moves: &[WeightedMove]) -> MctsNode {
        let total: f32 = moves.iter().map(|weighted| weighted.weight).sum();
        MctsNode {
            visits: 0,
            is_examined: false,
            winning: None,
            blocks: moves
                .chunks(LANES)
                .map(|chunk| MoveBlock::new(chunk, total))
                .collect(),
            children: moves.iter().map(|_| None).collect(),
            open_count: moves.len(),
        }
    }

    pub fn cell(&self, index: usize) -> GridCell {
        self.blocks[index / LANES].cells[index % LANES]
    }

    pub fn move_visits(&self, index: usize) -> u32 {
        self.blocks[index / LANES].visits[index % LANES] as u32
    }

    fn prior(&self, index: usize) -> f32 {
        self.blocks[index / LANES].priors[index % LANES]
    }

    /// The move that is proved to win, or else the most visited move. Returns `None` if every move
    /// is proved to lose.
    pub fn best(&self) -> Option<BestMove> {
        if let Some(cell) = self.winning {
            return Some(BestMove {
                cell,
                win_rate: 1.0,
            });
        }
        let wins = |index: usize| self.blocks[index / LANES].wins[index % LANES];
        let rank = |&index: &usize| {
            (
                self.move_visits(index),
                wins(index),
                self.prior(index).to_bits(),
            )
        };
        let index = self.open_moves().max_by_key(rank)?;
        Some(BestMove {
            cell: self.cell(index),
            win_rate: (wins(index) as f32 + 0.5) / (self.move_visits(index) as f32 + 1.0),
        })
    }

    /// The indices of the moves that are not proved to lose.
    pub fn open_moves(&self) -> impl Iterator<Item = usize> {
        (0..self.children.len()).filter(|&index| self.prior(index) >= 0.0)
    }

    /// `Some(true)` if the mover is proved to win, `Some(false)` if proved to lose, and otherwise
    /// `None`.
    pub fn proved_result(&self) -> Option<bool> {
        if self.winning.is_some() {
            Some(true)
        } else if self.open_count == 0 {
            Some(false)
        } else {
            None
        }
    }

    /// Prunes the moves for which `loses` is true, and renormalises the priors of the rest.
    pub fn prune(&mut self, loses: impl Fn(GridCell) -> bool) {
        let mut remaining_total = 0.0;
        for block in &mut self.blocks {
            for (prior, cell) in block.priors.iter_mut().zip(block.cells) {
                if *prior >= 0.0 && loses(cell) {
                    *prior = PRUNED;
                    self.open_count -= 1;
                }
                remaining_total += prior.max(0.0);
            }
        }
        for prior in self.blocks.iter_mut().flat_map(|block| &mut block.priors) {
            if *prior > 0.0 {
                *prior /= remaining_total;
            }
        }
    }

    /// The index of the move with the highest selection score.
    pub fn select_move(&self) -> usize {
        let growth_weight = PRIOR_GROWTH * (self.visits as f32 + 1.0).sqrt();
        with_wide_vectors(
            true,
            #[inline(always)]
            || {
                // Each lane keeps its own maximum, and the lanes are compared at the end.
                let mut highest = [f32::MIN; LANES];
                let mut best = [0_u32; LANES];
                for (index, block) in (0..).zip(&self.blocks) {
                    for lane in 0..LANES {
                        let score = block.selection_score(lane, growth_weight);
                        let is_higher = score > highest[lane];
                        highest[lane] = if is_higher { score } else { highest[lane] };
                        best[lane] = if is_higher { index } else { best[lane] };
                    }
                }
                let mut lane = 0;
                for other in 1..LANES {
                    if highest[other] > highest[lane] {
                        lane = other;
                    }
                }
                best[lane] as usize * LANES + lane
            },
        )
    }

    /// Records the result of a playout that went through the move at `index`.
    pub fn record(&mut self, index: usize, has_won: bool) {
        let block = &mut self.blocks[index / LANES];
        block.visits[index % LANES] += 1;
        block.wins[index % LANES] += i32::from(has_won);
        self.visits += 1;
    }

    /// The RAVE update: credits every cell that `mover` holds on the final board `end`, as if it
    /// had been played first.
    pub fn record_all_moves(&mut self, end: &PatternGrid, mover: Colour, has_won: bool) {
        for block in &mut self.blocks {
            let mut taken = [0; LANES];
            for (taken, &cell) in taken.iter_mut().zip(&block.cells) {
                *taken = i32::from(end.holds(cell, mover));
            }
            for (lane, taken) in taken.into_iter().enumerate() {
                block.rave_visits[lane] += taken as f32;
                block.rave_wins[lane] += (taken & i32::from(has_won)) as f32;
            }
        }
    }
}
