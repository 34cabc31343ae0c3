//! Finding a board by its name or its file, and the checks that every format shares.

use std::fmt::Display;
use std::path::Path;

use super::track::{MAX_GOAL, Square, Track};
use super::{Board, csv_file, matrix, toml_file};
use crate::error::{Error, Result, unknown};

const BUILT_IN: [(&str, &str); 3] = [
    ("classic", include_str!("classic.toml")),
    ("althoen", include_str!("althoen.toml")),
    ("forks", include_str!("forks.toml")),
];
/// Room for a matrix of side 1,000 with a line for each number.
const MAX_BYTES: usize = 16 << 20;

/// What is wrong with a board, and where.
#[derive(Debug)]
pub struct Fault {
    line: Option<usize>,
    message: String,
}

impl Fault {
    pub fn new(message: impl Display) -> Self {
        Self { line: None, message: message.to_string() }
    }

    pub fn on_line(line: usize, message: impl Display) -> Self {
        Self { line: Some(line), ..Self::new(message) }
    }

    /// At a byte `offset` into `text`.
    pub fn at(text: &str, offset: usize, message: impl Display) -> Self {
        Self::on_line(1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count(), message)
    }
}

/// A built-in board, or else the one in the file that `read` gives. Only a CSV needs the `goal`.
pub fn load<T: AsRef<str>>(
    name: &str,
    goal: Square,
    read: impl FnOnce() -> Result<T>,
) -> Result<Board> {
    if let Some((_, text)) = BUILT_IN.iter().find(|(each, _)| each.eq_ignore_ascii_case(name)) {
        return Ok(toml_file::parse(text).expect("the built-in boards are valid"));
    }
    let text = read().map_err(|error| {
        if name.contains(['.', '/', '\\']) {
            return error;
        }
        let names = BUILT_IN.map(|(name, _)| name);
        Error::new(format!("{} (or give the path of a board file)", unknown("board", name, names)))
    })?;
    parse(name, text.as_ref(), goal).map_err(|Fault { line, message }| match line {
        Some(line) => Error::new(format!("{name}:{line}: {message}")),
        None => Error::new(format!("{name}: {message}")),
    })
}

/// The extension tells the format, or failing that the text does.
fn parse(name: &str, text: &str, goal: Square) -> Result<Board, Fault> {
    if text.len() > MAX_BYTES {
        return Err(Fault::new(format!("a board file is limited to {} MiB", MAX_BYTES >> 20)));
    }
    let extension = Path::new(name).extension().unwrap_or_default().to_ascii_lowercase();
    match extension.to_str() {
        Some("toml") => toml_file::parse(text),
        Some("json") => matrix::parse(text).map(Board::Track),
        Some("csv" | "tsv") => csv_file::parse(text, goal).map(Board::Track),
        _ if text.contains('=') => toml_file::parse(text),
        _ if text.trim_start().starts_with('[') => matrix::parse(text).map(Board::Track),
        _ => csv_file::parse(text, goal).map(Board::Track),
    }
}

/// A track whose jumps are checked as they are added.
pub struct Draft {
    track: Track,
    has_jump: Vec<bool>,
}

impl Draft {
    pub fn new(start: i64, goal: i64) -> Result<Self, String> {
        if !(1..=MAX_GOAL.into()).contains(&goal) {
            return Err(format!("the goal must be from 1 to 1,000,000, not {goal}"));
        }
        if !(0..goal).contains(&start) {
            return Err(format!(
                "the start must be from 0 to {}, before the goal, not {start}",
                goal - 1
            ));
        }
        let track = Track::plain(start as Square, goal as Square);
        Ok(Self { track, has_jump: vec![false; goal as usize + 1] })
    }

    pub fn add_jump(&mut self, from: i64, to: i64) -> Result<(), String> {
        let (first, goal) = (i64::from(self.track.start.min(1)), i64::from(self.track.goal()));
        if [from, to].iter().any(|square| !(first..=goal).contains(square)) {
            return Err(format!(
                "the jump from {from} to {to} is off the board, whose squares are {first} to {goal}"
            ));
        }
        if from == goal && to != goal {
            return Err(format!("a jump from the goal, {goal}, can never be taken; remove it"));
        }
        if std::mem::replace(&mut self.has_jump[from as usize], true) {
            let earlier = self.track.leads_to(from as Square);
            return Err(format!("square {from} has two jumps, to {earlier} and to {to}; keep one"));
        }
        self.track.set_jump(from as Square, to as Square);
        Ok(())
    }

    pub fn finish(self) -> Track {
        self.track
    }
}
