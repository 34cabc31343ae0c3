//! One game of the expert against itself, and the moves that each search favoured.

use ludometer::games::hex::expert::grid::Grid;
use ludometer::games::hex::expert::patterns::{Clues, Patterns};
use ludometer::games::hex::expert::{Idea, Limits, Searcher};
use ludometer::hex::{Hex, Move};
use ludometer::{Game, GameState, Stream};

const SIDE: usize = 11;
const MAX_OPENING_PLIES: usize = 4;

/// Each empty cell of a position, and its share of the search's playouts.
pub type Sample = Vec<(Clues, f32)>;

pub fn game(patterns: &Patterns, playouts: u32, seed: u64) -> Vec<Sample> {
    let (mut game, mut stream) = (Hex::new(SIDE, false), Stream::new(seed));
    for _ in 0..1 + stream.below(MAX_OPENING_PLIES) {
        let legal = game.legal_moves();
        game.play(legal[stream.below(legal.len())]);
    }
    let (mut searcher, mut samples) = (Searcher::new(patterns, Idea::Nothing, stream), Vec::new());
    while game.outcome().is_none() {
        let chosen = Move::Stone(
            searcher
                .choose(
                    &game,
                    Limits {
                        playouts,
                        time: None,
                    },
                )
                .best,
        );
        let (grid, tries) = (Grid::of(&game), searcher.tries());
        let total: u32 = tries.iter().map(|&(_, tries)| tries).sum();
        let share = |cell| {
            tries
                .iter()
                .find(|tried| tried.0 == cell)
                .map_or(0, |tried| tried.1) as f32
                / total as f32
        };
        if total > 0 {
            samples.push(
                grid.empties()
                    .iter()
                    .map(|&cell| (Clues::of(&grid, cell), share(cell)))
                    .collect(),
            );
        }
        game.play(chosen);
    }
    samples
}
