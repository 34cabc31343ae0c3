//! `run --dry-run`: say what a run would compute, and compute none of it.

use super::job::{Job, RunFlags};
use crate::model::spec::Study;
use crate::pipeline::run::{
    Schedule, Shard, cells_to_check, known_stale, pending_extra_passes, still_wanted,
};
use crate::pipeline::store::Journal;
use crate::support::console::{counted, grouped, outln};
use crate::support::error::Result;

/// The cells beyond this many are only counted, so that the list fits on a screen.
const MAX_CELLS_LISTED: usize = 40;

pub fn print(job: &Job, flags: &RunFlags, shard: Option<Shard>) -> Result<()> {
    let study = &job.plan.study;
    let mut journal = if flags.fresh {
        Journal::default()
    } else {
        job.folder.journal(study)?
    };
    journal.warn_of_damage(None)?;
    if !flags.reuse {
        known_stale(&job.plan, &journal, flags.run_options(shard)).forget(&job.plan, &mut journal);
    }
    let wanted = if shard.is_some() {
        study.clone()
    } else {
        still_wanted(study, &journal)?
    };
    let schedule = Schedule::new(&wanted, &journal, shard.unwrap_or(Shard::WHOLE));

    job.announce();
    print_cells(study, &schedule);
    let total = schedule.trials_in_share();
    let pending = schedule.trials_pending();
    outln!(
        "  {} in all: {} stored already, {} to run",
        counted(total, "trial"),
        grouped(total - pending),
        grouped(pending)
    );
    if !flags.reuse && !cells_to_check(&job.plan, &journal).is_empty() {
        outln!("  stored results of your own code are checked first, and may be computed again");
    }
    if study.extra_pass_metrics().next().is_some() {
        let counts = pending_extra_passes(&job.plan, &schedule, &journal).len() as u64;
        outln!("  {} to measure under Valgrind", counted(counts, "count"));
    }
    Ok(())
}

/// Lists the trials that each cell lacks, if the study is a sweep.
fn print_cells(study: &Study, schedule: &Schedule) {
    let varying = study.varying(&study.all_cells());
    if varying.is_empty() {
        return;
    }
    for cell in study.cells.keys().take(MAX_CELLS_LISTED) {
        outln!(
            "  {}: {} to run",
            study.describe(cell, &varying),
            grouped(schedule.pending_in(cell))
        );
    }
    if study.cells.len() > MAX_CELLS_LISTED {
        let more = study.cells.len() - MAX_CELLS_LISTED;
        outln!("  … and {}", counted(more as u64, "more cell"));
    }
}
