//! Telling a column of row numbers from a column of moves.
//!
//! A Hex cell may be given by its number, so the `7` in `7,c3,d4` would pass for a stone.

use super::line::Line;
use crate::matches::game::Game;

/// Whether each line starts with an index. A file that can be read in two ways is refused, in
/// words that follow its name.
pub fn is_present(lines: &[Line], start: &impl Game) -> Result<bool, String> {
    // Where moves are named by numbers, as in Connect Four, every number is a move.
    let is_named_by_number = |&chosen: &_| is_number(&start.move_name(chosen).to_string());
    if start.legal_moves().iter().any(is_named_by_number) {
        return Ok(false);
    }
    let has_index = starts_with_index(lines)?;
    check_no_last_column_of_numbers(lines, usize::from(has_index))?;
    Ok(has_index)
}

fn starts_with_index(lines: &[Line]) -> Result<bool, String> {
    let firsts: Option<Vec<u64>> = lines.iter().map(first_number).collect();
    let Some(firsts) = firsts else {
        return Ok(false);
    };
    let rest = || lines.iter().flat_map(|line| line.words().skip(1));
    if rest().next().is_none() {
        return Ok(false);
    }
    if !rest().any(is_number) {
        return Ok(true);
    }
    if firsts.len() < 2
        || firsts[0] > 1
        || !firsts.iter().copied().eq((firsts[0]..).take(firsts.len()))
    {
        return Ok(false);
    }
    if firsts[0] == 0 || !rest().all(is_number) {
        return Ok(true);
    }
    Err(
        " has lines that start with 1, 2 and so on, which could be an index or moves; \
         delete that column, or give the moves by name"
            .to_owned(),
    )
}

/// The number that a line starts with, unless it is a move number such as `1.`.
fn first_number(line: &Line) -> Option<u64> {
    let first = line.words().next()?;
    if line.text.starts_with(first) {
        first.parse().ok()
    } else {
        None
    }
}

/// A number at the end of every line of named moves is a count or a score, and no move.
fn check_no_last_column_of_numbers(lines: &[Line], skipped: usize) -> Result<(), String> {
    let ends_in_its_only_number = |line: &Line| {
        let words: Vec<&str> = line.words().skip(skipped).collect();
        words.len() > 1 && words.iter().position(|word| is_number(word)) == Some(words.len() - 1)
    };
    if lines.len() > 1 && lines.iter().all(ends_in_its_only_number) {
        return Err(" has a number after the moves on every line; \
                    delete that column, or if it holds moves, give them by name"
            .to_owned());
    }
    Ok(())
}

fn is_number(word: &str) -> bool {
    word.parse::<u64>().is_ok()
}
