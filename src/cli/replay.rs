//! `replay`: the games of any one trial, as text, a page, a record or a picture.

use std::path::PathBuf;

use crate::matches::RoundRobin;
use crate::model::spec::CellId;
use crate::model::wording::listed;
use crate::pipeline::game_records;
use crate::pipeline::plan::filter;
use crate::pipeline::registry::Registry;
use crate::pipeline::results::Results;
use crate::report;
use crate::report::output_file::OutputFile;
use crate::support::console::{counted, outln};
use crate::support::error::{Error, Exit, Result};

const MAX_CELLS_LISTED: usize = 8;

#[derive(clap::Args)]
pub struct Args {
    #[arg(value_name = "RUN_DIR")]
    folder: PathBuf,
    /// Its number, as in trials.csv
    #[arg(long, value_name = "N")]
    trial: u64,
    /// Chooses the cell, where the run has several: agent=mine
    #[arg(long = "where", value_name = "KEY=VALUE")]
    conditions: Vec<String>,
    /// A page (.html), a record (.pdn, .sgf) or a picture of the end (.svg, .png, .pdf)
    #[arg(long, value_name = "FILE")]
    to: Option<PathBuf>,
    /// Replace the file even if ludometer did not write it, or it has been edited
    #[arg(long)]
    force: bool,
}

pub fn run(args: Args, registry: &Registry) -> Result<Exit> {
    let file = args
        .to
        .as_ref()
        .map(|path| OutputFile::new(path, args.force))
        .transpose()?;
    let results = Results::read(&args.folder)?;
    let mut cell = only_cell(&results, &args.conditions);
    if RoundRobin::of(&results.study).is_some() {
        let swapped = Vec::from_iter(args.conditions.iter().map(|it| with_the_other_seat(it)));
        cell = cell.or_else(|error| only_cell(&results, &swapped).map_err(|_| error));
    }
    let cell = cell?;
    let games = game_records::games(&results, cell, args.trial, registry)?;
    let parts = [
        results.study.title.clone(),
        results.label(cell),
        format!("trial {}", args.trial),
    ];
    let label = Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty())).join(" · ");
    match &file {
        Some(file) => {
            let count = counted(games.len() as u64, "game");
            report::save_games(games, &label, file)?;
            outln!("wrote {count} to {}", file.path().display());
        }
        None => {
            outln!("{label}\n");
            report::print_games(&games);
        }
    }
    Ok(Exit::Done)
}

/// Which player of a pairing has which seat is an accident of their order.
fn with_the_other_seat(condition: &str) -> String {
    match condition.split_once('=') {
        Some(("agent", player)) => format!("opponent={player}"),
        Some(("opponent", player)) => format!("agent={player}"),
        _ => condition.to_owned(),
    }
}

fn only_cell(results: &Results, conditions: &[String]) -> Result<CellId> {
    let study = &results.study;
    let cells = results
        .whole()
        .passing(&filter::of_flags(conditions, study)?)
        .cells;
    if let [only] = cells[..] {
        return Ok(only);
    }
    let apart = study.varying(&cells);
    let some = cells
        .iter()
        .take(MAX_CELLS_LISTED)
        .map(|&cell| format!("\n  {}", study.describe(cell, &apart)));
    Err(Error::new(format!(
        "{} match; choose one by {}, with --where KEY=VALUE:{}{}",
        counted(cells.len() as u64, "cell"),
        listed(&study.names(&apart)),
        String::from_iter(some),
        if cells.len() > MAX_CELLS_LISTED {
            "\n  …"
        } else {
            ""
        }
    )))
}
