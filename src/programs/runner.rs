//! One run of a program, timed or counted, on an input that is made for it.

use std::collections::BTreeMap;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Once};
use std::time::{Duration, Instant};

use super::counter::{Count, Counter, KERNEL_TIME_COLUMN, REJECTED_TIME_COLUMN, WALL_TIME_COLUMN};
use super::input_file::InputFile;
use super::reported::ReportedNumbers;
use super::time_limit::ending_by;
use super::valgrind;
use crate::model::experiment::INPUT_HASH;
use crate::model::spec::Values;
use crate::pipeline::plan::{INPUT, fill};
use crate::support::child::{self, Command};
use crate::support::error::Result;
use crate::support::measure::Load;
use crate::support::warnings::warning;

/// Starting and ending a process takes up to this many seconds that are not its own CPU time.
const LAUNCH_SECONDS: f64 = 0.001;

/// One cell of the kind `program`: a command, and the values for its placeholders.
#[derive(Clone)]
pub struct ProgramExperiment {
    pub(super) command: Command,
    /// The command that prints the program's input, if it has one.
    pub(super) generator: Option<Command>,
    pub(super) values: Values,
    /// The function inside which instructions are counted, in place of the whole program.
    pub(super) function: Option<String>,
    /// When to stop the generator and the program, whatever their own time limits are.
    pub(super) deadline: Option<Instant>,
    /// Whether a count has seen the program fork. Clones share this flag.
    pub(super) has_forked: Arc<AtomicBool>,
}

/// The values of `{trial}` and `{seed}` in one trial.
#[derive(Clone, Copy, Default)]
pub struct TrialPlaceholders {
    pub trial: u64,
    pub seed: u32,
}

/// The results of one plain run of a program.
pub struct TimedRun {
    /// `time`, `cpu`, `rss`, the numbers that the program reports, and the journal's hidden columns.
    pub numbers: BTreeMap<String, f64>,
    pub load: Load,
}

impl ProgramExperiment {
    /// Whether the command or its generator has `{seed}` or `{trial}` among its words.
    pub(super) fn takes_seed_or_trial(&self) -> bool {
        let commands = [&self.command].into_iter().chain(&self.generator);
        let mut words = commands.flat_map(|command| &command.words);
        words.any(|word| word.contains("{seed}") || word.contains("{trial}"))
    }

    /// Runs the program once, and measures its time and memory.
    pub(super) fn run_timed(&self, placeholders: TrialPlaceholders) -> Result<TimedRun> {
        let (command, input) = self.command_and_input(placeholders, self.command.timeout)?;
        let (usage, output) = child::run_to_end("the program", &command)?;
        let wall = usage.seconds;
        let measured = [
            ("time", wall),
            ("cpu", usage.cpu_seconds),
            ("rss", usage.peak_bytes as f64),
            (KERNEL_TIME_COLUMN, usage.kernel_seconds),
        ];
        let mut numbers = BTreeMap::from(measured.map(|(name, number)| (name.to_owned(), number)));
        if let Some(input) = &input
            && !self.takes_seed_or_trial()
        {
            numbers.insert(INPUT_HASH.to_owned(), input.hash.into());
        }
        let reported = ReportedNumbers::parse(&output)?;
        numbers.extend(reported.numbers);
        match reported.time {
            Some(time) if time > wall => {
                warn_of_rejected_time(time, wall);
                numbers.insert(REJECTED_TIME_COLUMN.to_owned(), 1.0);
            }
            Some(time) => {
                numbers.insert("time".to_owned(), time);
                numbers.insert(WALL_TIME_COLUMN.to_owned(), wall);
            }
            None => {}
        }
        let load = Load {
            wall,
            cpu: usage.cpu_seconds + LAUNCH_SECONDS,
        };
        Ok(TimedRun { numbers, load })
    }

    /// Runs the program under Valgrind, for one count.
    pub(super) fn run_counted(
        &self,
        counter: Counter,
        placeholders: TrialPlaceholders,
    ) -> Result<Count> {
        let limit = valgrind::valgrind_limit(self.command.timeout);
        valgrind::count(counter, &self.has_forked, || {
            self.command_and_input(placeholders, limit)
        })
    }

    /// Runs the program under Valgrind, and counts the instructions inside the function called `name`.
    pub(super) fn run_counted_in(
        &self,
        name: &str,
        placeholders: TrialPlaceholders,
    ) -> Result<valgrind::FunctionCount> {
        let limit = valgrind::valgrind_limit(self.command.timeout);
        valgrind::count_in_function(name, &self.command.folder, || {
            self.command_and_input(placeholders, limit)
        })
    }

    /// The command of one run, and its input file, which lasts until it is dropped. Every run gets a
    /// file of its own, since a program may write to it.
    fn command_and_input(
        &self,
        placeholders: TrialPlaceholders,
        limit: Duration,
    ) -> Result<(Command, Option<InputFile>)> {
        let mut values = self.values.clone();
        let mut input = None;
        if let Some(generator) = &self.generator {
            let generator = self.fill_in(generator, &values, placeholders, generator.timeout)?;
            let file = InputFile::generate(&generator)?;
            values.push(INPUT, file.path.to_string_lossy().as_ref().into());
            input = Some(file);
        }
        let mut command = self.fill_in(&self.command, &values, placeholders, limit)?;
        command.input = input.as_ref().map(|file| file.path.clone());
        Ok((command, input))
    }

    /// `command` with its placeholders filled in, and with a time limit that ends by the deadline.
    fn fill_in(
        &self,
        command: &Command,
        values: &Values,
        placeholders: TrialPlaceholders,
        limit: Duration,
    ) -> Result<Command> {
        let TrialPlaceholders { trial, seed } = placeholders;
        let words = command
            .words
            .iter()
            .map(|word| fill(word, values, seed, trial));
        let timeout = ending_by(limit, self.deadline);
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
