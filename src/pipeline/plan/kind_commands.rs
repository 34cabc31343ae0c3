//! The commands that a kind runs in each trial, and the fingerprint that they add to a cell's
//! identity.

use super::command::{UserCommand, seconds};
use super::inputs::{self, MAX_TRIALS_WITH_OWN_FILES};
use super::placeholders::{INPUT, fill};
use crate::model::experiment::Files;
use crate::model::spec::Values;
use crate::pipeline::extension::Commands;
use crate::pipeline::fingerprint::Fingerprint;
use crate::pipeline::nodes::{Checked, Node};

/// The time limit for one trial, unless the config has a `timeout`.
const DEFAULT_TIMEOUT_SECONDS: u64 = 60;

/// The commands of a kind that takes a command.
pub struct KindCommands {
    /// The command that is measured.
    pub program: UserCommand,
    /// The command that prints the program's input.
    pub generator: Option<UserCommand>,
    /// Whether the config lets timed trials run side by side.
    pub is_parallel: bool,
    /// The paths in the config's `inputs`, which may have placeholders.
    inputs: Vec<Node>,
}

impl KindCommands {
    pub fn read(commands: &Commands, files: &Files) -> Checked<Self> {
        let timeout = seconds(commands.timeout.as_ref(), DEFAULT_TIMEOUT_SECONDS)?;
        let read = |words| UserCommand::read(words, timeout, files);
        Ok(Self {
            program: read(&commands.command)?,
            generator: commands.generator.as_ref().map(read).transpose()?,
            is_parallel: commands.is_parallel,
            inputs: commands
                .inputs
                .as_ref()
                .map_or(&[][..], Node::one_or_many)
                .to_vec(),
        })
    }

    /// Whether a parameter reaches the program, or the generator of its input.
    pub fn takes(&self, param: &str) -> bool {
        self.program.takes(param)
            || self
                .generator
                .as_ref()
                .is_some_and(|generator| generator.takes(param))
    }

    /// The part of a cell's identity that comes from its commands and their files.
    pub fn fingerprint(&self, values: &Values, files: &Files) -> Checked<Fingerprint> {
        let inputs = inputs::fingerprint(&self.inputs, values, files)?;
        let mut with_input = values.clone();
        if self.generator.is_some() {
            with_input.push(INPUT, "{input}".into());
        }
        let mut fingerprint =
            self.command_fingerprint(&self.program, &with_input, inputs, files)?;
        if let Some(generator) = &self.generator {
            fingerprint.extend(self.command_fingerprint(
                generator,
                values,
                Fingerprint::default(),
                files,
            )?);
        }
        Ok(fingerprint)
    }

    /// The fingerprint of one command with a cell's values filled in, and of the files that it
    /// names.
    fn command_fingerprint(
        &self,
        program: &UserCommand,
        values: &Values,
        inputs: Fingerprint,
        files: &Files,
    ) -> Checked<Fingerprint> {
        let first = filled_words(program, values, 1)?;
        let mut fingerprint = program.fingerprint(&first, inputs, files)?;
        // Each trial may name a file of its own. All count, so that adding trials changes nothing.
        for trial in 2..=MAX_TRIALS_WITH_OWN_FILES {
            let changed_words: Vec<String> = filled_words(program, values, trial)?
                .into_iter()
                .filter(|word| !first.contains(word))
                .collect();
            let named = program.files_in_arguments(&changed_words, files)?;
            if named.paths.is_empty() {
                break;
            }
            fingerprint.extend(named);
        }
        // Timings taken side by side must not be reused as if taken alone.
        fingerprint.parts.push(self.is_parallel.to_string());
        // A program can tell "1" from "1.0".
        fingerprint.parts.extend(first);
        Ok(fingerprint)
    }
}

/// A command's words in one trial, with 0 for the seed.
fn filled_words(program: &UserCommand, values: &Values, trial: u64) -> Checked<Vec<String>> {
    let words = program.command.words.iter();
    words
        .map(|word| fill(word, values, 0, trial).map_err(|error| program.place.fault(error)))
        .collect()
}
