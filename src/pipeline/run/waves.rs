//! Turns a schedule into units, preparing each cell shortly before its first unit and dropping it
//! after its last.
//!
//! A wave is as many cells as may be held in memory at once. Its cells take turns, and the next wave
//! is prepared when the last unit has been handed out, so no thread waits for another to finish.

use std::sync::Arc;

use itertools::Either;

use super::schedule::Schedule;
use super::unit::{ReadyCell, Unit};
use crate::model::experiment::ReplayQueue;
use crate::model::spec::CellId;
use crate::pipeline::plan::{Plan, PrepareBudget};
use crate::support::error::Result;
use crate::support::panics::catch_panic;

/// No page has room for the replays of more cells.
const MAX_CELLS_WITH_REPLAYS: usize = 48;

/// The units that `schedule` has pending. An error is a cell that could not be prepared.
pub fn units(plan: &Plan, schedule: &Schedule) -> impl Iterator<Item = Result<Unit>> + Send {
    let mut cells = plan
        .study
        .cells
        .keys()
        .filter(|&cell| schedule.pending_in(cell) > 0)
        .peekable();
    let waves = std::iter::from_fn(move || {
        cells.peek()?;
        Some(prepare_wave(plan, schedule, &mut cells))
    });
    waves.flat_map(|wave| match wave {
        Ok(wave) => Either::Left(units_of_wave(wave, schedule).map(Ok)),
        Err(error) => Either::Right(std::iter::once(Err(error))),
    })
}

fn units_of_wave(
    wave: Vec<Arc<ReadyCell>>,
    schedule: &Schedule,
) -> impl Iterator<Item = Unit> + Send {
    let ids = wave.iter().map(|cell| cell.id).collect();
    schedule.pending(ids).map(move |(index, trials)| Unit {
        cell: wave[index].clone(),
        trials,
    })
}

fn prepare_wave(
    plan: &Plan,
    schedule: &Schedule,
    cells: &mut impl Iterator<Item = CellId>,
) -> Result<Vec<Arc<ReadyCell>>> {
    let mut wave = Vec::new();
    let budget = PrepareBudget::start();
    // Timings are compared across cells, so all timed cells must take turns in one wave.
    while (plan.is_serial() || budget.has_room(wave.len()))
        && let Some(id) = cells.next()
    {
        let experiment = catch_panic(|| plan.prepare(id))?;
        wave.push(Arc::new(ReadyCell {
            replays: ReplayQueue::new(id.0 < MAX_CELLS_WITH_REPLAYS),
            keeps_rows: schedule.journals_rows(id),
            ..ReadyCell::new(plan, id, experiment)
        }));
    }
    Ok(wave)
}
