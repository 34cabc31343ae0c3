//! `report.html`: one file that needs nothing else, and `index.html`, which links the runs.
//!
//! maud escapes all text. Only our own styles, script, SVG and JSON go in unescaped.

mod document;
mod downloads;
mod index;
mod method;
mod player;
mod tables;

use maud::{Markup, PreEscaped, html};

use super::judged::Judged;
use super::pictures::DrawnChart;
use super::replays::Gallery;
use super::{answer, chart, findings};
use crate::model::spec::trial_range;
use crate::pipeline::analysis::Analysis;
use crate::pipeline::results::Results;
use crate::pipeline::store::Provenance;
use crate::stats::growth::Verdict;
use crate::support::console::{counted, quoted};
use crate::support::privacy::MASK;
use document::document;
use downloads::{CSV, download};
pub use index::write_index;
use player::player;

const MAX_VERDICTS: usize = 40;

pub fn report(analysis: &Analysis, charts: &[DrawnChart], gallery: &Gallery) -> String {
    let (results, study) = (analysis.results, &analysis.results.study);
    let sections = [
        ("method", "What was run", method::method(analysis)),
        ("findings", "Findings", list(&findings::all(analysis))),
        match &analysis.contribution.leaderboard {
            Some(leaderboard) => (
                leaderboard.name,
                leaderboard.title,
                tables::leaderboard(leaderboard),
            ),
            None => Default::default(),
        },
        ("claims", "Claims", claims(analysis, charts)),
        ("checks", "Checks", checks(analysis)),
        ("charts", "Charts", plain_charts(results, charts)),
        (
            "replays",
            "Replays",
            html! { @if !gallery.shown.is_empty() { (player(gallery)) } },
        ),
        ("tables", "Tables", tables::all(analysis)),
        ("reproduce", "How to reproduce this", provenance(results)),
    ];
    let sections = Vec::from_iter(
        sections
            .into_iter()
            .filter(|(.., content)| !content.0.is_empty()),
    );
    let trials = trial_range(study.cells.iter().map(|cell| cell.trials));
    let body = html! {
        header {
            h1 { (study.title) }
            p #answer { (prose(&answer::sentences(analysis).join(" "))) }
            p.about {
                (study.kind) " · "
                @if study.cells.len() > 1 { (counted(study.cells.len() as u64, "combination")) " × " }
                (trials) " · seed " (study.seed)
            }
        }
        @if !analysis.caveats.is_empty() {
            section #caveats role="alert" { h2 { "Before you trust these numbers" } (list(&analysis.caveats)) }
        }
        nav aria-label="Contents" {
            ol { @for (id, heading, _) in &sections { li { a href={ "#" (id) } { (heading) } } } }
            a #index href="../index.html" { "All results" }
        }
        @for (id, heading, content) in &sections { section id=(id) { h2 { (heading) } (content) } }
    };
    document(&study.title, &body)
}

/// A page of games alone.
pub fn replays(title: &str, gallery: &Gallery) -> String {
    document(
        title,
        &html! { header { h1 { (title) } } section #replays { (player(gallery)) } },
    )
}

/// A sentence, with what stands between backticks as code.
fn prose(sentence: &str) -> Markup {
    let is_paired = sentence.matches('`').count().is_multiple_of(2);
    let parts = sentence.split(|sign| is_paired && sign == '`').enumerate();
    html! { @for (index, part) in parts { @if index % 2 == 1 { code { (part) } } @else { (part) } } }
}

fn list(sentences: &[String]) -> Markup {
    html! { @if !sentences.is_empty() { ul { @for sentence in sentences { li { (prose(sentence)) } } } } }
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
            (verdicts(analysis.verdicts_on(spec).into_iter().map(Judged::of_claim), "claims.csv"))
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
        (verdicts(checks.iter().map(Judged::of_check), "checks.csv"))
    }
}

fn verdicts(all: impl ExactSizeIterator<Item = Judged>, table: &str) -> Markup {
    let count = all.len();
    html! {
        @for each in Judged::shown(all, MAX_VERDICTS) { (verdict(each.verdict, &each.statement, &each.note)) }
        @if count > MAX_VERDICTS { p.about { "These are " (MAX_VERDICTS) " of " (count) "; " (table) " has all." } }
    }
}

fn plain_charts(results: &Results, charts: &[DrawnChart]) -> Markup {
    html! { (figures(charts, None)) @if let Some(omission) = chart::omission(results) { p.about { (omission) } } }
}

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

fn verdict(verdict: Verdict, statement: &str, note: &str) -> Markup {
    let verdict = verdict.to_string();
    html! {
        div.claim.(verdict) {
            p { span.verdict { (verdict) } " " strong { (statement) } }
            p { (prose(note)) }
        }
    }
}

fn provenance(results: &Results) -> Markup {
    let (
        study,
        Provenance {
            version,
            build,
            host,
            ..
        },
    ) = (&results.study, &results.provenance);
    let hosts = Vec::from_iter(results.hosts(&study.all_cells()));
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
            dt { "Version" } dd { "ludometer " (version) " (" (build) ")" }
            dt { "Host" } dd { (host) }
            @if hosts.iter().any(|&name| name != host.name) { dt { "Trials ran on" } dd { (hosts.join(", ")) } }
        }
        @if !study.has_clock() {
            p.about { "Counts come out the same on any machine. Times and memory do not." }
        }
    }
}
