//! A program as an experiment.

use super::extension;
use super::runner::{Draw, Program};
use super::valgrind::valgrind_limit;
use crate::model::experiment::{Cell, Experiment, Trial};
use crate::model::spec::{Fallback, Kind, Metric, MetricRole, Scale};
use crate::programs::counter::{
    Counter, INCOMPLETE_COLUMN, REJECTED_TIME_COLUMN, WALL_TIME_COLUMN,
};
use crate::support::error::Result;

/// The time that the program reports, or else its wall time.
fn time_metric() -> Metric {
    let fallback = Fallback {
        column: WALL_TIME_COLUMN.to_owned(),
        trigger: REJECTED_TIME_COLUMN.to_owned(),
    };
    Metric {
        fallback: Some(fallback),
        ..Metric::time()
    }
}

pub fn cpu_metric() -> Metric {
    Metric::new("cpu", "CPU time", "s", Scale::Time).role(MetricRole::CpuTime)
}

pub fn rss_metric() -> Metric {
    Metric::new("rss", "Peak resident memory", "bytes", Scale::Memory)
        .role(MetricRole::PeakResidentMemory)
}

impl Experiment for Program {
    fn kind() -> Kind {
        let kind = Kind::new(
            "program",
            "Any command, in any language: its time, its memory and the numbers it reports",
        )
        .trials(5)
        .extended_by(extension::NAME, &extension::KEYS)
        .metric(time_metric())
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

    fn trial(&self, trial: &mut Trial) -> Result<()> {
        // A trial that asks for neither is known to be the same under every seed.
        let draw = if self.takes_seed_or_trial() {
            Draw::new(trial.number(), trial.world())
        } else {
            Draw::default()
        };
        if let Some(counter) = trial.row.extra_pass.as_deref().and_then(Counter::named) {
            return self.record_count(counter, draw, trial);
        }
        let sample = self.timed(draw, self.command.timeout)?;
        trial.row.load = Some(sample.load);
        for (name, number) in &sample.numbers {
            trial.record_extra(name, *number);
        }
        Ok(())
    }
}

impl Program {
    /// Runs the trial under Valgrind, and records one count.
    fn record_count(&self, counter: Counter, draw: Draw, trial: &mut Trial) -> Result<()> {
        let count = self.counted(counter, draw, valgrind_limit(self.command.timeout))?;
        trial.record(counter.name(), count.value);
        if count.is_incomplete {
            trial.record_extra(INCOMPLETE_COLUMN, 1.0);
        }
        Ok(())
    }
}
