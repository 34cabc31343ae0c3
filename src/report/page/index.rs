//! `index.html`, a gallery of the runs in a folder.

use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::time::SystemTime;

use itertools::Itertools;
use maud::{Markup, html};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};

use super::date::UtcTime;
use super::document::document;
use super::index_entry::IndexEntry;
use super::text::with_raised_powers;
use crate::model::wording::capitalised;
use crate::pipeline::store::RunFolder;
use crate::report::files::PAGE;
use crate::report::output_file::stamp;
use crate::support::atomic_write::write_atomically;
use crate::support::console::counted;
use crate::support::error::{Error, Result};
use crate::support::group_by::group_by;
use crate::support::warnings::warning;

/// The characters of a folder's name that are escaped in a link.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');
/// Identifies an index from an earlier release, which has no stamp.
const GENERATOR_TAG: &str = r#"<meta name="generator" content="ludometer">"#;
/// A card shows this many caveats, and counts the rest.
const MAX_CAVEATS: usize = 2;

/// One run, as the gallery shows it.
struct Card {
    folder_name: OsString,
    entry: IndexEntry,
    has_report: bool,
    /// Whether the folder holds results that its report lacks.
    is_unfinished: bool,
    date: Option<SystemTime>,
}

impl Card {
    /// Returns `None` if `path` is not a run folder.
    fn read(path: &Path) -> Option<Self> {
        let folder = RunFolder::new(path);
        let entry = IndexEntry::read(&folder)?;
        let has_report = path.join(PAGE).is_file();
        let reported_bytes = entry.journal_bytes;
        let has_newer_results = reported_bytes.is_some_and(|bytes| bytes < folder.journal_bytes());
        Some(Self {
            folder_name: path.file_name()?.to_owned(),
            entry,
            has_report,
            is_unfinished: !has_report || has_newer_results,
            date: folder.last_run(),
        })
    }

    /// The part of the kind's name before any dot, such as "hex" or "program".
    fn game(&self) -> &str {
        let kind = &self.entry.kind;
        kind.split_once('.').map_or(kind, |(game, _)| game)
    }

    fn markup(&self) -> Markup {
        let entry = &self.entry;
        let heading = html! {
            @if let Some(thumbnail) = &entry.thumbnail { img src=(thumbnail) alt=""; }
            h3 { (entry.title) }
        };
        let link = percent_encode(self.folder_name.as_encoded_bytes(), ESCAPED);
        html! {
            li.unfinished[self.is_unfinished] {
                @if self.has_report { a href={ (link) "/" (PAGE) } { (heading) } } @else { (heading) }
                @if self.is_unfinished {
                    p.status { "Interrupted, or still running. Run its config again to finish it, \
                        or run ludometer report to see the results so far." }
                }
                @match &entry.answer {
                    Some(answer) => p { (with_raised_powers(answer)) },
                    None if self.is_unfinished => {},
                    None => p { "The answer is in the report. Run ludometer report on its folder to show it here too." },
                }
                @if entry.failed > 0 { p.status { (counted(entry.failed, "trial")) " failed." } }
                @for caveat in entry.caveats.iter().take(MAX_CAVEATS) { p.caveat { (caveat) } }
                @if entry.caveats.len() > MAX_CAVEATS {
                    p.caveat { "The report has " (counted((entry.caveats.len() - MAX_CAVEATS) as u64, "more caveat")) "." }
                }
                p.about {
                    strong { (self.folder_name.to_string_lossy()) }
                    @if let Some(date) = self.date.map(UtcTime::new) { " · " time datetime=(date.iso()) { (date) } }
                    " " br; (entry.extent)
                }
            }
        }
    }
}

/// A piece of a name, in an order that puts `run-9` before `run-10`.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum NamePart {
    /// The count of digits, and the digits, without leading zeros.
    Number(usize, String),
    Text(String),
}

fn natural_key(name: &str) -> Vec<NamePart> {
    let mut parts = Vec::new();
    for (is_number, letters) in &name.chars().chunk_by(char::is_ascii_digit) {
        let text: String = letters.collect();
        let digits = text.trim_start_matches('0');
        parts.push(if is_number {
            NamePart::Number(digits.len(), digits.to_owned())
        } else {
            NamePart::Text(text.to_lowercase())
        });
    }
    parts
}

/// Writes the index of the run folders in `out`. An index that the user wrote or edited is left alone.
pub fn write_index(out: &Path) -> Result<()> {
    let path = out.join("index.html");
    if fs::read(&path).is_ok_and(|page| !is_replaceable(&page)) {
        warning!(
            "{} was not written by ludometer or has been edited, so it was not updated; move it \
             to get a new one",
            path.display()
        );
        return Ok(());
    }
    let folders = fs::read_dir(out).map_err(Error::io("read", out))?.flatten();
    let mut cards: Vec<Card> = folders
        .filter_map(|folder| Card::read(&folder.path()))
        .collect();
    cards.sort_by_cached_key(|card| {
        let name = card.folder_name.to_string_lossy().into_owned();
        (card.game().to_owned(), natural_key(&name), name)
    });
    let games = group_by(&cards, |card| card.game());
    let body = html! {
        header { h1 { "Results" } }
        div #runs {
            @for cards in &games {
                h2 { (capitalised(cards[0].game())) }
                ul { @for card in cards { (card.markup()) } }
            }
        }
    };
    let page = stamp::add(document("Results", &body).as_bytes(), "html");
    write_atomically(&path, |file| file.write_all(&page))
}

/// Whether ludometer wrote `page` and, as far as can be told, nobody has edited it.
fn is_replaceable(page: &[u8]) -> bool {
    if stamp::is_present(page) {
        stamp::is_intact(page, "html")
    } else {
        String::from_utf8_lossy(page).contains(GENERATOR_TAG)
    }
}
