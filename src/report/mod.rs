//! Tables, charts, the page and the terminal's summary, from an analysis. Nothing here knows a game.

mod brief;
mod chart;
mod draw;
mod findings;
mod focus;
mod games;
mod overview;
mod page;
mod ratios;
mod replays;
mod sheet;
mod standings;
mod stops;
mod tables;
mod theory;
mod trials;
pub mod two_runs;

use std::path::Path;

use rayon::prelude::*;

use crate::analysis::Analysis;
use crate::error::{Error, Result};
use crate::results::Results;
use crate::stats::growth::Finding;
use crate::store::{Manifest, Publisher, write_whole};
use crate::threads;
use crate::warnings::warning;
pub use brief::{Brief, fit_for_a_terminal, painted};
pub use chart::GrowthChart;
pub use games::{print_games, save_games};
use page::DrawnChart;
pub use page::write_index;
use replays::Gallery;

/// Widths of a chart in pixels: in its files and on a desk, and on a phone.
const WIDE: f64 = 760.0;
const NARROW: f64 = 390.0;
/// The report of a smaller run is made again in a moment, so it needs no receipt.
const FEWEST_TRIALS_FOR_A_RECEIPT: u64 = 100_000;

/// Writes the tables, the charts and `report.html` into the run folder, and prints the summary
/// that `ludometer report` does. It is the only step that prints.
///
/// ```
/// use ludometer::{Analysis, Design, Plan, Registry, Results, RunOptions, execute, present};
///
/// # let folder = tempfile::tempdir()?;
/// let plan = Plan::new(&Design::new("ladders.race").trials(1_000), &Registry::builtin())?;
/// execute(&plan, &folder, RunOptions::default())?;
/// let results = Results::read(&folder)?;
/// present(&Analysis::of(&results)?)?;
/// assert!(folder.path().join("report.html").exists());
/// # Ok::<(), ludometer::Error>(())
/// ```
pub fn present(analysis: &Analysis) -> Result<()> {
    save(analysis)?;
    Brief::of(analysis).print(&analysis.results.folder);
    Ok(())
}

/// As [`present`], but prints nothing.
pub fn save(analysis: &Analysis) -> Result<()> {
    let publisher = Publisher::of(&analysis.results.folder)?;
    threads::install(None, || write(&publisher, analysis))?;
    publisher.retire_earlier()
}

/// The brief of the report in a folder, if that is of just what the folder now stores.
pub fn current(publisher: &Publisher) -> Result<Option<Brief>> {
    Ok(publisher.receipt(&publisher.sources()?))
}

/// Merges, analyses and writes, for a manifest that is the folder's own.
pub fn publish(publisher: &Publisher, manifest: Manifest) -> Result<Brief> {
    let sources = publisher.sources()?;
    let results = Results::merge(publisher.folder, manifest)?;
    let analysis = Analysis::of(&results)?;
    write(publisher, &analysis)?;
    let brief = Brief::of(&analysis);
    if results.study.total_trials() >= FEWEST_TRIALS_FOR_A_RECEIPT {
        publisher.write_receipt(sources, &brief)?;
    }
    publisher.retire_earlier()?;
    Ok(brief)
}

fn write(publisher: &Publisher, analysis: &Analysis) -> Result<()> {
    let write_tables = || {
        let tables = tables::all(analysis).into_par_iter().with_max_len(1);
        tables.try_for_each(|(name, table)| publisher.write(name, |out| table(analysis, out)))
    };
    let draw_charts = || -> Result<Vec<_>> {
        chart::all(analysis)?.into_par_iter().map(|chart| draw(chart, publisher)).collect()
    };
    let (tables_written, charts) = rayon::join(write_tables, draw_charts);
    tables_written?;
    games::write_records(publisher, analysis.results)?;
    let gallery = Gallery::gather(analysis.results)?;
    let page = page::report(analysis, &charts?, &gallery);
    for (name, text) in gallery.transcripts.iter().chain([(&"report.html".to_owned(), &page)]) {
        publisher.write(name, |out| out.write_all(text.as_bytes()))?;
    }
    Ok(())
}

fn draw(chart: chart::NamedFigure, publisher: &Publisher) -> Result<DrawnChart> {
    let [wide, narrow] = [WIDE, NARROW].map(|width| draw::svg(&chart.figure, width));
    for (extension, bytes) in [("svg", wide.as_bytes()), ("png", &draw::png(&wide)?)] {
        publisher
            .write(&format!("charts/{}.{extension}", chart.name), |out| out.write_all(bytes))?;
    }
    Ok(DrawnChart { chart, wide, narrow })
}

/// Draws named findings to a file, in the format that its extension names.
pub fn save_growth_chart(
    chart: &GrowthChart,
    groups: Vec<(String, &Finding)>,
    path: &Path,
) -> Result<()> {
    let most = chart.most_groups();
    if groups.len() > most {
        warning!(
            "the chart has room for {most} of the {} groups; choose with --where",
            groups.len()
        );
    }
    let pens = (0..most).map(draw::Pen);
    let groups: Vec<_> =
        groups.into_iter().zip(pens).map(|((name, finding), pen)| (name, finding, pen)).collect();
    let figure = chart.figure(&groups).ok_or_else(|| Error::new("there is nothing to draw"))?;
    let bytes = draw::in_format(&draw::svg(&figure, WIDE), &draw::extension(path)).unwrap_or_else(
        || {
            Err(Error::new(format!(
                "a chart's file must end in .svg, .png or .pdf, and {} does not",
                path.display()
            )))
        },
    )?;
    write_whole(path, |out| out.write_all(&bytes))
}
