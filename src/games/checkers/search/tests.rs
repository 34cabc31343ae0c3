//! Tests the exact searches against reference values, a simple minimax and each other.

use super::super::board::DarkSquare;
use super::super::movegen::perft;
use super::super::testing::{RULES, position, random_positions};
use super::*;
use crate::support::random::Stream;

const ALGORITHMS: [MinimaxVariant; 3] = [
    MinimaxVariant::Minimax,
    MinimaxVariant::Alphabeta,
    MinimaxVariant::Tuned,
];

fn english(algorithm: MinimaxVariant, depth: u32) -> MinimaxSearcher {
    MinimaxSearcher::new(MinimaxConfig::new(algorithm, CheckersRules::English, depth))
}

/// Random positions, each with random search settings. The test then sets the algorithm.
fn cases(count: u64, max_depth: usize) -> impl Iterator<Item = (Position, MinimaxConfig)> {
    let mut stream = Stream::new(5);
    random_positions(count).map(move |position| {
        let mut config = MinimaxConfig::new(
            MinimaxVariant::Minimax,
            RULES[stream.below(2)],
            1 + stream.below(max_depth) as u32,
        );
        config.eval = [Eval::Material, Eval::Edges][stream.below(2)];
        // A crowded board has too many orders of optional captures to try them all.
        let crowded = config.rules == CheckersRules::Simple && position.empty().count_ones() < 20;
        config.quiescence = stream.below(2) == 0 && !crowded;
        (position, config)
    })
}

/// The minimax value by its definition: Black maximises, and each leaf is scored square by square.
fn plain_value(position: Position, config: MinimaxConfig, ply: u32) -> Points {
    let sign = |side| if side == Colour::Black { 1 } else { -1 };
    let mut moves = position.moves(config.rules);
    if moves.is_empty() {
        return -sign(position.turn) * (1000 - ply as Points);
    }
    let mut values = Vec::new();
    if ply >= config.depth {
        moves.retain(|legal| config.quiescence && legal.is_capture());
        if moves.is_empty() || config.rules == CheckersRules::Simple {
            let worth = |square: DarkSquare| {
                let piece = position.piece_on(square)?;
                let on_edge = square.row.is_multiple_of(7) || square.column.is_multiple_of(7);
                let bonus = if on_edge && config.eval == Eval::Edges {
                    2
                } else {
                    0
                };
                Some(sign(piece.side) * (bonus + if piece.king { 20 } else { 10 }))
            };
            values.push(DarkSquare::all().filter_map(worth).sum());
        }
    }
    values.extend(
        moves
            .iter()
            .map(|&legal| plain_value(position.after(legal), config, ply + 1)),
    );
    values
        .into_iter()
        .max_by_key(|value| sign(position.turn) * value)
        .unwrap()
}

#[test]
fn every_search_finds_the_reference_values() {
    let values_at_depths_1_to_8 = [
        (
            "W:W20,22,25,26,27,28,29,30,31:B1,2,3,4,5,8,10,15,18,19",
            [10, 10, -10, 0, 0, 0, 0, 0],
        ),
        (
            "B:W13,14,20,24,25,26,27,28,30,31:B2,5,6,7,8,11,12,15,18,19",
            [0, 0, 20, 10, 20, 20, 20, 10],
        ),
        (
            "B:WK1,6,21,23,26,27,31:B5,8,11,12,18,K32",
            [-10, -20, 0, -10, -10, -10, -10, -10],
        ),
        (
            "B:W6,14,19,20,28,29,31:B5,7,8,11,12,22,K27",
            [10, 0, 10, 10, 10, 0, 0, -10],
        ),
    ];
    for (fen, values) in values_at_depths_1_to_8 {
        for algorithm in ALGORITHMS {
            let found: Vec<_> = (1..=8)
                .map(|depth| english(algorithm, depth).value(position(fen)))
                .collect();
            assert_eq!(found, values, "{fen} {algorithm:?}");
        }
    }
}

#[test]
fn every_search_equals_a_plain_minimax() {
    for (position, config) in cases(1_000, 3) {
        let plain = plain_value(position, config, 0);
        for algorithm in ALGORITHMS {
            let config = MinimaxConfig {
                algorithm,
                ..config
            };
            assert_eq!(
                MinimaxSearcher::new(config).value(position),
                plain,
                "{position} {config:?}"
            );
        }
    }
}

#[test]
fn tuned_equals_alphabeta_at_depths_where_it_uses_its_table() {
    for (position, config) in cases(400, 8) {
        let value = MinimaxSearcher::new(MinimaxConfig {
            algorithm: MinimaxVariant::Alphabeta,
            ..config
        })
        .value(position);
        // A table of one slot makes every position collide.
        for table_mb in [0, 1] {
            let config = MinimaxConfig {
                algorithm: MinimaxVariant::Tuned,
                table_mb,
                ..config
            };
            assert_eq!(
                MinimaxSearcher::new(config).value(position),
                value,
                "{position} {config:?}"
            );
        }
    }
}

#[test]
fn the_searches_choose_the_same_moves_throughout_a_game() {
    for (mut position, config) in cases(40, 5) {
        let mut searchers = ALGORITHMS.map(|algorithm| {
            MinimaxSearcher::new(MinimaxConfig {
                algorithm,
                ..config
            })
        });
        for _ in 0..12 {
            let moves = position.moves(config.rules);
            if moves.is_empty() {
                break;
            }
            let chosen = searchers
                .each_mut()
                .map(|searcher| searcher.first_best(position, &moves));
            assert_eq!(chosen, [chosen[0]; 3], "{position} {config:?}");
            position = position.after(chosen[0]);
        }
    }
}

#[test]
fn a_win_is_seen_at_the_horizon_and_counts_its_plies() {
    for algorithm in ALGORITHMS {
        for depth in [1, 2, 7] {
            assert_eq!(
                english(algorithm, depth).value(position("W:W29:B21,22,25")),
                1000
            );
            assert_eq!(
                english(algorithm, depth).value(position("W:W18:B6,14")),
                -999
            );
        }
    }
}

#[test]
fn a_quicker_win_is_preferred() {
    // 18-22 blocks White's last man at once, and other moves can win later.
    let start = position("B:W29:B25,K18,K1");
    for algorithm in ALGORITHMS {
        let chosen = english(algorithm, 7).first_best(start, &start.moves(CheckersRules::English));
        assert_eq!(chosen.to_string(), "18-22");
    }
}

#[test]
fn minimax_visits_every_node_and_each_other_search_fewer() {
    let [minimax, alphabeta, tuned] = ALGORITHMS.map(|algorithm| {
        let mut searcher = english(algorithm, 9);
        searcher.value(Position::START);
        searcher.nodes()
    });
    assert_eq!(
        minimax,
        (0..=9)
            .map(|depth| perft(Position::START, CheckersRules::English, depth))
            .sum::<u64>()
    );
    assert!(
        tuned < alphabeta && alphabeta < minimax / 20,
        "{tuned} {alphabeta}"
    );
}
