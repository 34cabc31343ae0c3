//! Tests of the exact answers against published figures, brute force and simulation.

use super::curve::{FinishCurve, LengthUnit, visits};
use super::curve_cache::curve_in_turns;
use super::elimination::eliminate;
use super::means::SoloMeans;
use super::odds::IndependentRace;
use super::shortest::ShortestGames;
use crate::games::ladders::board::LaddersBoard;
use crate::games::ladders::board::graph::PieceState;
use crate::games::ladders::effects;
use crate::games::ladders::policy::Policy;
use crate::games::ladders::rules::{Finish, RaceRules};
use crate::games::ladders::setup::RaceSetup;
use crate::games::ladders::state::RaceState;
use crate::games::ladders::testing::*;
use crate::support::random::Stream;

fn mean_rolls(setup: &RaceSetup) -> f64 {
    SoloMeans::solve(setup.played()).unwrap().to_win().rolls
}

fn curve(setup: &RaceSetup) -> FinishCurve {
    FinishCurve::compute(setup.played(), LengthUnit::Turns).unwrap()
}

fn shortest(board: LaddersBoard) -> Option<ShortestGames> {
    ShortestGames::find(&standard(board).allowed)
}

fn with_rules(board: LaddersBoard, rules: RaceRules) -> RaceSetup {
    RaceSetup::new(board, rules, Policy::Optimal).unwrap()
}

#[test]
fn only_equal_models_share_a_cached_curve() {
    let chances = |curve: &FinishCurve| Vec::from_iter(curve.head.iter().map(|turn| turn.won));
    for finish in [Finish::Exact, Finish::Overshoot, Finish::Bounce] {
        for extra_roll in [false, true] {
            let rules = RaceRules {
                finish,
                extra_roll,
                ..RaceRules::STANDARD
            };
            let setup = with_rules(built_in("classic"), rules);
            for _ in 0..2 {
                let cached = curve_in_turns(setup.played()).unwrap();
                assert_eq!(chances(&cached), chances(&curve(&setup)));
            }
        }
    }
}

/// `reference.csv` was computed by another program's Markov chain, and checked there by brute
/// force.
#[test]
fn every_row_of_the_reference_table_is_reproduced() {
    let rows: Vec<&str> = include_str!("reference.csv").lines().skip(1).collect();
    assert_eq!(rows.len(), 21);
    for row in rows {
        let fields: Vec<&str> = row.split(',').collect();
        let numbers = |index: usize| {
            fields[index]
                .split(' ')
                .map(|field| field.parse::<f64>().unwrap())
        };
        let number = |index| numbers(index).next().unwrap();
        let rules = RaceRules {
            finish: clap::ValueEnum::from_str(fields[1], false).unwrap(),
            extra_roll: fields[2] == "true",
            ..RaceRules::STANDARD
        };
        let setup = with_rules(built_in(fields[0]), rules);
        let game = ShortestGames::find(&setup.allowed).unwrap();
        let curve = curve(&setup);
        let odds = IndependentRace {
            curve: &curve,
            players: number(3) as usize,
        };
        assert_eq!(game.rolls.len() as f64, number(4), "{row}");
        assert_eq!(game.sequences, Some(number(5)), "{row}");
        assert_eq!(game.turns as f64, number(6), "{row}");
        assert_near(mean_rolls(&setup), number(7), 1e-11);
        assert_near(odds.lengths().unwrap().mean_all_turns, number(8), 1e-11);
        for (seat, (win, win_in_min)) in numbers(9).zip(numbers(10)).enumerate() {
            assert_near(odds.win(seat), win, 1e-11);
            assert_near(odds.win_on(game.turns, seat), win_in_min, 1e-11);
        }
    }
}

#[test]
fn the_classic_board_is_won_soonest_by_1_1_6_6_1_6_6() {
    assert_eq!(
        shortest(built_in("classic")).unwrap().dice(),
        [1, 1, 6, 6, 1, 6, 6]
    );
}

#[test]
fn althoens_board_has_its_published_median_and_mode() {
    let curve = curve(&standard(built_in("althoen")));
    assert_eq!(curve.quantile(0.5), Some(32.0));
    let mode = (1..)
        .zip(curve.turns().take(200))
        .max_by(|a, b| a.1.won.total_cmp(&b.1.won));
    assert_eq!(mode.unwrap().0, 22);
}

#[test]
fn fifteen_faces_are_quickest_on_althoens_board() {
    let mean = |faces| {
        mean_rolls(&with_rules(
            built_in("althoen"),
            RaceRules {
                faces,
                ..RaceRules::STANDARD
            },
        ))
    };
    assert_eq!(
        (2..=100).min_by(|&a, &b| mean(a).total_cmp(&mean(b))),
        Some(15)
    );
    assert_near(mean(15), 25.81, 2e-4);
}

#[test]
fn jumps_do_not_chain() {
    assert_eq!(
        shortest(track(1, 36, &[(2, 15), (15, 36)]))
            .unwrap()
            .rolls
            .len(),
        3
    );
}

#[test]
fn sequences_are_counted_by_dice_and_not_by_squares() {
    let game = shortest(track(1, 36, &[(2, 15), (14, 35), (17, 13)])).unwrap();
    assert_eq!(
        (game.dice(), game.sequences),
        (vec![1, 2, 1, 1], Some(21.0))
    );
}

#[test]
fn a_matrix_of_odd_side_has_its_goal_at_the_top_right() {
    assert!(shortest(load("m.json", "[[1,1,-1],[1,1,1],[-1,1,1]]").unwrap()).is_none());
}

#[test]
fn an_empty_matrix_of_side_20_takes_67_rolls() {
    let matrix = load("m.json", &format!("{:?}", [[-1; 20]; 20])).unwrap();
    assert_eq!(shortest(matrix).unwrap().rolls.len(), 67);
}

#[test]
fn small_boards_have_the_means_that_public_programs_get_wrong() {
    assert_eq!(shortest(track(0, 10, &[(2, 10)])).unwrap().rolls.len(), 1);
    assert_near(
        mean_rolls(&standard(track(0, 10, &[(2, 10)]))),
        6.19444,
        1e-6,
    );
    let overshoot = RaceRules {
        finish: Finish::Overshoot,
        ..RaceRules::STANDARD
    };
    assert_near(
        mean_rolls(&with_rules(track(0, 25, &[]), overshoot)),
        7.61908,
        1e-6,
    );
}

#[test]
fn a_ladder_can_lengthen_the_game() {
    let LaddersBoard::Track(mut althoen) = built_in("althoen") else {
        panic!("it is a track")
    };
    althoen.set_jump(79, 81);
    let setup = standard(LaddersBoard::Track(althoen));
    assert_near(mean_rolls(&setup), 41.9487, 2e-6);
    let effects = effects::jump_effects(&setup, SoloMeans::solve(setup.played()).unwrap()).unwrap();
    let added = effects
        .iter()
        .find(|effect| effect.jump.from == 79)
        .unwrap()
        .added;
    assert_near(added.rolls, 41.9487 - 39.2251, 1e-4);
}

#[test]
fn a_trap_leaves_a_chance_of_finishing_and_no_mean() {
    let jumps: Vec<_> = (8..=13)
        .map(|square| (square, 7))
        .chain([(2, 15)])
        .collect();
    let setup = standard(track(0, 20, &jumps));
    assert_eq!(ShortestGames::find(&setup.allowed).unwrap().rolls.len(), 2);
    assert_near(
        SoloMeans::solve(setup.played()).unwrap().won,
        7.0 / 36.0,
        1e-14,
    );
    assert_eq!(mean_rolls(&setup), f64::INFINITY);
    let curve = curve(&setup);
    assert_near(
        IndependentRace {
            curve: &curve,
            players: 2,
        }
        .win(0),
        0.177189,
        3e-6,
    );
    assert_near(
        IndependentRace {
            curve: &curve,
            players: 2,
        }
        .win(1),
        0.173892,
        3e-6,
    );
    assert_eq!(curve.quantile(0.5), None);
}

/// On this board only a 6 moves forward and any other face leads back to the start, so a game is a
/// wait for twenty 6s in a row.
#[test]
fn a_game_of_four_quadrillion_rolls_keeps_its_precision() {
    let snakes: Vec<_> = (1..120)
        .filter(|square| square % 6 != 0)
        .map(|square| (square, 0))
        .collect();
    let setup = standard(track(0, 120, &snakes));
    let mean = (6f64.powi(21) - 6.0) / 5.0;
    assert_near(mean_rolls(&setup), mean, 1e-13);
    let curve = curve(&setup);
    assert_near(
        curve.quantile(0.5).unwrap(),
        mean * std::f64::consts::LN_2,
        1e-10,
    );
    assert_near(
        IndependentRace {
            curve: &curve,
            players: 3,
        }
        .win(2),
        1.0 / 3.0,
        1e-10,
    );
}

#[test]
fn elimination_and_the_curve_agree_on_a_board_of_ten_thousand_squares() {
    let track = crate::games::ladders::kinds::bfs::random_track(10_000, 0.1, &mut Stream::new(1));
    let setup = standard(LaddersBoard::Track(track));
    assert_near(
        eliminate(setup.played()).means.unwrap().rolls,
        curve(&setup).means().rolls,
        1e-9,
    );
}

#[test]
fn the_visits_to_all_squares_add_up_to_the_mean() {
    assert_near(
        visits(standard(built_in("classic")).played()).iter().sum(),
        39.598,
        1e-3,
    );
}

/// Whether some choice at the forks wins with the last of these dice.
fn can_win(setup: &RaceSetup, piece: PieceState, dice: &[u8]) -> bool {
    let Some((&die, later)) = dice.split_first() else {
        return setup.board.is_goal(piece.place);
    };
    let mut wins = false;
    let throw = setup.allowed.throws()[usize::from(die) - 1];
    setup
        .board
        .for_each_landing(piece, throw, setup.rules.finish, |rest, _| {
            wins |= can_win(setup, rest.piece, later)
        });
    wins
}

/// Every winning dice sequence of the shortest length up to `max_rolls`, found by brute force.
fn shortest_winning_dice(setup: &RaceSetup, max_rolls: usize) -> Option<Vec<Vec<u8>>> {
    let mut sequences: Vec<Vec<u8>> = vec![Vec::new()];
    for _ in 0..max_rolls {
        for dice in std::mem::take(&mut sequences) {
            sequences.extend((1..=setup.rules.faces).map(|die| [&dice[..], &[die]].concat()));
        }
        let mut winners = sequences.clone();
        winners.retain(|dice| can_win(setup, setup.board.start(), dice));
        if !winners.is_empty() {
            return Some(winners);
        }
    }
    None
}

#[test]
fn the_shortest_games_are_those_that_brute_force_finds() {
    const MAX_ROLLS: usize = 5;
    let mut solved = 0;
    for setup in random_setups(1).take(300) {
        let winners = shortest_winning_dice(&setup, MAX_ROLLS);
        let found =
            ShortestGames::find(&setup.allowed).filter(|game| game.rolls.len() <= MAX_ROLLS);
        let wanted = winners.map(|winners| (winners[0].clone(), Some(winners.len() as f64)));
        solved += usize::from(wanted.is_some());
        assert_eq!(
            found.map(|game| (game.dice(), game.sequences)),
            wanted,
            "{:?}",
            setup.board
        );
    }
    assert!(solved > 150);
}

#[test]
fn elimination_and_the_curve_agree_on_random_boards() {
    for setup in random_setups(2).take(300) {
        let direct = eliminate(setup.played()).means.unwrap();
        let followed = curve(&setup).means();
        assert_near(followed.won, direct.won, 1e-10);
        assert_near(followed.rolls, direct.rolls, 1e-10);
        if direct.trapped == 0.0 {
            assert_near(followed.turns, direct.turns, 1e-10);
        }
    }
}

#[test]
fn simulation_agrees_with_the_chain_on_random_boards() {
    let mut dice = Stream::new(3);
    let mut choices = Stream::new(4);
    for (index, setup) in random_setups(5).take(150).enumerate() {
        let model = setup.played();
        let players = 1 + index / 2 % 4;
        let curve = curve(&setup);
        let odds = IndependentRace {
            curve: &curve,
            players,
        };
        let mut play = || {
            let roll = |_| model.roll(&mut dice);
            RaceState::new(model.start, players, 0).play_out(model, roll, &mut choices, |_, _| {})
        };
        let endings: Vec<_> = (0..4_000).map(|_| play()).collect();
        for seat in 0..players {
            let winners = endings
                .iter()
                .map(|ending| ending.map(|won| (won.all_turns - 1) as usize % players));
            assert_mean(
                winners.map(|winner| f64::from(winner == Some(seat))),
                odds.win(seat),
                &index,
            );
        }
        let Some(lengths) = odds.lengths() else {
            continue;
        };
        assert_mean(
            endings.iter().flatten().map(|won| won.all_turns as f64),
            lengths.mean_all_turns,
            &index,
        );
        if let Some(mean) = lengths.mean_rolls {
            assert_mean(
                endings.iter().flatten().map(|won| won.rolls as f64),
                mean,
                &index,
            );
        }
    }
}
