//! The expert's static evaluation: scores a position for the side to move with the neural network.

use super::super::board::rotated_180;
use super::super::position::{Colour, Position, SideToMove};
use super::super::state::Checkers;
use super::network::{AlignedRow, Inputs, Network, ONE, SUMS};
use crate::games::cpu::with_wide_vectors;

/// A score for the side to move. An estimate is the logit of the expected result, scaled by
/// [`POINTS_PER_LOGIT`]. A forced win is `WIN` minus the number of plies to the win.
pub type ExpertScore = i32;

/// The score that corresponds to a logit of 1.
pub const POINTS_PER_LOGIT: ExpertScore = ONE;
/// The score of a position that is already won.
pub(super) const WIN: ExpertScore = 30_000;
/// The largest score that the network may give. A larger magnitude means a forced win or loss.
pub(super) const MAX_ESTIMATED: ExpertScore = 20_000;

/// The network's inputs for the current position, or `None` if a capture is available. The network
/// is trained only on positions without one.
pub fn quiet_inputs(game: &Checkers) -> Option<Inputs> {
    if game.position.can_capture() {
        None
    } else {
        Some(inputs(game.position))
    }
}

/// Encodes a position for the network. The board is rotated when White is to move, so that the side
/// to move always plays down the board.
#[inline(always)]
fn inputs<T: SideToMove>(position: Position<T>) -> Inputs {
    let Position {
        own,
        enemy,
        kings,
        turn,
    } = position;
    let pieces = [own, enemy, kings];
    let [own, enemy, kings] = if turn.side() == Colour::Black {
        pieces
    } else {
        pieces.map(rotated_180)
    };
    let men_and_kings =
        |pieces: u32| Inputs::from(pieces & !kings) | Inputs::from(pieces & kings) << 32;
    men_and_kings(own) | men_and_kings(enemy) << 64
}

/// The first layer's sums for one position, kept so that they can be updated incrementally.
#[derive(Clone, Copy)]
struct Accumulator {
    inputs: Inputs,
    sums: AlignedRow<SUMS>,
}

/// Scores positions with a network, reusing the work done for the previous position.
pub(super) struct Evaluator<'a> {
    network: &'a Network,
    /// For each side to move, the last position evaluated. The next position in a search differs by
    /// a few pieces, so only their rows need to be added or subtracted.
    accumulators: [Accumulator; 2],
}

impl<'a> Evaluator<'a> {
    pub fn new(network: &'a Network) -> Self {
        Self {
            network,
            accumulators: [Accumulator {
                inputs: 0,
                sums: network.biases,
            }; 2],
        }
    }

    /// The network's estimate for the side to move.
    pub fn score<T: SideToMove>(&mut self, position: Position<T>) -> ExpertScore {
        let network = self.network;
        let Accumulator { inputs: old, sums } =
            &mut self.accumulators[position.turn.side() as usize];
        let logit = with_wide_vectors(
            true,
            #[inline(always)]
            || {
                let new = inputs(position);
                network.update(sums, std::mem::replace(old, new), new);
                network.logit(sums, new)
            },
        );
        logit.clamp(-MAX_ESTIMATED, MAX_ESTIMATED)
    }
}
