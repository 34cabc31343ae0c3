//! A game in progress: its position, and the history that the draw rules need.

use super::board::DarkSquare;
use super::movegen::CheckersRules;
use super::position::{Move, Piece, Position};

/// The 40-move rule: a game is drawn after this many plies without a capture or a man's move.
pub(super) const MAX_IDLE_PLIES: usize = 80;

/// A game of checkers in progress. Play it through the [`Game`](crate::Game) trait.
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
    pub(super) rules: CheckersRules,
    pub(super) position: Position,
    /// Every move so far.
    pub(super) moves: Vec<Move>,
    /// The earlier positions that could still recur: those since the last capture or man's move.
    pub(super) idle: Vec<Position>,
}

/// The start of a game by the English rules.
impl Default for Checkers {
    fn default() -> Self {
        Self::new(CheckersRules::English)
    }
}

impl Checkers {
    pub(super) fn new(rules: CheckersRules) -> Checkers {
        Checkers {
            rules,
            position: Position::START,
            moves: Vec::new(),
            idle: Vec::new(),
        }
    }

    /// The piece on a square, numbered from 1 to 32 as in PDN.
    pub fn piece(&self, square: u8) -> Option<Piece> {
        self.position.piece_on(DarkSquare::from_number(square)?)
    }

    /// The position as a FEN, such as `B:W21,22:B1,K2`.
    pub fn fen(&self) -> String {
        self.position.to_string()
    }

    /// The legal moves, sorted by origin and then destination, which is the order that people
    /// expect.
    pub(super) fn sorted_moves(&self) -> Vec<Move> {
        let mut moves = self.position.moves(self.rules);
        moves.sort_by_key(|legal| {
            (
                DarkSquare::from_bit(legal.from),
                DarkSquare::from_bit(legal.to),
            )
        });
        moves
    }

    /// Makes a move that is known to be legal.
    pub(super) fn advance(&mut self, chosen: Move) {
        if self.position.is_irreversible(chosen) {
            self.idle.clear();
        } else {
            self.idle.push(self.position);
        }
        self.position = self.position.after(chosen);
        self.moves.push(chosen);
    }

    /// The name of the rule that has drawn the game, or `None` if the game is not drawn.
    pub(super) fn draw_rule(&self) -> Option<&'static str> {
        if !self.position.can_move() {
            return None;
        }
        let earlier_occurrences = self
            .idle
            .iter()
            .filter(|&&earlier| earlier == self.position)
            .count();
        if earlier_occurrences >= 2 {
            Some("threefold repetition")
        } else if self.idle.len() >= MAX_IDLE_PLIES {
            Some("the 40-move rule")
        } else {
            None
        }
    }
}
