//! Makes the tables, the charts, the page and the terminal's summary from an analysis.
//! Nothing here knows a game.

mod chart;
mod draw;
mod files;
mod findings;
mod games;
mod leading_metric;
pub mod output_file;
mod page;
mod pictures;
pub mod render;
mod replays;
mod run_json;
mod sentences;
mod table;
mod terminal;
pub mod two_runs;

use std::io::Write;

use rayon::prelude::*;

use crate::model::spec::Study;
use crate::pipeline::analysis::Analysis;
use crate::pipeline::registry::Registry;
use crate::pipeline::results::Results;
use crate::pipeline::store::{Manifest, Publisher, RunFolder};
use crate::support::error::{Error, Result, unknown_among};
use crate::support::measure::release_freed_memory;
use crate::support::threads;
pub use chart::GrowthChart;
use chart::NamedChart;
use files::PAGE;
use findings::Findings;
pub use games::{print_games, save_games};
use page::{IndexEntry, PageContent};
pub use page::{RENDERER, notebook_html, write_index};
use pictures::DrawnChart;
pub use pictures::{plot, plot_claim, save_growth_chart};
use replays::Gallery;
pub use run_json::RunJson;
pub use table::means::{TableFormat, caveats_on, means_table};
pub use table::pivot::TableArrangement;
use table::run_files::CsvFile;
pub use table::subjects::subjects_table;
pub use terminal::{TerminalReport, fit_for_a_terminal, painted};

/// The report of a smaller run is made again in a moment, so it needs no receipt.
const MIN_TRIALS_FOR_A_RECEIPT: u64 = 100_000;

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
    save_and_summarise(analysis)?.print(&analysis.results.folder);
    Ok(())
}

/// Writes the report as [`present`] does, but prints nothing.
pub fn save(analysis: &Analysis) -> Result<()> {
    save_and_summarise(analysis).map(drop)
}

fn save_and_summarise(analysis: &Analysis) -> Result<TerminalReport> {
    let publisher = Publisher::of(&analysis.results.folder, false)?;
    let summary = threads::install(None, || write(&publisher, analysis))?;
    publisher.retire_earlier()?;
    Ok(summary)
}

/// The summary for the terminal, without writing any file.
pub fn summarise(analysis: &Analysis) -> Result<TerminalReport> {
    let findings = Findings::new(analysis)?;
    let charts = chart::all(&findings)?;
    TerminalReport::new(&findings, &Vec::from_iter(&charts))
}

/// Fails if the tables or the page of `study` would replace a file that the user wrote or edited.
pub fn check_folder_is_free(folder: &RunFolder, study: &Study) -> Result<()> {
    let tables = CsvFile::all_for(study).into_iter().map(CsvFile::name);
    folder.check_may_write(tables.chain([PAGE]))
}

/// The summary of the folder's report, if that report is up to date with the stored results.
pub fn current(publisher: &Publisher) -> Result<Option<TerminalReport>> {
    Ok(publisher.receipt(&publisher.sources()?))
}

/// Merges and analyses the stored results, and writes their report. `manifest` is the folder's own.
pub fn publish(
    publisher: &Publisher,
    manifest: Manifest,
    registry: &Registry,
    prints_json: bool,
) -> Result<TerminalReport> {
    let sources = publisher.sources()?;
    release_freed_memory();
    let results = Results::merge(publisher.folder, manifest)?;
    let analysis = Analysis::new(&results, registry.extension_of(&results.study))?;
    let summary = write(publisher, &analysis)?;
    if results.study.total_trials() >= MIN_TRIALS_FOR_A_RECEIPT {
        publisher.write_receipt(sources, &summary)?;
    }
    publisher.retire_earlier()?;
    if prints_json {
        RunJson::new(&analysis)?.print()?;
    }
    Ok(summary)
}

/// Writes the table that a run folder has as the file `NAME.csv`.
pub fn write_table(analysis: &Analysis, name: &str, out: &mut dyn Write) -> Result<()> {
    let files = CsvFile::all_for(&analysis.results.study);
    let stem = |file: &CsvFile| file.name().trim_end_matches(".csv");
    if let Some(file) = files.iter().find(|file| stem(file) == name) {
        return Ok(file.write(analysis, out)?);
    }
    let leaderboards = &analysis.contribution.leaderboards;
    if let Some(leaderboard) = leaderboards.iter().find(|board| board.name == name) {
        return Ok(leaderboard.data.csv(out)?);
    }
    let leaderboard_names = leaderboards.iter().map(|board| board.name);
    let names = files.iter().map(stem).chain(leaderboard_names);
    Err(Error::new(unknown_among("table", name, names)))
}

/// Writes every file of the report, and returns its summary for the terminal.
fn write(publisher: &Publisher, analysis: &Analysis) -> Result<TerminalReport> {
    let findings = Findings::new(analysis)?;
    let (tables, charts) = rayon::join(
        || write_tables(publisher, analysis),
        || write_charts(publisher, &findings),
    );
    tables?;
    games::write_records(publisher, analysis.results.per_replicate())?;
    let gallery = Gallery::from_results(analysis.results.per_replicate())?;
    for (name, text) in &gallery.transcripts {
        publisher.write(name, |out| out.write_all(text.as_bytes()))?;
    }
    let mut charts = charts?;
    let named: Vec<&NamedChart> = charts.iter().map(|drawn| &drawn.chart).collect();
    let lead = chart::lead(analysis, &named);
    let summary = TerminalReport::new(&findings, &named)?;
    let lead_chart = lead.map(|index| charts.remove(index));
    let answer = sentences::answer(&findings)?;
    let page = page::report(&PageContent {
        findings: &findings,
        answer: &answer,
        lead_chart: lead_chart.as_ref(),
        charts: &charts,
        gallery: &gallery,
    })?;
    publisher.write(PAGE, |out| out.write_all(page.as_bytes()))?;
    let thumbnail = lead_chart.map(|drawn| pictures::thumbnail(drawn.chart.charted.figure));
    let entry = IndexEntry::new(analysis, &answer, thumbnail.transpose()?);
    publisher.write(IndexEntry::FILE, |out| entry.write(out))?;
    Ok(summary)
}

fn write_tables(publisher: &Publisher, analysis: &Analysis) -> Result<()> {
    CsvFile::all_for(&analysis.results.study)
        .into_par_iter()
        .with_max_len(1)
        .try_for_each(|file| publisher.write(file.name(), |out| file.write(analysis, out)))?;
    for leaderboard in &analysis.contribution.leaderboards {
        let name = format!("{}.csv", leaderboard.name);
        publisher.write(&name, |out| leaderboard.data.csv(out))?;
    }
    Ok(())
}

fn write_charts<'a>(publisher: &Publisher, findings: &Findings<'a>) -> Result<Vec<DrawnChart<'a>>> {
    chart::all(findings)?
        .into_par_iter()
        .with_max_len(1)
        .map(|chart| pictures::publish(chart, publisher))
        .collect()
}
