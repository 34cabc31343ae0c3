//! The declaration of the kind `simulation`, and what one of its trials does.

use std::sync::Arc;

use super::metrics::MetricRecorder;
use crate::model::experiment::{Cell, Experiment, Trial};
use crate::model::spec::{Kind, Values};
use crate::programs::workers::{Arguments, CellWorker, Workers};
use crate::support::error::Result;
use crate::support::measure::Load;

pub const NAME: &str = "simulation";
pub const KEYS: [&str; 5] = ["function", "command", "inputs", "timeout", "measure"];

/// What all the cells of one design share.
pub struct Simulation {
    pub workers: Arc<Workers>,
    /// Whether the config asks for the metric `time`.
    pub is_timed: bool,
    pub recorder: MetricRecorder,
}

/// One cell of the kind `simulation`.
pub struct SimulationExperiment {
    simulation: Arc<Simulation>,
    worker: CellWorker,
    params: Values,
    arguments: Arguments,
}

impl Experiment for SimulationExperiment {
    fn kind() -> Kind {
        Kind::new(
            NAME,
            "Your own simulation, as a Python function or a command in any language",
        )
        .trials(1_000)
        .extended_by(NAME, &KEYS)
        .running_user_code()
    }

    fn prepare(cell: &Cell) -> Result<Self> {
        let simulation: Arc<Simulation> = cell.shared();
        Ok(Self {
            worker: CellWorker::new(simulation.workers.clone(), cell),
            simulation,
            params: cell.values.clone(),
            arguments: Arguments::new(&cell.values),
        })
    }

    fn trial(&self, trial: &mut Trial) -> Result<()> {
        let recorder = &self.simulation.recorder;
        if !self.simulation.is_timed {
            return self.worker.run(
                trial,
                |_| std::slice::from_ref(&self.arguments),
                |trial, reply| recorder.record(reply, &self.params, trial),
            );
        }
        let (reply, elapsed) = self.worker.run_timed(trial, &self.arguments)?;
        trial.record("time", elapsed.as_secs_f64());
        // This thread only waits, so its own CPU time says nothing about a busy machine.
        trial.row.load = Some(Load::default());
        recorder.record(&reply, &self.params, trial)
    }
}
