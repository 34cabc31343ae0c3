//! Generates seeded starting points: balanced openings for matches, and midgame positions for
//! searches.

use super::movegen::CheckersRules;
use super::position::Position;
use super::search::{MinimaxConfig, MinimaxSearcher, MinimaxVariant};
use super::state::Checkers;
use crate::matches::Game;
use crate::support::random::Stream;

/// The default length of an opening, which is enough for thousands of different ones.
pub(super) const OPENING_PLIES: usize = 8;
/// The number of random plies that lead to a midgame position.
const MIDGAME_PLIES: usize = 20;
/// The depth of the search that checks that an opening is balanced.
const BALANCE_DEPTH: u32 = 8;

/// A game of `plies` random moves, after which a search finds that neither side wins material.
pub(super) fn opening(plies: usize, rules: CheckersRules, stream: &mut Stream) -> Checkers {
    let search = MinimaxConfig {
        quiescence: true,
        ..MinimaxConfig::new(MinimaxVariant::Tuned, rules, BALANCE_DEPTH)
    };
    let mut searcher = MinimaxSearcher::new(search);
    loop {
        let game = random_balanced_game(plies, rules, stream);
        if searcher.value(game.position) == 0 {
            return game;
        }
    }
}

/// A random midgame position with equal numbers of pieces and no capture available.
pub(super) fn midgame(rules: CheckersRules, stream: &mut Stream) -> Position {
    random_balanced_game(MIDGAME_PLIES, rules, stream).position
}

/// Plays random games of `plies` moves until one leaves equal numbers of pieces and no capture
/// available.
fn random_balanced_game(plies: usize, rules: CheckersRules, stream: &mut Stream) -> Checkers {
    loop {
        let mut game = Checkers::new(rules);
        while game.moves.len() < plies && game.outcome().is_none() {
            let moves = game.sorted_moves();
            game.advance(moves[stream.below(moves.len())]);
        }
        let position = game.position;
        let has_equal_pieces = position.own.count_ones() == position.enemy.count_ones();
        if has_equal_pieces && game.outcome().is_none() && !position.can_capture() {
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
            let search = MinimaxConfig {
                quiescence: true,
                ..MinimaxConfig::new(MinimaxVariant::Alphabeta, rules, 8)
            };
            for &position in &positions[..20] {
                assert_eq!(position.turn, Colour::Black);
                assert_eq!(
                    MinimaxSearcher::new(search).value(position),
                    0,
                    "{position}"
                );
            }
        }
    }

    #[test]
    fn a_midgame_is_quiet_balanced_and_set_by_its_seed() {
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
