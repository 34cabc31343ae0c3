//! A game of Hex under way: its stones, its moves and its winner.

use super::board::{Colour, Hexagon};
use super::chain::winning_chain;
use super::position::{MAX_SIDE, Move, Position};
use super::sets::{Referee, Tuned, Uncounted};

/// A game of Hex under way. Its moves and rules are those of [`Game`](crate::Game).
///
/// ```
/// use ludometer::Game;
/// use ludometer::hex::{Colour, Hex, Hexagon, Move};
///
/// let mut game = Hex::new(11, true);
/// let centre = Hexagon { row: 5, column: 5 };
/// game.play(Move::Stone(centre));
/// assert_eq!((game.stone(centre), game.mover()), (Some(Colour::Red), Colour::Blue));
/// assert_eq!(centre.neighbours(game.side()).count(), 6);
/// ```
#[derive(Clone)]
pub struct Hex {
    position: Position,
    referee: Tuned,
    pub(super) moves: Vec<Move>,
    pub(super) winner: Option<Colour>,
}

impl Hex {
    /// An empty board.
    ///
    /// # Panics
    /// If `side` is not from 1 to 64.
    pub fn new(side: usize, has_swap_rule: bool) -> Self {
        assert!((1..=MAX_SIDE).contains(&side), "no board has side {side}");
        let position = Position::new(side, has_swap_rule);
        Self {
            position,
            referee: Tuned::new(side),
            moves: Vec::new(),
            winner: None,
        }
    }

    /// As [`Position::laid_out`]. It has no moves so far.
    pub(super) fn laid_out(side: usize, stones: &[(Colour, Hexagon)], mover: Colour) -> Self {
        let mut game = Self {
            position: Position::laid_out(side, stones, mover),
            ..Self::new(side, false)
        };
        for &(colour, hexagon) in stones {
            let has_won = game.referee.place(hexagon, colour, &mut Uncounted);
            game.winner = game.winner.or(has_won.then_some(colour));
        }
        game
    }

    /// The cells along each edge.
    pub fn side(&self) -> usize {
        self.position.side()
    }

    /// The stone on a cell. One that is off the board has none.
    pub fn stone(&self, hexagon: Hexagon) -> Option<Colour> {
        let is_on_board = usize::from(hexagon.row.max(hexagon.column)) < self.side();
        is_on_board.then(|| self.position.stone(hexagon))?
    }

    /// Whose turn it is.
    pub fn mover(&self) -> Colour {
        self.position.mover()
    }

    pub(super) fn position(&self) -> &Position {
        &self.position
    }

    /// The winner's stones from edge to edge; empty until then.
    pub(super) fn chain(&self) -> Vec<Hexagon> {
        self.winner
            .and_then(|winner| winning_chain(&self.position, winner))
            .unwrap_or_default()
    }

    /// Makes a legal move, and returns the cell that now holds the mover's stone.
    pub(super) fn place(&mut self, chosen: Move) -> Hexagon {
        if chosen == Move::Swap {
            self.referee = Tuned::new(self.position.side());
        }
        let mover = self.position.mover();
        let hexagon = self.position.play(chosen);
        self.winner = self
            .referee
            .place(hexagon, mover, &mut Uncounted)
            .then_some(mover);
        self.moves.push(chosen);
        hexagon
    }
}
