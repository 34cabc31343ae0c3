//! What a position is worth to the side to move, by the network.

use super::super::board::turned;
use super::super::position::{Colour, Position, Turn};
use super::super::state::Checkers;
use super::network::{Inputs, Network, ONE, Row, SUMS};
use crate::games::cpu::with_wide_vectors;

/// For the side to move: a logit of its expected score, or `WIN` less the plies to a win.
pub type Score = i32;

pub const POINTS_PER_LOGIT: Score = ONE;
pub(super) const WIN: Score = 30_000;
/// Past this, a score is a win or a loss that the search has seen.
pub(super) const MAX_ESTIMATED: Score = 20_000;

/// What the network is told of a game, unless a capture is due: it judges no such position.
pub fn quiet_inputs(game: &Checkers) -> Option<Inputs> {
    (!game.position.can_capture()).then(|| inputs(game.position))
}

#[inline(always)]
fn inputs<T: Turn>(
    Position {
        own,
        enemy,
        kings,
        turn,
    }: Position<T>,
) -> Inputs {
    let pieces = [own, enemy, kings];
    let [own, enemy, kings] = if turn.side() == Colour::Black {
        pieces
    } else {
        pieces.map(turned)
    };
    let side = |pieces: u32| Inputs::from(pieces & !kings) | Inputs::from(pieces & kings) << 32;
    side(own) | side(enemy) << 64
}

pub(super) struct Evaluator<'a> {
    network: &'a Network,
    /// For each side to move, the last position judged and its sums. The next in a search differs
    /// by a few pieces, so only their rows are added and taken away.
    last: [(Inputs, Row<SUMS>); 2],
}

impl<'a> Evaluator<'a> {
    pub fn new(network: &'a Network) -> Self {
        Self {
            network,
            last: [(0, network.biases); 2],
        }
    }

    pub fn score<T: Turn>(&mut self, position: Position<T>) -> Score {
        let (network, (old, sums)) = (self.network, &mut self.last[position.turn.side() as usize]);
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
