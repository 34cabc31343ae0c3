//! Running the units that a plan lacks, on every core or, where they are timed, alone.

mod guard;
mod patience;
mod progress;
mod schedule;
#[cfg(test)]
mod tests;
mod worker;

use std::collections::{BTreeSet, HashMap};
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use rayon::prelude::*;

use crate::config::Prepared;
use crate::error::Result;
use crate::spec::{Study, Theory};
use crate::store::{Manifest, Writer};
use patience::Patience;
use schedule::Unit;
pub use schedule::{Schedule, Shard};
use worker::Crew;

/// A timed trial shorter than this would notice cold caches, so each unit of them is warmed up.
const BRIEF_TRIAL: Duration = Duration::from_millis(2);
/// For warming up cells whose speed is not yet known.
const FIRST_WARM_UPS: Duration = Duration::from_millis(200);

/// Exact distributions are long. For more cells than this, the manifest has no room for them.
const MAX_CELLS_WITH_SHARES: usize = 1_000;

/// What one call of [`execute`] did.
pub struct Effort {
    /// Trials run, failed ones too.
    pub trials: u64,
    pub failures: u64,
    /// Why some cells were left unfinished.
    pub given_up: BTreeSet<String>,
    pub elapsed: Duration,
}

/// Fills in each cell's exact answers, from an `earlier` manifest where it has them.
pub fn add_theory(
    manifest: &mut Manifest,
    prepared: &[Prepared],
    earlier: Option<Manifest>,
) -> Result<()> {
    guard::install();
    let keeps_shares = |study: &Study| study.cells.len() <= MAX_CELLS_WITH_SHARES;
    let drops_shares = !keeps_shares(&manifest.study);
    // Another version may know more, or know better.
    let earlier = earlier
        .filter(|earlier| {
            earlier.version == manifest.version
                && keeps_shares(&earlier.study) == keeps_shares(&manifest.study)
        })
        .map(|earlier| earlier.study.cells);
    let known: HashMap<String, Theory> =
        earlier.into_iter().flatten().map(|cell| (cell.id, cell.theory)).collect();
    manifest.study.cells.par_iter_mut().zip(prepared).try_for_each(|(cell, prepared)| {
        cell.theory = match known.get(&cell.id) {
            Some(theory) => theory.clone(),
            None => guard::guarded(|| Ok(prepared.experiment.theory()))?,
        };
        if drops_shares {
            cell.theory.shares.clear();
        }
        Ok(())
    })
}

/// Runs what `schedule` has pending, until it is done or Ctrl-C is pressed.
pub fn execute(
    manifest: &Manifest,
    prepared: &[Prepared],
    is_serial: bool,
    schedule: &Schedule,
    writer: &Writer,
) -> Result<Effort> {
    guard::install();
    let start = Instant::now();
    let patience = Patience::new(&manifest.study, |cell| schedule.has_results(cell));
    let crew = Crew::new(manifest, prepared, writer, patience);
    let units = schedule.pending().take_while(|_| !crate::interrupt::requested());
    progress::watch(schedule.trials_pending(), &crew.done, || match is_serial {
        true => run_alone(&crew, &manifest.study, units),
        false => units.par_bridge().try_for_each(|unit| crew.run(&unit)),
    })?;
    Ok(Effort {
        trials: crew.done.load(Ordering::Relaxed),
        failures: crew.patience.failures(),
        given_up: crew.patience.reasons(),
        elapsed: start.elapsed(),
    })
}

fn run_alone(crew: &Crew, study: &Study, units: impl Iterator<Item = Unit>) -> Result<()> {
    let start = Instant::now();
    let mut is_brief = vec![None; study.cells.len()];
    for unit in units {
        // A user's program starts cold every time, and may have effects that must not be doubled.
        if !study.runs_command
            && is_brief[unit.cell].unwrap_or_else(|| start.elapsed() < FIRST_WARM_UPS)
        {
            crew.warm_up(unit.cell);
        }
        let began = Instant::now();
        crew.run(&unit)?;
        is_brief[unit.cell] = Some(began.elapsed().div_f64(unit.len() as f64) < BRIEF_TRIAL);
    }
    Ok(())
}
