//! `run`: compute what each config lacks, and report on it.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::job::{Job, RunFlags};
use super::progress::Progress;
use super::report::{exit_for, warn_of_nothing_to_check, worst_exit};
use super::{config_files, dry_run, export};
use crate::pipeline::analysis::Analysis;
use crate::pipeline::registry::Registry;
use crate::pipeline::results::Results;
use crate::pipeline::run::{Execution, Run, Shard};
use crate::pipeline::store::{Publisher, RunFolder};
use crate::report;
use crate::support::console::{self, counted, grouped, listed_up_to, note, outln};
use crate::support::error::{Exit, Result};
use crate::support::interrupt;
use crate::support::threads;
use crate::support::warnings::warning;

const INTERRUPTED_MESSAGE: &str =
    "Interrupted. Finished trials are kept; run the same command to resume.";
const INTERRUPTED_CHECK_MESSAGE: &str = "Interrupted. Finished trials are kept, but --check \
    reruns those that are timed or not reproducible; add --reuse to resume from them.";
const MAX_REASONS_LISTED: usize = 4;

#[derive(clap::Args)]
pub struct RunArgs {
    /// Config files, or folders; for a folder, the *.toml files directly inside it are run
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    flags: RunFlags,
    /// Run only part I of N, and write no report; `ludometer report` merges the parts
    #[arg(long, value_name = "I/N", conflicts_with_all = ["fresh", "check"])]
    shard: Option<Shard>,
    /// Print one line of JSON per config; the usual output goes to standard error
    #[arg(long, conflicts_with_all = ["shard", "dry_run"])]
    json: bool,
    /// Store the results but write no report (used by the Python package)
    #[arg(long, hide = true, requires = "json")]
    no_report: bool,
}

pub fn run(args: RunArgs, registry: &Registry) -> Result<Exit> {
    let flags = &args.flags;
    if args.json {
        console::reserve_output_for_data();
    }
    let configs = config_files::find(&args.paths)?;
    let jobs = configs
        .iter()
        .map(|config| Job::load(config, flags, registry))
        .collect::<Result<Vec<_>>>()?;
    if flags.dry_run {
        for job in &jobs {
            dry_run::print(job, flags, args.shard)?;
        }
        return Ok(Exit::Done);
    }
    for job in &jobs {
        if flags.check && !job.plan.study.has_verdicts() {
            warn_of_nothing_to_check(&job.folder);
        }
    }
    let interrupted_message = if flags.check && !flags.reuse {
        INTERRUPTED_CHECK_MESSAGE
    } else {
        INTERRUPTED_MESSAGE
    };
    interrupt::watch(interrupted_message);
    let mut exits = Vec::new();
    for (index, job) in jobs.into_iter().enumerate() {
        if index > 0 {
            outln!();
        }
        job.announce();
        let execution = compute(&job, &args)?;
        if interrupt::requested() {
            note!("{interrupted_message}");
            if args.shard.is_none() {
                report::write_index(&flags.out)?;
            }
            return Ok(Exit::Interrupted);
        }
        job.warn_of_new_inputs(flags, registry);
        // Dropping the plan ends its agents' processes, and frees memory for the report.
        drop(job.plan);
        exits.push(match args.shard {
            Some(_) => end_shard(&execution),
            None => report_on(&job.folder, execution, &args, registry)?,
        });
    }
    Ok(worst_exit(&exits))
}

/// Runs the trials that the job still lacks, and prints how many ran.
fn compute(job: &Job, args: &RunArgs) -> Result<Execution> {
    let run = Run::open(&job.plan, &job.folder, args.flags.run_options(args.shard))?;
    let execution = run.compute(&Progress)?;
    print_stale_reasons(&execution.stale_reasons);
    let mut line = format!("  ran {}", counted(execution.ran, "trial"));
    if execution.counted > 0 {
        line += &format!(
            " and {} under Valgrind",
            counted(execution.counted, "count")
        );
    }
    line += &format!(
        " in {:.1} s; reused {}",
        execution.elapsed.as_secs_f64(),
        grouped(execution.reused)
    );
    if execution.repeated > 0 {
        line += &format!(
            ", after running {} again as a check",
            grouped(execution.repeated)
        );
    }
    outln!("{line}");
    print_retakes(execution.retaken);
    Ok(execution)
}

/// Says why stored results were not reused, if any were not.
pub fn print_stale_reasons(reasons: &BTreeSet<String>) {
    if !reasons.is_empty() {
        let reasons = listed_up_to(MAX_REASONS_LISTED, reasons.iter().cloned());
        outln!("  stored results were not reused because {reasons}");
    }
}

/// Says how many timings were taken again because the machine was paused.
pub fn print_retakes(retaken: u64) {
    if retaken > 0 {
        note!(
            "  measured {} again, because the process was paused or the machine was suspended",
            counted(retaken, "sample")
        );
    }
}

/// Warns of the failures in a shard, which writes no report to list them in, and gives its exit status.
fn end_shard(execution: &Execution) -> Exit {
    if execution.failed > 0 {
        warning!(
            "{} failed; `report` lists the errors",
            counted(execution.failed, "trial")
        );
    }
    if execution.faults > 0 {
        warning!(
            "{} lost by a crash or on time; `report` lists them",
            counted(execution.faults, "game")
        );
    }
    if execution.failed + execution.faults == 0 {
        Exit::Done
    } else {
        Exit::Failed
    }
}

/// Brings the report up to date, prints its summary, and gives the exit status.
fn report_on(
    folder: &RunFolder,
    execution: Execution,
    args: &RunArgs,
    registry: &Registry,
) -> Result<Exit> {
    let flags = &args.flags;
    // Another run into this folder may have stored its own manifest meanwhile.
    let publisher = Publisher::of(folder, flags.force)?;
    publisher.write_manifest(&execution.manifest)?;
    if args.no_report {
        let results = Results::merge(folder, execution.manifest)?;
        let analysis = Analysis::new(&results, registry.extension_of(&results.study))?;
        return Ok(exit_for(&export::describe(&analysis)?, flags.check));
    }
    let publish = || report::publish(&publisher, execution.manifest, registry, args.json);
    let brief = match report::current(&publisher)? {
        Some(brief) if !args.json => brief,
        _ => threads::install(flags.jobs.map(usize::from), publish)?,
    };
    brief.print(folder);
    report::write_index(&flags.out)?;
    Ok(exit_for(&brief, flags.check))
}
