//! `run`: compute what each config lacks, and report on it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::job::{Flags, Job};
use super::progress::Progress;
use super::report::{exit_for, gravest, warn_of_no_check};
use crate::pipeline::registry::Registry;
use crate::pipeline::run::{
    Execution, Run, Schedule, Shard, cells_to_check, known_stale, pending_extra_passes,
    still_wanted,
};
use crate::pipeline::store::{Journal, Publisher, RunFolder};
use crate::report;
use crate::support::console::{counted, grouped, listed_up_to, note, outln};
use crate::support::error::{Error, Exit, Result};
use crate::support::interrupt;
use crate::support::threads;
use crate::support::warnings::warning;

const FAREWELL: &str = "Interrupted. Finished trials are kept; the same command goes on from them.";
const MAX_CELLS_LISTED: usize = 40;
const MAX_REASONS_LISTED: usize = 4;

#[derive(clap::Args)]
pub struct Args {
    /// Config files; a folder means the *.toml directly in it
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    flags: Flags,
    /// Run only share I of N, and write no report; `report` merges the shares
    #[arg(long, value_name = "I/N", conflicts_with_all = ["fresh", "check"])]
    shard: Option<Shard>,
}

pub fn run(args: Args, registry: &Registry) -> Result<Exit> {
    let flags = &args.flags;
    let configs = configs(&args.paths)?;
    let jobs = configs
        .iter()
        .map(|config| Job::load(config, flags, registry))
        .collect::<Result<Vec<_>>>()?;
    if flags.dry_run {
        return jobs
            .iter()
            .try_for_each(|job| preview(job, &args))
            .map(|()| Exit::Done);
    }
    for job in jobs
        .iter()
        .filter(|job| flags.check && !job.plan.study.has_verdicts())
    {
        warn_of_no_check(&job.folder);
    }
    interrupt::watch(FAREWELL);
    let mut exits = Vec::new();
    for (index, job) in jobs.into_iter().enumerate() {
        if index > 0 {
            outln!();
        }
        job.announce();
        let execution = compute(&job, &args)?;
        if interrupt::requested() {
            note!("{FAREWELL}");
            return Ok(Exit::Interrupted);
        }
        job.warn_of_new_inputs(flags, registry);
        // This ends its agents' processes, and leaves its memory to the report.
        drop(job.plan);
        exits.push(match args.shard {
            Some(_) => end_shard(&execution),
            None => report_on(&job.folder, execution, flags, registry)?,
        });
    }
    Ok(gravest(&exits))
}

fn compute(job: &Job, args: &Args) -> Result<Execution> {
    let run = Run::open(&job.plan, &job.folder, args.flags.run_options(args.shard))?;
    let execution = run.compute(&Progress)?;
    let Execution {
        ran,
        reused,
        elapsed,
        counted: counts,
        retaken,
        ..
    } = execution;
    let (trials, seconds) = (counted(ran, "trial"), elapsed.as_secs_f64());
    let counts = (counts > 0).then(|| format!(" and {} under Valgrind", counted(counts, "count")));
    let counts = counts.unwrap_or_default();
    tell_why_not_reused(&execution.stale_reasons);
    let checked = match execution.repeated {
        0 => String::new(),
        repeated => format!(", after running {} again as a check", grouped(repeated)),
    };
    outln!(
        "  ran {trials}{counts} in {seconds:.1} s; reused {}{checked}",
        grouped(reused)
    );
    tell_of_retakes(retaken);
    Ok(execution)
}

pub fn tell_why_not_reused(reasons: &BTreeSet<String>) {
    if !reasons.is_empty() {
        let reasons = listed_up_to(MAX_REASONS_LISTED, reasons.iter().cloned());
        outln!("  stored results were set aside because {reasons}");
    }
}

pub fn tell_of_retakes(retaken: u64) {
    if retaken > 0 {
        note!(
            "  took {} again, disturbed by a stop or a suspend",
            counted(retaken, "sample")
        );
    }
}

fn end_shard(execution: &Execution) -> Exit {
    // A report quotes the errors, but a shard makes none.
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

fn report_on(
    folder: &RunFolder,
    execution: Execution,
    flags: &Flags,
    registry: &Registry,
) -> Result<Exit> {
    // Another run into this folder may have stored its own manifest meanwhile.
    let publisher = Publisher::of(folder, flags.force)?;
    publisher.write_manifest(&execution.manifest)?;
    let publish = || report::publish(&publisher, execution.manifest, registry);
    let brief = match report::current(&publisher)? {
        Some(brief) => brief,
        None => threads::install(flags.jobs.map(usize::from), publish)?,
    };
    brief.print(folder);
    report::write_index(&flags.out)?;
    Ok(exit_for(&brief, flags.check))
}

fn configs(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut configs = Vec::new();
    for path in paths {
        configs.extend(if path.is_dir() {
            configs_in(path)?
        } else {
            vec![path.clone()]
        });
    }
    // Some file systems ignore letter case.
    let stem = |config: &Path| config.file_stem().unwrap_or_default().to_ascii_lowercase();
    for (index, config) in configs.iter().enumerate() {
        if let Some(twin) = configs[..index]
            .iter()
            .find(|other| stem(other) == stem(config))
        {
            let (twin, config) = (twin.display(), config.display());
            return Err(Error::new(format!(
                "{twin} and {config} have the same file stem and would share a run folder; rename one"
            )));
        }
    }
    Ok(configs)
}

fn configs_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = std::fs::read_dir(folder)
        .map_err(Error::io("read", folder))?
        .flatten();
    let visible = entries.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    let is_config = |path: &PathBuf| {
        path.is_file()
            && path
                .extension()
                .is_some_and(|end| end.eq_ignore_ascii_case("toml"))
    };
    let mut configs: Vec<PathBuf> = visible
        .map(|entry| entry.path())
        .filter(is_config)
        .collect();
    configs.sort();
    if configs.is_empty() {
        return Err(Error::new(format!(
            "{} holds no *.toml; `ludometer init` writes some",
            folder.display()
        )));
    }
    Ok(configs)
}

fn preview(job: &Job, args: &Args) -> Result<()> {
    let study = &job.plan.study;
    let mut journal = if args.flags.fresh {
        Journal::default()
    } else {
        job.folder.journal(study)?
    };
    journal.warn_of_damage(None)?;
    if !args.flags.reuse {
        known_stale(&job.plan, &journal, args.flags.run_options(args.shard))
            .forget(&job.plan, &mut journal);
    }
    let wanted = if args.shard.is_some() {
        study.clone()
    } else {
        still_wanted(study, &journal)?
    };
    let schedule = Schedule::new(&wanted, &journal, args.shard.unwrap_or(Shard::WHOLE));
    job.announce();
    let varying = study.varying(&study.all_cells());
    for cell in study.cells.keys().take(if varying.is_empty() {
        0
    } else {
        MAX_CELLS_LISTED
    }) {
        outln!(
            "  {}: {} to run",
            study.describe(cell, &varying),
            grouped(schedule.pending_in(cell))
        );
    }
    if let Some(more @ 1..) = study.cells.len().checked_sub(MAX_CELLS_LISTED) {
        outln!("  … and {}", counted(more as u64, "more cell"));
    }
    let (share, pending) = (schedule.trials_in_share(), schedule.trials_pending());
    outln!(
        "  {} in all: {} stored already, {} to run",
        counted(share, "trial"),
        grouped(share - pending),
        grouped(pending)
    );
    if !args.flags.reuse && !cells_to_check(&job.plan, &journal).is_empty() {
        outln!("  stored results of your own code are checked first, and may be computed again");
    }
    if study.extra_pass_metrics().next().is_some() {
        let counts = pending_extra_passes(&job.plan, &schedule, &journal).len() as u64;
        outln!("  {} to take under Valgrind", counted(counts, "count"));
    }
    Ok(())
}
