//! What would settle a verdict on a command, in terms of the flags of `growth`, which chose the sizes.

use super::method::SearchOutcome;
use super::request::Resource;
use super::search::SizeSearch;
use crate::model::spec::Scale;
use crate::support::console::grouped;

/// The advice for memory that was not counted, because `--metric` needs no Valgrind.
const COUNT_THE_HEAP: &str = "give a claim with --space, and Valgrind will count the heap";

/// A clause that says what would settle a claim on `resource`, such as "raise --budget".
pub fn to_settle(search: &SizeSearch, outcome: &SearchOutcome, resource: Resource) -> String {
    if resource == Resource::Space && outcome.was_heap_skipped {
        return COUNT_THE_HEAP.to_owned();
    }
    let mut advice = for_larger_sizes(search, outcome);
    if outcome.metric(resource).scale == Scale::Time {
        advice += ", or print a count of operations and name it with --metric";
    }
    advice
}

/// A clause that says what would let the search reach larger sizes.
pub fn for_larger_sizes(search: &SizeSearch, outcome: &SearchOutcome) -> String {
    let next = outcome.sweep.largest().saturating_mul(2);
    if let Some(failing) = search.failing_size().filter(|&failing| failing <= next) {
        format!("make the program work at n = {}", grouped(failing))
    } else if next > *search.request.sizes.end() {
        "raise --to".to_owned()
    } else if !search.fits_in_memory(next) {
        "make the program use less memory, since larger sizes seem to need over 2 GB".to_owned()
    } else {
        "raise --budget".to_owned()
    }
}
