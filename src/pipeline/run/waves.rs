//! Handing out units of work, with each cell prepared shortly before its first and dropped after
//! its last.
//!
//! A wave is as many cells as may be held at once. Its cells take turns, and the next wave is
//! prepared when its last unit has been handed out, so no thread waits for another to finish.

use std::ops::Range;
use std::sync::Arc;

use super::schedule::Schedule;
use crate::model::experiment::{Experiment, ReplayQueue};
use crate::model::spec::{CellId, Keep};
use crate::pipeline::plan::{Plan, PrepareBudget};
use crate::support::error::Result;
use crate::support::panics::catch_panic;

/// No page has room for the replays of more cells.
const CELLS_WITH_REPLAYS: usize = 48;

pub struct ReadyCell {
    pub id: CellId,
    pub experiment: Arc<dyn Experiment>,
    pub world_key: u64,
    pub replays: ReplayQueue,
    pub keep: Keep,
}

pub struct Unit {
    pub cell: Arc<ReadyCell>,
    pub trials: Range<u64>,
}

pub fn units(plan: &Plan, schedule: &Schedule) -> impl Iterator<Item = Result<Unit>> + Send {
    let mut cells = plan
        .study
        .cells
        .keys()
        .filter(|&cell| schedule.pending_in(cell) > 0)
        .peekable();
    let waves = std::iter::from_fn(move || {
        cells.peek()?;
        Some(prepare_wave(plan, &mut cells))
    });
    waves.flat_map(|wave| {
        let (error, wave) = (wave.as_ref().err().cloned(), wave.unwrap_or_default());
        let pending = schedule.pending(wave.iter().map(|cell| cell.id).collect());
        let unit = move |(place, trials): (usize, _)| {
            Ok(Unit {
                cell: wave[place].clone(),
                trials,
            })
        };
        error.map(Err).into_iter().chain(pending.map(unit))
    })
}

fn prepare_wave(
    plan: &Plan,
    cells: &mut impl Iterator<Item = CellId>,
) -> Result<Vec<Arc<ReadyCell>>> {
    let (mut wave, allowance) = (Vec::new(), PrepareBudget::start());
    // Timings are compared across cells, so all of those must take turns.
    while (plan.is_serial() || allowance.has_room(wave.len()))
        && let Some(id) = cells.next()
    {
        wave.push(Arc::new(ReadyCell {
            id,
            experiment: catch_panic(|| plan.prepare(id))?,
            world_key: plan.world_keys[id],
            replays: ReplayQueue::new(id.0 < CELLS_WITH_REPLAYS),
            keep: plan.study.kept(&plan.study.cells[id]),
        }));
    }
    Ok(wave)
}
