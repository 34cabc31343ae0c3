//! Reads a track from JSON: a matrix, or jumps as pairs, objects or maps. A track that is given as
//! jumps starts on square 0 by default.

use std::fmt;

use serde::de::{IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::loaded::{BoardError, LoadedBoard};
use super::matrix;
use super::track::TrackSquare;
use super::track_builder::TrackBuilder;
use super::vocabulary::{EndLabel, JumpKind, words};

/// The accepted layouts, appended to errors about a file's shape.
const FORMS: &str = r#"JSON can hold jumps as pairs [[3, 12]], as objects [{"from": 3, "to": 12}] or as a map {"3": 12}, alone or under "snakes", "ladders" or "jumps"; or else a square matrix with -1 for a plain square"#;

/// A JSON value that keeps repeated keys. `serde_json::Value` keeps only the last, and so would
/// silently lose a jump.
#[derive(Deserialize)]
#[serde(untagged)]
enum BoardJson {
    Number(f64),
    Text(String),
    List(Vec<BoardJson>),
    Object(#[serde(deserialize_with = "entries")] Vec<(String, BoardJson)>),
    Other(IgnoredAny),
}

/// The contents of a JSON board, before they are validated.
#[derive(Default)]
struct JsonContents {
    jumps: Vec<JsonJump>,
    /// Whether some key holds a collection of jumps, even an empty one.
    has_list: bool,
    start: Option<i64>,
    goal: Option<i64>,
    /// Either the number of squares or the number along one side.
    size: Option<i64>,
    rows: Option<i64>,
    columns: Option<i64>,
    /// The quoted keys that were ignored but may have been meant as jumps.
    ignored_keys: Vec<String>,
}

/// A jump as the file gives it, before it is validated.
struct JsonJump {
    from: i64,
    to: i64,
    kind: Option<JumpKind>,
}

/// Parses a JSON board. `goal` is used if the file does not give one.
pub fn parse(text: &str, goal: TrackSquare) -> Result<LoadedBoard, BoardError> {
    let characters = || text.chars().filter(|character| !character.is_whitespace());
    if characters().take(2).eq(['[', '[']) && !text.contains('"') {
        // Only a matrix has negative numbers or long rows, but two pairs can look like one.
        let has_long_row = characters()
            .take_while(|&character| character != ']')
            .filter(|&character| character == ',')
            .count()
            > 1;
        match matrix::parse(text) {
            Err(_) if !text.contains('-') && !has_long_row => {}
            matrix => return matrix,
        }
    }
    let json =
        serde_json::from_str(text).map_err(|error| BoardError::on_line(error.line(), error))?;
    let mut contents = JsonContents::default();
    contents
        .read(&json, None)
        .map_err(|problem| BoardError::new(format!("{problem}; {FORMS}")))?;
    let is_plainly_empty = contents.has_list && contents.ignored_keys.is_empty();
    if contents.jumps.is_empty() && !(is_plainly_empty && matches!(json, BoardJson::Object(_))) {
        return Err(BoardError::new(format!("no jump was found; {FORMS}")));
    }
    contents.checked(goal).map_err(BoardError::new)
}

impl JsonContents {
    /// Collects the jumps in `json`. They are of the given `kind` unless they state their own.
    fn read(&mut self, json: &BoardJson, kind: Option<JumpKind>) -> Result<(), String> {
        match json {
            BoardJson::List(items) => {
                for (number, item) in (1..).zip(items) {
                    let jump = parse_jump(item, kind)
                        .map_err(|problem| format!("item {number} of a list {problem}"))?;
                    self.jumps.push(jump);
                }
            }
            BoardJson::Object(entries) => entries
                .iter()
                .try_for_each(|(key, value)| self.read_entry(key, value, kind))?,
            _ => return Err("there is no list or object of jumps".to_owned()),
        }
        Ok(())
    }

    /// Reads one entry of an object: a jump, a collection of jumps, or a property of the board.
    fn read_entry(
        &mut self,
        key: &str,
        value: &BoardJson,
        kind: Option<JumpKind>,
    ) -> Result<(), String> {
        let number = || {
            value
                .square()
                .ok_or_else(|| format!("{key:?} needs a whole number"))
        };
        if let Ok(from) = key.trim().parse() {
            self.jumps.push(JsonJump {
                from,
                to: number()?,
                kind,
            });
            return Ok(());
        }
        let words = words(key);
        let is_collection = matches!(value, BoardJson::List(_) | BoardJson::Object(_));
        let has = |wanted: &[&str]| words.iter().any(|word| wanted.contains(&word.as_str()));
        let has_kind = words.iter().any(|word| JumpKind::parse(word).is_some());
        if is_collection {
            if has_kind || has(&["jumps", "moves", "connections", "transitions", "board"]) {
                self.has_list = true;
                self.read(value, JumpKind::from_heading(key))?;
            } else {
                self.ignored_keys.push(format!("{key:?}"));
            }
            return Ok(());
        }
        if kind.is_some() {
            // An unknown key among jumps may have been meant as a jump.
            self.ignored_keys.push(format!("{key:?}"));
            return Ok(());
        }
        // Ignore keys such as "numSnakes", "name", "diceSize" and "cellSize".
        let is_numeric = value.square().is_some() || matches!(value, BoardJson::Number(_));
        let is_drawing_size =
            has(&["cell", "tile", "square", "font"]) && has(&["size", "width", "height"]);
        if has_kind || !is_numeric || is_drawing_size || has(&["dice", "die", "players"]) {
            return Ok(());
        }
        if has(&["goal", "finish", "end", "winning"]) || has(&["squares", "cells", "tiles"]) {
            self.goal = Some(number()?);
        } else if has(&["start"]) {
            self.start = Some(number()?);
        } else if has(&["size"]) {
            self.size = Some(number()?);
        } else if has(&["rows", "height"]) {
            self.rows = Some(number()?);
        } else if has(&["columns", "cols", "width"]) {
            self.columns = Some(number()?);
        }
        Ok(())
    }

    /// Validates the contents and builds the track.
    fn checked(self, given_goal: TrackSquare) -> Result<LoadedBoard, String> {
        let highest = self
            .jumps
            .iter()
            .flat_map(|jump| [jump.from, jump.to])
            .max()
            .unwrap_or(0);
        let goal_from_size = self.size.map(|size| {
            if size < highest {
                size.saturating_mul(size)
            } else {
                size
            }
        });
        let goal_from_sides = self
            .rows
            .zip(self.columns)
            .map(|(rows, columns)| rows.saturating_mul(columns));
        let start = self.start.unwrap_or(0);
        let mut builder = match self.goal.or(goal_from_sides).or(goal_from_size) {
            Some(goal) => TrackBuilder::new(start, goal)?,
            None => TrackBuilder::with_goal_given(start, given_goal)?,
        };
        for jump in self.jumps {
            builder.add(jump.from, jump.to, jump.kind)?;
        }
        if !self.ignored_keys.is_empty() {
            builder.warn(format!(
                "ignoring {}, which a board does not use",
                self.ignored_keys.join(", ")
            ));
        }
        Ok(builder.finish())
    }
}

/// Parses a jump from a list or an object. It is of the given `kind` unless it states its own.
fn parse_jump(item: &BoardJson, kind: Option<JumpKind>) -> Result<JsonJump, String> {
    match item {
        BoardJson::List(items) => jump_from_list(items, kind),
        BoardJson::Object(entries) => jump_from_object(entries, kind),
        _ => Err("is neither a pair nor an object".to_owned()),
    }
}

/// Parses a jump such as `[3, 12]` or `["L", 3, 12]`.
fn jump_from_list(items: &[BoardJson], kind: Option<JumpKind>) -> Result<JsonJump, String> {
    let squares: Vec<Option<i64>> = items
        .iter()
        .filter(|item| item.jump_kind().is_none())
        .map(BoardJson::square)
        .collect();
    let [Some(from), Some(to)] = squares[..] else {
        return Err("is not two whole numbers".to_owned());
    };
    let kind = items.iter().find_map(BoardJson::jump_kind).or(kind);
    Ok(JsonJump { from, to, kind })
}

/// Parses a jump such as `{"from": 3, "to": 12}` or `{"head": 15, "tail": 4}`.
fn jump_from_object(
    entries: &[(String, BoardJson)],
    kind: Option<JumpKind>,
) -> Result<JsonJump, String> {
    let is_from_or_to =
        |key: &str| key.eq_ignore_ascii_case("from") || key.eq_ignore_ascii_case("to");
    let has_from_and_to = entries.iter().filter(|(key, _)| is_from_or_to(key)).count() == 2;
    let mut ends = Vec::new();
    for (key, value) in entries {
        // If `from` and `to` are present, keys such as `from_row` are not ends.
        if has_from_and_to && !is_from_or_to(key) {
            continue;
        }
        ends.extend(EndLabel::parse(key).zip(value.square()));
    }
    let mut pairs = Vec::new();
    for &(label, first) in &ends {
        if let Some(&(_, second)) = ends.iter().find(|(other, _)| label.is_followed_by(*other)) {
            pairs.push((label, [first, second]));
        }
    }
    let (label, squares) = match pairs[..] {
        [] => return Err("needs a whole number for both `from` and `to`".to_owned()),
        [only] => only,
        _ => return Err("has more than one start and end; give only `from` and `to`".to_owned()),
    };
    let stated_kind = entries.iter().find_map(|(_, value)| value.jump_kind());
    let kind = label.kind.or(stated_kind).or(kind);
    let [from, to] = label
        .jump(kind, squares)
        .map_err(|problem| format!("is unclear: {problem}"))?;
    Ok(JsonJump { from, to, kind })
}

impl BoardJson {
    /// The kind of jump that this value names, if it is a word such as "snake".
    fn jump_kind(&self) -> Option<JumpKind> {
        match self {
            Self::Text(word) => JumpKind::parse(word),
            _ => None,
        }
    }

    /// This value as a whole number, whether it is written as a number or as text.
    fn square(&self) -> Option<i64> {
        let number = match self {
            Self::Number(number) => *number,
            Self::Text(text) => text.trim().parse().ok()?,
            _ => return None,
        };
        (number.fract() == 0.0).then_some(number as i64)
    }
}

/// Deserializes an object as a list of its entries, including repeated keys.
fn entries<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<(String, BoardJson)>, D::Error> {
    struct EntriesVisitor;

    impl<'de> Visitor<'de> for EntriesVisitor {
        type Value = Vec<(String, BoardJson)>;

        fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
            f.write_str("an object")
        }

        fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
            std::iter::from_fn(|| map.next_entry().transpose()).collect()
        }
    }
    from.deserialize_map(EntriesVisitor)
}
