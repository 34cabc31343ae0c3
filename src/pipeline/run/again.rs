//! Running one trial outside the workers: to see its games, to check it, or for an extra pass.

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
    let mut row = TrialValues::new(plan.study.recorded_metrics());
    let replays = play(plan, cell, number, is_proven, &mut row)?;
    Ok((row, replays))
}

/// Runs a trial for the one `metric` that needs a pass of its own, and returns what it records.
pub fn play_extra_pass(
    plan: &Plan,
    cell: CellId,
    number: u64,
    metric: &str,
) -> Result<TrialValues> {
    let mut row = TrialValues::new(plan.study.recorded_metrics());
    row.extra_pass = Some(metric.to_owned());
    play(plan, cell, number, true, &mut row)?;
    Ok(row)
}

fn play(
    plan: &Plan,
    cell: CellId,
    number: u64,
    is_proven: bool,
    row: &mut TrialValues,
) -> Result<Vec<Replay>> {
    panics::install();
    let replays = ReplayQueue::for_any_trial();
    let world_key = plan.world_keys[cell];
    let mut trial = Trial {
        number,
        world_key,
        row,
        replays: &replays,
        keep: Keep::All,
        is_proven,
    };
    catch_panic(|| plan.prepare(cell)?.trial(&mut trial))?;
    let samples = replays
        .take()
        .into_iter()
        .filter(|offered| offered.badness.is_none());
    Ok(samples.map(|offered| offered.replay).collect())
}
