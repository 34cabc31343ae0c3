//! Tests the expert against exact searches and against known endgame results.

use clap::ValueEnum;

use super::super::movegen::CheckersRules;
use super::super::position::{Colour, Position};
use super::super::search::{MinimaxConfig, MinimaxSearcher, MinimaxVariant};
use super::super::testing::{RULES, position, random_positions};
use super::evaluation::{Evaluator, WIN};
use super::*;
use crate::matches::{Game, GameState, Outcome, Side};

fn choose(game: &Checkers, without: PvsFeature, nodes: u64) -> ScoredMove {
    let mut searcher = PvsSearcher::new(Network::shipped(), without);
    searcher.choose(game, NodeBudget { nodes, time: None }, &mut Stream::new(1))
}

/// Games that start from those of `count` random positions in which there is a legal move.
fn playable(count: u64, rules: CheckersRules) -> impl Iterator<Item = Checkers> {
    let playable = random_positions(count).filter(|position| position.can_move());
    playable.map(move |position| Checkers {
        position,
        ..Checkers::new(rules)
    })
}

#[test]
fn a_score_is_the_same_whatever_was_evaluated_before() {
    let mut incremental = Evaluator::new(Network::shipped());
    for position in random_positions(2_000) {
        assert_eq!(
            incremental.score(position),
            Evaluator::new(Network::shipped()).score(position)
        );
    }
}

#[test]
fn the_network_has_learnt_that_the_start_is_level_and_pieces_count() {
    let mut evaluator = Evaluator::new(Network::shipped());
    assert!(evaluator.score(Position::START).abs() < POINTS_PER_LOGIT / 2);
    let lead =
        |position: &Position| position.own.count_ones() as i32 - position.enemy.count_ones() as i32;
    let is_quiet_and_uneven = |position: &Position| {
        lead(position).abs() >= 2 && position.can_move() && !position.can_capture()
    };
    let uneven: Vec<_> = random_positions(5_000)
        .filter(is_quiet_and_uneven)
        .collect();
    let agreed = uneven
        .iter()
        .filter(|position| evaluator.score(**position) * lead(position) > 0)
        .count();
    assert!(
        uneven.len() > 200 && 10 * agreed > 9 * uneven.len(),
        "{agreed} of {}",
        uneven.len()
    );
}

#[test]
fn any_budget_gives_a_legal_move_under_both_rules() {
    for game in RULES.into_iter().flat_map(|rules| playable(300, rules)) {
        for nodes in [1, 7, 300] {
            assert!(
                game.legal_moves()
                    .contains(&choose(&game, PvsFeature::Nothing, nodes).best)
            );
        }
    }
}

#[test]
fn the_expert_finds_each_short_win_or_loss_that_alphabeta_does_with_any_feature_off() {
    let mut found = 0;
    let mut features = PvsFeature::value_variants().iter().cycle();
    for game in RULES.into_iter().flat_map(|rules| playable(1_500, rules)) {
        let search = MinimaxConfig::new(MinimaxVariant::Alphabeta, game.rules, 4);
        let for_black = MinimaxSearcher::new(search).value(game.position);
        let value = if game.position.turn == Colour::Black {
            for_black
        } else {
            -for_black
        };
        if value.abs() > 900 && game.legal_moves().len() > 1 {
            let score = choose(&game, *features.next().unwrap(), 100_000).score;
            assert_eq!(
                score,
                value + value.signum() * (WIN - 1_000),
                "{}",
                game.position
            );
            found += 1;
        }
    }
    assert!(found > 100, "{found}");
}

#[test]
fn a_lost_side_takes_a_repetition_or_the_fortieth_move() {
    let start = Checkers {
        position: position("W:WK32:BK1,K2,K3"),
        ..Checkers::default()
    };
    assert!(choose(&start, PvsFeature::Nothing, 5_000).score < -POINTS_PER_LOGIT);
    let mut game = start.clone();
    for text in ["32-28", "1-5", "28-32", "5-1"] {
        game.play(game.parse_move(text).unwrap());
    }
    let choice = choose(&game, PvsFeature::Nothing, 5_000);
    assert_eq!(
        (choice.best.to_string().as_str(), choice.score),
        ("32-28", 0)
    );
    let late = Checkers {
        // Two plies short of the draw by 40 moves.
        idle: vec![Position::START; 78],
        ..start
    };
    assert_eq!(choose(&late, PvsFeature::Nothing, 5_000).score, 0);
}

/// Textbooks list these endings as wins. Each defender starts in a double corner, its best refuge.
#[test]
fn the_expert_wins_with_two_kings_against_one_and_three_against_two() {
    for fen in [
        "B:WK32:BK3,K4",
        "B:WK1,K32:BK12,K21,K29",
        "B:WK28,K32:BK1,K2,K3",
    ] {
        let mut game = Checkers {
            position: position(fen),
            ..Checkers::default()
        };
        let mut sides = [(); 2].map(|()| PvsSearcher::new(Network::shipped(), PvsFeature::Nothing));
        let limits = NodeBudget {
            nodes: DEFAULT_NODES as u64,
            time: None,
        };
        while game.outcome().is_none() {
            let mover = &mut sides[game.to_move() as usize];
            game.play(mover.choose(&game, limits, &mut Stream::new(2)).best);
        }
        assert_eq!(game.outcome(), Some(Outcome::Win(Side::First)), "{fen}");
    }
}
