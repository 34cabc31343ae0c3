//! Tables, charts, the page and the terminal's summary, from an analysis. Nothing here knows a game.

mod answer;
mod brief;
mod chart;
mod draw;
mod files;
mod findings;
mod focus;
mod games;
mod judged;
mod leaderboard;
mod means_table;
pub mod output_file;
mod overview;
mod page;
mod pictures;
mod ratios;
pub mod render;
mod replays;
mod sheet;
mod stops;
mod tables;
mod tabular;
mod theory;
mod trials;
pub mod two_runs;

use rayon::prelude::*;

use crate::model::spec::Study;
use crate::pipeline::analysis::Analysis;
use crate::pipeline::registry::Registry;
use crate::pipeline::results::Results;
use crate::pipeline::store::{Manifest, Publisher, RunFolder};
use crate::support::error::Result;
use crate::support::threads;
pub use brief::{Brief, fit_for_a_terminal, painted};
pub use chart::GrowthChart;
pub use games::{print_games, save_games};
pub use means_table::{TableFormat, caveats as caveats_on, means_table};
pub use page::write_index;
pub use pictures::{plot, save_growth_chart};
use replays::Gallery;

const PAGE: &str = "report.html";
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
    Brief::of(analysis).print(&analysis.results.folder);
    Ok(())
}

/// As [`present`], but prints nothing.
pub fn save(analysis: &Analysis) -> Result<()> {
    let publisher = Publisher::of(&analysis.results.folder, false)?;
    threads::install(None, || write(&publisher, analysis))?;
    publisher.retire_earlier()
}

/// Fails if the tables or the page of `study` would replace a file that ludometer did not write.
pub fn check_folder_is_free(folder: &RunFolder, study: &Study) -> Result<()> {
    let tables = tables::all(study).into_iter().map(|(name, _)| name);
    folder.check_may_write(tables.chain([PAGE]))
}

/// The brief of the report in a folder, if that is of just what the folder now stores.
pub fn current(publisher: &Publisher) -> Result<Option<Brief>> {
    Ok(publisher.receipt(&publisher.sources()?))
}

/// Merges, analyses and writes, for a manifest that is the folder's own.
pub fn publish(publisher: &Publisher, manifest: Manifest, registry: &Registry) -> Result<Brief> {
    let sources = publisher.sources()?;
    let results = Results::merge(publisher.folder, manifest)?;
    let analysis = Analysis::new(&results, registry.extension_of(&results.study))?;
    write(publisher, &analysis)?;
    let brief = Brief::of(&analysis);
    if results.study.total_trials() >= MIN_TRIALS_FOR_A_RECEIPT {
        publisher.write_receipt(sources, &brief)?;
    }
    publisher.retire_earlier()?;
    Ok(brief)
}

fn write(publisher: &Publisher, analysis: &Analysis) -> Result<()> {
    let write_tables = || {
        let tables = tables::all(&analysis.results.study)
            .into_par_iter()
            .with_max_len(1);
        tables.try_for_each(|(name, table)| publisher.write(name, |out| table(analysis, out)))
    };
    let draw_charts = || -> Result<Vec<_>> {
        let charts = chart::all(analysis)?.into_par_iter().with_max_len(1);
        charts
            .map(|chart| pictures::publish(chart, publisher))
            .collect()
    };
    let (tables_written, charts) = rayon::join(write_tables, draw_charts);
    tables_written?;
    if let Some(leaderboard) = &analysis.contribution.leaderboard {
        publisher.write(&format!("{}.csv", leaderboard.name), |out| {
            leaderboard.data.csv(out)
        })?;
    }
    games::write_records(publisher, analysis.results)?;
    let gallery = Gallery::gather(analysis.results)?;
    let page = page::report(analysis, &charts?, &gallery);
    for (name, text) in gallery
        .transcripts
        .iter()
        .chain([(&PAGE.to_owned(), &page)])
    {
        publisher.write(name, |out| out.write_all(text.as_bytes()))?;
    }
    Ok(())
}
