//! The caveats that any kind of experiment can have. An extension adds those of its own kinds.

pub(super) mod intervals;
pub(super) mod timings;
pub(super) mod trials;

use crate::pipeline::caveat::Caveat;
use crate::support::console::grouped;
use crate::support::group_by::group_by;

/// The most cells that are named for each kind of caveat.
const MAX_NAMED: usize = 5;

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
            messages.push(format!(
                "{} more cases have the same caveat: {}.",
                more, next.kind.name
            ));
        }
    }
    messages
}
