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
use crate::support::threads;
pub use chart::GrowthChart;
use files::PAGE;
pub use games::{print_games, save_games};
use page::IndexEntry;
pub use page::{RENDERER, notebook_html, write_index};
use pictures::DrawnChart;
pub use pictures::{plot, plot_claim, save_growth_chart};
use replays::Gallery;
pub use run_json::RunJson;
pub use table::means::{TableFormat, caveats_on, means_table};
pub use table::pivot::TableArrangement;
use table::run_files::CsvFile;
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
    save(analysis)?;
    TerminalReport::new(analysis).print(&analysis.results.folder);
    Ok(())
}

/// Writes the report as [`present`] does, but prints nothing.
pub fn save(analysis: &Analysis) -> Result<()> {
    let publisher = Publisher::of(&analysis.results.folder, false)?;
    threads::install(None, || write(&publisher, analysis))?;
    publisher.retire_earlier()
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
    let results = Results::merge(publisher.folder, manifest)?;
    let analysis = Analysis::new(&results, registry.extension_of(&results.study))?;
    write(publisher, &analysis)?;
    let summary = TerminalReport::new(&analysis);
    if results.study.total_trials() >= MIN_TRIALS_FOR_A_RECEIPT {
        publisher.write_receipt(sources, &summary)?;
    }
    publisher.retire_earlier()?;
    if prints_json {
        RunJson::new(&analysis).print()?;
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

fn write(publisher: &Publisher, analysis: &Analysis) -> Result<()> {
    let (tables, charts) = rayon::join(
        || write_tables(publisher, analysis),
        || write_charts(publisher, analysis),
    );
    tables?;
    games::write_records(publisher, analysis.results.per_replicate())?;
    let gallery = Gallery::from_results(analysis.results.per_replicate())?;
    for (name, text) in &gallery.transcripts {
        publisher.write(name, |out| out.write_all(text.as_bytes()))?;
    }
    let page = page::report(analysis, &charts?, &gallery);
    publisher.write(PAGE, |out| out.write_all(page.as_bytes()))?;
    publisher.write(IndexEntry::FILE, |out| IndexEntry::new(analysis).write(out))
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

fn write_charts<'a>(publisher: &Publisher, analysis: &Analysis<'a>) -> Result<Vec<DrawnChart<'a>>> {
    chart::all(analysis)?
        .into_par_iter()
        .with_max_len(1)
        .map(|chart| pictures::publish(chart, publisher))
        .collect()
}
