//! Chooses how to measure a program: by counting if that is possible, and by timing if not.

use super::request::Resource;
use super::search::SizeSearch;
use super::sweep::SizeSweep;
use super::{counting, timing};
use crate::model::spec::Metric;
use crate::programs::counter::Counter;
use crate::programs::{check_valgrind, cpu_metric, managed_runtime, rss_metric};
use crate::support::child;
use crate::support::console::grouped;
use crate::support::error::{Cause, Error, Result};
use crate::support::measure::pauses;
use crate::support::threads;

/// The sizes that were measured, and the metrics to judge them by.
pub struct SearchOutcome {
    pub sweep: SizeSweep,
    time_metric: Metric,
    space_metric: Metric,
    /// If the program was timed and not counted: why, and what the user loses by it.
    pub why_timed: Option<String>,
}

impl SearchOutcome {
    pub fn metric(&self, resource: Resource) -> &Metric {
        match resource {
            Resource::Time => &self.time_metric,
            Resource::Space => &self.space_metric,
        }
    }
}

/// Carries out the whole search.
pub fn measure(search: &mut SizeSearch) -> Result<SearchOutcome> {
    let outcome = pauses::watching(|| threads::install(None, || count_or_time(search)));
    child::dismiss_supervisors();
    outcome
}

fn count_or_time(search: &mut SizeSearch) -> Result<SearchOutcome> {
    try_first_size(search)?;
    if let Some(runtime) = managed_runtime(&search.request.command) {
        let reason = format!(
            "{runtime} compiles a program as it runs, which bends a count as much as a timing, so it was timed. \
             Its memory shows its collector's policy as well as the program's needs."
        );
        return Ok(time_instead(search, Metric::time(), reason));
    }
    let outcome = match check_valgrind().and_then(|()| counting::count(search)) {
        Ok(Some(sweep)) => SearchOutcome {
            time_metric: Counter::Instructions.metric(),
            space_metric: counting::space_metric(search, &sweep),
            sweep,
            why_timed: None,
        },
        Ok(None) => {
            let reason = "This goes by cpu and rss, which seldom show a log factor or a small heap. \
                 Valgrind's count of instructions missed work that the program does, \
                 such as work in the kernel or in a process that is killed.";
            time_instead(search, cpu_metric(), reason.to_owned())
        }
        Err(error) => {
            let reason = format!(
                "This goes by time and rss, which seldom show a log factor or a small heap. \
                 Instructions and heap bytes counted by Valgrind would, but {error}"
            );
            time_instead(search, Metric::time(), reason)
        }
    };
    Ok(outcome)
}

fn time_instead(search: &mut SizeSearch, time_metric: Metric, reason: String) -> SearchOutcome {
    search.uses_cpu_time = false;
    // A size that failed only under Valgrind may still be timed.
    search.failed.retain(|n, _| !search.timed.contains_key(n));
    SearchOutcome {
        sweep: timing::time(search),
        time_metric,
        space_metric: rss_metric(),
        why_timed: Some(reason),
    }
}

fn try_first_size(search: &mut SizeSearch) -> Result<()> {
    let first = search.request.first_size;
    search.time(first, search.seconds_left() / 2.0).map_err(|error| {
        let place = format!("at the first size, n = {}", grouped(first));
        Error::failure(match error.cause {
            Cause::Timeout => format!(
                "{place}, the program took over half of the budget; raise --budget, or lower --from"
            ),
            _ => format!("{place} (see --from), {error}"),
        })
    })
}
