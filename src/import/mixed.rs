//! Warns when rows that are treated as repeats seem to measure different things.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::samples::{RowValue, Samples};
use crate::import::table::{InputColumn, InputTable};
use crate::support::warnings::warning;

/// The upper quartile of true repeats is seldom more than this many times the lower one.
const MAX_QUARTILE_RATIO: f64 = 3.0;
/// Two means at the same size are taken to measure different things if their ratio exceeds this.
pub const MIN_DISTINCT_RATIO: f64 = 1.5;
/// How many of the largest sizes are checked. Differences show most clearly there.
const SIZES_CHECKED: usize = 3;
/// A column with more distinct values than this is unlikely to name groups.
const MAX_LEVELS: usize = 20;

/// Warns if the repeats of column `y` seem to mix different things, and returns whether it warned.
/// `is_grouped` says whether the user has already split the rows with `--by`.
pub fn warn_if_mixed(
    table: &InputTable,
    samples: &Samples,
    y: InputColumn,
    is_grouped: bool,
) -> bool {
    let repeats = samples.by_size().map(|(_, repeats)| repeats).collect_vec();
    let largest = &repeats[repeats.len().saturating_sub(SIZES_CHECKED)..];
    let splitting_column = table
        .columns()
        .find(|&column| column != y && splits_repeats(largest, column));
    if let Some(column) = splitting_column {
        let name = table.name(column);
        warning!(
            "the column {name:?} splits the repeats of each size into low and high values; \
             if they measure different things, add --by {name:?}"
        );
        return true;
    }
    let is_mixed = !is_grouped
        && largest
            .last()
            .is_some_and(|repeats| is_widely_spread(repeats));
    if is_mixed {
        warning!(
            "the rows of the largest size differ by more than {MAX_QUARTILE_RATIO}×; if they \
             measure different things, separate them with --by"
        );
    }
    is_mixed
}

/// Whether the same value of `column` is clearly the most expensive at each of two or more sizes.
fn splits_repeats(sizes: &[&[RowValue]], column: InputColumn) -> bool {
    let levels = sizes
        .iter()
        .map(|repeats| most_expensive_level(repeats, column))
        .collect_vec();
    levels.len() > 1 && levels[0].is_some() && levels.iter().all_equal()
}

/// Whether the quartiles are too far apart for repeats. Using quartiles ignores a stray outlier.
fn is_widely_spread(repeats: &[RowValue]) -> bool {
    let values = repeats
        .iter()
        .map(|repeat| repeat.value)
        .sorted_by(f64::total_cmp)
        .collect_vec();
    let quarter = values.len() / 4;
    values[values.len() - 1 - quarter] > MAX_QUARTILE_RATIO * values[quarter]
}

/// The value of `column` whose rows have the highest mean, if that is clearly above another's.
fn most_expensive_level<'a>(repeats: &[RowValue<'a>], column: InputColumn) -> Option<&'a str> {
    let mut totals: BTreeMap<&str, (f64, f64)> = BTreeMap::new();
    for repeat in repeats {
        let (sum, count) = totals.entry(repeat.row.text(column)).or_default();
        *sum += repeat.value;
        *count += 1.0;
        if totals.len() > MAX_LEVELS {
            return None;
        }
    }
    let means = totals
        .iter()
        .map(|(&level, (sum, count))| (level, sum / count));
    let ((_, lowest), (level, highest)) = means
        .minmax_by(|(_, a), (_, b)| a.total_cmp(b))
        .into_option()?;
    (MIN_DISTINCT_RATIO * lowest < highest).then_some(level)
}
