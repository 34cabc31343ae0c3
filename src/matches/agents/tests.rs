//! Tests of the generic agents on Nim, against plain minimax and the game's theory.

use super::alphabeta::{move_value, terminal_value};
use super::*;
use crate::matches::{GameState, Outcome, Side};
use crate::{Cell, Result};

/// A game in which each move takes one to three counters, and whoever takes the last wins. If
/// `goes_again` is set, taking two earns another turn.
#[derive(Clone)]
struct Nim {
    left: u32,
    mover: Side,
    last_mover: Side,
    goes_again: bool,
}

impl GameState for Nim {
    type Move = u32;
    const NAME: &str = "nim";

    fn legal_moves(&self) -> Vec<u32> {
        (1..=self.left.min(3)).collect()
    }

    fn move_name(&self, taken: u32) -> impl std::fmt::Display {
        taken
    }
}

impl Game for Nim {
    const SIDES: [&str; 2] = ["A", "B"];

    fn start(_: &Cell) -> Result<Self> {
        Ok(nim(21, false))
    }

    fn to_move(&self) -> Side {
        self.mover
    }

    fn play(&mut self, taken: u32) {
        self.left -= taken;
        self.last_mover = self.mover;
        if !(self.goes_again && taken == 2) {
            self.mover = self.mover.other();
        }
    }

    fn outcome(&self) -> Option<Outcome> {
        (self.left == 0).then_some(Outcome::Win(self.last_mover))
    }

    /// An arbitrary evaluation, so that a wrong cut-off changes the result.
    fn evaluate(&self) -> i32 {
        (self.left * 7 % 11) as i32 - 5
    }
}

fn nim(left: u32, goes_again: bool) -> Nim {
    Nim {
        left,
        mover: Side::First,
        last_mover: Side::Second,
        goes_again,
    }
}

/// The value of taking `taken` counters, by minimax without pruning.
fn minimax(game: &Nim, taken: u32, depth: u32) -> i64 {
    let mut after = game.clone();
    after.play(taken);
    let sign = if after.mover == game.mover { 1 } else { -1 };
    match after.outcome() {
        Some(outcome) => terminal_value(outcome, game.mover, depth),
        None if depth == 1 => sign * i64::from(after.evaluate()),
        None => {
            let values = after
                .legal_moves()
                .into_iter()
                .map(|reply| minimax(&after, reply, depth - 1));
            sign * values.max().unwrap()
        }
    }
}

#[test]
fn alphabeta_finds_minimaxs_value_and_one_of_its_moves_even_where_a_side_moves_twice() {
    for (left, depth) in (1..=20).flat_map(|left| (1..=7).map(move |depth| (left, depth))) {
        for game in [nim(left, false), nim(left, true)] {
            let plain: Vec<i64> = game
                .legal_moves()
                .into_iter()
                .map(|taken| minimax(&game, taken, depth))
                .collect();
            for (taken, &value) in (1..).zip(&plain) {
                assert_eq!(
                    move_value(
                        &game,
                        taken,
                        depth,
                        -i64::MAX,
                        i64::MAX,
                        &mut Default::default()
                    ),
                    value
                );
            }
            let chosen = AlphaBeta {
                depth,
                stream: Stream::new(left.into()),
            }
            .choose(&game);
            assert_eq!(Some(&plain[chosen as usize - 1]), plain.iter().max());
        }
    }
}

#[test]
fn both_searches_leave_a_multiple_of_four_as_theory_says() {
    for left in (1..=11).filter(|left| left % 4 != 0) {
        let game = nim(left, false);
        let stream = Stream::new(left.into());
        assert_eq!(
            AlphaBeta {
                depth: 11,
                stream: stream.clone()
            }
            .choose(&game),
            left % 4
        );
        assert_eq!(
            GenericMcts {
                playouts: 3_000,
                stream
            }
            .choose(&game),
            left % 4
        );
    }
}

#[test]
fn mcts_credits_a_second_move_to_the_side_that_makes_it() {
    // From four, only taking two and then two again wins.
    for seed in 0..10 {
        assert_eq!(
            GenericMcts {
                playouts: 300,
                stream: Stream::new(seed)
            }
            .choose(&nim(4, true)),
            2
        );
    }
}
