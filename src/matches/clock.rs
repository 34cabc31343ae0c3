//! The clock that limits a player's time for a move, and the rules by which a player loses on time.

use std::time::Duration;

use crate::model::experiment::AgentSpec;
use crate::model::spec::{CellId, Param, Study, Value, Values};
use crate::support::digits::rounded;

const PARAM: &str = "move_time";
/// The longest `move_time`: an hour.
const MAX_SECONDS: f64 = 3_600.0;
/// The share of `move_time` by which any move may overrun, since no search stops at once.
const MARGIN_SHARE: f64 = 0.1;
/// A further delay that is not held against a move. It is one tick of a typical scheduler, which
/// a reply may have to wait for on a busy machine.
const FREE_DELAY: Duration = Duration::from_millis(4);
/// The time that each side has in reserve for longer delays, over a whole game.
const RESERVE: Duration = Duration::from_millis(100);
/// Fewer late moves than this can be bad luck, even in a short game.
const MIN_LATE_MOVES_TO_LOSE: u32 = 3;

/// The time allowed for each move.
#[derive(Clone, Copy)]
pub struct MoveClock(pub Duration);

impl MoveClock {
    /// The declaration of the match parameter `move_time`.
    pub fn param() -> Param {
        Param::float(PARAM, 0.0, 0.0..=MAX_SECONDS)
            .about("Seconds for each move, unless an agent sets its own; 0 means no clock")
            .clock()
            .added_later()
    }

    /// The clock of `agent` in a cell with these `values`: its own, or else the cell's.
    pub fn of(agent: &AgentSpec, values: &Values) -> Option<Self> {
        let shared = values.find(PARAM).and_then(Value::number);
        agent.move_time.or(shared).and_then(Self::from_seconds)
    }

    /// The seconds that the agent called `agent` has for a move in a stored cell, if it has a clock.
    pub fn stored_seconds(study: &Study, cell: CellId, agent: &str) -> Option<f64> {
        let value = |column: &str| study.cells[cell].values[study.factor(column)?].as_ref();
        let seconds = value(&format!("{agent}.{PARAM}"))
            .or(value(PARAM))?
            .number()?;
        (seconds > 0.0).then_some(seconds)
    }

    /// A clock of `seconds` a move, capped at the maximum. Zero or less means no clock.
    pub fn from_seconds(seconds: f64) -> Option<Self> {
        (seconds > 0.0).then(|| Self(Duration::from_secs_f64(seconds.min(MAX_SECONDS))))
    }
}

/// Enforces the clock on one player for one game. A rare delay is forgiven, but a player who
/// overruns on most moves loses.
pub struct Timekeeper {
    /// `move_time` plus its [`MARGIN_SHARE`].
    budget: Duration,
    /// The remaining [`RESERVE`]. Late moves use it up, and early moves refill it.
    reserve: Duration,
    moves: u32,
    late_moves: u32,
}

impl Timekeeper {
    pub fn new(MoveClock(move_time): MoveClock) -> Self {
        let budget = move_time.mul_f64(1.0 + MARGIN_SHARE);
        Self {
            budget,
            reserve: RESERVE,
            moves: 0,
            late_moves: 0,
        }
    }

    /// The time after which the next move loses the game.
    pub fn limit(&self) -> Duration {
        self.budget + self.reserve
    }

    /// Counts a move that took `elapsed`. An error says why the player has lost, as a phrase
    /// that follows its name. The caller enforces the [`limit`](Self::limit).
    pub fn record(&mut self, elapsed: Duration) -> Result<(), String> {
        let on_time = self.budget + FREE_DELAY;
        self.reserve = (self.reserve + on_time)
            .saturating_sub(elapsed)
            .clamp(FREE_DELAY, RESERVE);
        self.moves += 1;
        self.late_moves += u32::from(elapsed > on_time);
        let is_mostly_late = 2 * self.late_moves > self.moves;
        if self.late_moves >= MIN_LATE_MOVES_TO_LOSE && is_mostly_late {
            return Err(format!(
                "ran out of time: {} of its {} moves took over {} s, which is `move_time` plus a margin",
                self.late_moves,
                self.moves,
                rounded(on_time.as_secs_f64(), 4)
            ));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The number, from 1, of the move on which a player who takes `times` loses. All times are
    /// in milliseconds.
    fn losing_move(move_time: u64, times: &[u64]) -> Option<usize> {
        let mut keeper = Timekeeper::new(MoveClock(Duration::from_millis(move_time)));
        let mut times = times.iter().map(|&time| Duration::from_millis(time));
        times
            .position(|time| time > keeper.limit() || keeper.record(time).is_err())
            .map(|index| index + 1)
    }

    #[test]
    fn a_player_who_always_overruns_loses_within_three_moves() {
        assert_eq!(losing_move(5, &[57; 40]), Some(3));
        assert_eq!(losing_move(5, &[12; 40]), Some(3));
        assert_eq!(losing_move(1_000, &[1_150; 40]), Some(3));
        assert_eq!(losing_move(1_000, &[1_300]), Some(1));
    }

    #[test]
    fn a_player_who_overruns_on_every_third_move_uses_up_the_reserve() {
        assert_eq!(losing_move(5, &[5, 5, 57].repeat(20)), Some(9));
    }

    #[test]
    fn rare_delays_and_small_ones_lose_nothing() {
        let steady = [5; 30];
        assert_eq!(
            losing_move(5, &[&[100][..], &steady, &[100], &steady].concat()),
            None
        );
        assert_eq!(losing_move(5, &[40, 40, 5, 5, 5]), None);
        assert_eq!(losing_move(5, &[8; 500]), None);
    }

    #[test]
    fn quick_moves_cannot_be_saved_up_for_a_long_one() {
        assert_eq!(losing_move(50, &[&[0; 20][..], &[200]].concat()), Some(21));
    }
}
