//! Caveats: the known reasons to distrust some of a run's numbers.
//!
//! Every output shows the caveats from [`of_run`]. Every verdict passes through the
//! [gate](super::gate), which holds it back if one of the same caveats undermines it.

pub(super) mod counts;
pub(super) mod intervals;
pub(super) mod matches;
pub(super) mod timings;
pub(super) mod trials;

use crate::model::spec::CellId;
use crate::pipeline::results::Results;
use crate::support::console::grouped;
use crate::support::group_by::group_by;

/// The most cells that are named for each kind of caveat.
const MAX_NAMED: usize = 5;

/// One reason to distrust some numbers, with the results that it concerns.
#[derive(Clone, Debug)]
pub struct Caveat {
    pub kind: CaveatKind,
    /// `None` for a caveat that concerns several cells together.
    pub cell: Option<CellId>,
    /// `None` for a caveat that concerns every metric.
    pub metric: Option<String>,
    /// The caveat in full sentences, with its remedy.
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CaveatKind {
    /// Some trials have not been run.
    MissingTrials,
    FailedTrials,
    /// A budget stopped some trials early, so their numbers are too low or absent.
    CappedTrials,
    /// Some games never end, and are left out of the mean.
    UnfinishedGames,
    /// The trials are the same few, over and over.
    RepeatedTrials,
    /// A file that the trials read changed while they ran.
    InputChanged,
    /// `--reuse` kept results that may be stale.
    ReusedUnchecked,
    /// A metric that should always be 0 is not.
    Alarm,
    /// Games were lost by a crash, a time-out or a bad reply.
    Faults,
    /// The agent won enough games by its opponent's illegal moves or faults to move its score.
    UnearnedWins,
    /// One side took much longer than the clock allows, and than the other side did.
    UnequalTime,
    /// A mean is too far from its exact value to be chance.
    Implausible,
    /// A number is only ever 0 or 1, and has the interval of a mean.
    ZerosAndOnes,
    /// The values are too lopsided for Student's interval.
    Skewed,
    /// A count by Valgrind disagrees with the CPU time or the resident memory.
    IncompleteCount,
    /// A just-in-time compiler or a garbage collector has a part in the number.
    ManagedRuntime,
    SeveralHosts,
    /// Several runs took the timings, and each timed every cell about equally often.
    SeveralRuns,
    /// Some cells were timed in other runs than the rest.
    TimedApart,
    BusyMachine,
    /// Starting the process takes most of the time.
    StartUp,
}

impl Caveat {
    fn new(kind: CaveatKind, message: String) -> Self {
        Self {
            kind,
            cell: None,
            metric: None,
            message,
        }
    }

    fn in_cell(self, cell: CellId) -> Self {
        Self {
            cell: Some(cell),
            ..self
        }
    }

    fn on_metric(self, metric: &str) -> Self {
        Self {
            metric: Some(metric.to_owned()),
            ..self
        }
    }
}

/// The caveats that a reader of the run must know. Capped trials and unfinished games are not
/// among them, since every table marks those beside the number.
pub fn of_run(results: &Results) -> Vec<Caveat> {
    let mut caveats = Vec::from_iter(trials::reused_unchecked(results));
    for cell in results.cells.keys() {
        caveats.extend(of_cell(results, cell));
        for metric in &results.metrics {
            caveats.extend(trials::alarm(results, cell, metric));
            caveats.extend(intervals::implausible(results, cell, metric));
        }
    }
    caveats.extend(intervals::of_headline_metrics(results));
    caveats.extend(counts::of_run(results));
    caveats.extend(timings::of_run(results));
    caveats
}

/// The caveats that concern every metric of one cell.
pub(super) fn of_cell(results: &Results, cell: CellId) -> impl Iterator<Item = Caveat> {
    let found = [
        trials::missing(results, cell),
        trials::failed(results, cell),
        trials::input_changed(results, cell),
        trials::repeated(results, cell),
        matches::faults(results, cell),
        matches::unearned_wins(results, cell),
        matches::unequal_time(results, cell),
    ];
    found.into_iter().flatten()
}

/// The messages of `caveats`, grouped by kind, with no more than a few of each kind.
pub fn messages<'a>(caveats: impl IntoIterator<Item = &'a Caveat>) -> Vec<String> {
    let mut messages = Vec::new();
    for of_one_kind in group_by(caveats, |caveat| caveat.kind) {
        // Counting one more would take as much room as naming it.
        let named = if of_one_kind.len() > MAX_NAMED + 1 {
            MAX_NAMED
        } else {
            of_one_kind.len()
        };
        messages.extend(
            of_one_kind[..named]
                .iter()
                .map(|caveat| caveat.message.clone()),
        );
        if let Some(next) = of_one_kind.get(named) {
            let more = grouped((of_one_kind.len() - named) as u64);
            let listed_in = match next.kind {
                CaveatKind::FailedTrials | CaveatKind::Faults => "; see failures.csv",
                _ => "",
            };
            messages.push(format!("The same goes for {more} more{listed_in}."));
        }
    }
    messages
}
