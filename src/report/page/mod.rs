//! `report.html`: one file that needs nothing else, and `index.html`, which links the runs.
//!
//! maud escapes all text. Only our own styles, script, SVG and JSON go in unescaped.

mod index;
mod tables;

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::Analysis;
use super::chart::Plate;
use super::claims::Ruling;
use super::replays::Gallery;
use crate::console::{counted, quoted};
use crate::store::Manifest;
pub use index::write_index;

const STYLES: &str = include_str!("page.css");
const PLAYER: &str = include_str!("player.js");
/// Has the browser refuse any request, whatever a config put in the page.
const POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:";
const MAX_RULINGS: usize = 40;

/// A chart, drawn for a desk and for a phone.
pub struct Drawn {
    pub plate: Plate,
    pub wide: String,
    pub narrow: String,
}

pub fn report(
    manifest: &Manifest,
    analysis: &Analysis,
    charts: &[Drawn],
    gallery: &Gallery,
) -> String {
    let study = &manifest.study;
    let figures = |claim: Option<usize>| html! { @for chart in charts.iter().filter(|chart| chart.plate.claim == claim) { (figure(chart)) } };
    let findings = super::findings::all(analysis);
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
                ul { @for finding in &findings { li { (finding) } } }
                p.about { "± and ranges are 95% intervals." }
            }
        }
        @if !study.claims.is_empty() {
            section #claims {
                h2 { "Claims" }
                @for (index, spec) in study.claims.iter().enumerate() {
                    @for each in analysis.rulings_on(spec).into_iter().take(MAX_RULINGS) { (ruling(analysis, each)) }
                    (figures(Some(index)))
                }
            }
        }
        @if charts.iter().any(|chart| chart.plate.claim.is_none()) { section #charts { h2 { "Charts" } (figures(None)) } }
        @if !gallery.shown.is_empty() { (player(gallery)) }
        section #tables { h2 { "Tables" } (tables::all(analysis)) }
        (provenance(manifest, analysis))
    };
    document(&study.title, &body)
}

/// The values that all cells share, which no table or chart repeats.
fn fixed_params(analysis: &Analysis) -> String {
    let results = analysis.results;
    let fixed: Vec<usize> = (0..results.study.factors.len())
        .filter(|factor| !results.varying.contains(factor))
        .collect();
    results.study.describe(0, &fixed)
}

fn document(title: &str, body: &Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="generator" content="ludometer";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                link rel="icon" href="data:,";
                title { (title) }
                style { (PreEscaped(STYLES)) }
            }
            body { main { (body) } }
        }
    };
    page.into_string()
}

fn figure(chart: &Drawn) -> Markup {
    html! {
        figure role="img" aria-label=(chart.plate.figure.title) {
            div.wide { (PreEscaped(&chart.wide)) }
            div.narrow { (PreEscaped(&chart.narrow)) }
            figcaption { "charts/" (chart.plate.name) ".svg and .png" }
        }
    }
}

fn ruling(analysis: &Analysis, ruling: &Ruling) -> Markup {
    let verdict = ruling.judgement.verdict.to_string();
    html! {
        div.ruling.(verdict) {
            p { span.verdict { (verdict) } " " strong { (ruling.statement(analysis.results)) } }
            p { (ruling.judgement.note) }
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

fn provenance(manifest: &Manifest, analysis: &Analysis) -> Markup {
    let hosts = Vec::from_iter(analysis.results.hosts(&manifest.study.all_cells()));
    let source = &manifest.study.source;
    let words: Vec<String> =
        [&source.file_name].into_iter().chain(&source.flags).map(|word| quoted(word)).collect();
    html! {
        section #reproduce {
            h2 { "How to reproduce this" }
            p { "Save the config below as " code { (source.file_name) } " and run:" }
            pre { "ludometer run " (words.join(" ")) }
            pre { (source.text) }
            dl {
                dt { "Seed" } dd { (manifest.study.seed) }
                dt { "Version" } dd { "ludometer " (manifest.version) " (" (manifest.build) ")" }
                dt { "Host" } dd { (manifest.host) }
                @if hosts.iter().any(|&host| host != manifest.host.name) { dt { "Trials ran on" } dd { (hosts.join(", ")) } }
            }
            p.about { "Counts come out the same on any machine. Times and memory do not." }
        }
    }
}
