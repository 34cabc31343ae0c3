//! A solution as JSON, in which whatever does not exist, is infinite or was left out is `null`.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::Value;

use super::solution::Solution;
use crate::games::ladders::board::Board;
use crate::games::ladders::board::graph::Jump;
use crate::games::ladders::exact::means::Length;
use crate::games::ladders::exact::shortest::Shortest;
use crate::games::ladders::outlook::PERCENTILES;
use crate::games::ladders::setup::Setup;
use crate::games::ladders::story::whole;

#[derive(Serialize)]
pub struct Answer {
    min_rolls: Option<usize>,
    min_dice: Option<Vec<u8>>,
    min_squares: Option<Vec<Value>>,
    shortest_sequences: Option<Value>,
    min_turns: Option<u64>,
    finish_probability: Option<f64>,
    mean_rolls: Option<f64>,
    median_rolls: Option<Value>,
    percentiles: Option<Percentiles>,
    win: Option<Vec<f64>>,
    win_in_min: Option<Vec<f64>>,
    jumps: Option<Vec<Effect>>,
    race: Race,
}

type Percentiles = BTreeMap<String, Option<Value>>;

#[derive(Serialize)]
struct Race {
    mean_turns: Option<f64>,
    percentiles: Option<Percentiles>,
    lead_changes: Option<f64>,
    comeback: Option<f64>,
    /// The keys, here and of the seats' chances, whose values are not exact.
    simulated: Vec<&'static str>,
}

#[derive(Serialize)]
struct Effect {
    from: Value,
    to: Value,
    adds_rolls: f64,
    adds_turns: f64,
}

pub fn of(setup: &Setup, solution: &Solution) -> Answer {
    let Solution {
        shortest,
        means,
        percentiles,
        race,
        effects,
        ..
    } = solution;
    let (board, shortest) = (&setup.board, shortest.as_ref());
    let place = |place: u32| match board {
        Board::Track(_) => Value::from(place),
        Board::Graph(_) => Value::from(board.name(place)),
    };
    let squares = |game: &Shortest| {
        game.rolls
            .iter()
            .map(|roll| place(setup.allowed.place(roll.taken.to)))
            .collect()
    };
    let (race, percentiles) = (race.as_ref(), percentiles.map(named));
    let effect = |(jump, added): &(Jump, Length)| Effect {
        from: place(jump.from),
        to: place(jump.to),
        adds_rolls: added.rolls,
        adds_turns: added.turns,
    };
    let has_traps = setup.played().has_traps();
    Answer {
        min_rolls: shortest.map(|game| game.rolls.len()),
        min_dice: shortest.map(Shortest::dice),
        min_squares: shortest.map(squares),
        shortest_sequences: shortest.map_or(Some(0.0), |game| game.sequences).map(whole),
        min_turns: shortest.map(|game| game.turns),
        finish_probability: if has_traps {
            means.map(|means| means.won)
        } else {
            Some(1.0)
        },
        mean_rolls: means.map(|means| means.to_win().rolls),
        median_rolls: percentiles.as_ref().and_then(|rolls| rolls["p50"].clone()),
        percentiles,
        win: race.map(|race| race.win.clone()),
        win_in_min: race.map(|race| race.win_in_min.clone()),
        jumps: effects
            .as_ref()
            .map(|effects| effects.iter().map(effect).collect()),
        race: of_the_race(solution),
    }
}

fn of_the_race(Solution { race, leads, .. }: &Solution) -> Race {
    let race = race.as_ref();
    let parts = [
        (
            race.and_then(|it| it.sample),
            &["mean_turns", "percentiles", "win", "win_in_min"][..],
        ),
        (leads.and_then(|it| it.1), &["lead_changes", "comeback"]),
    ];
    Race {
        mean_turns: race.and_then(|race| Some(race.lengths.as_ref()?.mean_turns)),
        percentiles: race.and_then(|race| Some(named(race.percentiles?.map(Some)))),
        lead_changes: leads.map(|(leads, _)| leads.changes),
        comeback: leads.map(|(leads, _)| leads.comeback),
        simulated: parts
            .iter()
            .filter(|part| part.0.is_some())
            .flat_map(|part| part.1)
            .copied()
            .collect(),
    }
}

fn named(lengths: [Option<f64>; PERCENTILES.len()]) -> Percentiles {
    let names = PERCENTILES.iter().map(|share| format!("p{share:02}"));
    names.zip(lengths.map(|length| length.map(whole))).collect()
}
