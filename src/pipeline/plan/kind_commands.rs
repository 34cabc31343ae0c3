//! The commands that a kind runs in each trial, and all that a cell's runs of them depend on.

use super::command::{Program, seconds};
use super::fingerprint::Fingerprint;
use super::placeholders::{INPUT, fill};
use crate::model::experiment::Files;
use crate::model::spec::Values;
use crate::pipeline::extension::Commands;
use crate::pipeline::nodes::{Checked, Node};

const TRIAL_SECONDS: u64 = 60;
const MAX_FILES_BY_TRIAL: u64 = 100_000;

pub struct KindCommands {
    pub program: Program,
    pub generator: Option<Program>,
    pub is_parallel: bool,
    inputs: Vec<Node>,
}

impl KindCommands {
    pub fn read(commands: &Commands, files: &Files) -> Checked<Self> {
        let timeout = seconds(commands.timeout.as_ref(), TRIAL_SECONDS)?;
        let read = |words| Program::read(words, timeout, files);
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
        self.program.takes(param) || self.generator.as_ref().is_some_and(|it| it.takes(param))
    }

    /// The part of a cell's identity that comes of its commands and their files.
    pub fn fingerprint(&self, values: &Values, files: &Files) -> Checked<Fingerprint> {
        let mut inputs = Fingerprint::default();
        for input in &self.inputs {
            for path in input_paths(input, values, files)? {
                inputs.add_file(path.as_ref(), &input.place, files)?;
            }
        }
        let mut with_input = values.clone();
        if self.generator.is_some() {
            with_input.push(INPUT, "{input}".into());
        }
        let mut fingerprint = self.as_run(&self.program, &with_input, inputs, files)?;
        if let Some(generator) = &self.generator {
            fingerprint.extend(self.as_run(generator, values, Fingerprint::default(), files)?);
        }
        Ok(fingerprint)
    }

    /// A command with the cell's values filled in, and the files that it names.
    fn as_run(
        &self,
        program: &Program,
        values: &Values,
        inputs: Fingerprint,
        files: &Files,
    ) -> Checked<Fingerprint> {
        let words = |trial| {
            let filled = program
                .command
                .words
                .iter()
                .map(|word| fill(word, values, 0, trial));
            filled
                .collect::<Result<Vec<_>, _>>()
                .map_err(|error| program.place.fault(error))
        };
        let first = words(1)?;
        let mut fingerprint = program.fingerprint(&first, inputs, files)?;
        // Each trial may name a file of its own. All count, so that adding trials changes nothing.
        for trial in 2..=MAX_FILES_BY_TRIAL {
            let own: Vec<String> = words(trial)?
                .into_iter()
                .filter(|word| !first.contains(word))
                .collect();
            let named = program.files_in_arguments(&own, files)?;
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

/// The paths that one of `inputs` names in a cell: with `{trial}`, each trial's that there is.
fn input_paths(input: &Node, values: &Values, files: &Files) -> Checked<Vec<String>> {
    let (name, place) = (input.text()?, &input.place);
    // A file may have braces in its own name.
    if files.folder.join(name).exists() {
        return Ok(vec![name.to_owned()]);
    }
    if name.contains("{seed}") {
        return Err(
            place.fault("`inputs` cannot depend on {seed}; name the folder that holds them")
        );
    }
    let path = |trial| fill(name, values, 0, trial).map_err(|error| place.fault(error));
    let mut paths = vec![path(1)?];
    for trial in 2..=MAX_FILES_BY_TRIAL {
        match path(trial)? {
            own if own != paths[0] && files.folder.join(&own).exists() => paths.push(own),
            _ => break,
        }
    }
    Ok(paths)
}
