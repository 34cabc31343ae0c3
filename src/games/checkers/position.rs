//! A position, a move, and what the one does to the other.

use std::fmt;

use super::board::{Direction, Square, Squares, block};

/// Whose a piece is. Black starts at the top, and is [`Side::First`](crate::Side::First).
///
/// ```
/// # use ludometer::checkers::{Checkers, Colour};
/// assert_eq!(Checkers::default().piece(32).unwrap().side, Colour::White);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Colour {
    /// Starts on squares 1 to 12.
    Black,
    /// Starts on squares 21 to 32.
    White,
}

impl Colour {
    #[inline(always)]
    pub(super) fn other(self) -> Colour {
        match self {
            Colour::Black => Colour::White,
            Colour::White => Colour::Black,
        }
    }

    /// The two ways that this side's men move.
    #[inline(always)]
    pub(super) fn forward(self) -> [Direction; 2] {
        match self {
            Colour::Black => [Direction::DownLeft, Direction::DownRight],
            Colour::White => [Direction::UpRight, Direction::UpLeft],
        }
    }

    /// The row where this side's men are crowned.
    #[inline(always)]
    pub(super) fn king_row(self) -> Squares {
        match self {
            Colour::Black => const { block(7, 7, 0, 7) },
            Colour::White => const { block(0, 0, 0, 7) },
        }
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Colour::Black => "Black",
            Colour::White => "White",
        })
    }
}

/// A man or a king.
///
/// ```
/// # use ludometer::checkers::Checkers;
/// let game = Checkers::default();
/// let men = (1..=32).filter_map(|square| game.piece(square)).filter(|piece| !piece.king);
/// assert_eq!(men.count(), 24);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Piece {
    /// Whose it is.
    pub side: Colour,
    /// Whether it has been crowned.
    pub king: bool,
}

/// A whole move: a step, or every jump of a capture. It is displayed as PDN.
///
/// ```
/// # use ludometer::{GameState, checkers::Checkers};
/// let first = Checkers::default().legal_moves()[0];
/// assert_eq!((first.to_string().as_str(), first.captures()), ("9-13", 0));
/// assert_eq!(first.squares(), [9, 13]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move {
    pub(super) from: Squares,
    pub(super) to: Squares,
    pub(super) captured: Squares,
    /// The direction of each jump in two bits, the last lowest. A king can take the same pieces by
    /// two routes, and those are two moves.
    route: u32,
}

impl Move {
    /// The number of every square that the piece stands on, from first to last.
    pub fn squares(self) -> Vec<u8> {
        self.path().into_iter().map(Square::number).collect()
    }

    /// How many pieces it takes.
    pub fn captures(self) -> u32 {
        self.captured.count_ones()
    }

    #[inline(always)]
    pub(super) fn step(from: Squares, to: Squares) -> Move {
        Move {
            from,
            to,
            captured: 0,
            route: 0,
        }
    }

    /// The first jump of a capture.
    #[inline(always)]
    pub(super) fn jump(from: Squares, direction: Direction) -> Move {
        Move::step(from, from).then_jump(direction)
    }

    #[inline(always)]
    pub(super) fn then_jump(self, direction: Direction) -> Move {
        let over = direction.shift(self.to);
        Move {
            from: self.from,
            to: direction.shift(over),
            captured: self.captured | over,
            route: self.route << 2 | direction as u32,
        }
    }

    #[inline(always)]
    pub(super) fn is_capture(self) -> bool {
        self.captured != 0
    }

    /// Every square that the piece stands on, from first to last.
    pub(super) fn path(self) -> Vec<Square> {
        let mut path = vec![Square::of(self.from)];
        let mut at = self.from;
        for jump in (0..self.captured.count_ones()).rev() {
            let direction = Direction::ALL[(self.route >> (2 * jump) & 3) as usize];
            at = direction.shift(direction.shift(at));
            path.push(Square::of(at));
        }
        if !self.is_capture() {
            path.push(Square::of(self.to));
        }
        path
    }
}

/// Whose move it is: a [`Colour`], or a type that stands for one. With the latter, every rotation and
/// mask that depends on the side is a constant.
pub trait Turn: Copy {
    type Next: Turn;
    fn side(self) -> Colour;
    fn next(self) -> Self::Next;
}

#[derive(Clone, Copy)]
pub(super) struct BlackToMove;

#[derive(Clone, Copy)]
pub(super) struct WhiteToMove;

impl Turn for Colour {
    type Next = Colour;
    fn side(self) -> Colour {
        self
    }
    fn next(self) -> Colour {
        self.other()
    }
}

impl Turn for BlackToMove {
    type Next = WhiteToMove;
    fn side(self) -> Colour {
        Colour::Black
    }
    fn next(self) -> WhiteToMove {
        WhiteToMove
    }
}

impl Turn for WhiteToMove {
    type Next = BlackToMove;
    fn side(self) -> Colour {
        Colour::White
    }
    fn next(self) -> BlackToMove {
        BlackToMove
    }
}

/// The pieces on the board, seen from the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position<T = Colour> {
    pub(super) own: Squares,
    pub(super) enemy: Squares,
    /// The kings of both sides.
    pub(super) kings: Squares,
    pub(super) turn: T,
}

impl Position {
    /// The position that a game starts from.
    pub const START: Position = Position {
        own: block(0, 2, 0, 7),
        enemy: block(5, 7, 0, 7),
        kings: 0,
        turn: Colour::Black,
    };

    pub(super) fn empty_board(turn: Colour) -> Position {
        Position {
            own: 0,
            enemy: 0,
            kings: 0,
            turn,
        }
    }

    pub(super) fn pieces(self, side: Colour) -> Squares {
        if side == self.turn {
            self.own
        } else {
            self.enemy
        }
    }

    pub(super) fn piece_on(self, square: Square) -> Option<Piece> {
        let holds = |squares| squares & square.bit() != 0;
        let side = if holds(self.own) {
            self.turn
        } else {
            self.turn.other()
        };
        (!holds(self.empty())).then_some(Piece {
            side,
            king: holds(self.kings),
        })
    }

    /// Puts a piece on a square that is empty.
    pub(super) fn place(&mut self, square: Square, piece: Piece) {
        *(if piece.side == self.turn {
            &mut self.own
        } else {
            &mut self.enemy
        }) |= square.bit();
        if piece.king {
            self.kings |= square.bit();
        }
    }

    /// The same position, with its side to move as a type.
    pub(super) fn typed<T: Turn>(self, turn: T) -> Position<T> {
        debug_assert_eq!(turn.side(), self.turn);
        Position {
            own: self.own,
            enemy: self.enemy,
            kings: self.kings,
            turn,
        }
    }
}

impl<T: Turn> Position<T> {
    #[inline(always)]
    pub(super) fn empty(self) -> Squares {
        !(self.own | self.enemy)
    }

    /// Whether the move is a capture or a man's, after which no earlier position can come again.
    #[inline(always)]
    pub(super) fn is_changed_for_good_by(self, played: Move) -> bool {
        played.is_capture() || played.from & self.kings == 0
    }

    /// The position after a move that is known to be legal.
    #[inline(always)]
    pub(super) fn after(self, played: Move) -> Position<T::Next> {
        let Move {
            from, to, captured, ..
        } = played;
        let king = if self.kings & from != 0 {
            to
        } else {
            to & self.turn.side().king_row()
        };
        Position {
            own: self.enemy & !captured,
            enemy: self.own & !from | to,
            kings: self.kings & !(from | captured) | king,
            turn: self.turn.next(),
        }
    }
}
