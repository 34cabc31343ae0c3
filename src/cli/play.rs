//! `play`: one game in the terminal.

use std::path::PathBuf;
use std::time::SystemTime;

use crate::pipeline::config;
use crate::pipeline::registry::Registry;
use crate::support::console::note;
use crate::support::error::{Error, Exit, Result, unknown};

#[derive(clap::Args)]
pub struct Args {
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

pub fn run(args: Args, registry: &Registry) -> Result<Exit> {
    let games = &registry.playables;
    let playable = games
        .iter()
        .find(|playable| playable.name.eq_ignore_ascii_case(&args.game));
    let playable = playable.ok_or_else(|| {
        Error::new(unknown(
            "game",
            &args.game,
            games.iter().map(|game| game.name),
        ))
    })?;
    let mut seats: Vec<&str> = args.seats.iter().map(String::as_str).collect();
    if seats.len() > playable.max_seats {
        return Err(Error::new(format!(
            "{} seats at most {}, not {}",
            playable.name,
            playable.max_seats,
            seats.len()
        )));
    }
    let wanted = if seats.is_empty() {
        playable.default_seats.len()
    } else {
        playable.min_seats
    };
    seats.extend(playable.default_seats.iter().take(wanted).skip(seats.len()));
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

pub fn fresh_seed() -> u64 {
    SystemTime::UNIX_EPOCH
        .elapsed()
        .unwrap_or_default()
        .subsec_micros()
        .into()
}
