//! The expert against plain searches, and against the solved small boards.

use std::collections::HashMap;

use clap::ValueEnum;

use super::super::board::Hexagon;
use super::connections::{Prover, Verdict};
use super::grid::Grid;
use super::*;
use crate::matches::{Game, GameState};
use crate::support::random::Stream;

fn expert(without: Idea, playouts: u32, seed: u64) -> Expert {
    Expert {
        searcher: Searcher::new(Patterns::shipped(), without, Stream::new(seed)),
        playouts,
    }
}

fn after(game: &Hex, played: Move) -> Hex {
    let mut game = game.clone();
    game.play(played);
    game
}

/// Random games that are not over, each with so many cells still empty.
fn positions(side: usize, empties: usize) -> impl Iterator<Item = Hex> {
    (0..).filter_map(move |seed| {
        let (mut game, mut stream) = (Hex::new(side, false), Stream::new(seed));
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

/// Plain minimax, which remembers the positions that it has solved.
#[derive(Default)]
struct Solver(HashMap<Vec<Option<u8>>, bool>);

impl Solver {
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
fn patterns_that_are_kept_up_stone_by_stone_equal_those_read_from_the_board() {
    for side in [1, 2, 5, 11, 19] {
        let (mut game, mut stream) = (Hex::new(side, false), Stream::new(side as u64));
        let mut kept = Grid::of(&game);
        while game.outcome().is_none() {
            let read = Grid::of(&game);
            assert_eq!(kept.empties().len(), read.empties().len());
            for (&cell, first) in read.empties().iter().zip((0..6).cycle()) {
                assert_eq!(kept.pattern(cell, first), read.pattern(cell, first));
                assert_eq!(kept.empties()[kept.place(cell)], cell);
            }
            let cell = read.empties()[stream.below(read.empties().len())];
            kept.play(cell);
            game.play(Move::Stone(read.hexagon(cell)));
        }
        let winner = game.mover().other();
        assert_eq!(
            playout::by_patterns(&mut kept, Patterns::shipped(), &mut stream),
            winner
        );
    }
}

#[test]
fn what_connections_prove_is_true_by_minimax() {
    let (mut prover, mut wins, mut struck) = (Prover::default(), 0, 0);
    for game in (4..=7).flat_map(|side| positions(side, 9 + side % 2).take(60)) {
        let (grid, mut solver) = (Grid::of(&game), Solver::default());
        let mut wins_by = |cell| solver.wins_by(&game, Move::Stone(grid.hexagon(cell)));
        match prover.examine(&grid) {
            Verdict::Wins(cell) => {
                assert!(wins_by(cell), "{:?}", game.moves);
                wins += 1;
            }
            Verdict::MustPlay(cells) => {
                for &cell in grid.empties().iter().filter(|cell| !cells.contains(cell)) {
                    assert!(!wins_by(cell), "{:?}", game.moves);
                    struck += 1;
                }
            }
            Verdict::Open => {}
        }
    }
    assert!(wins > 100 && struck > 300, "{wins} {struck}");
}

/// A proof that is wrong on a board too large for minimax shows as one that does not last.
#[test]
fn a_proved_win_is_won_against_a_search() {
    let mut proved = 0;
    for (game, seed) in positions(13, 130)
        .take(200)
        .chain(positions(9, 50).take(40))
        .zip(0..)
    {
        if let Verdict::Wins(_) = Prover::default().examine(&Grid::of(&game)) {
            let (mut game, winner) = (game.clone(), game.mover());
            let mut sides = [
                expert(Idea::Nothing, 300, seed),
                expert(Idea::Nothing, 50, seed),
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
fn it_keeps_a_won_ending_won_whatever_is_left_out() {
    let won = positions(5, 9).filter(|game| Solver::default().mover_wins(game));
    for (game, &without) in won.take(120).zip(Idea::value_variants().iter().cycle()) {
        let played = expert(without, 20_000, 1).choose(&game);
        assert!(
            Solver::default().wins_by(&game, played),
            "{without:?} {:?}",
            game.moves
        );
    }
}

#[test]
fn it_plays_whole_games_on_any_side_with_the_swap_rule_and_without() {
    for side in (1..=19).chain([26, 64]) {
        let mut game = Hex::new(side, side % 2 == 1 || side == 2);
        let mut player = expert(Idea::Nothing, 1 + side as u32 % 5, 1);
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

/// Red's winning first moves, row by row, as Hayward and others solved them. The second half of a
/// board is the first, turned.
#[test]
fn it_swaps_just_the_openings_that_win_on_solved_boards() {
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
            let played = expert(Idea::Nothing, 60_000, 1).choose(&game);
            assert_eq!(played == Move::Swap, mark == 'x', "{side} {first}");
        }
    }
}

#[test]
fn on_a_large_board_it_keeps_its_own_opening_and_swaps_a_stone_in_the_middle() {
    let (empty, mut player) = (Hex::new(11, true), expert(Idea::Nothing, 10, 1));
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
