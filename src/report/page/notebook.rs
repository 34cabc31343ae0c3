//! The top of a report as a piece of HTML, for a notebook. It has no styles or scripts of its own.

use base64::prelude::{BASE64_STANDARD, Engine};
use maud::{Markup, html};

use super::text::prose;
use crate::model::spec::ChartStyle;
use crate::model::table::Tabular;
use crate::pipeline::analysis::Analysis;
use crate::report::findings::Findings;
use crate::report::terminal::overview;
use crate::report::{chart, draw, sentences};
use crate::support::error::Result;

/// The answer, the caveats, the main table and the chart that shows the answer.
pub fn notebook_html(analysis: &Analysis) -> Result<String> {
    let findings = Findings::new(analysis)?;
    let charts = chart::all(&findings)?;
    let svg = chart::lead(analysis, &Vec::from_iter(&charts))
        .map(|lead| draw::drawing(&charts[lead].charted.figure, ChartStyle::default()).svg);
    let markup = html! {
        p { (prose(&sentences::answer(&findings)?)) }
        @for caveat in &analysis.caveats { pre { (caveat) } }
        (main_tables(&findings))
        @if let Some(svg) = svg {
            // As an image, the chart cannot clash with the notebook's styles or ids.
            img alt=(analysis.results.study.title)
                src={ "data:image/svg+xml;base64," (BASE64_STANDARD.encode(svg)) };
        }
    };
    Ok(markup.into_string())
}

fn main_tables(findings: &Findings) -> Markup {
    let contribution = &findings.analysis.contribution;
    html! {
        @if let Some(leaderboard) = contribution.leaderboards.first() {
            @for ranking in &leaderboard.rankings {
                p { (ranking.label) " " (ranking.origin) }
                (plain_table(&ranking.table))
            }
        } @else if let Some(table) = &contribution.overview {
            (plain_table(table))
        } @else {
            (plain_table(&overview::with_keys(findings)))
        }
    }
}

fn plain_table(table: &Tabular) -> Markup {
    html! {
        table {
            thead { tr { @for heading in &table.headings { th { (heading) } } } }
            tbody { @for row in &table.rows { tr { @for field in row { td { (field.text) } } } } }
        }
        @for note in &table.notes { p { (note) } }
    }
}
