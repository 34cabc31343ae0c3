//! The piece of work that a thread takes: some trials of one prepared cell.

use std::ops::Range;
use std::sync::Arc;

use crate::model::experiment::{Experiment, ReplayQueue};
use crate::model::spec::{CellId, Keep};
use crate::pipeline::plan::Plan;

pub struct Unit {
    pub cell: Arc<ReadyCell>,
    pub trials: Range<u64>,
}

/// A prepared cell, with all that a worker needs to know about it.
pub struct ReadyCell {
    pub id: CellId,
    pub experiment: Arc<dyn Experiment>,
    pub world_key: u64,
    pub replays: ReplayQueue,
    pub keep: Keep,
    /// Whether results are stored trial by trial, and not as tallies.
    pub keeps_rows: bool,
    /// The metric that the trials are being run again for, if this is an extra pass.
    pub extra_pass: Option<String>,
}

impl ReadyCell {
    /// A cell that keeps rows, and offers no replays.
    pub fn new(plan: &Plan, id: CellId, experiment: Arc<dyn Experiment>) -> Self {
        Self {
            id,
            experiment,
            world_key: plan.world_keys[id],
            replays: ReplayQueue::new(false),
            keep: plan.study.kept(&plan.study.cells[id]),
            keeps_rows: true,
            extra_pass: None,
        }
    }

    /// The unit of just one of the cell's trials.
    pub fn single_trial(self, trial: u64) -> Unit {
        Unit {
            cell: Arc::new(self),
            trials: trial..trial + 1,
        }
    }
}
