//! One run of a program, timed or counted, on an input that is made for it.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use tempfile::TempPath;

use super::placeholders::{INPUT, fill};
use super::reported::reported_numbers;
use super::valgrind;
use crate::child::{self, Command};
use crate::error::{Error, Result};
use crate::measure::Load;
use crate::random::Stream;
use crate::spec::{Counter, Values};

/// Starting and ending a process takes up to this many seconds that are not its own CPU time.
const LAUNCH_SECONDS: f64 = 0.001;

#[derive(Clone)]
pub struct Program {
    pub(super) command: Command,
    pub(super) generator: Option<Command>,
    /// What fills the placeholders.
    pub(super) values: Values,
    pub(super) deadline: Option<Instant>,
}

/// What tells one trial's command from another's.
#[derive(Clone, Copy)]
pub struct Draw {
    trial: u64,
    seed: u32,
}

impl Draw {
    /// Every parameter is a treatment, so the `world` depends on the seed and the trial alone.
    pub fn new(trial: u64, mut world: Stream) -> Self {
        Self { trial, seed: world.child_seed() }
    }
}

/// What a timed run gives.
#[derive(Clone)]
pub struct Sample {
    /// `time`, `cpu`, `rss`, and those that the program reports.
    pub numbers: BTreeMap<String, f64>,
    pub load: Load,
}

impl Program {
    pub fn with_values(self, values: Values) -> Self {
        Self { values, ..self }
    }

    /// Stops the generator and the program at `deadline`, whatever their own limits.
    pub fn ending_by(self, deadline: Instant) -> Self {
        Self { deadline: Some(deadline), ..self }
    }

    pub fn timed(&self, draw: Draw, limit: Duration) -> Result<Sample> {
        let (command, _input) = self.ready(draw, limit)?;
        let (usage, output) = child::run_to_end("the program", &command)?;
        let (wall, cpu) = (usage.seconds, usage.cpu_seconds);
        let ours = [("time", wall), ("cpu", cpu), ("rss", usage.peak_bytes as f64)];
        let ours = ours.map(|(name, number)| (name.to_owned(), number));
        let mut numbers = BTreeMap::from(ours);
        numbers.extend(reported_numbers(&output)?);
        Ok(Sample { numbers, load: Load { wall, cpu: cpu + LAUNCH_SECONDS } })
    }

    pub fn counted(&self, counter: Counter, draw: Draw, limit: Duration) -> Result<f64> {
        let (command, _input) = self.ready(draw, limit)?;
        valgrind::count(counter, &command)
    }

    /// The command of one trial, and its input file, which lasts until it is dropped.
    fn ready(&self, draw: Draw, limit: Duration) -> Result<(Command, Option<TempPath>)> {
        let mut values = self.values.clone();
        let input = self.generator.as_ref().map(|generator| self.generate(generator, draw));
        let input = input.transpose()?;
        if let Some(path) = &input {
            values.push(INPUT, path.to_string_lossy().as_ref().into());
        }
        let command = self.filled(&self.command, &values, draw, limit)?;
        Ok((Command { input: input.as_deref().map(Into::into), ..command }, input))
    }

    /// Every run gets a file of its own, since a program may write to it.
    fn generate(&self, generator: &Command, draw: Draw) -> Result<TempPath> {
        let file = tempfile::Builder::new().prefix("ludometer-").tempfile();
        let path = file.map_err(Error::io("write in", &std::env::temp_dir()))?.into_temp_path();
        let command = self.filled(generator, &self.values, draw, generator.timeout)?;
        let command = Command { output: Some(path.to_path_buf()), ..command };
        child::run_to_end("the generator", &command)?;
        Ok(path)
    }

    fn filled(
        &self,
        command: &Command,
        values: &Values,
        Draw { trial, seed }: Draw,
        limit: Duration,
    ) -> Result<Command> {
        let words = command.words.iter().map(|word| fill(word, values, seed, trial));
        let left = self.deadline.map(|end| end.saturating_duration_since(Instant::now()));
        let timeout = left.map_or(limit, |left| left.min(limit));
        Ok(Command { words: words.collect::<Result<_>>()?, timeout, ..command.clone() })
    }
}
