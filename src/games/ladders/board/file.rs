//! Loads a board by its built-in name or from a file, and chooses the parser for the file's format.

use std::path::Path;

use super::loaded::{BoardError, LoadedBoard};
use super::track::TrackSquare;
use super::{csv_file, json_file, jump_list, toml_file};
use crate::support::error::{Error, Result, unknown};
use crate::support::input::plain_text;

/// The name and the TOML text of each built-in board.
const BUILT_IN: [(&str, &str); 3] = [
    ("classic", include_str!("classic.toml")),
    ("althoen", include_str!("althoen.toml")),
    ("forks", include_str!("forks.toml")),
];
/// The maximum size of a board file. It allows a 1,000 by 1,000 matrix with one number per line.
const MAX_BYTES: usize = 16 << 20;

/// The goal when neither the board file nor the user gives one.
pub const DEFAULT_GOAL: TrackSquare = 100;

/// The names of the built-in boards.
pub fn names() -> [&'static str; 3] {
    BUILT_IN.map(|(name, _)| name)
}

/// Loads the built-in board `name`, or else parses the text that `read` returns. `goal` is the goal
/// that the user asked for, if any.
pub fn load<T: AsRef<str>>(
    name: &str,
    goal: Option<TrackSquare>,
    read: impl FnOnce() -> Result<T>,
) -> Result<LoadedBoard> {
    let mut loaded = find(name, goal.unwrap_or(DEFAULT_GOAL), read)?;
    if let Some(asked) = goal
        && loaded.board.goal() != Some(asked)
    {
        let own = loaded
            .board
            .goal()
            .map(|own| format!(", {own}"))
            .unwrap_or_default();
        loaded.warnings.push(format!(
            "this board has its own goal{own}, so the goal of {asked} is ignored"
        ));
    }
    Ok(LoadedBoard {
        name: name.to_owned(),
        ..loaded
    })
}

fn find<T: AsRef<str>>(
    name: &str,
    goal: TrackSquare,
    read: impl FnOnce() -> Result<T>,
) -> Result<LoadedBoard> {
    if let Some((_, text)) = BUILT_IN
        .iter()
        .find(|(built_in, _)| built_in.eq_ignore_ascii_case(name))
    {
        return Ok(toml_file::parse(text).expect("the built-in boards are valid"));
    }
    let text = read().map_err(|error| {
        if name.contains(['.', '/', '\\']) {
            return error;
        }
        Error::new(format!(
            "{} (or give the path of a board file)",
            unknown("board", name, names())
        ))
    })?;
    parse(name, text.as_ref(), goal).map_err(|BoardError { line, message }| match line {
        Some(line) => Error::new(format!("{name}:{line}: {message}")),
        None => Error::new(format!("{name}: {message}")),
    })
}

/// Parses a board in the format given by the file's extension, or else guessed from its text.
fn parse(name: &str, text: &str, goal: TrackSquare) -> Result<LoadedBoard, BoardError> {
    if text.len() > MAX_BYTES {
        return Err(BoardError::new(format!(
            "a board file is limited to {} MiB",
            MAX_BYTES >> 20
        )));
    }
    let extension = Path::new(name)
        .extension()
        .unwrap_or_default()
        .to_ascii_lowercase();
    let parsed = match extension.to_str() {
        Some("toml") => return toml_file::parse(text),
        Some("json") => return json_file::parse(text, goal),
        Some("csv" | "tsv") => csv_file::parse(text, goal),
        _ if text.contains('=') => toml_file::parse(text),
        _ if text.trim_start().starts_with(['[', '{']) => json_file::parse(text, goal),
        _ => csv_file::parse(text, goal),
    };
    let text = &plain_text(text);
    match parsed {
        Err(error) if jump_list::is_list(text) => {
            // A mistake in TOML or JSON is better explained by that format's reader.
            let is_structured = text.replace("=>", "").contains(['=', '{', '[']);
            jump_list::parse(text, goal)
                .map_err(|list_error| if is_structured { error } else { list_error })
        }
        parsed => parsed,
    }
}
