//! `replay`: the games of any one trial, as text, a page, a record or a picture.

use std::path::PathBuf;

use itertools::Itertools;

use crate::matches::RoundRobin;
use crate::model::scene::Replay;
use crate::model::spec::CellId;
use crate::model::wording::listed;
use crate::pipeline::game_records;
use crate::pipeline::plan::filter;
use crate::pipeline::registry::Registry;
use crate::pipeline::results::Results;
use crate::report;
use crate::report::output_file::OutputFile;
use crate::report::render::extension;
use crate::support::console::{counted, note, outln};
use crate::support::error::{Error, Exit, Result};

const MAX_CELLS_LISTED: usize = 8;

#[derive(clap::Args)]
pub struct ReplayArgs {
    /// A run folder, such as results/snake-scores
    #[arg(value_name = "RUN_DIR")]
    folder: PathBuf,
    /// The trial's number, as in trials.csv
    #[arg(long, value_name = "N")]
    trial: u64,
    /// Choose the cell if the run has several, such as agent=mine; can be repeated
    #[arg(long = "where", value_name = "KEY=VALUE")]
    conditions: Vec<String>,
    /// Show only this game of the trial, counting from 1. Some viewers, such as HexGui, read only
    /// one game per file
    #[arg(long, value_name = "N")]
    game: Option<usize>,
    /// Write a web page (.html), a game record (.pdn, .sgf) or a picture of the final positions
    /// (.svg, .png, .pdf)
    #[arg(long, value_name = "FILE")]
    to: Option<PathBuf>,
    /// Replace the file even if ludometer did not write it, or it has been edited
    #[arg(long)]
    force: bool,
}

pub fn run(args: ReplayArgs, registry: &Registry) -> Result<Exit> {
    let file = args
        .to
        .as_ref()
        .map(|path| OutputFile::new(path, args.force))
        .transpose()?;
    let merged = Results::read(&args.folder)?;
    let results = merged.per_replicate();
    let cell = choose_cell(results, &args.conditions)?;
    let mut games = game_records::games(results, cell, args.trial, registry)?;
    if let Some(number) = args.game {
        games = vec![only_game(games, number)?];
    }
    let parts = [
        results.study.title.clone(),
        results.label(cell),
        format!("trial {}", args.trial),
    ];
    let label = parts.iter().filter(|part| !part.is_empty()).join(" · ");
    match &file {
        Some(file) => {
            let count = counted(games.len() as u64, "game");
            let has_hidden_games = games.len() > 1 && extension(file.path()) == "sgf";
            report::save_games(games, &label, file)?;
            outln!("wrote {count} to {}", file.path().display());
            if has_hidden_games {
                note!("HexGui reads only the first game of a file. Choose another with --game N.");
            }
        }
        None => {
            outln!("{label}\n");
            report::print_games(&games);
        }
    }
    Ok(Exit::Done)
}

/// The game with this `number`, from 1, among the `games` of a trial.
fn only_game(mut games: Vec<Replay>, number: usize) -> Result<Replay> {
    if !(1..=games.len()).contains(&number) {
        return Err(Error::new(format!(
            "there is no game {number}; this trial has {}, numbered from 1",
            counted(games.len() as u64, "game")
        )));
    }
    Ok(games.swap_remove(number - 1))
}

/// The cell that the `--where` conditions select. In a round robin, which player has which seat is an
/// accident of their order, so the conditions may name them either way round.
fn choose_cell(results: &Results, conditions: &[String]) -> Result<CellId> {
    let as_typed = only_cell(results, conditions);
    if as_typed.is_err() && RoundRobin::of(&results.study).is_some() {
        let swapped: Vec<String> = conditions
            .iter()
            .map(|condition| with_the_other_seat(condition))
            .collect();
        if let Ok(cell) = only_cell(results, &swapped) {
            return Ok(cell);
        }
    }
    as_typed
}

fn with_the_other_seat(condition: &str) -> String {
    match condition.split_once('=') {
        Some(("agent", player)) => format!("opponent={player}"),
        Some(("opponent", player)) => format!("agent={player}"),
        _ => condition.to_owned(),
    }
}

/// The one cell that meets the conditions. The error lists the cells if there are more.
fn only_cell(results: &Results, conditions: &[String]) -> Result<CellId> {
    let study = &results.study;
    let cells = results
        .whole()
        .passing(&filter::of_flags(conditions, study)?)
        .cells;
    if let [only] = cells[..] {
        return Ok(only);
    }
    let varying = study.varying(&cells);
    let mut message = format!(
        "{} match, and they differ in {}; choose one with --where KEY=VALUE:",
        counted(cells.len() as u64, "cell"),
        listed(&study.names(&varying)),
    );
    for &cell in cells.iter().take(MAX_CELLS_LISTED) {
        message += &format!("\n  {}", study.describe(cell, &varying));
    }
    if cells.len() > MAX_CELLS_LISTED {
        message += "\n  …";
    }
    Err(Error::new(message))
}
