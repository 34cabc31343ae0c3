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
pub struct Args {
    /// The run folder to compare against, such as the old version's
    run_a: PathBuf,
    /// The other. Differences are B − A, and ratios B ÷ A
    run_b: PathBuf,
    /// Print a list of objects, one for each cell and metric
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<Exit> {
    let (a, b) = (Results::read(&args.run_a)?, Results::read(&args.run_b)?);
    let two = threads::install(None, || TwoRuns::compare([&a, &b]))?;
    if two.shared.is_empty() {
        let apart = [0, 1].map(|side| two_runs::only_in(&two, side)).concat();
        return Err(Error::new(format!(
            "these runs share no cell.\n  {}",
            apart.join("\n  ")
        )));
    }
    if args.json {
        outln!("{}", serde_json::to_string_pretty(&two_runs::rows(&two))?);
        two_runs::remarks(&two)
            .iter()
            .for_each(|remark| note!("{remark}"));
    } else {
        outln!("A: {}\nB: {}\n", args.run_a.display(), args.run_b.display());
        two_runs::lines(&two)
            .iter()
            .for_each(|line| outln!("{line}"));
        two_runs::remarks(&two)
            .iter()
            .for_each(|remark| outln!("  {remark}"));
    }
    two_runs::warnings(&two)
        .iter()
        .for_each(|sentence| warning!("{sentence}"));
    Ok(Exit::Done)
}
