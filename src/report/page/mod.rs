//! `report.html`: one file that needs nothing else, and `index.html`, which links the runs.
//!
//! maud escapes all text. Only our own styles, script, SVG and JSON go in unescaped.

mod document;
mod index;
mod tables;

use maud::{Markup, PreEscaped, html};

use super::chart::NamedFigure;
use super::replays::Gallery;
use super::standings;
use crate::analysis::Analysis;
use crate::console::{counted, quoted};
use crate::results::Results;
use crate::spec::{CellId, FactorId};
use crate::stats::growth::Verdict;
use crate::store::Provenance;
use document::document;
pub use index::write_index;

const PLAYER: &str = include_str!("player.js");
const MAX_VERDICTS: usize = 40;
/// The most players in a cross table.
const MAX_CROSSED: usize = 100;

/// A chart, drawn for a desk and for a phone.
pub struct DrawnChart {
    pub chart: NamedFigure,
    pub wide: String,
    pub narrow: String,
}

pub fn report(analysis: &Analysis, charts: &[DrawnChart], gallery: &Gallery) -> String {
    let study = &analysis.results.study;
    let figures = |claim: Option<usize>| html! { @for drawn in charts.iter().filter(|drawn| drawn.chart.claim == claim) { (figure(drawn)) } };
    let findings = super::findings::all(analysis);
    let omission = super::chart::omission(analysis.results);
    let body = html! {
        header {
            h1 { (study.title) }
            p.about { (study.kind) " · " (study.extent()) " · seed " (study.seed) }
            p.about { (fixed_params(analysis)) }
        }
        @if !analysis.caveats.is_empty() {
            section #caveats role="alert" { h2 { "Before you trust these numbers" } ul { @for caveat in &analysis.caveats { li { (caveat) } } } }
        }
        @if !findings.is_empty() {
            section #findings {
                h2 { "Findings" }
                ul { @for finding in &findings { li { (prose(finding)) } } }
                p.about { "± and ranges are 95% intervals." }
            }
        }
        @if !analysis.standings.is_empty() { (ratings(analysis)) }
        @if !study.claims.is_empty() {
            section #claims {
                h2 { "Claims" }
                @for (index, spec) in study.claims.iter().enumerate() {
                    @for each in analysis.verdicts_on(spec).into_iter().take(MAX_VERDICTS) { (verdict(each.verdict(), &each.statement(), each.note())) }
                    (figures(Some(index)))
                }
            }
        }
        @if !analysis.checks.is_empty() {
            section #checks {
                h2 { "Checks" }
                @for each in analysis.checks.iter().take(MAX_VERDICTS) { (verdict(each.verdict, &each.statement(), &each.note)) }
                @if analysis.checks.len() > MAX_VERDICTS { p.about { "These are the first " (MAX_VERDICTS) "; checks.csv has all." } }
            }
        }
        @if charts.iter().any(|drawn| drawn.chart.claim.is_none()) || omission.is_some() {
            section #charts { h2 { "Charts" } (figures(None)) @if let Some(omission) = &omission { p.about { (omission) } } }
        }
        @if !gallery.shown.is_empty() { (player(gallery)) }
        section #tables { h2 { "Tables" } (tables::all(analysis)) }
        (provenance(analysis.results))
    };
    document(&study.title, &body)
}

/// A page of games alone.
pub fn replays(title: &str, gallery: &Gallery) -> String {
    document(title, &html! { header { h1 { (title) } } (player(gallery)) })
}

fn ratings(analysis: &Analysis) -> Markup {
    html! {
        section #ratings {
            h2 { "Ratings" }
            @for world in analysis.standings.iter().take(MAX_VERDICTS) {
                @let table = standings::table(world, world.players.len() <= MAX_CROSSED);
                p { strong { (standings::label(analysis.results, world)) } }
                div.scroll { table {
                    thead { tr { @for (column, heading) in table[0].iter().enumerate() { th.factor[column == 1] { (heading) } } } }
                    tbody { @for row in &table[1..] { tr { @for (column, field) in row.iter().enumerate() { td.factor[column == 1] { (field) } } } } }
                } }
                p.about { (standings::origin(analysis.results, world)) ". ± gives 95% intervals, and “v. 2” is the score against the player ranked 2." }
            }
        }
    }
}

/// The values that all cells share, which no table or chart repeats.
fn fixed_params(analysis: &Analysis) -> String {
    let results = analysis.results;
    let fixed: Vec<FactorId> =
        results.study.factors.keys().filter(|factor| !results.varying.contains(factor)).collect();
    results.study.describe(CellId(0), &fixed)
}

/// A sentence, with what stands between backticks as code.
fn prose(sentence: &str) -> Markup {
    let is_paired = sentence.matches('`').count().is_multiple_of(2);
    let parts = sentence.split(|sign| is_paired && sign == '`').enumerate();
    html! { @for (index, part) in parts { @if index % 2 == 1 { code { (part) } } @else { (part) } } }
}

fn figure(drawn: &DrawnChart) -> Markup {
    html! {
        figure role="img" aria-label=(drawn.chart.figure.title) {
            div.wide { (PreEscaped(&drawn.wide)) }
            div.narrow { (PreEscaped(&drawn.narrow)) }
            figcaption { "charts/" (drawn.chart.name) ".svg and .png" }
        }
    }
}

fn verdict(verdict: Verdict, statement: &str, note: &str) -> Markup {
    let verdict = verdict.to_string();
    html! {
        div.claim.(verdict) {
            p { span.verdict { (verdict) } " " strong { (statement) } }
            p { (note) }
        }
    }
}

fn player(gallery: &Gallery) -> Markup {
    // `<` can stand only inside a JSON string, where its escape means the same and ends no element.
    let replays = format!("[{}]", gallery.shown.join(",")).replace('<', "\\u003c");
    html! {
        section #replays {
            h2 { "Replays" }
            select #replay-choice aria-label="Game" {}
            div.stage { svg #replay-board role="img" aria-label="Board" {} }
            p #replay-caption {}
            div.controls {
                button #replay-back aria-label="Step back" { "‹ Back" }
                button #replay-play { "Play" }
                button #replay-step aria-label="Step forward" { "Step ›" }
                input #replay-slider type="range" min="0" value="0" aria-label="Position in the game";
                output #replay-count {}
            }
            div.controls {
                label { "Speed " select #replay-speed { @for speed in [0.25, 0.5, 1.0, 2.0, 4.0, 16.0, 64.0] { option value=(speed) selected[speed == 1.0] { (speed) "×" } } } }
                button #replay-zoom-in { "Zoom in" }
                button #replay-zoom-out { "Zoom out" }
                button #replay-moment {}
                span #replay-overlays {}
            }
            @if gallery.left_out > 0 { p.about { (counted(gallery.left_out as u64, "more game")) " did not fit in this page." } }
            script #replay-data type="application/json" { (PreEscaped(replays)) }
            script type="module" { (PreEscaped(PLAYER)) }
        }
    }
}

fn provenance(results: &Results) -> Markup {
    let (study, Provenance { version, build, host }) = (&results.study, &results.provenance);
    let hosts = Vec::from_iter(results.hosts(&study.all_cells()));
    html! {
        section #reproduce {
            h2 { "How to reproduce this" }
            @if let Some(source) = &study.source {
                p { "Save the config below as " code { (source.file_name) } " and run:" }
                pre { "ludometer run " (quoted(&source.file_name)) @for flag in &source.flags { " " (quoted(flag)) } }
                pre { (source.text) }
            } @else {
                p { "This run has no config. Run the program that made it again; manifest.json lists its cells." }
            }
            dl {
                dt { "Seed" } dd { (study.seed) }
                dt { "Version" } dd { "ludometer " (version) " (" (build) ")" }
                dt { "Host" } dd { (host) }
                @if hosts.iter().any(|&name| name != host.name) { dt { "Trials ran on" } dd { (hosts.join(", ")) } }
            }
            p.about { "Counts come out the same on any machine. Times and memory do not." }
        }
    }
}
