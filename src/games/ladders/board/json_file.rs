//! A track as JSON: a matrix, or its jumps as pairs, objects or maps. Jumps alone start on 0.

use std::fmt;

use serde::de::{IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::draft::{Draft, Fault, Found};
use super::matrix;
use super::track::Square;
use super::words::{JumpKind, Label, words};

const FORMS: &str = r#"JSON can hold jumps as pairs [[3, 12]], as objects [{"from": 3, "to": 12}] or as a map {"3": 12}, alone or under "snakes", "ladders" or "jumps"; or else a square matrix with -1 for a plain square"#;

/// serde_json's own keeps only the last of a repeated key, and so would lose a jump unseen.
#[derive(Deserialize)]
#[serde(untagged)]
enum Json {
    Number(f64),
    Text(String),
    List(Vec<Json>),
    Object(#[serde(deserialize_with = "entries")] Vec<(String, Json)>),
    Other(IgnoredAny),
}

/// What a file holds, before it is checked.
#[derive(Default)]
struct Contents {
    jumps: Vec<([i64; 2], Option<JumpKind>)>,
    has_list: bool,
    start: Option<i64>,
    goal: Option<i64>,
    /// The number of squares, or of those along one side.
    size: Option<i64>,
    sides: [Option<i64>; 2],
    left_out: Vec<String>,
}

pub fn parse(text: &str, goal: Square) -> Result<Found, Fault> {
    let signs = || text.chars().filter(|sign| !sign.is_whitespace());
    if signs().take(2).eq(['[', '[']) && !text.contains('"') {
        // Only a matrix has negative numbers or long rows, but two pairs can look like one.
        let has_long_row = signs()
            .take_while(|&sign| sign != ']')
            .filter(|&sign| sign == ',')
            .count()
            > 1;
        match matrix::parse(text) {
            Err(_) if !text.contains('-') && !has_long_row => {}
            matrix => return matrix,
        }
    }
    let json = serde_json::from_str(text).map_err(|error| Fault::on_line(error.line(), error))?;
    let mut contents = Contents::default();
    contents
        .read(&json, None)
        .map_err(|problem| Fault::new(format!("{problem}; {FORMS}")))?;
    let is_plainly_empty = contents.has_list && contents.left_out.is_empty();
    if contents.jumps.is_empty() && !(is_plainly_empty && matches!(json, Json::Object(_))) {
        return Err(Fault::new(format!("no jump was found; {FORMS}")));
    }
    contents.checked(goal).map_err(Fault::new)
}

impl Contents {
    /// Any jumps in `json` are of this `kind`, unless they say otherwise.
    fn read(&mut self, json: &Json, kind: Option<JumpKind>) -> Result<(), String> {
        match json {
            Json::List(items) => {
                for (number, item) in (1..).zip(items) {
                    let jump = jump(item, kind)
                        .map_err(|problem| format!("item {number} of a list {problem}"))?;
                    self.jumps.push(jump);
                }
            }
            Json::Object(entries) => entries
                .iter()
                .try_for_each(|(key, value)| self.read_entry(key, value, kind))?,
            _ => return Err("there is no list or object of jumps".to_owned()),
        }
        Ok(())
    }

    fn read_entry(
        &mut self,
        key: &str,
        value: &Json,
        kind: Option<JumpKind>,
    ) -> Result<(), String> {
        let number = || {
            value
                .square()
                .ok_or_else(|| format!("{key:?} needs a whole number"))
        };
        if let Ok(from) = key.trim().parse() {
            self.jumps.push(([from, number()?], kind));
            return Ok(());
        }
        let (words, is_collection) = (words(key), matches!(value, Json::List(_) | Json::Object(_)));
        let has = |some: &[&str]| words.iter().any(|word| some.contains(&word.as_str()));
        let has_kind = words.iter().any(|word| JumpKind::of(word).is_some());
        match is_collection {
            true if has_kind || has(&["jumps", "moves", "connections", "transitions", "board"]) => {
                self.has_list = true;
                self.read(value, JumpKind::of_heading(key))?;
            }
            true => self.left_out.push(format!("{key:?}")),
            // Among jumps, it may have been meant for one.
            false if kind.is_some() => self.left_out.push(format!("{key:?}")),
            // Such as "numSnakes", "name" or "cellSize".
            false
                if has_kind
                    || value.square().is_none() && !matches!(value, Json::Number(_))
                    || has(&["dice", "die", "players"])
                    || has(&["cell", "tile", "square", "font"])
                        && has(&["size", "width", "height"]) => {}
            false
                if has(&[
                    "goal", "finish", "end", "winning", "squares", "cells", "tiles",
                ]) =>
            {
                self.goal = Some(number()?)
            }
            false if has(&["start"]) => self.start = Some(number()?),
            false if has(&["size"]) => self.size = Some(number()?),
            false if has(&["rows", "height"]) => self.sides[0] = Some(number()?),
            false if has(&["columns", "cols", "width"]) => self.sides[1] = Some(number()?),
            false => {}
        }
        Ok(())
    }

    fn checked(self, given_goal: Square) -> Result<Found, String> {
        let highest = self.jumps.iter().flat_map(|jump| jump.0).max().unwrap_or(0);
        let of_size = self.size.map(|size| {
            if size < highest {
                size.saturating_mul(size)
            } else {
                size
            }
        });
        let of_sides = self.sides[0]
            .zip(self.sides[1])
            .map(|(rows, columns)| rows.saturating_mul(columns));
        let start = self.start.unwrap_or(0);
        let mut draft = match self.goal.or(of_sides).or(of_size) {
            Some(goal) => Draft::new(start, goal)?,
            None => Draft::with_goal_given(start, given_goal)?,
        };
        self.jumps
            .into_iter()
            .try_for_each(|([from, to], kind)| draft.add(from, to, kind))?;
        if !self.left_out.is_empty() {
            draft.doubt(format!(
                "{} is no part of a board, and was left out",
                self.left_out.join(", ")
            ));
        }
        Ok(draft.finish())
    }
}

/// From a pair or an object, either of which may also give its kind.
fn jump(item: &Json, kind: Option<JumpKind>) -> Result<([i64; 2], Option<JumpKind>), String> {
    let own_kind = |value: &Json| {
        if let Json::Text(word) = value {
            JumpKind::of(word)
        } else {
            None
        }
    };
    match item {
        Json::List(items) => {
            let squares = items
                .iter()
                .filter(|it| own_kind(it).is_none())
                .map(Json::square);
            let pair = squares
                .collect::<Option<Vec<i64>>>()
                .and_then(|it| it.try_into().ok());
            Ok((
                pair.ok_or("is not two whole numbers")?,
                items.iter().find_map(own_kind).or(kind),
            ))
        }
        Json::Object(entries) => {
            let kind = entries
                .iter()
                .find_map(|(_, value)| own_kind(value))
                .or(kind);
            let is_ours = |key: &str| ["from", "to"].iter().any(|it| key.eq_ignore_ascii_case(it));
            let has_our_names = entries.iter().filter(|(key, _)| is_ours(key)).count() == 2;
            let counted = entries
                .iter()
                .filter(|(key, _)| !has_our_names || is_ours(key));
            let ends = Vec::from_iter(
                counted.filter_map(|(key, it)| Some((Label::of(key)?, it.square()?))),
            );
            let with_second = |&(label, first): &(Label, i64)| {
                let (_, second) = ends
                    .iter()
                    .find(|(other, _)| label.is_followed_by(*other))?;
                Some((label, [first, *second]))
            };
            let (label, squares) = match Vec::from_iter(ends.iter().filter_map(with_second))[..] {
                [] => return Err("lacks a whole number for an end".to_owned()),
                [only] => only,
                _ => {
                    return Err(
                        "has several pairs of ends; give one, as `from` and `to`".to_owned()
                    );
                }
            };
            let kind = label.kind.or(kind);
            Ok((
                label
                    .jump(kind, squares)
                    .map_err(|problem| format!("is unclear: {problem}"))?,
                kind,
            ))
        }
        _ => Err("is neither a pair nor an object".to_owned()),
    }
}

impl Json {
    fn square(&self) -> Option<i64> {
        let number = match self {
            Self::Number(number) => *number,
            Self::Text(text) => text.trim().parse().ok()?,
            _ => return None,
        };
        (number.fract() == 0.0).then_some(number as i64)
    }
}

fn entries<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<(String, Json)>, D::Error> {
    struct Entries;

    impl<'de> Visitor<'de> for Entries {
        type Value = Vec<(String, Json)>;

        fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
            f.write_str("an object")
        }

        fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
            std::iter::from_fn(|| map.next_entry().transpose()).collect()
        }
    }
    from.deserialize_map(Entries)
}
