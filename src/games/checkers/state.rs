//! A game under way: a position, and the history that the draw rules need.

use super::board::Square;
use super::movegen::Rules;
use super::position::{Move, Piece, Position};

/// Forty moves each with no capture and no man's move draw the game.
pub(super) const MAX_IDLE_PLIES: usize = 80;

/// A game of checkers under way. Its moves and rules are those of [`Game`](crate::Game).
///
/// ```
/// use ludometer::checkers::{Checkers, Colour, Piece};
/// use ludometer::{Game, GameState};
///
/// let mut game = Checkers::default();
/// let step = game.parse_move("11-15").unwrap();
/// assert_eq!((step.squares(), step.captures()), (vec![11, 15], 0));
/// game.play(step);
/// assert_eq!(game.piece(15), Some(Piece { side: Colour::Black, king: false }));
/// assert!(game.fen().starts_with("W:"));
/// ```
#[derive(Clone)]
pub struct Checkers {
    pub(super) rules: Rules,
    pub(super) position: Position,
    /// Every move so far.
    pub(super) moves: Vec<Move>,
    /// The earlier positions that could still come round again: those since the last capture or
    /// man's move.
    pub(super) idle: Vec<Position>,
}

/// The start of a game by the English rules.
impl Default for Checkers {
    fn default() -> Self {
        Self::new(Rules::English)
    }
}

impl Checkers {
    pub(super) fn new(rules: Rules) -> Checkers {
        Checkers {
            rules,
            position: Position::START,
            moves: Vec::new(),
            idle: Vec::new(),
        }
    }

    /// The piece on a square, numbered from 1 to 32 as in PDN.
    pub fn piece(&self, square: u8) -> Option<Piece> {
        self.position.piece_on(Square::numbered(square)?)
    }

    /// The position as a FEN, such as `B:W21,22:B1,K2`.
    pub fn fen(&self) -> String {
        self.position.to_string()
    }

    /// In order of their squares, which is the order that a person looks for them in.
    pub(super) fn sorted_moves(&self) -> Vec<Move> {
        let mut moves = self.position.moves(self.rules);
        moves.sort_by_key(|legal| (Square::of(legal.from), Square::of(legal.to)));
        moves
    }

    /// Makes a move that is known to be legal.
    pub(super) fn advance(&mut self, chosen: Move) {
        if self.position.is_changed_for_good_by(chosen) {
            self.idle.clear();
        } else {
            self.idle.push(self.position);
        }
        self.position = self.position.after(chosen);
        self.moves.push(chosen);
    }

    /// The rule that has drawn the game, if one has.
    pub(super) fn draw_rule(&self) -> Option<&'static str> {
        if !self.position.can_move() {
            None
        } else if self
            .idle
            .iter()
            .filter(|&&earlier| earlier == self.position)
            .count()
            >= 2
        {
            Some("threefold repetition")
        } else {
            (self.idle.len() >= MAX_IDLE_PLIES).then_some("the 40-move rule")
        }
    }
}
