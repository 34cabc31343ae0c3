//! Reads a track from a square JSON matrix. An entry is −1 for a plain square, and otherwise the
//! square that it jumps to.

use super::loaded::{BoardError, LoadedBoard};
use super::track::MAX_GOAL;
use super::track_builder::TrackBuilder;

/// The entry of a square that has no jump.
const PLAIN: f64 = -1.0;

/// Parses a matrix whose squares zigzag upwards from square 1 at the bottom left.
pub fn parse(text: &str) -> Result<LoadedBoard, BoardError> {
    if text.matches(',').count() >= MAX_GOAL as usize {
        return Err(BoardError::new(
            "the matrix is over the limit of 1,000 by 1,000",
        ));
    }
    // An array saved from numpy may spell its numbers as floats.
    let rows: Vec<Vec<f64>> = serde_json::from_str(text).map_err(|error| {
        let form = "a board is a square matrix of whole numbers, such as [[-1, -1], [-1, 3]]";
        BoardError::on_line(
            error.line(),
            format!("{error}; {form}").replace("f64", "a number"),
        )
    })?;
    let side = rows.len();
    if let Some(row) = rows.iter().position(|row| row.len() != side) {
        let number = row + 1;
        let length = rows[row].len();
        let message = format!(
            "row {number} has length {length}, but the matrix must be square and has {side} rows"
        );
        return Err(BoardError::at(text, offset(text, row, 0), message));
    }
    if side < 2 {
        return Err(BoardError::new("the matrix must be at least 2 by 2"));
    }
    let mut builder = TrackBuilder::new(1, (side * side) as i64).map_err(BoardError::new)?;
    for (row, entries) in rows.iter().enumerate() {
        let from_bottom = side - 1 - row;
        for (column, &to) in entries.iter().enumerate().filter(|&(_, &to)| to != PLAIN) {
            let along = if from_bottom.is_multiple_of(2) {
                column
            } else {
                side - 1 - column
            };
            let added = match to.fract() {
                0.0 => builder.add((from_bottom * side + along + 1) as i64, to as i64, None),
                _ => Err(format!(
                    "{to} is not a whole number, so it cannot be a square"
                )),
            };
            added.map_err(|message| {
                let message = format!("row {}, column {}: {message}", row + 1, column + 1);
                BoardError::at(text, offset(text, row, column), message)
            })?;
        }
    }
    Ok(builder.finish())
}

/// The byte offset of an entry in `text`, which must contain only a matrix.
fn offset(text: &str, row: usize, column: usize) -> usize {
    let opening = text
        .match_indices('[')
        .nth(row + 1)
        .map_or(0, |(index, _)| index);
    let mut marks = text[opening..].match_indices(['[', ',']);
    let after_mark = opening + marks.nth(column).map_or(0, |(index, _)| index + 1);
    text.len() - text[after_mark..].trim_start().len()
}
