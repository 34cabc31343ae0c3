//! `submit`: run a config as a Slurm job array, with a dependent job that reports.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::value_parser;

use super::job::{Flags, Job};
use super::run::tell_why_not_reused;
use super::sbatch::{Sbatch, can_log_in};
use crate::pipeline::config;
use crate::pipeline::registry::Registry;
use crate::pipeline::run::Run;
use crate::support::atomic_write::{unique_stamp, write_atomically};
use crate::support::console::{grouped, outln, quoted};
use crate::support::error::{Error, Exit, Result};

/// Slurm's own default limit on an array.
const MAX_SHARDS: i64 = 1_000;

#[derive(clap::Args)]
pub struct Args {
    config: PathBuf,
    /// How many tasks share the work
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=MAX_SHARDS))]
    shards: u16,
    #[command(flatten)]
    flags: Flags,
    /// Passed to sbatch, for both jobs: -- --partition=short --time=1:00:00
    #[arg(last = true, value_name = "SBATCH_ARGS")]
    sbatch_args: Vec<OsString>,
}

pub fn run(args: Args, registry: &Registry) -> Result<Exit> {
    let sbatch = Sbatch::new(&args.sbatch_args)?;
    let job = Job::load(&args.config, &args.flags, registry)?;
    // Each submission has files of its own, so that a second cannot change one that is queued.
    let folder = std::path::absolute(&job.folder.path)?
        .join("slurm")
        .join(unique_stamp());
    let config = folder.join(format!("{}.toml", job.name));
    let scripts = scripts(&args, &job, &config)?;
    let [array, report] = ["shards.sh", "report.sh"].map(|name| folder.join(name));
    let files = [
        (&config, &config::freeze(&job.plan)),
        (&array, &scripts[0]),
        (&report, &scripts[1]),
    ];
    if args.flags.dry_run {
        files
            .iter()
            .for_each(|(path, text)| outln!("# ---- {:?} ----\n{text}", path.display()));
        return Ok(Exit::Done);
    }
    // Asked first, so that nothing is written or discarded where there is no Slurm.
    sbatch.check_is_there()?;
    job.announce();
    let run = Run::open(&job.plan, &job.folder, args.flags.run_options(None))?;
    files.iter().try_for_each(|(path, text)| {
        write_atomically(path, |out| out.write_all(text.as_bytes()))
    })?;
    // The scripts need absolute paths and the config's secrets, so they must not be committed.
    write_atomically(&folder.join(".gitignore"), |out| out.write_all(b"*\n"))?;

    tell_why_not_reused(&run.stale_reasons);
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

/// The scripts of the array and of the report.
fn scripts(args: &Args, job: &Job, config: &Path) -> Result<[String; 2]> {
    let flags = &args.flags;
    let word = |path: &Path| -> Result<String> {
        let path = std::path::absolute(path)?;
        path.to_str()
            .map(quoted)
            .ok_or_else(|| Error::new(format!("{} is not valid Unicode", path.display())))
    };
    // A path given with --set may start from the current folder.
    let start = format!(
        "cd {} || exit 1\nexec {}",
        word(Path::new("."))?,
        word(&std::env::current_exe()?)?
    );
    let folder = config.parent().unwrap_or(config);
    let own_log = (!can_log_in(folder)).then(|| word(folder)).transpose()?;
    let [shard_log, report_log] = ["shard-$SLURM_ARRAY_TASK_ID", "report"].map(|name| {
        own_log
            .iter()
            .map(|folder| format!("exec >{folder}/{name}.log 2>&1\n"))
            .collect::<String>()
    });
    let mut passed = flags.overrides().flags();
    passed.extend(flags.portable.then(|| "--portable".to_owned()));
    passed.extend(flags.reuse.then(|| "--reuse".to_owned()));
    passed.extend(flags.force.then(|| "--force".to_owned()));
    passed.extend(flags.logs.then(|| "--logs".to_owned()));
    passed.extend(
        flags
            .jobs
            .iter()
            .flat_map(|jobs| ["--jobs".to_owned(), jobs.to_string()]),
    );
    let passed: String = passed
        .iter()
        .map(|flag| format!(" {}", quoted(flag)))
        .collect();
    let cores = flags
        .jobs
        .map(|jobs| format!("#SBATCH --cpus-per-task={jobs}\n"))
        .unwrap_or_default();
    let (shards, config, out) = (args.shards, word(config)?, word(&flags.out)?);
    let check = if flags.check { " --check" } else { "" };
    let force = if flags.force { " --force" } else { "" };
    Ok([
        format!(
            "#!/bin/sh\n#SBATCH --array=1-{shards}\n{cores}{shard_log}\
             {start} run {config} --out {out} --shard \"$SLURM_ARRAY_TASK_ID/{shards}\"{passed}\n"
        ),
        format!(
            "#!/bin/sh\n# Submitted with --dependency=afterany on the array.\n{report_log}{start} report {}{check}{force}\n",
            word(&job.folder.path)?
        ),
    ])
}
