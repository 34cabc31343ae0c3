//! Chooses how to measure a program: by counting if that is possible, and by timing if not.

use super::request::Resource;
use super::search::SizeSearch;
use super::sweep::SizeSweep;
use super::{counting, printed, timing};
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
    /// Whether the heap went uncounted only because nothing was claimed about it.
    pub was_heap_skipped: bool,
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
    let request = search.request;
    if request.function.is_some() {
        let sweep =
            counting::count(search)?.expect("a function's count is not held against CPU time");
        return Ok(counted(search, sweep));
    }
    if let Some(name) = &request.printed_metric {
        return Ok(measure_printed(search, name));
    }
    if let Some(runtime) = managed_runtime(&search.request.command) {
        let reason = format!(
            "The program was timed, not counted, because {runtime}'s JIT compiler distorts \
             instruction counts. Its memory use also depends on the garbage collector."
        );
        return Ok(time_instead(search, Metric::time(), reason));
    }
    let outcome = match check_valgrind().and_then(|()| counting::count(search)) {
        Ok(Some(sweep)) => counted(search, sweep),
        Ok(None) => {
            let reason = "These results use CPU time and resident memory (rss), which seldom show a log \
                 factor or a small heap. Valgrind's count of instructions was not used, because it \
                 missed work, such as work in the kernel or in a process that was killed.";
            time_instead(search, cpu_metric(), reason.to_owned())
        }
        Err(error) => {
            let reason = format!(
                "These results use wall time and resident memory (rss), which seldom show a log \
                 factor or a small heap. Counting with Valgrind is more precise, but {error}"
            );
            time_instead(search, Metric::time(), reason)
        }
    };
    Ok(outcome)
}

fn counted(search: &SizeSearch, sweep: SizeSweep) -> SearchOutcome {
    SearchOutcome {
        time_metric: search.request.counted_time_metric(),
        space_metric: counting::space_metric(search, &sweep),
        sweep,
        why_timed: None,
        was_heap_skipped: false,
    }
}

/// Judges time by the number that the program prints as `name`. Valgrind is slow, so it counts the
/// memory only if there is a claim about that.
fn measure_printed(search: &mut SizeSearch, name: &str) -> SearchOutcome {
    let request = search.request;
    if name == "time" {
        return uncounted(timing::time(search), Metric::time(), None);
    }
    let mut reason = None;
    // One of Valgrind's counts would take the place of a printed number of the same name.
    let may_count = managed_runtime(&request.command).is_none() && Counter::named(name).is_none();
    if request.space_claim.is_some() && may_count {
        match check_valgrind().and_then(|()| counting::count(search)) {
            Ok(Some(sweep)) => return counted(search, sweep),
            Ok(None) => {}
            Err(error) => {
                reason = Some(format!(
                    "Space was measured as resident memory (rss), which seldom shows a small heap. \
                     Counting with Valgrind is more precise, but {error}"
                ));
            }
        }
        give_up_counting(search);
    }
    let metric = request.counted_time_metric();
    SearchOutcome {
        was_heap_skipped: may_count && request.space_claim.is_none(),
        ..uncounted(printed::measure(search, &metric), metric, reason)
    }
}

fn time_instead(search: &mut SizeSearch, time_metric: Metric, reason: String) -> SearchOutcome {
    give_up_counting(search);
    uncounted(timing::time(search), time_metric, Some(reason))
}

fn give_up_counting(search: &mut SizeSearch) {
    search.uses_cpu_time = false;
    // A size that failed only under Valgrind may still be timed.
    search.failed.retain(|n, _| !search.timed.contains_key(n));
}

fn uncounted(sweep: SizeSweep, time_metric: Metric, why_timed: Option<String>) -> SearchOutcome {
    SearchOutcome {
        sweep,
        time_metric,
        space_metric: rss_metric(),
        why_timed,
        was_heap_skipped: false,
    }
}

fn try_first_size(search: &mut SizeSearch) -> Result<()> {
    let first = search.request.first_size;
    search.time(first, search.seconds_left() / 2.0).map_err(|error| {
        let place = format!("at the first size, n = {}", grouped(first));
        match error.cause {
            Cause::Timeout => Error::failure(format!(
                "{place}, the program took over half of the budget; raise --budget, or lower --from"
            )),
            Cause::Input => Error::new(format!("{place}, {error}")),
            _ => Error::failure(format!("{place} (see --from), {error}")),
        }
    })
}
