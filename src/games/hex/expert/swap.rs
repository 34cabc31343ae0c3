//! The first two moves under the swap rule.
//!
//! After a swap, Blue has just the position that Red had. So Blue swaps if Red stands better, and
//! Red does best with a stone that leaves the game level. On all but small boards, one stone moves
//! a search's estimate by less than its noise, so both go by where the stone is.

use super::super::board::Hexagon;
use super::super::position::Move;
use super::super::state::Hex;
use super::search::{Idea, Limits, Searcher};

/// Up to this side, a search comes near to solving the game.
const LARGEST_JUDGED: usize = 6;

/// The move to make, with the swap rule or without it.
pub(super) fn choose(searcher: &mut Searcher, game: &Hex, limits: Limits) -> Move {
    let side = game.side() as u16;
    if game.position().has_swap_rule() && game.moves.is_empty() {
        // Next to the acute corner, where weak stones give way to strong ones.
        return Move::Stone(Hexagon {
            row: 1.min(side - 1),
            column: 0,
        });
    }
    let may_swap = game.position().allows(Move::Swap);
    let goes_by_place = game.side() > LARGEST_JUDGED && searcher.uses(Idea::Swap);
    if may_swap
        && goes_by_place
        && matches!(game.moves[..], [Move::Stone(it)] if is_strong(it, side))
    {
        return Move::Swap;
    }
    let choice = searcher.choose(game, limits);
    let swaps = may_swap && !goes_by_place && choice.chance < 0.5;
    if swaps {
        Move::Swap
    } else {
        Move::Stone(choice.best)
    }
}

/// Red reaches its own edge from two rows away in any case, so a stone within those rows adds
/// little, unless it is at an obtuse corner, where it also blocks Blue.
fn is_strong(Hexagon { row, column }: Hexagon, side: u16) -> bool {
    let far = side - 1;
    let (row, from_obtuse) = if 2 * row < side {
        (row, far - column)
    } else {
        (far - row, column)
    };
    row >= 2 || from_obtuse <= row
}
