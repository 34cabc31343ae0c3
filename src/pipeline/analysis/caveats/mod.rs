//! The caveats that any kind of experiment can have. An extension adds those of its own kinds.

pub(super) mod intervals;
pub(super) mod timings;
pub(super) mod trials;

use crate::pipeline::caveat::Caveat;
use crate::support::console::grouped;
use crate::support::group_by::group_by;

/// Beyond this many caveats of one kind, the rest are only counted.
const MAX_MESSAGES_PER_KIND: usize = 5;

/// The messages of `caveats`, grouped by kind, with no more than a few of each kind.
pub fn messages<'a>(caveats: impl IntoIterator<Item = &'a Caveat>) -> Vec<String> {
    let mut messages = Vec::new();
    for group in group_by(caveats, |caveat| caveat.kind) {
        // A line that counts one more caveat would take as much room as its message.
        let shown = if group.len() > MAX_MESSAGES_PER_KIND + 1 {
            MAX_MESSAGES_PER_KIND
        } else {
            group.len()
        };
        messages.extend(group[..shown].iter().map(|caveat| caveat.message.clone()));
        if let Some(next) = group.get(shown) {
            let more = grouped((group.len() - shown) as u64);
            messages.push(format!(
                "{} more cases have the same caveat: {}.",
                more, next.kind.name
            ));
        }
    }
    messages
}
