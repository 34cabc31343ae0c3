//! The exact values that are reported beside a race's simulated ones.

use super::{RaceExperiment, WIN, WIN_IN_MIN};
use crate::games::ladders::exact::means::SoloMeans;
use crate::games::ladders::exact::odds::RaceLengths;
use crate::games::ladders::exact::shortest::ShortestGames;
use crate::games::ladders::narration::trap_warning;
use crate::games::ladders::numbers::count_to_json;
use crate::games::ladders::race_summary::RaceSummary;
use crate::games::ladders::rules::spaced;
use crate::model::spec::Theory;
use crate::support::console::counted;

/// The exact values of a race, with notes on any that cannot be computed.
pub fn exact_values(race: &RaceExperiment) -> Theory {
    let theory = facts(race);
    let Some(summary) = RaceSummary::exact(&race.setup, race.players) else {
        return theory.note(why_not_exact(race));
    };
    let theory = chances(theory, race, &summary);
    match summary.lengths {
        Some(exact) => lengths(theory, race, exact),
        None => theory,
    }
}

/// The facts about the board's shortest games.
fn facts(race: &RaceExperiment) -> Theory {
    let Some(shortest) = ShortestGames::find(&race.setup.allowed) else {
        return Theory::default().fact("shortest_sequences", 0);
    };
    let mut theory = Theory::default();
    if shortest.own_turns() > shortest.turns {
        theory = theory.note(format!(
            "The game with the fewest rolls is not the one with the fewest turns: \
             the dice {} take {}, and other dice win in {}.",
            spaced(&shortest.dice()),
            counted(shortest.own_turns(), "turn"),
            shortest.turns
        ));
    }
    theory
        .fact("min_rolls", shortest.rolls.len())
        .fact("min_dice", spaced(&shortest.dice()))
        .fact("min_turns", shortest.turns)
        .fact(
            "shortest_sequences",
            shortest
                .sequences
                .map(count_to_json)
                .map_or(String::new(), |count| count.to_string()),
        )
}

/// Adds each seat's probability of winning, and the probability that no seat wins.
fn chances(mut theory: Theory, race: &RaceExperiment, summary: &RaceSummary) -> Theory {
    let for_seat = |seat: usize, by_position: &[f64]| {
        if race.is_order_rolled {
            by_position.iter().sum::<f64>() / race.players as f64
        } else {
            by_position[seat]
        }
    };
    for seat in 0..race.players {
        theory = theory
            .mean(WIN[seat], for_seat(seat, &summary.win))
            .mean(WIN_IN_MIN[seat], for_seat(seat, &summary.win_in_min));
    }
    let model = race.setup.played();
    let means = if model.has_traps() {
        SoloMeans::solve(model)
    } else {
        None
    };
    if let Some(warning) = trap_warning(&race.setup, means) {
        theory = theory.note(format!(
            "{warning} A game that nobody can win counts as unfinished, and has no length."
        ));
    }
    theory.mean("unfinished", summary.unfinished)
}

/// Adds the means and the distributions of the race's length.
fn lengths(mut theory: Theory, race: &RaceExperiment, exact: RaceLengths) -> Theory {
    let model = race.setup.played();
    if let Some(all_turns) = exact.all_turns {
        let rounds = all_turns[1..]
            .chunks(race.players)
            .map(|round| round.iter().sum());
        theory = theory.distribution("turns", [0.0].into_iter().chain(rounds).collect());
        if model.is_one_roll_per_turn() {
            theory = theory.distribution("rolls", all_turns);
        }
    }
    if model.is_one_roll_per_turn() {
        theory = theory.mean("rolls", exact.mean_all_turns);
    } else if let Some(mean) = exact.mean_rolls {
        theory = theory.mean("rolls", mean);
    }
    theory.mean("turns", exact.mean_turns)
}

/// Explains why a race has no exact values.
fn why_not_exact(race: &RaceExperiment) -> &'static str {
    let has_capture = race.setup.rules.capture;
    if has_capture && race.players > 2 {
        "With capture, exact values are known only for two players, \
         so these are from simulation alone."
    } else if has_capture && race.players == 2 {
        "With capture, this board is too large for exact values, \
         so these are from simulation alone."
    } else {
        "The board is too large, or its games too long, for exact values."
    }
}
