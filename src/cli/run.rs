//! `run`: compute what each config lacks, and report on it.

use std::path::{Path, PathBuf};

use super::job::{Flags, Job};
use super::report::exit_for;
use crate::console::{counted, grouped, note, outln, warning};
use crate::error::{Error, Exit, Result};
use crate::interrupt;
use crate::measure::heap_is_counted;
use crate::registry::Registry;
use crate::report::{self, Standing};
use crate::run::{self, Schedule, Shard};
use crate::store::Journal;

const MAX_CELLS_LISTED: usize = 40;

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
        return jobs.iter().try_for_each(|job| preview(job, &args)).map(|()| Exit::Done);
    }
    if flags.check && jobs.iter().all(|job| job.manifest.study.claims.is_empty()) {
        warning!("--check has nothing to check: there are no [[claims]]");
    }
    flags.start_threads()?;
    interrupt::watch();
    let mut standings = Vec::new();
    for (index, mut job) in jobs.into_iter().enumerate() {
        if index > 0 {
            outln!();
        }
        job.announce();
        job.open(flags.fresh)?;
        let is_share_done = compute(&mut job, args.shard)?;
        if interrupt::requested() {
            note!("{}", interrupt::FAREWELL);
            return Ok(Exit::Interrupted);
        }
        if job.manifest.study.runs_command {
            job.warn_of_changed_inputs(&configs[index], flags, registry);
        }
        standings.push(match args.shard {
            Some(_) => Standing { is_complete: is_share_done, are_claims_supported: true },
            None => {
                // Another run into this folder may have stored its own manifest meanwhile.
                let publisher = job.folder.publisher()?;
                publisher.write_manifest(&job.manifest)?;
                let standing = report::publish(&publisher, &job.manifest)?;
                report::write_index(&flags.out)?;
                standing
            }
        });
    }
    Ok(exit_for(&standings, flags.check))
}

fn configs(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut configs = Vec::new();
    for path in paths {
        configs.extend(if path.is_dir() { configs_in(path)? } else { vec![path.clone()] });
    }
    // Some file systems ignore letter case.
    let stem = |config: &Path| config.file_stem().unwrap_or_default().to_ascii_lowercase();
    for (index, config) in configs.iter().enumerate() {
        if let Some(twin) = configs[..index].iter().find(|other| stem(other) == stem(config)) {
            let (twin, config) = (twin.display(), config.display());
            return Err(Error::new(format!(
                "{twin} and {config} have the same file stem and would share a run folder; rename one"
            )));
        }
    }
    Ok(configs)
}

fn configs_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = std::fs::read_dir(folder).map_err(Error::io("read", folder))?.flatten();
    let visible = entries.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    let is_config = |path: &PathBuf| {
        path.is_file() && path.extension().is_some_and(|end| end.eq_ignore_ascii_case("toml"))
    };
    let mut configs: Vec<PathBuf> = visible.map(|entry| entry.path()).filter(is_config).collect();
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
    let study = &job.manifest.study;
    let journal = if args.flags.fresh { Journal::default() } else { job.folder.journal()? };
    journal.warn_of_damage(None)?;
    let schedule = Schedule::new(study, &journal, args.shard.unwrap_or(Shard::WHOLE));
    let mut pending = vec![0; study.cells.len()];
    schedule.pending().for_each(|unit| pending[unit.cell] += unit.len());
    job.announce();
    let varying = study.varying(&study.all_cells());
    for (cell, &pending) in
        pending.iter().enumerate().take(if varying.is_empty() { 0 } else { MAX_CELLS_LISTED })
    {
        outln!("  {}: {} to run", study.describe(cell, &varying), grouped(pending));
    }
    if let Some(more @ 1..) = study.cells.len().checked_sub(MAX_CELLS_LISTED) {
        outln!("  … and {}", counted(more as u64, "more cell"));
    }
    let (share, pending) = (schedule.trials_in_share(), pending.iter().sum());
    outln!(
        "  {} in all: {} stored already, {} to run",
        counted(share, "trial"),
        grouped(share - pending),
        grouped(pending)
    );
    Ok(())
}

/// Says whether every trial of the share now has a result.
fn compute(job: &mut Job, shard: Option<Shard>) -> Result<bool> {
    let study = &job.manifest.study;
    if study.metrics.iter().any(|metric| metric.name == "heap") && !heap_is_counted() {
        warning!(
            "`heap` will be empty: this program's global allocator is not ludometer::CountingAllocator"
        );
    }
    let (journal, writer) = (job.folder.journal()?, job.folder.writer());
    journal.warn_of_damage(Some(&writer))?;
    let schedule = Schedule::new(study, &journal, shard.unwrap_or(Shard::WHOLE));
    // Dropping the cells afterwards ends their agents' processes.
    let cells = std::mem::take(&mut job.cells);
    let effort = run::execute(&job.manifest, &cells, job.is_serial, &schedule, &writer)?;
    let reused = schedule.trials_in_share() - schedule.trials_pending();
    let seconds = effort.elapsed.as_secs_f64();
    outln!(
        "  ran {} in {seconds:.1} s; reused {}",
        counted(effort.trials, "trial"),
        grouped(reused)
    );
    effort.given_up.iter().for_each(|reason| warning!("{reason}"));
    // A report quotes the errors, but a shard makes none.
    if effort.failures > 0 && shard.is_some() {
        warning!("{} failed; `report` lists the errors", counted(effort.failures, "trial"));
    }
    Ok(effort.failures == 0)
}
