//! The HTML pages: the self-contained `report.html`, and `index.html`, which links the runs.
//!
//! maud escapes all text. Only our own styles, script, SVG and JSON go in unescaped.

mod document;
mod downloads;
mod index;
mod listing;
mod method;
mod notebook;
mod player;
mod saved_table;
mod table_html;
mod tables;
mod text;

use maud::{Markup, PreEscaped, html};

use super::pictures::DrawnChart;
use super::replays::Gallery;
use super::sentences::{self, WordedVerdict};
use super::table::run_files::CsvFile;
use super::{chart, findings};
use crate::pipeline::analysis::Analysis;
use crate::pipeline::results::Results;
use crate::support::console::quoted;
use crate::support::privacy::MASK;
use document::document;
use downloads::{CSV, download};
pub use index::{IndexEntry, write_index};
pub use notebook::notebook_html;
pub use player::RENDERER;
use player::player;
pub use text::without_code_marks;
use text::{extent, list, prose};

/// Further verdicts on a claim, or on the checks, are left to the CSV file.
const MAX_VERDICTS: usize = 40;

/// A part of the report that has a heading and an entry in the table of contents.
struct PageSection {
    id: &'static str,
    heading: &'static str,
    content: Markup,
}

/// The sections of the report that have any content.
fn sections(analysis: &Analysis, charts: &[DrawnChart], gallery: &Gallery) -> Vec<PageSection> {
    let mut sections = Vec::new();
    let mut add = |id, heading, content: Markup| {
        if !content.0.is_empty() {
            sections.push(PageSection {
                id,
                heading,
                content,
            });
        }
    };
    let contribution = &analysis.contribution;
    if let Some(table) = &contribution.overview {
        add("summary", "Summary", tables::overview(table));
    }
    let listings = listing::listings(&contribution.listings);
    add("hotspots", "Where the growth is", listings);
    add("method", "What was run", method::method(analysis));
    let findings = sentences::describe(analysis, &findings::for_page(analysis));
    add("findings", "Findings", list(&findings));
    for leaderboard in &analysis.contribution.leaderboards {
        add(
            leaderboard.name,
            leaderboard.title,
            tables::leaderboard(leaderboard),
        );
    }
    add("claims", "Claims", claims(analysis, charts));
    add("checks", "Checks", checks(analysis));
    add("charts", "Charts", plain_charts(analysis.results, charts));
    if !gallery.shown.is_empty() {
        add("replays", "Replays", player(gallery));
    }
    add("tables", "Tables", tables::all(analysis));
    add(
        "reproduce",
        "How to reproduce this",
        provenance(analysis.results),
    );
    sections
}

/// The text of `report.html`.
pub fn report(analysis: &Analysis, charts: &[DrawnChart], gallery: &Gallery) -> String {
    let study = &analysis.results.study;
    let sections = sections(analysis, charts, gallery);
    let body = html! {
        header {
            h1 { (study.title) }
            p #answer { (prose(&sentences::answer(analysis))) }
            p.about { (extent(study)) " · seed " (study.seed) }
        }
        @if !analysis.caveats.is_empty() {
            section #caveats role="alert" { h2 { "Before you trust these numbers" } (list(&analysis.caveats)) }
        }
        nav aria-label="Contents" {
            ol { @for PageSection { id, heading, .. } in &sections { li { a href={ "#" (id) } { (heading) } } } }
            a #index href="../index.html" { "All results" }
        }
        @for PageSection { id, heading, content } in &sections { section id=(id) { h2 { (heading) } (content) } }
    };
    document(&study.title, &body)
}

/// A page that has only a player for some games.
pub fn replays(title: &str, gallery: &Gallery) -> String {
    document(
        title,
        &html! { header { h1 { (title) } } section #replays { (player(gallery)) } },
    )
}

fn claims(analysis: &Analysis, charts: &[DrawnChart]) -> Markup {
    let claims = &analysis.results.study.claims;
    html! {
        @if !claims.is_empty() {
            p {
                "A " dfn { "claim" } " says how a metric grows with a size, n: at most so fast for O, just so for Θ, and at least so for Ω. "
                "A verdict is about the sizes measured, and " dfn { "inconclusive" } " means that they cannot tell."
            }
        }
        @for (index, spec) in claims.iter().enumerate() {
            (verdicts(analysis.verdicts_on(spec).into_iter().map(WordedVerdict::on_claim), CsvFile::Claims))
            (figures(charts, Some(index)))
        }
    }
}

fn checks(analysis: &Analysis) -> Markup {
    let checks = &analysis.checks;
    html! {
        @if !checks.is_empty() {
            p { "A " dfn { "check" } " is a limit. It is supported if the whole interval keeps to it, and refuted if none of it does." }
        }
        (verdicts(checks.iter().map(WordedVerdict::on_check), CsvFile::Checks))
    }
}

fn verdicts(all: impl ExactSizeIterator<Item = WordedVerdict>, file: CsvFile) -> Markup {
    let count = all.len();
    html! {
        @for worded in WordedVerdict::most_important(all, MAX_VERDICTS) {
            @let verdict = worded.verdict.to_string();
            div.claim.(verdict) {
                p { span.verdict { (verdict) } " " strong { (worded.statement) } }
                p { (prose(&worded.note)) }
            }
        }
        @if count > MAX_VERDICTS {
            p.about { "These are " (MAX_VERDICTS) " of " (count) "; " (file.name()) " has all." }
        }
    }
}

/// The charts that illustrate no claim.
fn plain_charts(results: &Results, charts: &[DrawnChart]) -> Markup {
    html! { (figures(charts, None)) @if let Some(omission) = chart::omission(results) { p.about { (omission) } } }
}

/// The charts for the claim with this index, or for `None`, those for no claim.
fn figures(charts: &[DrawnChart], claim: Option<usize>) -> Markup {
    html! {
        @for DrawnChart { chart, wide, narrow, files, data } in charts.iter().filter(|drawn| drawn.chart.claim == claim) {
            figure {
                div.wide role="img" aria-label=(chart.charted.figure.title) { (PreEscaped(wide)) }
                div.narrow role="img" aria-label=(chart.charted.figure.title) { (PreEscaped(narrow)) }
                figcaption.downloads {
                    "Save as"
                    @for (format, bytes) in files {
                        @let extension = format.extension();
                        (download(&extension.to_uppercase(), &format!("{}.{extension}", chart.name), format.media_type(), bytes))
                    }
                    @match data {
                        Some(data) => (download("Data (CSV)", &format!("{}.csv", chart.name), CSV, data)),
                        None => "; its data is too much for this page, and is in the run’s CSV files",
                    }
                }
            }
        }
    }
}

/// The section "How to reproduce this".
fn provenance(results: &Results) -> Markup {
    let study = &results.study;
    let provenance = &results.provenance;
    let host = &provenance.host;
    let hosts: Vec<&str> = results.hosts(&study.all_cells()).into_iter().collect();
    html! {
        @if let Some(source) = &study.source {
            p { "Save the config below as " code { (source.file_name) } " and run:" }
            pre { "ludometer run " (quoted(&source.file_name)) @for flag in &source.flags { " " (quoted(flag)) } }
            pre { (source.text) }
            @if source.flags.iter().chain([&source.text]).any(|text| text.contains(MASK)) {
                p.about { "Secrets are shown as " code { (MASK) } ". Put your own in their place." }
            }
        } @else {
            p { "This run has no config. Run the program that made it again; manifest.json lists its cells." }
        }
        dl {
            dt { "Seed" } dd { (study.seed) }
            dt { "Version" } dd { "ludometer " (provenance.version) " (" (provenance.build) ")" }
            dt { "Host" } dd { (host) }
            @if hosts.iter().any(|&name| name != host.name) { dt { "Trials ran on" } dd { (hosts.join(", ")) } }
        }
        @if !study.has_clock() {
            p.about { "Counts come out the same on any machine. Times and memory do not." }
        }
    }
}
