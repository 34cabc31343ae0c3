//! The terminal: printing that survives a closed pipe, colour, and reading a typed line.

use std::fmt::{Arguments, Display};
use std::io::{self, BufRead, IsTerminal, Read, Write};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use crossterm::style::{Color, Stylize};
use unicode_width::UnicodeWidthStr;

use crate::support::events;

/// The limit on a typed line: longer than any move, and short enough that piping in a binary file
/// is harmless.
const MAX_TYPED_BYTES: u64 = 4096;

/// A table or a list of verdicts is cut off here, so that it fits on about one screen.
pub const MAX_ROWS_ON_SCREEN: usize = 30;

static OUTPUT_ERROR: OnceLock<io::Error> = OnceLock::new();
static IS_RESERVED_FOR_DATA: AtomicBool = AtomicBool::new(false);

/// Prints a result on standard output, as `print!` does.
macro_rules! out {
    ($($arg:tt)*) => { $crate::support::console::write_out(format_args!($($arg)*)) };
}

/// Prints a line of results on standard output, as `println!` does.
macro_rules! outln {
    () => { $crate::support::console::out!("\n") };
    ($($arg:tt)*) => { $crate::support::console::out!("{}\n", format_args!($($arg)*)) };
}

/// Prints a line of progress on standard error.
macro_rules! note {
    ($($arg:tt)*) => { $crate::support::console::write_note(format_args!($($arg)*)) };
}

pub(crate) use {note, out, outln};

/// From now on, [`out!`] prints on standard error, and only [`write_data`] on standard output.
pub fn reserve_output_for_data() {
    IS_RESERVED_FOR_DATA.store(true, Ordering::Relaxed);
}

/// Writes the text of [`out!`].
pub fn write_out(text: Arguments) {
    if IS_RESERVED_FOR_DATA.load(Ordering::Relaxed) {
        write_to_standard_error(&text.to_string());
    } else {
        write_data(text);
    }
}

/// Writes to standard output, and records an error instead of panicking.
pub fn write_data(text: Arguments) {
    let mut stdout = io::stdout().lock();
    if let Err(error) = stdout.write_fmt(text).and_then(|()| stdout.flush()) {
        OUTPUT_ERROR.get_or_init(|| error);
    }
}

/// Writes a line to standard error for [`note!`].
pub fn write_note(text: Arguments) {
    write_to_standard_error(&format!("{text}\n"));
}

fn write_to_standard_error(text: &str) {
    // There is nowhere left to report a failure to write on standard error.
    let _ = if events::is_enabled() {
        events::send_note(text)
    } else {
        io::stderr().write_all(text.as_bytes())
    };
}

/// The first error in writing to standard output. After one, assume that nobody is reading.
pub fn output_error() -> Option<&'static io::Error> {
    OUTPUT_ERROR.get()
}

/// Whether standard output is a terminal and `NO_COLOR` is unset or empty.
pub fn has_colour() -> bool {
    io::stdout().is_terminal()
        && !IS_RESERVED_FOR_DATA.load(Ordering::Relaxed)
        && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}

/// Makes `text` bold and coloured, if standard output supports colour.
pub fn paint(text: impl Display, colour: Color) -> String {
    let text = text.to_string();
    if has_colour() {
        text.with(colour).bold().to_string()
    } else {
        text
    }
}

/// Makes `text` bold, if standard output supports colour.
pub fn bold(text: &str) -> String {
    if has_colour() {
        text.bold().to_string()
    } else {
        text.to_owned()
    }
}

/// Prints `question` and reads a trimmed line, typed or piped. Returns `None` once input or output
/// is closed.
pub fn prompt(question: &str) -> Option<String> {
    out!("{question}");
    let mut stdin = io::stdin().lock();
    let mut line = Vec::new();
    let read = stdin
        .by_ref()
        .take(MAX_TYPED_BYTES)
        .read_until(b'\n', &mut line)
        .unwrap_or(0);
    let answer = crate::support::input::decode(&line).trim().to_owned();
    if read == 0 || !stdin.is_terminal() {
        // A terminal echoes what is typed; a transcript of piped moves should read the same.
        outln!("{}", answer.escape_debug());
    }
    (read > 0 && output_error().is_none()).then_some(answer)
}

/// A whole number with commas between the thousands.
pub fn grouped(number: u64) -> String {
    if number < 1000 {
        number.to_string()
    } else {
        format!("{},{:03}", grouped(number / 1000), number % 1000)
    }
}

/// A count with its noun: "1 trial", "2,000 trials".
pub fn counted(number: u64, noun: &str) -> String {
    format!(
        "{} {noun}{}",
        grouped(number),
        if number == 1 { "" } else { "s" }
    )
}

/// Joins items as in a sentence: "a", "a and b", "a, b and c".
pub fn listed(items: &[String]) -> String {
    match items {
        [others @ .., last] if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => items.concat(),
    }
}

/// Like [`listed`], but counts the items beyond `max`: "a, b and 7 more". A single extra item is
/// named instead.
pub fn listed_up_to(max: usize, items: impl ExactSizeIterator<Item = String>) -> String {
    let extra = items.len().saturating_sub(max);
    if extra <= 1 {
        return listed(&items.collect::<Vec<_>>());
    }
    let mut shown: Vec<String> = items.take(max).collect();
    shown.push(format!("{} more", grouped(extra as u64)));
    listed(&shown)
}

/// Quotes a word for a shell. Only a null byte cannot be quoted, and no argument can contain one.
pub fn quoted(word: &str) -> String {
    shlex::try_quote(word).unwrap_or_default().into_owned()
}

/// Prints `rows` as [`columns`] formats them.
pub fn print_columns(rows: &[Vec<String>]) {
    for line in columns(rows) {
        outln!("{line}");
    }
}

/// Formats rows as indented lines with aligned columns.
pub fn columns(rows: &[Vec<String>]) -> Vec<String> {
    let mut widths = Vec::new();
    for row in rows {
        widths.resize(widths.len().max(row.len()), 0);
        for (width, field) in widths.iter_mut().zip(row) {
            *width = field.width().max(*width);
        }
    }
    let line = |row: &Vec<String>| {
        let padded = row
            .iter()
            .zip(&widths)
            .map(|(field, &width)| format!("  {field}{}", " ".repeat(width - field.width())));
        padded.collect::<String>().trim_end().to_owned()
    };
    rows.iter().map(line).collect()
}
