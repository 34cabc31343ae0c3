//! Plays one game of the network against itself, and computes a training target for each position.

use ludometer::checkers::Checkers;
use ludometer::games::checkers::expert::network::{Inputs, Network};
use ludometer::games::checkers::expert::{
    NodeBudget, POINTS_PER_LOGIT, PvsFeature, PvsSearcher, quiet_inputs,
};
use ludometer::{Game, GameState, Stream};

/// The longest random opening. The shortest has two plies.
const MAX_OPENING_PLIES: usize = 12;
/// The fraction of games that start from a few scattered pieces, because whole games seldom reach a
/// difficult ending.
const ENDING_FRACTION: f64 = 0.2;
/// The fraction of moves that are played at random, because a search meets many positions that
/// follow a blunder.
const RANDOM_MOVE_FRACTION: f64 = 0.02;
/// The λ of TD(λ): how much a position's target depends on later positions and not on its own
/// search.
const LAMBDA: f32 = 0.8;
/// The discount for each ply. A later win is worth less, which guides the search in a won ending.
const DISCOUNT: f32 = 0.997;
/// An ending is abandoned as drawn once its value has stayed this close to zero for [`DRAW_PLIES`].
const DRAW_MARGIN: f32 = 0.04;
/// The number of consecutive plies for which an ending must look drawn.
const DRAW_PLIES: usize = 12;
/// The largest number of pieces in a position that counts as an ending.
const MAX_ENDING_PIECES: u32 = 10;

/// A position with its training target.
#[derive(Clone, Copy)]
pub struct ValueSample {
    pub inputs: Inputs,
    /// The target, from -1 for a certain loss to 1 for a certain win of the side to move.
    pub value: f32,
}

/// The record of one ply of self-play.
struct Ply {
    /// The network's inputs, or `None` if a capture was available.
    inputs: Option<Inputs>,
    /// The search's value for the side to move, or `None` if the move was forced.
    value: Option<f32>,
    was_random: bool,
}

/// Plays one game with `nodes` nodes for each move, and returns its training samples.
pub fn game(network: &Network, nodes: u64, seed: u64) -> Vec<ValueSample> {
    let stream = &mut Stream::new(seed);
    let mut game = if stream.unit() < ENDING_FRACTION {
        ending(stream)
    } else {
        opening(stream)
    };
    let mut searcher = PvsSearcher::new(network, PvsFeature::Nothing);
    let mut plies = Vec::new();
    let mut drawn_plies = 0;
    while game.outcome().is_none() && drawn_plies < DRAW_PLIES {
        let legal = game.legal_moves();
        let choice = searcher.choose(&game, NodeBudget { nodes, time: None }, stream);
        let value = libm::tanhf(choice.score as f32 / (2 * POINTS_PER_LOGIT) as f32);
        let inputs = quiet_inputs(&game);
        let is_ending = inputs.is_some_and(|inputs| inputs.count_ones() <= MAX_ENDING_PIECES);
        drawn_plies = if is_ending && value.abs() < DRAW_MARGIN {
            drawn_plies + 1
        } else {
            0
        };
        let is_random = stream.unit() < RANDOM_MOVE_FRACTION;
        let played = if is_random {
            legal[stream.below(legal.len())]
        } else {
            choice.best
        };
        let value = (legal.len() > 1).then_some(value);
        plies.push(Ply {
            inputs,
            value,
            was_random: played != choice.best,
        });
        game.play(played);
    }
    let final_value = game
        .outcome()
        .map_or(0.0, |outcome| 2.0 * outcome.score(game.to_move()) - 1.0);
    samples(&plies, final_value as f32)
}

/// Computes TD(λ) targets backwards from `value`, the final position's value for its side to move.
fn samples(plies: &[Ply], mut value: f32) -> Vec<ValueSample> {
    let mut samples = Vec::new();
    for ply in plies.iter().rev() {
        let searched = ply.value.unwrap_or(-value);
        // The play after a random move says nothing about the position before it.
        let later = if ply.was_random { searched } else { -value };
        value = DISCOUNT * (searched + LAMBDA * (later - searched));
        if let Some(inputs) = ply.inputs {
            samples.push(ValueSample { inputs, value });
        }
    }
    samples
}

/// A game after a few random moves.
fn opening(stream: &mut Stream) -> Checkers {
    let mut game = Checkers::default();
    for _ in 0..2 + stream.below(MAX_OPENING_PLIES - 1) {
        let legal = game.legal_moves();
        game.play(legal[stream.below(legal.len())]);
    }
    game
}

/// A random ending, in which each side has from one to five pieces and the numbers differ by at
/// most one.
fn ending(stream: &mut Stream) -> Checkers {
    let mut squares: Vec<u8> = (1..=32).collect();
    stream.shuffle(&mut squares);
    let min_pieces = 1 + stream.below(4);
    let king_probability = stream.unit();
    let mut random_piece_list = |king_row: std::ops::RangeInclusive<u8>| {
        let pieces = squares.split_off(squares.len() - min_pieces - stream.below(2));
        let name = |square: &u8| {
            let is_king = king_row.contains(square) || stream.unit() < king_probability;
            format!("{}{square}", if is_king { "K" } else { "" })
        };
        pieces.iter().map(name).collect::<Vec<_>>().join(",")
    };
    let fen = format!(
        "B:W{}:B{}",
        random_piece_list(1..=4),
        random_piece_list(29..=32)
    );
    (Checkers::EXTRAS.parse_position)(&Checkers::default(), &fen)
        .and_then(Result::ok)
        .expect("the FEN is valid")
}
