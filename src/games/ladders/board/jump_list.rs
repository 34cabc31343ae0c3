//! Reads a track from lists of jumps, as people type them and as programming puzzles give them:
//! `Ladders: 3-22, 40-77`, a bullet `* 98 -> 2` for each jump, or a count above each list.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::loaded::{BoardError, LoadedBoard};
use super::track::TrackSquare;
use super::track_builder::TrackBuilder;
use super::vocabulary::JumpKind;
use crate::support::pattern::pattern;

/// Two squares with an arrow, a dash, a colon or "to" between them, or in brackets.
static JUMP: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?i)(\d+)\s*(?:-+>|=>|[→⇒➔➡>:–—-]|to)\s*(\d+)|[(\[]\s*(\d+)\s*,\s*(\d+)\s*[)\]]")
});
/// A line with just two squares, which is how a list below a count has them.
static BARE_JUMP: LazyLock<Regex> = LazyLock::new(|| pattern(r"^\s*(\d+)[\s,;]+(\d+)\s*$"));
/// Numbers that are no squares: that of an item, as in `1.` or `Ladder 1:`, and a heading's count,
/// as in `Snakes (8)`.
static NUMBERING: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^\s*\d+[.)]\s|[A-Za-z]\s*#?\d+[.):]\s|\(\d+\)"));
static WORD: LazyLock<Regex> = LazyLock::new(|| pattern("[A-Za-z]+"));

struct ListedJump {
    line: usize,
    squares: [i64; 2],
    kind: Option<JumpKind>,
}

/// Whether `text` is a list: it is mostly jumps with something between their squares, or it has a
/// count on its first line and on a later one.
pub fn is_list(text: &str) -> bool {
    let lines_with_numbers = text.lines().filter(|line| has_digit(line)).count();
    let lines_with_jumps = text.lines().filter(|line| JUMP.is_match(line)).count();
    (lines_with_jumps > 0 && 2 * lines_with_jumps >= lines_with_numbers) || is_counted(text)
}

/// Whether a line has pairs of numbers, and no word but perhaps a first one such as "Snakes". Such a
/// line is no title or header, wherever it stands.
pub fn has_only_jumps(line: &str) -> bool {
    let pairs_up = |line: &str| {
        let parts = line.split(|character: char| !character.is_ascii_digit());
        let numbers = parts.filter(|part| !part.is_empty()).count();
        numbers > 0 && numbers.is_multiple_of(2)
    };
    let mut words: Vec<&str> = line.split(|letter: char| !letter.is_alphabetic()).collect();
    words.retain(|word| !word.is_empty());
    let other_words = match &words[..] {
        [first, rest @ ..] if JumpKind::parse(first).is_some() => rest,
        all => all,
    };
    other_words.iter().all(|&word| word == "to")
        && (pairs_up(line) || pairs_up(&without_numbering(line)))
}

fn is_counted(text: &str) -> bool {
    let mut lines = text.lines().filter(|line| !line.trim().is_empty());
    lines.next().and_then(count).is_some() && lines.any(|line| count(line).is_some())
}

pub fn parse(text: &str, goal: TrackSquare) -> Result<LoadedBoard, BoardError> {
    let jumps = if is_counted(text) {
        counted_jumps(text)?
    } else {
        typed_jumps(text)?
    };
    let mut builder = TrackBuilder::with_goal_given(0, goal).map_err(BoardError::new)?;
    for jump in jumps {
        let [from, to] = jump.squares;
        builder
            .add(from, to, jump.kind)
            .map_err(|message| BoardError::on_line(jump.line, message))?;
    }
    Ok(LoadedBoard {
        revision: Some("jumps in lists"),
        ..builder.finish()
    })
}

/// The jumps of lists that each follow their count. A list of players' names is passed over.
fn counted_jumps(text: &str) -> Result<Vec<ListedJump>, BoardError> {
    let mut lines: Vec<(usize, &str)> = (1..).zip(text.lines()).collect();
    lines.retain(|(_, content)| !content.trim().is_empty());
    // A puzzle's input may start with its number of boards.
    if let [(line, first), (_, second), ..] = lines[..]
        && let Some(boards @ 1..) = count(first)
        && count(second).is_some()
    {
        if boards > 1 {
            let message = format!(
                "{boards} is followed by another count, so it may be a number of boards or a goal; \
                 keep one board in a file, and give its goal with `--goal`, or `goal` in a config"
            );
            return Err(BoardError::on_line(line, message));
        }
        lines.remove(0);
    }
    let mut jumps = Vec::new();
    for list in lines.chunk_by(|_, (_, next)| count(next).is_none()) {
        let (count_line, count_text) = list[0];
        let items = &list[1..];
        if count(count_text) != Some(items.len()) {
            let message = format!(
                "this line gives a count of {}, but the list below it has {}",
                count_text.trim(),
                items.len()
            );
            return Err(BoardError::on_line(count_line, message));
        }
        if items.iter().all(|(_, item)| is_name(item)) {
            continue;
        }
        for &(line, item) in items {
            let squares = bare_jump(item).ok_or_else(|| {
                BoardError::on_line(line, "expected a jump as two squares, such as 3 22")
            })?;
            jumps.push(ListedJump {
                line,
                squares,
                kind: None,
            });
        }
    }
    Ok(jumps)
}

/// The jumps of lists under headings. Every number must belong to a jump, so that none is lost.
fn typed_jumps(text: &str) -> Result<Vec<ListedJump>, BoardError> {
    let mut jumps = Vec::new();
    let mut kind = None;
    for (line, content) in (1..).zip(text.lines()) {
        let mut content = content.to_owned();
        if has_stray_number(&content) {
            content = without_numbering(&content);
        }
        if has_stray_number(&content) {
            return Err(BoardError::on_line(
                line,
                "a number here is not part of a jump; write each jump as 3 -> 22, and give a goal \
                 with `--goal`, or `goal` in a config",
            ));
        }
        let mut position = 0;
        for found in JUMP.captures_iter(&content) {
            let whole = found.get(0).expect("a match has a range");
            kind = kind_after(&content[position..whole.start()], kind);
            position = whole.end();
            let (_, squares) = found.extract();
            jumps.push(ListedJump {
                line,
                squares: squares.map(square),
                kind,
            });
        }
        // A word after a jump, as in `3 -> 22 (ladder)`, is no heading for the next.
        if position == 0 {
            kind = kind_after(&content, kind);
        }
    }
    Ok(jumps)
}

/// The kind of the jumps that follow `words`, where those before were of the kind `before`.
fn kind_after(words: &str, before: Option<JumpKind>) -> Option<JumpKind> {
    let names_a_kind = WORD
        .find_iter(words)
        .any(|word| JumpKind::parse(word.as_str()).is_some());
    if names_a_kind {
        JumpKind::from_heading(words)
    } else {
        before
    }
}

fn has_stray_number(line: &str) -> bool {
    JUMP.split(line).any(has_digit)
}

/// The line without the digits of any numbering.
fn without_numbering(line: &str) -> String {
    let without_digits = |found: &regex_lite::Captures| found[0].replace(char::is_numeric, "");
    NUMBERING.replace_all(line, without_digits).into_owned()
}

fn has_digit(text: &str) -> bool {
    text.contains(|character: char| character.is_ascii_digit())
}

fn is_name(line: &str) -> bool {
    line.trim_start().starts_with(char::is_alphabetic) && !JUMP.is_match(line)
}

/// The number on a line that has nothing else.
fn count(line: &str) -> Option<usize> {
    line.trim().parse().ok()
}

fn bare_jump(line: &str) -> Option<[i64; 2]> {
    let (_, squares) = BARE_JUMP.captures(line)?.extract();
    Some(squares.map(square))
}

/// A square's number. One that is too long to read is off every board.
fn square(digits: &str) -> i64 {
    digits.parse().unwrap_or(i64::MAX)
}
