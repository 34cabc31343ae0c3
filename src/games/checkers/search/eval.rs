//! What a position is worth to the side to move.

use super::super::board::{EDGE, Squares};
use super::super::position::{Move, Position, Turn};

/// Points, for the side to move.
pub type Value = i32;

const MAN: Value = 10;
/// What a king is worth over a man.
const CROWN: Value = 10;
const EDGE_BONUS: Value = 2;

/// How a search scores the positions at its horizon.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Eval {
    /// 10 a man and 20 a king.
    Material,
    /// Material, and 2 more for each piece on an edge of the board.
    Edges,
}

impl Eval {
    #[inline(always)]
    fn edge_bonus(self) -> Value {
        match self {
            Eval::Material => 0,
            Eval::Edges => EDGE_BONUS,
        }
    }

    pub(crate) fn of(self, position: Position) -> Value {
        let worth = |pieces: Squares| {
            MAN * count(pieces)
                + CROWN * count(pieces & position.kings)
                + self.edge_bonus() * count(pieces & EDGE)
        };
        worth(position.own) - worth(position.enemy)
    }

    /// What a move adds to [`Eval::of`], so that a search need not count the board at each leaf.
    #[inline(always)]
    pub(super) fn gain<T: Turn>(self, position: Position<T>, played: Move) -> Value {
        let Move {
            from, to, captured, ..
        } = played;
        let on_edge = |square| Value::from(square & EDGE != 0);
        let crowned = (to & position.turn.side().king_row() != 0) & (from & position.kings == 0);
        let mut gain =
            CROWN * Value::from(crowned) + self.edge_bonus() * (on_edge(to) - on_edge(from));
        // No captured piece had an edge bonus to lose.
        let mut rest = captured;
        while rest != 0 {
            gain += MAN + CROWN * Value::from(rest & rest.wrapping_neg() & position.kings != 0);
            rest &= rest - 1;
        }
        gain
    }

    /// The most that a move can cost the side that makes it.
    #[inline(always)]
    pub(super) fn greatest_loss(self) -> Value {
        self.edge_bonus()
    }

    /// A bound on [`Eval::gain`] for every move but a capture.
    #[inline(always)]
    pub(super) fn greatest_gain_by_a_step<T: Turn>(self, position: Position<T>) -> Value {
        let side = position.turn.side();
        let [one, other] = side.forward();
        let last_row = one.open_steps(side.king_row()) | other.open_steps(side.king_row());
        self.edge_bonus() + CROWN * Value::from(position.own & !position.kings & last_row != 0)
    }
}

fn count(squares: Squares) -> Value {
    squares.count_ones() as Value
}
