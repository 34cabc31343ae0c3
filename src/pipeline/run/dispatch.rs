//! Sharing units among the threads or, where they are timed, running them alone.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::waves::Unit;
use super::worker::Worker;
use crate::model::spec::ByCell;
use crate::support::error::Result;

/// A timed trial shorter than this would notice cold caches, so each unit of them is warmed up.
const BRIEF_TRIAL: Duration = Duration::from_millis(2);
/// For warming up cells whose speed is not yet known.
const FIRST_WARM_UPS: Duration = Duration::from_millis(200);

/// Every thread of the current pool takes units until there are none, or one meets an error.
pub fn run_together(
    worker: &Worker,
    units: impl Iterator<Item = Result<Unit>> + Send,
) -> Result<()> {
    let queue = Mutex::new(Some(units));
    let lock = || queue.lock().expect("a panic in `prepare` is caught");
    let next = || lock().as_mut()?.next();
    let take_units = || std::iter::from_fn(next).try_for_each(|unit| worker.run(&unit?));
    rayon::broadcast(|_| take_units().inspect_err(|_| *lock() = None))
        .into_iter()
        .collect()
}

/// Runs the units one at a time. A command starts cold every time, and may have effects that must not
/// be doubled, so it may not be warmed up.
pub fn run_alone(
    worker: &Worker,
    units: impl Iterator<Item = Result<Unit>>,
    may_warm_up: bool,
) -> Result<()> {
    let mut start = None;
    let mut is_brief: ByCell<Option<bool>> = vec![None; worker.study.cells.len()].into();
    for unit in units {
        let (unit, start) = (unit?, *start.get_or_insert_with(Instant::now));
        let Unit { cell, trials } = &unit;
        if may_warm_up && is_brief[cell.id].unwrap_or_else(|| start.elapsed() < FIRST_WARM_UPS) {
            worker.warm_up(cell);
        }
        let began = Instant::now();
        worker.run(&unit)?;
        let each = began.elapsed().div_f64((trials.end - trials.start) as f64);
        is_brief[cell.id] = Some(each < BRIEF_TRIAL);
    }
    Ok(())
}
