//! The expert's first two moves under the swap rule.
//!
//! After a swap, Blue has exactly the position that Red had. So Blue should swap if Red stands
//! better, and Red should open with a stone that leaves the game balanced. Except on small boards,
//! one stone changes a search's estimate by less than its noise, so both players decide by the
//! stone's location.

use super::super::board::Hexagon;
use super::super::position::Move;
use super::super::state::Hex;
use super::search::{MctsFeature, MctsSearcher, PlayoutBudget};

/// The largest side on which the search decides whether to swap. It nearly solves such boards.
const MAX_SEARCHED_SIDE: usize = 6;

/// Chooses the expert's move, whether or not the swap rule is on.
pub(super) fn choose(searcher: &mut MctsSearcher, game: &Hex, limits: PlayoutBudget) -> Move {
    let side = game.side() as u16;
    if game.position().has_swap_rule() && game.moves.is_empty() {
        // Open next to the acute corner, on the border between weak and strong first moves.
        return Move::Stone(Hexagon {
            row: 1.min(side - 1),
            column: 0,
        });
    }
    let may_swap = game.position().allows(Move::Swap);
    let decides_by_location = game.side() > MAX_SEARCHED_SIDE && searcher.uses(MctsFeature::Swap);
    if may_swap
        && decides_by_location
        && matches!(game.moves[..], [Move::Stone(first)] if is_strong(first, side))
    {
        return Move::Swap;
    }
    let choice = searcher.choose(game, limits);
    let swaps = may_swap && !decides_by_location && choice.win_rate < 0.5;
    if swaps {
        Move::Swap
    } else {
        Move::Stone(choice.best)
    }
}

/// Whether Red's first stone is strong enough to swap. Red can reach its own edge from two rows
/// away in any case, so a stone in those rows adds little, except near an obtuse corner, where it
/// also blocks Blue.
fn is_strong(Hexagon { row, column }: Hexagon, side: u16) -> bool {
    let last_line = side - 1;
    let (row, from_obtuse) = if 2 * row < side {
        (row, last_line - column)
    } else {
        (last_line - row, column)
    };
    row >= 2 || from_obtuse <= row
}
