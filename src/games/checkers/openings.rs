//! Seeded starting points: balanced openings for matches, and midgames for searches.

use super::movegen::Rules;
use super::position::Position;
use super::search::{Algorithm, Search, Searcher};
use super::state::Checkers;
use crate::matches::Game;
use crate::support::random::Stream;

/// Enough for thousands of different openings.
pub(super) const OPENING_PLIES: usize = 8;
const MIDGAME_PLIES: usize = 20;
/// How far ahead an opening must be level.
const BALANCE_DEPTH: u32 = 8;

/// A few random moves, after which a search finds that neither side wins material.
pub(super) fn opening(plies: usize, rules: Rules, stream: &mut Stream) -> Checkers {
    let search = Search {
        quiescence: true,
        ..Search::new(Algorithm::Tuned, rules, BALANCE_DEPTH)
    };
    let mut judge = Searcher::new(search);
    loop {
        let game = level_after(plies, rules, stream);
        if judge.value(game.position) == 0 {
            return game;
        }
    }
}

pub(super) fn midgame(rules: Rules, stream: &mut Stream) -> Position {
    level_after(MIDGAME_PLIES, rules, stream).position
}

/// A random game of `plies` moves that leaves the sides equal in number, with no capture to make.
fn level_after(plies: usize, rules: Rules, stream: &mut Stream) -> Checkers {
    loop {
        let mut game = Checkers::new(rules);
        while game.moves.len() < plies && game.outcome().is_none() {
            let moves = game.sorted_moves();
            game.advance(moves[stream.below(moves.len())]);
        }
        let position = game.position;
        let equal = position.own.count_ones() == position.enemy.count_ones();
        if equal && game.outcome().is_none() && !position.can_capture() {
            return game;
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::super::position::Colour;
    use super::super::testing::RULES;
    use super::*;

    #[test]
    fn openings_differ_and_favour_neither_side() {
        for rules in RULES {
            let positions: Vec<_> = (0..200)
                .map(|seed| opening(OPENING_PLIES, rules, &mut Stream::new(seed)).position)
                .collect();
            let distinct: BTreeSet<_> = positions.iter().map(Position::to_string).collect();
            assert!(distinct.len() >= 180, "{}", distinct.len());
            let search = Search {
                quiescence: true,
                ..Search::new(Algorithm::Alphabeta, rules, 8)
            };
            for &position in &positions[..20] {
                assert_eq!(position.turn, Colour::Black);
                assert_eq!(Searcher::new(search).value(position), 0, "{position}");
            }
        }
    }

    #[test]
    fn a_midgame_is_quiet_level_and_set_by_its_seed() {
        for (rules, seed) in RULES
            .into_iter()
            .flat_map(|rules| (0..50).map(move |seed| (rules, seed)))
        {
            let position = midgame(rules, &mut Stream::new(seed));
            assert_eq!(position, midgame(rules, &mut Stream::new(seed)));
            assert_ne!(position, midgame(rules, &mut Stream::new(seed + 1)));
            assert!(
                position
                    .moves(rules)
                    .iter()
                    .all(|legal| !legal.is_capture())
            );
            assert_eq!(position.own.count_ones(), position.enemy.count_ones());
        }
    }
}
