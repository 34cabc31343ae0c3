//! Tests of house rules and lead statistics, against published figures and against an independent
//! simulation that does not use the model.

use super::board::LaddersBoard;
use super::board::graph::{PowerUp, SpaceEvent};
use super::exact::curve::{FinishCurve, LengthUnit};
use super::exact::means::SoloMeans;
use super::phase::RollEffect;
use super::policy::Policy;
use super::race_summary::RaceSummary;
use super::rules::{Finish, RaceRules, ThreeSixes};
use super::setup::RaceSetup;
use super::testing::*;
use crate::support::random::Stream;

/// A piece in the independent simulation.
#[derive(Clone, Copy, Default)]
struct SimulatedPiece {
    place: u32,
    shield: bool,
    bonus: bool,
}

/// The result of one simulated race.
struct SimulatedWin {
    seat: usize,
    turns: u32,
    rolls: u32,
    changes: u32,
    is_comeback: bool,
}

/// Rolls the dice. Returns the pips, and whether they earn another roll.
fn roll(rules: &RaceRules, stream: &mut Stream) -> (u32, bool) {
    if let Some(top) = rules.spinner.iter().max() {
        let value = rules.spinner[stream.below(rules.spinner.len())];
        return (value.into(), rules.extra_roll && value == *top);
    }
    let dice: Vec<_> = (0..rules.dice)
        .map(|_| 1 + stream.below(rules.faces.into()) as u32)
        .collect();
    let wanted = if rules.dice == 1 {
        rules.faces.into()
    } else {
        dice[0]
    };
    (
        dice.iter().sum(),
        rules.extra_roll && dice.iter().all(|&die| die == wanted),
    )
}

/// Moves a piece, taking forks at random. Returns whether it earned an extra roll, and whether it
/// lost a turn.
fn walk(
    board: &LaddersBoard,
    finish: Finish,
    token: &mut SimulatedPiece,
    pips: u32,
    stream: &mut Stream,
) -> (bool, bool) {
    let pips = pips + 2 * u32::from(std::mem::take(&mut token.bonus));
    let graph = match board {
        _ if pips == 0 => return (false, false),
        LaddersBoard::Track(track) => {
            token.place = track.after(token.place, pips as u8, finish);
            return (false, false);
        }
        LaddersBoard::Graph(graph) => graph,
    };
    let mut earns = false;
    for _ in 0..pips {
        let here = graph.space(token.place);
        if !here.is_goal {
            token.place = here.next[stream.below(here.next.len())];
            let found = graph.space(token.place).power_up;
            token.shield |= found == Some(PowerUp::Shield);
            token.bonus |= found == Some(PowerUp::Bonus);
            earns |= found == Some(PowerUp::ExtraRoll);
        }
    }
    let stop = graph.space(token.place);
    match stop.jump {
        Some(jump) if jump.is_snake && token.shield => token.shield = false,
        Some(jump) => token.place = jump.to,
        None => {}
    }
    (earns, stop.event == Some(SpaceEvent::LoseTurn))
}

/// Simulates one race directly from the rules. The setup must be one in which every race has a
/// winner.
fn plain_race(
    RaceSetup { board, rules, .. }: &RaceSetup,
    players: usize,
    ranks: &[i64],
    stream: &mut Stream,
) -> SimulatedWin {
    let home = SimulatedPiece {
        place: board.start().place,
        ..SimulatedPiece::default()
    };
    let mut tokens = vec![home; players];
    let mut has_entered = vec![rules.enter == 0; players];
    let mut sit_out = vec![false; players];
    let mut leader = None;
    let mut changes = 0;
    let mut rolls = 0;
    for turns in 1.. {
        for seat in 0..players {
            let began = tokens[seat];
            let mut sixes = 0;
            let mut goes_on = !std::mem::take(&mut sit_out[seat]);
            while goes_on {
                let (pips, is_six) = roll(rules, stream);
                rolls += 1;
                sixes += u32::from(is_six);
                goes_on = is_six;
                if sixes == 3 && rules.three_sixes != ThreeSixes::Off {
                    tokens[seat] = if rules.three_sixes == ThreeSixes::Cancel {
                        began
                    } else {
                        home
                    };
                    break;
                } else if !has_entered[seat] {
                    has_entered[seat] = pips == u32::from(rules.enter);
                    continue;
                }
                let (earns, loses) = walk(board, rules.finish, &mut tokens[seat], pips, stream);
                let place = tokens[seat].place;
                if board.is_goal(place) {
                    return SimulatedWin {
                        seat,
                        turns,
                        rolls,
                        changes,
                        is_comeback: leader.is_some_and(|leader| leader != seat),
                    };
                }
                if rules.capture && place != home.place {
                    for (other, token) in tokens.iter_mut().enumerate() {
                        if other != seat && token.place == place {
                            *token = home;
                        }
                    }
                }
                // An extra roll and a lost turn cancel each other.
                let has_extra_roll = is_six || earns;
                goes_on = has_extra_roll && !loses;
                sit_out[seat] = loses && !has_extra_roll;
            }
        }
        let mut order = (0..players)
            .map(|seat| (-ranks[tokens[seat].place as usize], seat))
            .collect::<Vec<_>>();
        order.sort_unstable();
        if order.get(1).is_none_or(|second| second.0 != order[0].0) {
            changes += u32::from(
                leader
                    .replace(order[0].1)
                    .is_some_and(|before| before != order[0].1),
            );
        }
    }
    unreachable!()
}

/// Asserts that `summary` agrees with `races` races of the independent simulation.
#[track_caller]
fn assert_matches_simulation(
    setup: &RaceSetup,
    players: usize,
    summary: &RaceSummary,
    races: usize,
) {
    let ranks = super::leads::ranks(&setup.board);
    let mut stream = Stream::new(7);
    let races: Vec<_> = (0..races)
        .map(|_| plain_race(setup, players, &ranks, &mut stream))
        .collect();
    let context = (players, &setup.rules, &setup.board);
    let check = |of: &dyn Fn(&SimulatedWin) -> f64, exact: f64| {
        assert_mean(races.iter().map(of), exact, &context)
    };
    let lengths = summary.lengths.as_ref().unwrap();
    for seat in 0..players {
        check(&|won| f64::from(won.seat == seat), summary.win[seat]);
    }
    check(&|won| won.turns.into(), lengths.mean_turns);
    check(&|won| won.rolls.into(), lengths.mean_rolls.unwrap());
    if let Some(leads) = summary.leads {
        check(&|won| won.changes.into(), leads.changes);
        check(&|won| won.is_comeback.into(), leads.comeback);
    }
}

/// An endless series of random setups with house rules and short games.
fn house_setups(seed: u64) -> impl Iterator<Item = RaceSetup> {
    let mut stream = Stream::new(seed);
    let setups = (0..).map(move |index: usize| {
        let board = if index.is_multiple_of(2) {
            random_track(&mut stream, 20)
        } else {
            random_graph(&mut stream)
        };
        RaceSetup::new(board, random_house_rules(&mut stream), Policy::Random).unwrap()
    });
    setups.filter(|setup| SoloMeans::solve(setup.played()).unwrap().to_win().rolls < 30.0)
}

#[test]
fn every_combination_of_house_rules_is_solved_as_it_is_played() {
    let mut captures = 0;
    for (index, setup) in house_setups(1).take(200).enumerate() {
        let players = if setup.rules.capture {
            2
        } else {
            1 + index % 8
        };
        let summary = if players == 2 {
            RaceSummary::exact_two_player(&setup)
        } else {
            RaceSummary::exact(&setup, players)
        };
        assert_matches_simulation(&setup, players, &summary.unwrap(), 3_000);
        captures += usize::from(setup.rules.capture);
    }
    assert!(captures > 40);
}

#[test]
fn a_sample_of_more_players_goes_as_the_plain_race_does() {
    for (players, setup) in (3..=8).zip(house_setups(2).filter(|setup| setup.rules.capture)) {
        assert_matches_simulation(
            &setup,
            players,
            &RaceSummary::sampled(&setup, players, 60_000, 1.0).unwrap(),
            3_000,
        );
    }
}

#[test]
fn a_capture_frees_a_piece_from_a_trap_that_two_share() {
    let wall: Vec<_> = (11..=16).map(|head| (head, 10)).chain([(3, 22)]).collect();
    let rules = RaceRules {
        capture: true,
        ..RaceRules::STANDARD
    };
    let setup = RaceSetup::new(track(0, 30, &wall), rules, Policy::Optimal).unwrap();
    let duel = RaceSummary::exact(&setup, 2).unwrap();
    assert_eq!(duel.unfinished, 0.0);
    assert_matches_simulation(&setup, 2, &duel, 20_000);
    assert_matches_simulation(
        &setup,
        3,
        &RaceSummary::sampled(&setup, 3, 100_000, 1.0).unwrap(),
        3_000,
    );
}

#[test]
fn a_race_is_given_up_once_each_piece_has_a_pit_to_itself() {
    // A 4 leads to 8 and a 5 to 9, which no roll leaves. Once one piece is there, the other
    // wins, fills the other pit, or takes its place, with equal chances.
    let rules = RaceRules {
        capture: true,
        spinner: vec![4, 5, 6],
        ..RaceRules::STANDARD
    };
    let setup = RaceSetup::new(
        track(0, 10, &[(4, 8), (5, 9), (6, 10)]),
        rules,
        Policy::Optimal,
    )
    .unwrap();
    assert_near(
        RaceSummary::exact(&setup, 2).unwrap().unfinished,
        1.0 / 3.0,
        1e-9,
    );
    assert_near(
        RaceSummary::sampled(&setup, 2, 100_000, 1.0)
            .unwrap()
            .unfinished,
        1.0 / 3.0,
        0.02,
    );
}

#[test]
fn capture_on_the_classic_board_is_solved_as_it_is_played() {
    let rules = RaceRules {
        capture: true,
        ..RaceRules::STANDARD
    };
    let setup = RaceSetup::new(built_in("classic"), rules, Policy::Optimal).unwrap();
    assert_matches_simulation(&setup, 2, &RaceSummary::exact(&setup, 2).unwrap(), 60_000);
}

#[test]
fn two_pieces_followed_together_race_as_two_lone_ones_do_even_among_traps() {
    let mut with_traps = 0;
    for setup in random_setups(3).take(120) {
        let curve = FinishCurve::compute(setup.played(), LengthUnit::Turns).unwrap();
        let apart = RaceSummary::from_curve(&setup, &curve, 2);
        let Some(together) = RaceSummary::exact_two_player(&setup) else {
            continue;
        };
        for seat in 0..2 {
            assert!((together.win[seat] - apart.win[seat]).abs() < 1e-10);
        }
        if let Some((together, apart)) = together.lengths.zip(apart.lengths) {
            assert_near(together.mean_turns, apart.mean_turns, 1e-9);
            with_traps += usize::from(setup.played().has_traps());
        }
        assert_eq!(together.percentiles, apart.percentiles);
    }
    assert!(with_traps > 0);
}

/// Monopoly uses these rules. Its third double comes in 1 turn of 216, and a turn moves 1799/216
/// spaces on average.
#[test]
fn a_turn_of_two_dice_with_doubles_has_monopolys_published_figures() {
    let rules = RaceRules {
        dice: 2,
        extra_roll: true,
        three_sixes: ThreeSixes::Restart,
        ..RaceRules::STANDARD
    };
    let setup = RaceSetup::new(track(0, 100, &[]), rules, Policy::Optimal).unwrap();
    let model = setup.played();
    let mut due = vec![(0, 1.0)];
    let mut after_third_six = 0.0;
    let mut pips = 0.0;
    while let Some((state, chance)) = due.pop() {
        for &throw in model.throws() {
            let taken = model.moves(state, throw)[0];
            let chance = chance * taken.weight() / model.ways();
            match model.phase(state).effect(throw, &setup.rules) {
                RollEffect::Void => after_third_six += chance,
                _ => pips += chance * f64::from(throw.pips),
            }
            due.extend((taken.wait == 0).then_some((taken.to, chance)));
        }
    }
    assert_near(after_third_six, 1.0 / 216.0, 1e-12);
    assert_near(pips, 1799.0 / 216.0, 1e-12);
}

#[test]
fn a_roll_to_enter_adds_the_wait_for_it() {
    let mean = |rules| {
        SoloMeans::solve(
            RaceSetup::new(built_in("althoen"), rules, Policy::Optimal)
                .unwrap()
                .played(),
        )
        .unwrap()
        .rolls
    };
    assert_near(
        mean(RaceRules {
            enter: 6,
            ..RaceRules::STANDARD
        }),
        39.2251223082 + 6.0,
        1e-11,
    );
}
