//! Tests of the classic agents against exact theory and independently measured figures.

use super::*;
use crate::games::snake::{SnakeEnding, SnakeReferee, SnakeRules, Tail};

fn games(agent: &str, size: usize, tail: Tail, count: u64) -> Vec<SnakeReferee> {
    let play = |seed| {
        let mut game = SnakeReferee::new(SnakeRules::new(size, tail), Stream::new(seed));
        let mut agent = default_agent(agent, game.board(), Stream::new(!seed));
        while game.ending().is_none() {
            game.play(Some(agent.choose(game.board())));
        }
        assert_ne!(game.ending(), Some(SnakeEnding::Forfeited));
        game
    };
    (0..count).map(play).collect()
}

fn mean(games: &[SnakeReferee], value: impl Fn(&SnakeReferee) -> f64) -> f64 {
    games.iter().map(value).sum::<f64>() / games.len() as f64
}

fn share(games: &[SnakeReferee], ending: SnakeEnding) -> f64 {
    mean(games, |game| f64::from(game.ending() == Some(ending)))
}

#[test]
fn scores_on_ten_by_ten_match_those_of_an_independent_implementation() {
    for (agent, count, expected, tolerance) in [
        ("greedy", 1_000, 22.0, 1.0),
        ("astar", 1_000, 33.0, 1.2),
        ("tail-chase", 100, 97.2, 0.6),
    ] {
        let score = mean(&games(agent, 10, Tail::Vacates, count), |game| {
            game.score() as f64
        });
        assert!((score - expected).abs() < tolerance, "{agent}: {score}");
    }
}

#[test]
fn forward_checking_scores_more_but_loops_more_often() {
    let [plain, forward] =
        ["astar", "astar-forward"].map(|agent| games(agent, 10, Tail::Vacates, 100));
    let [low, high] = [&plain, &forward].map(|games| mean(games, |game| game.score() as f64));
    assert!(high > 1.5 * low, "{low} and {high}");
    assert!(
        share(&plain, SnakeEnding::Looped) < 0.02 && share(&forward, SnakeEnding::Looped) > 0.1
    );
}

#[test]
fn the_fixed_cycle_takes_the_steps_that_theory_gives() {
    let games = games("hamilton", 10, Tail::Blocks, 400);
    // Exactly 99 × 102 / 4, and the standard error is 8.
    let steps = mean(&games, |game| game.steps() as f64);
    assert!((steps - 2_524.5).abs() < 25.0, "{steps}");
}

#[test]
fn shortcuts_take_about_as_long_as_published() {
    let steps = mean(&games("shortcut", 10, Tail::Blocks, 200), |game| {
        game.steps() as f64
    });
    assert!((steps - 1_634.0).abs() < 50.0, "{steps}");
}

#[test]
fn the_cycles_fill_even_boards_and_come_within_one_apple_on_odd_ones() {
    for agent in ["hamilton", "shortcut"] {
        for tail in [Tail::Vacates, Tail::Blocks] {
            for size in 2..=13 {
                for game in games(agent, size, tail, (20_000 / size.pow(3)) as u64) {
                    let missing = size * size - 1 - game.score();
                    let allowed = usize::from(size % 2 == 1 && tail == Tail::Blocks);
                    assert!(missing <= allowed, "{agent} {tail:?} {size}: {missing}");
                }
            }
        }
    }
}

#[test]
fn every_agent_makes_only_legal_moves_on_the_smallest_boards() {
    for agent in agent_names() {
        for size in (2..=5).filter(|size| size % 2 == 0 || agent != "celltree") {
            for tail in [Tail::Vacates, Tail::Blocks] {
                assert!(mean(&games(agent, size, tail, 100), |game| game.score() as f64) > 1.0);
            }
        }
    }
}

#[test]
fn every_agent_plays_on_the_largest_board() {
    for name in agent_names().into_iter().filter(|&name| name != "random") {
        let mut game = SnakeReferee::new(SnakeRules::new(128, Tail::Blocks), Stream::new(1));
        let mut agent = default_agent(name, game.board(), Stream::new(2));
        while game.score() < 10 {
            assert_eq!(game.ending(), None, "{name}");
            game.play(Some(agent.choose(game.board())));
        }
    }
}

#[test]
fn no_agent_allocates_in_a_step() {
    for name in agent_names() {
        for seed in 0..20 {
            let mut game = SnakeReferee::new(SnakeRules::new(8, Tail::Blocks), Stream::new(seed));
            let mut agent = default_agent(name, game.board(), Stream::new(0));
            let ((), cost) = crate::support::measure::cost_of(|| {
                while game.ending().is_none() {
                    game.play(Some(agent.choose(game.board())));
                }
            });
            assert_eq!(cost.heap, Some(0), "{name}");
        }
    }
}
