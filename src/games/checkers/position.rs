//! Colours, pieces, moves and positions, and how a move changes a position.

use std::fmt;

use super::board::{DarkSquare, Diagonal, Squares, block};

/// The colour of a piece or a player. Black starts at the top, and is
/// [`Side::First`](crate::Side::First).
///
/// ```
/// # use ludometer::checkers::{Checkers, Colour};
/// assert_eq!(Checkers::default().piece(32).unwrap().side, Colour::White);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Colour {
    /// The side that starts on squares 1 to 12.
    Black,
    /// The side that starts on squares 21 to 32.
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

    /// The two diagonals along which this side's men move.
    #[inline(always)]
    pub(super) fn forward(self) -> [Diagonal; 2] {
        match self {
            Colour::Black => [Diagonal::DownLeft, Diagonal::DownRight],
            Colour::White => [Diagonal::UpRight, Diagonal::UpLeft],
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
    /// The side that owns the piece.
    pub side: Colour,
    /// Whether the piece has been crowned.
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
    /// The diagonal of each jump in two bits, with the last jump in the lowest bits. A king can
    /// capture the same pieces by two routes, which count as two moves.
    route: u32,
}

impl Move {
    /// The number of every square that the piece stands on, from first to last.
    pub fn squares(self) -> Vec<u8> {
        self.path().into_iter().map(DarkSquare::number).collect()
    }

    /// The number of pieces that the move captures.
    pub fn captures(self) -> u32 {
        self.captured.count_ones()
    }

    /// A move that captures nothing.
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
    pub(super) fn jump(from: Squares, direction: Diagonal) -> Move {
        Move::step(from, from).then_jump(direction)
    }

    /// This capture, extended by one more jump.
    #[inline(always)]
    pub(super) fn then_jump(self, direction: Diagonal) -> Move {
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
    pub(super) fn path(self) -> Vec<DarkSquare> {
        let mut path = vec![DarkSquare::from_bit(self.from)];
        let mut at = self.from;
        for jump in (0..self.captured.count_ones()).rev() {
            let direction = Diagonal::ALL[(self.route >> (2 * jump) & 3) as usize];
            at = direction.shift(direction.shift(at));
            path.push(DarkSquare::from_bit(at));
        }
        if !self.is_capture() {
            path.push(DarkSquare::from_bit(self.to));
        }
        path
    }
}

/// The side to move, either as a run-time [`Colour`] or as a marker type. With a marker type, every
/// rotation and mask that depends on the side is a compile-time constant.
pub trait SideToMove: Copy {
    /// The type of the side that moves next.
    type Next: SideToMove;
    fn side(self) -> Colour;
    fn next(self) -> Self::Next;
}

/// The marker type for positions in which Black is to move.
#[derive(Clone, Copy)]
pub(super) struct BlackToMove;

/// The marker type for positions in which White is to move.
#[derive(Clone, Copy)]
pub(super) struct WhiteToMove;

impl SideToMove for Colour {
    type Next = Colour;
    fn side(self) -> Colour {
        self
    }
    fn next(self) -> Colour {
        self.other()
    }
}

impl SideToMove for BlackToMove {
    type Next = WhiteToMove;
    fn side(self) -> Colour {
        Colour::Black
    }
    fn next(self) -> WhiteToMove {
        WhiteToMove
    }
}

impl SideToMove for WhiteToMove {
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
    /// The pieces of the side to move.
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

    /// The squares that hold the pieces of `side`.
    pub(super) fn pieces(self, side: Colour) -> Squares {
        if side == self.turn {
            self.own
        } else {
            self.enemy
        }
    }

    pub(super) fn piece_on(self, square: DarkSquare) -> Option<Piece> {
        let holds = |squares| squares & square.bit() != 0;
        let side = if holds(self.own) {
            self.turn
        } else {
            self.turn.other()
        };
        if holds(self.empty()) {
            None
        } else {
            Some(Piece {
                side,
                king: holds(self.kings),
            })
        }
    }

    /// Puts a piece on a square that is empty.
    pub(super) fn place(&mut self, square: DarkSquare, piece: Piece) {
        if piece.side == self.turn {
            self.own |= square.bit();
        } else {
            self.enemy |= square.bit();
        }
        if piece.king {
            self.kings |= square.bit();
        }
    }

    /// This position with its side to move as a marker type, which must match `self.turn`.
    pub(super) fn typed<T: SideToMove>(self, turn: T) -> Position<T> {
        debug_assert_eq!(turn.side(), self.turn);
        Position {
            own: self.own,
            enemy: self.enemy,
            kings: self.kings,
            turn,
        }
    }
}

impl<T: SideToMove> Position<T> {
    /// The empty squares.
    #[inline(always)]
    pub(super) fn empty(self) -> Squares {
        !(self.own | self.enemy)
    }

    /// Whether `played` is a capture or a man's move, after which no earlier position can recur.
    #[inline(always)]
    pub(super) fn is_irreversible(self, played: Move) -> bool {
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
