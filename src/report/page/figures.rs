//! Puts a chart in the page, with links that save it.

use maud::{Markup, PreEscaped, html};

use super::downloads::{CSV, download};
use crate::report::pictures::DrawnChart;
use crate::report::render::Format;

pub fn figure(drawn: &DrawnChart) -> Markup {
    let title = &drawn.chart.charted.figure.title;
    html! {
        figure {
            div.wide role="img" aria-label=(title) { (PreEscaped(&drawn.wide)) }
            div.narrow role="img" aria-label=(title) { (PreEscaped(&drawn.narrow)) }
            figcaption.downloads {
                "Save as"
                @for format in Format::ALL { (picture_link(drawn, format)) }
                @match &drawn.data {
                    Some(data) => (download("Data (CSV)", &format!("{}.csv", drawn.chart.name), CSV, data)),
                    None => "; the data is too large for this page, so see the run’s CSV files",
                }
            }
        }
    }
}

/// A link that saves the chart in one format. Embedding every file would triple the page's size, so
/// the script makes those that it can. Without the script, the link leads to the run folder's file.
fn picture_link(drawn: &DrawnChart, format: Format) -> Markup {
    let extension = format.extension();
    let label = extension.to_uppercase();
    let name = format!("{}.{extension}", drawn.chart.name);
    match drawn.files.iter().find(|(embedded, _)| *embedded == format) {
        Some((_, bytes)) => download(&label, &name, format.media_type(), bytes),
        None => html! {
            " " a download=(name) title=(name) href={ "charts/" (name) } data-format=(extension) { (label) }
        },
    }
}
