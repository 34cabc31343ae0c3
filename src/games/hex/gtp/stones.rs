//! The board of a GTP server, on which stones may be played in any order.

use crate::games::hex::board::{Colour, Hexagon};
use crate::games::hex::position::Move;
use crate::games::hex::state::Hex;
use crate::matches::Game;

#[derive(Clone)]
pub struct Stones {
    pub side: usize,
    /// Oldest first.
    pub placed: Vec<(Colour, Hexagon)>,
}

impl Stones {
    pub fn play(&mut self, colour: Colour, chosen: Move) -> Result<(), String> {
        match (chosen, &self.placed[..]) {
            (Move::Swap, &[(first, only)]) if first != colour => {
                self.placed = vec![(colour, only.mirrored())];
            }
            (Move::Swap, _) => return Err("only the second move can be a swap".to_owned()),
            (Move::Stone(hexagon), placed) if placed.iter().any(|stone| stone.1 == hexagon) => {
                return Err(format!("{hexagon} is taken"));
            }
            (Move::Stone(hexagon), _) => self.placed.push((colour, hexagon)),
        }
        Ok(())
    }

    /// A start, and moves from it, that lead here with `mover` to move. Where no game does, the
    /// start has the stones.
    pub fn history(&self, mover: Colour, has_swap_rule: bool) -> (Hex, Vec<Move>) {
        let [red, blue] = [Colour::Red, Colour::Blue].map(|colour| {
            Vec::from_iter(
                self.placed
                    .iter()
                    .filter(|it| it.0 == colour)
                    .map(|it| it.1),
            )
        });
        let in_turn = |blue: &[Hexagon]| {
            let count = red.len() + blue.len();
            let is_even = red.len() == blue.len() + usize::from(mover == Colour::Blue);
            let stone = |ply: usize| Move::Stone([&red[..], blue][ply % 2][ply / 2]);
            is_even.then(|| Vec::from_iter((0..count).map(stone)))
        };
        let after_a_swap = || {
            let (first, rest) = blue.split_first()?;
            Some(
                [
                    vec![Move::Stone(first.mirrored()), Move::Swap],
                    in_turn(rest)?,
                ]
                .concat(),
            )
        };
        let found = in_turn(&blue).map(|moves| (has_swap_rule, moves));
        let found = found.or_else(|| Some((true, after_a_swap()?)));
        let found = found.map(|(rule, moves)| (Hex::new(self.side, rule), moves));
        let laid_out = self.laid_out(mover);
        found
            .filter(|_| laid_out.outcome().is_none())
            .unwrap_or((laid_out, Vec::new()))
    }

    pub fn laid_out(&self, mover: Colour) -> Hex {
        Hex::laid_out(self.side, &self.placed, mover)
    }
}
