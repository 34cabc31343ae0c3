//! Charts as files: those of a run, the one that `plot` asks for, and that of `fit`.

use super::chart::{self, Data, GrowthChart, NamedChart};
use super::draw::{self, Concession, Drawing, Figure, Pen};
use super::files::as_text;
use super::tables::{self, Precision};
use crate::model::spec::{Chart, ChartStyle, Form};
use crate::pipeline::registry::Registry;
use crate::pipeline::results::Joined;
use crate::pipeline::store::Publisher;
use crate::report::output_file::{OutputFile, stamp};
use crate::report::render::{Format, ParsedSvg};
use crate::stats::growth::Finding;
use crate::support::error::{Error, Result};
use crate::support::warnings::warning;

/// In millimetres, which a browser takes for 340 pixels.
const PHONE_WIDTH: f64 = 90.0;
/// More would make the page too heavy to mail.
const MAX_CELLS_IN_A_PAGE: usize = 10_000;

/// One of a run's charts, ready for its page.
pub struct DrawnChart<'a> {
    pub chart: NamedChart<'a>,
    /// As SVG: for a desk, and for a phone.
    pub wide: String,
    pub narrow: String,
    pub files: Vec<(Format, Vec<u8>)>,
    /// As CSV, unless there is too much.
    pub data: Option<String>,
}

/// Writes it into the run folder, in every format.
pub fn publish<'a>(chart: NamedChart<'a>, publisher: &Publisher) -> Result<DrawnChart<'a>> {
    let figure = &chart.charted.figure;
    let Drawing { svg, concession } = draw::drawing(figure, chart.look);
    concession.inspect(|concession| warning!("the chart {} {concession}", chart.name));
    let (picture, mut files) = (ParsedSvg::new(&svg)?, Vec::new());
    for format in Format::ALL {
        let name = format!("charts/{}.{}", chart.name, format.extension());
        // Stamped, so that it is the very file that `plot` would write.
        let bytes = stamp::add(&picture.to(format)?, format.extension());
        publisher.write(&name, |out| out.write_all(&bytes))?;
        files.push((format, bytes));
    }
    let on_screen = |width| {
        draw::drawing(
            figure,
            ChartStyle {
                width,
                ..ChartStyle::default()
            },
        )
        .svg
    };
    let wide = if chart.look == ChartStyle::default() {
        svg
    } else {
        on_screen(None)
    };
    let (narrow, data) = (on_screen(Some(PHONE_WIDTH)), data(&chart.charted.data));
    Ok(DrawnChart {
        data: data.transpose()?,
        chart,
        wide,
        narrow,
        files,
    })
}

fn data(data: &Data) -> Option<Result<String>> {
    if matches!(data, Data::Summaries(shown, _) if shown.cells.len() > MAX_CELLS_IN_A_PAGE) {
        return None;
    }
    Some(as_text(|out| match data {
        Data::Summaries(shown, metrics) => tables::summaries(shown, metrics, Precision::Full, out),
        Data::Bins(shown, metric) => tables::bins(shown, &[metric], out),
        Data::Table(table) => table.csv(out),
    }))
}

/// Draws one chart of stored runs to a file, in the format that its extension names.
pub fn plot(joined: &Joined, chart: &Chart, file: &OutputFile, registry: &Registry) -> Result<()> {
    let (format, whole) = (Format::of(file.path())?, joined.whole());
    let (shown, metrics) = chart::content(&whole, chart);
    metrics.iter().try_for_each(|metric| joined.share(metric))?;
    chart::axis(&shown, chart).map_or(Ok(()), |x| joined.share_axis(x))?;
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
    let of_leaderboard = match &joined.runs[..] {
        [run] if is_plain && chart.only.is_empty() && metrics[0].is_derived() => {
            let leaderboard = registry
                .extension_of(&run.study)
                .contribute(run)?
                .leaderboard;
            leaderboard
                .and_then(|leaderboard| chart::of_leaderboard(&run.study, &leaderboard, chart))
        }
        _ => None,
    };
    let figure = of_leaderboard.or(chart::one(&whole, chart, true)?.map(|charted| charted.figure));
    let empty = || {
        Error::new(format!(
            "no trial of these cells has a value of {}",
            metrics[0].name
        ))
    };
    save(&figure.ok_or_else(empty)?, chart.look, format, file)
}

/// The same for named findings.
pub fn save_growth_chart(
    chart: &GrowthChart,
    groups: Vec<(String, &Finding)>,
    file: &OutputFile,
) -> Result<()> {
    let most = chart.most_groups();
    if groups.len() > most {
        warning!(
            "the chart has room for {most} of the {} groups; choose with --where",
            groups.len()
        );
    }
    let pens = (0..most).map(Pen::nth);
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

/// It has just the size that is asked for, or is refused.
fn save(figure: &Figure, look: ChartStyle, format: Format, file: &OutputFile) -> Result<()> {
    let Drawing { svg, concession } = draw::drawing(figure, look);
    match concession {
        Some(lack @ (Concession::Height(_) | Concession::Width)) => {
            return Err(Error::new(format!(
                "this figure {lack}; give it that, or show less with --where"
            )));
        }
        Some(lack) => warning!(
            "the figure {lack}; say this in its caption: {}",
            figure.footnote
        ),
        None => {}
    }
    file.write(&format.convert(&svg)?)
}
