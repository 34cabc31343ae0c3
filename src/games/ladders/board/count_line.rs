//! Detection of the line of counts that programming puzzles put above a board's jumps.
//!
//! Such a line is ambiguous: `3 2` above three ladders and two snakes looks like a snake from 3 to
//! 2.

use super::track_builder::TrackBuilder;
use crate::import::table::{InputColumn, InputRow, InputTable};

/// Whether the first row gives the numbers of ladders and snakes below it, in either order. Adds a
/// warning to `builder` if it does, and also if the row is read as a jump but could be a count.
pub fn is_present(table: &InputTable, ends: [InputColumn; 2], builder: &mut TrackBuilder) -> bool {
    let numbers = |row: InputRow| Some([row.number(ends[0]).ok()?, row.number(ends[1]).ok()?]);
    let rows: Option<Vec<[f64; 2]>> = table.rows().map(numbers).collect();
    let Some(&[[first, second], ref jumps @ ..]) = rows.as_deref() else {
        return false;
    };
    if jumps.is_empty() {
        return false;
    }
    let line = table.rows().next().map_or(0, InputRow::line);
    let total = jumps.len() as f64;
    let ladders = jumps.iter().filter(|[from, to]| to > from).count() as f64;
    let snakes = total - ladders;
    if [first, second] == [ladders, snakes] || [first, second] == [snakes, ladders] {
        builder.warn(format!(
            "line {line} is read as the numbers of ladders and snakes below it; \
             if it is a jump from {first} to {second}, put the header \"from to\" above it"
        ));
        return true;
    }
    let is_beyond_every_square = jumps.as_flattened().iter().all(|&square| square < first);
    if first + second == total || (second == total && is_beyond_every_square) {
        builder.warn(format!(
            "line {line} is read as a jump from {first} to {second}; \
             if it is a count of the {total} jumps below it, delete it"
        ));
    }
    false
}
