//! One run of a program, timed or counted, on an input that is made for it.

use std::collections::BTreeMap;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Once};
use std::time::{Duration, Instant};

use super::input_file::InputFile;
use super::reported::Report;
use super::valgrind;
use crate::model::spec::Values;
use crate::pipeline::plan::{INPUT, fill};
use crate::programs::counter::{
    Count, Counter, KERNEL_TIME_COLUMN, REJECTED_TIME_COLUMN, WALL_TIME_COLUMN,
};
use crate::support::child::{self, Command};
use crate::support::error::Result;
use crate::support::measure::Load;
use crate::support::random::Stream;
use crate::support::warnings::warning;

/// Starting and ending a process takes up to this many seconds that are not its own CPU time.
const LAUNCH_SECONDS: f64 = 0.001;

#[derive(Clone)]
pub struct Program {
    pub(super) command: Command,
    pub(super) generator: Option<Command>,
    /// What fills the placeholders.
    pub(super) values: Values,
    pub(super) deadline: Option<Instant>,
    /// Whether a count has seen the program fork. Clones share it.
    pub(super) has_forked: Arc<AtomicBool>,
}

/// What tells one trial's command from another's.
#[derive(Clone, Copy, Default)]
pub struct Draw {
    trial: u64,
    seed: u32,
}

impl Draw {
    /// Every parameter is a treatment, so the `world` depends on the seed and the trial alone.
    pub fn new(trial: u64, mut world: Stream) -> Self {
        Self {
            trial,
            seed: world.child_seed(),
        }
    }
}

/// What a timed run gives.
#[derive(Clone)]
pub struct Sample {
    /// `time`, `cpu`, `rss`, those that the program reports, and the journal's hidden columns.
    pub numbers: BTreeMap<String, f64>,
    pub load: Load,
}

impl Program {
    pub fn with_values(self, values: Values) -> Self {
        Self { values, ..self }
    }

    /// Stops the generator and the program at `deadline`, whatever their own limits.
    pub fn ending_by(self, deadline: Instant) -> Self {
        Self {
            deadline: Some(deadline),
            ..self
        }
    }

    /// Whether the command or its generator has `{seed}` or `{trial}` among its words.
    pub(super) fn takes_seed_or_trial(&self) -> bool {
        let commands = [&self.command].into_iter().chain(&self.generator);
        let mut words = commands.flat_map(|command| &command.words);
        words.any(|word| word.contains("{seed}") || word.contains("{trial}"))
    }

    pub fn timed(&self, draw: Draw, limit: Duration) -> Result<Sample> {
        let (command, _input) = self.ready(draw, limit)?;
        let (usage, output) = child::run_to_end("the program", &command)?;
        let (wall, cpu) = (usage.seconds, usage.cpu_seconds);
        let ours = [
            ("time", wall),
            ("cpu", cpu),
            ("rss", usage.peak_bytes as f64),
            (KERNEL_TIME_COLUMN, usage.kernel_seconds),
        ];
        let mut numbers = BTreeMap::from(ours.map(|(name, number)| (name.to_owned(), number)));
        let report = Report::parse(&output)?;
        numbers.extend(report.numbers);
        match report.time {
            Some(time) if time > wall => {
                warn_of_rejected_time(time, wall);
                numbers.insert(REJECTED_TIME_COLUMN.to_owned(), 1.0);
            }
            Some(time) => {
                numbers.extend([
                    ("time".to_owned(), time),
                    (WALL_TIME_COLUMN.to_owned(), wall),
                ]);
            }
            None => {}
        }
        Ok(Sample {
            numbers,
            load: Load {
                wall,
                cpu: cpu + LAUNCH_SECONDS,
            },
        })
    }

    pub fn counted(&self, counter: Counter, draw: Draw, limit: Duration) -> Result<Count> {
        valgrind::count(counter, &self.has_forked, || self.ready(draw, limit))
    }

    /// The command of one run, and its input file, which lasts until it is dropped. Every run gets a
    /// file of its own, since a program may write to it.
    fn ready(&self, draw: Draw, limit: Duration) -> Result<(Command, Option<InputFile>)> {
        let mut values = self.values.clone();
        let mut input = None;
        if let Some(generator) = &self.generator {
            let generator = self.filled(generator, &self.values, draw, generator.timeout)?;
            let file = input.insert(InputFile::generate(&generator)?);
            values.push(INPUT, file.path.to_string_lossy().as_ref().into());
        }
        let command = self.filled(&self.command, &values, draw, limit)?;
        Ok((
            Command {
                input: input.as_ref().map(|file| file.path.clone()),
                ..command
            },
            input,
        ))
    }

    fn filled(
        &self,
        command: &Command,
        values: &Values,
        Draw { trial, seed }: Draw,
        limit: Duration,
    ) -> Result<Command> {
        let words = command
            .words
            .iter()
            .map(|word| fill(word, values, seed, trial));
        let left = self
            .deadline
            .map(|end| end.saturating_duration_since(Instant::now()));
        let timeout = left.map_or(limit, |left| left.min(limit));
        Ok(Command {
            words: words.collect::<Result<_>>()?,
            timeout,
            ..command.clone()
        })
    }
}

fn warn_of_rejected_time(reported: f64, wall: f64) {
    static WARNED: Once = Once::new();
    WARNED.call_once(|| {
        warning!(
            "the program reported a `time` of {reported} but ran for only {wall:.3} s, so `time` is \
             the wall time in every trial. To time a part of the program, report seconds"
        );
    });
}
