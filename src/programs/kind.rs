//! A program as an experiment.

use super::runner::{Draw, Program};
use super::valgrind::valgrind_limit;
use crate::model::experiment::{Cell, Experiment, Trial};
use crate::model::spec::{Count, Counter, Kind, Metric, Scale};
use crate::support::error::Result;
use crate::support::random::Stream;

pub fn cpu_metric() -> Metric {
    Metric::new("cpu", "CPU time", "s", Scale::Time)
}

pub fn rss_metric() -> Metric {
    Metric::new("rss", "Peak resident memory", "bytes", Scale::Memory)
}

impl Experiment for Program {
    fn kind() -> Kind {
        let kind = Kind::new(
            "program",
            "Any command, in any language: its time, its memory and the numbers it reports",
        )
        .trials(5)
        .metric(Metric::time())
        .metric(cpu_metric())
        .metric(rss_metric());
        Kind {
            takes_command: true,
            ..kind
        }
    }

    fn prepare(cell: &Cell) -> Result<Self> {
        let command = cell
            .command
            .clone()
            .expect("a config of this kind has a command");
        let (generator, values) = (cell.generator.clone(), cell.values.clone());
        Ok(Self {
            command,
            generator,
            values,
            deadline: None,
            has_forked: Default::default(),
        })
    }

    /// It starts cold every time, and may have effects that must not be doubled.
    fn can_be_warmed_up(&self) -> bool {
        false
    }

    fn trial(&self, trial: &mut Trial) -> Result<()> {
        // A trial that asks for neither is known to be the same under every seed.
        let draw = if self.takes_seed_or_trial() {
            Draw::new(trial.number(), trial.world())
        } else {
            Draw::default()
        };
        let sample = self.timed(draw, self.command.timeout)?;
        trial.row.load = Some(sample.load);
        for (name, number) in &sample.numbers {
            trial.record_extra(name, *number);
        }
        Ok(())
    }

    fn count(&self, counter: Counter, trial: u64, world: Stream) -> Result<Count> {
        self.counted(
            counter,
            Draw::new(trial, world),
            valgrind_limit(self.command.timeout),
        )
    }
}
