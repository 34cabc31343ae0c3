//! The HTML pages: the self-contained `report.html`, and `index.html`, which links the runs.
//!
//! maud escapes all text. Only our own styles, script, SVG and JSON go in unescaped.

mod date;
mod document;
mod downloads;
mod figures;
mod index;
mod index_entry;
mod listing;
mod meanings;
mod method;
mod notebook;
mod player;
mod saved_table;
mod table_html;
mod tables;
mod text;

use maud::{Markup, html};

use super::chart;
use super::findings::Findings;
use super::pictures::DrawnChart;
use super::replays::Gallery;
use super::sentences::{self, MissingDataStyle, WordedVerdict};
use super::table::run_files::CsvFile;
use crate::pipeline::analysis::Analysis;
use crate::pipeline::results::Results;
use crate::support::console::{counted, quoted};
use crate::support::error::Result;
use crate::support::privacy::MASK;
use document::document;
use figures::figure;
pub use index::write_index;
pub use index_entry::IndexEntry;
use method::{CHECK_DEFINITION, CLAIM_DEFINITION};
pub use notebook::notebook_html;
pub use player::RENDERER;
use player::player;
pub use text::without_code_marks;
use text::{extent, list, prose, with_raised_powers};

/// Further verdicts on a claim, or on the checks, are left to the CSV file.
const MAX_VERDICTS: usize = 40;

/// What a report's page is made from.
pub struct PageContent<'a> {
    pub findings: &'a Findings<'a>,
    pub answer: &'a str,
    /// The chart that goes with the answer.
    pub lead_chart: Option<&'a DrawnChart<'a>>,
    /// All the other charts.
    pub charts: &'a [DrawnChart<'a>],
    pub gallery: &'a Gallery,
}

/// A part of the report that has a heading and an entry in the table of contents.
struct PageSection {
    id: &'static str,
    heading: &'static str,
    content: Markup,
}

/// The sections of the report that have any content.
fn sections(page: &PageContent) -> Result<Vec<PageSection>> {
    let PageContent {
        findings,
        charts,
        gallery,
        ..
    } = *page;
    let analysis = findings.analysis;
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
    let listed = sentences::describe(analysis, &findings.for_page()?, MissingDataStyle::Words);
    add("findings", "Findings", list(&listed));
    let listings = listing::listings(&contribution.listings);
    add("hotspots", "Hotspots", listings);
    if let Some(sweep) = &findings.sweep {
        add("ranking", "Ranking", tables::sweep(analysis.results, sweep));
    }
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
    add("method", "Method and terms", method::method(analysis));
    add(
        "reproduce",
        "How to reproduce this",
        provenance(analysis.results),
    );
    Ok(sections)
}

/// The text of `report.html`.
pub fn report(page: &PageContent) -> Result<String> {
    let analysis = page.findings.analysis;
    let study = &analysis.results.study;
    let sections = sections(page)?;
    let body = html! {
        header {
            p.about.top { a #index href="../index.html" { "All results" } span { (extent(study)) " · seed " (study.seed) } }
            h1 { (study.title) }
            p #answer { (prose(page.answer)) }
            @if !analysis.caveats.is_empty() {
                p.flag { a href="#caveats" { "Read " (counted(analysis.caveats.len() as u64, "caveat")) " before you trust this" } }
            }
            @if let Some(chart) = page.lead_chart { (figure(chart)) }
            (meanings::meanings(analysis.results))
        }
        @if !analysis.caveats.is_empty() {
            section #caveats role="alert" { h2 { "Before you trust these numbers" } (list(&analysis.caveats)) }
        }
        nav aria-label="Contents" {
            ol { @for PageSection { id, heading, .. } in &sections { li { a href={ "#" (id) } { (heading) } } } }
        }
        @for PageSection { id, heading, content } in &sections { section id=(id) { h2 { (heading) } (content) } }
    };
    Ok(document(&study.title, &body))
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
        @for (index, spec) in claims.iter().enumerate() {
            (verdicts(analysis.verdicts_on(spec).into_iter().map(WordedVerdict::on_claim), CsvFile::Claims, CLAIM_DEFINITION))
            (figures(charts, Some(index)))
        }
    }
}

fn checks(analysis: &Analysis) -> Markup {
    verdicts(
        analysis.checks.iter().map(WordedVerdict::on_check),
        CsvFile::Checks,
        CHECK_DEFINITION,
    )
}

/// The verdicts, each with the `definition` of its sort as a tooltip.
fn verdicts(
    all: impl ExactSizeIterator<Item = WordedVerdict>,
    file: CsvFile,
    definition: &str,
) -> Markup {
    let count = all.len();
    html! {
        @for worded in WordedVerdict::most_important(all, MAX_VERDICTS) {
            @let verdict = worded.verdict.to_string();
            div.claim.(verdict) {
                p { span.verdict title=(definition.replace('*', "")) { (verdict) } " " strong { (with_raised_powers(&worded.statement)) } }
                p { (prose(&worded.note)) }
            }
        }
        @if count > MAX_VERDICTS {
            p.about { "These are " (MAX_VERDICTS) " of " (count) "; " (file.name()) " lists them all." }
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
        @for drawn in charts.iter().filter(|drawn| drawn.chart.claim == claim) { (figure(drawn)) }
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
