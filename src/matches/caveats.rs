//! Caveats about games that were not decided by play alone.

use super::metrics::{FAULTS, FORFEITS, SCORE, TIMES};
use super::time_odds;
use crate::model::spec::{CellId, Metric};
use crate::model::wording;
use crate::pipeline::caveat::{Caveat, CaveatKind, HoldsBack};
use crate::pipeline::results::Results;
use crate::support::console::counted;

/// Unearned wins are negligible if scoring them as losses would move the score by less than this
/// share of its interval's width.
const NEGLIGIBLE_SHARE_OF_INTERVAL: f64 = 0.1;
/// A side has had more than its share if it takes over this many times its `move_time`, and
/// over this many times the share that the other side takes of its own.
const MAX_TIME_RATIO: f64 = 1.5;
/// Passing a move through a pipe can add this many seconds to any clock.
const LATENCY_SECONDS: f64 = 0.001;
const SIDES: [&str; 2] = ["the agent", "its opponent"];

const GAMES_LOST_BY_FAULTS: CaveatKind =
    CaveatKind::informative("games lost by a fault, which failures.csv lists");
const UNEARNED_WINS: CaveatKind = CaveatKind::new(
    "unearned wins",
    HoldsBack::Passes,
    "the agent's wins include its opponent's illegal moves, crashes or time-outs.",
);
const UNEQUAL_TIME: CaveatKind = CaveatKind::new(
    "unequal time",
    HoldsBack::Everything,
    "one side took more time than its clock gives it.",
);
const REPEATED_GAMES: CaveatKind = CaveatKind::informative("repeated games");

/// The caveats about crashes, time-outs, illegal moves and clocks.
pub fn of_conduct(results: &Results, cells: &[CellId]) -> Vec<Caveat> {
    let mut caveats = Vec::new();
    for &cell in cells {
        caveats.extend(faults(results, cell));
        caveats.extend(unearned_wins(results, cell));
        caveats.extend(unequal_time(results, cell));
    }
    caveats
}

pub fn in_cells(results: &Results, cells: &[CellId]) -> Vec<Caveat> {
    let mut caveats = of_conduct(results, cells);
    if cells
        .iter()
        .any(|&cell| results.cells[cell].distinct.is_some())
    {
        let message = "To vary the games, give `opening` a number of random plies, or a file with more lines.";
        caveats.push(Caveat::new(REPEATED_GAMES, message.to_owned()));
    }
    caveats
}

/// The total of one of a cell's counts of games.
pub fn total_games(results: &Results, cell: CellId, metric: &str) -> u64 {
    let Some(summary) = results.summary(cell, metric) else {
        return 0;
    };
    (summary.mean().unwrap_or(0.0) * summary.count as f64).round() as u64
}

fn faults(results: &Results, cell: CellId) -> Option<Caveat> {
    let mut parts = Vec::new();
    for (games, side) in FAULTS
        .map(|metric| total_games(results, cell, metric))
        .into_iter()
        .zip(SIDES)
    {
        if games > 0 {
            parts.push(format!("{} by {side}", counted(games, "game")));
        }
    }
    if parts.is_empty() {
        return None;
    }
    let message = format!(
        "Lost by a crash, a time-out or a bad reply{}: {}. Those losses are in the results. The last error: {}",
        results.place(cell),
        wording::listed(&parts),
        results.cells[cell].last_error()
    );
    Some(Caveat::new(GAMES_LOST_BY_FAULTS, message).in_cell(cell))
}

fn unearned_wins(results: &Results, cell: CellId) -> Option<Caveat> {
    let unearned = total_games(results, cell, FORFEITS[1]) + total_games(results, cell, FAULTS[1]);
    if unearned == 0 {
        return None;
    }
    let score = results.summary(cell, SCORE)?;
    let games = 2 * score.count();
    let (low, high) = score.interval()?;
    if (unearned as f64 / games as f64) < NEGLIGIBLE_SHARE_OF_INTERVAL * (high - low) {
        return None;
    }
    let message = format!(
        "Unearned wins{}: the agent won {unearned} of {} by its opponent's illegal moves, crashes or time-outs, \
         so its score overstates its play. Fix the opponent, or choose another.",
        results.place(cell),
        counted(games, "game")
    );
    Some(Caveat::new(UNEARNED_WINS, message).in_cell(cell))
}

fn unequal_time(results: &Results, cell: CellId) -> Option<Caveat> {
    let clocks = time_odds::clocks(results, cell)?;
    let times = [results.mean(cell, TIMES[0])?, results.mean(cell, TIMES[1])?];
    let shares_used = [0, 1].map(|seat| clocks[seat].map_or(0.0, |clock| times[seat] / clock));
    let slower = usize::from(shares_used[1] > shares_used[0]);
    let allowed = clocks[slower]?;
    let fair_time = allowed * shares_used[1 - slower].max(1.0);
    if times[slower] <= MAX_TIME_RATIO * fair_time + LATENCY_SECONDS {
        return None;
    }
    let seconds = |time| wording::amount(&Metric::time(), time);
    let message = format!(
        "Unequal time{}: {} took {} for a move against {}, under a clock of {}. \
         Make it keep to the clock, or raise `move_time`.",
        results.place(cell),
        SIDES[slower],
        seconds(times[slower]),
        seconds(times[1 - slower]),
        seconds(allowed)
    );
    Some(Caveat::new(UNEQUAL_TIME, message).in_cell(cell))
}
