//! Detects a column of row numbers in a file of openings.
//!
//! A Hex cell may be given by its number, so the `7` in `7,c3,d4` would pass for a stone.

use super::line::BookLine;
use crate::matches::game::Game;

/// Whether each line starts with a row number. An ambiguous file is an error, worded to follow
/// the file's name.
pub fn is_present(lines: &[BookLine], start: &impl Game) -> Result<bool, String> {
    // Where moves are named by numbers, as in Connect Four, every number is a move.
    let is_named_by_number = |&chosen: &_| is_number(&start.move_name(chosen).to_string());
    if start.legal_moves().iter().any(is_named_by_number) {
        return Ok(false);
    }
    let has_index = starts_with_index(lines)?;
    check_no_last_column_of_numbers(lines, usize::from(has_index))?;
    Ok(has_index)
}

/// Whether the first column holds row numbers, in a game whose moves have names.
fn starts_with_index(lines: &[BookLine]) -> Result<bool, String> {
    let first_column: Option<Vec<u64>> = lines.iter().map(first_number).collect();
    let Some(first_column) = first_column else {
        return Ok(false);
    };
    let other_words: Vec<&str> = lines.iter().flat_map(|line| line.words().skip(1)).collect();
    // A lone number on each line can only be a move.
    if other_words.is_empty() {
        return Ok(false);
    }
    if !other_words.iter().copied().any(is_number) {
        return Ok(true);
    }
    // Some moves are given by number, so only a column that counts the rows is an index.
    if !counts_rows(&first_column) {
        return Ok(false);
    }
    // No move is numbered 0, and a file that names some moves would hardly number every first one.
    if first_column[0] == 0 || !other_words.iter().copied().all(is_number) {
        return Ok(true);
    }
    Err(
        " has lines that start with 1, 2 and so on, which could be row numbers or moves; \
         delete that column, or give the moves by name"
            .to_owned(),
    )
}

/// Whether `column` has at least two numbers, and counts up in ones from 0 or 1.
fn counts_rows(column: &[u64]) -> bool {
    column.len() >= 2 && column[0] <= 1 && column.windows(2).all(|pair| pair[1] == pair[0] + 1)
}

/// The number that a line starts with, unless it is a move number such as `1.`.
fn first_number(line: &BookLine) -> Option<u64> {
    let first = line.words().next()?;
    if line.text.starts_with(first) {
        first.parse().ok()
    } else {
        None
    }
}

/// Refuses a file in which every line has named moves and then one number, since that number is
/// probably a count or a score. The first `index_columns` words of each line are ignored.
fn check_no_last_column_of_numbers(lines: &[BookLine], index_columns: usize) -> Result<(), String> {
    let ends_in_its_only_number = |line: &BookLine| {
        let words: Vec<&str> = line.words().skip(index_columns).collect();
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
