//! Alpha-beta search of any game: to a fixed depth, or by iterative deepening under a clock.

use std::time::Duration;

use crate::matches::agent::Agent;
use crate::matches::game::Game;
use crate::matches::state::{Outcome, Side};
use crate::support::measure::Deadline;
use crate::support::random::Stream;

/// The value of a win, which is above any `i32` that [`Game::evaluate`] can return.
const WIN: i64 = 1 << 40;

/// The generic `alphabeta` agent.
pub struct AlphaBeta {
    pub depth: u32,
    pub stream: Stream,
}

impl<G: Game> Agent<G> for AlphaBeta {
    fn choose(&mut self, game: &G) -> G::Move {
        let moves = self.shuffled_moves(game);
        first_best_move(game, &moves, self.depth, &mut Deadline::default())
    }

    fn choose_within(&mut self, game: &G, time: Duration) -> G::Move {
        let moves = self.shuffled_moves(game);
        let mut deadline = Deadline::after(time);
        let mut best = moves[0];
        if moves.len() == 1 {
            return best;
        }
        for depth in 1..=self.depth {
            let found = first_best_move(game, &moves, depth, &mut deadline);
            // A search that the deadline cut short is unreliable.
            if deadline.has_passed() {
                break;
            }
            best = found;
        }
        best
    }
}

impl AlphaBeta {
    /// The legal moves in random order, so that each of several best moves is equally likely to
    /// be found first.
    fn shuffled_moves<G: Game>(&mut self, game: &G) -> Vec<G::Move> {
        let mut moves = game.legal_moves();
        self.stream.shuffle(&mut moves);
        moves
    }
}

/// The first of `moves` that has the highest value in a search of `depth` plies.
fn first_best_move<G: Game>(
    game: &G,
    moves: &[G::Move],
    depth: u32,
    deadline: &mut Deadline,
) -> G::Move {
    let mut best = moves[0];
    let mut alpha = -i64::MAX;
    for &candidate in moves {
        let value = move_value(game, candidate, depth, alpha, i64::MAX, deadline);
        if value > alpha {
            best = candidate;
            alpha = value;
        }
    }
    best
}

/// The value of a move for the side that makes it, in a search of `depth` plies that includes the
/// move. The value is exact if it lies between `alpha` and `beta`, and otherwise a bound.
pub fn move_value<G: Game>(
    game: &G,
    chosen: G::Move,
    depth: u32,
    alpha: i64,
    beta: i64,
    deadline: &mut Deadline,
) -> i64 {
    let mover = game.to_move();
    let mut after = game.clone();
    after.play(chosen);
    match after.outcome() {
        Some(outcome) => terminal_value(outcome, mover, depth),
        None if after.to_move() == mover => {
            position_value(&after, depth - 1, alpha, beta, deadline)
        }
        None => -position_value(&after, depth - 1, -beta, -alpha, deadline),
    }
}

/// The value of a finished game for `side`. More remaining `depth` means an earlier end, so the
/// search prefers quick wins and slow losses.
pub fn terminal_value(outcome: Outcome, side: Side, depth: u32) -> i64 {
    match outcome {
        Outcome::Win(winner) if winner == side => WIN + i64::from(depth),
        Outcome::Win(_) => -WIN - i64::from(depth),
        Outcome::Draw => 0,
    }
}

/// The value of an unfinished game for the side to move.
fn position_value<G: Game>(
    game: &G,
    depth: u32,
    mut alpha: i64,
    beta: i64,
    deadline: &mut Deadline,
) -> i64 {
    if depth == 0 || deadline.check() {
        return game.evaluate().into();
    }
    for candidate in game.legal_moves() {
        alpha = alpha.max(move_value(game, candidate, depth, alpha, beta, deadline));
        if alpha >= beta {
            break;
        }
    }
    alpha
}
