//! The board of a GTP server, on which stones may be played in any order.

use crate::games::hex::board::{Colour, Hexagon};
use crate::games::hex::position::Move;
use crate::games::hex::state::Hex;
use crate::matches::Game;

/// The stones on the board. GTP lets either colour play at any time, so they need not form a game.
#[derive(Clone)]
pub struct GtpBoard {
    pub side: usize,
    /// The stones, oldest first.
    pub placed: Vec<(Colour, Hexagon)>,
}

impl GtpBoard {
    /// Places a stone or swaps the only stone. The error says why the move is illegal.
    pub fn play(&mut self, colour: Colour, chosen: Move) -> Result<(), String> {
        match (chosen, &self.placed[..]) {
            (Move::Swap, &[(first, only)]) if first != colour => {
                self.placed = vec![(colour, only.mirrored())];
            }
            (Move::Swap, _) => return Err("only the second move can be a swap".to_owned()),
            (Move::Stone(hexagon), placed) if placed.iter().any(|&(_, taken)| taken == hexagon) => {
                return Err(format!("{hexagon} is taken"));
            }
            (Move::Stone(hexagon), _) => self.placed.push((colour, hexagon)),
        }
        Ok(())
    }

    /// A starting position and moves from it that lead to this board with `mover` to move. If no
    /// legal game does, or the game is over, the start holds all the stones and there are no moves.
    pub fn history(&self, mover: Colour, has_swap_rule: bool) -> (Hex, Vec<Move>) {
        let as_start = self.to_game(mover);
        if as_start.outcome().is_some() {
            return (as_start, Vec::new());
        }
        let red = self.cells_of(Colour::Red);
        let blue = self.cells_of(Colour::Blue);
        if let Some(moves) = alternate(&red, &blue, mover) {
            return (Hex::new(self.side, has_swap_rule), moves);
        }
        // Blue has one stone too many if its first came from a swap.
        if let Some((first, rest)) = blue.split_first()
            && let Some(later_moves) = alternate(&red, rest, mover)
        {
            let mut moves = vec![Move::Stone(first.mirrored()), Move::Swap];
            moves.extend(later_moves);
            return (Hex::new(self.side, true), moves);
        }
        (as_start, Vec::new())
    }

    /// The cells of one colour's stones, oldest first.
    fn cells_of(&self, colour: Colour) -> Vec<Hexagon> {
        let stones = self.placed.iter().filter(|&&(owner, _)| owner == colour);
        stones.map(|&(_, hexagon)| hexagon).collect()
    }

    /// A game that starts from these stones, with `mover` to move.
    pub fn to_game(&self, mover: Colour) -> Hex {
        Hex::from_stones(self.side, &self.placed, mover)
    }
}

/// Interleaves the two colours' stones, Red first. Returns `None` if taking turns would not leave
/// `mover` to move.
fn alternate(red: &[Hexagon], blue: &[Hexagon], mover: Colour) -> Option<Vec<Move>> {
    if red.len() != blue.len() + usize::from(mover == Colour::Blue) {
        return None;
    }
    let mut moves = Vec::new();
    for (turn, &hexagon) in red.iter().enumerate() {
        moves.push(Move::Stone(hexagon));
        moves.extend(blue.get(turn).copied().map(Move::Stone));
    }
    Some(moves)
}
