//! Saves charts as files, for a run folder and for the commands `plot` and `fit`.

use super::chart::{self, Data, GrowthChart, NamedChart};
use super::draw::{self, Concession, Drawing, Figure, Pen};
use super::files::write_to_string;
use super::table::run_files::write_histogram;
use super::table::summary::{self, Precision};
use crate::model::spec::{Chart, ChartStyle, Form};
use crate::pipeline::analysis::ClaimVerdict;
use crate::pipeline::registry::Registry;
use crate::pipeline::results::{Joined, Selection};
use crate::pipeline::store::Publisher;
use crate::report::output_file::{OutputFile, stamp};
use crate::report::render::{Format, ParsedSvg};
use crate::stats::growth::Finding;
use crate::support::error::{Error, Result};
use crate::support::warnings::warning;

/// The width of a chart on a phone, in millimetres. A browser takes it for 340 pixels.
const PHONE_WIDTH: f64 = 90.0;
/// The height of a thumbnail, in millimetres.
const THUMBNAIL_HEIGHT: f64 = 55.0;
/// A longer legend would leave a thumbnail no room for its plot.
const MAX_THUMBNAIL_LEGEND: usize = 4;
/// A thumbnail with more marks than fit in this is lighter as a PNG.
const MAX_THUMBNAIL_SVG_BYTES: usize = 60_000;
/// A chart's data for more cells than this would make the page too heavy to mail.
const MAX_CELLS_IN_A_PAGE: usize = 10_000;

/// One of a run's charts, ready for its page.
pub struct DrawnChart<'a> {
    pub chart: NamedChart<'a>,
    /// The SVG for a desktop screen.
    pub wide: String,
    /// The SVG for a phone.
    pub narrow: String,
    /// The chart's files that the page cannot make from [`wide`](Self::wide), by their format.
    pub files: Vec<(Format, Vec<u8>)>,
    /// The rows behind the chart as CSV, unless there are too many.
    pub data: Option<String>,
}

/// Writes `chart` into the run folder, in every format.
pub fn publish<'a>(chart: NamedChart<'a>, publisher: &Publisher) -> Result<DrawnChart<'a>> {
    let figure = &chart.charted.figure;
    let Drawing { svg, concession } = draw::drawing(figure, chart.look);
    match concession {
        // Most of a run's charts never go on paper.
        None | Some(Concession::TallerThanPage(_)) => {}
        Some(concession) => warning!("the chart {} {concession}", chart.name),
    }
    let picture = ParsedSvg::new(&svg)?;
    let mut files = Vec::new();
    for format in Format::ALL {
        let name = format!("charts/{}.{}", chart.name, format.extension());
        // The stamp makes this the same file that `plot` would write.
        let bytes = stamp::add(&picture.to(format)?, format.extension());
        publisher.write(&name, |out| out.write_all(&bytes))?;
        if format == Format::Pdf || chart.look != ChartStyle::default() {
            files.push((format, bytes));
        }
    }
    let wide = draw::drawing_for_screen(figure, None);
    let narrow = draw::drawing_for_screen(figure, Some(PHONE_WIDTH));
    Ok(DrawnChart {
        data: data_as_csv(&chart.charted.data)?,
        chart,
        wide: draw::compact(&wide),
        narrow: draw::compact(&narrow),
        files,
    })
}

/// A small picture of a figure's first panel, for the index, with its format.
pub fn thumbnail(mut figure: Figure) -> Result<(Format, Vec<u8>)> {
    figure.panels.truncate(1);
    if figure.legend.len() > MAX_THUMBNAIL_LEGEND {
        figure.legend.clear();
    }
    let look = ChartStyle {
        width: Some(PHONE_WIDTH),
        height: Some(THUMBNAIL_HEIGHT),
        is_bare: true,
        ..ChartStyle::default()
    };
    let svg = draw::compact(&draw::drawing(&figure, look).svg);
    let format = if svg.len() > MAX_THUMBNAIL_SVG_BYTES {
        Format::Png
    } else {
        Format::Svg
    };
    Ok((format, format.convert(&svg)?))
}

fn data_as_csv(data: &Data) -> Result<Option<String>> {
    if matches!(data, Data::Summaries(shown, _) if shown.cells.len() > MAX_CELLS_IN_A_PAGE) {
        return Ok(None);
    }
    let csv = write_to_string(|out| match data {
        Data::Summaries(shown, metrics) => summary::write_csv(shown, metrics, Precision::Full, out),
        Data::Bins(shown, metric) => write_histogram(shown, &[metric], out),
        Data::Table(table) => table.csv(out),
    })?;
    Ok(Some(csv))
}

/// Draws one chart of the `selected` cells to a file, in the format that its extension names.
pub fn plot(
    joined: &Joined,
    selected: &Selection,
    chart: &Chart,
    file: &OutputFile,
    registry: &Registry,
) -> Result<()> {
    let format = Format::of(file.path())?;
    let (shown, metrics) = chart::content(selected, chart);
    for metric in &metrics {
        joined.share(metric)?;
    }
    if let Some(x) = chart::axis(&shown, chart) {
        joined.share_axis(x)?;
    }
    for name in chart.x.iter().chain(&chart.series) {
        if !shown
            .study
            .factor(name)
            .is_some_and(|factor| shown.varying.contains(&factor))
        {
            warning!("`{name}` has one value in these cells, so the figure does not show it");
        }
    }
    let is_plain = chart.form == Form::Means && chart.x.is_none() && chart.series.is_none();
    let has_every_cell = selected.cells.len() == joined.study.cells.len();
    let leaderboard_figure = match &joined.runs[..] {
        [run] if is_plain && has_every_cell && metrics[0].is_rating() => {
            let leaderboards = registry
                .extension_of(&run.study)
                .contribute(run)?
                .leaderboards;
            leaderboards
                .first()
                .and_then(|leaderboard| chart::of_leaderboard(&run.study, leaderboard, chart))
        }
        _ => None,
    };
    let figure =
        leaderboard_figure.or(chart::one(selected, chart, true)?.map(|charted| charted.figure));
    let empty = || {
        Error::new(format!(
            "no trial of these cells has a value of {}",
            metrics[0].name
        ))
    };
    save(&figure.ok_or_else(empty)?, chart.look, format, file)
}

/// Draws the `verdicts` on one claim to a file, with the words and the look of `chart`.
pub fn plot_claim(
    whole: &Selection,
    verdicts: &[&ClaimVerdict],
    chart: &Chart,
    file: &OutputFile,
) -> Result<()> {
    let format = Format::of(file.path())?;
    let figure = chart::of_claim(whole, verdicts, chart)?;
    save(&figure, chart.look, format, file)
}

/// Draws the growth of each named group to a file, in the format that its extension names.
pub fn save_growth_chart(
    chart: &GrowthChart,
    groups: Vec<(String, &Finding)>,
    file: &OutputFile,
) -> Result<()> {
    let max_groups = chart.most_groups();
    if groups.len() > max_groups {
        warning!(
            "the chart has room for {max_groups} of the {} groups; choose with --where",
            groups.len()
        );
    }
    let pens = (0..max_groups).map(Pen::nth);
    let groups: Vec<_> = groups
        .into_iter()
        .zip(pens)
        .map(|((name, finding), pen)| (name, finding, pen))
        .collect();
    let figure = chart
        .figure(&groups)
        .ok_or_else(|| Error::new("there is nothing to draw"))?;
    save(
        &figure,
        ChartStyle::default(),
        Format::of(file.path())?,
        file,
    )
}

/// Saves `figure` at exactly the size that `look` asks for, or fails if it does not fit.
fn save(figure: &Figure, look: ChartStyle, format: Format, file: &OutputFile) -> Result<()> {
    let Drawing { svg, concession } = draw::drawing(figure, look);
    match concession {
        Some(concession @ (Concession::Height(_) | Concession::Width)) => {
            return Err(Error::new(format!(
                "this figure {concession}; make it larger, or show less with --where"
            )));
        }
        Some(concession @ Concession::TallerThanPage(_)) => {
            warning!("the figure {concession}; show less with --where");
        }
        Some(concession) => warning!(
            "the figure {concession}; put this in its caption: {}",
            figure.footnote
        ),
        None => {}
    }
    file.write(&format.convert(&svg)?)
}
