//! Reads a track from a table of its jumps. Such a track starts on square 0.

use std::collections::BTreeMap;

use super::loaded::{BoardError, LoadedBoard};
use super::track::TrackSquare;
use super::track_builder::TrackBuilder;
use super::vocabulary::{EndLabel, JumpEnd, JumpKind, words};
use super::{count_line, jump_list};
use crate::import::table::{InputColumn, InputRow, InputTable};
use crate::support::console::counted;

/// The accepted layouts, appended to errors about a table's shape.
const FORMS: &str = "a table of jumps has two columns of squares, with no header or one such as \
                     from,to or start,end, and may have a column of types: snake or ladder, S or L";

/// Two columns that hold the ends of jumps.
struct ColumnPair {
    /// The label of the first column.
    label: EndLabel,
    columns: [InputColumn; 2],
}

/// Parses a table of jumps. If that fails, tries again without titles and section headings.
pub fn parse(text: &str, goal: TrackSquare) -> Result<LoadedBoard, BoardError> {
    read(text, text, goal)
        .or_else(|fault| read(&without_headings(text), text, goal).map_err(|_| fault))
}

/// Reads the jumps in `text`, which is the `original` file, possibly with some lines blanked.
fn read(text: &str, original: &str, goal: TrackSquare) -> Result<LoadedBoard, BoardError> {
    let unreadable = |problem| BoardError::new(format!("{problem}; {FORMS}"));
    let has_from_and_to = |table: &InputTable| table.named(["from", "to"]).is_ok();
    let table = match InputTable::parse(text, &["from", "to"]) {
        Ok(table) if has_from_and_to(&table) => table,
        _ => InputTable::parse(text, &[]).map_err(unreadable)?,
    };
    let mut builder = TrackBuilder::with_goal_given(0, goal).map_err(BoardError::new)?;
    let mut pairs = named_pairs(&table);
    if pairs.is_empty() {
        // The spaces in a list such as `1. 3: 22` would make columns of the wrong numbers.
        if jump_list::is_list(original)
            && let Ok(board) = jump_list::parse(original, goal)
        {
            return Ok(board);
        }
        let columns = unnamed_ends(&table)?;
        if table.has_header() {
            let [from, to] = columns.map(|column| table.name(column));
            builder.warn(format!(
                "assuming that jumps go from column {from:?} to column {to:?}"
            ));
        }
        pairs.push(ColumnPair {
            label: EndLabel {
                end: JumpEnd::From,
                kind: None,
            },
            columns,
        });
    }
    let has_types = |&column: &InputColumn| {
        table
            .rows()
            .any(|row| JumpKind::parse(row.text(column)).is_some())
    };
    let types = table.columns().find(has_types);
    let first_row = table.rows().next().map_or(0, |row| row.line() as usize);
    for (line, content) in (1..).zip(original.lines()) {
        if line < first_row && jump_list::has_only_jumps(content) {
            let message = "the jumps on this line are written differently from those below; \
                           write them all in one way, such as 3 -> 22";
            return Err(BoardError::on_line(line, message));
        }
        if gives_a_goal(content, line < first_row, goal) {
            builder.warn(format!(
                "line {line} looks like a goal, but a table cannot set one, so the goal is {goal}; \
                 set another with `--goal`, or `goal` in a config"
            ));
        }
    }
    let headings = kinds_by_heading(original, text);
    let mut has_count_line = false;
    if !table.has_header() && !headings.contains_key(&(first_row as u64)) {
        has_count_line = count_line::is_present(&table, pairs[0].columns, &mut builder);
    }
    for row in table.rows().skip(usize::from(has_count_line)) {
        // When snakes and ladders are side by side, one list may be shorter than the other.
        for ColumnPair { label, columns } in &pairs {
            if pairs.len() > 1 && columns.iter().all(|&column| row.text(column).is_empty()) {
                continue;
            }
            let kind = label
                .kind
                .or_else(|| JumpKind::parse(row.text(types?)))
                .or(headings.get(&row.line()).copied());
            let squares = [square(row, columns[0])?, square(row, columns[1])?];
            label
                .jump(kind, squares)
                .and_then(|[from, to]| builder.add(from, to, kind))
                .map_err(|message| BoardError::on_line(row.line() as usize, message))?;
        }
    }
    let revision = if has_count_line {
        Some("count line of a board")
    } else {
        has_several_spaced_headers(original).then_some("several tables in a board")
    };
    Ok(LoadedBoard {
        revision,
        ..builder.finish()
    })
}

/// Whether more than one line is a space-separated header with the words `from` and `to`.
fn has_several_spaced_headers(text: &str) -> bool {
    let has = |line: &str, name| line.split(' ').any(|word| word.eq_ignore_ascii_case(name));
    text.lines()
        .filter(|line| has(line, "from") && has(line, "to"))
        .count()
        > 1
}

/// Maps each line number to the kind of jump named by the nearest heading above it. Headings are
/// the lines of `original` that are blanked in `text`.
fn kinds_by_heading(original: &str, text: &str) -> BTreeMap<u64, JumpKind> {
    let mut kinds = BTreeMap::new();
    let mut current = None;
    for (number, (line, kept)) in (1..).zip(original.lines().zip(text.lines())) {
        if line != kept {
            current = JumpKind::from_heading(line);
        }
        kinds.extend(current.map(|kind| (number, kind)));
    }
    kinds
}

/// Finds the pairs of columns whose headers name a jump's ends. Each start column is paired with
/// the first matching end column that is still free.
fn named_pairs(table: &InputTable) -> Vec<ColumnPair> {
    let has_from_and_to = table.named(["from", "to"]).is_ok();
    let mut labelled = Vec::new();
    for column in table.columns() {
        let name = table.name(column);
        // Beside `from` and `to`, other columns count only if they are copies such as `from.1`.
        if has_from_and_to && !is_from_or_to(&name) {
            continue;
        }
        if let Some(label) = EndLabel::parse(&name) {
            labelled.push((label, column));
        }
    }
    let mut free = labelled.clone();
    let mut pairs = Vec::new();
    for (label, first) in labelled {
        if let Some(index) = free
            .iter()
            .position(|&(other, _)| label.is_followed_by(other))
        {
            let (_, second) = free.remove(index);
            pairs.push(ColumnPair {
                label,
                columns: [first, second],
            });
        }
    }
    pairs
}

/// Whether a header consists only of the words `from` and `to` and of numbers.
fn is_from_or_to(header: &str) -> bool {
    words(header)
        .iter()
        .all(|word| word == "from" || word == "to" || is_number(word))
}

/// Finds the two numeric columns of a table whose headers do not name a jump's ends.
fn unnamed_ends(table: &InputTable) -> Result<[InputColumn; 2], BoardError> {
    let numeric = table
        .columns()
        .filter(|&column| table.rows().any(|row| row.number(column).is_ok()));
    let numeric: Vec<_> = numeric.collect();
    let problem = match numeric[..] {
        _ if is_transposed(table) => {
            "this table has a column for each jump, but needs a row for each".to_owned()
        }
        [from, to] => match [from, to].map(|column| table.name(column)) {
            [a, b] if (is_number(&a) || is_number(&b)) && !is_a_word_for_the_goal(&a) => {
                "the first row has one square, so it is neither a header nor a jump".to_owned()
            }
            _ => return Ok([from, to]),
        },
        _ => format!(
            "the table has numbers in {}, and no header says which are `from` and `to`",
            counted(numeric.len() as u64, "column")
        ),
    };
    Err(BoardError::new(format!("{problem}; {FORMS}")))
}

/// Whether the table has a jump's ends in rows instead of columns.
fn is_transposed(table: &InputTable) -> bool {
    let first_field = |row: InputRow| EndLabel::parse(row.text(table.columns().next()?));
    let labels: Vec<_> = table.rows().take(3).filter_map(first_field).collect();
    labels
        .iter()
        .any(|first| labels.iter().any(|&second| first.is_followed_by(second)))
}

/// Blanks any title above the jumps, and section headings such as "Snakes" among them.
fn without_headings(text: &str) -> String {
    let mut is_above = true;
    let mut kept = String::new();
    for line in text.lines() {
        is_above &= !line.contains(|character: char| character.is_ascii_digit());
        let is_section = matches!(&words(line)[..], [word] if JumpKind::parse(word).is_some());
        let is_title = is_above && EndLabel::parse(line).is_none();
        if !is_section && !is_title {
            kept.push_str(line);
        }
        kept.push('\n');
    }
    kept
}

/// Whether a line seems to give a goal other than `goal`. Examples are "size,30", and a lone number
/// on a line above the jumps (`is_above`).
fn gives_a_goal(line: &str, is_above: bool, goal: TrackSquare) -> bool {
    let words = words(line);
    let is_named = words.iter().any(|word| is_a_word_for_the_goal(word));
    let has_other_number =
        words.iter().any(|word| is_number(word)) && !words.contains(&goal.to_string());
    has_other_number && (is_named || is_above && words.len() == 1)
}

fn is_a_word_for_the_goal(word: &str) -> bool {
    ["goal", "size", "squares"]
        .iter()
        .any(|known| known.eq_ignore_ascii_case(word))
}

fn is_number(word: &str) -> bool {
    word.parse::<u64>().is_ok()
}

/// Reads a square's number from a field.
fn square(row: InputRow, column: InputColumn) -> Result<i64, BoardError> {
    match row.number(column).map_err(BoardError::new)? {
        number if number.fract() == 0.0 => Ok(number as i64),
        _ => Err(BoardError::new(row.error(
            column,
            "is not a whole number, so it cannot be a square",
        ))),
    }
}
