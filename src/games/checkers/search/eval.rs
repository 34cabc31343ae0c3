//! The static evaluation that the exact searches use: material, with an optional bonus for edges.

use super::super::board::{EDGE, Squares};
use super::super::position::{Move, Position, SideToMove};

/// A score in points, for the side to move.
pub type Points = i32;

/// The value of a man.
const MAN: Points = 10;
/// The extra value of a king over a man.
const CROWN: Points = 10;
/// The extra value of a piece on an edge, under [`Eval::Edges`].
const EDGE_BONUS: Points = 2;

/// How a search scores the positions at its horizon.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Eval {
    /// Counts 10 for a man and 20 for a king.
    Material,
    /// Counts material, and 2 more for each piece on an edge of the board.
    Edges,
}

impl Eval {
    #[inline(always)]
    fn edge_bonus(self) -> Points {
        match self {
            Eval::Material => 0,
            Eval::Edges => EDGE_BONUS,
        }
    }

    /// The score of a position for the side to move.
    pub(crate) fn score(self, position: Position) -> Points {
        let value_of = |pieces: Squares| {
            MAN * count(pieces)
                + CROWN * count(pieces & position.kings)
                + self.edge_bonus() * count(pieces & EDGE)
        };
        value_of(position.own) - value_of(position.enemy)
    }

    /// How much a move changes the mover's [`Eval::score`], so that a search need not count all the
    /// pieces at each leaf.
    #[inline(always)]
    pub(super) fn gain<T: SideToMove>(self, position: Position<T>, played: Move) -> Points {
        let Move {
            from, to, captured, ..
        } = played;
        let on_edge = |square| Points::from(square & EDGE != 0);
        let crowned = (to & position.turn.side().king_row() != 0) & (from & position.kings == 0);
        let mut gain =
            CROWN * Points::from(crowned) + self.edge_bonus() * (on_edge(to) - on_edge(from));
        // A piece on an edge cannot be jumped, so no captured piece had an edge bonus.
        let mut rest = captured;
        while rest != 0 {
            let lowest_bit = rest & rest.wrapping_neg();
            gain += MAN + CROWN * Points::from(lowest_bit & position.kings != 0);
            rest &= rest - 1;
        }
        gain
    }

    /// The most that a move can lower the mover's score, which happens when a piece leaves an edge.
    #[inline(always)]
    pub(super) fn greatest_loss(self) -> Points {
        self.edge_bonus()
    }

    /// An upper bound on [`Eval::gain`] for every move that is not a capture.
    #[inline(always)]
    pub(super) fn greatest_gain_by_a_step<T: SideToMove>(self, position: Position<T>) -> Points {
        let side = position.turn.side();
        let [first, second] = side.forward();
        let next_to_king_row =
            first.open_steps(side.king_row()) | second.open_steps(side.king_row());
        self.edge_bonus()
            + CROWN * Points::from(position.own & !position.kings & next_to_king_row != 0)
    }
}

fn count(squares: Squares) -> Points {
    squares.count_ones() as Points
}
