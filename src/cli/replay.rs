//! `replay`: the games of any one trial, as text, a page, a record or a picture.

use std::path::PathBuf;

use crate::console::{counted, outln};
use crate::error::{Error, Exit, Result, position, unknown};
use crate::recall;
use crate::registry::Registry;
use crate::report;
use crate::results::Results;
use crate::spec::{CellId, Value};
use crate::wording::listed;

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
}

pub fn run(args: Args, registry: &Registry) -> Result<Exit> {
    let results = Results::read(&args.folder)?;
    let mut cell = only_cell(&results, &args.conditions);
    if results.study.round_robin.is_some() {
        let swapped = Vec::from_iter(args.conditions.iter().map(|it| with_the_other_seat(it)));
        cell = cell.or_else(|error| only_cell(&results, &swapped).map_err(|_| error));
    }
    let cell = cell?;
    let games = recall::games(&results, cell, args.trial, registry)?;
    let parts = [results.study.title.clone(), results.label(cell), format!("trial {}", args.trial)];
    let label = Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty())).join(" · ");
    match &args.to {
        Some(path) => {
            let count = counted(games.len() as u64, "game");
            report::save_games(games, &label, path)?;
            outln!("wrote {count} to {}", path.display());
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
    let (study, mut cells) = (&results.study, results.study.all_cells());
    let names = study.factors.iter().map(|factor| factor.name.as_str());
    for condition in conditions {
        let refuse = |reason: String| Error::new(reason).at(format!("--where {condition}"));
        let (key, wanted) =
            condition.split_once('=').ok_or_else(|| refuse("write it as KEY=VALUE".into()))?;
        let factor = position(key, names.clone())
            .ok_or_else(|| refuse(unknown("parameter", key, names.clone())))?;
        let value =
            |cell: CellId| study.cells[cell].values.raw[factor].as_ref().map(Value::canonical);
        let mut known: Vec<String> = cells.iter().filter_map(|&cell| value(cell)).collect();
        known = crate::gather::gather(known, Clone::clone)
            .into_iter()
            .map(|mut same| same.remove(0))
            .collect();
        let wanted = wanted.trim().trim_matches(['"', '\'']);
        let as_number =
            || position(&wanted.parse::<f64>().ok()?.to_string(), known.iter().map(String::as_str));
        let found = position(wanted, known.iter().map(String::as_str)).or_else(as_number);
        let found = &known[found.ok_or_else(|| refuse(unknown(key.trim(), wanted, &known)))?];
        cells.retain(|&cell| value(cell).as_ref() == Some(found));
    }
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
        if cells.len() > MAX_CELLS_LISTED { "\n  …" } else { "" }
    )))
}
