//! A track as a table of its jumps. It starts on 0.

use std::collections::BTreeMap;

use super::count_line;
use super::draft::{Draft, Fault, Found};
use super::track::Square;
use super::words::{End, JumpKind, Label, words};
use crate::import::table::{Column, Row, Table};
use crate::support::console::counted;

const FORMS: &str = "a table of jumps has two columns of squares, with no header or one such as \
                     from,to or start,end, and may have a column of types: snake or ladder, S or L";

/// Two columns that hold the ends of jumps.
struct Pair {
    label: Label,
    columns: [Column; 2],
}

pub fn parse(text: &str, goal: Square) -> Result<Found, Fault> {
    read(text, text, goal)
        .or_else(|fault| read(&without_headings(text), text, goal).map_err(|_| fault))
}

/// The jumps are those in `text`, which is the `whole` file or has the same lines.
fn read(text: &str, whole: &str, goal: Square) -> Result<Found, Fault> {
    let unreadable = |problem| Fault::new(format!("{problem}; {FORMS}"));
    let has_our_names = |table: &Table| table.named(["from", "to"]).is_ok();
    let table = match Table::parse(text, &["from", "to"]) {
        Ok(table) if has_our_names(&table) => table,
        _ => Table::parse(text, &[]).map_err(unreadable)?,
    };
    let mut draft = Draft::with_goal_given(0, goal).map_err(Fault::new)?;
    let mut pairs = named_pairs(&table);
    if pairs.is_empty() {
        let columns = unnamed_ends(&table)?;
        if table.has_header() {
            let [from, to] = columns.map(|column| table.name(column));
            draft.doubt(format!("jumps are taken to go from {from:?} to {to:?}"));
        }
        pairs.push(Pair {
            label: Label {
                end: End::From,
                kind: None,
            },
            columns,
        });
    }
    let has_types = |&column: &Column| {
        table
            .rows()
            .any(|row| JumpKind::of(row.text(column)).is_some())
    };
    let types = table.columns().find(has_types);
    let first_row = table.rows().next().map_or(0, |row| row.line() as usize);
    for (line, _) in (1..)
        .zip(whole.lines())
        .filter(|it| gives_a_goal(it.1, it.0 < first_row, goal))
    {
        draft.doubt(format!(
            "line {line} may give a goal, but a table has none, so the goal is {goal}; \
             set another with `--goal`, or `goal` in a config"
        ));
    }
    let headings = kinds_by_heading(whole, text);
    let mut has_count_line = false;
    if !table.has_header() && !headings.contains_key(&(first_row as u64)) {
        has_count_line = count_line::is_present(&table, pairs[0].columns, &mut draft);
    }
    for row in table.rows().skip(usize::from(has_count_line)) {
        // Side by side, the snakes may run out before the ladders.
        let is_there = |pair: &&Pair| {
            pairs.len() == 1 || pair.columns.iter().any(|&it| !row.text(it).is_empty())
        };
        for Pair {
            label,
            columns: [first, second],
        } in pairs.iter().filter(is_there)
        {
            let typed = || JumpKind::of(row.text(types?));
            let kind = label
                .kind
                .or_else(typed)
                .or(headings.get(&row.line()).copied());
            label
                .jump(kind, [square(row, *first)?, square(row, *second)?])
                .and_then(|[from, to]| draft.add(from, to, kind))
                .map_err(|message| Fault::on_line(row.line() as usize, message))?;
        }
    }
    let revision = if has_count_line {
        Some("count line of a board")
    } else {
        has_several_spaced_headers(whole).then_some("several tables in a board")
    };
    Ok(Found {
        revision,
        ..draft.finish()
    })
}

/// Whether `from` and `to`, between spaces, head more than one table.
fn has_several_spaced_headers(text: &str) -> bool {
    let has = |line: &str, name| line.split(' ').any(|word| word.eq_ignore_ascii_case(name));
    text.lines()
        .filter(|line| has(line, "from") && has(line, "to"))
        .count()
        > 1
}

/// By line, the kind of the last heading that was taken out of the `whole` file above it.
fn kinds_by_heading(whole: &str, text: &str) -> BTreeMap<u64, JumpKind> {
    let (mut kinds, mut current) = (BTreeMap::new(), None);
    for (number, (line, kept)) in (1..).zip(whole.lines().zip(text.lines())) {
        if line != kept {
            current = JumpKind::of_heading(line);
        }
        kinds.extend(current.map(|kind| (number, kind)));
    }
    kinds
}

/// Side by side, each column goes with the first of its other end that is still free.
fn named_pairs(table: &Table) -> Vec<Pair> {
    let has_our_names = table.named(["from", "to"]).is_ok();
    // Beside `from` and `to`, only their copies count, such as `from.1`.
    let counts = |column: &Column| {
        let is_ours = |word: &String| ["from", "to"].contains(&&**word) || is_number(word);
        !has_our_names || words(&table.name(*column)).iter().all(is_ours)
    };
    let columns = table.columns().filter(counts);
    let labelled = Vec::from_iter(columns.filter_map(|it| Some((Label::of(&table.name(it))?, it))));
    let mut free = labelled.clone();
    let pair = |&(label, first): &(Label, Column)| {
        let place = free
            .iter()
            .position(|(other, _)| label.is_followed_by(*other))?;
        Some(Pair {
            label,
            columns: [first, free.remove(place).1],
        })
    };
    labelled.iter().filter_map(pair).collect()
}

/// The two columns that hold numbers.
fn unnamed_ends(table: &Table) -> Result<[Column; 2], Fault> {
    let numeric = table
        .columns()
        .filter(|&it| table.rows().any(|row| row.number(it).is_ok()));
    let numeric = Vec::from_iter(numeric);
    let problem = match numeric[..] {
        _ if lies_on_its_side(table) => "the ends of jumps are in rows here".to_owned(),
        [from, to] => match [from, to].map(|column| table.name(column)) {
            [a, b] if (is_number(&a) || is_number(&b)) && !is_a_word_for_the_goal(&a) => {
                "the first row has one square, so it is neither a header nor a jump".to_owned()
            }
            _ => return Ok([from, to]),
        },
        _ => format!(
            "numbers are in {}, and no header says which are a jump's ends",
            counted(numeric.len() as u64, "column")
        ),
    };
    Err(Fault::new(format!("{problem}; {FORMS}")))
}

fn lies_on_its_side(table: &Table) -> bool {
    let first_field = |row: Row| Label::of(row.text(table.columns().next()?));
    let labels = Vec::from_iter(table.rows().take(3).filter_map(first_field));
    labels
        .iter()
        .any(|first| labels.iter().any(|&second| first.is_followed_by(second)))
}

/// Blanks a title above the jumps, and lines such as "Snakes" among them.
fn without_headings(text: &str) -> String {
    let mut is_above = true;
    let kept = |line: &str| {
        is_above &= !line.contains(|sign: char| sign.is_ascii_digit());
        let is_section = matches!(&words(line)[..], [word] if JumpKind::of(word).is_some());
        let is_heading = is_section || is_above && Label::of(line).is_none();
        format!("{}\n", if is_heading { "" } else { line })
    };
    text.lines().map(kept).collect()
}

/// Such as "size,30", or a number alone above the jumps. It is no slip if it is the `goal` anyway.
fn gives_a_goal(line: &str, is_above: bool, goal: Square) -> bool {
    let words = words(line);
    let is_named = words.iter().any(|word| is_a_word_for_the_goal(word));
    let has_another =
        words.iter().any(|word| is_number(word)) && !words.contains(&goal.to_string());
    has_another && (is_named || is_above && words.len() == 1)
}

fn is_a_word_for_the_goal(word: &str) -> bool {
    ["goal", "size", "squares"]
        .iter()
        .any(|it| it.eq_ignore_ascii_case(word))
}

fn is_number(word: &str) -> bool {
    word.parse::<u64>().is_ok()
}

fn square(row: Row, column: Column) -> Result<i64, Fault> {
    match row.number(column).map_err(Fault::new)? {
        number if number.fract() == 0.0 => Ok(number as i64),
        _ => Err(Fault::new(
            row.error(column, "is not a whole number, as a square must be"),
        )),
    }
}
