//! The JSON output of `ladders solve`. A value that does not exist, is infinite or was too
//! expensive to compute is `null`.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::Value;

use super::solution::BoardSolution;
use crate::games::ladders::board::LaddersBoard;
use crate::games::ladders::effects::JumpEffect;
use crate::games::ladders::exact::shortest::ShortestGames;
use crate::games::ladders::numbers::count_to_json;
use crate::games::ladders::race_summary::PERCENTILES;
use crate::games::ladders::setup::RaceSetup;

/// The top-level JSON object.
#[derive(Serialize)]
pub struct SolutionJson {
    min_rolls: Option<usize>,
    min_dice: Option<Vec<u8>>,
    min_squares: Option<Vec<Value>>,
    shortest_sequences: Option<Value>,
    min_turns: Option<u64>,
    finish_probability: Option<f64>,
    mean_rolls: Option<f64>,
    median_rolls: Option<Value>,
    percentiles: Option<PercentilesJson>,
    win: Option<Vec<f64>>,
    win_in_min: Option<Vec<f64>>,
    jumps: Option<Vec<JumpEffectJson>>,
    race: RaceJson,
}

/// Game lengths by percentile, with keys such as `p05`.
type PercentilesJson = BTreeMap<String, Option<Value>>;

/// The statistics of a whole race.
#[derive(Serialize)]
struct RaceJson {
    mean_turns: Option<f64>,
    percentiles: Option<PercentilesJson>,
    lead_changes: Option<f64>,
    comeback: Option<f64>,
    /// The keys whose values come from simulation, both in this object and among the seats'
    /// chances.
    simulated: Vec<&'static str>,
}

/// What one jump adds to a lone player's mean game.
#[derive(Serialize)]
struct JumpEffectJson {
    from: Value,
    to: Value,
    adds_rolls: f64,
    adds_turns: f64,
}

/// Converts a solution to its JSON form.
pub fn to_json(setup: &RaceSetup, solution: &BoardSolution) -> SolutionJson {
    let BoardSolution {
        shortest,
        means,
        percentiles,
        race,
        effects,
        ..
    } = solution;
    let board = &setup.board;
    let shortest = shortest.as_ref();
    let place = |place: u32| match board {
        LaddersBoard::Track(_) => Value::from(place),
        LaddersBoard::Graph(_) => Value::from(board.name(place)),
    };
    let squares = |game: &ShortestGames| {
        game.rolls
            .iter()
            .map(|roll| place(setup.allowed.place(roll.taken.to)))
            .collect()
    };
    let race = race.as_ref();
    let percentiles = percentiles.map(by_percentile);
    let effect = |JumpEffect { jump, added }: &JumpEffect| JumpEffectJson {
        from: place(jump.from),
        to: place(jump.to),
        adds_rolls: added.rolls,
        adds_turns: added.turns,
    };
    let has_traps = setup.played().has_traps();
    SolutionJson {
        min_rolls: shortest.map(|game| game.rolls.len()),
        min_dice: shortest.map(ShortestGames::dice),
        min_squares: shortest.map(squares),
        shortest_sequences: shortest
            .map_or(Some(0.0), |game| game.sequences)
            .map(count_to_json),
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
        race: race_json(solution),
    }
}

fn race_json(BoardSolution { race, leads, .. }: &BoardSolution) -> RaceJson {
    let race = race.as_ref();
    let mut simulated = Vec::new();
    if race.is_some_and(|race| race.sample.is_some()) {
        simulated.extend(["mean_turns", "percentiles", "win", "win_in_min"]);
    }
    if leads.is_some_and(|leads| leads.sample.is_some()) {
        simulated.extend(["lead_changes", "comeback"]);
    }
    RaceJson {
        mean_turns: race.and_then(|race| Some(race.lengths.as_ref()?.mean_turns)),
        percentiles: race.and_then(|race| Some(by_percentile(race.percentiles?.map(Some)))),
        lead_changes: leads.map(|leads| leads.stats.changes),
        comeback: leads.map(|leads| leads.stats.comeback),
        simulated,
    }
}

/// Keys each length by the name of its percentile.
fn by_percentile(lengths: [Option<f64>; PERCENTILES.len()]) -> PercentilesJson {
    let names = PERCENTILES.iter().map(|share| format!("p{share:02}"));
    names
        .zip(lengths.map(|length| length.map(count_to_json)))
        .collect()
}
