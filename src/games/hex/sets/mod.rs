//! Detects a win move by move, with one of several union-find structures or with flood fill.

mod detector;
mod flood;
mod forests;
mod tuned;

use super::board::Hexagon;
pub(super) use detector::WinDetector;
pub use detector::{StepCounter, Uncounted};
use flood::FloodFill;
use forests::{Compress, Naive, Rank, RankCompress, Rem, UnionFindDetector};
pub(super) use tuned::ArcUnionFind;

/// A method of detecting a win, as chosen by the `sets` parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum WinDetection {
    /// Union-find with path compression.
    Compress,
    /// Union-find with no optimisation.
    Naive,
    /// Union-find with union by rank.
    Rank,
    /// Union-find with union by rank and path compression.
    RankCompress,
    /// Rem's union-find algorithm.
    Rem,
    /// A flood fill after each move.
    Flood,
    /// A union-find specialised to Hex, which is the fastest.
    Tuned,
}

impl WinDetection {
    /// Plays the cells of `order` for Red and Blue in turn, and returns the number of moves until
    /// one of them wins. The winner is whoever moved last.
    ///
    /// # Panics
    ///
    /// If `order` runs out first, which it cannot if it holds every cell once.
    pub fn play(self, side: usize, order: &[Hexagon], steps: &mut impl StepCounter) -> usize {
        match self {
            Self::Compress => UnionFindDetector::<Compress>::play(side, order, steps),
            Self::Naive => UnionFindDetector::<Naive>::play(side, order, steps),
            Self::Rank => UnionFindDetector::<Rank>::play(side, order, steps),
            Self::RankCompress => UnionFindDetector::<RankCompress>::play(side, order, steps),
            Self::Rem => UnionFindDetector::<Rem>::play(side, order, steps),
            Self::Flood => FloodFill::play(side, order, steps),
            Self::Tuned => ArcUnionFind::play(side, order, steps),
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
                let moves = WinDetection::Flood.play(side, &order, &mut Uncounted);
                for sets in WinDetection::value_variants() {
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
        for sets in WinDetection::value_variants() {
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
        let steps = |sets: WinDetection| {
            let mut steps = 0;
            sets.play(2, &cells("a1 b1 a2", 2), &mut steps);
            steps
        };
        // Groups of one, one and two stones.
        assert_eq!(steps(WinDetection::Flood), 4);
        // The last move climbs from a1 to the top, from a2 to the top, and from there to the
        // bottom.
        assert_eq!(steps(WinDetection::Naive), 3);
    }

    #[test]
    fn tuned_has_labels_enough_for_the_most_scattered_stones() {
        for side in 1..=20 {
            let mut tuned = ArcUnionFind::new(side);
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
