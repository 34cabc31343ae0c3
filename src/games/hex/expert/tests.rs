//! Tests the expert against a simple exact solver, and against the solved small boards.

use std::collections::HashMap;

use clap::ValueEnum;

use super::super::board::Hexagon;
use super::connections::{ConnectionProof, Prover};
use super::grid::PatternGrid;
use super::*;
use crate::matches::{Game, GameState};
use crate::support::random::Stream;

fn expert(without: MctsFeature, playouts: u32, seed: u64) -> HexExpert {
    HexExpert {
        searcher: MctsSearcher::new(PatternModel::shipped(), without, Stream::new(seed)),
        playouts,
    }
}

fn after(game: &Hex, played: Move) -> Hex {
    let mut game = game.clone();
    game.play(played);
    game
}

/// Random games that are not over, each with `empties` empty cells.
fn positions(side: usize, empties: usize) -> impl Iterator<Item = Hex> {
    (0..).filter_map(move |seed| {
        let mut game = Hex::new(side, false);
        let mut stream = Stream::new(seed);
        for _ in empties..side * side {
            let legal = game.legal_moves();
            game.play(legal[stream.below(legal.len())]);
            if game.outcome().is_some() {
                return None;
            }
        }
        Some(game)
    })
}

/// A simple minimax solver that caches its results.
#[derive(Default)]
struct ExactHexSolver(HashMap<Vec<Option<u8>>, bool>);

impl ExactHexSolver {
    fn mover_wins(&mut self, game: &Hex) -> bool {
        let stone = |hexagon| game.stone(hexagon).map(|colour| colour as u8);
        let stones: Vec<_> = Hexagon::all(game.side()).map(stone).collect();
        if let Some(&known) = self.0.get(&stones) {
            return known;
        }
        let wins = game
            .legal_moves()
            .into_iter()
            .any(|played| self.wins_by(game, played));
        self.0.insert(stones, wins);
        wins
    }

    fn wins_by(&mut self, game: &Hex, played: Move) -> bool {
        let next = after(game, played);
        next.outcome().is_some() || !self.mover_wins(&next)
    }
}

#[test]
fn incrementally_updated_patterns_equal_those_read_from_the_board() {
    for side in [1, 2, 5, 11, 19] {
        let mut game = Hex::new(side, false);
        let mut stream = Stream::new(side as u64);
        let mut incremental = PatternGrid::from_game(&game);
        while game.outcome().is_none() {
            let read = PatternGrid::from_game(&game);
            assert_eq!(incremental.empties().len(), read.empties().len());
            for (&cell, first) in read.empties().iter().zip((0..6).cycle()) {
                assert_eq!(incremental.pattern(cell, first), read.pattern(cell, first));
                assert_eq!(incremental.empties()[incremental.empty_index(cell)], cell);
            }
            let cell = read.empties()[stream.below(read.empties().len())];
            incremental.play(cell);
            game.play(Move::Stone(read.hexagon(cell)));
        }
        let winner = game.mover().other();
        assert_eq!(
            playout::by_patterns(&mut incremental, PatternModel::shipped(), &mut stream),
            winner
        );
    }
}

#[test]
fn what_connections_prove_is_true_by_minimax() {
    let mut prover = Prover::default();
    let mut wins = 0;
    let mut pruned = 0;
    for game in (4..=7).flat_map(|side| positions(side, 9 + side % 2).take(60)) {
        let grid = PatternGrid::from_game(&game);
        let mut solver = ExactHexSolver::default();
        let mut wins_by = |cell| solver.wins_by(&game, Move::Stone(grid.hexagon(cell)));
        match prover.examine(&grid) {
            ConnectionProof::Wins(cell) => {
                assert!(wins_by(cell), "{:?}", game.moves);
                wins += 1;
            }
            ConnectionProof::MustPlay(cells) => {
                for &cell in grid.empties().iter().filter(|cell| !cells.contains(cell)) {
                    assert!(!wins_by(cell), "{:?}", game.moves);
                    pruned += 1;
                }
            }
            ConnectionProof::Open => {}
        }
    }
    assert!(wins > 100 && pruned > 300, "{wins} {pruned}");
}

/// On boards too large for minimax, a wrong proof shows up as a proved win that is then lost.
#[test]
fn a_proved_win_is_won_against_a_search() {
    let mut proved = 0;
    for (game, seed) in positions(13, 130)
        .take(200)
        .chain(positions(9, 50).take(40))
        .zip(0..)
    {
        if let ConnectionProof::Wins(_) = Prover::default().examine(&PatternGrid::from_game(&game))
        {
            let mut game = game.clone();
            let winner = game.mover();
            let mut sides = [
                expert(MctsFeature::Nothing, 300, seed),
                expert(MctsFeature::Nothing, 50, seed),
            ];
            while game.outcome().is_none() {
                game.play(sides[usize::from(game.mover() != winner)].choose(&game));
            }
            assert_eq!(game.winner, Some(winner), "{:?}", game.moves);
            proved += 1;
        }
    }
    assert!(proved > 10, "{proved}");
}

#[test]
fn the_expert_keeps_a_won_ending_won_with_any_feature_off() {
    let won = positions(5, 9).filter(|game| ExactHexSolver::default().mover_wins(game));
    for (game, &without) in won
        .take(120)
        .zip(MctsFeature::value_variants().iter().cycle())
    {
        let played = expert(without, 20_000, 1).choose(&game);
        assert!(
            ExactHexSolver::default().wins_by(&game, played),
            "{without:?} {:?}",
            game.moves
        );
    }
}

#[test]
fn the_expert_plays_whole_games_on_any_side_with_the_swap_rule_and_without() {
    for side in (1..=19).chain([26, 64]) {
        let mut game = Hex::new(side, side % 2 == 1 || side == 2);
        let mut player = expert(MctsFeature::Nothing, 1 + side as u32 % 5, 1);
        while game.outcome().is_none() && game.moves.len() < 400 {
            let played = player.choose(&game);
            assert!(
                game.legal_moves().contains(&played),
                "{side} {:?}",
                game.moves
            );
            game.play(played);
        }
    }
}

/// The maps show Red's winning first moves, row by row, as solved by Hayward and others. The second
/// half of a board is the first half rotated, so it need not be tested.
#[test]
fn the_expert_swaps_just_the_openings_that_win_on_solved_boards() {
    for map in [
        "..x xxx x..",
        "...x ..x. .x.. x...",
        "....x .xxxx .xxx. xxxx. x....",
    ] {
        let side = map.split(' ').count();
        for (first, mark) in Hexagon::all(side)
            .zip(map.replace(' ', "").chars())
            .take(13)
        {
            let game = after(&Hex::new(side, true), Move::Stone(first));
            let played = expert(MctsFeature::Nothing, 60_000, 1).choose(&game);
            assert_eq!(played == Move::Swap, mark == 'x', "{side} {first}");
        }
    }
}

#[test]
fn on_a_large_board_the_expert_keeps_its_own_opening_and_swaps_a_stone_in_the_middle() {
    let empty = Hex::new(11, true);
    let mut player = expert(MctsFeature::Nothing, 10, 1);
    let opened = after(&empty, player.choose(&empty));
    assert_ne!(player.choose(&opened), Move::Swap);
    for (names, swaps) in [
        ("f6 d4 h9 k1 a11 j2 b10", true),
        ("a1 e1 j1 k11 f2 f10", false),
    ] {
        for name in names.split(' ') {
            let game = after(&empty, empty.parse_move(name).unwrap());
            assert_eq!(player.choose(&game) == Move::Swap, swaps, "{name}");
        }
    }
}
