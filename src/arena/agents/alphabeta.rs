//! Alpha-beta search of any game, to a fixed depth.

use crate::arena::agent::Agent;
use crate::arena::game::{Game, Outcome, Side};
use crate::random::Stream;

/// Above any evaluation.
const WIN: i64 = 1 << 40;

pub struct AlphaBeta {
    pub depth: u32,
    pub stream: Stream,
}

impl<G: Game> Agent<G> for AlphaBeta {
    fn choose(&mut self, game: &G) -> G::Move {
        // The first best move of a shuffled list is any of the best with equal chance.
        let mut moves = game.legal_moves();
        self.stream.shuffle(&mut moves);
        let (mut best, mut alpha) = (moves[0], -i64::MAX);
        for each in moves {
            let value = value_of_move(game, each, self.depth, alpha, i64::MAX);
            if value > alpha {
                (best, alpha) = (each, value);
            }
        }
        best
    }
}

/// What a move is worth to its mover, `depth` plies on. It is exact between `alpha` and `beta`.
pub fn value_of_move<G: Game>(game: &G, chosen: G::Move, depth: u32, alpha: i64, beta: i64) -> i64 {
    let (mover, mut after) = (game.to_move(), game.clone());
    after.play(chosen);
    match after.outcome() {
        Some(outcome) => value_of_end(outcome, mover, depth),
        None if after.to_move() == mover => value(&after, depth - 1, alpha, beta),
        None => -value(&after, depth - 1, -beta, -alpha),
    }
}

/// With more `depth` to spare the end came sooner, so wins are hastened and losses put off.
pub fn value_of_end(outcome: Outcome, side: Side, depth: u32) -> i64 {
    match outcome {
        Outcome::Win(winner) if winner == side => WIN + i64::from(depth),
        Outcome::Win(_) => -WIN - i64::from(depth),
        Outcome::Draw => 0,
    }
}

/// What an unfinished game is worth to the side to move.
fn value<G: Game>(game: &G, depth: u32, mut alpha: i64, beta: i64) -> i64 {
    if depth == 0 {
        return game.evaluate().into();
    }
    for each in game.legal_moves() {
        alpha = alpha.max(value_of_move(game, each, depth, alpha, beta));
        if alpha >= beta {
            break;
        }
    }
    alpha
}
