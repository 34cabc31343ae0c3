//! A track as a CSV of its jumps, with the columns `from` and `to`. It starts on 0.

use super::draft::{Draft, Fault};
use super::track::{Square, Track};
use crate::table::{Column, Row, Table};

pub fn parse(text: &str, goal: Square) -> Result<Track, Fault> {
    let table = Table::parse(text, &["from", "to"]).map_err(Fault::new)?;
    let [from, to] = table.named(["from", "to"]).map_err(Fault::new)?;
    let mut draft = Draft::new(0, goal.into()).map_err(Fault::new)?;
    for row in table.rows() {
        let (from, to) = (square(row, from)?, square(row, to)?);
        draft.add_jump(from, to).map_err(|mut message| {
            if from.max(to) > goal.into() {
                message += "; for a larger board, set the goal (`--goal`, or `goal` in a config)";
            }
            Fault::on_line(row.line() as usize, message)
        })?;
    }
    Ok(draft.finish())
}

fn square(row: Row, column: Column) -> Result<i64, Fault> {
    match row.number(column).map_err(Fault::new)? {
        number if number.fract() == 0.0 => Ok(number as i64),
        _ => Err(Fault::new(row.error(column, "is not a whole number, as a square must be"))),
    }
}
