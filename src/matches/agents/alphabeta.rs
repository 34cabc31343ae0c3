//! Alpha-beta search of any game, to a fixed depth, or deeper and deeper under a clock.

use std::time::Duration;

use crate::matches::agent::Agent;
use crate::matches::game::{Game, Outcome, Side};
use crate::support::measure::Deadline;
use crate::support::random::Stream;

/// Above any evaluation.
const WIN: i64 = 1 << 40;

pub struct AlphaBeta {
    pub depth: u32,
    pub stream: Stream,
}

impl<G: Game> Agent<G> for AlphaBeta {
    fn choose(&mut self, game: &G) -> G::Move {
        first_best(
            game,
            &self.shuffled(game),
            self.depth,
            &mut Deadline::default(),
        )
    }

    fn choose_within(&mut self, game: &G, time: Duration) -> G::Move {
        let (moves, mut deadline) = (self.shuffled(game), Deadline::after(time));
        let deeper = (1..=self.depth)
            .take_while(|_| moves.len() > 1)
            .map_while(|depth| {
                Some(first_best(game, &moves, depth, &mut deadline))
                    .filter(|_| !deadline.has_passed())
            });
        deeper.last().unwrap_or(moves[0])
    }
}

impl AlphaBeta {
    /// The first best move of a shuffled list is any of the best with equal chance.
    fn shuffled<G: Game>(&mut self, game: &G) -> Vec<G::Move> {
        let mut moves = game.legal_moves();
        self.stream.shuffle(&mut moves);
        moves
    }
}

fn first_best<G: Game>(
    game: &G,
    moves: &[G::Move],
    depth: u32,
    deadline: &mut Deadline,
) -> G::Move {
    let (mut best, mut alpha) = (moves[0], -i64::MAX);
    for &each in moves {
        let value = value_of_move(game, each, depth, (alpha, i64::MAX), deadline);
        if value > alpha {
            (best, alpha) = (each, value);
        }
    }
    best
}

/// What a move is worth to its mover, `depth` plies on. It is exact between `alpha` and `beta`.
pub fn value_of_move<G: Game>(
    game: &G,
    chosen: G::Move,
    depth: u32,
    (alpha, beta): (i64, i64),
    deadline: &mut Deadline,
) -> i64 {
    let (mover, mut after) = (game.to_move(), game.clone());
    after.play(chosen);
    match after.outcome() {
        Some(outcome) => value_of_end(outcome, mover, depth),
        None if after.to_move() == mover => value(&after, depth - 1, (alpha, beta), deadline),
        None => -value(&after, depth - 1, (-beta, -alpha), deadline),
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
fn value<G: Game>(
    game: &G,
    depth: u32,
    (mut alpha, beta): (i64, i64),
    deadline: &mut Deadline,
) -> i64 {
    if depth == 0 || deadline.check() {
        return game.evaluate().into();
    }
    for each in game.legal_moves() {
        alpha = alpha.max(value_of_move(game, each, depth, (alpha, beta), deadline));
        if alpha >= beta {
            break;
        }
    }
    alpha
}
