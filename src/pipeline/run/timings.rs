//! Runs timed trials again when the machine was paused, and adds up their wall time and CPU time.

use std::sync::Mutex;

use crate::model::experiment::TrialValues;
use crate::support::console::counted;
use crate::support::error::Result;
use crate::support::measure::{Load, pauses};
use crate::support::warnings::warning;

#[derive(Default)]
pub struct Timings(Mutex<TimingTotals>);

#[derive(Clone, Copy, Default)]
pub struct TimingTotals {
    /// The wall time and CPU time of the samples that were kept.
    pub load: Load,
    /// Samples that were taken again after a pause.
    pub retaken: u64,
    /// Samples that were paused in every attempt.
    paused: u64,
}

impl Timings {
    /// Calls `trial` until it has run with no pause. Call it while [`pauses::watching`].
    pub fn take(
        &self,
        values: &mut TrialValues,
        trial: impl Fn(&mut TrialValues) -> Result<()>,
    ) -> Result<()> {
        let taken = pauses::undisturbed(|| Load::of(|| trial(values)));
        let (outcome, own_load) = taken.outcome;
        let mut totals = self.0.lock().expect("adding does not panic");
        totals.retaken += u64::from(taken.was_retaken);
        if outcome.is_ok() {
            totals.paused += u64::from(taken.was_paused);
            totals.load += values.load.take().unwrap_or(own_load);
        }
        outcome
    }

    /// Returns the totals, and warns of any samples that could not be taken without a pause.
    pub fn finish(self) -> TimingTotals {
        let totals = self.0.into_inner().expect("adding does not panic");
        if totals.paused > 0 {
            warning!(
                "{} may include a pause, since every attempt was paused; time them again with --fresh",
                counted(totals.paused, "timed trial")
            );
        }
        totals
    }
}
