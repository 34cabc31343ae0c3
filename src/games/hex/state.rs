//! A game of Hex in progress: its stones, its moves and its winner.

use super::board::{Colour, Hexagon};
use super::chain::winning_chain;
use super::position::{HexPosition, MAX_SIDE, Move};
use super::sets::{ArcUnionFind, Uncounted, WinDetector};

/// A game of Hex in progress. Play it through the [`Game`](crate::Game) trait.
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
    position: HexPosition,
    win_detector: ArcUnionFind,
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
        let position = HexPosition::new(side, has_swap_rule);
        Self {
            position,
            win_detector: ArcUnionFind::new(side),
            moves: Vec::new(),
            winner: None,
        }
    }

    /// A game that starts from [`HexPosition::from_stones`], with no moves so far.
    pub(super) fn from_stones(side: usize, stones: &[(Colour, Hexagon)], mover: Colour) -> Self {
        let mut game = Self {
            position: HexPosition::from_stones(side, stones, mover),
            ..Self::new(side, false)
        };
        for &(colour, hexagon) in stones {
            let has_won = game.win_detector.place(hexagon, colour, &mut Uncounted);
            if has_won && game.winner.is_none() {
                game.winner = Some(colour);
            }
        }
        game
    }

    /// The number of cells along each edge.
    pub fn side(&self) -> usize {
        self.position.side()
    }

    /// The colour of the stone on a cell, or `None` if the cell is empty or off the board.
    pub fn stone(&self, hexagon: Hexagon) -> Option<Colour> {
        let is_on_board = usize::from(hexagon.row.max(hexagon.column)) < self.side();
        if is_on_board {
            self.position.stone(hexagon)
        } else {
            None
        }
    }

    /// The colour whose turn it is.
    pub fn mover(&self) -> Colour {
        self.position.mover()
    }

    pub(super) fn position(&self) -> &HexPosition {
        &self.position
    }

    /// The winner's chain of stones from edge to edge, which is empty until the game is won.
    pub(super) fn chain(&self) -> Vec<Hexagon> {
        self.winner
            .and_then(|winner| winning_chain(&self.position, winner))
            .unwrap_or_default()
    }

    /// Makes a legal move, and returns the cell that now holds the mover's stone.
    pub(super) fn place(&mut self, chosen: Move) -> Hexagon {
        if chosen == Move::Swap {
            self.win_detector = ArcUnionFind::new(self.position.side());
        }
        let mover = self.position.mover();
        let hexagon = self.position.play(chosen);
        self.winner = self
            .win_detector
            .place(hexagon, mover, &mut Uncounted)
            .then_some(mover);
        self.moves.push(chosen);
        hexagon
    }
}
