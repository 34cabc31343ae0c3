//! The declaration of the kind `program`, and what one of its trials records.

use super::extension;
use super::extension::CountedFunction;
use super::runner::{ProgramExperiment, TrialPlaceholders};
use crate::model::experiment::{Cell, Experiment, Trial};
use crate::model::spec::{Fallback, Kind, Metric, MetricRole, Scale};
use crate::programs::counter::{
    Counter, INCOMPLETE_COLUMN, PROGRAM_INSTRUCTIONS_COLUMN, REJECTED_TIME_COLUMN, WALL_TIME_COLUMN,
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

impl Experiment for ProgramExperiment {
    fn kind() -> Kind {
        Kind::new(
            "program",
            "Any command, in any language: its time, its memory and the numbers it reports",
        )
        .trials(5)
        .extended_by(extension::NAME, &extension::KEYS)
        .metric(time_metric())
        .metric(cpu_metric())
        .metric(rss_metric())
        .running_user_code()
    }

    fn prepare(cell: &Cell) -> Result<Self> {
        let command = cell
            .command
            .clone()
            .expect("a config of this kind has a command");
        Ok(Self {
            command,
            generator: cell.generator.clone(),
            values: cell.values.clone(),
            function: cell.shared::<CountedFunction>().0.clone(),
            deadline: None,
            has_forked: Default::default(),
        })
    }

    fn trial(&self, trial: &mut Trial) -> Result<()> {
        // A trial that asks for neither its number nor a seed is known to be the same under every seed.
        let placeholders = if self.takes_seed_or_trial() {
            // Every parameter is a treatment, so the world depends on the seed and the trial alone.
            TrialPlaceholders {
                trial: trial.number(),
                seed: trial.world().child_seed(),
            }
        } else {
            TrialPlaceholders::default()
        };
        let counter = trial.row.extra_pass.as_deref().and_then(Counter::named);
        if let (Some(Counter::Instructions), Some(function)) = (counter, &self.function) {
            let count = self.run_counted_in(function, placeholders)?;
            trial.record_extra(Counter::Instructions.name(), count.instructions as f64);
            trial.record_extra(
                PROGRAM_INSTRUCTIONS_COLUMN,
                count.program_instructions as f64,
            );
            // Without `{trial}` or `{seed}` in the command, every trial is the same, and is numbered 0.
            if placeholders.trial <= 1 {
                trial.attach(&count.profile);
            }
            return Ok(());
        }
        if let Some(counter) = counter {
            let count = self.run_counted(counter, placeholders)?;
            trial.record_extra(counter.name(), count.value);
            if count.is_incomplete {
                trial.record_extra(INCOMPLETE_COLUMN, 1.0);
            }
            return Ok(());
        }
        let run = self.run_timed(placeholders)?;
        trial.row.load = Some(run.load);
        for (name, number) in &run.numbers {
            trial.record_extra(name, *number);
        }
        Ok(())
    }
}
