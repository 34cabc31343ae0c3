//! Reads a board from TOML: a track with `[jumps]`, or a graph of `[[spaces]]`.

use std::collections::BTreeMap;
use std::fmt::Display;

use serde::Deserialize;
use toml::{Spanned, Value};

use super::graph::{Jump, MAX_SPACES, PowerUp, Space, SpaceEvent, SpaceGraph};
use super::loaded::{BoardError, LoadedBoard};
use super::track_builder::TrackBuilder;
use super::vocabulary::JumpKind;
use super::{LaddersBoard, zigzag};
use crate::support::error::unknown;

/// The maximum number of successors of a space.
const MAX_BRANCHES: usize = 8;
/// The maximum length of a space's id, in characters.
const MAX_ID_CHARS: usize = 40;
/// The maximum absolute value of an `at` coordinate.
const MAX_COORDINATE: f32 = 10_000.0;
/// The maximum number of spaces for which an error about an unknown id lists the known ones.
const MAX_IDS_OFFERED: usize = 60;

/// A space's id, which is a whole number or a word.
type SpaceId = Spanned<Value>;

/// The top-level keys of a TOML board.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct BoardFile {
    goal: Option<Spanned<i64>>,
    start: Option<SpaceId>,
    #[serde(default)]
    jumps: BTreeMap<Spanned<String>, i64>,
    #[serde(default)]
    snakes: BTreeMap<Spanned<String>, i64>,
    #[serde(default)]
    ladders: BTreeMap<Spanned<String>, i64>,
    spaces: Option<Vec<SpaceEntry>>,
}

/// One line of `[jumps]`, `[snakes]` or `[ladders]`.
struct JumpEntry<'a> {
    from: &'a Spanned<String>,
    to: i64,
    kind: Option<JumpKind>,
}

impl BoardFile {
    /// The entries of all three tables of jumps, in the order of the file.
    fn all_jumps(&self) -> Vec<JumpEntry<'_>> {
        let tables = [
            (&self.jumps, None),
            (&self.snakes, Some(JumpKind::Snake)),
            (&self.ladders, Some(JumpKind::Ladder)),
        ];
        let mut jumps = Vec::new();
        for (table, kind) in tables {
            jumps.extend(table.iter().map(|(from, &to)| JumpEntry { from, to, kind }));
        }
        jumps.sort_by_key(|jump| jump.from.span().start);
        jumps
    }
}

/// One `[[spaces]]` table.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SpaceEntry {
    id: SpaceId,
    next: Option<Vec<SpaceId>>,
    snake: Option<SpaceId>,
    ladder: Option<SpaceId>,
    at: Option<[f32; 2]>,
    power_up: Option<PowerUp>,
    event: Option<SpaceEvent>,
    #[serde(default)]
    goal: bool,
}

/// Parses a TOML board of either shape.
pub fn parse(text: &str) -> Result<LoadedBoard, BoardError> {
    let file: BoardFile = toml::from_str(text).map_err(|error| explain_toml_error(text, &error))?;
    let reader = TomlBoardReader { text };
    match &file.spaces {
        Some(entries) => {
            let graph = reader.graph(&file, entries)?;
            let warnings = position_warning(entries, &graph).into_iter().collect();
            Ok(LoadedBoard {
                warnings,
                ..LoadedBoard::new(LaddersBoard::Graph(graph))
            })
        }
        None => reader.track(&file),
    }
}

/// Rewords the TOML parser's commonest errors in terms of boards.
fn explain_toml_error(text: &str, error: &toml::de::Error) -> BoardError {
    let span = error.span().unwrap_or_default();
    let message = match text.get(span.clone()) {
        Some(key) if error.message() == "duplicate key" && key.parse::<u32>().is_ok() => {
            format!("square {key} has two jumps; keep one")
        }
        Some(id) if error.message().ends_with("expected a sequence") => {
            format!("this key takes a list, so put it in brackets: [{id}]")
        }
        _ => error
            .message()
            .replace("expected i64", "expected a whole number"),
    };
    BoardError::at(text, span.start, message)
}

/// Warns of the first space that has no `at` although others do, or that is drawn over another.
fn position_warning(entries: &[SpaceEntry], graph: &SpaceGraph) -> Option<String> {
    if entries.iter().any(|entry| entry.at.is_some())
        && let Some(place) = entries.iter().position(|entry| entry.at.is_none())
    {
        let name = &graph.spaces[place].name;
        return Some(format!(
            "space {name} has no `at`, so it is drawn out of line with the rest"
        ));
    }
    let mut occupied = BTreeMap::new();
    for Space { name, at, .. } in &graph.spaces {
        if let Some(hidden) = occupied.insert(at.map(f32::to_bits), name) {
            return Some(format!(
                "spaces {hidden} and {name} have the same `at`, so one is drawn over the other"
            ));
        }
    }
    None
}

/// Validates a parsed file. It keeps the text so that errors can give line numbers.
struct TomlBoardReader<'a> {
    text: &'a str,
}

impl TomlBoardReader<'_> {
    fn error_at<T>(&self, culprit: &Spanned<T>, message: impl Display) -> BoardError {
        BoardError::at(self.text, culprit.span().start, message)
    }

    fn track(&self, file: &BoardFile) -> Result<LoadedBoard, BoardError> {
        let Some(goal) = &file.goal else {
            return Err(BoardError::new(
                "the board needs a last square, such as `goal = 100` on its first line, or [[spaces]]",
            ));
        };
        let mut builder = TrackBuilder::new(0, *goal.get_ref())
            .map_err(|message| self.error_at(goal, message))?;
        if let Some(start) = &file.start {
            let square = start.get_ref().as_integer();
            let square = square
                .ok_or_else(|| self.error_at(start, "the start must be a square's number"))?;
            builder = TrackBuilder::new(square, *goal.get_ref())
                .map_err(|message| self.error_at(start, message))?;
        }
        for JumpEntry { from, to, kind } in file.all_jumps() {
            let key = from.get_ref();
            let square = key.trim().parse().map_err(|_| {
                format!("{key:?} is not a square; [jumps] holds only lines such as `4 = 14`, so put other keys above it")
            });
            square
                .and_then(|square| builder.add(square, to, kind))
                .map_err(|message| self.error_at(from, message))?;
        }
        Ok(builder.finish())
    }

    fn graph(&self, file: &BoardFile, entries: &[SpaceEntry]) -> Result<SpaceGraph, BoardError> {
        if let Some(goal) = &file.goal {
            return Err(self.error_at(
                goal,
                "with [[spaces]], mark the last space with `goal = true` instead",
            ));
        }
        if let Some(JumpEntry { from, .. }) = file.all_jumps().first() {
            return Err(self.error_at(
                from,
                "with [[spaces]], give a space a `snake` or a `ladder` instead",
            ));
        }
        if entries.len() > MAX_SPACES {
            return Err(self.error_at(
                &entries[MAX_SPACES].id,
                "a board is limited to 10,000 spaces",
            ));
        }
        let mut places = BTreeMap::new();
        for (place, entry) in (0..).zip(entries) {
            let name = self.name(&entry.id)?;
            if places.insert(name.clone(), place).is_some() {
                return Err(self.error_at(
                    &entry.id,
                    format!("two spaces have the id {name:?}; rename one"),
                ));
            }
        }
        let spaces = (0..)
            .zip(entries)
            .map(|(place, entry)| self.space(place, entry, &places));
        let spaces: Vec<Space> = spaces.collect::<Result<_, _>>()?;
        if !spaces.iter().any(|space| space.is_goal) {
            return Err(BoardError::new(
                "no space is a goal; mark one with `goal = true`",
            ));
        }
        let start = file.start.as_ref().unwrap_or(&entries[0].id);
        let graph = SpaceGraph {
            start: self.place("start", start, &places)?,
            spaces,
        };
        if graph.space(graph.start).is_goal {
            return Err(self.error_at(
                start,
                "the start cannot be a goal; name another with `start`",
            ));
        }
        Ok(graph)
    }

    /// Builds the space at `place`. `places` maps every id to its place.
    fn space(
        &self,
        place: u32,
        entry: &SpaceEntry,
        places: &BTreeMap<String, u32>,
    ) -> Result<Space, BoardError> {
        let name = self.name(&entry.id)?;
        let refuse =
            |problem: &str| Err(self.error_at(&entry.id, format!("space {name} {problem}")));
        let count = places.len() as u32;
        let next: Vec<u32> = match &entry.next {
            Some(ids) => ids
                .iter()
                .map(|id| self.place("successor", id, places))
                .collect::<Result<_, _>>()?,
            None if entry.goal => Vec::new(),
            None if place + 1 < count => vec![place + 1],
            None => return refuse("is the last in the file, so it needs `next` or `goal = true`"),
        };
        if next.len() > MAX_BRANCHES {
            return refuse(&format!(
                "has more than {MAX_BRANCHES} spaces in `next`, which is the limit"
            ));
        }
        if (1..next.len()).any(|index| next[..index].contains(&next[index])) {
            return refuse("lists the same space twice in `next`");
        }
        let jump = match (&entry.snake, &entry.ladder) {
            (None, None) => None,
            (Some(_), Some(_)) => return refuse("has two jumps, a snake and a ladder; keep one"),
            _ if entry.goal => {
                return refuse("is a goal, so its jump can never be taken; remove it");
            }
            (Some(end), None) | (None, Some(end)) => {
                let to = self.place("space", end, places)?;
                let jump = Jump {
                    from: place,
                    to,
                    is_snake: entry.snake.is_some(),
                };
                if to == place { None } else { Some(jump) }
            }
        };
        let at = entry.at.unwrap_or_else(|| zigzag(place, count));
        if !at
            .iter()
            .all(|coordinate| coordinate.abs() <= MAX_COORDINATE)
        {
            return refuse("needs `at` coordinates from -10,000 to 10,000");
        }
        Ok(Space {
            name,
            next,
            jump,
            at,
            power_up: entry.power_up,
            event: entry.event,
            is_goal: entry.goal,
        })
    }

    /// Validates an id and converts it to text.
    fn name(&self, id: &SpaceId) -> Result<String, BoardError> {
        let is_plain = |word: &str| {
            (1..=MAX_ID_CHARS).contains(&word.chars().count()) && !word.contains(char::is_control)
        };
        match id.get_ref() {
            Value::Integer(number) => Ok(number.to_string()),
            Value::String(word) if is_plain(word.trim()) => Ok(word.trim().to_owned()),
            _ => Err(self.error_at(
                id,
                format!("an id is a whole number, or text of 1 to {MAX_ID_CHARS} characters"),
            )),
        }
    }

    /// Looks up the space that `id` names. `role` is what an error calls it, such as "successor".
    fn place(
        &self,
        role: &str,
        id: &SpaceId,
        places: &BTreeMap<String, u32>,
    ) -> Result<u32, BoardError> {
        let name = self.name(id)?;
        places
            .get(&name)
            .copied()
            .ok_or_else(|| match places.len() {
                ..=MAX_IDS_OFFERED => self.error_at(id, unknown(role, &name, places.keys())),
                _ => self.error_at(id, format!("unknown {role} {name:?}; no space has that id")),
            })
    }
}
