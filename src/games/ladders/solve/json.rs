//! A solution as JSON, in which whatever does not exist, is infinite or was left out is `null`.

use serde_json::{Map, Value, json};

use super::{Chances, PERCENTILES, Solution};
use crate::games::ladders::board::Board;
use crate::games::ladders::exact::shortest::Shortest;
use crate::games::ladders::setup::Setup;
use crate::games::ladders::story::whole;

pub fn of(setup: &Setup, solution: &Solution) -> Value {
    let Solution { shortest, means, percentiles, seats, effects } = solution;
    let (board, shortest) = (&setup.board, shortest.as_ref());
    let place = |place| match board {
        Board::Track(_) => json!(place),
        Board::Graph(_) => json!(board.name(place)),
    };
    let squares = |game: &Shortest| -> Value {
        game.rolls.iter().map(|roll| place(board.piece(roll.taken.to).place)).collect()
    };
    let by_seat = |chance: fn(&Chances) -> f64| -> Option<Value> {
        Some(seats.as_ref()?.iter().map(chance).collect())
    };
    let percentiles: Option<Map<String, Value>> = percentiles.map(|rolls| {
        let named = PERCENTILES.iter().zip(rolls);
        named.map(|(share, rolls)| (format!("p{share:02}"), rolls.map(whole).into())).collect()
    });
    let jumps: Option<Value> = effects.as_ref().map(|effects| {
        let effects = effects.iter();
        effects.map(|(jump, rolls)| json!({"from": place(jump.from), "to": place(jump.to), "effect": rolls})).collect()
    });
    let finish_probability =
        if setup.played().has_traps() { means.map(|means| means.won) } else { Some(1.0) };
    json!({
        "min_rolls": shortest.map(|game| game.rolls.len()),
        "min_dice": shortest.map(Shortest::dice),
        "min_squares": shortest.map(squares),
        "shortest_sequences": shortest.map_or(Some(0.0), |game| game.sequences).map(whole),
        "min_turns": shortest.map(|game| game.turns),
        "finish_probability": finish_probability,
        "mean_rolls": means.map(|means| means.rolls_to_win()),
        "median_rolls": percentiles.as_ref().map(|rolls| &rolls["p50"]),
        "percentiles": percentiles,
        "win": by_seat(|seat| seat.win),
        "win_in_min": by_seat(|seat| seat.win_in_min),
        "jumps": jumps,
    })
}
