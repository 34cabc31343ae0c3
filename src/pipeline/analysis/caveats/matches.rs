//! Caveats about games that were not decided by play alone.

use super::{Caveat, CaveatKind};
use crate::model::spec::{CellId, Metric};
use crate::model::wording;
use crate::pipeline::results::Results;
use crate::support::console::counted;

/// Unearned wins are negligible if scoring them as losses would move the score by less than this
/// share of its interval's width.
const NEGLIGIBLE_SHARE_OF_INTERVAL: f64 = 0.1;
/// A side has had more than its share if its mean time for a move is over this many times both
/// `move_time` and the other side's mean.
const MAX_TIME_RATIO: f64 = 1.5;
/// Passing a move through a pipe can add this many seconds to any clock.
const LATENCY_SECONDS: f64 = 0.001;
const SIDES: [&str; 2] = ["the agent", "its opponent"];

pub fn faults(results: &Results, cell: CellId) -> Option<Caveat> {
    let mut parts = Vec::new();
    for (games, side) in results.faults(cell).into_iter().zip(SIDES) {
        if games > 0 {
            parts.push(format!("{} by {side}", counted(games, "game")));
        }
    }
    if parts.is_empty() {
        return None;
    }
    let message = format!(
        "Lost by a crash, a time-out or a bad reply{}: {}. Those losses are in the results. The last: {}",
        results.place(cell),
        wording::listed(&parts),
        results.cells[cell].last_error()
    );
    Some(Caveat::new(CaveatKind::Faults, message).in_cell(cell))
}

pub fn unearned_wins(results: &Results, cell: CellId) -> Option<Caveat> {
    let unearned = results.games_counted_by(cell, "opponent_forfeits")
        + results.games_counted_by(cell, "opponent_faults");
    if unearned == 0 {
        return None;
    }
    let score = results.summary(cell, "score")?;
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
    Some(Caveat::new(CaveatKind::UnearnedWins, message).in_cell(cell))
}

pub fn unequal_time(results: &Results, cell: CellId) -> Option<Caveat> {
    if !results.study.is_match() {
        return None;
    }
    let allowed = results.study.cells[cell].values[results.study.factor("move_time")?].as_ref()?;
    let allowed = allowed.number()?;
    let times = [
        results.mean(cell, "agent_time")?,
        results.mean(cell, "opponent_time")?,
    ];
    let slower = usize::from(times[1] > times[0]);
    if times[slower] <= MAX_TIME_RATIO * allowed.max(times[1 - slower]) + LATENCY_SECONDS {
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
    Some(Caveat::new(CaveatKind::UnequalTime, message).in_cell(cell))
}
