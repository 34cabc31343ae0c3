//! Running one trial again, to see its games or whether its agents work.

use crate::model::experiment::{ReplayQueue, Trial, TrialValues};
use crate::model::scene::Replay;
use crate::model::spec::{CellId, Keep};
use crate::pipeline::plan::Plan;
use crate::support::error::Result;
use crate::support::panics::{self, catch_panic};

/// Gives what it records and keeps, and the replays that it offers. Nothing is stored. Unless its agents are
/// proven, one that gives no move fails it.
pub fn play_again(
    plan: &Plan,
    cell: CellId,
    number: u64,
    is_proven: bool,
) -> Result<(TrialValues, Vec<Replay>)> {
    panics::install();
    let (mut row, replays) = (
        TrialValues::new(plan.study.recorded_metrics()),
        ReplayQueue::for_any_trial(),
    );
    let (world_key, keep) = (plan.world_keys[cell], Keep::All);
    let mut trial = Trial {
        number,
        world_key,
        row: &mut row,
        replays: &replays,
        keep,
        is_proven,
    };
    catch_panic(|| plan.prepare(cell)?.trial(&mut trial))?;
    let samples = replays
        .take()
        .into_iter()
        .filter(|offered| offered.badness.is_none());
    Ok((row, samples.map(|offered| offered.replay).collect()))
}
