//! `submit`: run a config as a Slurm job array, with a dependent job that reports.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::value_parser;

use super::job::{Job, RunFlags};
use super::run::print_stale_reasons;
use super::sbatch::Sbatch;
use super::slurm_scripts::SlurmScripts;
use crate::pipeline::config;
use crate::pipeline::registry::Registry;
use crate::pipeline::run::Run;
use crate::support::atomic_write::{unique_stamp, write_atomically};
use crate::support::console::{grouped, outln};
use crate::support::error::{Exit, Result};

/// Slurm's own default limit on an array.
const MAX_SHARDS: i64 = 1_000;

#[derive(clap::Args)]
pub struct SubmitArgs {
    /// The config file to run
    config: PathBuf,
    /// The number of Slurm tasks to split the trials between
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=MAX_SHARDS))]
    shards: u16,
    #[command(flatten)]
    flags: RunFlags,
    /// Options passed to sbatch for both the array job and the report job, such as --
    /// --partition=short --time=1:00:00
    #[arg(last = true, value_name = "SBATCH_ARGS")]
    sbatch_args: Vec<OsString>,
}

pub fn run(args: SubmitArgs, registry: &Registry) -> Result<Exit> {
    let sbatch = Sbatch::new(&args.sbatch_args)?;
    let job = Job::load(&args.config, &args.flags, registry)?;
    // Each submission has files of its own, so that a second cannot change one that is queued.
    let folder = std::path::absolute(&job.folder.path)?
        .join("slurm")
        .join(unique_stamp());
    let config = folder.join(format!("{}.toml", job.name));
    let scripts = SlurmScripts::new(&job, &args.flags, args.shards, &config)?;
    let array = folder.join("shards.sh");
    let report = folder.join("report.sh");
    let files = [
        (&config, &config::freeze(&job.plan)),
        (&array, &scripts.shards),
        (&report, &scripts.report),
    ];
    if args.flags.dry_run {
        for (path, text) in files {
            outln!("# ---- {:?} ----\n{text}", path.display());
        }
        return Ok(Exit::Done);
    }
    // This is checked first, so that nothing is written or discarded where there is no Slurm.
    sbatch.check_is_installed()?;
    job.announce();
    let run = Run::open(&job.plan, &job.folder, args.flags.run_options(None))?;
    for (path, text) in files {
        write_atomically(path, |out| out.write_all(text.as_bytes()))?;
    }
    // The scripts need absolute paths and the config's secrets, so they must not be committed.
    write_atomically(&folder.join(".gitignore"), |out| out.write_all(b"*\n"))?;

    print_stale_reasons(&run.stale_reasons);
    let pending = run.schedule.trials_pending();
    outln!(
        "  {} to run; {} stored already",
        grouped(pending),
        grouped(job.plan.trial_count() - pending)
    );
    let array_id = sbatch.submit(&job.name, &array, "shard-%a.log", None)?;
    outln!("  submitted the shards as job {array_id}");
    let report_id = sbatch.submit(&job.name, &report, "report.log", Some(&array_id))?;
    outln!(
        "  submitted the report as job {report_id}\n  Logs go to {}",
        folder.display()
    );
    Ok(Exit::Done)
}
