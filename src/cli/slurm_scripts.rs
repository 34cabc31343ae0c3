//! The two shell scripts that `submit` hands to Slurm.

use std::path::Path;

use itertools::Itertools;

use super::job::{Job, RunFlags};
use super::sbatch::can_log_in;
use crate::support::console::quoted;
use crate::support::error::{Error, Result};

pub struct SlurmScripts {
    /// The script of the job array, in which each task runs one shard.
    pub shards: String,
    /// The script of the job that merges the shards and writes the report.
    pub report: String,
}

impl SlurmScripts {
    /// `config` is the submission's own copy of the config, in the folder that will hold the logs.
    pub fn new(job: &Job, flags: &RunFlags, shard_count: u16, config: &Path) -> Result<Self> {
        // A path given with --set may start from the current folder.
        let ludometer = format!(
            "cd {} || exit 1\nexec {}",
            shell_path(Path::new("."))?,
            shell_path(&std::env::current_exe()?)?
        );
        let log_folder = config.parent().unwrap_or(config);

        let mut shards = format!("#!/bin/sh\n#SBATCH --array=1-{shard_count}\n");
        if let Some(jobs) = flags.jobs {
            shards += &format!("#SBATCH --cpus-per-task={jobs}\n");
        }
        shards += &redirect_to_log(log_folder, "shard-$SLURM_ARRAY_TASK_ID")?;
        shards += &format!(
            "{ludometer} run {} --out {} --shard \"$SLURM_ARRAY_TASK_ID/{shard_count}\"{}\n",
            shell_path(config)?,
            shell_path(&flags.out)?,
            shard_flags(flags)
        );

        let mut report =
            "#!/bin/sh\n# Submitted with --dependency=afterany on the array.\n".to_owned();
        report += &redirect_to_log(log_folder, "report")?;
        report += &format!("{ludometer} report {}", shell_path(&job.folder.path)?);
        if flags.check {
            report += " --check";
        }
        if flags.force {
            report += " --force";
        }
        report.push('\n');
        Ok(Self { shards, report })
    }
}

/// An absolute path, quoted for the shell.
fn shell_path(path: &Path) -> Result<String> {
    let path = std::path::absolute(path)?;
    match path.to_str() {
        Some(text) => Ok(quoted(text)),
        None => Err(Error::new(format!(
            "{} is not valid Unicode",
            path.display()
        ))),
    }
}

/// The line with which a script opens its own log. It is empty where Slurm can open the log.
fn redirect_to_log(folder: &Path, name: &str) -> Result<String> {
    if can_log_in(folder) {
        return Ok(String::new());
    }
    Ok(format!("exec >{}/{name}.log 2>&1\n", shell_path(folder)?))
}

/// The user's flags that each shard needs, quoted, and each with a space before it.
fn shard_flags(flags: &RunFlags) -> String {
    let mut words = flags.overrides().flags();
    let switches = [
        ("--portable", flags.portable),
        ("--reuse", flags.reuse),
        ("--force", flags.force),
        ("--logs", flags.logs),
    ];
    for (switch, is_given) in switches {
        if is_given {
            words.push(switch.to_owned());
        }
    }
    if let Some(jobs) = flags.jobs {
        words.extend(["--jobs".to_owned(), jobs.to_string()]);
    }
    words
        .iter()
        .map(|word| format!(" {}", quoted(word)))
        .join("")
}
