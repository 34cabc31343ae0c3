//! Hands a script to Slurm.

use std::ffi::OsString;
use std::path::Path;
use std::process::{Command, Stdio};

use crate::support::error::{Error, Result};
use crate::support::input;

/// An option of `sbatch` that would break a submission.
struct RefusedOption {
    letter: Option<char>,
    name: &'static str,
    /// The shortest abbreviation of the name that `sbatch` accepts.
    abbreviation: &'static str,
    reason: &'static str,
}

const REFUSED_OPTIONS: [RefusedOption; 5] = [
    RefusedOption {
        letter: Some('a'),
        name: "--array",
        abbreviation: "--ar",
        reason: "ludometer creates the job array itself; set its size with --shards",
    },
    RefusedOption {
        letter: Some('Q'),
        name: "--quiet",
        abbreviation: "--qu",
        reason: "it hides the array's job id, which the report job needs in order to wait for it",
    },
    RefusedOption {
        letter: Some('W'),
        name: "--wait",
        abbreviation: "--wait",
        reason: "it would delay submitting the report job until every shard had ended",
    },
    RefusedOption {
        letter: None,
        name: "--wrap",
        abbreviation: "--wr",
        reason: "it would replace ludometer's job script",
    },
    RefusedOption {
        letter: None,
        name: "--test-only",
        abbreviation: "--te",
        reason: "it submits nothing; use ludometer's --dry-run instead",
    },
];
/// The one-letter options that take no value, and so may have another straight after them.
const SWITCHES: [char; 6] = ['H', 'O', 's', 'v', 'Q', 'W'];

impl RefusedOption {
    /// Whether one word of a command line gives this option, in long form or among joined letters.
    fn is_given_by(&self, word: &str) -> bool {
        let name = word.split('=').next().unwrap_or_default();
        if self.name.starts_with(name) && name.starts_with(self.abbreviation) {
            return true;
        }
        for letter in word.strip_prefix('-').unwrap_or_default().chars() {
            if Some(letter) == self.letter {
                return true;
            }
            if !SWITCHES.contains(&letter) {
                // The rest of the word is this option's value.
                break;
            }
        }
        false
    }
}

/// The `sbatch` command, with the user's own arguments for it.
pub struct Sbatch<'a> {
    arguments: &'a [OsString],
}

impl<'a> Sbatch<'a> {
    /// Fails if an argument would break the submission.
    pub fn new(arguments: &'a [OsString]) -> Result<Self> {
        for word in arguments.iter().filter_map(|word| word.to_str()) {
            if let Some(option) = REFUSED_OPTIONS
                .iter()
                .find(|option| option.is_given_by(word))
            {
                return Err(Error::new(format!(
                    "{word} cannot be passed to sbatch: {}",
                    option.reason
                )));
            }
        }
        Ok(Self { arguments })
    }

    pub fn check_is_installed(&self) -> Result<()> {
        Command::new("sbatch").arg("--version").output().map(drop).map_err(|error| {
            Error::new(format!(
                "cannot run sbatch ({error}), so Slurm cannot be used here. Any other scheduler can run \
                 `ludometer run CONFIG --shard I/N` for I from 1 to N, and then `ludometer report`"
            ))
        })
    }

    /// Submits `script`, to start once the job `after` has ended, and returns the new job's id.
    /// The file `log` goes beside the script.
    pub fn submit(
        &self,
        name: &str,
        script: &Path,
        log: &str,
        after: Option<&str>,
    ) -> Result<String> {
        let folder = script.parent().unwrap_or(script);
        let log = if can_log_in(folder) { log } else { "/dev/null" };
        let mut command = Command::new("sbatch");
        command
            .args(["--parsable", &format!("--job-name={name}"), "--chdir"])
            .arg(folder);
        command.arg(format!("--output={log}")).args(self.arguments);
        // After `afterok`, one dead task would leave the report pending for good.
        command
            .args(after.map(|id| format!("--dependency=afterany:{id}")))
            .arg(script);
        command
            .env_remove("SBATCH_ARRAY_INX")
            .env_remove("SBATCH_WAIT");
        let output = command
            .stdin(Stdio::null())
            .stderr(Stdio::inherit())
            .output()?;
        let printed = input::decode(&output.stdout);
        match (output.status.success(), job_id(&printed)) {
            (true, Some(id)) => Ok(id.to_owned()),
            (true, None) => Err(Error::failure(format!(
                "sbatch gave no job id for {}, so check with `squeue` whether it was submitted. \
                 sbatch printed: {:?}",
                script.display(),
                printed.trim()
            ))),
            (false, _) => Err(Error::failure(format!(
                "sbatch did not accept {} ({})",
                script.display(),
                output.status
            ))),
        }
    }
}

/// Whether Slurm itself can write a log in `folder`.
///
/// Slurm reads `%` and `\` as patterns in the whole path of a log, and no escape serves for both.
/// In such a folder, a script must open its log itself.
pub fn can_log_in(folder: &Path) -> bool {
    !folder.to_string_lossy().contains(['%', '\\'])
}

/// Finds the job's id in what `sbatch` printed.
///
/// A site's wrapper may print a banner too. On a federation, the cluster's name follows the id.
fn job_id(printed: &str) -> Option<&str> {
    printed.lines().rev().find_map(|line| {
        let line = line.trim().trim_start_matches("Submitted batch job ");
        let id = line.split(';').next()?.split(" on cluster ").next()?;
        id.parse::<u64>().is_ok().then_some(id)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_id_is_found_among_a_sites_own_words() {
        for printed in [
            "4711\n",
            "4711;west\r\n",
            "Downtime on 2027-01-05; 48 hours\n12\n4711\nYou have 900 hours left\n",
            "Submitted batch job 4711 on cluster c2\n",
        ] {
            assert_eq!(job_id(printed), Some("4711"), "{printed}");
        }
        assert_eq!(job_id("Quota: 80 of 100\n"), None);
    }

    #[test]
    fn only_options_that_would_undo_a_submission_are_refused() {
        let is_taken = |word: &str| Sbatch::new(&[word.into()]).is_ok();
        for word in [
            "--array=1-2",
            "--arr",
            "-a",
            "-a1-4",
            "--quiet",
            "-vQ",
            "--wait",
            "-W",
        ] {
            assert!(!is_taken(word), "{word}");
        }
        for word in [
            "--account=a",
            "-Alab",
            "--qos=q",
            "--wait-all-nodes=1",
            "-pWide",
            "aQW",
            "-v",
        ] {
            assert!(is_taken(word), "{word}");
        }
    }
}
