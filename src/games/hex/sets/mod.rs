//! Ways to notice, move by move, that a player's two edges have met.

mod flood;
mod forests;
mod referee;
mod tuned;

use super::board::Hexagon;
use flood::Flood;
use forests::{Compress, Joined, Naive, Rank, RankCompress, Rem};
pub(super) use referee::Referee;
pub use referee::{Steps, Uncounted};
pub(super) use tuned::Tuned;

/// A value of the `sets` parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Sets {
    Compress,
    Naive,
    Rank,
    RankCompress,
    Rem,
    Flood,
    Tuned,
}

impl Sets {
    /// The number of moves it takes for someone to win, the players taking turns through `order`.
    /// The winner is whoever moved last.
    ///
    /// # Panics
    ///
    /// If `order` runs out first, which it cannot if it holds every cell once.
    pub fn play(self, side: usize, order: &[Hexagon], steps: &mut impl Steps) -> usize {
        match self {
            Self::Compress => Joined::<Compress>::play(side, order, steps),
            Self::Naive => Joined::<Naive>::play(side, order, steps),
            Self::Rank => Joined::<Rank>::play(side, order, steps),
            Self::RankCompress => Joined::<RankCompress>::play(side, order, steps),
            Self::Rem => Joined::<Rem>::play(side, order, steps),
            Self::Flood => Flood::play(side, order, steps),
            Self::Tuned => Tuned::play(side, order, steps),
        }
    }
}

#[cfg(test)]
mod tests {
    use clap::ValueEnum;

    use super::*;
    use crate::games::hex::board::Colour;
    use crate::support::random::Stream;

    fn cells(names: &str, side: usize) -> Vec<Hexagon> {
        names
            .split(' ')
            .map(|name| Hexagon::parse(name, side).unwrap())
            .collect()
    }

    #[test]
    fn every_variant_agrees_with_flood_fill() {
        let mut stream = Stream::new(1);
        for side in (1..=20).chain([31, 32, 33, 100]) {
            for _ in 0..(20_000 / (side * side)).min(500) {
                let order = Hexagon::shuffled(side, &mut stream);
                let moves = Sets::Flood.play(side, &order, &mut Uncounted);
                for sets in Sets::value_variants() {
                    assert_eq!(
                        sets.play(side, &order, &mut 0),
                        moves,
                        "{sets:?} on {order:?}"
                    );
                }
            }
        }
    }

    #[test]
    fn red_joins_top_to_bottom_and_blue_left_to_right() {
        // The short diagonal is a chain for either colour, and the long one for neither.
        let games = [
            ("c1 a1 b2 c3 a3", 5),
            ("a1 c1 b1 b2 c3 a3", 6),
            ("a1 b1 b2 c1 c3 a2 a3", 6),
            ("a2 a1 b2 b1 c2 c1 a3", 6),
        ];
        for sets in Sets::value_variants() {
            for (game, moves) in games {
                assert_eq!(
                    sets.play(3, &cells(game, 3), &mut Uncounted),
                    moves,
                    "{sets:?}: {game}"
                );
            }
        }
    }

    #[test]
    fn steps_are_links_followed_or_cells_flooded() {
        let steps = |sets: Sets| {
            let mut steps = 0;
            sets.play(2, &cells("a1 b1 a2", 2), &mut steps);
            steps
        };
        // Groups of one, one and two stones.
        assert_eq!(steps(Sets::Flood), 4);
        // The last move climbs from a1 to the top, from a2 to the top, and from there to the bottom.
        assert_eq!(steps(Sets::Naive), 3);
    }

    #[test]
    fn tuned_has_labels_enough_for_the_most_scattered_stones() {
        for side in 1..=20 {
            let mut tuned = Tuned::new(side);
            for hexagon in Hexagon::all(side) {
                // Cells whose row and column differ by the same amount, modulo 3, never touch.
                let class = (hexagon.row + 2 * hexagon.column) % 3;
                if let Some(&colour) = [Colour::Red, Colour::Blue].get(usize::from(class)) {
                    assert_eq!(tuned.place(hexagon, colour, &mut Uncounted), side == 1);
                }
            }
        }
    }
}
