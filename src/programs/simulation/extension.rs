//! The config keys of the kind `simulation`.

use std::sync::Arc;

use super::kind::{KEYS, NAME, Simulation};
use super::metrics::MetricRecorder;
use crate::model::spec::Metric;
use crate::pipeline::extension::{ConfigView, Extension, Setup};
use crate::pipeline::nodes::{Checked, Node, pick};
use crate::programs::workers::{WorkerKeys, Workers};

pub struct SimulationExtension;

impl Extension for SimulationExtension {
    fn name(&self) -> &'static str {
        NAME
    }

    fn key_descriptions(&self) -> &'static [[&'static str; 2]] {
        &[
            [
                "function",
                "FILE.py:FUNCTION. It gets the parameters as keywords, and `seed` if it takes one. It returns a number, or a dict of numbers and booleans, which are the metrics",
            ],
            [
                "command",
                "In place of `function`: a program that keeps running, and answers each line such as {\"trial\":1,\"seed\":123,\"params\":{\"p\":0.5}} with a line such as {\"won\":true}",
            ],
            [
                "inputs",
                "Files or folders that the results depend on, apart from the code",
            ],
            ["timeout = 60", "The time limit for one trial, in seconds"],
            [
                "measure",
                "\"time\" adds the metric `time`, and runs the trials one at a time",
            ],
        ]
    }

    fn read_config(&self, config: ConfigView) -> Checked<Setup> {
        let [function, command, inputs, timeout, measure] = config.keys.fields("key", KEYS)?;
        let keys = WorkerKeys {
            function,
            command,
            timeout,
            inputs,
        };
        let (workers, mut dependencies) = Workers::read(keys, config)?;
        let mut is_timed = false;
        for node in measure.map_or(&[][..], Node::one_or_many) {
            pick(node, "measurement", &["time"])?;
            is_timed = true;
        }
        let mut metrics = Vec::new();
        if is_timed {
            metrics.push(Metric::time());
            // Trials that were stored without timings cannot stand in for timed ones.
            dependencies.fingerprint.parts.push("timed".to_owned());
        }
        let simulation = Simulation {
            workers,
            is_timed,
            recorder: MetricRecorder::new(is_timed),
        };
        Ok(Setup {
            metrics,
            dependencies: Some(dependencies),
            shared: Some(Arc::new(simulation)),
            ..Setup::default()
        })
    }
}
