//! Shares units among the threads or, where they are timed, runs them one at a time.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::unit::Unit;
use super::worker::Worker;
use crate::model::spec::ByCell;
use crate::support::error::Result;

/// A timed trial shorter than this is distorted by cold caches, so each of its units is warmed up.
const SHORT_TRIAL: Duration = Duration::from_millis(2);
/// The time allowed for warming up the cells whose speed is not known yet.
const FIRST_WARM_UPS: Duration = Duration::from_millis(200);

/// Makes every thread of the current pool take units until none are left, or one gives an error.
pub fn run_in_parallel(
    worker: &Worker,
    units: impl Iterator<Item = Result<Unit>> + Send,
) -> Result<()> {
    // An error empties the queue, which stops the other threads.
    let queue = Mutex::new(Some(units));
    let lock = || queue.lock().expect("a panic in `prepare` is caught");
    let next_unit = || lock().as_mut()?.next();
    let outcomes = rayon::broadcast(|_| {
        let outcome = std::iter::from_fn(next_unit).try_for_each(|unit| worker.run(&unit?));
        if outcome.is_err() {
            *lock() = None;
        }
        outcome
    });
    outcomes.into_iter().collect()
}

/// Runs the units one at a time. A command must not be warmed up: it starts cold every time, and
/// may have side effects.
pub fn run_serially(
    worker: &Worker,
    units: impl Iterator<Item = Result<Unit>>,
    may_warm_up: bool,
) -> Result<()> {
    let mut first_start = None;
    let mut trial_times: ByCell<Option<Duration>> = vec![None; worker.study.cells.len()].into();
    for unit in units {
        let unit = unit?;
        let first_start = *first_start.get_or_insert_with(Instant::now);
        let needs_warm_up = match trial_times[unit.cell.id] {
            Some(trial_time) => trial_time < SHORT_TRIAL,
            None => first_start.elapsed() < FIRST_WARM_UPS,
        };
        if may_warm_up && needs_warm_up {
            worker.warm_up(&unit.cell);
        }
        let start = Instant::now();
        worker.run(&unit)?;
        let trial_count = unit.trials.end - unit.trials.start;
        trial_times[unit.cell.id] = Some(start.elapsed().div_f64(trial_count as f64));
    }
    Ok(())
}
