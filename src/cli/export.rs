//! `export`, a hidden command: what the Python package reads of a run folder. It works from the
//! journal and writes nothing, so it also serves a folder that is read-only or was interrupted.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use crate::pipeline::analysis::Analysis;
use crate::pipeline::registry::Registry;
use crate::pipeline::results::Results;
use crate::report::{self, RunJson, TerminalReport};
use crate::support::console::{self, out};
use crate::support::error::{Exit, Result};
use crate::support::threads;

#[derive(clap::Args)]
pub struct ExportArgs {
    folder: PathBuf,
    /// Print this table as CSV, instead of the JSON of `run --json`
    #[arg(long)]
    table: Option<String>,
    /// Print the answer, the main table and the main chart as HTML
    #[arg(long, conflicts_with = "table")]
    html: bool,
}

pub fn run(args: ExportArgs, registry: &Registry) -> Result<Exit> {
    threads::install(None, || {
        let results = Results::read(&args.folder)?;
        let analysis = Analysis::new(&results, registry.extension_of(&results.study))?;
        if let Some(name) = &args.table {
            let mut output = BufWriter::new(io::stdout().lock());
            report::write_table(&analysis, name, &mut output)?;
            output.flush()?;
        } else if args.html {
            out!("{}", report::notebook_html(&analysis)?);
        } else {
            describe(&analysis)?;
        }
        Ok(Exit::Done)
    })
}

/// Prints what `run --json` does, and returns the summary.
pub fn describe(analysis: &Analysis) -> Result<TerminalReport> {
    console::reserve_output_for_data();
    let summary = report::summarise(analysis)?;
    summary.print(&analysis.results.folder);
    RunJson::new(analysis)?.print()?;
    Ok(summary)
}
