//! `compare`: two run folders, side by side.

use std::path::PathBuf;

use crate::pipeline::analysis::TwoRuns;
use crate::pipeline::results::Results;
use crate::report::two_runs;
use crate::support::console::{note, outln};
use crate::support::error::{Error, Exit, Result};
use crate::support::threads;
use crate::support::warnings::warning;

#[derive(clap::Args)]
pub struct CompareArgs {
    /// The run folder to compare against, such as the old version's
    run_a: PathBuf,
    /// The run folder to compare with RUN_A. Differences are B − A, and ratios are B ÷ A
    run_b: PathBuf,
    /// Print a JSON list with an object for each cell and metric
    #[arg(long)]
    json: bool,
}

pub fn run(args: CompareArgs) -> Result<Exit> {
    let a = Results::read(&args.run_a)?;
    let b = Results::read(&args.run_b)?;
    let both = threads::install(None, || TwoRuns::compare([&a, &b]))?;
    if both.shared.is_empty() {
        let unshared = two_runs::unshared(&both).join("\n  ");
        return Err(Error::new(format!(
            "these runs have no cell in common, so there is nothing to compare.\n  {unshared}"
        )));
    }
    if args.json {
        outln!(
            "{}",
            serde_json::to_string_pretty(&two_runs::json_rows(&both))?
        );
        for remark in two_runs::remarks(&both) {
            note!("{remark}");
        }
    } else {
        outln!("A: {}\nB: {}\n", args.run_a.display(), args.run_b.display());
        for line in two_runs::lines(&both) {
            outln!("{line}");
        }
        for remark in two_runs::remarks(&both) {
            outln!("  {remark}");
        }
    }
    for sentence in two_runs::warnings(&both) {
        warning!("{sentence}");
    }
    Ok(Exit::Done)
}
