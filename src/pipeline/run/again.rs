//! Runs one stored trial again, to see its games or to check its results.

use crate::model::experiment::{ReplayQueue, Trial, TrialValues};
use crate::model::scene::Replay;
use crate::model::spec::{CellId, Keep};
use crate::pipeline::plan::Plan;
use crate::support::error::Result;
use crate::support::panics::{self, catch_panic};

/// Runs a trial, and returns what it records and the replays that it offers. Nothing is stored.
/// Unless the cell's agents are proven to work, one that gives no move fails the trial.
pub fn play_again(
    plan: &Plan,
    cell: CellId,
    number: u64,
    is_proven: bool,
) -> Result<(TrialValues, Vec<Replay>)> {
    panics::install();
    let mut row = TrialValues::new(plan.study.recorded_metrics());
    let replays = ReplayQueue::for_any_trial();
    let mut trial = Trial {
        number,
        world_key: plan.world_keys[cell],
        row: &mut row,
        replays: &replays,
        keep: Keep::All,
        is_proven,
    };
    catch_panic(|| plan.prepare(cell)?.trial(&mut trial))?;
    let samples = replays
        .take()
        .into_iter()
        .filter(|offered| offered.badness.is_none());
    Ok((row, samples.map(|offered| offered.replay).collect()))
}
