//! `play`: one game in the terminal.

use std::path::PathBuf;
use std::time::SystemTime;

use crate::model::experiment::Playable;
use crate::pipeline::config;
use crate::pipeline::registry::Registry;
use crate::support::console::note;
use crate::support::error::{Error, Exit, Result, unknown};

#[derive(clap::Args)]
pub struct PlayArgs {
    /// ladders, snake, checkers, hex, or a game that this program adds
    game: String,
    /// In turn order: human, or an agent
    #[arg(value_name = "SEAT")]
    seats: Vec<String>,
    /// A parameter or an agent's setting: side=7 or mcts.playouts=5000
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// A config whose parameters and agents to use
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// The seed of the dice, the apples and the agents [default: a new one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

pub fn run(args: PlayArgs, registry: &Registry) -> Result<Exit> {
    let playable = find_game(&args.game, &registry.playables)?;
    let seats = fill_seats(playable, &args.seats)?;
    let seed = args.seed.unwrap_or_else(fresh_seed);
    let (setup, is_sweep) = config::play_setup(
        playable,
        &registry.roster_of(&playable.kind),
        args.config.as_deref(),
        &seats,
        &args.set,
        seed,
    )?;
    if is_sweep {
        note!("The config is a sweep; playing with the first value of each list.");
    }
    if args.seed.is_none() {
        note!("To play this game again, add --seed {seed}");
    }
    (playable.play)(&setup)
}

fn find_game<'a>(name: &str, games: &'a [Playable]) -> Result<&'a Playable> {
    let found = games
        .iter()
        .find(|game| game.name.eq_ignore_ascii_case(name));
    found.ok_or_else(|| Error::new(unknown("game", name, games.iter().map(|game| game.name))))
}

/// The seats that the user named, followed by default seats if the game needs more.
fn fill_seats<'a>(game: &Playable, named: &'a [String]) -> Result<Vec<&'a str>> {
    if named.len() > game.max_seats {
        return Err(Error::new(format!(
            "{} seats at most {}, not {}",
            game.name,
            game.max_seats,
            named.len()
        )));
    }
    if named.is_empty() {
        return Ok(game.default_seats.clone());
    }
    let mut seats: Vec<&str> = named.iter().map(String::as_str).collect();
    seats.extend(
        game.default_seats
            .iter()
            .take(game.min_seats)
            .skip(named.len()),
    );
    Ok(seats)
}

/// A seed from the clock, short enough for the user to type again.
pub fn fresh_seed() -> u64 {
    SystemTime::UNIX_EPOCH
        .elapsed()
        .unwrap_or_default()
        .subsec_micros()
        .into()
}
