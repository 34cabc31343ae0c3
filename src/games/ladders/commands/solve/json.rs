//! A solution as JSON, in which whatever does not exist, is infinite or was left out is `null`.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::Value;

use super::solution::{Chances, PERCENTILES, Solution};
use crate::games::ladders::board::Board;
use crate::games::ladders::board::graph::Jump;
use crate::games::ladders::exact::means::Length;
use crate::games::ladders::exact::shortest::Shortest;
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
    percentiles: Option<BTreeMap<String, Option<Value>>>,
    win: Option<Vec<f64>>,
    win_in_min: Option<Vec<f64>>,
    jumps: Option<Vec<Effect>>,
}

#[derive(Serialize)]
struct Effect {
    from: Value,
    to: Value,
    adds_rolls: f64,
    adds_turns: f64,
}

pub fn of(setup: &Setup, solution: &Solution) -> Answer {
    let Solution { shortest, means, percentiles, seats, effects } = solution;
    let (board, shortest) = (&setup.board, shortest.as_ref());
    let place = |place: u32| match board {
        Board::Track(_) => Value::from(place),
        Board::Graph(_) => Value::from(board.name(place)),
    };
    let squares = |game: &Shortest| {
        game.rolls.iter().map(|roll| place(board.piece(roll.taken.to).place)).collect()
    };
    let by_seat = |chance: fn(&Chances) -> f64| Some(seats.as_ref()?.iter().map(chance).collect());
    let percentiles: Option<BTreeMap<_, _>> = percentiles.map(|rolls| {
        let names = PERCENTILES.iter().map(|share| format!("p{share:02}"));
        names.zip(rolls.map(|rolls| rolls.map(whole))).collect()
    });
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
        finish_probability: if has_traps { means.map(|means| means.won) } else { Some(1.0) },
        mean_rolls: means.map(|means| means.to_win().rolls),
        median_rolls: percentiles.as_ref().and_then(|rolls| rolls["p50"].clone()),
        percentiles,
        win: by_seat(|seat| seat.win),
        win_in_min: by_seat(|seat| seat.win_in_min),
        jumps: effects.as_ref().map(|effects| effects.iter().map(effect).collect()),
    }
}
