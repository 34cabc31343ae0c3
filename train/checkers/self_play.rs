//! One game of the network against itself, and what each of its positions turned out to be worth.

use ludometer::checkers::Checkers;
use ludometer::games::checkers::expert::network::{Inputs, Network};
use ludometer::games::checkers::expert::{
    NodeBudget, POINTS_PER_LOGIT, PvsFeature, PvsSearcher, quiet_inputs,
};
use ludometer::{Game, GameState, Stream};

const MAX_OPENING_PLIES: usize = 12;
/// Of games, those that start from a few scattered pieces. Whole games seldom reach a hard ending.
const ENDINGS_SHARE: f64 = 0.2;
/// Of moves, those made at random. A search meets many positions that follow a blunder.
const RANDOM_SHARE: f64 = 0.02;
/// How far a position's target rests on what followed, and not on its own search: TD(λ).
const LAMBDA: f32 = 0.8;
/// A later win is worth less, which gives the search a slope to climb in a won ending.
const DISCOUNT: f32 = 0.997;
/// A game is left once its searches have found it this level for so many plies.
const LEVEL: f32 = 0.04;
const LEVEL_PLIES: usize = 12;

#[derive(Clone, Copy)]
pub struct Sample {
    pub inputs: Inputs,
    /// From -1 for a certain loss to 1 for a certain win.
    pub value: f32,
}

struct Ply {
    inputs: Option<Inputs>,
    /// By its search, unless there was only one move.
    value: Option<f32>,
    was_random: bool,
}

pub fn game(network: &Network, nodes: u64, seed: u64) -> Vec<Sample> {
    let stream = &mut Stream::new(seed);
    let mut game = if stream.unit() < ENDINGS_SHARE {
        ending(stream)
    } else {
        opening(stream)
    };
    let mut searcher = PvsSearcher::new(network, PvsFeature::Nothing);
    let (mut plies, mut level_plies) = (Vec::new(), 0);
    while game.outcome().is_none() && level_plies < LEVEL_PLIES {
        let legal = game.legal_moves();
        let choice = searcher.choose(&game, NodeBudget { nodes, time: None }, stream);
        let value = libm::tanhf(choice.score as f32 / (2 * POINTS_PER_LOGIT) as f32);
        let inputs = quiet_inputs(&game);
        let is_ending = inputs.is_some_and(|inputs| inputs.count_ones() <= 10);
        level_plies = if is_ending && value.abs() < LEVEL {
            level_plies + 1
        } else {
            0
        };
        let is_random = stream.unit() < RANDOM_SHARE;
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
    let last = game
        .outcome()
        .map_or(0.0, |outcome| 2.0 * outcome.score(game.to_move()) - 1.0);
    samples(&plies, last as f32)
}

/// Works back from `value`, which is that of the last position for its mover.
fn samples(plies: &[Ply], mut value: f32) -> Vec<Sample> {
    let back = |ply: &Ply| {
        let searched = ply.value.unwrap_or(-value);
        let later = if ply.was_random { searched } else { -value };
        value = DISCOUNT * (searched + LAMBDA * (later - searched));
        ply.inputs.map(|inputs| Sample { inputs, value })
    };
    plies.iter().rev().filter_map(back).collect()
}

fn opening(stream: &mut Stream) -> Checkers {
    let mut game = Checkers::default();
    for _ in 0..2 + stream.below(MAX_OPENING_PLIES - 1) {
        let legal = game.legal_moves();
        game.play(legal[stream.below(legal.len())]);
    }
    game
}

fn ending(stream: &mut Stream) -> Checkers {
    let mut squares: Vec<u8> = (1..=32).collect();
    stream.shuffle(&mut squares);
    let (fewer, kings_share) = (1 + stream.below(4), stream.unit());
    let mut side = |king_row: std::ops::RangeInclusive<u8>| {
        let pieces = squares.split_off(squares.len() - fewer - stream.below(2));
        let name = |square: &u8| {
            let is_king = king_row.contains(square) || stream.unit() < kings_share;
            format!("{}{square}", if is_king { "K" } else { "" })
        };
        pieces.iter().map(name).collect::<Vec<_>>().join(",")
    };
    let fen = format!("B:W{}:B{}", side(1..=4), side(29..=32));
    (Checkers::EXTRAS.parse_position)(&Checkers::default(), &fen)
        .and_then(Result::ok)
        .expect("the FEN is sound")
}
