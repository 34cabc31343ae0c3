//! Plays one game of the expert against itself, and records how each search divided its visits.

use ludometer::games::hex::expert::grid::PatternGrid;
use ludometer::games::hex::expert::patterns::{MoveFeatures, PatternModel};
use ludometer::games::hex::expert::{MctsFeature, MctsSearcher, MoveVisits, PlayoutBudget};
use ludometer::hex::{Hex, Move};
use ludometer::{Game, GameState, Stream};

/// The side of the board that the expert is trained on.
const SIDE: usize = 11;
/// The longest random opening.
const MAX_OPENING_PLIES: usize = 4;

/// A move to an empty cell, with the probability that the model should learn for it.
pub struct MoveTarget {
    pub features: MoveFeatures,
    /// The fraction of the search's playouts that began with this move.
    pub visit_fraction: f32,
}

/// One position, as the targets of all its moves.
pub type PolicySample = Vec<MoveTarget>;

/// Plays one game with `playouts` playouts for each move, and returns its training samples.
pub fn game(patterns: &PatternModel, playouts: u32, seed: u64) -> Vec<PolicySample> {
    let mut game = Hex::new(SIDE, false);
    let mut stream = Stream::new(seed);
    for _ in 0..1 + stream.below(MAX_OPENING_PLIES) {
        let legal = game.legal_moves();
        game.play(legal[stream.below(legal.len())]);
    }
    let mut searcher = MctsSearcher::new(patterns, MctsFeature::Nothing, stream);
    let budget = PlayoutBudget {
        playouts,
        time: None,
    };
    let mut samples = Vec::new();
    while game.outcome().is_none() {
        let best = searcher.choose(&game, budget).best;
        samples.extend(to_sample(&game, &searcher.root_visits()));
        game.play(Move::Stone(best));
    }
    samples
}

/// The sample for a position that has been searched, or `None` if the search visited no move.
fn to_sample(game: &Hex, visited: &[MoveVisits]) -> Option<PolicySample> {
    let total: u32 = visited.iter().map(|entry| entry.visits).sum();
    if total == 0 {
        return None;
    }
    let grid = PatternGrid::from_game(game);
    let mut sample = Vec::with_capacity(grid.empties().len());
    for &cell in grid.empties() {
        let entry = visited.iter().find(|entry| entry.cell == cell);
        let visits = entry.map_or(0, |entry| entry.visits);
        sample.push(MoveTarget {
            features: MoveFeatures::new(&grid, cell),
            visit_fraction: visits as f32 / total as f32,
        });
    }
    Some(sample)
}
